//! Phase 7: a room's obstacles, treasure and enemies.

use super::autotile::autotile;
use super::joins::Joins;
use super::map::{PlacedRoom, Tile, TileMap, centre, distance};
use super::pattern::most_enemies;
use super::pool::{Assignment, ChosenPattern};
use super::routes;
use crate::diag::{Diagnostic, Diagnostics};
use crate::model::element::{Element, Property};
use crate::model::grid::{Grid, Pos};
use crate::model::rng::Rng;
use crate::model::sorted::VecSet;
use crate::source::chunk::{Definitions, Fill, gem_value, is_exit};
use crate::source::pattern::{ElementClass, PatternKind};

/// No enemy of a wave stands nearer than this many steps to a door, where the room is big enough.
const CLEARANCE: i32 = 5;

/// One room, while it is being filled.
pub(super) struct Furnisher<'a> {
    pub(super) map: &'a mut TileMap,
    pub(super) room: &'a PlacedRoom,
    pub(super) definitions: &'a Definitions,
    pub(super) rng: &'a mut Rng,
    /// The floor as it was carved, for restoring the cells that are cleared.
    bare: Grid<Tile>,
    /// The cells that nothing may replace.
    fixed: VecSet<Pos>,
    /// The cells, besides the doors, that the player has to get to.
    pub(super) goals: Vec<Pos>,
    /// For each cell of the floor, the steps that it is worth to put something elsewhere.
    pub(super) shunned: Grid<i32>,
}

impl<'a> Furnisher<'a> {
    pub fn new(
        map: &'a mut TileMap,
        room: &'a PlacedRoom,
        definitions: &'a Definitions,
        rng: &'a mut Rng,
    ) -> Self {
        let bare = Grid::from_fn(room.floor.size, |pos| map[room.floor.at(pos)]);
        let (fixed, goals, shunned) = (VecSet::new(), Vec::new(), bare.map(|_| 0));
        Self { map, room, definitions, rng, bare, fixed, goals, shunned }
    }

    pub fn furnish(mut self, assignment: &Assignment<'_>, diagnostics: &mut Diagnostics) {
        let room = self.room;
        let chunk = assignment
            .drawing
            .map(|chosen| chosen.pattern)
            .filter(|it| it.kind == PatternKind::Chunk);
        assignment.drawing.into_iter().for_each(|chosen| self.draw(chosen));
        if chunk.is_none() {
            room.door_cells()
                .for_each(|(pos, side)| self.clear_obstacle(pos.step(side.opposite())));
        }
        let keys = self.find_any(|it| it.key().is_some());
        self.add_fixtures();
        let kept = self.find_any(|it| it.key().is_some());
        if let Some((chosen, lost)) =
            assignment.drawing.zip(keys.iter().find(|it| !kept.contains(it)))
        {
            let (name, pos, kind) = (&chosen.pattern.name, room.floor.local(*lost), room.plan.kind);
            let message = format!(
                "the key at {pos} of the floor of `{name}` lies under what a {kind} room gets"
            );
            diagnostics.push(
                Diagnostic::error(message)
                    .maybe_at(chosen.pattern.span.as_ref())
                    .hint("move it aside"),
            );
        }

        if chunk.is_none() {
            let mut goals =
                routes::essentials(room, |pos| self.class_at(pos) <= ElementClass::Ground);
            goals.append(&mut self.goals);
            self.open_routes(&goals, ElementClass::Ground);
            // The exit and other rooms' gates wait for these, so none may be out of reach.
            self.open_routes(&keys, ElementClass::Ground);
            let gems = self.find(|element| gem_value(&Fill::One(element), self.definitions) > 0);
            self.open_routes(&gems, ElementClass::Breakable);
            self.open_routes_to_lamps();
        }
        diagnostics.extend(assignment.wave.and_then(|wave| self.spawn(wave, assignment).err()));
        autotile(self.map, room.rect());
    }

    fn draw(&mut self, chosen: ChosenPattern<'_>) {
        for (block, cell) in chosen.blocks(self.room.floor) {
            for pos in block.positions().filter(|&pos| !cell.single || pos == centre(block)) {
                let element = self.element(chosen, &cell.fill);
                match ElementClass::of(element, self.definitions) {
                    _ if element == Element::EMPTY_SPACE => {}
                    _ if element == Element::STEELWALL
                        && chosen.pattern.kind == PatternKind::Layout =>
                    {
                        self.map[pos] = Tile::Wall(Joins::SOLID);
                    }
                    ElementClass::Enemy => self.map[pos] = Tile::Sleeper(self.room.index, element),
                    _ if element.has(Property::Player) || is_exit(element, self.definitions) => {
                        self.fix(pos, Tile::Object(element));
                        self.goals.push(pos);
                    }
                    _ => self.map[pos] = Tile::Object(element),
                }
            }
        }
    }

    fn element(&mut self, chosen: ChosenPattern<'_>, fill: &Fill) -> Element {
        let element = fill.draw(self.rng);
        if chosen.mirrored { self.definitions.mirrored(element) } else { element }
    }

