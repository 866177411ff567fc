//! A quick player for rooms that are seen from above and full of enemies. It walks to the nearest
//! gem or key, throws at whatever comes in line, and tries another move where one is its death.

use std::collections::VecDeque;

use super::node::Node;
use super::search::{Line, STEP, Search};
use super::witness::Move;
use crate::model::element::Element;
use crate::model::grid::{Direction, Pos, Rect};
use crate::model::level::{CustomElement, Level};
use crate::model::passage::Ground;
use crate::sim::Simulation;

/// The turns that it tries in all, and those that it can go back by.
const MOST_TURNS: usize = 6000;
const REMEMBERED_TURNS: usize = 48;

/// It gives up after so many frames without a gem or a key.
const PATIENCE: u32 = 3000;

/// How far it throws, in cells, and how often from one cell before it gives that up.
const RANGE: usize = 9;
const MOST_THROWS: u32 = 16;

/// The frames between two throws, if the level does not tell.
const USUAL_RELOAD: u32 = 24;

/// The frames that it waits for doors to open behind the last enemy.
const OPENING_FRAMES: u32 = 60;

/// What is to be done in one room.
#[derive(Clone, Copy)]
pub(crate) struct Errand {
    pub room: Rect,
    /// The cell to end in; none for the exit.
    pub door: Option<Pos>,
    /// The gems that may still be needed then.
    pub gems_needed: u32,
}

#[derive(Clone)]
struct Turn {
    errand: Option<Errand>,
    play: Line,
    /// The cells to its goal, the next one last.
    route: Vec<Pos>,
    /// The frame from which it can throw again, and its throws since its last step.
    loaded: u32,
    throws: u32,
    /// The frame in which it last got to a goal.
    progressed: u32,
    /// The enemies that were awake when it last hunted.
    hunted: usize,
}

/// A position, and what has not been tried in it.
struct Fork {
    turn: Turn,
    /// None before the best move has been tried.
    others: Option<Vec<Move>>,
}

/// A play from `start` that does `errand`, or wins `level`. None proves nothing.
pub(super) fn run(
    level: &Level,
    start: Line,
    errand: Option<Errand>,
    search: &mut Search,
) -> Option<Line> {
    let progressed = start.game.frame();
    let turn = Turn {
        errand,
        play: start,
        route: Vec::new(),
        loaded: 0,
        throws: 0,
        progressed,
        hunted: 0,
    };
    let mut forks = VecDeque::from([Fork { turn, others: None }]);
    for _ in 0..MOST_TURNS {
        let Fork { turn, others } = forks.back_mut()?;
        if turn.play.game.frame() > turn.progressed + PATIENCE {
            return None;
        }
        let mut turn = turn.clone();
        let moves = match others.as_mut().map(Vec::pop) {
            Some(Some(other)) => vec![other],
            Some(None) => {
                forks.pop_back();
                continue;
            }
            None => {
                let best = turn.choose(level, search)?;
                let mut rest = vec![Move::Wait(STEP)];
                let ways =
                    Direction::ALL.into_iter().filter(|&way| search.may_step(&turn.play.game, way));
                rest.extend(ways.map(Move::Step));
                rest.retain(|&other| best != [other]);
                search.rng.shuffle(&mut rest);
                *others = Some(rest);
                best
            }
        };
        let survives = moves.into_iter().all(|step| search.apply(&mut turn.play, step).is_some());
        let game = &turn.play.game;
        let is_done = |it: Errand| {
            survives
                && it.door.is_some()
                && it.door == game.player()
                && game.gems_needed() <= it.gems_needed
        };
        if search.has_won(game) || errand.is_some_and(is_done) {
            return Some(turn.play);
        } else if survives {
            forks.drain(..forks.len().saturating_sub(REMEMBERED_TURNS));
            forks.push_back(Fork { turn, others: None });
        }
    }
    None
}

