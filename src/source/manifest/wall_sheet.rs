//! The picture that `walls = "my_walls.png"` names in `[dungeon]`.

use std::io::Cursor;
use std::path::Path;

use crate::diag::{Diagnostic, Inputs};
use crate::files::image::{Png, Samples};

/// The tiles in a row of a sheet.
pub(crate) const COLUMNS: usize = 7;

/// The sheet's name in a built set's `graphics` folder.
pub(crate) const WALL_FILE: &str = "dungeon_walls.png";

/// A PNG of 7 × 7 square tiles.
#[derive(Clone, Debug)]
pub(crate) struct WallSheet {
    pub png: Vec<u8>,
    /// The pixels along a tile's side.
    pub tile: usize,
}

impl WallSheet {
    const TILE_SIZES: std::ops::RangeInclusive<usize> = 8..=256;

    pub fn load(path: &Path, inputs: &Inputs) -> Result<Self, Diagnostic> {
        let png = inputs.read_bytes(path)?;
        let damaged = |error| {
            Diagnostic::error(format!("{} is not a whole PNG image: {error}", path.display()))
                .hint("export the sheet again, as PNG")
        };
        let stream = &mut Cursor::new(&png);
        let image = Png::open(stream, Samples::AsStored).map_err(damaged)?;
        let (width, height) = (image.size().0 as usize, image.size().1 as usize);
        let tile = width / COLUMNS;
        if (width, height) != (tile * COLUMNS, tile * COLUMNS) || !Self::TILE_SIZES.contains(&tile)
        {
            let (least, most) = Self::TILE_SIZES.into_inner();
            return Err(Diagnostic::error(format!(
                "{} is {width} × {height} pixels",
                path.display()
            ))
            .note(format!(
                "a wall sheet is {COLUMNS} × {COLUMNS} square tiles of {least} to {most} pixels"
            ))
            .hint(format!("build with walls = \"stone\", and paint over graphics/{WALL_FILE}")));
        }
        image.check().map_err(damaged)?;
        Ok(Self { png, tile })
    }
}
