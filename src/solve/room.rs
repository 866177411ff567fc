//! A search for the moves that get something done inside one room.
//!
//! It goes best first by the task's estimate, but prefers positions that show something new: the
//! player in some cell together with some changed cell, for the first time. That leads it to fetch
//! dynamite, pull a lever or push a rock away without knowing what any of them is for. Each part of a
//! mechanism that has changed makes all of that new again, so one lever leads on to the next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::witness::Move;
use crate::model::element::{Element, Property};
use crate::model::fingerprint::fingerprint;
use crate::model::grid::{Direction, Grid, Pos, Rect};
use crate::model::level::{Event, Level, Page};
use crate::model::passage::{Ground, Passage};
use crate::model::tape::Keys;
use crate::sim::Simulation;

/// Positions that look alike, and differ only in timers or in sand far from anything loose, are
/// kept up to this many times.
const MOST_LOOKALIKES: u8 = 6;

/// One in so many of the moves of a search may start from a position that shows no new pair.
const STALE_SHARE: u32 = 6;

/// The longest single wait, in frames. A fuse and its explosion take less.
const LONGEST_WAIT: u32 = 160;

/// A room that has so often not come to rest is waited for only while a fuse burns.
const MOST_VAIN_WAITS: u32 = 3;

/// Two waits whose length is only worked out when they are tried.
const UNTIL_A_CHANGE: Move = Move::Wait(u32::MAX - 1);
const UNTIL_STILL: Move = Move::Wait(u32::MAX);

/// What a search is to achieve, and what the player may do on the way.
pub(crate) trait Task {
    /// About how many steps remain if the player stood at `player`.
    fn estimate(&self, game: &Simulation, player: Pos) -> u32;

    /// Plays `step` and judges where it has led.
    fn play(&self, game: &mut Simulation, step: Move) -> Judgement;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Judgement {
    Done,
    GoOn,
    Rejected,
}

/// The moves that did a task.
pub(crate) struct Found {
    pub moves: Vec<Move>,
    /// The game after them.
    pub game: Simulation,
    /// The moves that the search tried.
    pub effort: u32,
}

/// What a search knows of one level's elements.
pub(crate) struct RoomSolver(Box<[Hint]>);

#[derive(Clone, Copy)]
struct Hint {
    ground: Ground,
    /// Pressing or snapping it may set something off.
    responds: bool,
    /// It can fall, move or be pushed, so that the sand around it matters.
    is_loose: bool,
    /// It is a door, or a CE that stays in its place.
    is_mechanism: bool,
}

struct Node {
    game: Simulation,
    parent: usize,
    step: Move,
    depth: u32,
}

/// How much a position shows that no earlier one did. The search takes them in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Novelty {
    /// The player stands somewhere for the first time since some cell changed.
    Pair,
    /// All its changes have been seen, but not together.
    Combination,
    Timing,
}

/// A move that is yet to be tried. Of equal ones, that of the latest position comes first.
type Candidate = Reverse<(Novelty, u32, Reverse<usize>, Move)>;

struct Search<'a, T> {
    hints: &'a RoomSolver,
    task: &'a T,
    room: Rect,
    /// The room's cells at the start.
    first: Grid<Element>,
    /// The cells of the level that hold a mechanism at the start, each with its element.
    mechanisms: Vec<(Pos, Element)>,
    nodes: Vec<Node>,
    candidates: BinaryHeap<Candidate>,
    states: FxHashSet<u64>,
    pairs: FxHashSet<u64>,
    looks: FxHashMap<u64, u8>,
    /// How often the room has not come to rest in the longest wait.
    vain_waits: u32,
}

impl RoomSolver {
    pub fn new(level: &Level) -> Self {
        let hint = |element: Element| {
            let custom = level.custom(element);
            let properties = custom.map_or(element.properties(), |custom| custom.properties);
            let loose = Property::CanFall | Property::CanMove | Property::Pushable;
            let mut pages = custom.iter().flat_map(|custom| &custom.pages);
            let (ground, is_loose) =
                (Passage::of(element, custom).ground, !properties.is_disjoint(loose));
            let is_fixture = custom.is_some() && !is_loose && ground != Ground::Soft;
            Hint {
                ground,
                responds: properties.contains(Property::Switchable)
                    || pages.any(|page| !page.events.is_empty()),
                is_loose,
                is_mechanism: is_fixture || ground == Ground::Door,
            }
        };
        let mut hints: Box<[Hint]> = Element::all().map(hint).collect();
        let pressing = Event::PlayerPresses | Event::PlayerSwitches | Event::PlayerSnaps;
        for (owner, custom) in level.defined_customs() {
            let listens = |page: &&Page| !page.events.is_disjoint(pressing | Event::SwitchOf);
            let triggers = custom.pages.iter().filter(listens).map(|it| it.trigger.resolved(owner));
            for trigger in triggers.flat_map(|trigger| level.outcomes(trigger)) {
                hints[trigger.index()].responds = true;
            }
        }
        Self(hints)
    }

