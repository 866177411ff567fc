//! What the game's screen shows beyond each cell's element: floors, headings, moves and the age of
//! each animation. None of it affects play, so it is worked out from the record of changes.

use crate::model::element::{Element, Property};
use crate::model::grid::{Direction, Grid, Pos};
use crate::model::level::{Event, Level, Page};
use crate::model::sorted::VecMap;
use crate::model::tape::Keys;
use crate::sim::{Cause, Change, Effect, Simulation};

/// The frames that are played ahead to see how a move ends. The slowest CE needs as many.
const FORESIGHT: u32 = 32;
/// The frames for which a bug or a spaceship stands while it turns.
const TURN: u32 = 9;
/// An element that moves on within so many frames keeps its animation running.
const MOMENTUM: u32 = 3;

/// What an element is doing, as far as the artwork has pictures for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Action {
    #[default]
    Resting,
    Moving,
    Falling,
    Pushing,
    Digging,
    Collecting,
    Exploding,
    #[strum(to_string = "turning_from_{0}")]
    TurningFrom(Direction),
}

/// A move from one cell to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub first_frame: u32,
    /// How many it takes, once that is known.
    pub frames: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pose {
    pub element: Element,
    /// The kind of empty space under it.
    pub floor: Element,
    /// What is exploding here, or what the player is taking.
    pub former: Element,
    pub action: Action,
    pub heading: Option<Direction>,
    /// The frame in which its animation started.
    pub since: u32,
    pub step: Option<Step>,
    pub value: i32,
    /// The frame in which a move brought it here.
    pub arrival: Option<u32>,
    /// Whether play has been tried ahead since it came to stand here.
    pub is_foreseen: bool,
}

impl Pose {
    /// `element` as a map has it.
    fn of(element: Element) -> Self {
        let floor = Some(element).filter(|it| it.empty_number().is_some()).unwrap_or_default();
        Self { element, floor, heading: heading_of(element), ..Self::default() }
    }

    /// Whether it is an enemy that may be turning towards its next move.
    fn may_turn(&self) -> bool {
        self.step.is_none() && !self.is_foreseen && self.element.has(Property::ClassicEnemy)
    }
}

/// One frame of a play.
pub(super) struct Poses {
    pub frame: u32,
    pub cells: Grid<Pose>,
    /// The cell that the player is in or has started to enter.
    pub player: Option<(Pos, Pose)>,
    /// Those of the custom elements.
    pub scores: VecMap<Element, i32>,
}

impl Poses {
    /// `map` with nothing under way.
    pub fn at_rest(map: &Grid<Element>) -> Self {
        Self { frame: 0, cells: map.map(|&it| Pose::of(it)), player: None, scores: VecMap::new() }
    }

    /// The first frame of a play of `level`.
    pub fn at_start(level: &Level, game: &Simulation) -> Self {
        let drawn = |pos| level.map.get(pos).copied().unwrap_or_default();
        let mut poses = Self::at_rest(&Grid::from_fn(game.size(), drawn));
        for pose in poses.cells.cells_mut() {
            pose.since = first_delay(level, pose.element);
        }
        poses.scores = Element::customs().map(|it| (it, game.score(it))).collect();
        poses
    }

    /// Takes in the frame that `game` has just played, which has to record its changes.
    pub fn watch(&mut self, level: &Level, game: &Simulation) {
        self.frame = game.frame();
        self.watch_player(level, game);
        let field = self.cells.rect();
        for change in game.changes().iter().filter(|it| field.contains(it.cell)) {
            match (change.effect, change.causes().next()) {
                (Effect::Score { to, .. }, Some(Cause::Page { element, .. })) => {
                    self.scores.insert(element, to);
                }
                (Effect::Element { to: Element::BLOCKED, .. }, _) => self.start_move(change, game),
                (Effect::Element { from, to }, _) => self.replace(level, change, from, to),
                _ => {}
            }
        }
    }

