//! What the built-in elements look like where the game has no picture for them.

use super::canvas::{Colour, Picture, paint};
use crate::model::element::Element;

/// Each under the kind of empty space that `graphic =` names it by.
pub(super) fn all() -> impl Iterator<Item = (Element, Picture)> {
    let sprites = [
        (Element::EMPTY_SPACE_10, PIT),
        (Element::EMPTY_SPACE_11, THRESHOLD),
        (Element::EMPTY_SPACE_12, CRATE),
        (Element::EMPTY_SPACE_13, CHEST),
        (Element::EMPTY_SPACE_14, COIN),
        (Element::EMPTY_SPACE_15, BOLT),
        (Element::EMPTY_SPACE_16, SHOT),
    ];
    let picture = |rows: Sprite| paint(|x, y| colour(rows[y as usize / 2][x as usize / 2]));
    sprites.into_iter().map(move |(element, rows)| (element, picture(rows)))
}

/// At half a tile's resolution.
type Sprite = [&'static [u8; 16]; 16];

fn colour(letter: u8) -> Colour {
    Colour::rgb(match letter {
        b'k' => 0x07060a,
        b'd' => 0x26242e,
        b'g' => 0x5a5e6b,
        b's' => 0xa9afbd,
        b'w' => 0xffffff,
        b'r' => 0xb3262a,
        b'f' => 0xff7a1f,
        b'y' => 0xffd83d,
        b'o' => 0xb8821a,
        b't' => 0xc8924c,
        b'T' => 0x9a6a32,
        b'B' => 0x704a22,
        b'b' => 0x3d2712,
        b'c' => 0x58d5ff,
        _ => return Colour::CLEAR,
    })
}

const PIT: Sprite = [
    b"kkkkkkkkkkkkkkkk",
    b"kddddddddddddddk",
    b"kkkwkkkkkkkwkkkk",
    b"kkkrkkkkkkkskkkk",
    b"kkksgkkkkkksgkkk",
    b"kksrgkkkkkssgkkk",
    b"kkssggkwkkssggkk",
    b"kkkkkkkskkkkkkkk",
    b"kkkkkkksgkkkkkkk",
    b"kkkwkkssgkkkwkkk",
    b"kkkskkssggkkrkkk",
    b"kkksgkkkkkkkrgkk",
    b"kkssgkkkkkkssgkk",
    b"kkssggkkkkkssggk",
    b"kkkkkkkkkkkkkkkk",
    b"kkkkkkkkkkkkkkkk",
];

const THRESHOLD: Sprite = [
    b"dddddddddddddddd",
    b"dggggggggggggggd",
    b"dgddddddddddddgd",
    b"dgddddddddddddgd",
    b"dgdddddrrdddddgd",
    b"dgddddrddrddddgd",
    b"dgdddrddddrdddgd",
    b"dgddrddrrddrddgd",
    b"dgddrddrrddrddgd",
    b"dgdddrddddrdddgd",
    b"dgddddrddrddddgd",
    b"dgdddddrrdddddgd",
    b"dgddddddddddddgd",
    b"dgddddddddddddgd",
    b"dggggggggggggggd",
    b"dddddddddddddddd",
];

const CRATE: Sprite = [
    b"................",
    b".tttttttttttttb.",
    b".tsTTTTTTTTTTsb.",
    b".tTbbbbbbbbbbTb.",
    b".tTbtTBBbBBBbTb.",
    b".tTbTtTBbBBBbTb.",
    b".tTbBTtTbBBBbTb.",
    b".tTbBBTtTBBBbTb.",
    b".tTbBBbTtTBBbTb.",
    b".tTbBBbBTtTBbTb.",
    b".tTbBBbBBTtTbTb.",
    b".tTbBBbBBBTtbTb.",
    b".tTbbbbbbbbbbTb.",
    b".tsTTTTTTTTTTsb.",
    b".bbbbbbbbbbbbbb.",
    b"................",
];

const CHEST: Sprite = [
    b"................",
    b"................",
    b"...bbbbbbbbbb...",
    b"..byTtttttTTyb..",
    b".bTyTTTTTTTTyTb.",
    b".bTyTTTTTTTTyTb.",
    b".bByBBBBBBBByBb.",
    b".byyyyywwyyyyyb.",
    b".boooooykoooooB.",
    b".bTyTTTykTTTyTb.",
    b".bTyTTTooTTTyTb.",
    b".bByBBBBBBBByBb.",
    b".bByBBBBBBBByBb.",
    b".boooooooooooob.",
    b".bbbbbbbbbbbbbb.",
    b"................",
];

const COIN: Sprite = [
    b"................",
    b"................",
    b"................",
    b"................",
    b"......oooo......",
    b".....oywyyo.....",
    b"....oywyyyyo....",
    b"....oyyooyyo....",
    b"....oyyoyyyo....",
    b"....oyyyyyoo....",
    b".....oyyyoo.....",
    b"......oooo......",
    b"................",
    b"................",
    b"................",
    b"................",
];

const BOLT: Sprite = [
    b"................",
    b"................",
    b"................",
    b".......c........",
    b".......c........",
    b"......ccc.......",
    b".....ccwcc......",
    b"...cccwwwccc....",
    b".....ccwcc......",
    b"......ccc.......",
    b".......c........",
    b".......c........",
    b"................",
    b"................",
    b"................",
    b"................",
];

const SHOT: Sprite = [
    b"................",
    b"................",
    b"................",
    b"................",
    b"......rrrr......",
    b".....rfffrr.....",
    b"....rffyyffr....",
    b"....rfywwyfr....",
    b"....rfywwyfr....",
    b"....rffyyffr....",
    b".....rffffr.....",
    b"......rrrr......",
    b"................",
    b"................",
    b"................",
    b"................",
];