    /// Searches from `game`, whose player is in `room`, until `task` is done or `budget` moves have
    /// been tried.
    ///
    /// # Errors
    /// The position with the least estimate, and the moves that were tried.
    pub fn search(
        &self,
        game: &Simulation,
        room: Rect,
        task: &impl Task,
        budget: u32,
    ) -> Result<Found, (Box<Simulation>, u32)> {
        let first = Grid::from_fn(room.size, |pos| game.element(room.at(pos)).unwrap_or_default());
        let cells = first.iter().map(|(pos, &element)| (room.at(pos), element));
        let mechanisms = cells.filter(|(_, it)| self.0[it.index()].is_mechanism).collect();
        let (nodes, candidates, states, pairs, looks) = Default::default();
        let mut search = Search {
            hints: self,
            task,
            room,
            first,
            mechanisms,
            nodes,
            candidates,
            states,
            pairs,
            looks,
            vain_waits: 0,
        };
        search.add(Node { game: game.clone(), parent: 0, step: Move::Wait(0), depth: 0 });
        let (mut effort, mut stale) = (0, 0);
        while let Some(Reverse((novelty, _, Reverse(parent), step))) = search.candidates.pop() {
            (effort, stale) = (effort + 1, stale + u32::from(novelty != Novelty::Pair));
            if effort > budget || stale > budget / STALE_SHARE {
                break;
            }
            let Node { game: before, depth, .. } = &search.nodes[parent];
            let (mut game, depth) = (before.clone(), depth + 1);
            if step == UNTIL_STILL && search.vain_waits >= MOST_VAIN_WAITS && !has_fuse(before) {
                continue;
            }
            let step = search.timed(before, step);
            search.vain_waits += u32::from(step == Move::Wait(LONGEST_WAIT));
            match task.play(&mut game, step) {
                Judgement::Rejected => {}
                Judgement::GoOn => search.add(Node { game, parent, step, depth }),
                Judgement::Done => {
                    return Ok(Found { moves: search.moves_to(parent, step), game, effort });
                }
            }
        }
        let estimate = |node: &Node| node.game.player().map(|at| task.estimate(&node.game, at));
        let closest = search.nodes.into_iter().min_by_key(estimate);
        Err((Box::new(closest.map_or_else(|| game.clone(), |node| node.game)), effort))
    }

    fn at(&self, game: &Simulation, pos: Pos) -> Hint {
        self.0[game.element(pos).unwrap_or(Element::STEELWALL).index()]
    }
}

