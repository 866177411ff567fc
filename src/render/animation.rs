//! A play as a GIF.

use std::borrow::Cow;

use super::Scene;
use super::palette::Colour;
use super::picture::{Picture, scaled};
use super::tiles::{self, Tiles};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect, Size};

/// A frame of the game, in the hundredths of a second that a GIF counts in.
const FRAME_TIME: u16 = 2;
/// How long the last frame stays before the GIF starts again.
const PAUSE: u16 = 250;

impl Scene {
    /// The play from its first frame to its last, as a GIF that loops.
    ///
    /// # Errors
    /// If the level cannot be simulated at all, or the picture would be too large.
    pub fn gif(&self, diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Error> {
        let area = self.area()?;
        let size = scaled(tiles::pixels(area).size, self.scale)?;
        let (Ok(width), Ok(height)) = (size.width.try_into(), size.height.try_into()) else {
            let error = Diagnostic::error(format!("a GIF cannot have {size} pixels"));
            return Err(error.hint("choose a smaller scale").into());
        };
        let failed = |error| Diagnostic::error(format!("cannot make the GIF: {error}"));
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, self.artwork.palette.rgb())
            .map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;

        let mut tiles = self.tiles(self.numbers);
        let mut shown: Option<Grid<Element>> = None;
        // A frame is written once it is known how long it stays.
        let mut waiting: Option<gif::Frame<'_>> = None;
        let mut written = Ok(());
        self.play(self.last_frame(), false, diagnostics, |simulation| {
            let cells = super::scene::cells(simulation, area);
            if let Some(frame) = patch(&mut tiles, shown.as_ref(), &cells, self.scale)
                && let Some(done) = waiting.replace(frame)
            {
                written = encoder.write_frame(&done);
            }
            if let Some(frame) = &mut waiting {
                frame.delay = frame.delay.saturating_add(FRAME_TIME * u16::from(self.slowdown));
            }
            shown = Some(cells);
            written.is_ok()
        })?;
        if let (Some(last), Ok(())) = (waiting, &written) {
            written = encoder.write_frame(&gif::Frame { delay: PAUSE, ..last });
        }
        Ok(written.and_then(|()| encoder.into_inner()).map_err(failed)?)
    }
}

/// The GIF frame that turns the picture of `before` into that of `after`, if they differ.
fn patch(
    tiles: &mut Tiles<'_>,
    before: Option<&Grid<Element>>,
    after: &Grid<Element>,
    scale: u8,
) -> Option<gif::Frame<'static>> {
    let differs = |&pos: &Pos| before.is_none_or(|before| before[pos] != after[pos]);
    let changed: Vec<Pos> = after.rect().positions().filter(differs).collect();
    let first = Rect::new(*changed.first()?, Size::new(1, 1));
    let bounds = changed.iter().copied().fold(first, Rect::including);
    let pixels = tiles::pixels(bounds);
    let mut picture = Picture::new(pixels.size, Colour::UNCHANGED);
    for pos in changed {
        let corner = tiles::cell(pos.offset(-bounds.origin.x, -bounds.origin.y)).origin;
        picture.paste(tiles.get(after[pos]), corner);
    }
    let scaled = |length: i32| length as u16 * u16::from(scale);
    Some(gif::Frame {
        left: scaled(pixels.origin.x),
        top: scaled(pixels.origin.y),
        width: scaled(pixels.size.width),
        height: scaled(pixels.size.height),
        transparent: Some(Colour::UNCHANGED.0),
        dispose: gif::DisposalMethod::Keep,
        buffer: Cow::Owned(picture.indices(picture.0.rect(), scale)),
        ..gif::Frame::default()
    })
}
