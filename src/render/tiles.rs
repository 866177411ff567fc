//! Our own picture of each element, or the one that its set gives it.

use std::rc::Rc;
use std::sync::LazyLock;

use super::artwork::Artwork;
use super::font;
use super::look::{Layer, Look};
use super::palette::{Colour, Tint};
use super::picture::Picture;
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid, Pos, Size};
use crate::model::level::Level;
use crate::model::sorted::VecMap;

/// A tile's width and height in pixels.
pub(super) const SIDE: i32 = 16;
const TILE: Size = Size::new(SIDE, SIDE);

static SPRITES: LazyLock<VecMap<&str, Grid<u8>>> = LazyLock::new(|| {
    let mut sprites = VecMap::new();
    let lines = include_str!("sprites.txt").lines();
    let lines: Vec<Vec<&str>> = (lines.filter(|line| !line.is_empty() && !line.starts_with("//")))
        .map(|line| line.split_whitespace().collect())
        .collect();
    for band in lines.chunks(SIDE as usize + 1) {
        for (column, &name) in band[0].iter().enumerate() {
            let pixel = |pos: Pos| {
                let row = band[pos.y as usize + 1][column].as_bytes();
                *row.get(pos.x as usize).unwrap_or_else(|| &row[(SIDE - 1 - pos.x) as usize])
            };
            sprites.insert(name, Grid::from_fn(TILE, pixel));
        }
    }
    sprites
});

/// The tiles of one level. Each is drawn when it is first needed.
pub(super) struct Tiles<'a> {
    level: &'a Level,
    /// The set's own pictures.
    artwork: Artwork<'a>,
    /// Whether a custom element shows its number, and not what it looks like in the game.
    numbers: bool,
    drawn: Vec<Option<Rc<Picture>>>,
}

impl<'a> Tiles<'a> {
    pub fn new(level: &'a Level, artwork: Artwork<'a>, numbers: bool) -> Self {
        Self { level, artwork, numbers, drawn: vec![None; Element::COUNT] }
    }

    pub fn get(&mut self, element: Element) -> Rc<Picture> {
        let tile =
            self.drawn[element.index()].take().unwrap_or_else(|| Rc::new(self.draw(element)));
        Rc::clone(self.drawn[element.index()].insert(tile))
    }

    fn draw(&self, element: Element) -> Picture {
        let shown = self.artwork.animation(graphic_of(self.level, element).token());
        let shown = shown.filter(|_| !(self.numbers && element.is_custom()));
        if let Some(tile) = shown.and_then(|it| it.cut(0, SIDE)) {
            return Picture(tile.map(|pixel| pixel.over(Colour::BLACK)));
        }
        let empty = element.empty_number().map(|number| &self.level.empty_spaces[number]);
        draw(&match self.level.custom(element).filter(|_| !self.numbers) {
            Some(custom) => Look::custom(element, custom),
            None => Look::builtin(empty.and_then(|it| it.graphic.get()).unwrap_or(element)),
        })
    }
}

/// The element whose artwork shows `element`. A stand-in shows what it stands for.
fn graphic_of(level: &Level, element: Element) -> Element {
    let element = level.custom(element).and_then(crate::backend::stands_for).unwrap_or(element);
    let of_empty = element.empty_number().map(|number| level.empty_spaces[number].graphic);
    let graphic = level.custom(element).map(|custom| custom.graphic).or(of_empty);
    graphic.and_then(|it| it.get()).unwrap_or(element)
}

fn draw(look: &Look) -> Picture {
    let mut tile = Picture::new(TILE, Colour::BLACK);
    for &layer in &look.layers {
        paint(&mut tile, layer, look.facing.unwrap_or(Direction::Up));
    }
    let dot = if look.label.chars().count() == 1 { 2 } else { 1 };
    let margin = |length: i32| (SIDE - length * dot + 1) / 2;
    let origin = Pos::new(margin(font::width(&look.label)), margin(font::GLYPH.height));
    tile.write(&look.label, origin, dot, Colour::WHITE);
    tile
}

fn paint(tile: &mut Picture, (name, tint): Layer, facing: Direction) {
    let sprite = &SPRITES[name];
    let at = |Pos { x, y }| {
        let turned = match facing {
            Direction::Up => Pos::new(x, y),
            Direction::Down => Pos::new(x, SIDE - 1 - y),
            Direction::Left => Pos::new(y, x),
            Direction::Right => Pos::new(y, SIDE - 1 - x),
        };
        sprite.get(turned).copied().unwrap_or(b'.')
    };
    for pos in sprite.rect().positions() {
        let ends = |sides: [Direction; 2]| sides.iter().any(|&side| at(pos.step(side)) == b'.');
        tile.0[pos] = match at(pos) {
            b'#' if ends([Direction::Up, Direction::Left]) => tint.light(),
            b'#' if ends([Direction::Down, Direction::Right]) => tint.dark(),
            b'#' | b'=' => tint.plain(),
            b'+' => tint.light(),
            b'-' => tint.dark(),
            b'k' => Colour::BLACK,
            b'w' => Colour::WHITE,
            b's' => Tint::Steel.light(),
            b'r' => Tint::Red.plain(),
            b'y' => Tint::Yellow.plain(),
            b'f' => Tint::Skin.light(),
            _ => continue,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::artwork::Graphics;
    use crate::source::syntax::DEFAULT_SYMBOLS;

    #[test]
    fn every_element_has_a_tile_and_few_are_blank() {
        let (level, artwork) = (Level::default(), Graphics::default());
        let mut tiles = Tiles::new(&level, Artwork { set: &artwork, game: None }, false);
        let blank = tiles.get(Element::EMPTY_SPACE);
        let blanks = Element::all().filter(|&element| tiles.get(element) == blank).count();
        assert_eq!(blanks, Element::EMPTY_COUNT + 6);
    }

    #[test]
    fn the_default_legend_and_all_custom_elements_can_be_told_apart() {
        let (level, artwork) = (Level::default(), Graphics::default());
        let mut tiles = Tiles::new(&level, Artwork { set: &artwork, game: None }, false);
        let mut seen = Vec::new();
        for element in DEFAULT_SYMBOLS.iter().map(|symbol| symbol.1).chain(Element::customs()) {
            let tile = tiles.get(element);
            assert!(!seen.contains(&tile), "{element} looks like another");
            seen.push(tile);
        }
    }
}
