//! Cells as the game's screen shows them.

mod animations;
mod layers;
mod poses;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::artwork::{Artwork, GAME_SIDE, Moment};
use super::look::is_unseen;
use super::picture::Picture;
use super::tiles::Tiles;
use crate::model::element::{Element, Property};
use crate::model::grid::{Direction, Grid, Pos, Rect, Size};
use crate::model::level::Level;
use crate::sim::Simulation;
use animations::{Animations, Part, Subject};
use layers::{Layer, Piles, Sprite, WHOLE};
use poses::{Action, Pose, Poses};

pub(super) struct Screen<'a> {
    level: &'a Level,
    /// Whether a custom element shows its number.
    numbers: bool,
    /// Whether floors show through the elements on them.
    is_masked: bool,
    player: Element,
    animations: Animations<'a>,
    piles: Piles<'a>,
    /// The play that is being watched.
    poses: Option<Poses>,
}

impl<'a> Screen<'a> {
    pub fn new(level: &'a Level, artwork: Artwork<'a>, numbers: bool) -> Self {
        let is_murphy = level.map.cells().contains(&Element::SP_MURPHY)
            && !level.map.cells().contains(&Element::PLAYER_1);
        let body = if is_murphy { Element::SP_MURPHY } else { Element::PLAYER_1 };
        Self {
            level,
            numbers,
            is_masked: artwork.flag("game", "use_masked_elements")
                || level.empty_spaces.iter().any(|it| it.graphic.enabled),
            player: level.settings.players[0].artwork.get().unwrap_or(body),
            animations: Animations::new(artwork),
            piles: Piles::new(Tiles::new(level, Artwork { game: None, ..artwork }, numbers)),
            poses: None,
        }
    }

    /// Takes in the next frame of a play, which has to record its changes.
    pub fn watch(&mut self, game: &Simulation) {
        self.poses.get_or_insert_with(|| Poses::at_start(self.level, game)).watch(self.level, game);
    }

    /// The cells of `area` in the frame that was last watched.
    pub fn frame(&mut self, game: &Simulation, area: Rect) -> Grid<Rc<Picture>> {
        let mut poses = self.poses.take().unwrap_or_else(|| Poses::at_start(self.level, game));
        poses.complete(game);
        let tiles = self.draw(&poses, area);
        self.poses = Some(poses);
        tiles
    }

    /// The cells of `map`, with nothing under way.
    pub fn at_rest(&mut self, map: &Grid<Element>) -> Grid<Rc<Picture>> {
        self.draw(&Poses::at_rest(map), map.rect())
    }

    fn draw(&mut self, poses: &Poses, area: Rect) -> Grid<Rc<Picture>> {
        let above = self.movers(poses, area.grown(1));
        let mut layers = Vec::new();
        Grid::from_fn(area.size, |pos| {
            let pos = area.at(pos);
            layers.clear();
            self.add_ground(poses, pos, &mut layers);
            layers.extend(above.get(&pos).into_iter().flatten());
            self.piles.picture(&layers, &self.animations.all)
        })
    }

    /// The layers of what stays in the cell at `pos`.
    fn add_ground(&mut self, poses: &Poses, pos: Pos, layers: &mut Vec<Layer>) {
        let pose = ground(poses, pos);
        let floor = Pose { element: pose.floor, since: pose.since, ..Pose::default() };
        layers.extend(self.layer(poses, pos, &floor, Part::Body));
        if is_unseen(pose.element) {
            return;
        }
        layers.extend(self.layer(poses, pos, &pose, Part::Body));
        let Some(edge @ Layer { sprite: Sprite::Frame(number, _), .. }) =
            self.layer(poses, pos, &pose, Part::Edge)
        else {
            return;
        };
        let border = self.animations.all[number].border;
        let behind = self.layer(poses, pos, &Pose::default(), Part::Body);
        for side in [Direction::Up, Direction::Left, Direction::Right, Direction::Down] {
            if !self.has_edges(poses, pos.step(side)) {
                let both = behind.filter(|_| self.is_masked).into_iter().chain([edge]);
                let both = both.zip([false, true]);
                let part = strip(side, border);
                layers.extend(both.map(|(layer, is_masked)| Layer { part, is_masked, ..layer }));
            }
        }
    }

    fn has_edges(&mut self, poses: &Poses, pos: Pos) -> bool {
        poses.cells.get(pos).is_some() && {
            let element = self.graphic(ground(poses, pos).element);
            let subject = Subject { element, action: Action::Resting, heading: None };
            self.animations.number(subject, Part::Edge).is_some()
        }
    }

