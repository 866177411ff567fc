//! Phases 1 to 4: which places of the grid are rooms, of what kind, with which doors.

use std::cmp::Reverse;

use enumset::EnumSet;

use crate::model::grid::{Direction, Pos, Rect, Size};
use crate::model::rng::Rng;
use crate::model::sorted::{Order, VecSet};
use crate::source::pattern::{MOST_DIFFICULTY, RoomKind};

/// Limits the retries: a request fails once its random walks together were asked for this many
/// rooms.
const MAX_ROOMS_TRIED: usize = 500_000;

#[derive(Clone, Debug)]
pub(crate) struct PlannedRoom {
    /// On the grid, where the start is 0,0.
    pub place: Pos,
    pub kind: RoomKind,
    pub doors: EnumSet<Direction>,
    /// The side on which the room lies that it has joined.
    entry: Direction,
    /// Its number in the walk, if that is kept for one drawing.
    pub station: Option<usize>,
}

/// What the locks of a dungeon ask of its walk. By default that is nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct WalkRules {
    /// For each room, in the order of the walk.
    pub joinings: Vec<Joining>,
    pub stations: VecSet<usize>,
    /// The first room behind the last chokepoint. It and the later ones count as the farthest.
    pub last_part: usize,
}

/// Where a new room may join the walk.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Joining {
    /// The earliest room that it may join.
    pub least_parent: usize,
    /// For each side by which the room before it is entered, the sides by which it may be.
    pub entries: [EnumSet<Direction>; 4],
}

impl Default for Joining {
    fn default() -> Self {
        Self { least_parent: 0, entries: [EnumSet::all(); 4] }
    }
}

impl WalkRules {
    /// Whether the walk gives the room at `station` only doors that its lock lies between.
    pub fn is_chokepoint(&self, station: Option<usize>) -> bool {
        station.is_some_and(|room| self.joinings[room + 1].entries != Joining::default().entries)
    }

    /// Has all later rooms lie behind `room`, which leads from each side to the sides `onwards`.
    pub fn close_behind(&mut self, room: usize, onwards: [EnumSet<Direction>; 4]) {
        let usable: EnumSet<_> =
            Direction::ALL.into_iter().filter(|&it| !onwards[it as usize].is_empty()).collect();
        self.joinings[room].entries.iter_mut().for_each(|it| *it &= usable);
        self.joinings[room + 1].entries =
            onwards.map(|it| it.iter().map(Direction::opposite).collect());
        self.joinings[room + 2..].iter_mut().for_each(|it| it.least_parent = room + 1);
        self.last_part = room + 1;
    }
}

/// The difficulty of a room at `distance` from the start.
pub(super) fn difficulty_at(distance: u32) -> u32 {
    (distance / 2 + 1).min(MOST_DIFFICULTY)
}

impl PlannedRoom {
    /// The Manhattan distance from the start.
    pub fn distance(&self) -> u32 {
        self.place.x.unsigned_abs() + self.place.y.unsigned_abs()
    }

    pub fn difficulty(&self) -> u32 {
        difficulty_at(self.distance())
    }

    /// The places that its doors lead to.
    pub fn neighbours(&self) -> impl Iterator<Item = Pos> {
        self.doors.iter().map(|side| self.place.step(side))
    }
}

/// A tree of rooms, the start first.
#[derive(Clone, Debug)]
pub(crate) struct DungeonPlan {
    pub rooms: Vec<PlannedRoom>,
    /// The smallest rectangle of places that holds them.
    pub bounds: Rect,
    taken: VecSet<Pos>,
    rules: WalkRules,
}

impl DungeonPlan {
    /// Runs the four phases, and retries until a walk has `rooms` rooms and three leaves. If none
    /// does, the error is the largest number of rooms that a walk placed.
    pub fn draw(rooms: usize, span: Size, rules: &WalkRules, rng: &mut Rng) -> Result<Self, usize> {
        let mut most = 0;
        for _ in 0..MAX_ROOMS_TRIED / rooms {
            let mut plan = Self { rules: rules.clone(), ..Self::start() };
            plan.expand(rooms, span, rng);
            if plan.rooms.len() == rooms && plan.specialize() {
                plan.connect();
                return Ok(plan);
            }
            most = most.max(plan.rooms.len());
        }
        Err(most)
    }

    /// Whether one walk as the game makes it, from a start off the edge of `places`, gives a plan.
    pub fn walk_succeeds(rooms: usize, places: Size, rules: &WalkRules, rng: &mut Rng) -> bool {
        let mut inner = |length: i32| 1 + rng.below(length as usize - 2) as i32;
        let mut plan =
            Self::start_at(Pos::new(inner(places.width), inner(places.height)), places, rules);
        plan.expand(rooms, places, rng);
        plan.rooms.len() == rooms && plan.specialize()
    }

