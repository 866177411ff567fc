//! The game's own files: levels, tapes and `levelinfo.conf`.
//!
//! `read_*` and `write_*` work on bytes, and `load_*` on paths. Reading takes every native file
//! version and gives what the game holds after loading; writing gives the current version. What
//! the game tolerates is a warning, and damage is an error with the byte offset and the chunk.

mod container;
mod fields;
mod foreign;
mod kind;
mod latin1;
mod level;
mod level_info;
mod reader;
mod set;
mod set_keys;
mod solution;
mod tape;

pub(crate) use fields::fixed_width;
pub(crate) use kind::{FileKind, identify};
pub use latin1::fit_name;
pub(crate) use latin1::is_storable;
pub(crate) use level::{
    Section, add_general_field, is_known_chunk, is_known_field, load_level_file, unread_field,
};
pub use level::{load_level, read_level, write_level};
pub(crate) use level_info::ARTWORK_FOLDERS;
pub use level_info::LevelInfo;
pub(crate) use set::{SetFolder, user_folder_name};
pub(crate) use set_keys::check_set_key;
pub use solution::{load_solution, seed_warning};
pub use tape::{load_tape, read_tape, write_tape};
