//! Letting a game run until nothing new happens in it.

use rustc_hash::FxHashSet;

use super::contract::Doubt;
use crate::model::sorted::Order;
use crate::model::tape::Keys;
use crate::sim::{Outcome, Simulation};

/// States are compared every so many frames, which is the time that a rock takes for a cell.
const SLICE: u32 = 8;

/// A game that is neither still nor in a cycle after this many frames is given up.
const LONGEST_REST: u32 = 1600;

/// A sample that is not still by then is taken as it is.
const LONGEST_SAMPLED_REST: u32 = 160;

/// The most ways in which one move or slice may come out, and the most states that are followed.
const MOST_OUTCOMES: usize = 64;

/// Which outcomes of the generator are played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Luck {
    Every,
    /// The one that the game's seed gives.
    Seeded,
}

/// Why something did not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Failure {
    /// Some outcome was lost, blocked or refused.
    Lost,
    Unknown(Doubt),
}

impl Luck {
    /// Runs `play` on each of `games` for each outcome, and keeps one of each state: the latest.
    pub fn advance(
        self,
        games: Vec<Simulation>,
        mut play: impl FnMut(&mut Simulation) -> bool,
    ) -> Result<Vec<Simulation>, Failure> {
        let mut next = Vec::new();
        for mut game in games {
            let outcomes = match self {
                Self::Every => game.every_outcome(MOST_OUTCOMES as u64, &mut play),
                Self::Seeded => {
                    let holds = play(&mut game);
                    Some(vec![(game, holds)])
                }
            };
            for (game, holds) in outcomes.ok_or(Failure::Unknown(Doubt::TooManyOutcomes))? {
                next.push(holds.then_some(game).ok_or(Failure::Lost)?);
            }
        }
        distinct(next)
    }
}

pub(super) fn distinct(mut games: Vec<Simulation>) -> Result<Vec<Simulation>, Failure> {
    if games.len() > 1 {
        games.order_by_key(|game| std::cmp::Reverse(game.frame()));
        let mut seen = FxHashSet::default();
        games.retain(|game| seen.insert(game.search_key()));
    }
    (games.len() <= MOST_OUTCOMES).then_some(games).ok_or(Failure::Unknown(Doubt::TooManyOutcomes))
}

/// The states in which a game can come to rest.
#[derive(Clone, Default)]
pub(super) struct Rest {
    pub games: Vec<Simulation>,
    /// The frames that it takes, at most.
    pub frames: u32,
    /// The longest cycle in which one of them runs; 0 if all are still.
    pub period: u32,
    /// The games lack the creatures that run on, so they say nothing of a later visit.
    pub is_vague: bool,
}

/// Plays `games` without keys until each outcome is still or in a cycle. `watch` sees each frame.
pub(super) fn settle(
    games: Vec<Simulation>,
    luck: Luck,
    watch: &mut impl FnMut(&Simulation),
) -> Result<Rest, Failure> {
    let mut run = |game: &mut Simulation, frames| {
        (0..frames).all(|_| {
            let goes_on = game.step(Keys::NONE).is_ok() && game.outcome() == Outcome::Playing;
            watch(game);
            goes_on && game.player().is_some()
        })
    };
    let mut rest = Rest::default();
    // Each game goes with the keys of its states since the last draw of the generator.
    let mut running: Vec<_> = games.into_iter().map(|it| (vec![it.search_key()], it)).collect();
    for elapsed in (0..LONGEST_REST).step_by(SLICE as usize) {
        let (mut next, mut seen) = (Vec::new(), FxHashSet::default());
        for (mut keys, game) in running {
            let outcomes = luck.advance(vec![game], |game| run(game, SLICE))?;
            if outcomes.len() > 1 {
                keys.clear();
            }
            for game in outcomes {
                let key = game.search_key();
                let repeats = keys.iter().rev().position(|&known| known == key);
                let gives_up = luck == Luck::Seeded && elapsed >= LONGEST_SAMPLED_REST;
                if repeats.is_some() || gives_up {
                    let mut later = game.clone();
                    let is_still = run(&mut later, 1) && later.search_key() == key;
                    let period = repeats.map_or(0, |slices| (slices as u32 + 1) * SLICE);
                    rest.period = rest.period.max(if is_still { 0 } else { period });
                    rest.frames = elapsed + if is_still { 0 } else { SLICE };
                    rest.games.push(game);
                } else if seen.insert(key) {
                    next.push((keys.iter().copied().chain([key]).collect(), game));
                }
            }
        }
        if next.is_empty() {
            return Ok(Rest { games: distinct(rest.games)?, ..rest });
        } else if next.len() > MOST_OUTCOMES {
            return Err(Failure::Unknown(Doubt::TooManyOutcomes));
        }
        running = next;
    }
    Err(Failure::Unknown(Doubt::Restless))
}