impl Turn {
    /// None if there is nowhere to go.
    fn choose(&mut self, level: &Level, search: &mut Search) -> Option<Vec<Move>> {
        let game = &self.play.game;
        let Some(player) = game.player() else { return Some(vec![Move::Wait(STEP)]) };

        if let Some(way) =
            Direction::ALL.into_iter().find(|&way| has_enemy(level, game, player, way))
            && self.throws < MOST_THROWS
        {
            if game.frame() < self.loaded {
                return Some(vec![Move::Wait(STEP.min(self.loaded - game.frame()))]);
            }
            let weapon = game.inventory().last().and_then(|&it| level.custom(it));
            let reload = weapon.map_or(USUAL_RELOAD, |it| it.drop_delay.fixed.into());
            (self.loaded, self.throws) = (game.frame() + reload, self.throws + 1);
            return Some(vec![Move::Snap(way), Move::Drop]);
        }
        if self.route.pop_if(|next| *next == player).is_some() {
            self.throws = 0;
            if self.route.is_empty() {
                self.progressed = game.frame();
            }
        }
        let way_to = |route: &[Pos]| {
            Direction::ALL.into_iter().find(|&way| route.last() == Some(&player.step(way)))
        };
        let is_barred = |route: &[Pos]| {
            route
                .iter()
                .filter_map(|&pos| game.element(pos))
                .any(|it| it.is_custom() && game.passage(it).ground == Ground::Solid)
        };
        if way_to(&self.route).is_none() || is_barred(&self.route) {
            let node = Node::of(self.play.clone(), search);
            let planned = route(&node, self.errand);
            if planned.as_deref().is_none_or(is_barred) {
                // The doors may be shut for as long as an enemy lives, and a moment longer.
                let (enemies, way) = hunt(level, &node);
                if enemies != std::mem::replace(&mut self.hunted, enemies) {
                    self.progressed = game.frame();
                }
                if enemies > 0 || game.frame() < self.progressed + OPENING_FRAMES {
                    self.route.clear();
                    return Some(vec![way_to(way.as_slice()).map_or(Move::Wait(STEP), Move::Step)]);
                }
            }
            self.route = planned?;
        }
        Some(vec![way_to(&self.route).map_or(Move::Wait(STEP), Move::Step)])
    }
}

/// The way to the nearest gem or key that is still needed, or else to the door or the exit, from its end.
fn route(Node { play, snapshot, reach }: &Node<'_>, errand: Option<Errand>) -> Option<Vec<Pos>> {
    let is_wanted = |&cell: &usize| {
        let class = snapshot.class(cell);
        let lacks_gems = play.game.gems_needed() > errand.map_or(0, |it| it.gems_needed);
        errand.is_none_or(|it| it.room.contains(snapshot.pos(cell)))
            && ((class.gems > 0 && lacks_gems)
                || class.key.is_some_and(|key| !snapshot.keys.contains(key)))
    };
    let wanted = reach.order.iter().copied().filter(is_wanted);
    let nearest = wanted.min_by_key(|&it| reach.steps(it) + 8 * u32::from(reach.obstruction(it)));
    let end = match errand.and_then(|it| it.door) {
        Some(door) => reach.order.iter().copied().find(|&it| snapshot.pos(it) == door),
        None => reach.exit,
    };
    let way = reach.way_back(nearest.or(end)?);
    Some(way.filter(|&cell| cell != snapshot.player).map(|cell| snapshot.pos(cell)).collect())
}

/// The enemies that are awake, and the first step to the nearest cell from which one can be hit.
fn hunt(level: &Level, Node { play, snapshot, reach }: &Node<'_>) -> (usize, Option<Pos>) {
    let game = &play.game;
    let mortals =
        Vec::from_iter(level.defined_customs().filter(|(_, it)| it.is_mortal()).map(|it| it.0));
    let enemies = mortals.iter().map(|&it| game.count(it)).sum();
    let near = reach.order.iter().copied().filter(|&it| it != snapshot.player);
    let aims = |&cell: &usize| {
        Direction::ALL.into_iter().any(|way| has_enemy(level, game, snapshot.pos(cell), way))
    };
    let stand = near.filter(|_| enemies > 0).find(aims);
    let way =
        stand.and_then(|cell| reach.way_back(cell).filter(|&it| it != snapshot.player).last());
    (enemies, way.map(|cell| snapshot.pos(cell)))
}

/// Whether a throw from `pos` would fly at an enemy.
fn has_enemy(level: &Level, game: &Simulation, pos: Pos, way: Direction) -> bool {
    let line = std::iter::successors(Some(pos.step(way)), |pos| Some(pos.step(way)));
    let mut seen = line.take(RANGE).map_while(|pos| game.element(pos));
    let first = seen.find(|&it| it != Element::EMPTY_SPACE && it != Element::BLOCKED);
    first.and_then(|it| level.custom(it)).is_some_and(CustomElement::is_mortal)
}
