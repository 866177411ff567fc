//! The rooms that no tower of a floor holds, and why.

use std::collections::BTreeSet;

use super::unfit::{BIG_ROOMS, BRANCHES};
use super::{Extent, Plan, Slot, Variant, misses};
use crate::contracts::Kit;
use crate::diag::{Diagnostic, Diagnostics};
use crate::model::sorted::VecSet;
use crate::source::chunk::{Port, Role};

/// What a floor makes of the rooms that it may use.
#[derive(Clone, Debug, Default)]
pub(crate) struct Usage {
    /// The names of those that it can draw, or that only lack a place.
    pub sound: BTreeSet<String>,
    /// Those that it leaves out for a fault of their own, each with its name.
    pub faulty: Vec<(String, Diagnostic)>,
}

impl Usage {
    pub(super) fn of_all(variants: &[Variant]) -> Self {
        Self { sound: variants.iter().map(|it| it.chunk.name.clone()).collect(), ..Self::default() }
    }

    /// Warns of the sound rooms for which `plan` has no place.
    pub(super) fn of(plan: &Plan, variants: &[Variant], diagnostics: &mut Diagnostics) -> Self {
        let used = VecSet::from_iter(plan.used(variants).iter().map(|&it| variants[it].family));
        let mut usage = Self::of_all(variants);
        let families = variants.chunk_by(|a, b| a.family == b.family);
        for family in families.filter(|it| !used.contains(&it[0].family)) {
            let name = &family[0].chunk.name;
            match own_fault(&family[0]).filter(|_| family.iter().all(|it| own_fault(it).is_some()))
            {
                Some(fault) => usage.faulty.extend(usage.sound.take(name).zip(Some(fault))),
                None => diagnostics.push(no_place(&family[0], variants, plan)),
            }
        }
        usage
    }
}

/// Why no layout could put `variant` on its way.
fn own_fault(variant: &Variant) -> Option<Diagnostic> {
    let (chunk, contract) = (&variant.chunk, &variant.contract);
    if let Some(rival) = &variant.rival {
        let error = Diagnostic::error(format!("`{}` can never be drawn", chunk.name))
            .maybe_at(chunk.span.as_ref());
        let note = format!("it and `{rival}` react to each other, and one then cannot be crossed");
        return Some(
            error
                .note(note)
                .hint("give each of the two its own elements, or `exclude` one by a tag"),
        );
    }
    // Without a miss nothing was tried, for lack of a door to play it from.
    let miss = contract.misses.iter().min_by_key(|it| (!it.is_for_condition, it.distance));
    let flood = &variant.crossings;
    let doors = || flood.openings().iter().map(|it| Port::Door(it.side, it.cells.start));
    let leads_on = |from: Port| doors().any(|to| to != from && flood.between(from, to).is_some());
    let is_shut = match chunk.role {
        Role::Path => miss.is_some() || !doors().any(leads_on),
        Role::Start | Role::Exit => miss.is_some() || doors().next().is_none(),
        Role::Side => contract.condition.is_some(),
    };
    (is_shut && contract.crossings.is_empty()).then_some(())?;

    let (cause, mend) = match (contract.condition, chunk.role) {
        (Some(condition), role) => (
            format!("the exit would wait for its {condition}, and the player cannot see to that"),
            match role {
                Role::Side => "let the player see to it from a left or right opening",
                _ => "let the player see to it within the chunk, and then go on",
            },
        ),
        (None, Role::Path) => (
            "no way leads through it, and the tower has no slot off the way for it".to_owned(),
            "open a way, or give it `role = side`",
        ),
        (None, Role::Start) => ("no way leads out of it".to_owned(), "open a way"),
        (None, _) => ("no way leads to its exit".to_owned(), "open a way"),
    };
    let error = Diagnostic::error(format!("`{}` can never be drawn: {cause}", chunk.name));
    let error = error.maybe_at(chunk.span.as_ref());
    let error = miss.into_iter().fold(error, |error, miss| misses::explain(error, variant, miss));
    Some(error.hint(format!("{mend}; if the solver has only missed the way, give it a `solution`")))
}

fn no_place(variant: &Variant, variants: &[Variant], plan: &Plan) -> Diagnostic {
    let warning = Diagnostic::warning(format!("`{}` can never be drawn", variant.chunk.name));
    let warning = warning.maybe_at(variant.chunk.span.as_ref());

    if let Some(side) = variant.guarded.iter().next()
        && let Some(other) = variants.iter().find(|it| variant.keeps_from[&side].contains(&it.room))
    {
        let other = &other.chunk.name;
        return warning
            .note(format!("something would pass between it and `{other}`, across its {side} side"))
            .hint("close that side with a wall, or keep loose things away from it");
    }
    let (shape, rules, crossings) = (plan.shape, &variant.chunk.rules, &variant.contract.crossings);
    let reason = match variant.chunk.role {
        _ if !shape.contains(variant.extent.at(Slot::default())) => "it is larger than the tower",
        _ if !(0..shape.rows).any(|row| variant.fits_row(row)) => "the tower has none of its rows",
        Role::Side if variant.extent != Extent::ONE => "no way up leaves room for it at its side",
        Role::Side if variant.contract.condition.is_some() => "no way up can visit it",
        Role::Side => "this tower has no slot off the way",
        _ if !rules.needs.is_empty() => "no way gets what it needs and then crosses it",
        _ if !crossings.is_empty() && crossings.iter().all(|it| it.needs != Kit::default()) => {
            "it can only be crossed with a key or dynamite from another room, and no way brings that"
        }
        _ if plan.is_counting && !crossings.is_empty() => {
            "no way through it is sure to gather the gems and reach the exit in time"
        }
        _ if variant.extent != Extent::ONE => BIG_ROOMS,
        Role::Start => "no way up begins at its player",
        Role::Exit => "no way up ends at its exit",
        Role::Path => "no way up crosses it",
    };
    let warning = warning.note(reason);
    let warning = if plan.reachable_side_rooms { warning.note(BRANCHES) } else { warning };
    warning.hint("change its role, rules or openings, or give it `weight = 0`")
}
