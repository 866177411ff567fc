//! Telling the designer of crossings that do not hold.

use super::Variant;
use crate::contracts::Miss;
use crate::diag::Diagnostic;
use crate::model::gait::Gait;
use crate::source::chunk::Port;

/// The misses between two openings that a designer would take to be joined, one for each pair.
///
/// Under gravity it is no surprise that some ways lead nowhere, unless all do.
pub(super) fn surprising(variant: &Variant, gait: Gait) -> Vec<Miss> {
    let (contract, flood) = (&variant.contract, &variant.crossings);
    let opening = |port| match port {
        Port::Door(side, at) => {
            flood.opening_at(side, at).map(|it| Port::Door(side, it.cells.start))
        }
        _ => Some(port),
    };
    let mut known: Vec<_> =
        contract.crossings.iter().map(|it| (opening(it.ends.from), opening(it.ends.to))).collect();
    let is_surprising = |miss: &&Miss| {
        let (ends, pair) = (miss.ends, (opening(miss.ends.from), opening(miss.ends.to)));
        let is_new =
            (ends.gait, ends.via) == (gait, None) && ends.from != ends.to && !known.contains(&pair);
        known.extend(is_new.then_some(pair));
        is_new && flood.between(ends.from, ends.to).is_some()
    };
    let is_told = contract.condition.is_none() && (!gait.gravity || contract.crossings.is_empty());
    contract.misses.iter().filter(|_| is_told).filter(is_surprising).copied().collect()
}

pub(super) fn warning(variant: &Variant, misses: &[Miss]) -> Option<Diagnostic> {
    let (chunk, (first, others)) = (&variant.chunk, misses.split_first()?);
    let whose = if variant.mirrored { "the mirror image of " } else { "" };
    let message =
        format!("in {whose}`{}`, no way {} holds when it is played", chunk.name, first.ends);
    let warning =
        explain(Diagnostic::warning(message).maybe_at(chunk.span.as_ref()), variant, first);
    let warning = others.iter().fold(warning, |it, other| it.note(format!("nor {}", other.ends)));
    Some(
        warning
            .note("towers use only the ways that hold")
            .hint("look for a rock that falls into the way, or an enemy that cannot be passed"),
    )
}

/// Adds to `diagnostic` the cell of `variant` that stopped `miss`.
pub(super) fn explain(diagnostic: Diagnostic, variant: &Variant, miss: &Miss) -> Diagnostic {
    let diagnostic = diagnostic.note(variant.contract.explain(miss));
    match variant.chunk.cells.get(miss.cell).and_then(|cell| cell.span.as_ref()) {
        Some(span) => diagnostic.related(span, "this cell"),
        None => diagnostic,
    }
}
