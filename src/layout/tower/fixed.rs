//! A tower whose chunks `rows` names.

use super::way::{Stuck, way_up};
use super::{Shape, Variant, variants};
use crate::diag::{Diagnostic, Diagnostics, Error, Spanned};
use crate::layout::FloorContext;
use crate::source::manifest::tower::TowerSpec;

/// What follows a name in `rows` to ask for the mirror image.
const MIRRORED: &str = "mirrored";

/// The variant of each slot. A tower that cannot be climbed is built all the same, with a warning.
pub(super) fn place(
    spec: &TowerSpec,
    rows: &[Vec<Spanned<String>>],
    context: &FloorContext<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<(Shape, Vec<Variant>), Error> {
    let library = context.library;
    let names: Vec<_> = rows.iter().rev().flatten().collect();
    let variant = |name: &&Spanned<String>| {
        let bare =
            name.value.rsplit_once(' ').filter(|(_, last)| last.eq_ignore_ascii_case(MIRRORED));
        let bare = bare.map(|(bare, _)| bare.trim_end());
        let family =
            diagnostics.keep(library.chunk_named(bare.unwrap_or(&name.value), &name.span))?;
        Some(Variant::new(family, &library.chunks[family], bare.is_some(), &library.definitions))
    };
    let placed: Vec<Variant> = names.iter().filter_map(variant).collect();
    diagnostics.check()?;
    let shape = variants::shape_of(spec, &placed, diagnostics)?;

    let mut starts =
        placed.iter().zip(&names).flat_map(|(variant, name)| vec![name; variant.players()]);
    if let Some(second) = starts.nth(1) {
        let warning =
            Diagnostic::warning("this tower has more than one player, and the game keeps the last");
        diagnostics.push(warning.at(&second.span).hint("use one chunk with a player"));
    }
    if let Err(stuck) = way_up(shape, &placed.iter().collect::<Vec<_>>()) {
        let (span, hint) = match stuck {
            Stuck::NoPlayer => (&spec.span, "put a chunk with '@' in the bottom row"),
            Stuck::NoExit => (&spec.span, "put a chunk with 'E' in the top row"),
            Stuck::At(slot) => {
                (&names[shape.index(slot)].span, "choose chunks whose openings line up")
            }
        };
        diagnostics.push(Diagnostic::warning(format!("this tower {stuck}")).at(span).hint(hint));
    }
    Ok((shape, placed))
}
