//! Showing that a living player can no longer win.
//!
//! There are two ways. Either the exit, a lamp or the gems are out of reach even for a player who is
//! granted every benefit. Or the player is shut into a few cells, and all that can be done there has
//! been played. In both, the rest of the level must not come to the rescue within a minute.

use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Cause;
use crate::contracts::Play;
use crate::map::{Spot, Walks};
use crate::model::element::{Element, Key, Property};
use crate::model::fingerprint::fingerprint;
use crate::model::grid::{Direction, Grid, Pos, Rect, Size};
use crate::model::level::{ActionKind, Level, Page};
use crate::model::passage::{Ground, is_explosive, leads_out};
use crate::model::sorted::VecSet;
use crate::model::tape::Keys;
use crate::sim::{Outcome, Simulation};
use crate::solve::witness::{Hands, Move, longest_wait};

/// The most cells that a player who is shut in can walk to, without gravity and with it.
const MOST_CELLS: [usize; 2] = [6, 40];

/// The most positions that are played there.
const MOST_POSITIONS: usize = 400;

/// The frames for which the level is left to itself.
const IDLE_FRAMES: u32 = 3000;

pub(super) struct Judge<'a> {
    level: &'a Level,
    area: Rect,
    patience: u32,
    /// The play area as the player has found it.
    drawn: Grid<Element>,
    /// Whether nothing in it can do what [`Walks`] does not foresee.
    is_foreseeable: bool,
    /// Whether the player is shut in, by a hash of the cells around.
    known: Mutex<FxHashMap<u64, bool>>,
}

fn cells_of(game: &Simulation, area: Rect) -> Grid<Element> {
    Grid::from_fn(area.size, |pos| game.element(area.at(pos)).unwrap_or_default())
}

/// Whether `element` and all that it can become make no gem, key or exit, and change nothing of the player.
fn is_foreseeable(element: Element, level: &Level, seen: &mut VecSet<Element>) -> bool {
    use ActionKind::*;
    let Some(custom) = level.custom(element).filter(|_| seen.insert(element)) else {
        return !matches!(
            element,
            Element::PENGUIN
                | Element::EMC_ANDROID
                | Element::EMC_MAGIC_BALL
                | Element::EMC_MAGIC_BALL_ACTIVE
                | Element::SHIELD_DEADLY
        );
    };
    let is_harmless = |page: &Page| {
        !page.has_action
            || matches!(page.action.kind, None | SetScore | SetCeValue | SetCeScore | ShowEnvelope)
    };
    let changes = custom.pages.iter().filter(|it| it.can_change).flat_map(Page::products);
    let made = changes.chain(custom.content.into_iter().flatten()).chain([custom.leaves]);
    let mut is_plain = |it: Element| {
        let custom = level.custom(it);
        let is_prize = custom.map_or(it.gems() + it.hidden_gems(), |it| it.gems()) > 0
            || it.key().is_some()
            || leads_out(it, custom);
        !is_prize
            && !it.is_reference()
            && !is_explosive(it, custom)
            && is_foreseeable(it, level, seen)
    };
    custom.pages.iter().all(is_harmless)
        && made.flat_map(|it| level.outcomes(it.resolved(element))).all(&mut is_plain)
}

impl<'a> Judge<'a> {
    pub fn new(level: &'a Level, area: Rect, arrival: &Simulation) -> Self {
        let (drawn, mut seen) = (cells_of(arrival, area), VecSet::new());
        let is_foreseeable = drawn.cells().iter().all(|&it| is_foreseeable(it, level, &mut seen))
            && drawn.cells().iter().filter(|it| it.key() == Some(Key::White)).count()
                <= Walks::MOST_TRACKED;
        let mut judge = Self {
            level,
            area,
            patience: longest_wait(level),
            drawn,
            is_foreseeable,
            known: Mutex::default(),
        };
        // A level that is won in spite of it has something that it does not foresee.
        judge.is_foreseeable &= !judge.is_cut_off(arrival);
        judge
    }

