//! Phases 1 and 2 as a program: the random walk, which adds a room in each frame.
//!
//! The rules pick a room and a side, and try again unless the place there touches one room only.
//! Such a place is reached from one room and one side, so all of them are equally likely. The
//! program draws among them at once, and so never wastes a frame.

use crate::backend::ir::{Array, Expr, MAX, Program, Register, TICKETS, Table, Term, select};
use crate::layout::dungeon::WalkRules;
use crate::model::grid::{Direction, Size};

/// A place's number is the sum of what lies in and around it. A room next to it counts this much,
/// plus the number of that side. So the quotient by this is 1 for exactly one neighbour.
const NEIGHBOUR: usize = 4;

/// What a room in the place counts: more than four neighbours do.
const ROOM: usize = 6 * NEIGHBOUR;

/// What the start counts, which is never taken for a leaf.
const START: usize = ROOM + 2 * NEIGHBOUR;

/// More than any sum. Each new walk counts from this much higher, which wipes the last one out.
const PER_WALK: usize = START + ROOM;

/// The failed walks that can be counted, with room left for adding to a sum.
const MOST_FAILED: usize = MAX / PER_WALK - 2;

/// The boss, the treasure and the shop need a leaf each.
const LEAST_LEAVES: usize = 3;

pub(super) struct Walk {
    places: Size,
    rooms: usize,
    /// The sum of each place, and of a border around them.
    sums: Array,
    /// The walks that have failed.
    failed: Register,
    /// The place of each room, in the order of the walk. Places are numbered in reading order.
    pub order: Array,
    pub start: Register,
    joinings: Option<Joinings>,
}

/// The rules on where a room may join, for a dungeon with locks.
struct Joinings {
    /// The number of the room at each place, indexed like the sums.
    numbers: Array,
    least_parent: Table,
    /// For each room and each entry of the one before, a bit for each side that it may be entered by.
    entries: Table,
    last_entry: Register,
}

impl Walk {
    pub fn declare(program: &mut Program, places: Size, rooms: usize, rules: &WalkRules) -> Self {
        let bordered = Size::new(places.width + 1, places.height + 2).area();
        let entries = rules.joinings.iter().flat_map(|it| it.entries);
        let joinings = (!rules.joinings.is_empty()).then(|| Joinings {
            numbers: program.array("numbers", bordered, rooms - 1),
            least_parent: program
                .table("least_parent", rules.joinings.iter().map(|it| it.least_parent)),
            entries: program.table(
                "entries",
                entries.map(|sides| sides.iter().map(|it| 1 << it as usize).sum()),
            ),
            last_entry: program.state("last_entry", NEIGHBOUR - 1),
        });
        Self {
            joinings,
            places,
            rooms,
            sums: program.array("sums", bordered, (MOST_FAILED + 1) * PER_WALK - 1),
            failed: program.state("failed_walks", MOST_FAILED),
            order: program.array("order", rooms, places.area() - 1),
            start: program.state("start", places.area() - 1),
        }
    }

    fn across(&self) -> usize {
        self.places.width as usize
    }

    /// The index of `place` among the sums.
    fn bordered(&self, place: Register) -> Expr {
        place + place / self.across() + (self.across() + 1)
    }

    fn sum_at(&self, index: impl Into<Expr>) -> Expr {
        self.sums.at(index) - self.failed * PER_WALK
    }

    /// What lies in and around `place`, for [`is_leaf`] and [`door_of_leaf`].
    pub fn sum(&self, place: Register) -> Expr {
        self.sum_at(self.bordered(place))
    }

    /// A bit for each side on which the room at `place` has a neighbour.
    pub fn doors(&self, program: &mut Program, place: Register) -> Expr {
        let (index, pitch) = (program.local("index", self.bordered(place)), self.across() + 1);
        let door = |side: Direction| {
            let sum = self.sum_at(index + self.step_to(side) - pitch);
            sum.above(ROOM - 1) * (1 << side as usize)
        };
        Direction::ALL.map(door).into_iter().fold(0.into(), |all: Expr, it| it + all)
    }

    /// The Manhattan distance of `place` from the start.
    pub fn distance(&self, program: &mut Program, place: Register) -> Register {
        let mut apart = |name: &str, of: &dyn Fn(Register) -> Expr| {
            let here = program.local(name, of(place));
            let there = program.local(&format!("start_{name}"), of(self.start));
            (here - there) + (there - here)
        };
        let columns = apart("column", &|place| place % self.across());
        let rows = apart("row", &|place| place / self.across());
        program.local("distance", columns + rows)
    }

