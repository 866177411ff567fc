//! The custom elements (CEs) that build a tower inside the game. `docs/machine.md` has the
//! overview.
//!
//! A copier asks for the chunk of one slot at a time, and a selector answers. The copier's read
//! heads then run through that chunk in the library while its write heads lay the same stand-ins in
//! the play area. When the last is written, all of them wake.

mod builder;
mod circuit;
mod classic;
pub(crate) mod dungeon;
mod floor_plan;
mod lanes;
mod part;
mod select;
mod spawners;
mod stand_ins;
mod waiting;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::diag::{Diagnostics, Error};
use crate::layout::tower::{Selection, Shape, Tower};
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid, Pos, Rect};
use crate::model::level::Level;
use crate::source::chunk::Fill;
use crate::source::manifest::tower::Copier;
use builder::Builder;
use floor_plan::FloorPlan;
use spawners::Spawners;

/// Where a level's machine is, and what it has used.
#[derive(Clone, Debug)]
pub(crate) struct Machine {
    pub play_area: Rect,
    /// None where the player chooses.
    pub ready_frame: Option<u32>,
    pub budget: Budget,
    /// Where the library holds each variant.
    pub shelves: Vec<Rect>,
    /// What each stand-in stands in for.
    pub stand_ins: BTreeMap<Element, Fill>,
    /// Each variant's lamp, where the player chooses.
    pub lamps: Vec<Pos>,
    /// What a lamp is while it can be lit.
    pub open_lamps: Vec<Element>,
    /// Where the game chooses, a cell for each step of the plan. The first frame empties those of
    /// the steps that are not taken.
    pub steps: Vec<Pos>,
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
    /// The way in which its heads travel.
    heading: Direction,
    /// For each line of the play area, the cell of the frame that its write head starts from.
    write_spawners: Vec<Element>,
    spawners: Spawners,
    /// How often it sets read heads off, in all.
    launches: usize,
    /// Changes into [`Builder::wake`] when the rest of the copy is only a matter of time.
    level_load_trigger: Element,
    /// The frames that the copy then still takes.
    run_out: usize,
    /// The frame in which the tower wakes, if no choice has to be waited for.
    ready_frame: usize,
}

/// Gives `level` the map and the CEs that build `tower`. It leaves the elements in `taken` alone.
pub(crate) fn install(
    level: &mut Level,
    tower: &Tower,
    taken: &BTreeSet<Element>,
    diagnostics: &mut Diagnostics,
) -> Result<Machine, Error> {
    let is_manual = matches!(tower.selection, Selection::Player);
    if let Selection::Game(plan) = &tower.selection {
        select::check_limits(plan, &tower.variants)?;
    }
    let plain = Budget::plain(level);
    let mut builder = Builder::new(level, taken);
    let mut selector = select::Selector::new(tower);
    let copier = match tower.copier {
        Copier::Lanes => lanes::install(&mut builder, tower, &mut selector),
        Copier::Classic | Copier::Baked => classic::install(&mut builder, tower, &mut selector),
    };
    let room = (!is_manual).then(|| waiting::WaitingRoom::new(&mut builder, &copier));
    builder.finish_with(copier.level_load_trigger, copier.run_out, is_manual);
    let machine_ces = builder.used();
    let stand_ins = stand_ins::define(&mut builder, &tower.variants, diagnostics)?;
    let stand_in_ces = builder.used() - machine_ces;
    let circuit = builder.close(machine_ces)?;

    let plan = FloorPlan::new(tower, copier.heading, &circuit)?;
    let mut map = Grid::filled(plan.size, Element::EMPTY_SPACE);
    draw_frame(&mut map, plan.play_area, &copier);
    plan.draw_library(&mut map, &copier.spawners, selector.lamps.first().copied());
    for (shelf, variant) in plan.shelves.iter().zip(&tower.variants) {
        for (pos, cell) in variant.chunk.cells.iter() {
            map[shelf.at(pos)] = stand_ins[&cell.fill];
        }
    }
    circuit.draw(&mut map, &plan.records);
    if let Some(room) = room {
        room.draw(&mut map, plan.play_area);
    }
    level.map = map;
    // Otherwise the screen scrolls all the way to the tower in real time.
    level.settings.instant_relocation = true;

    Ok(Machine {
        play_area: plan.play_area,
        ready_frame: (!is_manual).then_some(copier.ready_frame as u32),
        budget: Budget {
            playfield: [plan.size.width, plan.size.height],
            stored_chunks: tower.variants.len(),
            machine_ces,
            stand_in_ces,
            free_ces: plain.free_ces - machine_ces - stand_in_ces,
            ..plain
        },
        stand_ins: stand_ins.into_iter().map(|(fill, element)| (element, fill)).collect(),
        lamps: plan.lamps(),
        steps: selector.steps.iter().map(|record| record.place(&plan.records)).collect(),
        open_lamps: selector.lamps,
        shelves: plan.shelves,
    })
}

fn draw_frame(map: &mut Grid<Element>, play_area: Rect, copier: &InstalledCopier) {
    map.fill(play_area.grown(1), Element::STEELWALL);
    map.fill(play_area, Element::EMPTY_SPACE);
    let x =
        if copier.heading == Direction::Right { play_area.origin.x - 1 } else { play_area.right() };
    for (y, &spawner) in (play_area.origin.y..).zip(&copier.write_spawners) {
        map[Pos::new(x, y)] = spawner;
    }
}

/// A tower's measures, under the names that the pipeline's counters have.
#[derive(Clone, Copy)]
struct Measures {
    chunks_per_row: usize,
    chunks_per_column: usize,
    chunk_width: usize,
    chunk_height: usize,
}

impl Measures {
    fn of(shape: Shape) -> Self {
        Self {
            chunks_per_row: shape.columns,
            chunks_per_column: shape.rows,
            chunk_width: shape.chunk.width as usize,
            chunk_height: shape.chunk.height as usize,
        }
    }

    fn slots(self) -> usize {
        self.chunks_per_row * self.chunks_per_column
    }

    fn elements_per_row(self) -> usize {
        self.chunks_per_row * self.chunk_width
    }

    fn elements_per_chunk_row(self) -> usize {
        self.elements_per_row() * self.chunk_height
    }

    fn elements_per_area(self) -> usize {
        self.elements_per_chunk_row() * self.chunks_per_column
    }
}
