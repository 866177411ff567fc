//! Adds what each kind of room must have (player, chest, boss, wares), unless its pattern has it.

use super::furnish::Furnisher;
use super::joins::Joins;
use super::map::{Tile, centre};
use crate::model::element::{Element, Property};
use crate::model::grid::{Direction, Pos, Rect, Size};
use crate::model::sorted::Order;
use crate::source::chunk::is_exit;
use crate::source::pattern::{ElementClass, RoomKind, named};

const LOCKS: [(Element, Element); 4] = [
    (Element::KEY_1, Element::GATE_1),
    (Element::KEY_2, Element::GATE_2),
    (Element::KEY_3, Element::GATE_3),
    (Element::KEY_4, Element::GATE_4),
];

/// The least height of a floor with two rows of stalls, and a way between and around them.
const TWO_ROWS: i32 = 9;

impl Furnisher<'_> {
    pub(super) fn add_fixtures(&mut self) {
        match self.room.plan.kind {
            RoomKind::Start => self.add_player(),
            RoomKind::Boss => self.add_boss(),
            RoomKind::Treasure => self.add_chest(),
            RoomKind::Shop => self.add_wares(),
            RoomKind::Combat => {}
        }
    }

    /// Puts `element` on the free cell nearest to `near`, and makes that a cell to keep reachable.
    fn add(&mut self, element: Element, near: Pos) {
        let pos = self.free_cell(near, |_| true).unwrap_or(near);
        self.fix(pos, Tile::Object(element));
        self.goals.push(pos);
    }

    fn add_player(&mut self) {
        if self.find(|element| element.has(Property::Player)).is_empty() {
            self.add(Element::PLAYER_1, self.room.centre());
            self.add(Element::ENVELOPE_1, self.room.centre().offset(0, -2));
        }
    }

    fn add_chest(&mut self) {
        let chest = named(self.definitions, "chest");
        let is_treasure =
            |it| it == chest || ElementClass::of(it, self.definitions) == ElementClass::Item;
        if self.find(is_treasure).is_empty() {
            self.fix(self.room.centre(), Tile::Object(chest));
            self.goals.push(self.room.centre().step(Direction::Down));
        }
    }

    fn add_boss(&mut self) {
        let boss = named(self.definitions, "boss");
        let exit = self.find(|element| is_exit(element, self.definitions)).first().copied();
        let guard_cell = exit.unwrap_or_else(|| self.add_vault());
        let guarded = !self
            .find(|it| it == boss || ElementClass::of(it, self.definitions) == ElementClass::Enemy)
            .is_empty();
        if !guarded {
            self.add_sleeping_enemy(boss, guard_cell);
        }
    }

    /// Adds the exit, across the room from the door and behind a row of gates whose keys lie in the
    /// corners. Returns the cell in front of the first gate.
    fn add_vault(&mut self) -> Pos {
        let floor = self.room.floor;
        let out = self.room.plan.doors.iter().next().unwrap_or(Direction::Left);
        let (depth, across) = match out.is_horizontal() {
            true => (floor.size.width, Direction::Down),
            false => (floor.size.height, Direction::Right),
        };
        let locks = &LOCKS[..(depth as usize / 2 - 1).min(LOCKS.len())];
        let far_wall = centre(self.room.doorway(out.opposite()));
        let mut pos = match out.is_horizontal() {
            true => Pos::new(far_wall.x, self.room.centre().y),
            false => Pos::new(self.room.centre().x, far_wall.y),
        };
        for element in [Element::EXIT_CLOSED].into_iter().chain(locks.iter().map(|lock| lock.1)) {
            pos = pos.step(out);
            self.fix(pos, Tile::Object(element));
            self.fix(pos.step(across), Tile::Wall(Joins::SOLID));
            self.fix(pos.step(across.opposite()), Tile::Wall(Joins::SOLID));
        }
        let guard_cell = pos.step(out);
        self.clear_obstacle(guard_cell);
        self.goals.push(guard_cell);

        let inner = floor.grown(-(floor.size.width.min(floor.size.height) / 6));
        let (left, top, right, bottom) =
            (inner.origin.x, inner.origin.y, inner.right() - 1, inner.bottom() - 1);
        let corners = [(left, top), (right, bottom), (right, top), (left, bottom)];
        for (&(key, _), (x, y)) in locks.iter().zip(corners) {
            self.clear_obstacle(Pos::new(x, y));
            self.add(key, Pos::new(x, y));
        }
        guard_cell
    }

    /// Adds as many wares as fit, each under its price: in a row across the middle, or else in two.
    fn add_wares(&mut self) {
        let mut wares: Vec<_> =
            self.definitions.outcomes(named(self.definitions, "wares")).collect();
        if !self.find(|element| wares.contains(&element)).is_empty() {
            return;
        }
        let price = |ware| self.definitions.custom(ware).map_or(0, |custom| custom.score);
        let digits = wares.iter().map(|&ware| price(ware).to_string().len()).max().unwrap_or(1);
        let (pitch, floor) = (digits as i32 + 2, self.room.floor);
        self.rng.shuffle(&mut wares);
        let per_row = (floor.size.width / pitch) as usize;
        let has_two_rows = wares.len() > per_row && floor.size.height >= TWO_ROWS;
        wares.truncate(per_row * (1 + usize::from(has_two_rows)));
        wares.order_by_key(|&ware| price(ware));

        let tags: Vec<_> = wares.iter().map(|&ware| (ware, price(ware).to_string())).collect();
        let (count, per_row, middle) = (tags.len() as i32, per_row as i32, self.room.centre().y);
        for (index, (ware, tag)) in (0..).zip(tags) {
            let (x, y) = match has_two_rows {
                true => {
                    let x = (2 * (index % per_row) + 1) * floor.size.width / (2 * per_row);
                    (x - pitch / 2, middle - 3 + index / per_row * 4)
                }
                false => ((floor.size.width - pitch * count) / 2 + index * pitch, middle - 1),
            };
            let stall = Rect::new(Pos::new(floor.origin.x + x, y), Size::new(pitch, 3));
            stall.positions().for_each(|pos| self.clear_obstacle(pos));
            self.fix(centre(stall), Tile::Object(ware));
            self.goals.push(centre(stall).step(Direction::Down));
            for (x, digit) in ((pitch - tag.len() as i32) / 2..).zip(tag.chars()) {
                let sign = Element::from_token(&format!("char_{digit}")).unwrap_or(Element::WALL);
                self.fix(stall.at(Pos::new(x, 0)), Tile::Object(sign));
            }
        }
    }
}
