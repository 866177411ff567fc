//! Capitals of 3 × 5 pixels.

use crate::model::grid::{Pos, Rect, Size};

pub(super) const GLYPH: Size = Size::new(3, 5);

/// An octal digit is a row of pixels.
#[rustfmt::skip]
const GLYPHS: &[(char, u16)] = &[
    ('A', 0o25755), ('B', 0o65656), ('C', 0o34443), ('D', 0o65556), ('E', 0o74647), ('F', 0o74644),
    ('G', 0o34553), ('H', 0o55755), ('I', 0o72227), ('J', 0o11152), ('K', 0o55655), ('L', 0o44447),
    ('M', 0o57755), ('N', 0o65555), ('O', 0o25552), ('P', 0o65644), ('Q', 0o25573), ('R', 0o65655),
    ('S', 0o34216), ('T', 0o72222), ('U', 0o55557), ('V', 0o55552), ('W', 0o55775), ('X', 0o55255),
    ('Y', 0o55222), ('Z', 0o71247), ('0', 0o75557), ('1', 0o26227), ('2', 0o61247), ('3', 0o61216),
    ('4', 0o55711), ('5', 0o74616), ('6', 0o34757), ('7', 0o71222), ('8', 0o75757), ('9', 0o75716),
    (' ', 0o00000), ('-', 0o00700), ('_', 0o00007), ('.', 0o00002), (',', 0o00024), (':', 0o02020),
    ('!', 0o22202), ('?', 0o61202), ('+', 0o02720), ('*', 0o52500), ('(', 0o12221), (')', 0o42224),
    ('<', 0o12421), ('>', 0o42124), ('=', 0o07070), ('/', 0o11244), ('\'', 0o22000), ('^', 0o25000),
];

/// The pixels of `text`, from its top left corner. What the font lacks is a hollow box.
pub(super) fn pixels(text: &str) -> impl Iterator<Item = Pos> {
    (0..).zip(text.chars()).flat_map(|(column, letter)| {
        let glyph = GLYPHS.iter().find(|glyph| glyph.0 == letter.to_ascii_uppercase());
        let bits = glyph.map_or(0o07570, |glyph| glyph.1);
        (Rect::new(Pos::default(), GLYPH).positions())
            .filter(move |pos| bits >> (14 - 3 * pos.y - pos.x) & 1 == 1)
            .map(move |pos| pos.offset(column * (GLYPH.width + 1), 0))
    })
}

/// The pixels that `text` takes from left to right.
pub(super) fn width(text: &str) -> i32 {
    text.chars().count() as i32 * (GLYPH.width + 1) - 1
}
