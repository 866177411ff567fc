//! The file system: reading files however they were saved, and writing them whole or not at all.

pub(crate) mod input;
pub mod output;
