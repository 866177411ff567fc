//! What `verify` finds over many seeds.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use serde::Serialize;

use super::solving::{Attempt, Solving};
use super::traps::{Trap, TrapSearch};
use super::{Failure, Winnable};
use crate::check::Program;
use crate::diag::{Diagnostic, Error, ErrorKind};

/// The failures of a floor that are explained in full.
const MOST_EXPLAINED: usize = 3;

/// The outcome of verifying a manifest.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub(crate) format: u32,
    /// Whether no seed of any floor failed.
    pub ok: bool,
    /// One for each floor of the manifest.
    pub floors: Vec<FloorReport>,
}

/// The outcome for one floor.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FloorReport {
    /// Its number, from 1.
    pub floor: usize,
    /// Its level's name.
    pub name: String,
    /// Whose seed was varied.
    pub varied: Varied,
    /// The seeds that were checked.
    pub seeds: usize,
    /// Those that failed.
    pub failures: Vec<Failure>,
    /// The different choices of chunks among the others.
    pub distinct: usize,
    /// The ways up, where the game draws them.
    pub ways: Option<Ways>,
    /// How often each chunk was drawn, by name.
    pub chunks: Vec<Frequency>,
    /// The search for tapes, unless it was switched off.
    pub solving: Option<Solving>,
    /// Why a draw cannot be won that none of the seeds has made. In JSON it is the message alone.
    #[serde(serialize_with = "some_message")]
    pub lost_draw: Option<Diagnostic>,
    /// Whether it can be won.
    pub winnable: Winnable,
    /// The plays that strand a living player, if they were looked for. They are no failures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traps: Option<Vec<Trap>>,
    /// How far that search went.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trap_search: Option<TrapSearch>,
}

fn some_message<S: serde::Serializer>(
    lost: &Option<Diagnostic>,
    out: S,
) -> Result<S::Ok, S::Error> {
    lost.as_ref().map(|diagnostic| &diagnostic.message).serialize(out)
}

/// What differs from one seed to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Varied {
    /// The compiler's seed, so each is another level.
    Compiler,
    /// The game's seed, on one level. In a manual tower it also picks the lamps to light.
    Game,
    /// Nothing: the floor is a finished level.
    Nothing,
}

/// The different sequences of slots from the start to the exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Ways {
    /// Those that turned up.
    pub seen: usize,
    /// Those that the library allows, or the greatest `u64` if that is less.
    pub possible: u64,
}

/// How often a chunk was drawn.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Frequency {
    /// Its name. Its mirror image counts as the chunk.
    pub chunk: String,
    /// Its weight, where the game draws.
    pub weight: Option<u32>,
    /// Its copies in all towers together.
    pub drawn: usize,
    /// What its weight and the slots that it fits lead one to expect, where the game draws.
    pub expected: Option<f64>,
}

/// A level that passed: its chunks, and its way if the game drew it.
pub(crate) struct Sample {
    pub chunks: Vec<String>,
    /// Tells one choice of chunks from another.
    pub fingerprint: u64,
    pub way: u64,
    /// Its seed and the search for its tapes, if there was one.
    pub attempt: Option<(u64, Attempt)>,
}

impl FloorReport {
    /// `program` is the floor's machine, where the game's seed was varied.
    pub(crate) fn new(
        floor: usize,
        name: String,
        varied: Varied,
        results: Vec<Result<Sample, Failure>>,
        program: Option<&dyn Program>,
    ) -> Self {
        let seeds = results.len();
        let (mut samples, mut failures) = (Vec::new(), Vec::new());
        results
            .into_iter()
            .for_each(|result| result.map_or_else(|f| failures.push(f), |s| samples.push(s)));
        let mut drawn: BTreeMap<&str, usize> = BTreeMap::new();
        for chunk in samples.iter().flat_map(|sample| &sample.chunks) {
            *drawn.entry(chunk).or_default() += 1;
        }
        let forecast = program.and_then(|it| it.forecast(samples.len()));
        let seen = samples.iter().map(|sample| sample.way).collect::<HashSet<_>>().len();
        let ways = forecast.as_ref().map(|it| Ways { seen, possible: it.ways });
        let expected = forecast.map(|it| it.chunks).unwrap_or_default();
        expected.keys().for_each(|chunk| _ = drawn.entry(chunk).or_default());
        let frequency = |(chunk, drawn): (&str, usize)| {
            let (weight, expected) = expected.get(chunk).copied().unzip();
            Frequency { chunk: chunk.to_owned(), weight, drawn, expected }
        };

        let distinct =
            samples.iter().map(|sample| sample.fingerprint).collect::<HashSet<_>>().len();
        Self {
            floor,
            name,
            varied,
            seeds,
            failures,
            distinct,
            ways,
            chunks: drawn.into_iter().map(frequency).collect(),
            solving: None,
            lost_draw: None,
            traps: None,
            trap_search: None,
            winnable: Winnable::default(),
        }
    }

