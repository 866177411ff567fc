//! Fields and chunks that only a newer game or another engine understands, as hexadecimal bytes.

use super::Result;
use super::value::quoted;
use crate::diag::Diagnostic;
use crate::format::{Section, fixed_width, is_known_chunk, is_known_field};
use crate::model::element::Element;
use crate::model::level::{UnknownChunk, UnknownField};
use crate::source::syntax::Cursor;

pub(super) const FIELD: &str = "unknown field";
pub(super) const CHUNK: &str = "unknown chunk";

/// The tags of the check boxes that came with game 4.4.2, or will come after it.
const NEWER_SETTINGS: std::ops::Range<u8> = 31..64;

pub(super) fn print_field(field: &UnknownField) -> String {
    format!("{FIELD} {} = {}", field.tag, hex(&field.bytes))
}

pub(super) fn print_element_field((number, field): &(u16, UnknownField)) -> String {
    let owner =
        Element::from_number(*number).map_or_else(|| number.to_string(), |it| it.to_string());
    format!("{FIELD} {} of {owner} = {}", field.tag, hex(&field.bytes))
}

pub(super) fn print_chunk(chunk: &UnknownChunk) -> String {
    let name: String = chunk.name.into_iter().map(char::from).collect();
    format!("{CHUNK} {} = {}", quoted(&name), hex(&chunk.bytes))
}

fn hex(bytes: &[u8]) -> String {
    format!("\"{}\"", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
}

/// Reads what follows [`FIELD`]. Among the settings, that may name the number of an element.
pub(super) fn parse_field(
    cursor: &mut Cursor<'_>,
    section: Section,
) -> Result<(Option<u16>, UnknownField)> {
    let start = cursor.span();
    let tag = cursor.number(0..=u8::MAX)?;
    let owner = (matches!(section, Section::General) && cursor.eat("of"))
        .then(|| owner(cursor))
        .transpose()?;
    let section = owner.map_or(section, Section::OfElement);
    // A setting may have got its key since the text was printed.
    let is_setting = matches!(section, Section::General) && NEWER_SETTINGS.contains(&tag);
    if is_known_field(section, tag) && !is_setting {
        return Err(Diagnostic::error(format!("field {tag} is a known one"))
            .at(&start)
            .hint("set it by its key"));
    }
    let bytes = bytes(cursor)?;
    let lengths = fixed_width(tag).map_or(0..=u16::MAX.into(), |width| width..=width);
    if !lengths.contains(&bytes.len()) {
        let message = format!("field {tag} holds {} bytes, not {}", lengths.end(), bytes.len());
        return Err(Diagnostic::error(message).at(&start));
    }
    Ok((owner, UnknownField { tag, bytes }))
}

fn owner(cursor: &mut Cursor<'_>) -> Result<u16> {
    if cursor.at_number() {
        return cursor.number(0..=u16::MAX);
    }
    let error = cursor.expected("an element's token or number");
    cursor
        .word("")
        .ok()
        .and_then(|word| Element::from_token(word.text()))
        .map(Element::number)
        .ok_or(error)
}

/// Reads what follows [`CHUNK`].
pub(super) fn parse_chunk(cursor: &mut Cursor<'_>) -> Result<UnknownChunk> {
    let error =
        cursor.expected("four characters in double quotes that name none of the game's chunks");
    let name = cursor.text("").ok().and_then(|name| {
        let bytes: Option<Vec<u8>> = name.chars().map(|c| c.try_into().ok()).collect();
        bytes?.try_into().ok().filter(|&name| !is_known_chunk(name))
    });
    Ok(UnknownChunk { name: name.ok_or(error)?, bytes: bytes(cursor)? })
}

fn bytes(cursor: &mut Cursor<'_>) -> Result<Vec<u8>> {
    const WHAT: &str = "pairs of hexadecimal digits in double quotes";
    cursor.expect("=")?;
    let span = cursor.span();
    let digits: Option<Vec<u32>> = cursor.text(WHAT)?.chars().map(|c| c.to_digit(16)).collect();
    let digits = digits.filter(|digits| digits.len().is_multiple_of(2));
    let digits = digits.ok_or_else(|| Diagnostic::error(format!("expected {WHAT}")).at(&span))?;
    cursor.finish()?;
    Ok(digits.chunks(2).map(|pair| (pair[0] << 4 | pair[1]) as u8).collect())
}