    fn watch_player(&mut self, level: &Level, game: &Simulation) {
        let before = self.player.take();
        let Some(at) = game.player().filter(|&it| self.cells.get(it).is_some()) else { return };
        let (was_at, mut pose) = before.unwrap_or((at, Pose::default()));
        if let Some(heading) = direction(was_at, at) {
            pose.former = self.cells[at].element;
            let properties = level.custom(pose.former).map(|it| it.properties);
            let properties = properties.unwrap_or(pose.former.properties());
            let taken = [Property::CollectibleOnly, Property::Droppable, Property::Throwable];
            let action = match () {
                () if properties.contains(Property::Diggable) => Action::Digging,
                () if taken.iter().any(|&it| properties.contains(it)) => Action::Collecting,
                () if properties.contains(Property::Pushable) => Action::Pushing,
                () => Action::Moving,
            };
            // A walk goes on around corners, and a push starts when the player comes to a stop.
            let was_pushing = pose.action == Action::Pushing;
            let goes_on = match action {
                Action::Pushing => pose.heading == Some(heading),
                _ => pose.step.is_some() && !was_pushing,
            };
            if !goes_on {
                pose.since = self.frame;
            }
            let frames = Some(game.gait().step_frames.into());
            (pose.action, pose.heading) = (action, Some(heading));
            pose.step = Some(Step { first_frame: self.frame, frames });
        } else if let Some(Step { first_frame, frames }) = pose.step
            && (at != was_at || Some(self.frame - first_frame) >= frames)
        {
            (pose.action, pose.step, pose.since) = (Action::Resting, None, self.frame);
        }
        self.player = Some((at, pose));
    }

    /// `change` claims a cell for its neighbour.
    fn start_move(&mut self, change: &Change, game: &Simulation) {
        let from = mover(change, game).and_then(|it| Some((it, direction(it, change.cell)?)));
        let Some((from, heading)) = from else { return };
        let Some(pose) = self.cells.get_mut(from) else { return };
        let goes_on = pose.arrival.is_some_and(|it| self.frame - it < MOMENTUM);
        if !goes_on || pose.heading != Some(heading) {
            pose.since = self.frame;
        }
        pose.action = match change.causes().next() {
            Some(Cause::Player) => Action::Pushing,
            _ if heading == Direction::Down && pose.element.has(Property::CanFall) => {
                Action::Falling
            }
            _ => Action::Moving,
        };
        pose.heading = Some(heading);
        pose.step = Some(Step { first_frame: self.frame, frames: None });
        let (pose, floor) = (*pose, self.cells[change.cell].floor);
        self.cells[change.cell] = Pose { element: Element::BLOCKED, floor, step: None, ..pose };
    }

    fn replace(&mut self, level: &Level, change: &Change, from: Element, to: Element) {
        let (old, cause) = (self.cells[change.cell], change.causes().next());
        let since = self.frame + first_delay(level, to);
        let mut new = Pose { element: to, floor: old.floor, since, ..Pose::default() };
        if let Some(named) = self.named_by_page(level, change) {
            new.heading = heading_of(named);
            if to == Element::EMPTY_SPACE && named.empty_number().is_some() {
                new.floor = named;
            }
        } else if to == Element::EXPLOSION {
            let centre = match cause {
                Some(Cause::Explosion { cell }) => self.cells.get(cell).copied().unwrap_or(old),
                _ => old,
            };
            new.former = if centre.element == to { centre.former } else { centre.element };
            new.action = Action::Exploding;
        } else if from == Element::BLOCKED {
            (new.heading, new.since, new.arrival) = (old.heading, old.since, Some(self.frame));
        } else if (from, to) == (Element::EXPLOSION, Element::EMPTY_SPACE) {
            new.floor = to;
        }
        self.cells[change.cell] = new;
    }

