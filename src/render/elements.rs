//! A sheet of elements with their tokens.

use super::palette::Colour;
use super::picture::Picture;
use super::sheet::{Sheet, TITLE_DOT, Thumbnail};
use super::{GameArtwork, Scene, font};
use crate::diag::Error;
use crate::model::element::Element;
use crate::model::grid::{Pos, Size};
use crate::model::level::Level;

/// The pixels that each element is wide.
const SIDE: i32 = 64;

/// A PNG of `elements`, each over its token. They have our own tiles, or those of `game`.
///
/// # Errors
/// If the picture would be too large.
pub fn element_sheet(elements: &[Element], game: Option<&GameArtwork>) -> Result<Vec<u8>, Error> {
    let mut scene = Scene::new(Level::default());
    scene.game = game.cloned();
    let (mut painter, mut sheet) = (scene.painter(true), Sheet::default());
    let widths = elements.iter().map(|it| TITLE_DOT * (font::width(it.token()) + 1));
    let size = Size::new(widths.fold(SIDE, i32::max), SIDE);
    for &element in elements {
        let mut picture = Picture::new(size, Colour::BACKGROUND);
        picture.paste(&painter.tile(element).enlarged(SIDE / painter.side()), Pos::default());
        sheet.add(Thumbnail { picture, title: element.to_string(), remarks: Vec::new() })?;
    }
    Ok(sheet.to_png(1)?)
}
