//! The inert CEs that the library and the unfinished tower are made of.
//!
//! A stand-in does not fall, move or make a sound, and a read head can pass it even if it stands for
//! steel. Those in the library have the value 0 and those written
//! have 1, so one subtraction wakes the tower and leaves the library as it is.

use std::collections::BTreeMap;

use super::builder::Builder;
use super::part::{LIMIT, Operand, Part, SCORE, VALUE, when, when_other};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::model::element::{Element, Property};
use crate::model::grid::Grid;
use crate::model::level::Event::{Touching, ValueGetsZero};
use crate::model::level::{Action, ActionKind, Argument, CustomElement, Operator, Page};
use crate::source::chunk::{Cell, Fill};

/// What the name of every stand-in starts with.
const DORMANT: &str = "dormant ";

/// What a weighted cell is shown as.
const CHANCE: Element = Element::CHAR_QUESTION;

/// How stand-ins look. The main menu's preview shows a level as its file has it.
#[derive(Clone, Copy)]
pub(super) enum Looks {
    /// Like their elements, for a player who chooses among the chunks.
    Plain,
    Steel,
    /// Like steel, until this element has touched one of their kind.
    SteelUntil(Element),
}

/// The element that `custom` stands in for, if it is a stand-in.
pub(crate) fn stands_for(custom: &CustomElement) -> Option<Element> {
    custom
        .description
        .as_ref()
        .filter(|name| name.starts_with(DORMANT) && custom.use_last_value)?;
    let target = custom.pages.iter().find(|page| page.can_change)?.target;
    Some(if target == Element::CURRENT_CE_SCORE { CHANCE } else { target })
}

/// A weighted stand-in has two pages for each choice, and two more.
const MOST_CHOICES: usize = (CustomElement::MAX_PAGES - 2) / 2;

/// The first cell of each kind in `pieces`. Stand-ins wake in this order, so the player comes last,
/// into a finished tower.
pub(super) fn kinds<'a>(
    pieces: &[&'a Grid<Cell>],
    diagnostics: &mut Diagnostics,
) -> Result<Vec<&'a Fill>, Error> {
    let mut firsts: BTreeMap<(bool, &Fill), &Cell> = BTreeMap::new();
    for cell in pieces.iter().flat_map(|piece| piece.cells()) {
        firsts.entry((cell.fill.is_player(), &cell.fill)).or_insert(cell);
    }
    for cell in firsts.values() {
        diagnostics.extend(faults(cell).map(|fault| fault.maybe_at(cell.span.as_ref())));
    }
    diagnostics.check().map(|()| firsts.into_keys().map(|(_, fill)| fill).collect())
}

pub(super) fn define(builder: &mut Builder<'_>, fill: &Fill, looks: Looks) -> Element {
    let (part, look) = match fill {
        Fill::One(element) => plain(builder, *element),
        Fill::Weighted(choices) => (weighted(builder, choices), CHANCE),
    };
    match looks {
        Looks::Plain => part.looks_like(look),
        Looks::SteelUntil(toucher) if part.custom.pages.len() < CustomElement::MAX_PAGES => {
            let show =
                Action::new(ActionKind::SetCeArtwork, Operator::Set, Argument::ActionElement);
            let page = Page { action_element: look, ..when_other(Touching, toucher).run(show) };
            part.looks_like(Element::STEELWALL).page(page)
        }
        Looks::Steel | Looks::SteelUntil(_) => part.looks_like(Element::STEELWALL),
    }
    .id()
}

/// Also returns what `element` looks like.
fn plain<'a>(builder: &'a mut Builder<'_>, element: Element) -> (Part<'a>, Element) {
    let own = builder.level.custom(element);
    let name = own.and_then(|own| own.description.clone()).unwrap_or_else(|| element.to_string());
    // Showing a group would draw one of its members.
    let look = own.and_then(|own| own.graphic.get()).unwrap_or(element);
    let look = if look.is_group() { CHANCE } else { look };
    let mut wake = when(ValueGetsZero).change_to(element);
    if own.is_some_and(|own| own.use_last_value) {
        // It would inherit the stand-in's 0, where a cell in a level file starts with its own
        // value.
        wake = wake.run(Action::ce_value(Operator::Set, Argument::Target));
    }
    let at_wake = builder.at_wake();
    let part = builder.new_part(&format!("{DORMANT}{name}")).keeps_value();
    (part.run(at_wake, [VALUE.minus(1)]).page(wake), look)
}

/// Each cell draws a ticket as its value. The choices then take their shares off it in turn, and
/// the cell becomes the one that brings it to zero.
fn weighted<'a>(builder: &'a mut Builder<'_>, choices: &[(Element, u32)]) -> Part<'a> {
    let at_wake = builder.at_wake();
    let mut part = (builder.new_part(&format!("{DORMANT}chance")).keeps_value())
        .run(at_wake.clone(), [VALUE.times(Operand::Random(1, LIMIT as u16))])
        .page(when(ValueGetsZero).change_to(Element::CURRENT_CE_SCORE));
    let mut weight_left: usize = choices.iter().map(|&(_, weight)| weight as usize).sum();
    let mut tickets_left = LIMIT;
    for (index, &(element, weight)) in choices.iter().enumerate().take(MOST_CHOICES) {
        let fair = (2 * tickets_left * weight as usize + weight_left) / (2 * weight_left);
        let share = fair.min(tickets_left.saturating_sub(choices.len() - 1 - index)).max(1);
        part = part.run(at_wake.clone(), [SCORE.set(element.index()), VALUE.minus(share)]);
        (weight_left, tickets_left) =
            (weight_left - weight as usize, tickets_left.saturating_sub(share));
    }
    part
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
