//! The file system: reading files however they were saved, and writing them whole or not at all.

pub(crate) mod image;
pub(crate) mod input;
pub mod output;

/// The file that describes a level set.
pub(crate) const SET_INFO: &str = "levelinfo.conf";
