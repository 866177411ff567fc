//! The things that the player sets out to do: what the level asks for, and random experiments for
//! when that leads nowhere.

use super::classes::Feature;
use super::node::Node;
use super::puzzles::{self, Puzzle};
use super::search::{Line, STEP, Search};
use super::snapshot::Cell;
use super::walk::{Target, Walk, WalkOptions, is_safe, wait_safely, walk};
use super::witness::Move;
use crate::model::grid::Direction;
use crate::model::passage::Ground;
use crate::model::sorted::Order;
use crate::model::tape::Keys;

/// The longest wait for something else to happen, such as a machine's finishing.
const LONGEST_WAIT: u32 = 30_000;
/// A level that changes in none of so many frames is taken to have stopped.
const STANDSTILL: u32 = 1_000;

#[derive(Clone, Copy, Debug)]
pub(super) enum Subgoal {
    Go(Target),
    /// Stand in the cell and step that way so many times, which pushes or presses.
    Push(Cell, Direction, u32),
    /// Dig the cell out and let things fall.
    DigUnder(Cell),
    /// Drop something in the cell and run.
    Blast(Cell),
    Sokoban(Puzzle),
    RandomMoves,
    Pause(u32),
    /// Wait for the level to move the player.
    WaitForChange,
}

/// What the level asks for next, the most promising first. `noise` disturbs the order.
pub(super) fn goals(node: &Node, noise: u32, search: &mut Search) -> Vec<Subgoal> {
    let Node { snapshot, reach, play } = node;
    let wants_gems = play.game.gems_needed() > 0;
    let is_ready = (!wants_gems && snapshot.conditions == 0) || node.exit_is_open();
    let is_barred = reach.exit.is_none_or(|exit| reach.obstruction(exit) > 0)
        || (wants_gems && reach.gems_in_reach == 0);
    let is_hurried = play.game.time_left().is_some_and(|time| time < 30);

    let mut ranked = Vec::new();
    for &cell in reach.order.iter().take_while(|&&cell| reach.obstruction(cell) <= 3) {
        let class = snapshot.class(cell);
        let mut offer = |subgoal, penalty: u32| {
            let rank = reach.steps(cell) + 25 * u32::from(reach.obstruction(cell)) + penalty;
            ranked.push((rank, subgoal));
        };
        if Some(cell) == reach.exit && is_ready {
            offer(Subgoal::Go(Target::Stand(cell)), 0);
        } else if (class.gems > 0 && wants_gems)
            || class.key.is_some_and(|key| !snapshot.keys.contains(key) && (is_barred || !is_ready))
        {
            offer(Subgoal::Go(Target::Take(cell)), 0);
        } else if class.is(Feature::Bonus) && (is_barred || !is_ready) {
            offer(Subgoal::Go(Target::Take(cell)), if is_hurried { 0 } else { 4 });
        }
        if reach.obstruction(cell) > 0 || class.ground == Ground::Exit {
            continue;
        }
        for way in Direction::ALL {
            let next = snapshot.class(snapshot.next(cell, way));
            if next.is(Feature::Switch) && (next.is(Feature::ExitCondition) || is_barred) {
                offer(
                    Subgoal::Push(cell, way, 1),
                    if next.is(Feature::ExitCondition) { 0 } else { 40 },
                );
            }
        }
    }
    for (penalty, puzzle) in (0..).zip(puzzles::within_reach(node, search)) {
        ranked.push((reach.steps(puzzle.approach) + penalty, Subgoal::Sokoban(puzzle)));
    }
    search.work += (reach.order.len() + ranked.len()) as u64;
    if noise > 0 {
        ranked.iter_mut().for_each(|(rank, _)| *rank += search.rng.below(noise as usize) as u32);
    }
    ranked.order_by_key(|&(rank, _)| rank);
    let mut subgoals: Vec<_> = ranked.into_iter().take(4).map(|(_, subgoal)| subgoal).collect();
    if subgoals.is_empty() && reach.exit.is_none() {
        subgoals.push(Subgoal::WaitForChange);
    }
    subgoals
}

