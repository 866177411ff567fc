//! Phase 7: a room's obstacles, treasure and enemies.

use std::collections::BTreeSet;

use super::autotile::{Joins, autotile};
use super::deck::{Card, Hand};
use super::map::{Chamber, Map, Tile, centre, steps};
use super::nature::Nature;
use super::pattern::Form;
use super::routes;
use crate::diag::{Diagnostic, Diagnostics};
use crate::model::element::{Element, Property};
use crate::model::grid::{Grid, Pos};
use crate::model::rng::Rng;
use crate::source::chunk::{Definitions, Fill, gem_value, is_exit};

/// No enemy of a wave stands nearer than this many steps to a door, where the room is big enough.
const CLEARANCE: i32 = 5;

/// A wave has at most one enemy for this many cells of floor.
const CELLS_PER_ENEMY: usize = 6;

/// One room, while it is being filled.
pub(super) struct Furnisher<'a> {
    pub(super) map: &'a mut Map,
    pub(super) chamber: &'a Chamber,
    pub(super) definitions: &'a Definitions,
    pub(super) rng: &'a mut Rng,
    /// The floor as it was carved.
    bare: Grid<Tile>,
    /// The cells that nothing may replace.
    fixed: BTreeSet<Pos>,
    /// The cells, besides the doors, that the player has to get to.
    pub(super) goals: Vec<Pos>,
}

impl<'a> Furnisher<'a> {
    pub fn new(
        map: &'a mut Map,
        chamber: &'a Chamber,
        definitions: &'a Definitions,
        rng: &'a mut Rng,
    ) -> Self {
        let bare = Grid::from_fn(chamber.floor.size, |pos| map[chamber.floor.at(pos)]);
        Self { map, chamber, definitions, rng, bare, fixed: BTreeSet::new(), goals: Vec::new() }
    }

    pub fn furnish(mut self, hand: &Hand<'_>, diagnostics: &mut Diagnostics) {
        let chamber = self.chamber;
        let chunk = hand.drawing.map(|card| card.pattern).filter(|it| it.form == Form::Chunk);
        hand.drawing.into_iter().for_each(|card| self.draw(card));
        if chunk.is_none() {
            chamber
                .door_cells()
                .for_each(|(pos, side)| self.clear_obstacle(pos.step(side.opposite())));
        }
        self.add_fixtures();

        let mut goals = routes::essentials(chamber, |pos| self.nature(pos) <= Nature::Ground);
        goals.append(&mut self.goals);
        let cuts = self.open_routes(&goals, Nature::Ground);
        match chunk {
            Some(chunk) if cuts > 0 => diagnostics.push(
                Diagnostic::warning(format!("a way was cut through chunk `{}`", chunk.name))
                    .maybe_at(chunk.span.as_ref())
                    .hint(
                        "leave a way between the middles of its sides, where a room has its doors",
                    ),
            ),
            Some(_) => {}
            // Every gem counts towards the exit's quota, so none may be out of reach.
            None => {
                let gems =
                    self.find(|element| gem_value(&Fill::One(element), self.definitions) > 0);
                self.open_routes(&gems, Nature::Breakable);
            }
        }
        hand.wave.into_iter().for_each(|card| self.spawn(card));
        autotile(self.map, chamber.rect());
    }

    fn draw(&mut self, card: Card<'_>) {
        for (block, mark) in card.blocks(self.chamber.floor) {
            for pos in block.positions().filter(|&pos| !mark.single || pos == centre(block)) {
                let element = self.element(card, &mark.fill);
                match Nature::of(element, self.definitions) {
                    _ if element == Element::EMPTY_SPACE => {}
                    _ if element == Element::STEELWALL && card.pattern.form == Form::Layout => {
                        self.map[pos] = Tile::Wall(Joins::SOLID);
                    }
                    Nature::Enemy => self.map[pos] = Tile::Sleeper(self.chamber.index, element),
                    _ if element.has(Property::Player) || is_exit(element, self.definitions) => {
                        self.fix(pos, Tile::Thing(element));
                        self.goals.push(pos);
                    }
                    _ => self.map[pos] = Tile::Thing(element),
                }
            }
        }
    }

