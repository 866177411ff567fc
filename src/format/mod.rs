//! The game's own files: levels, tapes and `levelinfo.conf`.
//!
//! `read_*` and `write_*` work on bytes, and `load_*` on paths. Reading takes every native file
//! version and gives what the game holds after loading; writing gives the current version. What
//! the game tolerates is a warning, and damage is an error with the byte offset and the chunk.

mod container;
mod fields;
mod foreign;
mod latin1;
mod level;
mod level_info;
mod reader;
mod set;
mod tape;

use std::io::Read;
use std::path::Path;

pub(crate) use container::{FileKind, identify};
pub(crate) use fields::fixed_width;
pub use latin1::fit_name;
pub(crate) use latin1::is_storable;
pub(crate) use level::{Section, is_known_chunk, is_known_field, load_level_file};
pub use level::{load_level, read_level, write_level};
pub use level_info::LevelInfo;
pub use tape::{load_tape, read_tape, write_tape};

use crate::diag::Diagnostic;

/// The largest file that is read. The largest level is under 1 MB and the longest tape 4 MB.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Diagnostic::io("read", path, &error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let message = format!("{} is larger than {} MB", path.display(), MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::error(message).hint("no file of the game is; check the path"));
    }
    Ok(bytes)
}
