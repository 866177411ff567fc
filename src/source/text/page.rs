//! A change page as a sentence: its causes, a colon, and its effects.

use enumset::EnumSet;

use super::names::Names;
use super::value::{Value, member, member_words, page_index, page_numbers};
use super::{Resolver, Result, action};
use crate::diag::Diagnostic;
use crate::model::element::Element;
use crate::model::grid::Direction;
use crate::model::level::{
    ActionKind, Choice, Content, DelayUnit, Event, EventKind, Page, PageSet, Player, RandomRange,
    ReplaceRule,
};
use crate::source::syntax::Cursor;

fn events_of(set: EnumSet<Event>, kinds: &[EventKind]) -> impl Iterator<Item = Event> {
    kinds.iter().flat_map(move |&kind| set.iter().filter(move |event| event.kind() == kind))
}

const EVENT_KINDS: &[EventKind] = &[EventKind::Direct, EventKind::Indirect];

/// The sentence for `page`, and the page that parsing the sentence gives. The latter lacks the
/// values of switched-off options, which the editor keeps but the game ignores.
pub(super) fn sentence(page: &Page, names: &Names) -> (String, Page) {
    let mut said = Page::default();
    let causes = print_causes(page, &mut said, names);
    let effects = print_effects(page, &mut said, names);
    (format!("{causes}: {effects}"), said)
}

fn print_causes(page: &Page, said: &mut Page, names: &Names) -> String {
    let mut causes = Vec::new();
    if page.events.contains(Event::Delay) {
        said.events |= Event::Delay;
        (said.delay, said.delay_unit) = (page.delay, page.delay_unit);
        let unit = page.delay_unit.print(names);
        let unit =
            if page.delay == RandomRange::fixed(1) { unit.trim_end_matches('s') } else { &unit };
        causes.push(format!("after {} {unit}", page.delay.print(names)));
    }
    for event in events_of(page.events, EVENT_KINDS) {
        *said = said.clone().when(event);
        causes.push(format!("when {}", event.words()));
        if event.kind() == EventKind::Indirect {
            said.trigger = page.trigger;
            causes
                .last_mut()
                .into_iter()
                .for_each(|cause| cause.extend([" ", names.get(page.trigger)]));
        }
    }
    let mut text = if causes.is_empty() { "never".to_owned() } else { causes.join(" or ") };
    if page.trigger_sides != said.trigger_sides && !page.trigger_sides.is_empty() {
        said.trigger_sides = page.trigger_sides;
        text += &format!(" at {} side", member_words(page.trigger_sides).join("/"));
    }
    if page.trigger_players != said.trigger_players && !page.trigger_players.is_empty() {
        said.trigger_players = page.trigger_players;
        text += &format!(" for player {}", member_words(page.trigger_players).join("/"));
    }
    if page.trigger_pages != PageSet::ANY && page.trigger_pages.iter().next().is_some() {
        said.trigger_pages = page.trigger_pages;
        text += &format!(" by page {}", page_numbers(page.trigger_pages).join("/"));
    }
    text
}

fn print_effects(page: &Page, said: &mut Page, names: &Names) -> String {
    let mut effects = Vec::new();
    said.can_change = page.can_change;
    if page.can_change && page.explode {
        said.explode = true;
        effects.push("explode".to_owned());
    } else if page.can_change && page.use_content {
        *said = said.clone().change_area(page.content, page.replace);
        let mut text = format!("change area to {}", page.content.print(names));
        if page.replace != ReplaceRule::Empty {
            text += &format!(" replacing {}", page.replace.print(names));
        }
        if page.only_if_complete {
            said.only_if_complete = true;
            text += " only if complete";
        }
        if page.use_random_percent {
            (said.use_random_percent, said.random_percent) = (true, page.random_percent);
            text += &format!(" with chance {}%", page.random_percent);
        }
        effects.push(text);
    } else if page.can_change {
        said.target = page.target;
        effects.push(format!("change to {}", names.get(page.target)));
    }
    if page.has_action {
        (said.has_action, said.action) = (true, page.action);
        if action::names_element(page.action) {
            said.action_element = page.action_element;
        }
        effects.push(action::print(page.action, Some(names.get(page.action_element))));
    }
    if effects.is_empty() { "nothing".to_owned() } else { effects.join(", ") }
}

/// Whether a sentence comes next.
pub(super) fn starts(cursor: &Cursor<'_>) -> bool {
    ["when", "after", "never"].iter().any(|word| cursor.clone().eat(word))
}

pub(super) fn parse(cursor: &mut Cursor<'_>, resolve: Resolver<'_>) -> Result<Page> {
    let mut page = Page::default();
    if !cursor.eat("never") {
        loop {
            page = cause(page, cursor, resolve)?;
            if !cursor.eat("or") {
                break;
            }
        }
    }
    while !cursor.eat(":") {
        condition(&mut page, cursor)?;
    }
    if !cursor.eat("nothing") {
        cursor.list(|cursor| effect(&mut page, cursor, resolve))?;
    }
    cursor.finish().map_err(|error| error.hint("put a comma between a change and an action"))?;
    Ok(page)
}

