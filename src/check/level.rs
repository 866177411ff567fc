//! The check that every built level gets.

use std::sync::Arc;

use super::copy::cannot_follow;
use super::program::{Chooser, Program};
use super::tracker::{Fault, WrongCell, describe};
use super::woken::Check;
use crate::backend::Machine;
use crate::diag::{Diagnostic, Diagnostics};
use crate::model::element::Element;
use crate::model::grid::{Grid, Rect};
use crate::model::level::Level;
use crate::model::tape::Keys;
use crate::sim::{Refusal, Simulation};

/// How long a level is played, without keys, to learn whether the simulator can follow it.
const TRIAL_FRAMES: u32 = 50;

/// What a level's play area should hold, according to its sources.
#[derive(Clone, Debug)]
pub(crate) enum Expected {
    /// Anything: the level is the designer's own.
    Finished,
    /// These cells, in that part of the level, from the start.
    Baked(Rect, Grid<Element>),
    /// What a machine builds.
    Built(Arc<dyn Program>),
}

impl Expected {
    pub fn program(&self) -> Option<&dyn Program> {
        let Self::Built(program) = self else { return None };
        Some(&**program)
    }

    pub fn chooser(&self) -> Chooser {
        self.program().map_or(Chooser::Compiler, Program::chooser)
    }

    /// What starts the plays of `level`, which is what the game will read from the file.
    pub fn check(&self, level: Level) -> Result<Box<dyn Check<'_> + '_>, Diagnostic> {
        match self.program() {
            Some(program) => program.check(level),
            None => Ok(Box::new(level)),
        }
    }

    pub fn machine(&self) -> Option<&Machine> {
        self.program().map(Program::machine)
    }
}

/// Checks `level`, as read back from its file, with its own seed or else the game's seed 1.
pub(crate) fn check_level(
    level: Level,
    expected: &Expected,
    warnings: &mut Diagnostics,
) -> Result<(), Diagnostic> {
    let seed = level.settings.usual_seed();
    if let Expected::Baked(play_area, cells) = expected {
        check_baked(&level, *play_area, cells).map_err(|fault| fault.diagnostic)?;
    }
    let started = match expected.machine() {
        None => Simulation::new(&level, seed),
        Some(_) => {
            let check = expected.check(level)?;
            let woken = check.run(seed).map_err(|fault| fault.diagnostic)?;
            check.other_floors(&woken, warnings).map_err(|fault| fault.diagnostic)?;
            warnings.extend(woken.warnings);
            Ok(woken.play.game)
        }
    };
    warnings.extend(started.and_then(trial).err().map(cannot_follow));
    Ok(())
}

fn trial(mut sim: Simulation) -> Result<(), Refusal> {
    (0..TRIAL_FRAMES).try_for_each(|_| sim.step(Keys::default()))
}

fn check_baked(level: &Level, play_area: Rect, cells: &Grid<Element>) -> Result<(), Fault> {
    let wrong = |(pos, &expected): (_, &Element)| {
        let pos = play_area.at(pos);
        let found = level.map.get(pos).copied().filter(|&found| found != expected)?;
        Some(WrongCell {
            pos,
            frame: 0,
            expected: describe(level, expected),
            found: describe(level, found),
            span: None,
        })
    };
    Fault::of_cells(cells.iter().filter_map(wrong).collect())
}