    /// Adds one room, or starts again. Returns whether that has finished the plan.
    pub fn step(&self, program: &mut Program) -> Register {
        let placed = program.state("placed", self.rooms - 1);
        let leaves = program.state("leaves", self.rooms);
        let is_first = program.local("is_first", placed.equals(0));

        // The start is a place off the edge, so that it can have doors on all sides.
        let inner = Size::new(self.places.width - 2, self.places.height - 2);
        let roll = program.random("start_roll", TICKETS);
        let nth = program.local("inner_place", roll % inner.area());
        let inner_place = nth + nth / inner.width as usize * 2 + (self.across() + 1);
        let (pitch, steps) =
            (self.across() + 1, program.table("steps", Direction::ALL.map(|it| self.step_to(it))));
        let rule = self.joinings.as_ref().map(|it| {
            let entries =
                program.local("may_enter", it.entries.at(placed * NEIGHBOUR + it.last_entry));
            (
                it.numbers,
                program.local("earliest", it.least_parent.at(placed)),
                entries,
                program.table("side_bits", [1, 2, 4, 8]),
            )
        });
        let admits = |program: &mut Program, name: &str, place: Register| {
            let Some((numbers, earliest, entries, bits)) = rule else {
                return is_open(self.sum(place));
            };
            let sum = program.local(&format!("{name}_sum"), self.sum(place));
            let parent = numbers.at(self.bordered(place) + steps.at(sum % NEIGHBOUR) - pitch);
            is_open(sum.into())
                & earliest.at_most(parent)
                & (entries / bits.at(sum % NEIGHBOUR) % 2)
        };
        let next =
            program.draw("next", self.places.area(), |program, it| admits(program, "offered", it));
        let place = program.local("new_place", select(is_first, inner_place, next));
        let is_admitted = admits(program, "drawn", place);
        let is_stuck = program.local("is_stuck", !is_first & !is_admitted);
        if let Some(Joinings { numbers, last_entry, .. }) = self.joinings {
            program.set(last_entry, self.sum(place) % NEIGHBOUR);
            program.store(numbers, self.bordered(place), placed);
        }

        program.when(is_first, |program| program.set(self.start, place));
        program.store(self.order, placed, place);
        program.set(leaves, (leaves + !is_first).min(self.rooms));
        self.mark(program, place, select(is_first, START, ROOM), (leaves, steps));

        let is_last = program.local("is_last", is_stuck | placed.equals(self.rooms - 1));
        let has_leaves = leaves.above(LEAST_LEAVES - 1);
        let is_done = program.local("is_done", is_last & !is_stuck & has_leaves);
        program.set(placed, (placed + 1) % self.rooms);
        program.when(is_last & !is_done, |program| {
            program.set(self.failed, (self.failed + 1).min(MOST_FAILED));
            program.set(placed, 0);
            program.set(leaves, 0);
        });
        is_done
    }

    /// What leads from an index of the sums to its neighbour on `side`, plus one row.
    fn step_to(&self, side: Direction) -> usize {
        let (dx, dy) = side.delta();
        ((dy + 1) * (self.across() + 1) as i32 + dx) as usize
    }

    /// Adds a room to the sums of its place and its neighbours. Its parent is no leaf any more.
    fn mark(
        &self,
        program: &mut Program,
        place: Register,
        counts: Expr,
        (leaves, steps): (Register, Table),
    ) {
        let pitch = self.across() + 1;
        let add = |program: &mut Program, index: Register, sum: Expr| {
            program.store(self.sums, index, sum.min(PER_WALK - 1) + self.failed * PER_WALK);
        };
        let index = program.local("index", self.bordered(place));
        add(program, index, self.sum_at(index) + counts);

        let seen = Direction::ALL.map(|side| NEIGHBOUR + side.opposite() as usize);
        let seen = program.table("seen_from_there", seen);
        program.repeat("side", Direction::ALL.len(), |program, side| {
            let neighbour = program.local("neighbour", index + steps.at(side) - pitch);
            let old = program.local("old_sum", self.sum_at(neighbour));
            program.set(leaves, leaves - is_leaf(old));
            add(program, neighbour, old + seen.at(side));
        });
    }
}

/// The rule of one: a place is empty, and touches exactly one room.
fn is_open(sum: Expr) -> Expr {
    (sum / NEIGHBOUR).equals(1)
}

/// Whether a place holds a room with one neighbour, other than the start.
pub(super) fn is_leaf(sum: Register) -> Expr {
    (sum / NEIGHBOUR).equals(ROOM / NEIGHBOUR + 1)
}

/// The number of the side on which a leaf has its door.
pub(super) fn door_of_leaf(sum: Register) -> Expr {
    sum % NEIGHBOUR
}