    /// The plan of a `walk` over a grid of `places`, or the rule that it breaks.
    pub fn of_walk(walk: &[Pos], places: Size, rules: &WalkRules) -> Result<Self, String> {
        let &start = walk.first().ok_or("it has no start")?;
        let mut plan = Self::start_at(start, places, rules);
        for (number, step) in (2..).zip(&walk[1..]) {
            let place = step.offset(-start.x, -start.y);
            if !plan.admits(place, places) {
                return Err(format!(
                    "room {number} at place {step} does not touch exactly one that it may join"
                ));
            }
            plan.add(place);
        }
        if !plan.specialize() {
            return Err("it has fewer than three dead ends".to_owned());
        }
        plan.connect();
        Ok(plan)
    }

    /// A room by itself, to be furnished.
    pub fn of_one_room(kind: RoomKind, doors: EnumSet<Direction>) -> Self {
        let mut plan = Self::start();
        (plan.rooms[0].kind, plan.rooms[0].doors) = (kind, doors);
        plan
    }

    /// Phase 1 at `start` of a grid of `places`, which are the bounds from then on.
    fn start_at(start: Pos, places: Size, rules: &WalkRules) -> Self {
        Self {
            rules: rules.clone(),
            bounds: Rect::new(Pos::new(-start.x, -start.y), places),
            ..Self::start()
        }
    }

    /// Phase 1: a safe room at 0,0.
    pub fn start() -> Self {
        let place = Pos::new(0, 0);
        Self {
            rooms: vec![PlannedRoom {
                place,
                kind: RoomKind::Start,
                doors: EnumSet::empty(),
                entry: Direction::Left,
                station: None,
            }],
            rules: WalkRules::default(),
            bounds: Rect::new(place, Size::new(1, 1)),
            taken: [place].into(),
        }
    }

    /// Phase 2: a random walk that stays within `span` places, until there are `rooms` or it is
    /// stuck.
    pub fn expand(&mut self, rooms: usize, span: Size, rng: &mut Rng) {
        let mut active: Vec<usize> = (0..self.rooms.len()).collect();
        while self.rooms.len() < rooms && !active.is_empty() {
            let pick = rng.below(active.len());
            let parent = self.rooms[active[pick]].place;
            let place = parent.step(Direction::ALL[rng.below(4)]);
            if self.admits(place, span) {
                active.push(self.rooms.len());
                self.add(place);
                if !self.rules.joinings.is_empty() {
                    // A room that the last could not join may be open to the next.
                    active = (0..self.rooms.len()).collect();
                }
            } else if !Direction::ALL.iter().any(|&side| self.admits(parent.step(side), span)) {
                active.swap_remove(pick);
            }
        }
    }

    fn add(&mut self, place: Pos) {
        let (kind, doors) = (RoomKind::Combat, EnumSet::empty());
        let entry = self.occupied_sides(place).iter().next().unwrap_or(Direction::Left);
        let station = Some(self.rooms.len()).filter(|it| self.rules.stations.contains(it));
        self.rooms.push(PlannedRoom { place, kind, doors, entry, station });
        self.bounds = self.bounds.including(place);
        self.taken.insert(place);
    }

    /// Phase 3: the boss, the treasure and the shop take the three farthest leaves; false if there
    /// are fewer. Of two that are as far, the later in the walk counts as farther.
    pub fn specialize(&mut self) -> bool {
        let is_leaf = |&index: &usize| self.occupied_sides(self.rooms[index].place).len() == 1;
        let mut leaves: Vec<usize> = (1..self.rooms.len()).filter(is_leaf).collect();
        leaves.order_by_key(|&index| {
            Reverse((index >= self.rules.last_part, self.rooms[index].distance(), index))
        });
        let [boss, treasure, shop, ..] = leaves[..] else { return false };
        self.rooms[boss].kind = RoomKind::Boss;
        self.rooms[treasure].kind = RoomKind::Treasure;
        self.rooms[shop].kind = RoomKind::Shop;
        true
    }

    /// Phase 4: a door towards every neighbour.
    pub fn connect(&mut self) {
        for index in 0..self.rooms.len() {
            self.rooms[index].doors = self.occupied_sides(self.rooms[index].place);
        }
    }

    /// Whether a new room fits at `place`. By the "rule of one", it may touch its parent and no
    /// other room.
    fn admits(&self, place: Pos, span: Size) -> bool {
        let Size { width, height } = self.bounds.including(place).size;
        (width <= span.width && height <= span.height)
            && !self.taken.contains(&place)
            && self.occupied_sides(place).len() == 1
            && self
                .occupied_sides(place)
                .iter()
                .all(|entry| self.may_join(place.step(entry), entry))
    }