    /// The seeds that failed, and then those that were not won.
    pub(crate) fn all_failures(&self) -> impl Iterator<Item = &Failure> {
        self.failures.iter().chain(self.solving.iter().flat_map(|solving| &solving.failures))
    }
}

impl Report {
    /// The first failures of each floor, as an error.
    pub fn check(&self) -> Result<(), Error> {
        let explained = self.floors.iter().flat_map(|floor| {
            let place = format!("this is floor {}", floor.floor);
            let lost_draw = floor.lost_draw.clone().map(|it| it.note(&place));
            let seeds = floor.all_failures().take(MOST_EXPLAINED).map(move |failure| {
                let seed = match floor.varied {
                    Varied::Nothing => String::new(),
                    whose => format!(", with the {whose}'s seed {}", failure.seed),
                };
                failure.diagnostic.clone().note(format!("{place}{seed}"))
            });
            seeds.chain(lost_draw)
        });
        if self.ok { Ok(()) } else { Err(Error::new(ErrorKind::CheckFailed, explained)) }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for floor in &self.floors {
            write!(f, "{floor}")?;
            if self.floors.len() == 1 {
                floor.write_frequencies(f)?;
            }
        }
        f.write_str(if self.ok { "ok" } else { "FAILED" })
    }
}

impl fmt::Display for FloorReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_LISTED: usize = 20;
        let (passed, seeds) = (self.seeds - self.failures.len(), self.seeds);
        write!(f, "floor {}, {}: ", self.floor, self.name)?;
        match self.varied {
            Varied::Nothing => write!(f, "a finished level")?,
            whose => {
                write!(f, "{passed} of {seeds} {whose} seeds pass, {} distinct", self.distinct)?
            }
        }
        if let Some(Ways { seen, possible }) = self.ways {
            write!(f, ", {seen} of {possible} ways up")?;
        }
        writeln!(f)?;
        self.solving.iter().try_for_each(|solving| write!(f, "{solving}"))?;
        let mut failing = self.all_failures().map(|failure| failure.seed.to_string());
        let listed: Vec<_> = failing.by_ref().take(MOST_LISTED).collect();
        if !listed.is_empty() {
            let more = if failing.next().is_some() { ", …" } else { "" };
            writeln!(f, "  failing seeds: {}{more}", listed.join(", "))?;
        }
        writeln!(f, "  {}", self.winnable)?;
        if let Some((traps, search)) = self.traps.as_ref().zip(self.trap_search) {
            writeln!(f, "  traps: {} found in {search}; there may be others", traps.len())?;
            traps.iter().try_for_each(|trap| writeln!(f, "    {trap}"))?;
        }
        Ok(())
    }
}

impl FloorReport {
    fn write_frequencies(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(width) = self.chunks.iter().map(|row| row.chunk.chars().count().max(5)).max()
        else {
            return Ok(());
        };
        let by_weight = if self.chunks[0].weight.is_some() { "  expected  weight" } else { "" };
        writeln!(f, "  {:width$}    drawn{by_weight}", "chunk")?;
        for row in &self.chunks {
            write!(f, "  {:width$} {:8}", row.chunk, row.drawn)?;
            if let Some((expected, weight)) = row.expected.zip(row.weight) {
                write!(f, " {expected:9.0} {weight:7}")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
