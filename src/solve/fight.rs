//! A quick player for rooms that are seen from above and full of enemies. It walks to the nearest
//! gem or key, throws at whatever comes in line, and tries another move where one is its death.

use std::collections::VecDeque;

use super::node::Node;
use super::search::{Line, STEP, Search};
use super::witness::Move;
use crate::model::element::Element;
use crate::model::grid::{Direction, Pos, Rect};
use crate::model::level::{CustomElement, Event, Level, Page};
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

/// How near it comes to an enemy that it hunts, in cells, and the frames that a throw then takes.
const HUNTING_RANGE: usize = 4;
const FLIGHT_FRAMES: u32 = 14;

/// The frames without a hit after which it tries other steps too.
const STALKING_FRAMES: u32 = 300;

/// The frames between two throws, if the level does not tell.
const USUAL_RELOAD: u32 = 24;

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
    /// While it hunts, the life that its enemies have left.
    hunted: i64,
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
            Some(Some(other)) => {
                turn.route.clear();
                vec![other]
            }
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
                // A gem that an enemy guards can be snapped up from the next cell.
                if let ([Move::Step(way)], [_]) = (&best[..], &turn.route[..]) {
                    rest.push(Move::Snap(*way));
                }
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

        if self.hunted == 0
            && let Some(way) =
                Direction::ALL.into_iter().find(|&way| has_enemy(level, game, (player, way), RANGE))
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
        let is_barred = |route: &[Pos]| route.iter().any(|&pos| is_shut_door(level, game, pos));
        if way_to(&self.route).is_none() || is_barred(&self.route) {
            let node = Node::of(self.play.clone(), search);
            let planned = route(&node, self.errand)?;
            if is_barred(&planned) {
                // The doors are shut for as long as an enemy lives, and a moment longer.
                let life = life_of_enemies(level, game);
                if life != std::mem::replace(&mut self.hunted, life) {
                    self.progressed = game.frame();
                }
                self.route.clear();
                // An enemy that mirrors the hunter's steps, or hides, is met by a stray step.
                let stray = Direction::ALL[search.rng.below(Direction::ALL.len())];
                let stray = Some(stray).filter(|&way| search.may_step(game, way));
                let strays =
                    game.frame() > self.progressed + STALKING_FRAMES && search.rng.below(2) == 0;
                let approach = || {
                    let way = if strays { stray } else { way_to(stalk(level, &node).as_slice()) };
                    vec![way.map_or(Move::Wait(STEP), Move::Step)]
                };
                return Some(sure_throw(level, &self.play, life, search).unwrap_or_else(approach));
            }
            (self.route, self.hunted) = (planned, 0);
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

/// Whether `pos` has a wall that is going to be floor.
fn is_shut_door(level: &Level, game: &Simulation, pos: Pos) -> bool {
    let opens = |page: &Page| {
        page.can_change
            && page.events.contains(Event::ChangeOf)
            && (page.target.is_reference() || game.passage(page.target).ground == Ground::Floor)
    };
    let wall = game.element(pos).filter(|&it| game.passage(it).ground == Ground::Solid);
    wall.and_then(|it| level.custom(it))
        .is_some_and(|it| it.use_last_value && it.pages.iter().any(opens))
}

/// A number that falls when an enemy dies, or loses some of its score by a hit.
fn life_of_enemies(level: &Level, game: &Simulation) -> i64 {
    let mortals = level.defined_customs().filter(|(_, it)| it.is_mortal());
    mortals.map(|(it, _)| ((game.count(it) as i64) << 16) + i64::from(game.score(it))).sum()
}

/// A throw that is seen to leave the enemies with less than `life`.
fn sure_throw(level: &Level, play: &Line, life: i64, search: &mut Search) -> Option<Vec<Move>> {
    let throws =
        Direction::ALL.map(|way| vec![Move::Snap(way), Move::Drop, Move::Wait(FLIGHT_FRAMES)]);
    throws.into_iter().find(|moves| {
        let mut after = Line::new(play.game.clone());
        moves.iter().all(|&step| search.apply(&mut after, step).is_some())
            && life_of_enemies(level, &after.game) < life
    })
}

/// The first step to the nearest other cell from which an enemy can be hit.
fn stalk(level: &Level, Node { play, snapshot, reach }: &Node<'_>) -> Option<Pos> {
    let aims = |&cell: &usize| {
        Direction::ALL
            .into_iter()
            .any(|way| has_enemy(level, &play.game, (snapshot.pos(cell), way), HUNTING_RANGE))
    };
    let stand = reach.order.iter().copied().filter(|&it| it != snapshot.player).find(aims)?;
    reach.way_back(stand).filter(|&it| it != snapshot.player).last().map(|cell| snapshot.pos(cell))
}

/// Whether a throw from `pos` would fly at an enemy within `range` cells.
fn has_enemy(level: &Level, game: &Simulation, (pos, way): (Pos, Direction), range: usize) -> bool {
    let line = std::iter::successors(Some(pos.step(way)), |pos| Some(pos.step(way)));
    let mut seen = line.take(range).map_while(|pos| game.element(pos));
    let first = seen.find(|&it| it != Element::EMPTY_SPACE && it != Element::BLOCKED);
    first.and_then(|it| level.custom(it)).is_some_and(CustomElement::is_mortal)
}
