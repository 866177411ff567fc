//! Which symbol stands for which element in a printed map.

use std::ops::RangeInclusive;

use super::names::Names;
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::sorted::{VecMap, VecSet};
use crate::source::syntax::DEFAULT_SYMBOLS;

/// Symbols in order of preference. The last are twice as wide, but there are enough for all.
const ALPHABETS: [RangeInclusive<char>; 5] =
    ['!'..='~', 'À'..='ſ', 'Ѐ'..='џ', 'ƀ'..='ɏ', '一'..='唀'];

/// A symbol for each element of `map`.
///
/// A default symbol never gets another meaning. An element's symbol depends on the others only
/// where two want the same, so that a small change of a level is a small change of its text.
pub(super) fn symbols(map: &Grid<Element>, names: &Names) -> VecMap<Element, char> {
    let used: VecSet<Element> = map.cells().iter().copied().collect();
    let mut symbols: VecMap<Element, char> = DEFAULT_SYMBOLS
        .iter()
        .filter(|(_, it)| used.contains(it))
        .map(|&(symbol, it)| (it, symbol))
        .collect();
    let mut taken: VecSet<char> =
        DEFAULT_SYMBOLS.iter().map(|(symbol, _)| *symbol).chain("|'\"\\".chars()).collect();
    let rounds: [&dyn Fn(Element) -> Box<dyn Iterator<Item = char>>; 3] = [
        &|element| {
            Box::new(letter_shown(element).into_iter().flat_map(|c| [c.to_ascii_uppercase(), c]))
        },
        &|element| {
            let initial = names.get(element).chars().next().filter(char::is_ascii_lowercase);
            Box::new(initial.into_iter().flat_map(|c| [c, c.to_ascii_uppercase()]))
        },
        &|element| {
            Box::new(
                ALPHABETS
                    .into_iter()
                    .flat_map(move |alphabet| starting_anywhere(alphabet, element)),
            )
        },
    ];
    for candidates in rounds {
        for &element in &used {
            if !symbols.contains_key(&element) {
                symbols.extend(
                    candidates(element)
                        .find(|&symbol| taken.insert(symbol))
                        .map(|symbol| (element, symbol)),
                );
            }
        }
    }
    symbols
}

/// The character that a letter element shows, in lower case.
fn letter_shown(element: Element) -> Option<char> {
    let first = [Element::CHAR_SPACE, Element::STEEL_CHAR_SPACE];
    let offset = first
        .iter()
        .find_map(|first| element.number().checked_sub(first.number()).filter(|&at| at < 64))?;
    Some(char::from(b' ' + offset as u8).to_ascii_lowercase())
}

/// All of `alphabet`, rotated to start at a place that depends on `element` alone.
fn starting_anywhere(
    alphabet: RangeInclusive<char>,
    element: Element,
) -> impl Iterator<Item = char> {
    let count = alphabet.clone().count();
    alphabet.cycle().skip(element.index() % count).take(count)
}
