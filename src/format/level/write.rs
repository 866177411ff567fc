//! A level to the chunks of file version 3.0.

use super::tables::*;
use super::{check, compat, envelope};
use crate::diag::Diagnostic;
use crate::format::container::{Append, FILE_3_0, Writer};
use crate::format::fields::{
    Field, Value, write_bytes, write_changed, write_number, write_unknown,
};
use crate::format::kind::FileKind;
use crate::format::latin1;
use crate::model::element::Element;
use crate::model::level::{CustomElement, EmptySpace, Envelope, Extensible, Level, Settings};

/// The bytes of `level` in the current file version, under its own stamp.
///
/// A level that uses a template still gets its CEs and groups, which the game falls back on if
/// the template is missing.
///
/// # Errors
/// If a text or a list is too long, or the game of the level's stamp lacks one of its elements.
pub fn write_level(level: &Level) -> Result<Vec<u8>, Diagnostic> {
    check::check(level)?;
    let renumbered = compat::as_stored(level);
    let level = renumbered.as_ref().unwrap_or(level);

    let mut file = Writer::new(FileKind::Level, FILE_3_0, level.game_version);
    if let Some(date) = level.date {
        file.chunk(DATE, |out| {
            out.u16(date.year);
            out.u8(date.month);
            out.u8(date.day);
        });
    }
    for (name, text) in [(NAME, &level.name), (AUTH, &level.author)] {
        let mut bytes = latin1::encode(text);
        bytes.resize(Level::MAX_NAME_LENGTH, 0);
        file.chunk(name, |out| out.extend(bytes));
    }
    file.chunk(INFO, |out| info(out, level));
    file.chunk(BODY, |out| level.map.cells().iter().for_each(|cell| out.u16(cell.number())));
    // The game reads one field from a chunk before it looks at the size, so none may be empty.
    let fields = by_element(&level.settings);
    if !fields.is_empty() {
        file.chunk(ELEM, |out| out.extend(fields));
    }
    definitions(&mut file, level);
    Ok(file.finish(&level.unknown))
}

fn info(out: &mut Vec<u8>, level: &Level) {
    let (settings, size) = (&level.settings, level.map.size());
    write_number(out, WIDTH, size.width as u32);
    write_number(out, HEIGHT, size.height as u32);
    for field in ALWAYS {
        if let Value::Number(number) = (field.get)(settings) {
            write_number(out, field.tag, number);
        }
    }
    write_changed(out, None, GENERAL, settings, &Settings::default());
    write_unknown(out, &settings.unknown_info);
}

fn by_element(settings: &Settings) -> Vec<u8> {
    let (mut out, default) = (Vec::new(), Settings::default());
    for (element, table) in BY_ELEMENT {
        write_changed(&mut out, Some(*element), table, settings, &default);
    }
    for (at, element) in Element::PLAYERS.into_iter().enumerate() {
        write_changed(&mut out, Some(element), PLAYER, &settings.players[at], &default.players[at]);
    }
    for (number, field) in &settings.unknown_by_element {
        out.u16(*number);
        write_bytes(&mut out, field.tag, &field.bytes);
    }
    out
}

fn definitions(file: &mut Writer, level: &Level) {
    let mut define = |name, element: Element, write: &dyn Fn(&mut Vec<u8>)| {
        file.chunk(name, |out| {
            out.u16(element.number());
            write(out);
        });
    };
    let default = Envelope::default();
    for (element, note) in
        Element::envelopes().zip(&level.envelopes).filter(|(_, it)| **it != default)
    {
        let stored =
            Envelope { text: envelope::as_stored(note, level.game_version), ..note.clone() };
        define(NOTE, element, &|out| fields(out, ENVELOPE, &stored));
    }
    for (element, definition) in level.defined_customs() {
        define(CUSX, element, &|out| custom(out, definition));
    }
    for (element, group) in level.defined_groups() {
        define(GRPX, element, &|out| fields(out, GROUP, group));
    }
    let default = EmptySpace::default();
    for (element, empty) in
        Element::empty_spaces().zip(&level.empty_spaces).filter(|(_, it)| **it != default)
    {
        define(EMPX, element, &|out| fields(out, EMPTY, empty));
    }
}

fn custom(out: &mut Vec<u8>, custom: &CustomElement) {
    fields(out, CUSTOM, custom);
    write_number(out, PAGE_COUNT, custom.pages.len() as u32);
    for (index, page) in (0..).zip(&custom.pages) {
        write_number(out, PAGE_INDEX, index);
        fields(out, PAGE, page);
    }
}

/// The fields in which `owner` is not at its default, and then its unknown ones.
fn fields<T: Default + Extensible>(out: &mut Vec<u8>, table: &[Field<T>], owner: &T) {
    write_changed(out, None, table, owner, &T::default());
    write_unknown(out, owner.unknown());
}
