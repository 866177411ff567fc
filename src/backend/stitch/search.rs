//! The program that stitches a map: in each frame it tries one room at one connector, or takes one back.
//!
//! It keeps the rooms in arrays, and copies only the finished map.

use super::tables::{Listed, Offers, SPAWN_CLASS, URGENT};
use super::{Plan, search_frames};
use crate::backend::ir::{
    Array, Expr, Program, READY, Records, Register, Stack, TICKETS, Term, select,
};
use crate::backend::select::MOST_GEMS;
use crate::backend::sites::Sites;
use crate::diag::Diagnostic;
use crate::layout::stitch::random::{
    EXIT_BIT, FIRST_DOOR_BIT, LAST_BIT, MOST_FILLINGS, PLAYER_BIT, Role, Search,
};
use crate::model::grid::Rect;

/// What the tries that fail in a row may add up to before rooms are taken back. One on the way counts
/// more, since it has fewer connectors to choose from.
const PATIENCE: usize = 16;
const MISS_ON_THE_WAY: usize = 4;

/// The sixths of the tries before the exit that go to a side room: while the way waits for a key, and otherwise.
const BRANCHING: [usize; 2] = [4, 1];

/// What the weight of a room that the rules ask for is multiplied by: when few rooms are left, and otherwise.
const BOOSTS: [usize; 2] = [8, 4];

/// The most white keys or dynamite that are counted.
const MOST_CARRIED: usize = 9;

/// What is saved before each room, and brought back when that is taken back.
struct Progress {
    placed: Register,
    /// The last room of the way, and its distance.
    tip: Register,
    depth: Register,
    has_exit: Register,
    /// The rooms that the rules have asked for, and the locks.
    paid: Register,
    locks: Register,
    /// A bit for each key and word.
    held: Register,
    /// How many of those are ones that the way waits for.
    boons: Register,
    /// For each axis, the first and the last edge of the rectangle around all rooms. The spawn room begins
    /// a play area's side from 0, and the finished map is moved into that area.
    extent: [[Register; 2]; 2],
    carried: Vec<(usize, Register)>,
    /// For each `key_distance`, what tells how far its key lies from a room of the way; 0 without the key.
    keys: Vec<Register>,
    gems: Register,
}

/// The fields of a placed room.
struct Room {
    offer: Expr,
    x: Expr,
    y: Expr,
    distance: Expr,
    /// The distance of the room at which its branch leaves the way.
    fork: Expr,
    is_avoided: Expr,
    parent: Expr,
    /// The index of the parent's door.
    door: Expr,
}

/// The connector that a room is drawn for.
struct Opening {
    parent: Register,
    door: Register,
    /// The parent's doors that are still free, and its fields.
    free: Register,
    room: Room,
    class: Register,
    /// The first cell of the female connector, plus 1.
    mate: [Register; 2],
    distance: Register,
    is_side: Register,
    is_end: Register,
}

struct Searcher<'a> {
    offers: Offers<'a>,
    plans: &'a [Plan<'a>],
    which: &'a Expr,
    /// The most rooms of a map, doors of a room and rectangles of a cover.
    rooms: usize,
    doors: usize,
    rects: usize,
    progress: Progress,
    trail: Stack,
    records: Records,
    /// For each room, 1 more than a bit for each door that can still take a room.
    open: Array,
    /// For each room, the rooms of its type that lie in a row up to it. None without such a rule.
    rows: Option<Array>,
    /// For each type and each room with a limit, 1 more than its copies.
    counts: Array,
    uses: Array,
    /// The left, right, top and bottom of all rectangles, each plus 1.
    edges: [Array; 4],
    /// The distance that the exit is meant to have.
    length: Register,
}