    fn element(&mut self, card: Card<'_>, fill: &Fill) -> Element {
        let element = fill.draw(self.rng);
        if card.mirrored { element.mirrored() } else { element }
    }

    fn spawn(&mut self, wave: Card<'_>) {
        let floor = self.chamber.floor;
        let mut room_for = floor.size.area() / CELLS_PER_ENEMY;
        for (block, mark) in wave.blocks(floor) {
            let enemy = self.element(wave, &mark.fill);
            if enemy != Element::EMPTY_SPACE && room_for > 0 {
                room_for -= 1;
                self.put_to_sleep(enemy, centre(block));
            }
        }
    }

    /// Sets `enemy` on the free cell nearest to `wish` that gives an entering player time to react.
    pub(super) fn put_to_sleep(&mut self, enemy: Element, wish: Pos) {
        let size = self.chamber.floor.size;
        let clearance = CLEARANCE.min(size.width.min(size.height) / 2 + 1);
        let doors: Vec<_> = self.chamber.door_cells().map(|(pos, _)| pos).collect();
        let is_fair = |pos| doors.iter().all(|&door| steps(door, pos) >= clearance);
        if let Some(pos) = self.free_cell(wish, is_fair) {
            self.map[pos] = Tile::Sleeper(self.chamber.index, enemy);
        }
    }

    /// The bare cell nearest to `wish` that is `fit`.
    pub(super) fn free_cell(&self, wish: Pos, fit: impl Fn(Pos) -> bool) -> Option<Pos> {
        let is_free =
            |&pos: &Pos| matches!(self.map[pos], Tile::Floor(_)) && !self.fixed.contains(&pos);
        let cells = self.chamber.floor.positions().filter(is_free).filter(|&pos| fit(pos));
        cells.min_by_key(|&pos| steps(pos, wish))
    }

    /// The cells that hold an element that is `wanted`.
    pub(super) fn find(&self, wanted: impl Fn(Element) -> bool) -> Vec<Pos> {
        let holds = |&pos: &Pos| match self.map[pos] {
            Tile::Thing(element) | Tile::Sleeper(_, element) => wanted(element),
            _ => false,
        };
        self.chamber.floor.positions().filter(holds).collect()
    }

    /// Sets a cell of the floor for good.
    pub(super) fn fix(&mut self, pos: Pos, tile: Tile) {
        if self.chamber.floor.contains(pos) && self.fixed.insert(pos) {
            self.map[pos] = tile;
        }
    }

    pub(super) fn clear_obstacle(&mut self, pos: Pos) {
        let floor = self.chamber.floor;
        if floor.contains(pos) && !self.fixed.contains(&pos) && self.nature(pos) > Nature::Ground {
            self.map[pos] = self.bare[pos.offset(-floor.origin.x, -floor.origin.y)];
        }
    }

    /// Clears the fewest cells that lie between a door and `goals` and are worse than `passable`.
    /// Returns their number.
    fn open_routes(&mut self, goals: &[Pos], passable: Nature) -> usize {
        let cuts = routes::cuts(self.chamber, goals, |pos| {
            let blocked = self.nature(pos) > passable;
            // Nobody walks through an exit, but it may be a goal.
            let leaves = matches!(self.map[pos], Tile::Thing(it) if is_exit(it, self.definitions));
            (!(blocked && self.fixed.contains(&pos)) && (!leaves || goals.contains(&pos)))
                .then_some(blocked)
        });
        cuts.iter().for_each(|&pos| self.clear_obstacle(pos));
        cuts.len()
    }

    fn nature(&self, pos: Pos) -> Nature {
        match self.map[pos] {
            Tile::Wall(_) | Tile::Frame(_) => Nature::Obstacle,
            Tile::Floor(_) | Tile::Threshold(_) => Nature::Nothing,
            Tile::Sleeper(..) => Nature::Enemy,
            Tile::Thing(element) => Nature::of(element, self.definitions),
        }
    }
}
