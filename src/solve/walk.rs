//! Gets the player to one cell alive, by a best-first search over real moves.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::Feature;
use super::search::{Line, STEP, Search, append};
use super::snapshot::{Cell, Snapshot, StepCost};
use super::witness::Move;
use crate::model::grid::Direction;
use crate::model::passage::Ground;

/// What a plain step costs. All other costs of a walk are in the same unit.
const PLAIN: u32 = 4;
/// What each earlier state in a cell adds to the next one's cost.
const REVISIT: u32 = 3;
const NO_WAY: u32 = u32::MAX;
/// The states that one walk may hold.
const MOST_STATES: usize = 800;

/// How a walk is made. Varying it gives other ways to the same cell.
#[derive(Clone, Copy)]
pub(super) struct WalkOptions {
    /// The moves that may be tried without coming closer.
    pub tries: u32,
    /// How much the cost of a step varies at random.
    pub noise: u32,
    /// What it costs to dig out something's support.
    pub dig_penalty: u32,
    /// Whether the target is snapped up rather than stepped on.
    pub snaps: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    /// The player is to stand there.
    Stand(Cell),
    /// What is there is to go, by a step or a snap.
    Take(Cell),
}

pub(super) enum Walk {
    Arrived(Line),
    /// The closest that the player came.
    Stalled(Line),
}

/// The estimated cost from each cell near the way to the target.
struct DistanceField {
    costs: Vec<u32>,
    options: WalkOptions,
    salt: u64,
}

impl DistanceField {
    fn towards(
        target: Cell,
        snapshot: &Snapshot,
        options: WalkOptions,
        search: &mut Search,
    ) -> Option<Self> {
        let salt = search.rng.below(1 << 30) as u64;
        let mut distances = Self { costs: vec![NO_WAY; snapshot.len()], options, salt };
        let mut pending = BinaryHeap::from([Reverse((0, target))]);
        distances.costs[target] = 0;
        while let Some(Reverse((cost, cell))) = pending.pop() {
            if cost > distances.costs[snapshot.player].saturating_add(8 * PLAIN) {
                break;
            }
            if cost > distances.costs[cell] {
                continue;
            }
            search.work += 3;
            for way in Direction::ALL {
                let mut from = snapshot.next(cell, way.opposite());
                if snapshot.class(from).ground == Ground::Port {
                    from = snapshot.next(from, way.opposite());
                }
                if matches!(snapshot.class(from).ground, Ground::Solid | Ground::Exit) {
                    continue;
                }
                let Some((_, price)) = distances.step(snapshot, from, way, search) else {
                    continue;
                };
                if cost + price < distances.costs[from] {
                    distances.costs[from] = cost + price;
                    pending.push(Reverse((cost + price, from)));
                }
            }
        }
        (distances.costs[snapshot.player] != NO_WAY).then_some(distances)
    }

    fn step(
        &self,
        snapshot: &Snapshot,
        from: Cell,
        way: Direction,
        search: &Search,
    ) -> Option<(Cell, u32)> {
        let (to, cost) = snapshot.step(from, way)?;
        let mut price = match cost {
            StepCost::Free => PLAIN,
            StepCost::Wait => 3 * PLAIN,
            StepCost::Push => 8 * PLAIN,
            StepCost::Door => 40 * PLAIN,
            StepCost::BlockedPush => 60 * PLAIN,
            StepCost::Lock(_) | StepCost::Blast => return None,
        };
        if snapshot.holds_something_up(to) {
            price += self.options.dig_penalty;
        }
        // A push in passing is likely to spoil a puzzle.
        if cost == StepCost::Push && snapshot.class(to).is(Feature::Sokoban) {
            price += 24 * PLAIN;
        }
        if search.classes.gravity
            && way == Direction::Up
            && snapshot.class(to).ground == Ground::Floor
        {
            price += 4 * PLAIN;
        }
        let hash = (to as u64 ^ self.salt).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56;
        Some((to, price + (((hash * hash) as u32 * self.options.noise) >> 16)))
    }
}

