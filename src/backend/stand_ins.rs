//! The inert CEs that the library and the unfinished tower are made of.
//!
//! A stand-in looks like its element, but does not fall, move or make a sound, and a read head can
//! pass it even if it stands for steel. Those in the library have the value 0 and those written
//! have 1, so one subtraction wakes the tower and leaves the library as it is.

use std::collections::BTreeMap;

use super::builder::Builder;
use super::part::{NONE, Operand, SCORE, VALUE, when};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::layout::tower::Variant;
use crate::model::element::{Element, Property};
use crate::model::level::Event::ValueGetsZero;
use crate::model::level::{Action, Argument, CustomElement, Operator};
use crate::source::chunk::{Cell, Fill};

/// A weighted stand-in has two pages for each choice, and two more.
const MOST_CHOICES: usize = (CustomElement::MAX_PAGES - 2) / 2;

pub(super) fn define(
    builder: &mut Builder<'_>,
    variants: &[Variant],
    diagnostics: &mut Diagnostics,
) -> Result<BTreeMap<Fill, Element>, Error> {
    // They wake in the order of their numbers, so the player comes last, into a finished tower.
    let mut firsts: BTreeMap<(bool, &Fill), &Cell> = BTreeMap::new();
    for cell in variants.iter().flat_map(|variant| variant.chunk.cells.cells()) {
        firsts.entry((cell.fill.is_player(), &cell.fill)).or_insert(cell);
    }
    let mut stand_ins = BTreeMap::new();
    for cell in firsts.into_values() {
        diagnostics.extend(faults(cell).map(|fault| fault.maybe_at(cell.span.as_ref())));
        let stand_in = match &cell.fill {
            Fill::One(element) => plain(builder, *element),
            Fill::Weighted(choices) => weighted(builder, choices),
        };
        stand_ins.insert(cell.fill.clone(), stand_in);
    }
    diagnostics.check().map(|()| stand_ins)
}

fn plain(builder: &mut Builder<'_>, element: Element) -> Element {
    let own = builder.level.custom(element);
    let name = own.and_then(|own| own.description.clone()).unwrap_or_else(|| element.to_string());
    let look = own.and_then(|own| own.graphic.get()).unwrap_or(element);
    let mut wake = when(ValueGetsZero).change_to(element);
    if own.is_some_and(|own| own.use_last_value) {
        // It would inherit the stand-in's 0, where a cell in a level file starts with its own
        // value.
        wake = wake.run(Action::ce_value(Operator::Set, Argument::Target));
    }
    let at_wake = builder.at_wake();
    (builder.new_part(&format!("dormant {name}")).looks_like(look).keeps_value())
        .run(at_wake, [VALUE.minus(1)])
        .page(wake)
        .id()
}

/// Each cell draws a ticket as its value. The choices then take their shares off it in turn, and
/// the cell becomes the one that brings it to zero.
fn weighted(builder: &mut Builder<'_>, choices: &[(Element, u32)]) -> Element {
    let at_wake = builder.at_wake();
    let mut part =
        (builder.new_part("dormant chance").looks_like(Element::CHAR_QUESTION).keeps_value())
            .run(at_wake.clone(), [VALUE.times(Operand::Random(1, NONE as u16))])
            .page(when(ValueGetsZero).change_to(Element::CURRENT_CE_SCORE));
    let mut weight_left: usize = choices.iter().map(|&(_, weight)| weight as usize).sum();
    let mut tickets_left = NONE;
    for (index, &(element, weight)) in choices.iter().enumerate().take(MOST_CHOICES) {
        let fair = (2 * tickets_left * weight as usize + weight_left) / (2 * weight_left);
        let share = fair.min(tickets_left.saturating_sub(choices.len() - 1 - index)).max(1);
        part = part.run(at_wake.clone(), [SCORE.set(element.index()), VALUE.minus(share)]);
        (weight_left, tickets_left) =
            (weight_left - weight as usize, tickets_left.saturating_sub(share));
    }
    part.id()
}

fn faults(cell: &Cell) -> impl Iterator<Item = Diagnostic> {
    let count = cell.fill.choices().count();
    let too_many = (count > MOST_CHOICES).then(|| {
        Diagnostic::error(format!(
            "this symbol has {count} choices, and the game can draw among {MOST_CHOICES}"
        ))
        .hint("put some of them into a `group`, which counts as one")
    });
    let inert = cell.fill.choices().filter(|&element| acts_only_at_start(element)).map(|element| {
        Diagnostic::warning(format!("`{element}` does not switch anything on when it is copied"))
            .note("the game looks at a switch's position only when a level starts")
            .hint("let the player throw it, or use copier = \"baked\"")
    });
    too_many.into_iter().chain(inert)
}

fn acts_only_at_start(element: Element) -> bool {
    // A belt's switch is in the middle if it is its own mirror image.
    element == Element::LIGHT_SWITCH_ACTIVE
        || (element.has(Property::BeltSwitch) && element.mirrored() != element)
}
