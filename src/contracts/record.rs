//! Watching a room while it is played.

use super::contract::Ends;
use super::footprint::{Footprint, Mark, Marks, marks_of};
use super::rest::{Luck, settle};
use super::scene::Scene;
use super::stage::Site;
use super::traits::{Trait, Traits};
use crate::model::element::{Element, Property};
use crate::model::flood::Flood;
use crate::model::grid::{Direction, Grid, Pos};
use crate::model::sorted::VecSet;
use crate::sim::Simulation;
use crate::source::chunk::Port;

/// A scene at its place in a game.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub traits: &'a Traits,
    pub scene: &'a Scene,
    pub site: Site<'a>,
    /// The bottom cells by which the player comes in and leaves. Below them, the stage holds the player no
    /// more than a level does.
    pub doors: [Option<Pos>; 2],
}

/// All that has been seen of a room. Its cells count from the room's corner.
#[derive(Clone, Debug)]
pub(super) struct Record {
    pub footprint: Footprint,
    /// The stand-ins whose other outcomes might have played differently.
    pub disturbed: VecSet<Pos>,
    pub has_opened_pen: bool,
}

impl View<'_> {
    /// The same for a player who crosses the room between `ends`. The stage opens a way down only
    /// for one who came in under gravity.
    pub fn between(self, ends: Ends) -> Self {
        let ports = [Some(ends.from), Some(ends.to).filter(|_| ends.gait.gravity)];
        let door = |port: Option<Port>| port?.door(self.scene.cells.rect());
        Self {
            doors: ports.map(|it| door(it).filter(|it| it.1 == Direction::Down).map(|it| it.0)),
            ..self
        }
    }

    #[inline]
    fn element(&self, game: &Simulation, pos: Pos) -> Element {
        game.element(self.site.rect.at(pos)).unwrap_or_default()
    }

    fn player(&self, game: &Simulation) -> Option<Pos> {
        game.player().map(|pos| self.site.rect.local(pos))
    }

    fn marks(&self, game: &Simulation) -> impl Fn(Direction, Pos) -> (Marks, Element) {
        let (player, gravity) = (self.player(game), game.gait().gravity);
        move |side, pos| {
            let (element, below) = (self.element(game, pos), pos.step(Direction::Down));
            let ground =
                || self.site.contains(self.site.rect.at(below)).then(|| self.element(game, below));
            let marks = marks_of(self.traits, side, element, ground);
            match player == Some(pos) {
                true if gravity && side == Direction::Down && !self.doors.contains(&player) => {
                    (marks | Mark::Open | Mark::Presses, Element::PLAYER_1)
                }
                true => (marks | Mark::Open, element),
                false => (marks, element),
            }
        }
    }

    /// `game` without the room's creatures, if those can never change anything but their places.
    pub fn without_creatures(&self, game: &Simulation) -> Option<Simulation> {
        let (rect, traits) = (self.site.rect, self.traits);
        let cells = Grid::from_fn(rect.size, |pos| self.element(game, pos));
        let is_creature = |it: Element| traits.has(it, Trait::Pennable) || it == Element::BLOCKED;
        let is_free = |it: Element| is_creature(it) || it.has(Property::EmptySpace);
        let creatures =
            Vec::from_iter(cells.iter().filter(|(_, it)| is_creature(**it)).map(|it| it.0));
        let reach = Flood::over(rect.size, creatures.iter().copied(), |pos| is_free(cells[pos]));
        let is_inside =
            |pos: Pos| pos.neighbours().iter().all(|&it| self.site.contains(rect.at(it)));
        let is_quiet = |&it: &Element| {
            let acts =
                Trait::Roams | Trait::Erratic | Trait::Spreads | Trait::Reaches | Trait::Changes;
            (is_creature(it) && !traits.has(it, Trait::Erratic)) || traits.get(it).is_disjoint(acts)
        };
        (reach.cells().all(is_inside) && cells.cells().iter().all(is_quiet)).then_some(())?;
        let mut bare = game.clone();
        bare.place(creatures.iter().map(|&pos| (rect.at(pos), Element::EMPTY_SPACE)));
        let before = bare.map();
        let rest = settle(vec![bare], Luck::Every, &mut |_| {}).ok()?;
        let is_still = rest.period == 0 && rest.games.iter().all(|it| it.map() == before);
        rest.games.into_iter().next().filter(|_| is_still)
    }

    pub fn has_opened_pen(&self, game: &Simulation) -> bool {
        let player = self.player(game);
        let differs = |&pos: &Pos| self.element(game, pos) != self.scene.cells[pos];
        self.scene.pens.iter().any(|pos| differs(pos) || player == Some(*pos))
    }

    /// The stand-ins that have changed, or on which something has landed or rolled off.
    fn disturbed(&self, game: &Simulation) -> impl Iterator<Item = Pos> {
        let (cells, player) = (&self.scene.cells, self.player(game));
        let is_loose = |it: Element| self.traits.has(it, Trait::Falls) || it == Element::BLOCKED;
        self.scene.stand_ins.iter().copied().filter(move |&pos| {
            let above = pos.step(Direction::Up);
            let load = cells.get(above).map(|&first| (first, self.element(game, above)));
            self.element(game, pos) != cells[pos]
                || player == Some(pos)
                || load
                    .is_some_and(|(first, now)| first != now && (is_loose(first) || is_loose(now)))
        })
    }

    /// Whether `game` shows no leak that is not in `known`, and has disturbed only stand-ins that
    /// are in it or are `spared`.
    pub fn is_tidy(&self, game: &Simulation, known: &Record, spared: &[Pos]) -> bool {
        self.disturbed(game).all(|pos| known.disturbed.contains(&pos) || spared.contains(&pos))
            && known.footprint.allows(self.marks(game))
    }
}

impl Record {
    pub fn new(view: View<'_>) -> Self {
        let footprint = Footprint::new(view.site.rect.size, view.site.outline);
        Self { footprint, disturbed: VecSet::new(), has_opened_pen: false }
    }

    pub fn see(&mut self, view: View<'_>, game: &Simulation) {
        self.footprint.add(view.marks(game));
        self.disturbed.extend(view.disturbed(game));
        self.has_opened_pen |= view.has_opened_pen(game);
    }

    /// As [`Record::see`], for a game that has been seen before its last frame.
    #[inline]
    pub fn see_change(&mut self, view: View<'_>, game: &Simulation) {
        if game.changed() {
            self.see(view, game);
        }
    }

    /// Notes that the player has aimed at `cell`, which may work on another of its outcomes.
    pub fn aim(&mut self, view: View<'_>, cell: Pos) {
        let pos = view.site.rect.local(cell);
        self.disturbed.extend(view.scene.stand_ins.contains(&pos).then_some(pos));
    }

    pub fn merge(&mut self, other: &Self) {
        self.footprint.merge(&other.footprint);
        self.disturbed.extend(&other.disturbed);
        self.has_opened_pen |= other.has_opened_pen;
    }
}
