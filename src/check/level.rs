//! The check that every built level gets.

use std::sync::Arc;

use super::copy::{CopyCheck, cannot_follow};
use super::dungeon::DungeonCheck;
use super::tracker::{Fault, WrongCell, describe};
use crate::backend::Machine;
use crate::backend::dungeon::Generator;
use crate::diag::{Diagnostic, Diagnostics};
use crate::layout::dungeon::Stock;
use crate::layout::tower::Tower;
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
    /// A tower, once the machine has built it.
    Copied(Box<Tower>, Box<Machine>),
    /// A dungeon, once the machine has generated it.
    Generated(Arc<Stock>, Arc<Generator>),
}

impl Expected {
    pub fn machine(&self) -> Option<&Machine> {
        match self {
            Self::Copied(_, machine) => Some(machine),
            Self::Generated(_, generator) => Some(&generator.machine),
            Self::Finished | Self::Baked(..) => None,
        }
    }
}

/// Checks `level`, as read back from its file, with its own seed or else the game's seed 1.
pub(crate) fn check_level(
    level: Level,
    expected: &Expected,
    warnings: &mut Diagnostics,
) -> Result<(), Diagnostic> {
    let seed = level.settings.usual_seed();
    let started = match expected {
        Expected::Finished => Simulation::new(&level, seed),
        Expected::Baked(play_area, cells) => {
            check_baked(&level, *play_area, cells).map_err(|fault| fault.diagnostic)?;
            Simulation::new(&level, seed)
        }
        Expected::Copied(tower, machine) => {
            let built_tower = CopyCheck::new(level, tower, machine)?
                .run(seed)
                .map_err(|fault| fault.diagnostic)?;
            warnings.extend(built_tower.warnings);
            Ok(built_tower.sim)
        }
        Expected::Generated(stock, generator) => {
            let dungeon = DungeonCheck::new(level, stock, generator)?
                .run(seed)
                .map_err(|fault| fault.diagnostic)?;
            warnings.extend(dungeon.warnings);
            Ok(dungeon.sim)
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
