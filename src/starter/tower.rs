//! The files of a new tower project.

pub(super) const FILES: super::Files = &[];
