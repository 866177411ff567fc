//! The inert CEs that the library and the unfinished tower are made of.
//!
//! A stand-in does not fall, move or make a sound, and a read head can pass it even if it stands for
//! steel. Those in the library have the value 0 and those written
//! have 1, so one subtraction wakes the tower and leaves the library as it is.

use super::builder::Builder;
use super::part::{LIMIT, Operand, Part, SCORE, VALUE, when, when_other};
use super::starts::{self, Samples};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::model::element::{Element, Property};
use crate::model::level::Event::{Touching, ValueChanges, ValueGetsZero};
use crate::model::level::{Action, ActionKind, Argument, CustomElement, Level, Operator, Page};
use crate::model::sorted::{Order, VecMap, VecSet};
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
    let name =
        custom.description.as_ref()?.strip_prefix(DORMANT).filter(|_| custom.use_last_value)?;
    match custom.pages.iter().rfind(|page| page.can_change)?.target {
        Element::CURRENT_CE_SCORE => Some(Element::from_token(name).unwrap_or(CHANCE)),
        target => Some(target),
    }
}

/// A weighted stand-in has two pages for each choice, and two more.
const MOST_CHOICES: usize = (CustomElement::MAX_PAGES - 2) / 2;

/// Each kind of cell among `cells`, in the order in which they wake. Those that look around when they
/// start come after the others, and the player comes last, into a finished tower.
pub(super) fn kinds<'a>(
    level: &Level,
    cells: impl Iterator<Item = &'a Cell>,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<&'a Fill>, Error> {
    let mut firsts: VecMap<&Fill, &Cell> = VecMap::new();
    for cell in cells {
        firsts.entry(&cell.fill).or_insert(cell);
    }
    let mut kinds = Vec::from_iter(firsts.keys().copied());
    let drawn = drawn(&kinds);
    for Cell { fill, span, .. } in firsts.into_values() {
        diagnostics.keep(check(level, fill, &drawn).map_err(|it| it.maybe_at(span.as_ref())));
    }
    kinds.order_by_key(|fill| {
        let outcomes = Vec::from_iter(fill.choices().flat_map(|it| level.outcomes(it)));
        let late = outcomes.iter().any(|&it| starts::looks_around(level, it));
        let is_belt = outcomes.iter().any(|it| it.has(Property::Belt));
        (fill.is_player(), late, is_belt, late && outcomes.len() == 1)
    });
    diagnostics.check().map(|()| kinds)
}

/// The elements and groups that `kinds` name.
pub(super) fn drawn(kinds: &[&Fill]) -> VecSet<Element> {
    kinds.iter().flat_map(|fill| fill.choices()).collect()
}

pub(super) fn define(
    builder: &mut Builder<'_>,
    fill: &Fill,
    samples: &Samples,
    looks: Looks,
) -> Element {
    let (part, look) = match fill {
        Fill::One(element) => plain(builder, *element, samples),
        Fill::Weighted(choices) => (weighted(builder, choices, samples), CHANCE),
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

/// A stand-in for `element`, which inherits twice the value that the stand-in was written with.
pub(super) fn tagged(builder: &mut Builder<'_>, element: Element) -> Element {
    let (at_wake, name) = (builder.at_wake(), starts::name(builder.level, element));
    (builder.new_part(&format!("{DORMANT}{name}")).looks_like(Element::STEELWALL).keeps_value())
        .run(at_wake, [VALUE.times(2)])
        .page(when(ValueChanges).change_to(element))
        .id()
}

/// Also returns what `element` looks like.
fn plain<'a>(
    builder: &'a mut Builder<'_>,
    element: Element,
    samples: &Samples,
) -> (Part<'a>, Element) {
    let (own, name) = (builder.level.custom(element), starts::name(builder.level, element));
    // Showing a group would draw one of its members.
    let look = own.and_then(|own| own.graphic.get()).unwrap_or(element);
    let look = if look.is_group() { CHANCE } else { look };
    let form = samples.form(element);
    let mut wake =
        when(ValueGetsZero).change_to(form.map_or(element, |_| Element::CURRENT_CE_SCORE));
    if starts::inherits_value(builder.level, element) {
        // It would inherit the stand-in's 0, where a cell in a level file starts with its own
        // value.
        wake = wake.run(Action::ce_value(Operator::Set, Argument::Target));
    }
    let (at_wake, must_be_deaf) =
        (builder.at_wake(), starts::hears_own_creation(builder.level, element));
    let part = builder.new_part(&format!("{DORMANT}{name}")).keeps_value();
    // A cell that has changed hears nothing for the rest of the frame.
    let count_down =
        if must_be_deaf { at_wake.clone().change_to(part.element) } else { at_wake.clone() };
    let part = part.run(at_wake, form.map(|number| SCORE.set(number)));
    (part.run(count_down, [VALUE.minus(LIMIT)]).page(wake), look)
}

/// Each cell draws a ticket as its value. The choices then take their shares off it in turn, and
/// the cell becomes the one that brings it to zero.
fn weighted<'a>(
    builder: &'a mut Builder<'_>,
    choices: &[(Element, u32)],
    samples: &Samples,
) -> Part<'a> {
    let at_wake = builder.at_wake();
    let mut part = (builder.new_part(&format!("{DORMANT}chance")).keeps_value())
        .run(at_wake.clone(), [VALUE.times(Operand::Random(1, LIMIT as u16))])
        .page(when(ValueGetsZero).change_to(Element::CURRENT_CE_SCORE));
    let mut weight_left: usize = choices.iter().map(|&(_, weight)| weight as usize).sum();
    let mut tickets_left = LIMIT;
    for (index, &(element, weight)) in choices.iter().enumerate().take(MOST_CHOICES) {
        let fair = (2 * tickets_left * weight as usize + weight_left) / (2 * weight_left);
        let share = fair.min(tickets_left.saturating_sub(choices.len() - 1 - index)).max(1);
        let number = samples.form(element).unwrap_or(element.index().into());
        part = part.run(at_wake.clone(), [SCORE.set(number), VALUE.minus(share)]);
        (weight_left, tickets_left) =
            (weight_left - weight as usize, tickets_left.saturating_sub(share));
    }
    part
}

fn check(level: &Level, fill: &Fill, drawn: &VecSet<Element>) -> Result<(), Diagnostic> {
    let choices = Vec::from_iter(fill.choices());
    if choices.len() > MOST_CHOICES {
        let count = choices.len();
        return Err(Diagnostic::error(format!(
            "this symbol has {count} choices, and the game can draw among {MOST_CHOICES}"
        ))
        .hint("put some of them into a `group`, which counts as one"));
    }
    starts::check(level, &choices, drawn)
}
