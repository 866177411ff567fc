//! The pictures of cells, with our own tiles or as the game shows them.

use std::rc::Rc;

use super::artwork::{Artwork, GAME_SIDE};
use super::palette::Colour;
use super::picture::{self, Picture};
use super::screen::Screen;
use super::tiles::{self, Tiles};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect, Size};
use crate::model::level::Level;
use crate::sim::Simulation;

/// Cells that look the same in two frames share their picture.
pub(super) type Cells = Grid<Rc<Picture>>;

pub(super) enum Painter<'a> {
    Own(Tiles<'a>),
    Game(Box<Screen<'a>>),
}

impl<'a> Painter<'a> {
    /// With `numbers`, a custom element shows its number in place of its looks.
    pub fn new(level: &'a Level, artwork: Artwork<'a>, numbers: bool) -> Self {
        match artwork.game {
            Some(_) => Self::Game(Box::new(Screen::new(level, artwork, numbers))),
            None => Self::Own(Tiles::new(level, artwork, numbers)),
        }
    }

    /// A cell's width and height in pixels.
    pub fn side(&self) -> i32 {
        if self.is_game() { GAME_SIDE } else { tiles::SIDE }
    }

    /// Whether it shows more than each cell's element. It then needs a play's record of changes.
    pub fn is_game(&self) -> bool {
        matches!(self, Self::Game(_))
    }

    /// Takes in the next frame of a play, whether or not that is drawn.
    pub fn watch(&mut self, game: &Simulation) {
        if let Self::Game(screen) = self {
            screen.watch(game);
        }
    }

    /// The cells of `area` in the frame that was last watched.
    pub fn frame(&mut self, game: &Simulation, area: Rect) -> Cells {
        let player = game.player();
        match self {
            Self::Game(screen) => screen.frame(game, area),
            Self::Own(tiles) => Grid::from_fn(area.size, |pos| match area.at(pos) {
                pos if Some(pos) == player => tiles.get(Element::PLAYER_1),
                pos => tiles.get(game.element(pos).unwrap_or_default()),
            }),
        }
    }

    fn at_rest(&mut self, map: &Grid<Element>) -> Cells {
        match self {
            Self::Game(screen) => screen.at_rest(map),
            Self::Own(tiles) => map.map(|&element| tiles.get(element)),
        }
    }

    /// `element` by itself.
    pub fn tile(&mut self, element: Element) -> Rc<Picture> {
        Rc::clone(&self.at_rest(&Grid::filled(Size::new(1, 1), element))[Pos::default()])
    }

    /// `map` as it is drawn, before any play.
    pub fn map(&mut self, map: &Grid<Element>) -> Picture {
        let cells = self.at_rest(map);
        self.joined(&cells)
    }

    pub fn joined(&self, cells: &Cells) -> Picture {
        let side = self.side();
        let mut whole = Picture::new(picture::pixels(cells.rect(), side).size, Colour::BLACK);
        for (pos, tile) in cells.iter() {
            whole.paste(tile, picture::cell(pos, side).origin);
        }
        whole
    }
}
