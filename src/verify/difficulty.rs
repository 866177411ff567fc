//! How hard a floor is: what its solutions take, and how much of that is more than walking.

use std::fmt;

use serde::Serialize;

use crate::driver::winning::LevelSolver;
use crate::model::grid::Rect;
use crate::model::level::Level;
use crate::model::sorted::{Order, VecSet};
use crate::model::tape::{Keys, Tape};
use crate::sim::{Playback, Simulation};
use crate::solve::walker::Walker;

/// Where something moves in a room, the walker sets out after each of these frames, so that it is
/// not taken past a patrol by the solution's good timing.
const DELAYS: [u32; 4] = [0, 12, 28, 52];

/// How hard a floor is, judged by its solutions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difficulty {
    /// The solutions that were measured.
    pub plays: usize,
    /// What the shortest takes on the level's clock.
    pub shortest: u32,
    /// Likewise for the median.
    pub median: u32,
    /// Likewise for the longest.
    pub longest: u32,
    /// The level's limit, if it has one.
    pub time_limit: Option<u32>,
    /// Whether the clock counts steps, and not seconds.
    pub counts_steps: bool,
    /// The rooms that a solution enters, on average.
    pub rooms: f64,
    /// Those of them that cannot be crossed by walking the shortest path.
    pub rooms_beyond_walking: f64,
    /// The plays that are won by walking to the nearest gems and then to the exit.
    pub won_by_walking: usize,
    /// The floors of a run. With more than one, there is no one limit, and rooms are not counted.
    pub floors: usize,
}

/// What one solution takes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    time: u32,
    time_limit: Option<u32>,
    counts_steps: bool,
    rooms: usize,
    rooms_beyond_walking: usize,
    is_won_by_walking: bool,
    floors: usize,
}

/// The player's stay in one room.
struct Stay {
    room: usize,
    entered: Simulation,
    /// The game as the player took the last step within the room.
    left: Simulation,
}

impl Effort {
    /// Replays `tape`, which wins `level`. None if the player never is in the `play_area`.
    pub fn of(level: &Level, play_area: Rect, rooms: &[Rect], tape: &Tape) -> Option<Self> {
        let mut playback = Playback::new(level, tape).ok()?;
        let (mut start, mut stays, mut place) = (None, Vec::<Stay>::new(), None);
        while playback.step().ok()? {
            let game = playback.simulation();
            let has_moved = std::mem::replace(&mut place, game.player()) != place;
            let Some(pos) = place.filter(|&pos| has_moved && play_area.contains(pos)) else {
                continue;
            };
            start.get_or_insert_with(|| game.clone());
            if game.element(pos).is_some_and(|it| it.exit_states().is_some()) {
                continue;
            }
            match stays.last_mut().filter(|stay| rooms[stay.room].contains(pos)) {
                Some(stay) => stay.left = game.clone(),
                None => {
                    let room = rooms.iter().position(|room| room.contains(pos));
                    let stay = |room| Stay { room, entered: game.clone(), left: game.clone() };
                    stays.extend(room.map(stay));
                }
            }
        }
        let walker = Walker::new(level);
        let count = |is_counted: &dyn Fn(&&Stay) -> bool| {
            VecSet::from_iter(stays.iter().filter(is_counted).map(|stay| stay.room)).len()
        };
        Some(Self {
            time: playback.simulation().time_spent() - start.as_ref()?.time_spent(),
            time_limit: start.as_ref()?.time_left(),
            counts_steps: level.settings.count_steps,
            rooms: count(&|_| true),
            rooms_beyond_walking: count(&|stay| !stay.is_a_walk(&walker, rooms[stay.room])),
            is_won_by_walking: walker.wins(start?, play_area),
            floors: 1,
        })
    }

    /// The same for a run with `seed`. Walking has to win each floor by itself.
    pub fn of_run(solver: &LevelSolver<'_>, floors: usize, tape: &Tape) -> Option<Self> {
        let (level, play_area) = (solver.level(), solver.built.play_area);
        let walker = Walker::new(level);
        let mut walked =
            solver.floors(tape.seed).take_while(|it| walker.wins(it.alone().game, play_area));
        let is_won_by_walking = walked.any(|it| it.stairs.is_none());
        Some(Self {
            time_limit: None,
            is_won_by_walking,
            floors,
            ..Self::of(level, play_area, &[], tape)?
        })
    }
}

impl Stay {
    fn is_a_walk(&self, walker: &Walker<'_>, room: Rect) -> bool {
        let delays = if self.entered.is_still_in(room) { &DELAYS[..1] } else { &DELAYS };
        delays.iter().all(|&delay| {
            let mut game = self.entered.clone();
            (0..delay).all(|_| game.step(Keys::NONE).is_ok())
                && self.left.player().is_some_and(|goal| walker.reaches(&mut game, room, goal))
                && game.unmet_conditions() <= self.left.unmet_conditions()
        })
    }
}

impl Difficulty {
    pub(crate) fn of(mut efforts: Vec<Effort>) -> Option<Self> {
        efforts.order_by_key(|effort| effort.time);
        let (first, plays) = (efforts.first()?, efforts.len());
        let mean = |of: fn(&Effort) -> usize| {
            (efforts.iter().map(of).sum::<usize>() as f64 / plays as f64 * 10.0).round() / 10.0
        };
        Some(Self {
            plays,
            shortest: first.time,
            median: efforts[plays / 2].time,
            longest: efforts[plays - 1].time,
            time_limit: first.time_limit,
            counts_steps: first.counts_steps,
            floors: first.floors,
            rooms: mean(|effort| effort.rooms),
            rooms_beyond_walking: mean(|effort| effort.rooms_beyond_walking),
            won_by_walking: efforts.iter().filter(|effort| effort.is_won_by_walking).count(),
        })
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { plays, shortest, median, longest, rooms, rooms_beyond_walking, .. } = *self;
        let unit = if self.counts_steps { "steps" } else { "s" };
        write!(f, "  a solution takes {median} {unit}")?;
        if shortest < longest {
            write!(f, " at the median ({shortest} to {longest})")?;
        }
        match self.time_limit {
            Some(limit) => writeln!(f, ", of {limit} allowed")?,
            None if self.floors > 1 => writeln!(f, ", for {} floors", self.floors)?,
            None => writeln!(f, ", with no limit")?,
        }
        if rooms > 0.0 {
            writeln!(
                f,
                "  rooms on the way: {rooms}, of which {rooms_beyond_walking} take more than walking"
            )?;
        }
        writeln!(f, "  a player who only walks wins {} of {plays}", self.won_by_walking)
    }
}
