//! The custom elements (CEs) that build a level inside the game. `docs/internals/machine.md` has the
//! overview.
//!
//! A program (`ir`) says which chunk goes where: `select` has one for each way of choosing. A copier
//! adds its own statements, and `lower` turns all of that into a circuit. The copier's read heads
//! run through the library while its write heads lay the same stand-ins in the play area. When the
//! last is written, all of them wake.

mod assemble;
mod blueprint;
mod builder;
mod circuit;
mod classic;
mod costs;
pub(crate) mod dungeon;
mod floor_plan;
mod ir;
mod lanes;
mod lower;
pub(crate) mod painted;
mod part;
mod product;
mod select;
mod sites;
mod spawners;
mod stand_ins;
mod starts;
pub(crate) mod stitch;
#[cfg(test)]
mod tests;
mod waiting;

use serde::Serialize;

pub(crate) use select::MOST_GEMS;
pub(crate) use stand_ins::stands_for;

use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::layout::tower::Tower;
use crate::model::element::Element;
use crate::model::grid::{Pos, Rect};
use crate::model::level::Level;
use crate::model::sorted::{VecMap, VecSet};
use crate::source::chunk::Fill;
use assemble::Job;
use lower::Ports;
use spawners::Spawners;

/// Where a level's machine is, and what it has used.
#[derive(Clone, Debug, Default)]
pub(crate) struct Machine {
    pub play_area: Rect,
    /// None where the player chooses.
    pub ready_frame: Option<u32>,
    pub budget: Budget,
    /// Where the library holds each of the tower's shelves.
    pub shelves: Vec<Rect>,
    /// What each stand-in stands in for.
    pub stand_ins: VecMap<Element, Fill>,
    /// Each variant's lamp, where the player chooses.
    pub lamps: Vec<Pos>,
    /// What a lamp is while it can be lit.
    pub open_lamps: Vec<Element>,
    /// Where the game chooses, two cells whose values tell the step that the way has taken in a
    /// frame: its turn and the shelf copied, counted from 1. Each is 0 if there was none.
    pub step: Option<[Pos; 2]>,
    /// The program as text, and what each part costs.
    pub listing: String,
}

/// How much of what the game allows a level uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Budget {
    /// The playfield's width and height, of 128 each.
    pub playfield: [i32; 2],
    /// The chunks in the library. A mirror image counts as one.
    pub stored_chunks: usize,
    /// The CEs that choose, copy and wake.
    pub machine_ces: usize,
    /// The CEs that stand in for the chunks' elements, one for each kind.
    pub stand_in_ces: usize,
    /// The designer's own CEs.
    pub own_ces: usize,
    /// What is left of the 256 CEs.
    pub free_ces: usize,
    /// The designer's own groups, of 32. The machine needs none.
    pub groups: usize,
}

impl Budget {
    /// The budget of a level that has no machine.
    pub(crate) fn plain(level: &Level) -> Self {
        let own_ces = level.defined_customs().count();
        let size = level.map.size();
        Self {
            playfield: [size.width, size.height],
            own_ces,
            free_ces: Element::CUSTOM_COUNT - own_ces,
            groups: level.defined_groups().count(),
            ..Self::default()
        }
    }
}

/// What a copier adds to the level besides its CEs.
struct InstalledCopier {
    ports: Ports,
    looks: stand_ins::Looks,
    library: floor_plan::Library,
    /// How often it sets read heads off, in all.
    launches: usize,
    /// Changes into [`Builder::wake`](builder::Builder::wake) when the rest of the copy is only a matter of time.
    level_load_trigger: Element,
    /// The frames that the copy then still takes.
    run_out: usize,
    /// The frame in which the tower wakes, if no choice has to be waited for.
    ready_frame: usize,
}

/// Where write heads start from.
enum WriteSpawners {
    /// For each line of the play area, a cell of the frame's left side.
    InFrame(Vec<Element>),
    /// The right column of each site.
    AtSites(Spawners),
}

/// Gives `level` the map and the CEs that build `tower`. It leaves the elements in `taken` alone.
pub(crate) fn install(
    level: &mut Level,
    tower: &Tower,
    taken: &VecSet<Element>,
    diagnostics: &mut Diagnostics,
) -> Result<Machine, Error> {
    let shelves = tower.shelves();
    let select::Selector { program, lamps, step, gem_goal } = select::selector(tower, &shelves)?;
    let pieces = shelves.iter().map(|shelf| &shelf.cells).collect();
    let job = Job { program, pieces, copier: tower.copier, lamps, gem_goal };
    let (machine, ports) = job.assemble(level, taken, diagnostics)?;
    let place_of = |unit| level.map.iter().find(|&(_, &it)| it == unit).map(|(pos, _)| pos);
    let step =
        step.map(|signals| signals.map(|it| place_of(ports.signal(it).0).unwrap_or_default()));
    Ok(Machine { step, ..machine })
}

/// The refusal of a tower's program that outgrows the game's numbers or pages.
fn beyond_the_machine(reason: impl std::fmt::Display) -> Diagnostic {
    product::Product::Tower.beyond_the_machine(reason)
}
