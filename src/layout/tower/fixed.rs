//! Checking a tower whose chunks `rows` names.

use super::way::{Stuck, way_up};
use super::{Shape, Variant};
use crate::diag::{Diagnostic, Diagnostics, Spanned};
use crate::source::manifest::tower::TowerSpec;

/// Warns of a tower that has `placed` by these `names`, and cannot be meant so. It is built all the
/// same. Returns the warning for a tower that only play can tell about.
pub(super) fn check(
    spec: &TowerSpec,
    shape: Shape,
    placed: &[Variant],
    names: &[Spanned<usize>],
    diagnostics: &mut Diagnostics,
) -> Option<Diagnostic> {
    let mut starts =
        placed.iter().zip(names).flat_map(|(variant, name)| vec![name; variant.players()]);
    if let Some(second) = starts.nth(1) {
        let warning =
            Diagnostic::warning("this tower has more than one player, and the game keeps the last");
        diagnostics.push(warning.at(&second.span).hint("use one chunk with a player"));
    }
    let stuck = way_up(shape, &placed.iter().collect::<Vec<_>>()).err()?;
    let (span, hint) = match stuck {
        Stuck::NoPlayer => (&spec.span, "put a chunk with '@' in the row where the way starts"),
        Stuck::NoExit => (&spec.span, "put a chunk with 'E' in the row where the way ends"),
        Stuck::At(_, slot) => {
            (&names[shape.index(slot)].span, "choose chunks whose openings line up")
        }
    };
    Some(Diagnostic::warning(format!("this tower {stuck}")).at(span).hint(hint))
}