    /// Whether the next room may join the one at `parent`, which lies on its side `entry`.
    fn may_join(&self, parent: Pos, entry: Direction) -> bool {
        self.rules.joinings.get(self.rooms.len()).zip(self.rooms.last()).is_none_or(
            |(rule, last)| {
                rule.entries[last.entry as usize].contains(entry)
                    && self.rooms[rule.least_parent..].iter().any(|it| it.place == parent)
            },
        )
    }

    fn occupied_sides(&self, place: Pos) -> EnumSet<Direction> {
        Direction::ALL.into_iter().filter(|&side| self.taken.contains(&place.step(side))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPAN: Size = Size::new(4, 7);

    fn plan_of(places: &[(i32, i32)]) -> DungeonPlan {
        let mut plan = DungeonPlan::start();
        for &(x, y) in places {
            plan.add(Pos::new(x, y));
        }
        plan
    }

    #[test]
    fn a_walk_that_is_hemmed_in_stops() {
        let mut plan = DungeonPlan::start();
        plan.expand(12, Size::new(2, 2), &mut Rng::new(1, 0));
        assert_eq!(plan.rooms.len(), 3);
        assert_eq!(
            DungeonPlan::draw(500, Size::new(2, 2), &WalkRules::default(), &mut Rng::new(1, 0))
                .map(drop),
            Err(3)
        );
    }

    #[test]
    fn the_start_does_not_count_as_a_leaf() {
        assert!(!plan_of(&[(1, 0), (1, 1), (1, -1)]).specialize());
        let mut plan = plan_of(&[(1, 0), (1, 1), (1, -1), (2, 0), (3, 0)]);
        assert!(plan.specialize());
        let kinds: Vec<_> = plan.rooms.iter().map(|room| room.kind).collect();
        use RoomKind::*;
        assert_eq!(kinds, [Start, Combat, Shop, Treasure, Combat, Boss]);
    }

    #[test]
    fn a_walk_that_breaks_a_rule_is_no_plan() {
        let fault = |walk: &[(i32, i32)]| {
            let walk: Vec<Pos> = walk.iter().map(|&(x, y)| Pos::new(x, y)).collect();
            DungeonPlan::of_walk(&walk, SPAN, &WalkRules::default()).err().unwrap_or_default()
        };
        assert_eq!(fault(&[(1, 1), (0, 1), (2, 1), (1, 0)]), "");
        assert!(fault(&[(1, 1), (0, 1), (1, 0), (0, 0)]).contains("room 4 at place 0,0"));
        assert!(fault(&[(1, 1), (3, 1)]).contains("room 2"));
        assert!(fault(&[(1, 1), (0, 1), (2, 1), (3, 1)]).contains("three dead ends"));
    }

    #[test]
    fn every_plan_is_a_tree_with_its_special_rooms_on_the_farthest_leaves() {
        for seed in 0..5000 {
            let count = 4 + seed as usize % 14;
            let DungeonPlan { rooms, bounds, .. } =
                DungeonPlan::draw(count, SPAN, &WalkRules::default(), &mut Rng::new(seed, 0))
                    .unwrap();
            assert_eq!((rooms.len(), rooms[0].place), (count, Pos::new(0, 0)));
            assert!(bounds.size.width <= SPAN.width && bounds.size.height <= SPAN.height);
            let apart = |a: &PlannedRoom, b: &PlannedRoom| {
                a.place.x.abs_diff(b.place.x) + a.place.y.abs_diff(b.place.y)
            };
            let touching = |room, others: &[PlannedRoom]| {
                others.iter().filter(|other| apart(room, other) <= 1).count()
            };

            let mut leaves = Vec::new();
            for (index, room) in rooms.iter().enumerate().skip(1) {
                assert!(bounds.contains(room.place));
                assert_eq!(touching(room, &rooms[..index]), 1, "the rule of one, seed {seed}");
                assert_eq!(room.doors.len(), touching(room, &rooms) - 1);
                let distance = apart(room, &rooms[0]);
                assert_eq!(
                    room.difficulty(),
                    [1, 1, 2, 2].get(distance as usize).map_or(3, |&d| d)
                );
                if room.doors.len() == 1 {
                    leaves.push(distance);
                }
            }
            leaves.sort_by_key(|&distance| Reverse(distance));
            for (kind, distance) in
                [RoomKind::Boss, RoomKind::Treasure, RoomKind::Shop].into_iter().zip(leaves)
            {
                let room = rooms.iter().find(|room| room.kind == kind).unwrap();
                assert_eq!(
                    (room.doors.len(), apart(room, &rooms[0])),
                    (1, distance),
                    "seed {seed}"
                );
            }
            assert_eq!(
                rooms.iter().filter(|room| room.kind == RoomKind::Combat).count(),
                count - 4
            );
        }
    }
}