/// Something to try at random, more likely near the player or near what is in the way.
pub(super) fn experiment(node: &Node, search: &mut Search) -> Subgoal {
    let Node { snapshot, play, .. } = node;
    let mut sites = node.walkable().to_vec();
    sites.retain(|&cell| snapshot.class(cell).ground != Ground::Exit);
    search.work += 2 * sites.len() as u64;
    let focus = match search.rng.below(4) {
        0 => Some(snapshot.player),
        1 => None,
        _ => bottleneck(node, search),
    };
    if let Some(focus) = focus.map(|cell| snapshot.pos(cell)) {
        let distance = |cell: Cell| {
            let pos = snapshot.pos(cell);
            (pos.x - focus.x).abs().max((pos.y - focus.y).abs())
        };
        let nearest = sites.iter().map(|&cell| distance(cell)).min().unwrap_or(0);
        let radius = nearest + search.rng.below(4) as i32;
        sites.retain(|&cell| distance(cell) <= radius);
    }

    let beside = |wanted: &dyn Fn(Cell, Direction) -> bool| -> Vec<(Cell, Direction)> {
        let pairs = sites.iter().flat_map(|&cell| Direction::ALL.map(|way| (cell, way)));
        pairs.filter(|&(cell, way)| wanted(snapshot.next(cell, way), way)).collect()
    };
    for _ in 0..8 {
        let subgoal = match search.rng.below(16) {
            0..=3 => {
                let is_loose = |cell| snapshot.class(cell).is(Feature::Falls);
                let supports = sites.iter().copied().filter(|&cell| {
                    snapshot.class(cell).ground == Ground::Soft
                        && snapshot.around(cell)[..5].iter().any(|&near| is_loose(near))
                });
                search.one_of(&supports.collect::<Vec<_>>()).map(Subgoal::DigUnder)
            }
            4..=6 => {
                let pushes = beside(&|next, way| {
                    let class = snapshot.class(next);
                    class.ground == Ground::Pushable
                        && (way.is_horizontal() || !class.is(Feature::Falls))
                });
                let times = 1 + search.rng.below(3) * search.rng.below(4);
                search.one_of(&pushes).map(|(cell, way)| Subgoal::Push(cell, way, times as u32))
            }
            7..=9 if search.can_drop(&play.game) => search.one_of(&sites).map(Subgoal::Blast),
            10 | 11 => {
                let switches = beside(&|next, _| snapshot.class(next).is(Feature::Switch));
                search.one_of(&switches).map(|(cell, way)| Subgoal::Push(cell, way, 1))
            }
            12 | 13 => search.one_of(&sites).map(|cell| Subgoal::Go(Target::Stand(cell))),
            14 => Some(Subgoal::RandomMoves),
            15 => Some(Subgoal::Pause(STEP << search.rng.below(8))),
            _ => None,
        };
        if let Some(subgoal) = subgoal {
            return subgoal;
        }
    }
    Subgoal::RandomMoves
}

/// A place where something has to change: an obstacle on the way to what is wanted, or a hidden gem.
fn bottleneck(node: &Node, search: &mut Search) -> Option<Cell> {
    let Node { snapshot, reach, play } = node;
    let lacks_gems = reach.gems_in_reach < play.game.gems_needed();
    let mut wanted: Vec<_> = (reach.order.iter().copied())
        .filter(|&cell| {
            let class = snapshot.class(cell);
            let is_remote = reach.obstruction(cell) > 0;
            (lacks_gems && (class.hidden_gems > 0 || (class.gems > 0 && is_remote)))
                || (class.key.is_some() && is_remote)
                || class.is(Feature::ExitCondition)
        })
        .collect();
    if let Some(exit) = reach.exit.filter(|&exit| reach.obstruction(exit) > 0) {
        wanted.extend(std::iter::repeat_n(exit, 1 + wanted.len() / 2));
    }
    let cell = search.one_of(&wanted)?;
    Some(reach.first_obstacle(cell).filter(|_| !search.one_in(4)).unwrap_or(cell))
}