fn cause(mut page: Page, cursor: &mut Cursor<'_>, resolve: Resolver<'_>) -> Result<Page> {
    let start = cursor.span();
    let one_only = |what| {
        Diagnostic::error(format!("a page has only one {what}"))
            .at(&start)
            .hint("write a second sentence")
    };
    if cursor.eat("after") {
        if page.events.contains(Event::Delay) {
            return Err(one_only("delay"));
        }
        page.delay = RandomRange::parse(cursor, resolve)?;
        page.delay_unit = match () {
            () if cursor.eat("frame") => DelayUnit::Frames,
            () if cursor.eat("second") => DelayUnit::Seconds,
            () => DelayUnit::parse(cursor, resolve)?,
        };
        return Ok(page.when(Event::Delay));
    }
    cursor.eat("when");
    let options: Vec<_> =
        events_of(EnumSet::all(), EVENT_KINDS).map(|event| (event.words(), event)).collect();
    let event = cursor.one_of("an event", &options)?;
    if event.kind() == EventKind::Indirect {
        let trigger = if cursor.eat("any element") {
            Element::ANY_ELEMENT
        } else {
            Element::parse(cursor, resolve)?
        };
        if page.events.contains(Event::ByOtherAction) && trigger != page.trigger {
            return Err(one_only("trigger element"));
        }
        page.trigger = trigger;
    }
    Ok(page.when(event))
}

fn condition(page: &mut Page, cursor: &mut Cursor<'_>) -> Result<()> {
    if cursor.eat("at") {
        page.trigger_sides = alternatives(cursor, member::<Direction>)?;
        cursor.expect("side")?;
    } else if cursor.eat("for player") {
        page.trigger_players = alternatives(cursor, member::<Player>)?;
    } else if cursor.eat("by page") {
        page.trigger_pages = alternatives(cursor, page_index)?;
    } else {
        return Err(cursor.expected("`:`").hint("events are joined by `or`, and may be narrowed by `at left side`, `for player 1` or `by page 2`"));
    }
    Ok(())
}

/// `a/b/c`.
fn alternatives<T, C: FromIterator<T>>(
    cursor: &mut Cursor<'_>,
    item: fn(&mut Cursor<'_>) -> Result<T>,
) -> Result<C> {
    let mut items = vec![item(cursor)?];
    while cursor.eat("/") {
        items.push(item(cursor)?);
    }
    Ok(items.into_iter().collect())
}

#[derive(Clone, Copy)]
enum Change {
    Cell,
    Area,
    Explosion,
}

fn effect(page: &mut Page, cursor: &mut Cursor<'_>, resolve: Resolver<'_>) -> Result<()> {
    let is_action = action::starts(cursor);
    let (said_before, what) =
        if is_action { (&mut page.has_action, "action") } else { (&mut page.can_change, "change") };
    let start = cursor.span();
    let repeated = std::mem::replace(said_before, true);
    if is_action {
        let (action, element) = action::parse(cursor, resolve)?;
        (page.action, page.action_element) = (action, element.unwrap_or_default());
    } else {
        change(page, cursor, resolve)?;
    }
    match repeated {
        true => Err(Diagnostic::error(format!("a page has only one {what}"))
            .at(&start)
            .hint("write a second sentence with the same causes")),
        false => Ok(()),
    }
}

fn change(page: &mut Page, cursor: &mut Cursor<'_>, resolve: Resolver<'_>) -> Result<()> {
    let changes = [
        ("change to", Change::Cell),
        ("change area to", Change::Area),
        ("explode", Change::Explosion),
    ];
    // Actions are listed only so that a misspelt one gets its hint.
    let actions = ActionKind::NAMED.iter().map(|&(_, words)| (words, Change::Cell));
    let effects: Vec<_> = changes.into_iter().chain(actions).collect();
    let change = cursor.one_of("a change or an action", &effects)?;
    match change {
        Change::Cell => page.target = Element::parse(cursor, resolve)?,
        Change::Explosion => page.explode = true,
        Change::Area => {
            page.use_content = true;
            page.content = Content::parse(cursor, resolve)?;
            area_options(page, cursor, resolve)?;
        }
    }
    Ok(())
}

fn area_options(page: &mut Page, cursor: &mut Cursor<'_>, resolve: Resolver<'_>) -> Result<()> {
    loop {
        if cursor.eat("replacing") {
            page.replace = ReplaceRule::parse(cursor, resolve)?;
        } else if cursor.eat("only if complete") {
            page.only_if_complete = true;
        } else if cursor.eat("with chance") {
            (page.use_random_percent, page.random_percent) = (true, u8::parse(cursor, resolve)?);
            cursor.expect("%")?;
        } else {
            return Ok(());
        }
    }
}
