//! The files of a new dungeon project.

pub(super) const FILES: super::Files = &[];
