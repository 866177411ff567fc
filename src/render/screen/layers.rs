//! A cell's picture as a pile of sprites.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::model::element::Element;
use crate::model::grid::{Pos, Rect, Size};
use crate::render::artwork::{Animation, GAME_SIDE, Image, Pixel};
use crate::render::palette::Colour;
use crate::render::picture::Picture;
use crate::render::tiles::{self, Tiles};

pub(super) const WHOLE: Rect = Rect::new(Pos::new(0, 0), Size::new(GAME_SIDE, GAME_SIDE));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sprite {
    /// The numbers of an animation and of its frame.
    Frame(usize, i32),
    /// Our own tile, for an element that the artwork does not show.
    Own(Element),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Layer {
    pub sprite: Sprite,
    /// The sprite's pixels that are drawn, and how far from their place.
    pub part: Rect,
    pub shift: Pos,
    /// Whether the layers below show where the sprite is transparent, and not black.
    pub is_masked: bool,
}

/// The pictures of the piles that have been asked for.
pub(super) struct Piles<'a> {
    own: Tiles<'a>,
    sprites: FxHashMap<Sprite, Option<Image>>,
    drawn: FxHashMap<Vec<Layer>, Rc<Picture>>,
}

impl<'a> Piles<'a> {
    pub fn new(own: Tiles<'a>) -> Self {
        Self { own, sprites: FxHashMap::default(), drawn: FxHashMap::default() }
    }

    /// `layers` from the back to the front.
    pub fn picture(&mut self, layers: &[Layer], animations: &[Animation]) -> Rc<Picture> {
        if let Some(picture) = self.drawn.get(layers) {
            return Rc::clone(picture);
        }
        let mut picture = Picture::new(WHOLE.size, Colour::BLACK);
        for layer in layers {
            let sprite = self.sprites.entry(layer.sprite).or_insert_with(|| match layer.sprite {
                Sprite::Frame(number, frame) => animations[number].cut(frame, GAME_SIDE),
                Sprite::Own(element) => {
                    let tile = self.own.get(element).enlarged(GAME_SIDE / tiles::SIDE);
                    Some(tile.0.map(|&colour| Pixel::solid(colour)))
                }
            });
            let Some(sprite) = sprite else { continue };
            for pos in layer.part.positions() {
                if let Some(pixel) = picture.0.get_mut(pos.offset(layer.shift.x, layer.shift.y)) {
                    *pixel = sprite[pos].over(if layer.is_masked { *pixel } else { Colour::BLACK });
                }
            }
        }
        let picture = Rc::new(picture);
        self.drawn.insert(layers.to_vec(), Rc::clone(&picture));
        picture
    }
}
