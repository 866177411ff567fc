//! A play as a GIF.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Scene;
use super::painter::Cells;
use super::palette::{Colour, Palette};
use super::picture::{pixels, scaled};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::model::grid::{Pos, Rect, Size};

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
        let mut painter = self.painter(self.numbers);
        let size = scaled(pixels(area, painter.side()).size, self.scale)?;
        let (Ok(width), Ok(height)) = (size.width.try_into(), size.height.try_into()) else {
            let error = Diagnostic::error(format!("a GIF cannot have {size} pixels"));
            return Err(error.hint("choose a smaller scale").into());
        };
        let failed = |error| Diagnostic::error(format!("cannot make the GIF: {error}"));
        let usual = Palette::default();
        let mut encoder =
            gif::Encoder::new(Vec::new(), width, height, usual.rgb()).map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;

        let mut shown: Option<Cells> = None;
        // A frame is written once it is known how long it stays.
        let mut waiting: Option<gif::Frame<'_>> = None;
        let mut written = Ok(());
        self.play(self.last_frame(), painter.is_game(), diagnostics, |game| {
            painter.watch(game);
            let cells = painter.frame(game, area);
            if let Some(frame) = patch(shown.as_ref(), &cells, &usual, self.scale)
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

/// The GIF frame that turns the picture of `before` into that of `after`, if they differ. It has
/// colours of its own where the `usual` ones do not do.
fn patch(
    before: Option<&Cells>,
    after: &Cells,
    usual: &Palette,
    scale: u8,
) -> Option<gif::Frame<'static>> {
    let differs = |&pos: &Pos| before.is_none_or(|it| !Rc::ptr_eq(&it[pos], &after[pos]));
    let changed: Vec<Pos> = after.rect().positions().filter(differs).collect();
    let first = *changed.first()?;
    let bounds = changed.iter().copied().fold(Rect::new(first, Size::new(1, 1)), Rect::including);
    let mut counts: FxHashMap<Colour, usize> = FxHashMap::default();
    for run in changed.iter().flat_map(|&pos| after[pos].0.cells().chunk_by(Colour::eq)) {
        *counts.entry(run[0]).or_default() += run.len();
    }
    let mut palette = Palette::reduced(&counts);

    let side = after[first].size().width * i32::from(scale);
    let Rect { origin, size } = pixels(bounds, side);
    let (mut buffer, mut row) = (vec![Palette::UNCHANGED; size.area()], Vec::new());
    for pos in changed {
        let corner = bounds.local(pos);
        let mut start = (corner.y * size.width + corner.x) as usize * side as usize;
        for colours in after[pos].0.rows() {
            row.clear();
            palette.encode(colours, scale.into(), &mut row);
            for _ in 0..scale {
                buffer[start..start + row.len()].copy_from_slice(&row);
                start += size.width as usize;
            }
        }
    }
    Some(gif::Frame {
        left: origin.x as u16,
        top: origin.y as u16,
        width: size.width as u16,
        height: size.height as u16,
        palette: (palette.rgb() != usual.rgb()).then(|| palette.rgb().to_vec()),
        transparent: Some(Palette::UNCHANGED),
        dispose: gif::DisposalMethod::Keep,
        buffer: Cow::Owned(buffer),
        ..gif::Frame::default()
    })
}