    /// The element that the page behind `change` has asked for. Play keeps neither the kind of an
    /// empty space nor the direction in an enemy's token.
    fn named_by_page(&self, level: &Level, change: &Change) -> Option<Element> {
        let Cause::Page { cell, element, page, .. } = change.causes().next()? else { return None };
        let page = level.custom(element)?.pages.get(page.checked_sub(1)?)?;
        let index = |to: i32, from: i32| usize::try_from(to - from + 1).ok();
        let named = match change.cell {
            _ if !page.can_change || page.explode => return None,
            to if page.use_content => {
                let named = *page.content.get(index(to.y, cell.y)?)?.get(index(to.x, cell.x)?)?;
                (to == cell || named != Element::EMPTY_SPACE).then_some(named)?
            }
            to => (to == cell).then_some(page.target)?,
        };
        if named == Element::CURRENT_CE_SCORE {
            return Element::from_number(u16::try_from(*self.scores.get(&element)?).ok()?);
        }
        let members = level.group(named).into_iter().flat_map(|group| &group.members);
        Some(members.copied().find(|it| it.empty_number().is_some()).unwrap_or(named))
    }

    /// Makes the frame of `game` ready to be drawn.
    pub fn complete(&mut self, game: &Simulation) {
        let mut open = Vec::new();
        for (pos, pose) in self.cells.rect().positions().zip(self.cells.cells_mut()) {
            pose.element = game.element(pos).unwrap_or_default();
            pose.value = if pose.element.is_custom() { game.value(pos) } else { 0 };
            if pose.may_turn() || pose.step.is_some_and(|step| step.frames.is_none()) {
                open.push(pos);
            }
        }
        if !open.is_empty() {
            self.foresee(game.clone(), open);
        }
    }

    /// Plays on to learn how long the moves in the cells `open` take, and which way the enemies
    /// that stand there are turning.
    fn foresee(&mut self, mut game: Simulation, mut open: Vec<Pos>) {
        open.iter().for_each(|&pos| self.cells[pos].is_foreseen = true);
        while !open.is_empty() && game.frame() < self.frame + FORESIGHT {
            if game.step(Keys::NONE).is_err() {
                break;
            }
            for change in game.changes() {
                let Effect::Element { from, to } = change.effect else { continue };
                let starts = mover(change, &game).filter(|_| to == Element::BLOCKED);
                let pos = starts.unwrap_or(change.cell);
                let Some(index) = open.iter().position(|&it| it == pos) else { continue };
                let pose = &mut self.cells[open.swap_remove(index)];
                match (&mut pose.step, direction(pos, change.cell)) {
                    (Some(step), _) if from == pose.element => {
                        step.frames = Some(game.frame() + 1 - step.first_frame);
                    }
                    (None, Some(next)) if game.frame() <= self.frame + TURN => {
                        if let Some(heading) = pose.heading.filter(|&it| it != next) {
                            pose.action = Action::TurningFrom(heading);
                            pose.since = game.frame().saturating_sub(TURN - 1);
                        }
                        pose.heading = Some(next);
                    }
                    (None, Some(_)) => pose.is_foreseen = false,
                    _ => {}
                }
            }
        }
        for pos in open {
            if let Some(step) = &mut self.cells[pos].step {
                step.frames = Some(FORESIGHT);
            }
        }
    }
}

/// The frames until the animation of a new `element` starts. For some, that is at their first turn.
fn first_delay(level: &Level, element: Element) -> u32 {
    let counts_down = |page: &Page| page.can_change && page.events.contains(Event::Delay);
    let waits = match level.custom(element) {
        Some(custom) => custom.pages.iter().any(counts_down),
        None => {
            let plain = element.undirected();
            plain == Element::EXPLOSION
                || plain.has(Property::CanChange)
                || plain.has(Property::ClassicEnemy)
        }
    };
    waits.into()
}

/// The cell of the element that `change` sets moving. The player takes the place of a pushed one.
fn mover(change: &Change, game: &Simulation) -> Option<Pos> {
    match change.causes().next()? {
        Cause::Turn { cell, .. } | Cause::Page { cell, .. } => Some(cell),
        Cause::Player => game.player(),
        _ => None,
    }
}

/// The way from a cell to its neighbour.
fn direction(from: Pos, to: Pos) -> Option<Direction> {
    Direction::ALL.into_iter().find(|&it| from.step(it) == to)
}

/// The direction in a token such as `bug.left`.
fn heading_of(element: Element) -> Option<Direction> {
    element.token().rsplit_once('.')?.1.parse().ok()
}
