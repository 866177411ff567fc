//! What a player has to get done in a room, and how far off that is.

use super::stage::Site;
use super::traits::{Trait, Traits};
use crate::model::element::Element;
use crate::model::flood::Flood;
use crate::model::grid::{Grid, Pos, Rect};
use crate::model::passage::Ground;
use crate::sim::Simulation;
use crate::source::chunk::Port;

/// Stands for the distance to something that no walk leads to.
const FAR: u32 = 40;

#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    pub site: Site<'a>,
    pub via: Option<Port>,
    pub to: Port,
    /// The lamps, Sokoban pieces and penguins of other rooms, which may stay unmet.
    pub conditions_left: u32,
    /// Other rooms that must come to differ from these cells.
    pub listeners: &'a [(Rect, Grid<Element>)],
}

impl Goal<'_> {
    /// The conditions and listeners that are still waiting.
    pub fn chores(&self, game: &Simulation) -> u32 {
        let is_unchanged = |(rect, cells): &&(Rect, Grid<Element>)| {
            cells.iter().all(|(pos, &cell)| game.element(rect.at(pos)) == Some(cell))
        };
        game.unmet_conditions().saturating_sub(self.conditions_left)
            + self.listeners.iter().filter(is_unchanged).count() as u32
    }

    /// The cells in which the crossing ends.
    pub fn ends(&self, game: &Simulation) -> Vec<Pos> {
        match self.to.door(self.site.rect) {
            Some((cell, _)) => vec![cell],
            None => self.cells(game, |it| it.exit_states().is_some() || it.is_custom()),
        }
    }

    pub fn cells(&self, game: &Simulation, holds: impl Fn(Element) -> bool) -> Vec<Pos> {
        self.site.positions().filter(|&pos| game.element(pos).is_some_and(&holds)).collect()
    }
}

/// How much a flood takes to be passable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Optimism {
    Walking,
    /// Also what can be pushed or opened.
    Puzzles,
    Explosions,
}

impl Optimism {
    pub fn passes(self, traits: &Traits, element: Element) -> bool {
        match traits.ground(element) {
            Ground::Pushable | Ground::Door | Ground::Yielding => self >= Self::Puzzles,
            Ground::Brittle | Ground::Solid if traits.has(element, Trait::Changes) => {
                self >= Self::Puzzles
            }
            Ground::Brittle => self >= Self::Explosions,
            Ground::Solid => false,
            _ => true,
        }
    }
}

/// The steps from each cell of a room to the nearest of some targets.
pub(super) struct Distances {
    rect: Rect,
    targets: Vec<Pos>,
    flood: Flood,
    /// What it took for the flood to reach the player; none if nothing did.
    pub optimism: Option<Optimism>,
}

impl Distances {
    /// Floods from `targets` with the least optimism that reaches the player. It keeps out of
    /// `avoided`, which counts from the room's corner.
    pub fn to(
        targets: Vec<Pos>,
        game: &Simulation,
        rect: Rect,
        traits: &Traits,
        avoided: &[Pos],
    ) -> Self {
        let mut cells = Grid::from_fn(rect.size, |pos| game.element(rect.at(pos)));
        avoided.iter().for_each(|&pos| cells[pos] = None);
        let starts =
            || targets.iter().map(|&pos| rect.local(pos)).filter(|&it| cells[it].is_some());
        let player = rect.local(game.player().unwrap_or_default());
        let (mut flood, mut reached) = (Flood::new(rect.size), None);
        for optimism in [Optimism::Walking, Optimism::Puzzles, Optimism::Explosions] {
            let is_open = |pos| cells[pos].is_some_and(|it| optimism.passes(traits, it));
            flood = Flood::over(rect.size, starts(), is_open);
            let mut near = player
                .neighbours()
                .into_iter()
                .filter(|&it| cells.get(player).is_none() && cells.get(it).is_some());
            if flood.reaches(player) || near.any(|it| flood.reaches(it)) {
                reached = Some(optimism);
                break;
            }
        }
        Self { rect, targets, flood, optimism: reached }
    }

    pub fn from(&self, pos: Pos) -> u32 {
        match self.flood.route(self.rect.local(pos)) {
            Some(route) => route.cost,
            None => FAR + nearest(&self.targets, pos),
        }
    }

    /// The target that is nearest to `pos`.
    pub fn target(&self, pos: Pos) -> Pos {
        let first = self.rect.local(if self.rect.contains(pos) { pos } else { self.next(pos) });
        let back = |&pos: &Pos| Some(self.flood.route(pos)?.from).filter(|&from| from != pos);
        self.rect.at(std::iter::successors(Some(first), back).last().unwrap_or(first))
    }

    /// The neighbour of `pos` that lies nearest to the targets.
    pub fn next(&self, pos: Pos) -> Pos {
        let inside = pos.neighbours().into_iter().filter(|&it| self.rect.contains(it));
        inside.min_by_key(|&it| self.from(it)).unwrap_or(pos)
    }
}

/// The steps from `pos` to the nearest of `cells` if nothing were in the way; 0 if there are none.
pub(super) fn nearest<'a>(cells: impl IntoIterator<Item = &'a Pos>, pos: Pos) -> u32 {
    cells.into_iter().map(|cell| cell.x.abs_diff(pos.x) + cell.y.abs_diff(pos.y)).min().unwrap_or(0)
}

/// The estimate for a player who still has `chores` to do, the nearest being `distance` away.
pub(super) fn with_chores(chores: u32, distance: u32) -> u32 {
    2 * FAR + 12 * chores + distance
}
