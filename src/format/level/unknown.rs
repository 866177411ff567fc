//! The fields that this crate keeps without reading them.

use super::tables::GENERAL;
use crate::diag::Diagnostics;
use crate::format::fields::{Raw, byte, long, word};
use crate::format::reader::Reader;
use crate::model::element::Element;
use crate::model::level::{Level, Settings, UnknownField};

/// Whether the field `tag`, of the level or of the element with the number `owner`, belongs to the
/// game's other engines.
pub(super) fn is_for_other_engines(owner: Option<u16>, tag: u8) -> bool {
    let Some(owner) = owner else {
        return (byte(14)..=byte(30)).contains(&tag)
            || tag == word(6)
            || (long(4)..=long(19)).contains(&tag);
    };
    let family = Element::from_number(owner).and_then(|it| it.token().split('_').next());
    matches!(family, Some("bdx" | "mm" | "df"))
}

/// The first field that may mean something to the game's own engine in a newer game: its element,
/// unless it is the level's, and its tag. An envelope's fields only shape its text.
pub(crate) fn unread_field(level: &Level) -> Option<(Option<Element>, u8)> {
    let Settings { unknown_info, unknown_by_element, .. } = &level.settings;
    let settings = (unknown_info.iter().map(|field| (None, field.tag)))
        .chain(unknown_by_element.iter().map(|(owner, field)| (Some(*owner), field.tag)))
        .filter(|&(owner, tag)| !is_for_other_engines(owner, tag))
        .map(|(owner, tag)| (owner.and_then(Element::from_number), tag));
    let customs = Element::customs().zip(level.customs.iter()).flat_map(|(owner, custom)| {
        let of_pages = custom.pages.iter().flat_map(|page| &page.unknown);
        custom.unknown.iter().chain(of_pages).map(move |field| (Some(owner), field.tag))
    });
    let groups = (Element::groups().zip(level.groups.iter()))
        .flat_map(|(owner, group)| group.unknown.iter().map(move |it| (Some(owner), it.tag)));
    let empties = level.empty_spaces.iter().flat_map(|empty| &empty.unknown);
    let empties = empties.map(|field| (Some(Element::EMPTY_SPACE), field.tag));
    settings.chain(customs).chain(groups).chain(empties).next()
}

/// Adds a field that a text gives by its number. The release that printed it may not have known it.
pub(crate) fn add_general_field(settings: &mut Settings, field: UnknownField) {
    let raw = Raw { tag: field.tag, value: Reader::new(&field.bytes, "") };
    if !raw.apply(GENERAL, settings, &mut Diagnostics::new()) {
        settings.unknown_info.push(field);
    }
}
