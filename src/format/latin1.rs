//! The game's texts, which are Latin-1 and end at a NUL.

use crate::model::level::Level;

/// The text before the first NUL. Stale bytes may follow that.
pub(super) fn decode(bytes: &[u8]) -> String {
    bytes.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect()
}

/// The bytes of `text`, with `?` for whatever is not [storable](is_storable).
pub(super) fn encode(text: &str) -> Vec<u8> {
    text.chars().map(|c| if is_storable(c) { c as u8 } else { b'?' }).collect()
}

pub(crate) fn is_storable(c: char) -> bool {
    matches!(c, '\u{1}'..='\u{ff}')
}

/// `text` with the game's quotes, dashes and spaces for typographic ones.
pub(super) fn plain_punctuation(text: &str) -> String {
    let plain = |c: char| match c {
        '‘' | '’' | '‚' => '\'',
        '“' | '”' | '„' => '"',
        '‐'..='―' | '−' => '-',
        _ if c.is_whitespace() && !is_storable(c) => ' ',
        _ => c,
    };
    text.replace('…', "...").chars().map(plain).collect()
}

/// The nearest to `text` that a level's name or author, or an element's description, can hold:
/// one line of at most 32 Latin-1 characters.
pub fn fit_name(text: &str) -> String {
    let nearest = |c: char| match c {
        _ if c.is_control() => ' ',
        _ if is_storable(c) => c,
        _ => '?',
    };
    plain_punctuation(text).chars().map(nearest).take(Level::MAX_NAME_LENGTH).collect()
}