struct State {
    /// Its keys are those of the last move only.
    play: Line,
    parent: usize,
}

/// A move not yet tried. Of equal ones the latest comes first, so that time passes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    cost: Reverse<u32>,
    state: usize,
    step: Reverse<Move>,
    to: Cell,
    /// The visits to `to` that `cost` includes.
    visits: u32,
}

struct WalkSearch<'a> {
    snapshot: &'a Snapshot<'a>,
    distances: DistanceField,
    target: Target,
    states: Vec<State>,
    candidates: BinaryHeap<Candidate>,
    visits: FxHashMap<Cell, u32>,
}

/// Walks from `start`, which `snapshot` shows. `None` if the player got no closer.
pub(super) fn walk(
    start: &Line,
    snapshot: &Snapshot,
    target: Target,
    options: WalkOptions,
    search: &mut Search,
) -> Option<Walk> {
    let (Target::Stand(goal) | Target::Take(goal)) = target;
    if goal == snapshot.player {
        return Some(Walk::Arrived(search.copy(start)));
    }
    let distances = DistanceField::towards(goal, snapshot, options, search)?;
    let mut closest = (distances.costs[snapshot.player], 0);
    let (states, candidates, visits) = Default::default();
    let mut walker = WalkSearch { snapshot, distances, target, states, candidates, visits };
    let mut seen = FxHashSet::from_iter([start.game.search_key()]);
    walker.add(Line::new(start.game.clone()), 0, snapshot.player, search);

    let mut tries = options.tries;
    while tries > 0 && walker.states.len() < MOST_STATES && !search.is_over_budget() {
        let Some((parent, step)) = walker.choose() else { break };
        tries -= 1;
        let mut play = search.copy(&walker.states[parent].play);
        play.keys.clear();
        if search.apply(&mut play, step).is_none() {
            continue;
        }
        let cell = play.game.player().map_or(0, |pos| snapshot.cell(pos));
        let taken = target == Target::Take(goal)
            && play.game.element(snapshot.pos(goal)) != Some(snapshot.tile(goal))
            && walker.distances.costs[cell] <= 4 * PLAIN + options.dig_penalty + options.noise;
        if search.has_won(&play.game) || ((cell == goal || taken) && is_safe(&play, 3, search)) {
            let last = walker.states.len();
            walker.states.push(State { play, parent });
            return Some(Walk::Arrived(walker.play_to(last, start)));
        }
        search.work += search.frame_work;
        if cell != 0 && seen.insert(play.game.search_key()) {
            if walker.distances.costs[cell] < closest.0 {
                (closest, tries) =
                    ((walker.distances.costs[cell], walker.states.len()), options.tries);
            }
            walker.add(play, parent, cell, search);
        }
    }
    let mut last = closest.1;
    while last != 0 && !is_safe(&walker.states[last].play, 3, search) {
        last = walker.states[last].parent;
    }
    (last != 0).then(|| Walk::Stalled(walker.play_to(last, start)))
}

