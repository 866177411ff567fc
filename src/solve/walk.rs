//! Gets the player to one cell alive, by a best-first search over real moves.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::chart::{Cell, Chart, Toll};
use super::moves::{Line, Move, Pilot, STEP};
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
pub(super) struct Manner {
    /// The moves that may be tried without coming closer.
    pub patience: u32,
    /// How much the cost of a step varies at random.
    pub whim: u32,
    /// What it costs to dig out something's support.
    pub caution: u32,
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

/// What remains to be paid from each cell near the way, going by the chart.
struct Slope {
    costs: Vec<u32>,
    manner: Manner,
    salt: u64,
}

impl Slope {
    fn towards(target: Cell, chart: &Chart, manner: Manner, pilot: &mut Pilot) -> Option<Self> {
        let salt = pilot.rng.below(1 << 30) as u64;
        let mut slope = Self { costs: vec![NO_WAY; chart.len()], manner, salt };
        let mut pending = BinaryHeap::from([Reverse((0, target))]);
        slope.costs[target] = 0;
        while let Some(Reverse((cost, cell))) = pending.pop() {
            if cost > slope.costs[chart.player].saturating_add(8 * PLAIN) {
                break;
            }
            if cost > slope.costs[cell] {
                continue;
            }
            pilot.work += 3;
            for way in Direction::ALL {
                let mut from = chart.next(cell, way.opposite());
                if chart.nature(from).ground == Ground::Port {
                    from = chart.next(from, way.opposite());
                }
                if matches!(chart.nature(from).ground, Ground::Solid | Ground::Exit) {
                    continue;
                }
                let Some((_, price)) = slope.step(chart, from, way, pilot) else { continue };
                if cost + price < slope.costs[from] {
                    slope.costs[from] = cost + price;
                    pending.push(Reverse((cost + price, from)));
                }
            }
        }
        (slope.costs[chart.player] != NO_WAY).then_some(slope)
    }

    fn step(
        &self,
        chart: &Chart,
        from: Cell,
        way: Direction,
        pilot: &Pilot,
    ) -> Option<(Cell, u32)> {
        let (to, toll) = chart.step(from, way)?;
        let mut price = match toll {
            Toll::Free => PLAIN,
            Toll::Patience => 3 * PLAIN,
            Toll::Shove => 8 * PLAIN,
            Toll::Door => 40 * PLAIN,
            Toll::Jam => 60 * PLAIN,
            Toll::Lock(_) | Toll::Blast => return None,
        };
        if chart.holds_something_up(to) {
            price += self.manner.caution;
        }
        if pilot.natures.gravity && way == Direction::Up && chart.nature(to).ground == Ground::Floor
        {
            price += 4 * PLAIN;
        }
        let noise = (to as u64 ^ self.salt).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56;
        Some((to, price + (((noise * noise) as u32 * self.manner.whim) >> 16)))
    }
}

struct State {
    /// Its keys are those of the last move only.
    line: Line,
    parent: usize,
}

/// A move not yet tried. Of equal ones the latest comes first, so that time passes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Choice {
    cost: Reverse<u32>,
    state: usize,
    step: Reverse<Move>,
    to: Cell,
    /// The visits to `to` that `cost` includes.
    visits: u32,
}

struct Walker<'a> {
    chart: &'a Chart<'a>,
    slope: Slope,
    target: Target,
    states: Vec<State>,
    choices: BinaryHeap<Choice>,
    visits: FxHashMap<Cell, u32>,
}

/// Walks from `start`, of which `chart` is the picture. `None` if the player got no closer.
pub(super) fn walk(
    start: &Line,
    chart: &Chart,
    target: Target,
    manner: Manner,
    pilot: &mut Pilot,
) -> Option<Walk> {
    let (Target::Stand(goal) | Target::Take(goal)) = target;
    if goal == chart.player {
        return Some(Walk::Arrived(pilot.copy(start)));
    }
    let slope = Slope::towards(goal, chart, manner, pilot)?;
    let mut closest = (slope.costs[chart.player], 0);
    let (states, choices, visits) = Default::default();
    let mut walker = Walker { chart, slope, target, states, choices, visits };
    let mut seen = FxHashSet::from_iter([start.game.search_key()]);
    walker.add(Line::new(start.game.clone()), 0, chart.player, pilot);

    let mut patience = manner.patience;
    while patience > 0 && walker.states.len() < MOST_STATES && !pilot.is_spent() {
        let Some((parent, step)) = walker.choose() else { break };
        patience -= 1;
        let mut line = pilot.copy(&walker.states[parent].line);
        line.keys.clear();
        if pilot.play(&mut line, step).is_none() {
            continue;
        }
        let cell = line.game.player().map_or(0, |pos| chart.cell(pos));
        let taken = target == Target::Take(goal)
            && line.game.element(chart.pos(goal)) != Some(chart.tile(goal))
            && walker.slope.costs[cell] <= 4 * PLAIN + manner.caution + manner.whim;
        if pilot.has_arrived(&line.game) || ((cell == goal || taken) && is_safe(&line, 3, pilot)) {
            let last = walker.states.len();
            walker.states.push(State { line, parent });
            return Some(Walk::Arrived(walker.line_to(last, start)));
        }
        pilot.work += pilot.frame_work;
        if cell != 0 && seen.insert(line.game.search_key()) {
            if walker.slope.costs[cell] < closest.0 {
                (closest, patience) =
                    ((walker.slope.costs[cell], walker.states.len()), manner.patience);
            }
            walker.add(line, parent, cell, pilot);
        }
    }
    let mut last = closest.1;
    while last != 0 && !is_safe(&walker.states[last].line, 3, pilot) {
        last = walker.states[last].parent;
    }
    (last != 0).then(|| Walk::Stalled(walker.line_to(last, start)))
}