impl<T: Task> Search<'_, T> {
    /// Keeps a position, unless it shows nothing new, and lists the moves that lead on from it.
    fn add(&mut self, node: Node) {
        let Some(player) = node.game.player() else { return };
        let Some(novelty) = self.novelty(&node.game, player) else { return };
        let (game, index) = (&node.game, self.nodes.len());
        let mut offer = |step, estimate: u32, reluctance: u32| {
            let rank = node.depth + 3 * estimate + reluctance;
            self.candidates.push(Reverse((novelty, rank, Reverse(index), step)));
        };
        let here = self.task.estimate(game, player);
        for way in Direction::ALL {
            let ahead = player.step(way);
            let Hint { ground, responds, .. } = self.hints.at(game, ahead);
            let reluctance = match ground {
                Ground::Floor | Ground::Soft | Ground::Port | Ground::Exit => Some(0),
                Ground::Pushable | Ground::Fleeting | Ground::Creature => Some(4),
                _ => responds.then_some(8),
            };
            if let Some(reluctance) = reluctance {
                offer(Move::Step(way), self.task.estimate(game, ahead), reluctance);
            }
            if self.room.contains(ahead) && (ground == Ground::Soft || responds) {
                offer(Move::Snap(way), here, 5);
            }
            if self.room.contains(ahead) && responds {
                offer(Move::Press(way), here, 2);
            }
        }
        if game.can_drop() {
            offer(Move::Drop, here, 2);
        }
        if !game.is_still_in(self.room) {
            offer(UNTIL_STILL, here, 2);
            offer(UNTIL_A_CHANGE, here, 3);
        }
        self.nodes.push(node);
    }

    /// None for a position that is not worth keeping.
    fn novelty(&mut self, game: &Simulation, player: Pos) -> Option<Novelty> {
        self.states.insert(game.search_key()).then_some(())?;
        let carried = (game.keys(), game.inventory().len(), game.gait());
        let worked = self.mechanisms.iter().filter(|&&(pos, it)| game.element(pos) != Some(it));
        let standpoint = (player, carried, worked.count(), game.player_is_ready());
        let standpoint = fingerprint(standpoint);
        let (mut look, mut is_new) = (standpoint, self.pairs.insert(standpoint));
        let rows = game.rows().skip(self.room.origin.y as usize).zip(self.first.rows());
        for (y, (row, first_row)) in (self.room.origin.y..).zip(rows) {
            let row = row[self.room.origin.x as usize..].iter().zip(first_row);
            for (x, (&now, &first)) in (self.room.origin.x..).zip(row) {
                let pos = Pos::new(x, y);
                if let Some(change) = self.change(game, pos, first, now) {
                    let pair = fingerprint((standpoint, pos, change));
                    is_new |= self.pairs.insert(pair);
                    look = look.wrapping_add(pair.wrapping_mul(pair >> 32 | 1));
                }
            }
        }
        let seen = self.looks.entry(look).or_default();
        *seen = seen.saturating_add(1);
        match *seen {
            _ if is_new => Some(Novelty::Pair),
            1 => Some(Novelty::Combination),
            seen => (seen <= MOST_LOOKALIKES).then_some(Novelty::Timing),
        }
    }

    /// What the cell at `pos` has become, if that may matter.
    #[inline]
    fn change(
        &self,
        game: &Simulation,
        pos: Pos,
        first: Element,
        now: Element,
    ) -> Option<(Element, i32)> {
        let now = match now {
            Element::PLAYER_IS_LEAVING | Element::ELEMENT_SNAPPING => Element::EMPTY_SPACE,
            _ if now.is_custom() => {
                return Some((now, game.value(pos))).filter(|&it| it != (first, 0));
            }
            _ => now,
        };
        if now == first {
            return None;
        }
        let is_dug = first.has(Property::Diggable) && now == Element::EMPTY_SPACE;
        let near = [(0, -1), (-1, 0), (1, 0), (-1, -1), (1, -1), (0, 1)];
        let is_loose = |(dx, dy)| self.hints.at(game, pos.offset(dx, dy)).is_loose;
        (!is_dug || near.into_iter().any(is_loose)).then_some((now, 0))
    }

    /// `step`, with the length of a wait filled in.
    fn timed(&self, game: &Simulation, step: Move) -> Move {
        if step != UNTIL_STILL && step != UNTIL_A_CHANGE {
            return step;
        }
        let (mut game, mut has_changed) = (game.clone(), false);
        let is_over = |&frames: &u32| {
            let is_lost = game.step(Keys::NONE).is_err() || game.player().is_none();
            has_changed |= game.changed();
            let is_enough = step == UNTIL_A_CHANGE && has_changed && frames >= 4;
            is_lost || (game.player_is_ready() && (is_enough || game.is_still_in(self.room)))
        };
        Move::Wait((1..LONGEST_WAIT).find(is_over).unwrap_or(LONGEST_WAIT))
    }

    fn moves_to(&self, node: usize, last: Move) -> Vec<Move> {
        let path = std::iter::successors(Some(node), |&node| Some(self.nodes[node].parent));
        let steps = path.take_while(|&node| node != 0).map(|node| self.nodes[node].step);
        let mut moves: Vec<Move> = [last].into_iter().chain(steps).collect();
        moves.reverse();
        moves
    }
}

fn has_fuse(game: &Simulation) -> bool {
    let fuses =
        [Element::DYNAMITE_ACTIVE, Element::EM_DYNAMITE_ACTIVE, Element::SP_DISK_RED_ACTIVE];
    fuses.into_iter().any(|fuse| game.count(fuse) > 0)
}