/// Stitches the map of the plan with the index `which`, and has it copied. Returns the state that tells
/// whether there was one. `gems` gets those that the player can count on.
pub(in crate::backend) fn stitch(
    program: &mut Program,
    plans: &[Plan<'_>],
    which: &Expr,
    sites: Sites,
    gems: Register,
) -> Result<Register, Diagnostic> {
    let searcher = Searcher::declare(program, plans, which, gems)?;
    let (rooms, placed) = (searcher.rooms, searcher.progress.placed);
    let frames = search_frames(rooms);
    let (frame, is_found) =
        (program.state("frames_searched", frames), program.state("is_found", 1));
    let (to_undo, misses) =
        (program.state("rooms_to_undo", rooms), program.state("misses", PATIENCE));
    // The most rooms that it has had, and the times that it has gone back since.
    let (best, setbacks) = (program.state("most_placed", rooms), program.state("setbacks", rooms));

    program.part("search");
    // The last floor's rooms are still there.
    program.set(to_undo, placed);
    [frame, is_found, misses, best, setbacks].into_iter().for_each(|it| program.set(it, 0));
    program.each_frame(!is_found & frame.below(frames), |program| {
        program.set(frame, (frame + 1).min(frames));
        let undoes = program.local("undoes", to_undo.above(0));
        program.when(undoes, |program| {
            searcher.undo(program);
            program.set(to_undo, to_undo - 1);
        });
        program.when(!undoes, |program| {
            let (fits, is_side) = searcher.try_room(program);
            program.part("search");
            let wanted = searcher.of(program, "rooms_of", |it| it.rooms);
            let is_whole = program.local("is_whole", placed.equals(wanted));
            let is_lawful = searcher.is_lawful(program);
            program.set(is_found, is_whole & is_lawful);
            program
                .set(misses, (misses + select(is_side, 1, MISS_ON_THE_WAY)).min(PATIENCE) * !fits);
            program.set(setbacks, setbacks * placed.at_most(best));
            program.set(best, best.max(placed));
            program.when(!is_found & (is_whole | misses.equals(PATIENCE)), |program| {
                program.set(setbacks, (setbacks * 2 + 1).min(rooms));
                // A way that is stuck has to lose its last room.
                let Progress { tip, has_exit, .. } = searcher.progress;
                program.set(to_undo, setbacks.max((placed - tip) * !has_exit).min(placed));
                program.set(misses, 0);
                program.when(to_undo.equals(placed), |program| program.set(best, 0));
            });
        });
    });
    program.part("painting");
    let next = program.state("next_room", rooms);
    program.set(next, 0);
    program.each_frame(is_found & next.below(placed), |program| {
        program.when(READY, |program| {
            searcher.paint(program, next.min(rooms - 1), sites);
            program.set(next, (next + 1).min(rooms));
        });
    });
    Ok(is_found)
}

impl<'a> Searcher<'a> {
    fn declare(
        program: &mut Program,
        plans: &'a [Plan<'a>],
        which: &'a Expr,
        gems: Register,
    ) -> Result<Self, Diagnostic> {
        let offers = Offers::of(plans)?;
        let most =
            |of: fn(&Search) -> usize| plans.iter().map(|it| of(it.search)).max().unwrap_or(0);
        let (rooms, patterns) = (most(|it| it.rooms), offers.patterns.iter().map(|it| it.0));
        let doors = patterns.clone().map(|it| it.mates.len()).max().unwrap_or(0).max(1);
        let rects = patterns.map(|it| it.cover.len()).max().unwrap_or(1);
        let (width, height) =
            (2 * most(|it| it.area.width as usize), 2 * most(|it| it.area.height as usize));
        let flags =
            (offers.most(|it| it.offer.needs.iter().fold(it.offer.gives, |all, it| all | it)) + 2)
                .next_power_of_two();
        let spent = (0..2).filter(|&kind| offers.most(|it| it.offer.spends[kind]) > 0);
        let progress = Progress {
            placed: program.state("placed", rooms),
            tip: program.state("tip", rooms - 1),
            depth: program.state("depth", rooms),
            has_exit: program.state("has_exit", 1),
            paid: program.state("paid", rooms),
            locks: program.state("locks", most(|it| it.locks)),
            held: program.state_from("held", flags - 1, 1),
            boons: program.state("boons", most(|it| it.boons)),
            extent: [width, height]
                .map(|most| ["first_edge", "last_edge"].map(|name| program.state(name, most))),
            carried: spent.map(|kind| (kind, program.state("carried", MOST_CARRIED))).collect(),
            keys: (0..offers.most(|it| it.offer.key_distances.len()))
                .map(|_| program.state("key_place", 2 * rooms + 1))
                .collect(),
            gems,
        };
        let Progress { placed, tip, depth, has_exit, paid, locks, held, boons, extent, .. } =
            progress;
        let mut saved = vec![placed, tip, depth, has_exit, paid, locks, held, boons];
        saved.extend(extent.as_flattened());
        saved.extend(progress.carried.iter().map(|it| it.1).chain(progress.keys.iter().copied()));
        saved.extend((offers.most(|it| it.offer.gems) > 0).then_some(gems));
        let (avoids, forks) = (
            offers.most(|it| it.offer.is_avoided.into()),
            rooms * usize::from(!progress.keys.is_empty()),
        );
        let fields = [offers.all.len(), width, height, rooms, forks, avoids, rooms - 1, doors - 1];
        let has_rows = offers.all.iter().any(|it| it.offer.kind.in_a_row < rooms);
        let edges = [("lefts", width), ("rights", width), ("tops", height), ("bottoms", height)];
        Ok(Self {
            trail: program.stack("trail", rooms, saved),
            records: Records::declare(program, "rooms", rooms, &fields),
            open: program.row("open_doors", rooms, 1 << doors),
            rows: has_rows.then(|| program.array("in_a_row", rooms, rooms)),
            counts: program.row("type_counts", offers.most(|it| it.kind) + 1, rooms + 1),
            uses: program.row(
                "room_counts",
                offers.most(|it| it.piece) + 1,
                offers.most(|it| it.offer.piece.limit.unwrap_or(0)).max(rooms) + 2,
            ),
            edges: edges.map(|(name, most)| program.row(name, rooms * rects, most + 1)),
            length: program.state("length", rooms - 1),
            offers,
            plans,
            which,
            rooms,
            doors,
            rects,
            progress,
        })
    }

    fn of(&self, program: &mut Program, name: &str, value: impl Fn(&Search) -> usize) -> Expr {
        program.one_of(name, self.which, self.plans.iter().map(|it| value(it.search)))
    }

    fn room(&self, program: &mut Program, index: impl Into<Expr>) -> Room {
        let mut fields = self.records.load(program, index).into_iter();
        let [offer, x, y, distance, fork, is_avoided, parent, door] =
            std::array::from_fn(|_| fields.next().unwrap_or(0.into()));
        Room {
            offer: program.local("its_offer", offer).into(),
            x,
            y,
            distance,
            fork,
            is_avoided,
            parent,
            door,
        }
    }

    fn bit(&self, program: &mut Program, door: impl Into<Expr>) -> Expr {
        program.one_of("door_bits", &door.into(), (0..self.doors).map(|it| 1 << it))
    }

    /// Adds 1 to the count at `index`, or takes it off, if `counts` holds.
    fn count(program: &mut Program, row: Array, index: Expr, counts: Expr, is_up: bool) {
        let (index, most) = (program.local("counter", index), program.arrays[row.0].what.max);
        let new = if is_up {
            (row.at(index) + counts).min(most)
        } else {
            (row.at(index) - counts).max(1)
        };
        program.store(row, index, new);
    }

    /// The rooms that have to appear anyway are not counted for their type.
    fn count_room(&self, program: &mut Program, offer: &Expr, is_up: bool) {
        let mut at =
            |name, value: fn(&Listed) -> usize| self.offers.at(program, name, offer, value);
        let (kind, piece) = (at("type_of", |it| it.kind), at("counter_of", |it| it.piece));
        let is_optional = at("is_optional", |it| (!it.offer.piece.is_required).into());
        Self::count(program, self.counts, kind, is_optional, is_up);
        if self.offers.all.iter().any(|it| it.offer.piece.limit.is_some()) {
            Self::count(program, self.uses, piece, 1.into(), is_up);
        }
    }

    fn undo(&self, program: &mut Program) {
        program.part("going back");
        program.pop(self.trail);
        let index = program.local("undone", self.progress.placed.min(self.rooms - 1));
        let room = self.room(program, index);
        self.count_room(program, &room.offer, false);
        let (parent, bit) =
            (program.local("its_parent", room.parent), self.bit(program, room.door));
        program.store(self.open, parent, (self.open.at(parent) + bit).min(1 << self.doors));
        program.store(self.open, index, 1);
        program.repeat("rect", self.rects, |program, rect| {
            program.store(self.edges[1], index * self.rects + rect, 1)
        });
    }

    /// The way's next connector, or now and then another. Once the exit is placed, always another.
    fn opening(&self, program: &mut Program) -> Opening {
        let Progress { placed, tip, depth, has_exit, locks, boons, .. } = self.progress;
        program.part("connector");
        let (is_first, roll) =
            (program.local("is_first", placed.equals(0)), program.random("roll", TICKETS));
        let (shortest, spread) = (
            self.of(program, "shortest", |it| it.lengths.0),
            self.of(program, "lengths", |it| it.lengths.1 - it.lengths.0 + 1),
        );
        program.when(is_first, |program| {
            program.set(self.length, (shortest + roll % spread).min(self.rooms - 1))
        });
        let is_eligible = |room: Register| has_exit | !room.equals(tip);
        let side = program.draw("side", self.rooms, |program, room| {
            (program.scan("its_doors", self.open, room) - 1).min(1) * is_eligible(room)
        });
        let has_slack = (self.of(program, "rooms_of", |it| it.rooms) - placed)
            .above((self.length - depth).max(1));
        let waits = boons.at_most(locks) & boons.below(self.of(program, "boons_of", |it| it.boons));
        let is_drawn = (roll % 6).below(select(waits, BRANCHING[0], BRANCHING[1]));
        let may_branch = self.open.at(side).above(1) & is_eligible(side) & has_slack & is_drawn;
        let is_side = program.local("is_side", has_exit | may_branch);
        let parent = program.local("parent", select(is_side, side, tip));
        let free = program.local("free_doors", self.open.at(parent) - 1);
        let door =
            program.draw("door", self.doors, |program, door| free / self.bit(program, door) % 2);

        let room = self.room(program, parent);
        let pattern = self.offers.at(program, "pattern_of", &room.offer, |it| it.offer.shape);
        let firsts = self
            .offers
            .patterns
            .iter()
            .scan(0, |sum, it| Some(std::mem::replace(sum, *sum + it.0.mates.len())));
        let mates = Vec::from_iter(
            self.offers.patterns.iter().flat_map(|it| &it.0.mates).map(Some).chain([None]),
        );
        let slot = program.one_of("first_door", &pattern, firsts) + door;
        let slot = &program.local("slot", slot.min(mates.len() - 1)).into();
        let class = program.one_of(
            "door_class",
            slot,
            mates.iter().map(|it| it.map_or(0, |it| self.offers.class(Some(it.class)))),
        );
        let class = program.local("class", select(is_first, SPAWN_CLASS, class * free.min(1)));
        let mut mate = |name: &str, origin: &Expr, axis: usize| {
            let offsets = mates
                .iter()
                .map(|it| it.map_or(0, |it| [it.first.x, it.first.y][axis] + 1) as usize);
            let beside = origin.clone() + program.one_of(&format!("door_{name}"), slot, offsets);
            let side =
                self.of(program, "side_of", |it| [it.area.width, it.area.height][axis] as usize);
            program.local(&format!("mate_{name}"), select(is_first, side + 1, beside))
        };
        let mate = [mate("x", &room.x, 0), mate("y", &room.y, 1)];
        let distance =
            program.local("distance", (room.distance.clone() + 1).min(self.rooms) * !is_first);
        let is_unlocked = self.of(program, "locks_of", |it| it.locks).at_most(locks);
        let is_end =
            program.local("is_end", !is_side & self.length.at_most(distance) & is_unlocked);
        Opening { parent, door, free, room, class, mate, distance, is_side, is_end }
    }

    /// A bit for the [`Role`] of a room at `opening`.
    fn role(
        &self,
        program: &mut Program,
        &Opening { distance, is_side, is_end, .. }: &Opening,
    ) -> Register {
        let Progress { depth, has_exit, locks, .. } = self.progress;
        let bit = |role: Role| 1 << role as usize;
        // The locks divide the way evenly.
        let is_due = (self.length * (locks + 1))
            .at_most(distance * (self.of(program, "locks_of", |it| it.locks) + 1));
        let way = select(is_end, bit(Role::End), (is_due + 1) * bit(Role::Way));
        let is_far = distance.above(select(has_exit, depth, self.length));
        let side = (is_far + 1) * select(has_exit, bit(Role::LateSide), bit(Role::EarlySide));
        program.local("role", select(is_side, side, way).max(1))
    }

    /// Draws one of the offers that the rules allow at `opening`; their number if there is none.
    fn offer(&self, program: &mut Program, opening: &Opening) -> Register {
        let (Progress { placed, depth, has_exit, paid, held, .. }, offers) =
            (&self.progress, &self.offers);
        let &Opening { parent, class, distance, is_side, .. } = opening;
        program.part("rules");
        let role = self.role(program, opening);
        let (rooms, owed) = (
            self.of(program, "rooms_of", |it| it.rooms),
            self.of(program, "owed_of", |it| it.owed),
        );
        let remaining = program.local("remaining", rooms - *placed);
        let kept_for_way = (self.length - *depth - 1) * (is_side & !*has_exit);
        let owed = program.local("owed", owed - *paid);
        let is_free = program.local("is_free", remaining.above(owed + kept_for_way));
        let boost =
            program.local("boost", select(remaining.at_most(owed * 2), BOOSTS[0], BOOSTS[1]));
        let barred = self.rows.map(|rows| {
            let parents = &opening.room.offer;
            let most = offers.at(program, "in_a_row_of", parents, |it| it.offer.kind.in_a_row);
            let kind = offers.at(program, "type_of", parents, |it| it.kind) + 1;
            program.local("barred", kind * (most.at_most(rows.at(parent)) & placed.above(0)))
        });
        let plan = program.one_of("plan_bits", self.which, (0..self.plans.len()).map(|it| 1 << it));
        let plan = program.local("plan_bit", plan);
        let doors_to =
            |&key: &Register| select(key.above(0), (key + distance - self.rooms).max(1), 0);
        let to_keys = Vec::from_iter(
            self.progress.keys.iter().map(|it| program.local("doors_to_key", doors_to(it))),
        );

        program.draw("offer", offers.all.len() + 1, |program, each| {
            let each = &each.into();
            let at = |program: &mut Program, name: &str, value: &dyn Fn(&Listed) -> usize| {
                offers.at(program, name, each, value)
            };
            let (kind, piece) =
                (at(program, "types", &|it| it.kind), at(program, "counters", &|it| it.piece));
            let (count, uses) = (
                program.scan("count", self.counts, kind.clone()),
                program.scan("uses", self.uses, piece),
            );
            let (nearest, farthest) = (
                at(program, "nearest", &|it| it.offer.kind.distances.0),
                at(program, "farthest", &|it| it.offer.kind.distances.1),
            );
            let mut tests = vec![nearest.at_most(distance) & distance.at_most(farthest)];
            tests.extend(barred.map(|it| !(kind + 1).equals(it)));
            let is_required = at(program, "is_required", &|it| it.offer.piece.is_required.into());
            let most = at(program, "most", &|it| it.offer.kind.most);
            tests.push(program.local("has_room", count.at_most(most)) | is_required.clone());
            let unlimited = program.arrays[self.uses.0].what.max;
            tests.push(
                uses.at_most(at(program, "limit", &|it| it.offer.piece.limit.unwrap_or(unlimited))),
            );
            tests.push(at(program, "plans", &|it| it.plans) / plan % 2);
            for nth in 0..offers.most(|it| it.offer.needs.len()) {
                tests.push(
                    *held
                        / at(program, "need", &|it| it.offer.needs.get(nth).copied().unwrap_or(1))
                        % 2,
                );
            }
            for &(kind, carried) in &self.progress.carried {
                tests.push(at(program, "spends", &|it| it.offer.spends[kind]).at_most(carried));
            }
            for (nth, &doors) in to_keys.iter().enumerate() {
                let range = |it: &Listed| {
                    it.offer.key_distances.get(nth).copied().unwrap_or((0, 3 * self.rooms))
                };
                tests.push(at(program, "key_nearest", &|it| range(it).0).at_most(doors));
                tests.push(doors.at_most(at(program, "key_farthest", &|it| range(it).1)));
            }
            tests.push(at(program, "roles", &|it| it.offer.roles.as_usize()) / role % 2);

            let least = at(program, "least", &|it| it.offer.kind.least);
            let lacks = program.local("lacks", count.at_most(least));
            let is_awaited = !(*held / at(program, "boon", &|it| it.offer.boon) % 2);
            let factor = (is_awaited * URGENT).max(1) * is_free;
            let factor = program.local("factor", ((lacks | is_required) * boost).max(factor));
            let allowed =
                tests.into_iter().fold(factor, |all, test| program.local("allowed", test * all));
            let weight = at(program, "weights", &|it| offers.weight(&it.offer));
            let weight = program.local("weight", weight * allowed);
            offers
                .or(program, "classes", each, TICKETS, |it| offers.class(it.offer.class))
                .equals(class)
                * weight
        })
    }

    /// Tries a room, and returns whether it fits and whether it was one off the way.
    fn try_room(&self, program: &mut Program) -> (Register, Register) {
        let opening = self.opening(program);
        let drawn = self.offer(program, &opening);
        program.part("overlaps");
        let offer = &drawn.into();
        let pattern = self.offers.at(program, "pattern_of", offer, |it| it.offer.shape);
        let pattern = &program.local("pattern", pattern).into();
        let mut is_inside = drawn.below(self.offers.all.len());
        let is_first = self.progress.placed.equals(0);
        let places = [0, 1].map(|axis| {
            let anchor = self.offers.at(program, "anchor", offer, |it| {
                [it.offer.anchor.x, it.offer.anchor.y][axis] as usize + 1
            });
            let anchor = program.local("anchor_at", anchor);
            let origin = program.local("origin", opening.mate[axis] - anchor);
            let size = self.offers.of_pattern(program, "size", pattern, |it| {
                [it.cells.base.size().width, it.cells.base.size().height][axis] as usize
            });
            let side =
                self.of(program, "side_of", |it| [it.area.width, it.area.height][axis] as usize);
            let [first, last] = self.progress.extent[axis];
            let first =
                program.local("new_first", select(is_first.clone(), origin, first.min(origin)));
            let last = program.local("new_last", (last * !is_first.clone()).max(origin + size));
            is_inside = is_inside.clone()
                & anchor.at_most(opening.mate[axis])
                & (last - first).at_most(side);
            (origin, [first, last])
        });
        let origin = places.map(|it| it.0);
        let edges = |program: &mut Program, nth: usize| {
            let sides: [fn(Rect) -> i32; 4] =
                [|it| it.origin.x, Rect::right, |it| it.origin.y, Rect::bottom];
            std::array::from_fn::<_, 4, _>(|at| {
                let own = self.offers.of_pattern(program, "edge", pattern, |it| {
                    sides[at](it.cover[nth % it.cover.len()]) as usize
                });
                // A left or top edge is compared with a right or bottom one that is stored plus 1.
                program.local("own_edge", origin[at / 2] + own + 2 * usize::from(at % 2 == 0))
            })
        };
        let own = Vec::from_iter((0..self.rects).map(|nth| edges(program, nth)));
        let fits = program.state("fits", 1);
        program.set(fits, is_inside);
        program.repeat("other", self.rooms * self.rects, |program, other| {
            let [left, right, top, bottom] =
                self.edges.map(|row| program.scan("edge_of_other", row, other));
            let apart = own.iter().map(|&[own_left, own_right, own_top, own_bottom]| {
                // The widest gap on any side, worked out in one register.
                let gaps = [(left, own_right), (own_top, bottom), (top, own_bottom)];
                program.local(
                    "gap",
                    gaps.into_iter()
                        .fold(own_left - right, |gap, (far, near)| (gap + near).max(far) - near),
                )
            });
            let apart = Vec::from_iter(apart)
                .into_iter()
                .fold(Expr::from(fits), |all, gap| (all * gap).min(1));
            program.set(fits, apart);
        });
        program.when(fits, |program| {
            self.place(program, &opening, offer, origin, &own);
            for (&state, new) in self
                .progress
                .extent
                .as_flattened()
                .iter()
                .zip(places.into_iter().flat_map(|it| it.1))
            {
                program.set(state, new.min(program.max_of(state)));
            }
        });
        (fits, opening.is_side)
    }

    fn place(
        &self,
        program: &mut Program,
        opening: &Opening,
        offer: &Expr,
        origin: [Register; 2],
        rects: &[[Register; 4]],
    ) {
        let Progress { placed, tip, depth, has_exit, paid, locks, held, gems, .. } = self.progress;
        let &Opening { parent, door, free, distance, is_side, is_end, .. } = opening;
        let at = |program: &mut Program, name: &str, value: &dyn Fn(&Listed) -> usize| {
            self.offers.at(program, name, offer, value)
        };
        let capped =
            |program: &Program, state: Register, value: Expr| value.min(program.max_of(state));
        let add = |program: &mut Program, state: Register, more: Expr| {
            program.set(state, capped(program, state, state + more))
        };
        program.part("placing");
        program.push(self.trail);
        let index = program.local("index", placed.min(self.rooms - 1));
        for (nth, edges) in rects.iter().enumerate() {
            for (at, (&row, &edge)) in self.edges.iter().zip(edges).enumerate() {
                let stored = if at % 2 == 0 { (edge - 1).max(1) } else { edge + 1 };
                program.store(
                    row,
                    index * self.rects + nth,
                    stored.min(program.arrays[row.0].what.max),
                );
            }
        }
        let is_avoided = is_side
            & (opening.room.is_avoided.clone()
                | at(program, "is_avoided", &|it| it.offer.is_avoided.into()));
        let is_avoided = program.local("avoided", is_avoided);
        let fork = program.local("fork", select(is_side, opening.room.fork.clone(), distance));
        let [x, y] = [0, 1]
            .map(|axis| origin[axis].min(program.arrays[self.edges[2 * axis].0].what.max - 1));
        let fields = [
            offer.clone(),
            x,
            y,
            distance.into(),
            fork.into(),
            is_avoided.into(),
            parent.into(),
            door.into(),
        ];
        self.records.store(program, index, &fields);
        let left_free = free - self.bit(program, door);
        program.store(self.open, parent, left_free + 1);
        let exits = at(program, "exits", &|it| it.offer.exits);
        program.store(self.open, index, exits + 1);
        if let Some(rows) = self.rows {
            let parents = self.offers.at(program, "type_of", &opening.room.offer, |it| it.kind);
            let goes_on = at(program, "type_of", &|it| it.kind).equals(parents) & placed.above(0);
            let goes_on = program.local("goes_on", goes_on);
            program.store(rows, index, (rows.at(parent) * goes_on + 1).min(self.rooms));
            // A row that forked could be longer from end to end than any of its rooms can tell.
            let is_limited =
                at(program, "is_limited", &|it| (it.offer.kind.in_a_row < self.rooms).into());
            program.when(goes_on & is_limited, |program| program.store(rows, parent, self.rooms));
        }

        let count = self.counts.at(at(program, "type_of", &|it| it.kind));
        let pays = count.at_most(at(program, "least_of", &|it| it.offer.kind.least))
            | at(program, "is_required_one", &|it| it.offer.piece.is_required.into());
        add(program, paid, pays);
        self.count_room(program, offer, true);
        let is_lock = at(program, "is_lock", &|it| it.offer.is_lock.into());
        add(program, locks, is_lock);
        let boon = at(program, "boon", &|it| it.offer.boon);
        add(program, self.progress.boons, !(held / boon % 2));
        if let Some(flags) = program.max_of(held).checked_ilog2().filter(|&it| it > 0) {
            let gives = at(program, "gives", &|it| it.offer.gives);
            let (gives, bits) = (
                program.local("given", gives),
                program.table("flags", (1..=flags).map(|it| 1 << it)),
            );
            program.repeat("flag", flags as usize, |program, flag| {
                let is_new = gives / bits.at(flag) % 2 - held / bits.at(flag) % 2;
                add(program, held, select(is_new, bits.at(flag), 0));
            });
        }
        for &(kind, carried) in &self.progress.carried {
            let left = carried - at(program, "spent", &|it| it.offer.spends[kind]);
            let earned = at(program, "earned", &|it| it.offer.earns[kind]);
            program.set(carried, (left + earned).min(MOST_CARRIED));
        }
        for (nth, &key) in self.progress.keys.iter().enumerate() {
            let has_key = at(program, "has_key", &|it| {
                (it.offer.key_distances.get(nth) == Some(&(0, 0))).into()
            });
            add(program, key, (distance + (self.rooms + 1) - fork * 2) * has_key);
        }
        let own = at(program, "gems_of", &|it| it.offer.gems.min(MOST_GEMS)) * !is_avoided;
        program.set(gems, capped(program, gems, gems * placed.min(1) + own));
        program.when(!is_side, |program| {
            program.set(tip, index);
            program.set(depth, distance);
            program.set(has_exit, is_end);
        });
        add(program, placed, 1.into());
    }

    /// Whether a map that has all its rooms has all that it needs.
    fn is_lawful(&self, program: &mut Program) -> Expr {
        let Progress { has_exit, paid, gems, .. } = self.progress;
        has_exit
            & self.of(program, "owed_of", |it| it.owed).at_most(paid)
            & self.of(program, "least_gems", |it| it.least_gems).at_most(gems)
    }

    fn paint(&self, program: &mut Program, index: Expr, sites: Sites) {
        let index = program.local("painted", index);
        let room = self.room(program, index);
        let pattern = self.offers.at(program, "pattern_of", &room.offer, |it| it.offer.shape);
        let pattern = &program.local("its_pattern", pattern).into();
        let walled = self.offers.at(program, "walled", &room.offer, |it| it.offer.walled)
            + (self.open.at(index) - 1);
        // A room without a recipe may need the last bits for its doors.
        let fillings = self.offers.of_pattern(program, "fillings", pattern, |it| it.fillings);
        let nth = program.random("filling_roll", TICKETS) % fillings;
        let filling = program
            .table("filling_bits", (0..MOST_FILLINGS).map(|it| 1 << (LAST_BIT - it)))
            .at(nth);
        let filling = filling
            * self.offers.of_pattern(program, "is_filled", pattern, |it| it.is_filled.into());
        let own =
            index.equals(self.progress.tip) * (1 << EXIT_BIT) + index.equals(0) * (1 << PLAYER_BIT);
        let layers = walled.min((2 << (LAST_BIT - FIRST_DOOR_BIT)) - 1) * (1 << FIRST_DOOR_BIT)
            + filling
            + own;
        let shelf = program.one_of("shelf_of", pattern, self.offers.patterns.iter().map(|it| it.1));
        let [x, y] = [(0, room.x), (1, room.y)].map(|(axis, origin)| {
            let ([first, last], side) = (
                self.progress.extent[axis],
                self.of(program, "side_of", |it| [it.area.width, it.area.height][axis] as usize),
            );
            origin - first + (side - (last - first)) / 2
        });
        program.copy_layers(shelf, sites.at(x, y), layers.min((2 << LAST_BIT) - 1));
        if self.offers.all.iter().any(|it| it.offer.piece.lasts) {
            // Taking the room back for the next floor then leaves this count.
            let piece = self.offers.at(program, "counter_of", &room.offer, |it| it.piece);
            let lasts =
                self.offers.at(program, "lasts", &room.offer, |it| it.offer.piece.lasts.into());
            Self::count(program, self.uses, piece, lasts, true);
        }
    }
}
