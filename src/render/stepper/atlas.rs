//! The page's tiles, and which one each cell shows where that is more than its element.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::recording::Digits;
use crate::render::painter::Cells;
use crate::render::palette::Palette;
use crate::render::picture::Picture;

/// A tile takes up to 2 kB of the page and 4 kB of the browser's memory; a change 6 and 12 bytes.
const MOST_TILES: usize = 20_000;
const MOST_CHANGES: usize = 4_000_000;

#[derive(Default)]
pub(super) struct Atlas {
    pub palette: Palette,
    /// The numbers of each tile's colours.
    pub tiles: Vec<String>,
    /// By the address of the tile, which is kept so that no other gets it.
    numbers: FxHashMap<*const Picture, (u32, Rc<Picture>)>,
    /// For each frame the number of changes; then for each the cells since the last one, and the
    /// new tile.
    pub screens: Digits,
    change_count: usize,
    shown: Option<Cells>,
}

impl Atlas {
    pub fn number(&mut self, tile: &Rc<Picture>) -> u32 {
        let add = || {
            let mut digits = Digits::default();
            tile.0.cells().iter().for_each(|&it| digits.push(self.palette.number(it) as u32));
            self.tiles.push(digits.0);
            (self.tiles.len() as u32 - 1, Rc::clone(tile))
        };
        self.numbers.entry(Rc::as_ptr(tile)).or_insert_with(add).0
    }

    pub fn is_full(&self) -> bool {
        self.tiles.len() > MOST_TILES || self.change_count > MOST_CHANGES
    }

    /// Adds the next frame's screen.
    pub fn add(&mut self, cells: Cells) {
        let before = self.shown.take();
        let differs = |&(index, tile): &(usize, &Rc<Picture>)| {
            before.as_ref().is_none_or(|it| !Rc::ptr_eq(&it.cells()[index], tile))
        };
        let changed = Vec::from_iter(cells.cells().iter().enumerate().filter(differs));
        self.screens.push(changed.len() as u32);
        self.change_count += changed.len();
        let mut last_index = 0;
        for (index, tile) in changed {
            let number = self.number(tile);
            self.screens.push((index - last_index) as u32);
            self.screens.push(number);
            last_index = index;
        }
        self.shown = Some(cells);
    }
}
