//! Checking a tower whose chunks `rows` names.

use super::way::{Stuck, way_up};
use super::{Placed, Shape, Variant};
use crate::diag::{Diagnostic, Spanned};
use crate::source::manifest::tower::TowerSpec;

/// The warning for a tower that has `placed` by these `names`, and that only play can tell about.
pub(super) fn check(
    spec: &TowerSpec,
    placed: &Placed<'_>,
    names: &[Spanned<usize>],
) -> Option<Diagnostic> {
    let shape = placed.shape;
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

/// Checks that the rooms that `names` place have one player at most.
pub(super) fn check_players(
    shape: Shape,
    variants: &[Variant],
    names: &[Spanned<usize>],
) -> Result<(), Diagnostic> {
    variants.iter().try_for_each(|variant| variant.chunk.check_one_player())?;
    let picks = Vec::from_iter(names.iter().map(|name| name.value));
    let placed = Placed::new(shape, variants, &picks);
    let starts = placed.rooms().filter(|(_, variant)| variant.players() > 0);
    let mut starts = starts.map(|(block, _)| &names[shape.index(block.first)].span);
    let Some((first, second)) = starts.next().zip(starts.next()) else { return Ok(()) };
    Err(Diagnostic::error("this room brings a second player, and a compiled level is for one")
        .at(second)
        .related(first, "the first")
        .hint("name a chunk with a player only once"))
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
