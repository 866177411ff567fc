//! Making a level of a laid-out tower.

use std::sync::Arc;

use crate::backend;
use crate::check::CopiedTower;
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::driver::BuiltLevel;
use crate::driver::assemble::Assembler;
use crate::layout::Area;
use crate::layout::tower::{Selection, Tower};
use crate::map::{GapReason, Goal};
use crate::model::grid::Grid;

impl Assembler<'_> {
    /// The level of `tower`, with a machine if it needs one.
    pub(super) fn tower(
        &self,
        name: String,
        mut tower: Tower,
        diagnostics: &mut Diagnostics,
    ) -> Result<BuiltLevel, Error> {
        let definitions = tower.separate_copies(self.definitions)?;
        let assembler = Assembler {
            definitions: definitions.as_ref().unwrap_or(self.definitions),
            ..self.clone()
        };
        let (Some(cells), Selection::Fixed(picks)) = (tower.baked_cells(), &tower.selection) else {
            return assembler.copied(name, tower, diagnostics);
        };
        let map = Some((tower.map(picks), Goal { gems: tower.gems.least, gaps: tower.gaps }));
        let area = Area { cells, rooms: tower.rooms, map, ..Area::default() };
        let built = assembler.baked(name, area)?;
        Ok(BuiltLevel {
            usage: tower.usage,
            suspicion: tower.suspicion.or(built.suspicion),
            ..built
        })
    }

    /// A level whose machine builds `tower`.
    fn copied(
        &self,
        name: String,
        mut tower: Tower,
        diagnostics: &mut Diagnostics,
    ) -> Result<BuiltLevel, Error> {
        let shelves = tower.shelves();
        let cells = shelves.iter().flat_map(|shelf| shelf.cells.cells());
        let used = cells.flat_map(|cell| cell.fill.choices());
        let (mut level, taken) =
            self.level(name, Grid::default(), tower.gems.least, self.definitions, used);
        let without_machine = Some(Arc::new(level.clone()));
        let machine = backend::install(&mut level, &tower, &taken, diagnostics);
        let machine = machine.map_err(|error| error.or_at(&tower.span))?;

        let ((flaw, suspicion), rooms) =
            (self.gem_troubles(&tower), std::mem::take(&mut tower.rooms));
        let program = Arc::new(CopiedTower { tower, machine });
        let mut built = self.with_machine(&level, program.clone(), self.definitions, &taken)?;
        let tower = &program.tower;
        built.has_other_draws = tower.gems.counts_side_rooms();
        built.place_rooms(rooms);
        (built.flaw, built.suspicion) = (flaw, tower.suspicion.clone().or(suspicion));
        (built.gaps, built.usage) = (tower.gaps.clone(), tower.usage.clone());
        built.gems_range = [tower.gems.least, tower.gems.most];
        Ok(BuiltLevel { without_machine, ..built })
    }

    /// Why some draw of `tower` has too few gems, and why one may have too few within reach.
    fn gem_troubles(&self, tower: &Tower) -> (Option<Diagnostic>, Option<Diagnostic>) {
        let plan = match &tower.selection {
            Selection::Fixed(picks) => {
                return (None, self.too_few_gems(tower.placed(picks).gems()));
            }
            Selection::Player => return (None, None),
            Selection::Game(plan) => plan,
        };
        let poorest = plan.poorest_draw(&tower.variants).map(|it| tower.placed(&it.picks));
        let flaw = poorest.and_then(|placed| {
            let error = self.too_few_gems(placed.gems())?;
            Some(error.note(format!("the game can draw this tower: {}", placed.as_rows())).note(
                "poor towers are left out where others remain and the rules for that fit into the level",
            ))
        });
        let suspicion = tower
            .gaps
            .iter()
            .find(|gap| matches!(gap.reason, GapReason::Gems { .. } | GapReason::Share));
        let suspicion = suspicion.zip(self.gems).map(|(gap, gems)| {
            let hint = "ask for fewer gems, or for a share such as \"50%\"";
            Diagnostic::error(format!("a play is lost, and {gap}")).at(&gems.span).hint(hint)
        });
        (flaw, suspicion)
    }
}