impl WalkSearch<'_> {
    /// Keeps a state, and notes the moves that lead on from it.
    fn add(&mut self, play: Line, parent: usize, cell: Cell, search: &Search) {
        *self.visits.entry(cell).or_default() += 1;
        let (snapshot, distances, state) = (self.snapshot, &self.distances, self.states.len());
        // Outside the distance field, all that is known is that the way back is long.
        let height =
            |cell: Cell| distances.costs[cell].min(distances.costs[snapshot.player] + 16 * PLAIN);
        let here = height(cell);
        let mut offer = |step, to, cost: u32| {
            let (cost, step) = (Reverse(cost), Reverse(step));
            self.candidates.push(Candidate { cost, state, step, to, visits: 0 });
        };
        for way in Direction::ALL.into_iter().filter(|&way| search.may_step(&play.game, way)) {
            let next = snapshot.next(cell, way);
            match distances.step(snapshot, cell, way, search) {
                // A step on a shortest way ranks by where it ends; a detour pays what it wastes.
                Some((to, price)) => {
                    let waste = (height(to) + price).saturating_sub(here);
                    offer(Move::Step(way), to, 1 + height(to) + waste);
                }
                None => offer(Move::Step(way), next, here + 4 * PLAIN),
            }
            let ahead = play.game.element(snapshot.pos(next)).unwrap_or_default();
            if self.target == Target::Take(next) {
                offer(Move::Snap(way), next, if distances.options.snaps { 0 } else { 2 });
            } else if search.classes.get(ahead).ground == Ground::Soft {
                offer(Move::Snap(way), cell, here + 3 * PLAIN);
            }
        }
        offer(Move::Wait(STEP), cell, here);
        offer(Move::Wait(3), cell, here + 3 * PLAIN);
        if search.classes.throws {
            offer(Move::Drop, cell, here + PLAIN);
        }
        self.states.push(State { play, parent });
    }

    fn choose(&mut self) -> Option<(usize, Move)> {
        loop {
            let mut candidate = self.candidates.pop()?;
            let visits = self.visits.get(&candidate.to).copied().unwrap_or(0);
            if visits == candidate.visits {
                return Some((candidate.state, candidate.step.0));
            }
            candidate.cost.0 += (visits - candidate.visits) * REVISIT;
            self.candidates.push(Candidate { visits, ..candidate });
        }
    }

    fn play_to(mut self, last: usize, start: &Line) -> Line {
        let path = std::iter::successors(Some(last), |&state| Some(self.states[state].parent));
        let path: Vec<_> = path.take_while(|&state| state != 0).collect();
        let moves: Vec<_> =
            path.iter().rev().flat_map(|&state| self.states[state].play.keys.clone()).collect();
        let Line { game, was_carried, .. } = self.states.swap_remove(last).play;
        let was_carried = was_carried || start.was_carried;
        let mut play = Line { game, keys: start.keys.clone(), was_carried };
        moves.into_iter().for_each(|(keys, frames)| append(&mut play.keys, keys, frames));
        play
    }
}

/// Whether the player can stay alive for `moves` more.
pub(super) fn is_safe(play: &Line, moves: u32, search: &mut Search) -> bool {
    moves == 0
        || play.game.is_at_rest()
        || search.after(play, Move::Wait(moves * STEP)).is_some()
        || Direction::ALL.into_iter().any(|way| {
            search.may_step(&play.game, way)
                && search.after(play, Move::Step(way)).is_some_and(|next| {
                    next.game.player() != play.game.player() && is_safe(&next, moves - 1, search)
                })
        })
}

/// Lets `frames` pass, moving only to stay alive.
pub(super) fn wait_safely(play: Line, frames: u32, search: &mut Search) -> Option<Line> {
    let end = play.game.frame() + frames;
    if let Some(play) = search.after(&play, Move::Wait(frames)).filter(|it| is_safe(it, 2, search))
    {
        return Some(play);
    }
    let shuffled = |search: &mut Search| {
        let mut moves = Direction::ALL.map(Move::Step).to_vec();
        search.rng.shuffle(&mut moves);
        moves.push(Move::Wait(STEP));
        moves
    };
    let mut stack = vec![(play, shuffled(search))];
    for _ in 0..150 + frames / 4 {
        let (play, moves) = stack.last_mut()?;
        let Some(step) = moves.pop() else {
            stack.pop();
            continue;
        };
        if matches!(step, Move::Step(way) if !search.may_step(&play.game, way)) {
            continue;
        }
        let Some(next) = search.after(play, step) else { continue };
        if search.has_won(&next.game) || (next.game.frame() >= end && is_safe(&next, 2, search)) {
            return Some(next);
        }
        let moved = matches!(step, Move::Wait(_)) || next.game.player() != play.game.player();
        if moved && next.game.frame() < end {
            stack.push((next, shuffled(search)));
        }
    }
    None
}
