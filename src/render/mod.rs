//! Pictures of levels and chunks: PNG, GIF, and a web page that steps through a play.
//!
//! ```
//! use rndtower::diag::Diagnostics;
//! use rndtower::level::Level;
//! use rndtower::render::Scene;
//!
//! let mut scene = Scene::new(Level::default());
//! scene.frame = Some(50);
//! assert!(scene.png(&mut Diagnostics::new())?.starts_with(b"\x89PNG"));
//! # Ok::<(), rndtower::diag::Error>(())
//! ```

mod animation;
mod artwork;
mod chunks;
mod crossings;
mod elements;
mod floors;
mod font;
mod look;
mod painter;
mod palette;
mod picture;
mod scene;
mod screen;
mod sheet;
mod stepper;
mod tiles;

use std::path::Path;

pub(crate) use artwork::CLASSIC;
pub use artwork::GameArtwork;
pub use chunks::{file_chunks, manifest_chunks};
pub use elements::element_sheet;
pub use floors::{Floors, preview};
pub use scene::{Crop, Scene, gallery};

use crate::diag::{Diagnostic, Diagnostics, Error};

/// A kind of file that shows a [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One frame.
    Png,
    /// An animation.
    Gif,
    /// A page that steps through the frames.
    Html,
}

impl Format {
    /// The format that the extension of `path` names.
    ///
    /// # Errors
    /// If it names none.
    pub fn of(path: &Path) -> Result<Self, Diagnostic> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("gif") => Ok(Self::Gif),
            Some("html" | "htm") => Ok(Self::Html),
            _ => Err(Diagnostic::error(format!("cannot tell what to draw to {}", path.display()))
                .hint("end its name in `.png`, `.gif` or `.html`")),
        }
    }

    /// The file of this format that shows `scene`.
    ///
    /// # Errors
    /// If the level cannot be simulated at all, or the picture would be too large.
    pub fn draw(self, scene: &Scene, diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Error> {
        match self {
            Self::Png => scene.png(diagnostics),
            Self::Gif => scene.gif(diagnostics),
            Self::Html => scene.html(diagnostics),
        }
    }
}
