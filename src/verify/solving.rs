//! How many of a floor's seeds are won, by the solver and then in the game.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::{Difficulty, Effort, Failure, Referee};
use crate::diag::Diagnostic;
use crate::driver::winning::Loss;
use crate::map::Gap;
use crate::model::sorted::Order;
use crate::model::tape::Tape;

/// The search for tapes on one floor.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solving {
    /// The seeds that were searched.
    pub tried: usize,
    /// Those that were won at the first draw.
    pub solved: usize,
    /// Those that were won only by trying again, as a build does.
    pub retried: usize,
    /// The seeds that stay unsolved, or whose tape does not win in the game.
    pub failures: Vec<Failure>,
    /// Where first draws got stuck, the most frequent first.
    pub at_fault: Vec<Blame>,
    /// The game's verdict, if it was asked.
    pub replays: Option<Replays>,
    /// How hard the floor is, judged by its first solutions.
    pub difficulty: Option<Difficulty>,
}

/// A chunk in which the player was held up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Blame {
    /// Its name.
    pub chunk: String,
    /// The seeds with which that happened.
    pub seeds: Vec<u64>,
}

/// The tapes that the game replayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Replays {
    /// All of them.
    pub tapes: usize,
    /// Those that won.
    pub won: usize,
}

/// What came of solving with one seed.
pub(crate) struct Attempt {
    /// Why the first try gave no tape.
    pub first_loss: Option<Loss>,
    /// Why there is none after all retries.
    pub last_loss: Option<Loss>,
    /// Each level's file and its tape, if the game is to replay them.
    pub plays: Vec<(Arc<[u8]>, Tape)>,
    /// What each tape takes, if that was measured.
    pub efforts: Vec<Effort>,
    /// What keeps its levels from being proved, if they were judged.
    pub gaps: Vec<Gap>,
}

impl Attempt {
    pub fn of_play(level: &Arc<[u8]>, result: Result<Tape, Loss>) -> Self {
        let loss = result.as_ref().err().cloned();
        let plays = result.into_iter().map(|tape| (Arc::clone(level), tape)).collect();
        Self {
            first_loss: loss.clone(),
            last_loss: loss,
            plays,
            efforts: Vec::new(),
            gaps: Vec::new(),
        }
    }

    pub fn without_plays(self) -> Self {
        Self { plays: Vec::new(), ..self }
    }
}

impl Solving {
    pub(crate) fn new(
        attempts: &[(u64, Attempt)],
        referee: Option<&Referee>,
        advance: &(dyn Fn() + Sync),
    ) -> Result<Self, Diagnostic> {
        let mut failures = Vec::new();
        let mut seeds_by_chunk: BTreeMap<&String, Vec<u64>> = BTreeMap::new();
        for &(seed, ref attempt) in attempts {
            let last = attempt.last_loss.iter();
            failures.extend(last.map(|loss| Failure { seed, diagnostic: loss.diagnostic.clone() }));
            if let Some(chunk) = attempt.first_loss.as_ref().and_then(|loss| loss.chunk.as_ref()) {
                seeds_by_chunk.entry(chunk).or_default().push(seed);
            }
        }
        let mut at_fault: Vec<_> = seeds_by_chunk
            .into_iter()
            .map(|(chunk, seeds)| Blame { chunk: chunk.clone(), seeds })
            .collect();
        at_fault.order_by_key(|blame| std::cmp::Reverse(blame.seeds.len()));
        let solved = attempts.iter().filter(|(_, attempt)| attempt.first_loss.is_none()).count();
        let retried = attempts.len() - solved - failures.len();
        let replays =
            referee.map(|referee| replay(attempts, referee, advance, &mut failures)).transpose()?;
        let efforts = attempts.iter().flat_map(|(_, attempt)| attempt.efforts.iter().copied());
        let difficulty = Difficulty::of(efforts.collect());
        Ok(Self { tried: attempts.len(), solved, retried, failures, at_fault, replays, difficulty })
    }
}

fn replay(
    attempts: &[(u64, Attempt)],
    referee: &Referee,
    advance: &(dyn Fn() + Sync),
    failures: &mut Vec<Failure>,
) -> Result<Replays, Diagnostic> {
    let (seeds, plays): (Vec<u64>, Vec<_>) = (attempts.iter())
        .flat_map(|(seed, it)| it.plays.iter().map(|(level, tape)| (*seed, (&level[..], tape))))
        .unzip();
    let wins = referee.wins(&plays, advance)?;
    for (&seed, _) in seeds.iter().zip(&wins).filter(|&(_, &won)| !won) {
        let diagnostic =
            Diagnostic::error("the game does not win with a tape that wins in the simulator")
                .note("so the two differ, which is rndtower's fault and not the level's")
                .hint("report it, with the manifest, the seed and the game's version");
        failures.push(Failure { seed, diagnostic });
    }
    Ok(Replays { tapes: wins.len(), won: wins.iter().filter(|&&won| won).count() })
}

impl fmt::Display for Solving {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_LISTED: usize = 5;
        let Self { tried, solved, retried, .. } = *self;
        let share = 1000 * solved / tried.max(1);
        write!(
            f,
            "  solved at the first draw: {solved} of {tried} ({}.{}%)",
            share / 10,
            share % 10
        )?;
        if retried > 0 {
            write!(f, ", and {retried} by trying again")?;
        }
        writeln!(f)?;
        for Blame { chunk, seeds } in self.at_fault.iter().take(MOST_LISTED) {
            writeln!(
                f,
                "  stuck in `{chunk}`: {} of them, first with seed {}",
                seeds.len(),
                seeds[0]
            )?;
        }
        self.difficulty.iter().try_for_each(|difficulty| write!(f, "{difficulty}"))?;
        match self.replays {
            Some(Replays { tapes, won }) => {
                writeln!(f, "  the game wins with {won} of {tapes} tapes")
            }
            None => Ok(()),
        }
    }
}