impl Subgoal {
    /// Runs the subgoal, or as much of it as works. `None` if nothing came of it.
    pub fn run(self, node: &Node, options: WalkOptions, search: &mut Search) -> Option<Line> {
        let Node { play, snapshot, .. } = node;
        let target = match self {
            Self::Go(target) => target,
            Self::Push(cell, ..) | Self::DigUnder(cell) | Self::Blast(cell) => Target::Stand(cell),
            Self::Sokoban(puzzle) => Target::Stand(puzzle.approach),
            Self::RandomMoves | Self::Pause(_) | Self::WaitForChange => {
                Target::Stand(snapshot.player)
            }
        };
        let mut play = match walk(play, snapshot, target, options, search)? {
            Walk::Arrived(play) if !search.has_won(&play.game) => play,
            Walk::Arrived(play) | Walk::Stalled(play) => return Some(play),
        };
        let pause = match self {
            Self::Go(_) => return Some(play),
            Self::WaitForChange => return wait_for_change(play, search),
            Self::Push(cell, way, times) => {
                if times > 1 || snapshot.class(snapshot.next(cell, way)).ground == Ground::Pushable
                {
                    play = random_wait(play, search)?;
                    for _ in 0..times {
                        search.apply(&mut play, Move::Step(way))?;
                    }
                    3 * STEP
                } else {
                    search.apply(&mut play, Move::Step(way))?;
                    1
                }
            }
            Self::Sokoban(puzzle) => {
                play = puzzle.solve(node, play, search)?;
                1
            }
            Self::DigUnder(_) => {
                play = random_wait(play, search)?;
                play = step_away(play, 1, search)?;
                STEP * (2 + search.rng.below(5) as u32)
            }
            Self::Blast(_) => {
                search.apply(&mut play, Move::Drop)?;
                play = step_away(play, 2 + search.rng.below(6), search)?;
                STEP
            }
            Self::RandomMoves => {
                for _ in 0..=search.rng.below(8) {
                    let way = search.any_way();
                    let step = match search.rng.below(8) {
                        0 => Move::Wait(1 + search.rng.below(2 * STEP as usize) as u32),
                        1 | 2 => Move::Snap(way),
                        _ => Move::Step(way),
                    };
                    play = search.after(&play, step).unwrap_or(play);
                }
                1
            }
            Self::Pause(frames) => frames,
        };
        settle(wait_safely(play, pause, search)?, search)
    }
}

/// Waits a while at random, since a rock that is to hit a creature has to be timed.
fn random_wait(play: Line, search: &mut Search) -> Option<Line> {
    if play.game.is_at_rest() || search.one_in(2) {
        return Some(play);
    }
    let frames = 1 + search.rng.below(20 * STEP as usize) as u32;
    Some(search.after(&play, Move::Wait(frames)).unwrap_or(play))
}

/// Takes up to `steps` at random, without turning back.
fn step_away(mut play: Line, steps: usize, search: &mut Search) -> Option<Line> {
    let mut back = None;
    for _ in 0..steps {
        let mut ways = Direction::ALL;
        search.rng.shuffle(&mut ways);
        let next = ways.into_iter().filter(|&way| Some(way) != back).find_map(|way| {
            search.may_step(&play.game, way).then_some(())?;
            let next = search.after(&play, Move::Step(way))?;
            (next.game.player() != play.game.player() && is_safe(&next, 2, search))
                .then_some((next, way))
        });
        let Some((next, way)) = next else { break };
        (play, back) = (next, Some(way.opposite()));
    }
    back.map(|_| play)
}

/// Waits for fuses and explosions, which hide the result of a move.
fn settle(mut play: Line, search: &mut Search) -> Option<Line> {
    for _ in 0..6 {
        search.work += play.game.size().area() as u64 / 8;
        let is_busy = |&tile| search.classes.get(tile).is(Feature::Busy);
        if search.has_won(&play.game) || !play.game.rows().flatten().any(is_busy) {
            break;
        }
        play = wait_safely(play, 6 * STEP, search)?;
    }
    Some(play)
}

/// Waits until the level moves the player or changes a neighbouring cell.
pub(super) fn wait_for_change(mut play: Line, search: &mut Search) -> Option<Line> {
    let surroundings = |play: &Line| {
        let at = play.game.player()?;
        Some((at, Direction::ALL.map(|way| play.game.element(at.step(way)))))
    };
    let (start, mut still) = (surroundings(&play), 0);
    for _ in 0..LONGEST_WAIT {
        search.hold(&mut play, Keys::NONE, 1)?;
        if surroundings(&play) != start || search.has_won(&play.game) {
            return Some(play);
        }
        still = if play.game.changed() { 0 } else { still + 1 };
        if still > STANDSTILL || play.game.is_at_rest() && still > STEP || search.is_over_budget() {
            break;
        }
    }
    None
}