impl Walker<'_> {
    /// Keeps a state, and notes the moves that lead on from it.
    fn add(&mut self, line: Line, parent: usize, cell: Cell, pilot: &Pilot) {
        *self.visits.entry(cell).or_default() += 1;
        let (chart, slope, state) = (self.chart, &self.slope, self.states.len());
        // Off the slope, all that is known is that the way back is long.
        let height = |cell: Cell| slope.costs[cell].min(slope.costs[chart.player] + 16 * PLAIN);
        let here = height(cell);
        let mut offer = |step, to, cost: u32| {
            let (cost, step) = (Reverse(cost), Reverse(step));
            self.choices.push(Choice { cost, state, step, to, visits: 0 });
        };
        for way in Direction::ALL.into_iter().filter(|&way| pilot.may_step(&line.game, way)) {
            let next = chart.next(cell, way);
            match slope.step(chart, cell, way, pilot) {
                // A step along the slope ranks by where it ends; a detour pays what it wastes.
                Some((to, price)) => {
                    let waste = (height(to) + price).saturating_sub(here);
                    offer(Move::Step(way), to, 1 + height(to) + waste);
                }
                None => offer(Move::Step(way), next, here + 4 * PLAIN),
            }
            let ahead = line.game.element(chart.pos(next)).unwrap_or_default();
            if self.target == Target::Take(next) {
                offer(Move::Snap(way), next, if slope.manner.snaps { 0 } else { 2 });
            } else if pilot.natures.get(ahead).ground == Ground::Soft {
                offer(Move::Snap(way), cell, here + 3 * PLAIN);
            }
        }
        offer(Move::Wait(STEP), cell, here);
        offer(Move::Wait(3), cell, here + 3 * PLAIN);
        if pilot.natures.throws {
            offer(Move::Drop, cell, here + PLAIN);
        }
        self.states.push(State { line, parent });
    }

    fn choose(&mut self) -> Option<(usize, Move)> {
        loop {
            let mut choice = self.choices.pop()?;
            let visits = self.visits.get(&choice.to).copied().unwrap_or(0);
            if visits == choice.visits {
                return Some((choice.state, choice.step.0));
            }
            choice.cost.0 += (visits - choice.visits) * REVISIT;
            self.choices.push(Choice { visits, ..choice });
        }
    }

    fn line_to(mut self, last: usize, start: &Line) -> Line {
        let path = std::iter::successors(Some(last), |&state| Some(self.states[state].parent));
        let path: Vec<_> = path.take_while(|&state| state != 0).collect();
        let moves: Vec<_> =
            path.iter().rev().flat_map(|&state| self.states[state].line.keys.clone()).collect();
        let game = self.states.swap_remove(last).line.game;
        let mut line = Line { game, keys: start.keys.clone() };
        moves.into_iter().for_each(|(keys, frames)| line.append(keys, frames));
        line
    }
}

/// Whether the player can stay alive for `moves` more.
pub(super) fn is_safe(line: &Line, moves: u32, pilot: &mut Pilot) -> bool {
    moves == 0
        || line.game.is_at_rest()
        || pilot.after(line, Move::Wait(moves * STEP)).is_some()
        || Direction::ALL.into_iter().any(|way| {
            pilot.may_step(&line.game, way)
                && pilot.after(line, Move::Step(way)).is_some_and(|next| {
                    next.game.player() != line.game.player() && is_safe(&next, moves - 1, pilot)
                })
        })
}

/// Lets `frames` pass, moving only to stay alive.
pub(super) fn linger(line: Line, frames: u32, pilot: &mut Pilot) -> Option<Line> {
    let end = line.game.frame() + frames;
    if let Some(line) = pilot.after(&line, Move::Wait(frames)).filter(|it| is_safe(it, 2, pilot)) {
        return Some(line);
    }
    let options = |pilot: &mut Pilot| {
        let mut moves = Direction::ALL.map(Move::Step).to_vec();
        pilot.rng.shuffle(&mut moves);
        moves.push(Move::Wait(STEP));
        moves
    };
    let mut stack = vec![(line, options(pilot))];
    for _ in 0..150 + frames / 4 {
        let (line, moves) = stack.last_mut()?;
        let Some(step) = moves.pop() else {
            stack.pop();
            continue;
        };
        if matches!(step, Move::Step(way) if !pilot.may_step(&line.game, way)) {
            continue;
        }
        let Some(next) = pilot.after(line, step) else { continue };
        if pilot.has_arrived(&next.game) || (next.game.frame() >= end && is_safe(&next, 2, pilot)) {
            return Some(next);
        }
        let moved = matches!(step, Move::Wait(_)) || next.game.player() != line.game.player();
        if moved && next.game.frame() < end {
            stack.push((next, options(pilot)));
        }
    }
    None
}