    /// The layers of the elements that are between two cells of `area`, and of the player.
    fn movers(&mut self, poses: &Poses, area: Rect) -> FxHashMap<Pos, Vec<Layer>> {
        let mut above: FxHashMap<Pos, Vec<Layer>> = FxHashMap::default();
        let mut add = |from: Pos, pose: &Pose, layer: Option<Layer>| {
            let (Some(layer), heading) = (layer, pose.heading.unwrap_or(Direction::Down)) else {
                return;
            };
            let ((dx, dy), gone) = (heading.delta(), progress(pose, poses.frame));
            for (pos, by) in [(from, gone), (from.step(heading), gone - GAME_SIDE)] {
                let shifted = Layer { shift: Pos::new(dx * by, dy * by), ..layer };
                above.entry(pos).or_default().extend((by.abs() < GAME_SIDE).then_some(shifted));
            }
        };
        for pos in area.positions() {
            if let Some(pose) = poses.cells.get(pos).filter(|it| is_under_way(it)) {
                add(pos, pose, self.layer(poses, pos, pose, Part::Body));
            }
        }
        let Some((at, pose)) = poses.player else { return above };
        let pose = Pose { element: self.player, ..pose };
        let from = pose.step.and(pose.heading).map_or(at, |it| at.step(it.opposite()));
        let masked = |layer| Layer { is_masked: true, ..layer };
        add(from, &pose, self.layer(poses, at, &pose, Part::Body).map(masked));
        // A tube hides the player in it, and a lit bomb lies in front.
        for pos in [from, at] {
            let Some(cell) = poses.cells.get(pos) else { continue };
            let properties = self.level.custom(cell.element).map(|it| it.properties);
            let has = |it| properties.unwrap_or(cell.element.properties()).contains(it);
            let hides = has(Property::WalkableInside) || has(Property::PassableInside);
            let covers = [Property::WalkableUnder, Property::PassableUnder, Property::ActiveBomb];
            if hides || covers.into_iter().any(has) {
                let layer = self.layer(poses, pos, cell, Part::Body);
                above
                    .entry(pos)
                    .or_default()
                    .extend(layer.map(|it| Layer { is_masked: !hides, ..it }));
            }
        }
        above
    }

    /// The element whose artwork shows `element`.
    fn graphic(&self, element: Element) -> Element {
        let of_empty = || element.empty_number().map(|it| self.level.empty_spaces[it].graphic);
        let of_group = || self.level.group(element).map(|it| it.graphic);
        let own = self.level.custom(element).map(|it| it.graphic).or_else(of_empty);
        match own.or_else(of_group).and_then(|it| it.get()).unwrap_or(element) {
            Element::AMOEBA_TO_DIAMOND => Element::AMOEBA_DEAD,
            graphic => graphic,
        }
    }

    fn layer(&mut self, poses: &Poses, cell: Pos, pose: &Pose, part: Part) -> Option<Layer> {
        let element = if pose.action == Action::Exploding { pose.former } else { pose.element };
        let is_numbered = self.numbers && pose.element.is_custom();
        let subject =
            Subject { element: self.graphic(element), action: pose.action, heading: pose.heading };
        let is_taken = matches!(pose.action, Action::Digging | Action::Collecting);
        let sprite = match self.animations.number(subject, part).filter(|_| !is_numbered) {
            Some(number) => {
                let moment = Moment {
                    cell,
                    age: poses.frame.saturating_sub(pose.since),
                    clock: poses.frame.saturating_sub(1),
                    value: pose.value,
                    score: poses.scores.get(&element).copied().unwrap_or(0),
                };
                Sprite::Frame(number, self.animations.all[number].frame(moment))
            }
            None if part == Part::Edge || (is_taken && element != self.player) => return None,
            None => Sprite::Own(pose.element),
        };
        Some(Layer { sprite, part: WHOLE, shift: Pos::default(), is_masked: self.is_masked })
    }
}

/// What stays in the cell at `pos`: nothing of a mover, and what is left of a thing that the player
/// is taking.
fn ground(poses: &Poses, pos: Pos) -> Pose {
    let pose = poses.cells[pos];
    match poses.player {
        Some((at, Pose { action, heading, former, step: Some(step), .. }))
            if at == pos
                && matches!(action, Action::Digging | Action::Collecting)
                && Some(poses.frame + 1 - step.first_frame) < step.frames =>
        {
            Pose { element: former, action, heading, since: step.first_frame, ..pose }
        }
        _ if is_under_way(&pose) => Pose { element: Element::EMPTY_SPACE, ..pose },
        _ => pose,
    }
}

/// Whether it is between two cells. Quicksand and the like stay while they pass something on.
fn is_under_way(pose: &Pose) -> bool {
    pose.step.is_some() && !pose.element.is_runtime()
}

/// The pixels that its step has covered by the end of `frame`.
fn progress(pose: &Pose, frame: u32) -> i32 {
    pose.step.map_or(0, |step| {
        let frames = step.frames.unwrap_or(1).max(1);
        ((frame + 1 - step.first_frame).min(frames) * GAME_SIDE as u32 / frames) as i32
    })
}

/// The pixels along one side of a cell.
fn strip(side: Direction, width: i32) -> Rect {
    let (across, along) = (Size::new(width, GAME_SIDE), Size::new(GAME_SIDE, width));
    match side {
        Direction::Left => Rect::new(Pos::new(0, 0), across),
        Direction::Right => Rect::new(Pos::new(GAME_SIDE - width, 0), across),
        Direction::Up => Rect::new(Pos::new(0, 0), along),
        Direction::Down => Rect::new(Pos::new(0, GAME_SIDE - width), along),
    }
}
