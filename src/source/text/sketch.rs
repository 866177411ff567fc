//! The level sketches that the game's editor puts on the clipboard for its forum: a map, and no more.

use crate::diag::{Diagnostic, Source};
use crate::model::element::Element;
use crate::model::grid::{Grid, Size};
use crate::model::level::Level;

/// What stands before the number of a large tile, and of a small one.
const MARKS: [char; 2] = ['`', '¸'];

/// A line for each row. All numbers have three digits, or four if one needs that.
pub(super) fn print(map: &Grid<Element>) -> String {
    let digits = if map.cells().iter().any(|it| it.number() > 999) { 4 } else { 3 };
    let cell = |element: &Element| format!("`{:0digits$}", element.number());
    map.rows().map(|row| row.iter().map(cell).collect::<String>() + "\n").collect()
}

/// Reads rows of marked numbers, among which the text of a post may stand, or else rows of tokens
/// with commas between. A short row ends in empty space.
pub(super) fn parse(source: &Source) -> Result<Grid<Element>, Diagnostic> {
    let has_numbers = source.text().split(MARKS).skip(1).any(|rest| number(rest).is_some());
    let (mut rows, mut start) = (Vec::new(), 0);
    for line in source.text().split_inclusive('\n') {
        let words: Vec<&str> = match has_numbers {
            true => line.split(MARKS).skip(1).filter_map(number).collect(),
            false => line.split(',').map(str::trim).filter(|word| !word.is_empty()).collect(),
        };
        let span = source.span(start..start + line.trim_end().len());
        start += line.len();
        let element = |word: &&str| {
            let numbered = word.parse().ok().and_then(Element::from_number);
            let found = numbered.filter(|_| has_numbers).or_else(|| Element::from_token(word));
            found.filter(|it| !it.is_runtime()).ok_or_else(|| {
                Diagnostic::error(format!("expected an element of a level sketch, found `{word}`"))
                    .at(&span)
                    .hint("a sketch has rows such as `001`000`080, or such as sand,rock,player_1")
            })
        };
        let Size { width, height } = Level::MAX_SIZE;
        if words.len() > width as usize || (!words.is_empty() && rows.len() == height as usize) {
            let message =
                format!("this sketch is larger than a level, which has {}", Level::MAX_SIZE);
            return Err(Diagnostic::error(message).at(&span).hint("keep one sketch in a file"));
        }
        let row: Vec<Element> = words.iter().map(element).collect::<Result<_, _>>()?;
        rows.extend((!row.is_empty()).then_some(row));
    }
    let width = rows.iter().map(Vec::len).max().ok_or_else(|| {
        Diagnostic::error(format!("{} holds no level sketch", source.name()))
            .hint("press Ctrl+C in the game's editor, and paste the result into the file")
    })?;
    Ok(Grid::from_fn(Size::new(width as i32, rows.len() as i32), |pos| {
        rows[pos.y as usize].get(pos.x as usize).copied().unwrap_or(Element::EMPTY_SPACE)
    }))
}

/// The three or four digits that `text` begins with.
fn number(text: &str) -> Option<&str> {
    let digits = text.bytes().take(4).take_while(u8::is_ascii_digit).count();
    (digits >= 3).then(|| &text[..digits])
}