    fn is_cut_off(&self, game: &Simulation) -> bool {
        let cells = cells_of(game, self.area);
        self.spot(game).is_some_and(|it| {
            Walks::new(&cells, self.level, false).is_stranded(it, game.gems_needed())
        })
    }

    /// `play` after `step`, if that comes off and the game goes on.
    pub fn after(&self, play: &Play, step: Move) -> Option<Play> {
        let Play { mut game, mut tape } = play.clone();
        let mut hands = Hands {
            game: &mut game,
            patience: self.patience,
            watch: |_: &Simulation, keys| tape.push(keys, 1),
        };
        hands.play(step).ok()?;
        (game.outcome() == Outcome::Playing && game.player().is_some())
            .then_some(Play { game, tape })
    }

    /// Why `play` can no longer be won, if that can be shown. Only if something `is_changed` can more
    /// have come out of reach than before. It looks for a player who is shut in if it `is_thorough`.
    pub fn hopeless(
        &self,
        Play { game, .. }: &Play,
        is_changed: bool,
        is_thorough: bool,
    ) -> Option<Cause> {
        let is_cut_off = |game: &Simulation| self.is_cut_off(game);
        let is_hopeless = (is_changed
            && self.is_foreseeable
            && is_cut_off(game)
            && idle(game, |_| true).is_some_and(|it| is_cut_off(&it)))
            || (is_thorough && self.is_shut_in(game));
        is_hopeless.then_some(())?;
        // White keys that have been taken are gone for good.
        let now = cells_of(game, self.area);
        let drawn = Grid::from_fn(self.area.size, |pos| {
            if self.drawn[pos].key() == Some(Key::White) { now[pos] } else { self.drawn[pos] }
        });
        let is_layout =
            Walks::new(&drawn, self.level, true).is_stranded(self.spot(game)?, game.gems_needed());
        Some(if is_layout { Cause::Layout } else { Cause::Room })
    }

    fn spot(&self, game: &Simulation) -> Option<Spot> {
        let (pos, (keys, white_keys)) =
            (game.player().filter(|&it| self.area.contains(it))?, game.keys());
        let burns = |&it: &Element| it.has(Property::ActiveBomb) || it == Element::EXPLOSION;
        let has_blasts = game.inventory().iter().any(|&it| is_explosive(it, self.level.custom(it)))
            || (game.inventory().is_empty() && game.can_drop())
            || self.area.positions().filter_map(|pos| game.element(pos)).any(|it| burns(&it));
        let white_keys = u8::try_from(white_keys).unwrap_or(u8::MAX);
        Some(Spot {
            pos: self.area.local(pos),
            keys,
            white_keys,
            has_blasts,
            gravity: game.gait().gravity,
            ..Spot::default()
        })
    }

    /// The cells that the player can walk to, if they are few.
    fn cell(&self, game: &Simulation) -> Option<VecSet<Pos>> {
        let gravity = game.gait().gravity;
        let (mut cells, mut pending) = (VecSet::new(), vec![game.player()?]);
        let is_empty = |pos| game.element(pos).is_some_and(|it| it.has(Property::EmptySpace));
        while let Some(pos) = pending.pop() {
            if cells.insert(pos) {
                let falls = gravity && is_empty(pos.step(Direction::Down));
                let is_open = |&way: &Direction| {
                    let passage = game.element(pos.step(way)).map(|it| game.passage(it));
                    passage.is_some_and(|it| {
                        (it.is_open() || it.ground == Ground::Fleeting)
                            && it.sides.contains(way.opposite())
                    }) && (!falls || way == Direction::Down || !is_empty(pos.step(way)))
                };
                pending.extend(Direction::ALL.into_iter().filter(is_open).map(|way| pos.step(way)));
            }
            (cells.len() <= MOST_CELLS[usize::from(gravity)]).then_some(())?;
        }
        Some(cells)
    }

