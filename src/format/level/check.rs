//! Whether a level fits into a file that the game of its stamp can load.

use std::fmt::Display;

use super::tables::*;
use crate::diag::Diagnostic;
use crate::format::fields::{Field, fixed_width};
use crate::format::latin1::is_storable;
use crate::model::element::{Element, Property};
use crate::model::level::{
    CustomElement, Envelope, Group, Level, PlayerSettings, Settings, UnknownField, Version,
};

type Result = std::result::Result<(), Diagnostic>;

/// The first game with the elements from `bdx_empty_space` on.
const BOULDER_DASH_ENGINE: Version = Version::new(4, 4, 0, 0);

/// A run of tagged fields, in which each tag has one meaning.
#[derive(Clone, Copy)]
pub(crate) enum Section {
    General,
    OfElement(u16),
    Envelope,
    Custom,
    Page,
    Group,
    Empty,
}

/// Whether `tag` has a meaning in `section`, so that it cannot be an unknown field's.
pub(crate) fn is_known_field(section: Section, tag: u8) -> bool {
    fn has<T>(table: &[Field<T>], tag: u8) -> bool {
        table.iter().any(|field| field.tag == tag)
    }
    match section {
        Section::General => [WIDTH, HEIGHT].contains(&tag) || has(ALWAYS, tag) || has(GENERAL, tag),
        Section::OfElement(number) => {
            BY_ELEMENT.iter().any(|(element, table)| element.number() == number && has(table, tag))
                || (Element::PLAYERS.map(Element::number).contains(&number) && has(PLAYER, tag))
        }
        Section::Envelope => has(ENVELOPE, tag),
        Section::Custom => tag == PAGE_COUNT || has(CUSTOM, tag),
        Section::Page => tag == PAGE_INDEX || has(PAGE, tag),
        Section::Group => has(GROUP, tag),
        Section::Empty => has(EMPTY, tag),
    }
}

pub(crate) fn is_known_chunk(name: [u8; 4]) -> bool {
    CHUNKS.contains(&name)
}

pub(super) fn check(level: &Level) -> Result {
    let (size, most) = (level.map.size(), Level::MAX_SIZE);
    if !(1..=most.width).contains(&size.width) || !(1..=most.height).contains(&size.height) {
        return Err(Diagnostic::error(format!(
            "the map is {size}, but a level's is 1 × 1 to {most}"
        )));
    }
    text("the level's name", &level.name, Level::MAX_NAME_LENGTH)?;
    text("the level's author", &level.author, Level::MAX_NAME_LENGTH)?;
    if level.game_version <= super::compat::OLD_EVENTS && level.defined_customs().next().is_some() {
        let version = level.game_version;
        return Err(Diagnostic::error(format!(
            "the game would renumber the events in a level of version {version}"
        ))
        .hint(format!("upgrade it to game version {}", Version::REFERENCE)));
    }
    elements(level)?;
    settings(&level.settings)?;
    for (element, envelope) in Element::envelopes().zip(&level.envelopes) {
        let stored = super::envelope::as_stored(envelope, level.game_version);
        text(format_args!("the text of `{element}`"), &stored, Envelope::MAX_LENGTH)?;
        unknown(Section::Envelope, &envelope.unknown)?;
    }
    for (element, custom) in level.defined_customs() {
        description(element, custom.description.as_deref())?;
        count(
            format_args!("change pages in `{element}`"),
            custom.pages.len(),
            CustomElement::MAX_PAGES,
        )?;
        if let Some(property) = (custom.properties - Property::storable()).iter().next() {
            return Err(Diagnostic::error(format!(
                "`{element}` cannot store the property `{property}`"
            )));
        }
        unknown(Section::Custom, &custom.unknown)?;
        custom.pages.iter().try_for_each(|page| unknown(Section::Page, &page.unknown))?;
    }
    for (element, group) in level.defined_groups() {
        description(element, group.description.as_deref())?;
        count(format_args!("members in `{element}`"), group.members.len(), Group::MAX_MEMBERS)?;
        unknown(Section::Group, &group.unknown)?;
    }
    level.empty_spaces.iter().try_for_each(|empty| unknown(Section::Empty, &empty.unknown))?;
    match level.unknown.iter().find(|chunk| is_known_chunk(chunk.name)) {
        Some(chunk) => Err(Diagnostic::error(format!(
            "chunk {} is not an unknown one",
            chunk.name.escape_ascii()
        ))),
        None => Ok(()),
    }
}

fn elements(level: &Level) -> Result {
    let version = level.game_version;
    let too_new = |element| version < BOULDER_DASH_ENGINE && element >= Element::BDX_EMPTY_SPACE;
    let Some(element) = level.elements().find(|&element| element.is_runtime() || too_new(element))
    else {
        return Ok(());
    };
    let place = level.map.iter().find(|(_, cell)| **cell == element);
    let place = place.map_or(String::new(), |(pos, _)| format!(" at {pos}"));
    Err(if element.is_runtime() {
        Diagnostic::error(format!(
            "`{element}`{place} exists only during play, so no level can hold it"
        ))
        .hint("use the element that turns into it")
    } else {
        Diagnostic::error(format!("game version {version} does not have `{element}`{place}"))
            .hint(format!("use another element, or a level of version {}", Version::REFERENCE))
    })
}

fn settings(settings: &Settings) -> Result {
    count("yamyam contents", settings.yamyam_contents.len(), Settings::MAX_CONTENTS)?;
    count("magic ball contents", settings.ball_contents.len(), Settings::MAX_CONTENTS)?;
    count("android clones", settings.android_clones.len(), Settings::MAX_ANDROID_CLONES)?;
    count("gray ball contents", settings.mm_ball_contents.len(), Settings::MAX_MM_BALL_CONTENTS)?;
    for player in &settings.players {
        count("elements in an inventory", player.inventory.len(), PlayerSettings::MAX_INVENTORY)?;
    }
    unknown(Section::General, &settings.unknown_info)?;
    (settings.unknown_by_element.iter()).try_for_each(|(number, field)| {
        unknown(Section::OfElement(*number), std::slice::from_ref(field))
    })
}

fn description(element: Element, description: Option<&str>) -> Result {
    let description = description.unwrap_or_default();
    text(format_args!("the description of `{element}`"), description, Level::MAX_NAME_LENGTH)
}

fn text(what: impl Display, text: &str, most: usize) -> Result {
    if let Some(c) = text.chars().find(|&c| !is_storable(c)) {
        let message = format!("{what} contains `{}`, which the game cannot show", c.escape_debug());
        return Err(Diagnostic::error(message).hint("use Latin-1 characters only"));
    }
    match text.chars().count() {
        length if length > most => {
            Err(Diagnostic::error(format!("{what} has {length} characters"))
                .hint(format!("shorten it to {most}")))
        }
        _ => Ok(()),
    }
}

fn count(what: impl Display, count: usize, most: usize) -> Result {
    match (1..=most).contains(&count) {
        true => Ok(()),
        false => Err(Diagnostic::error(format!("expected 1 to {most} {what}, found {count}"))),
    }
}

fn unknown(section: Section, fields: &[UnknownField]) -> Result {
    let fits = |UnknownField { tag, bytes }: &UnknownField| {
        !is_known_field(section, *tag)
            && fixed_width(*tag)
                .map_or(bytes.len() <= u16::MAX.into(), |width| bytes.len() == width)
    };
    match fields.iter().find(|field| !fits(field)) {
        Some(field) => Err(Diagnostic::error(format!(
            "unknown field {} has the tag of a known one, or the wrong length for its tag",
            field.tag
        ))),
        None => Ok(()),
    }
}
