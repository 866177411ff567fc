//! The files of a new stitch project.

pub(super) const FILES: super::Files = &[];
