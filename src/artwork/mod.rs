//! The pictures and sounds of a level set: the designer's own files, those that elements name, and
//! the pixel art that a dungeon brings.

mod dungeon;
mod named;
mod own;

pub(crate) use dungeon::DungeonArtwork;
pub(crate) use named::{Looks, SetArtwork};
pub(crate) use own::{add_artwork, artwork_files, read_artwork};
