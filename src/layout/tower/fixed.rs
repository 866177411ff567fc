//! Checking a tower whose chunks `rows` names.

use super::way::{Stuck, way_up};
use super::{Placed, Shape, Variant};
use crate::diag::{Diagnostic, Diagnostics, Spanned};
use crate::source::manifest::tower::TowerSpec;

/// Warns of a tower that has `placed` by these `names`, and cannot be meant so. It is built all the
/// same. Returns the warning for a tower that only play can tell about.
pub(super) fn check(
    spec: &TowerSpec,
    placed: &Placed<'_>,
    names: &[Spanned<usize>],
    diagnostics: &mut Diagnostics,
) -> Option<Diagnostic> {
    let shape = placed.shape;
    let mut starts =
        placed.rooms().flat_map(|(block, it)| vec![&names[shape.index(block.first)]; it.players()]);
    if let Some(second) = starts.nth(1) {
        let warning =
            Diagnostic::warning("this tower has more than one player, and the game keeps the last");
        diagnostics.push(warning.at(&second.span).hint("use one chunk with a player"));
    }
    let stuck = way_up(placed).err()?;
    let (span, hint) = match stuck {
        Stuck::NoPlayer => (&spec.span, "put a chunk with '@' in the row where the way starts"),
        Stuck::NoExit => (&spec.span, "put a chunk with 'E' in the row where the way ends"),
        Stuck::At(_, slot) => {
            (&names[shape.index(slot)].span, "choose chunks whose openings line up")
        }
    };
    Some(Diagnostic::warning(format!("this tower {stuck}")).at(span).hint(hint))
}

/// Checks that each big room's name stands in all the slots that the room covers.
pub(super) fn check_big_rooms(
    shape: Shape,
    variants: &[Variant],
    names: &[Spanned<usize>],
) -> Result<(), Diagnostic> {
    let mut is_covered = vec![false; names.len()];
    for (first, name) in shape.slots().zip(names) {
        if is_covered[shape.index(first)] {
            continue;
        }
        let Variant { chunk, extent, .. } = &variants[name.value];
        let mut covers = |index: usize| {
            names[index].value == name.value && !std::mem::replace(&mut is_covered[index], true)
        };
        let block = extent.at(first);
        if !shape.contains(block) || !block.slots().all(|slot| covers(shape.index(slot))) {
            let message =
                format!("`{}` covers {} × {} slots", chunk.name, extent.columns, extent.rows);
            return Err(Diagnostic::error(message)
                .at(&name.span)
                .hint("write its name in each of them"));
        }
    }
    Ok(())
}
