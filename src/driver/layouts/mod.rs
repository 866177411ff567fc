//! Each layout's way from its table to its levels: the one place that joins it to its machine.

mod defaults;
mod dungeon;
mod map;
mod tower;
mod tower_level;

use super::BuiltLevel;
use super::assemble::{Assembler, fitted};
use crate::backend;
use crate::diag::{Diagnostics, Error};
use crate::layout::{self, FloorContext};
use crate::source::manifest::Layout;
use crate::source::manifest::dungeon::DungeonSpec;

/// One draw of one floor.
pub(super) struct Job<'a> {
    pub assembler: &'a Assembler<'a>,
    /// The floor's name, and the number after it.
    pub name: (&'a str, String),
    /// Counts the compiler's draws, from 0.
    pub attempt: u32,
    pub wants_proof: bool,
    /// How much of a level's room its mirror images and its built-in drawings may take.
    pub percent: usize,
    /// Whether the level is going to be played.
    pub is_played: bool,
    /// The manifest's own, with which `play --chunk` draws weighted cells.
    pub seed: u64,
}

impl Job<'_> {
    pub fn levels(
        &self,
        layout: &Layout,
        context: FloorContext<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<BuiltLevel>, Error> {
        let name = |part: &str, diagnostics: &mut Diagnostics| {
            fitted(self.name.0, &format!("{}{part}", self.name.1), diagnostics)
        };
        let areas = match layout {
            Layout::Tower(spec) => {
                return Ok(vec![self.tower(spec, name("", diagnostics), context, diagnostics)?]);
            }
            Layout::Dungeon(spec @ DungeonSpec { places: Some(places), .. }) => {
                let stock = layout::dungeon::prepare(spec, *places, &context, diagnostics)?;
                return Ok(vec![dungeon::level(
                    self.assembler,
                    &name("", diagnostics),
                    stock,
                    self.percent,
                )?]);
            }
            Layout::Dungeon(spec) => vec![backend::dungeon::lower(layout::dungeon::lay_out(
                spec,
                context,
                diagnostics,
            )?)?],
            Layout::Stitch(spec) if spec.is_random => {
                let name = name("", diagnostics);
                return Ok(vec![map::level(
                    self.assembler,
                    (&name, spec),
                    (&context, self.percent),
                    diagnostics,
                )?]);
            }
            Layout::Stitch(spec) => layout::stitch::lay_out(spec, context, diagnostics)?,
        };
        let parts = areas.len();
        let level = |(part, area)| {
            let part = if parts > 1 { format!(", part {part}") } else { String::new() };
            self.assembler.baked(name(&part, diagnostics), area)
        };
        (1..).zip(areas).map(level).collect()
    }
}
