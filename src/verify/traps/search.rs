//! Playing towards traps: across a whole level, and within one room.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Trap;
use super::hopeless::Judge;
use crate::contracts::Play;
use crate::driver::winning::{LevelSolver, QUICK_BUDGET};
use crate::map::Map;
use crate::model::element::{Element, Property};
use crate::model::fingerprint::fingerprint;
use crate::model::grid::{Direction, Pos, Rect};
use crate::model::level::Player;
use crate::model::passage::Ground;
use crate::model::tape::Keys;
use crate::sim::{Outcome, Simulation};
use crate::solve::witness::Move;

/// The positions that are looked at in one room, and in one walk of a level.
const ROOM_POSITIONS: usize = 700;
const LEVEL_POSITIONS: usize = 6000;

/// The frames in which a rock comes to lie, and those in which dynamite goes off.
const FALL_FRAMES: u32 = 48;
const FUSE_FRAMES: u32 = 160;

/// One play of a level, from where the player has arrived.
pub(super) struct Explorer<'a> {
    name: &'a str,
    area: Rect,
    map: Option<Arc<Map>>,
    judge: Judge<'a>,
    /// The arrival, and then each room that a solution comes into.
    starts: Vec<Play>,
}

/// The player, just inside a room.
pub(super) struct Entry {
    pub room: String,
    /// The room's side that is nearest.
    pub side: Direction,
    rect: Rect,
    play: Play,
}

pub(super) struct Found {
    pub trap: Trap,
    pub play: Play,
}

#[derive(Default)]
pub(super) struct Searched {
    pub traps: Vec<Found>,
    /// The keys of the positions that it has looked at.
    pub seen: FxHashSet<u64>,
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    within: Rect,
    most: usize,
    /// Tells the positions apart.
    key: &'a dyn Fn(&Simulation) -> u64,
    /// Whether the player also drops things, and waits for what they do.
    meddles: bool,
}

impl<'a> Explorer<'a> {
    /// None if the level does not start with `seed`.
    pub fn new(solver: &'a LevelSolver<'_>, seed: u32) -> Option<Self> {
        let (woken, area) = (solver.check.run(seed).ok()?, solver.built.play_area);
        let arrival =
            woken.stairs.as_ref().map_or_else(|| woken.play.clone(), |it| it.as_exits(&woken.play));
        let map = solver.map(&woken);
        let judge = Judge::new(solver.level(), area, &arrival.game);
        let mut explorer =
            Self { name: &solver.built.name, area, map, judge, starts: vec![arrival.clone()] };
        // A player who hurries past the gems gets behind each puzzle with the least in hand.
        let mut hurried = arrival.clone();
        hurried.game.set_gems_needed(0);
        let tape = solver.win_floor(&woken, &hurried, QUICK_BUDGET).ok();
        let (mut play, mut last) = (arrival.clone(), explorer.room(&arrival.game).1);
        for input in tape.iter().flat_map(|it| it.inputs()).skip(arrival.tape.frames() as usize) {
            play.tape.push(input, 1);
            if play.game.step(input).is_err() || play.game.outcome() != Outcome::Playing {
                break;
            } else if play.game.player_is_ready() && explorer.room(&play.game).1 != last {
                last = explorer.room(&play.game).1;
                explorer.starts.push(play.clone());
            }
        }
        Some(explorer)
    }

    /// The name and the cells of the room that the player is in.
    fn room(&self, game: &Simulation) -> (&str, Rect) {
        self.room_at(game.player().unwrap_or_default())
    }

    fn room_at(&self, pos: Pos) -> (&str, Rect) {
        let room =
            self.map.as_ref().and_then(|map| Some(&map.rooms[map.room_at(self.area.local(pos))?]));
        room.map_or((self.name, self.area), |it| {
            (&it.chunk.name, Rect::new(self.area.at(it.origin), it.chunk.cells.size()))
        })
    }

    /// Walks to every cell by the shortest way, and returns the first way into each side of each room.
    pub fn walk(&self) -> (Searched, Vec<Entry>) {
        let (mut entries, mut searched) = (Vec::<Entry>::new(), Searched::default());
        let key = |game: &Simulation| fingerprint((game.player(), game.keys(), game.gait()));
        for start in &self.starts {
            let mut note = |play: &Play| {
                let ((room, rect), pos) =
                    (self.room(&play.game), play.game.player().unwrap_or_default());
                let gaps = [
                    (pos.x - rect.origin.x, Direction::Left),
                    (rect.right() - 1 - pos.x, Direction::Right),
                    (pos.y - rect.origin.y, Direction::Up),
                    (rect.bottom() - 1 - pos.y, Direction::Down),
                ];
                let (gap, side) = gaps.into_iter().min_by_key(|it| it.0).unwrap_or(gaps[0]);
                let is_new = |it: &Entry| it.rect != rect || (gap == 0 && it.side != side);
                if entries.iter().all(is_new) {
                    entries.push(Entry { room: room.to_owned(), side, rect, play: play.clone() });
                }
            };
            let most = LEVEL_POSITIONS.max(searched.seen.len() + 1);
            self.explore(
                start,
                Scope { within: self.area, most, key: &key, meddles: false },
                &mut note,
                &mut searched,
            );
        }
        (searched, entries)
    }

