//! A level compiler and simulator for Rocks'n'Diamonds.
//!
//! A [`Manifest`] describes a level set, and [`build`] compiles it, checks each level by simulation
//! and finds a tape that wins it:
//!
//! ```
//! use rndtower::diag::Diagnostics;
//! use rndtower::output::Overwrite;
//! use rndtower::sim::{Outcome, Playback};
//! use rndtower::{BuildOptions, Manifest, Starter};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//! let warnings = &mut Diagnostics::new();
//! let manifest = Manifest::load(&Starter::Tower.write(folder)?, warnings)?;
//! let set = rndtower::build(&manifest, &BuildOptions::default(), warnings)?;
//! set.write(&folder.join("out"), Overwrite::Own, warnings)?;
//!
//! let first = &set.levels[0];
//! let solution = first.tape.as_ref().expect("the starter can be won");
//! let end = Playback::new(&first.level()?, solution.tape())?.finish()?;
//! assert_eq!(end.outcome(), Outcome::Won);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Hold a level or a tape | [`level`], [`element`], [`grid`], [`tape`] |
//! | Read and write the game's files, or their text form | [`format`](mod@format), [`text`], [`inspect`] |
//! | Play a level without the game, or win it | [`sim`], [`solve`] |
//! | Check a manifest over many seeds | [`verify`] |
//! | Fill the rooms of a stitched map from Rust | [`stitch`] |
//! | Draw levels and chunks | [`render`] |
//! | Write files, notice changes, start the game | [`output`], [`watch`], [`play`] |
//! | Report what went wrong | [`diag`] |
//!
//! A function that takes [`Diagnostics`](diag::Diagnostics) leaves its warnings there and returns
//! its errors. No file makes one panic.

mod artwork;
mod backend;
mod check;
mod contracts;
pub mod diag;
mod driver;
mod files;
pub mod format;
pub mod inspect;
mod layout;
mod map;
mod model;
pub mod play;
pub mod render;
pub mod sim;
pub mod solve;
mod source;
mod starter;
#[doc(hidden)]
pub mod testing;
pub mod verify;
pub mod watch;

pub use backend::Budget;
pub use backend::stitch::StoredMap;
pub use driver::{
    BuildOptions, BuiltLevel, BuiltTape, LevelSet, build, chunk_trial, draft, room_trial,
};
/// The set of properties, events, directions or players.
#[doc(no_inline)]
pub use enumset::EnumSet;
pub use files::output;
pub use layout::Room;
pub use layout::dungeon::RoomGrid;
pub use model::{element, grid, level, tape};
pub use source::manifest::Manifest;
pub use source::text;
pub use starter::Starter;

/// Closures that a stitched map can name under `create`.
pub mod stitch {
    pub use crate::layout::stitch::{Recipes, RoomCanvas};
    pub use crate::source::manifest::stitch_settings::{StitchSettings, TypeRule};
}