    fn is_shut_in(&self, game: &Simulation) -> bool {
        let Some(cells) = self.cell(game) else { return false };
        let around = |pos: &Pos| Rect::new(*pos, Size::new(1, 1)).grown(2).positions();
        let near = VecSet::from_iter(cells.iter().flat_map(around));
        let look = |game: &Simulation| {
            fingerprint(Vec::from_iter(near.iter().map(|&pos| game.element(pos))))
        };
        let key = fingerprint((look(game), game.inventory(), game.keys(), cells.first()));
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let found = known().get(&key).copied();
        found.unwrap_or_else(|| {
            let is_shut_in = self.has_no_way_out(game, &cells, &near);
            known().insert(key, is_shut_in);
            is_shut_in
        })
    }

    /// Whether no moves win, or take the player more than a step beyond `cells`, or work anything that
    /// acts from afar.
    fn has_no_way_out(&self, start: &Simulation, cells: &VecSet<Pos>, near: &VecSet<Pos>) -> bool {
        let look = |game: &Simulation| {
            fingerprint(Vec::from_iter(near.iter().map(|&pos| game.element(pos))))
        };
        let is_inside =
            |pos: Pos| pos.neighbours().iter().chain([&pos]).any(|it| cells.contains(it));
        let is_remote = |it: Element| {
            it.has(Property::Switchable)
                || self.level.custom(it).is_some_and(|it| {
                    !it.properties.contains(Property::Indestructible)
                        || it.pages.iter().any(|page| !page.events.is_empty())
                })
        };
        let mut beside =
            cells.iter().flat_map(|pos| pos.neighbours()).filter_map(|pos| start.element(pos));
        let (mut seen, mut pending) = (FxHashSet::default(), vec![start.clone()]);
        if beside.any(is_remote) {
            return false;
        }
        while let Some(game) = pending.pop() {
            let ways = Direction::ALL.into_iter();
            for step in ways
                .clone()
                .map(Move::Snap)
                .chain([Move::Drop, Move::Wait(8)])
                .chain(ways.map(Move::Step))
            {
                let mut next = game.clone();
                let mut hands = Hands {
                    game: &mut next,
                    patience: self.patience,
                    watch: |_: &Simulation, _| {},
                };
                _ = hands.play(step);
                if next.outcome() == Outcome::Won {
                    return false;
                }
                let Some(player) = next.player().filter(|_| next.outcome() != Outcome::Lost) else {
                    continue;
                };
                if next.refusal().is_some() || !is_inside(player) || seen.len() > MOST_POSITIONS {
                    return false;
                }
                let is_under_way = |it: Element| {
                    matches!(next.passage(it).ground, Ground::Fleeting | Ground::Creature)
                        && !matches!(it, Element::PLAYER_IS_LEAVING | Element::ELEMENT_SNAPPING)
                };
                let is_lively = near.iter().filter_map(|&pos| next.element(pos)).any(is_under_way);
                let moment = (
                    is_lively.then(|| next.frame()),
                    game.player().filter(|_| !next.player_is_ready()),
                );
                if seen.insert((
                    player,
                    look(&next),
                    next.inventory().len(),
                    next.gems_needed(),
                    moment,
                )) {
                    pending.push(next);
                }
            }
        }
        // The player who does nothing lives on, and once all is still nothing comes near.
        let mut calm = start.clone();
        (0..200).for_each(|_| _ = calm.step(Keys::NONE));
        let before = look(&calm);
        idle(&calm, |game| !game.changed() || look(game) == before).is_some()
    }
}

/// `game` after a minute without keys, or as its time runs out, if the player lives and it `holds` in each frame.
fn idle(game: &Simulation, holds: impl Fn(&Simulation) -> bool) -> Option<Simulation> {
    let mut game = game.clone();
    for _ in 0..IDLE_FRAMES {
        if game.time_left().is_some_and(|seconds| seconds < 2) {
            break;
        }
        game.step(Keys::NONE).ok()?;
        (game.outcome() == Outcome::Playing && game.player().is_some() && holds(&game))
            .then_some(())?;
    }
    game.player().map(|_| game)
}