    /// Tries each way to stand among the things of a room. Sand counts only beside what can move.
    pub fn search_room(&self, Entry { rect, play, .. }: &Entry) -> Searched {
        let key = |game: &Simulation| {
            fingerprint((game.player(), things(game, *rect), game.inventory().len()))
        };
        let mut searched = Searched::default();
        self.explore(
            play,
            Scope { within: *rect, most: ROOM_POSITIONS, key: &key, meddles: true },
            &mut |_| {},
            &mut searched,
        );
        searched
    }

    /// Looks at the new positions that `start` leads to, and tells `note` of each.
    fn explore(
        &self,
        start: &Play,
        scope: Scope<'_>,
        note: &mut dyn FnMut(&Play),
        searched: &mut Searched,
    ) {
        let Scope { within, most, key, meddles } = scope;
        let mut pending = VecDeque::from([start.clone()]);
        while let Some(play) = pending.pop_front().filter(|_| searched.seen.len() < most) {
            note(&play);
            let from = play.game.player().unwrap_or_default();
            for step in moves(&play.game, within, meddles) {
                let Some(next) = self.judge.after(&play, step) else { continue };
                let to = next.game.player().unwrap_or_default();
                if !within.contains(to) || !searched.seen.insert(key(&next.game)) {
                    continue;
                }

                let (room, rect) = self.room_at(Pos::new((from.x + to.x) / 2, (from.y + to.y) / 2));
                let has_leapt = from != to && !from.neighbours().contains(&to);
                let is_changed =
                    has_leapt || (meddles && things(&next.game, rect) != things(&play.game, rect));
                let is_known = searched.traps.iter().any(|it| it.trap.chunk == room);
                let Some(cause) = self.judge.hopeless(&next, is_changed, !is_known) else {
                    pending.push_back(next);
                    continue;
                };
                let mut tape = next.tape.clone();
                tape.push(Keys::NONE, FALL_FRAMES);
                let trap = Trap {
                    chunk: room.to_owned(),
                    cause,
                    seed: tape.seed,
                    keys: tape.keys_of(Player::One),
                };
                searched.traps.push(Found { trap, play: next });
            }
        }
    }
}

fn moves(game: &Simulation, within: Rect, meddles: bool) -> Vec<Move> {
    let player = game.player().unwrap_or_default();
    let may_pass = |&way: &Direction| {
        let ground = game.element(player.step(way)).map(|it| game.passage(it).ground);
        !matches!(ground, None | Some(Ground::Solid | Ground::Brittle | Ground::Exit))
    };
    let mut moves = Vec::from_iter(Direction::ALL.into_iter().filter(may_pass).map(Move::Step));
    if meddles {
        let burns = within
            .positions()
            .any(|pos| game.element(pos).is_some_and(|it| it.has(Property::ActiveBomb)));
        let has_dynamite = game.inventory().last().is_some_and(|it| !it.is_custom());
        moves.extend((has_dynamite && !burns).then_some(Move::Drop));
        moves.extend((burns || !game.is_still_in(within)).then_some(Move::Wait(if burns {
            FUSE_FRAMES
        } else {
            FALL_FRAMES
        })));
    }
    moves
}

/// A hash of what lies in `rect`, but for floor, gems and creatures.
fn things(game: &Simulation, rect: Rect) -> u64 {
    let element = |pos| game.element(pos).unwrap_or_default();
    let thing = |pos: Pos| match game.passage(element(pos)).ground {
        _ if element(pos).has(Property::ActiveBomb) => Some((pos, element(pos), [false; 4])),
        Ground::Pushable => {
            Some((pos, element(pos), pos.neighbours().map(|it| element(it) == Element::SAND)))
        }
        Ground::Brittle | Ground::Door => Some((pos, element(pos), [false; 4])),
        _ => None,
    };
    fingerprint(Vec::from_iter(rect.positions().filter_map(thing)))
}