    /// A built-in wave makes do with the cells that there are.
    fn spawn(
        &mut self,
        wave: ChosenPattern<'_>,
        assignment: &Assignment<'_>,
    ) -> Result<(), Diagnostic> {
        let floor = self.room.floor;
        let mut room_for = most_enemies(floor.size);
        for (block, cell) in wave.blocks(floor) {
            let enemy = self.element(wave, &cell.fill);
            if enemy != Element::EMPTY_SPACE && room_for > 0 {
                room_for -= 1;
                if !self.add_sleeping_enemy(enemy, centre(block)) && !wave.pattern.is_built_in() {
                    let (name, (layout, _)) = (&wave.pattern.name, assignment.name_and_flip());
                    let message =
                        format!("layout `{layout}` has too few free cells for wave `{name}`");
                    return Err(Diagnostic::error(message)
                        .maybe_at(wave.pattern.span.as_ref())
                        .note("an enemy starts on empty floor, away from the doors")
                        .hint("draw fewer enemies or obstacles, or keep the two apart by `difficulty`"));
                }
            }
        }
        Ok(())
    }

    /// Puts a sleeping `enemy` on the free cell nearest to `near` that is far enough from the doors
    /// to give an entering player time to react. False if there is none.
    pub(super) fn add_sleeping_enemy(&mut self, enemy: Element, near: Pos) -> bool {
        let size = self.room.floor.size;
        let clearance = CLEARANCE.min(size.width.min(size.height) / 2 + 1);
        let doors: Vec<_> = self.room.door_cells().map(|(pos, _)| pos).collect();
        let in_reach = self.room.reach(self.map, self.definitions);
        let is_fair =
            |pos| in_reach(pos) && doors.iter().all(|&door| distance(door, pos) >= clearance);
        let pos = self.free_cell(near, is_fair);
        pos.inspect(|&pos| self.map[pos] = Tile::Sleeper(self.room.index, enemy)).is_some()
    }

    /// The empty floor cell nearest to `near` that `fit` accepts.
    pub(super) fn free_cell(&self, near: Pos, fit: impl Fn(Pos) -> bool) -> Option<Pos> {
        let is_free =
            |&pos: &Pos| matches!(self.map[pos], Tile::Floor(_)) && !self.fixed.contains(&pos);
        let cells = self.room.floor.positions().filter(is_free).filter(|&pos| fit(pos));
        cells.min_by_key(|&pos| distance(pos, near) + self.shunned[self.room.floor.local(pos)])
    }

    /// The cells that hold an element that is `wanted`.
    pub(super) fn find(&self, wanted: impl Fn(Element) -> bool) -> Vec<Pos> {
        let holds = |&pos: &Pos| match self.map[pos] {
            Tile::Object(element) | Tile::Sleeper(_, element) => wanted(element),
            _ => false,
        };
        self.room.floor.positions().filter(holds).collect()
    }

    /// The same for the cells that may turn out to hold one.
    fn find_any(&self, wanted: fn(Element) -> bool) -> Vec<Pos> {
        self.find(|element| self.definitions.outcomes(element).any(wanted))
    }

    /// Sets a cell of the floor, and protects it from being cleared or replaced later.
    pub(super) fn fix(&mut self, pos: Pos, tile: Tile) {
        if self.room.floor.contains(pos) && self.fixed.insert(pos) {
            self.map[pos] = tile;
        }
    }

    pub(super) fn clear_obstacle(&mut self, pos: Pos) {
        let floor = self.room.floor;
        if floor.contains(pos)
            && !self.fixed.contains(&pos)
            && self.class_at(pos) > ElementClass::Ground
        {
            self.map[pos] = self.bare[pos.offset(-floor.origin.x, -floor.origin.y)];
        }
    }

    /// A lamp is lit from beside it, and so is the end of its own route and in the way of the others.
    fn open_routes_to_lamps(&mut self) {
        let lamps = self.find_any(|it| it == Element::LAMP);
        self.fixed.extend(lamps.iter().copied());
        lamps.into_iter().for_each(|lamp| self.open_routes(&[lamp], ElementClass::Breakable));
    }

    /// Opens a route from a door to each of `goals`, by clearing the fewest cells that are harder
    /// to pass than `passable`.
    fn open_routes(&mut self, goals: &[Pos], passable: ElementClass) {
        let cuts = routes::cuts(self.room, goals, |pos| {
            let is_lamp = |it| self.definitions.outcomes(it).any(|it| it == Element::LAMP);
            let is_lit = goals == [pos] && matches!(self.map[pos], Tile::Object(it) if is_lamp(it));
            let blocked = self.class_at(pos) > passable && !is_lit;
            // A route may end at an exit, but not lead through one.
            let leaves = matches!(self.map[pos], Tile::Object(it) if is_exit(it, self.definitions));
            (!(blocked && self.fixed.contains(&pos)) && (!leaves || goals.contains(&pos)))
                .then_some(blocked)
        });
        cuts.iter().for_each(|&pos| self.clear_obstacle(pos));
    }

    fn class_at(&self, pos: Pos) -> ElementClass {
        match self.map[pos] {
            Tile::Wall(_) | Tile::Frame(_) => ElementClass::Obstacle,
            Tile::Floor(_) | Tile::Threshold(_) => ElementClass::Nothing,
            Tile::Sleeper(..) => ElementClass::Enemy,
            Tile::Object(element) => ElementClass::of(element, self.definitions),
        }
    }
}
