//! The check that every built level gets.

use super::copy::{CopyCheck, cannot_follow};
use super::watch::{Fault, WrongCell, describe};
use crate::build::{BuiltLevel, Promise};
use crate::diag::{Diagnostic, Diagnostics};
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::level::Level;
use crate::model::tape::Keys;
use crate::sim::{Refusal, Simulation};

/// How long a level is played, without keys, to learn whether the simulator can follow it.
const TRIAL_FRAMES: u32 = 50;

/// Reads `built` back from its bytes, and checks it against its sources with the game's seed 1.
pub(crate) fn check_level(
    built: &BuiltLevel,
    warnings: &mut Diagnostics,
) -> Result<(), Diagnostic> {
    let level = built.level()?;
    let started = match &built.promise {
        Promise::Finished => Simulation::new(&level, 1),
        Promise::Baked(cells) => {
            check_baked(built, &level, cells).map_err(|fault| fault.diagnostic)?;
            Simulation::new(&level, 1)
        }
        Promise::Copied(tower, machine) => {
            let woken =
                CopyCheck::new(level, tower, machine)?.run(1).map_err(|fault| fault.diagnostic)?;
            warnings.extend(woken.warnings);
            Ok(woken.sim)
        }
    };
    warnings.extend(started.and_then(trial).err().map(cannot_follow));
    Ok(())
}

fn trial(mut sim: Simulation) -> Result<(), Refusal> {
    (0..TRIAL_FRAMES).try_for_each(|_| sim.step(Keys::default()))
}

fn check_baked(built: &BuiltLevel, level: &Level, cells: &Grid<Element>) -> Result<(), Fault> {
    let wrong = |(pos, &expected): (_, &Element)| {
        let pos = built.play_area.at(pos);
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
