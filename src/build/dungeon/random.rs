//! Compiling a dungeon that the game generates.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::backend::dungeon::{self, Generator};
use crate::build::BuiltLevel;
use crate::build::assemble::Assembler;
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::layout::dungeon::{Kit, Layer, named};
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::level::Level;
use crate::verify::Expected;

/// A level with its machine.
struct Installed {
    level: Level,
    /// The designer's elements.
    taken: BTreeSet<Element>,
    generator: Generator,
}

/// The level that generates dungeons from as much of `kit` as fits.
pub(in crate::build) fn level(
    assembler: &Assembler<'_>,
    name: &str,
    kit: Kit,
    diagnostics: &mut Diagnostics,
) -> Result<BuiltLevel, Error> {
    let install = |kit: &Kit| {
        let used = kit.elements().chain([named(&kit.definitions, "threshold")]);
        let gems = assembler.gems.map_or(0, |gems| gems.value.needed(kit.least_gems()));
        let (mut level, taken) =
            assembler.level(name.to_owned(), Grid::default(), gems, &kit.definitions, used);
        let generator = dungeon::install(&mut level, kit, &taken)?;
        Ok::<_, Diagnostic>(Installed { level, taken, generator })
    };
    let (Installed { mut level, taken, generator }, kit) = match install(&kit) {
        Ok(installed) => (installed, kit),
        Err(_) => {
            let kits: Vec<Kit> = std::iter::successors(Some(kit), Kit::reduced).collect();
            let fitting = kits.partition_point(|kit| install(kit).is_err());
            let kit = &kits[fitting.min(kits.len() - 1)];
            let installed = install(kit).map_err(|it| Error::from(it).or_at(&kit.spec.span))?;
            diagnostics.extend(left_out(&kits[0], kit));
            (installed, kit.clone())
        }
    };
    let theme = super::theme(&kit.spec.walls);
    assembler.dress(&mut level, &theme);
    let mut built = assembler.with_machine(&level, &generator.machine, &kit.definitions, &taken)?;
    (built.walls, built.room_grid) = (theme.walls, Some(kit.room_grid(built.play_area.origin)));
    built.flaw = assembler.too_few_gems(kit.least_gems());
    built.expected = Expected::Generated(Arc::new(kit), Arc::new(generator));
    Ok(built)
}

/// The warning for what `whole` has and `kept` lacks, unless that is only built-in mirror images.
fn left_out(whole: &Kit, kept: &Kit) -> Option<Diagnostic> {
    let is_kept =
        |it: &Layer, mirrored| kept.layers().any(|k| k.is_akin(it) && k.mirrored == mirrored);
    let name = |it: &Layer| match () {
        () if !is_kept(it, false) => Some(format!("`{}`", it.name)),
        () if it.is_built_in || is_kept(it, it.mirrored) => None,
        () => Some(format!("the mirror image of `{}`", it.name)),
    };
    let names = Vec::from_iter(BTreeSet::from_iter(whole.layers().filter_map(name)));
    let (stored, all) = (kept.layers().count(), whole.layers().count());
    (!names.is_empty()).then(|| {
        Diagnostic::warning(format!("the level has room for {stored} of its {all} drawings"))
            .at(&kept.spec.span)
            .note(format!("it leaves out {}", names.join(", ")))
            .hint("use a smaller `grid` or fewer `places`, or give some drawings `weight = 0`")
    })
}
