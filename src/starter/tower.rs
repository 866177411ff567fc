//! The files of a new tower project.

pub(super) const FILES: super::Files = &[
    ("tower.toml", include_bytes!("../../starters/tower/tower.toml")),
    ("chunks/rooms.chunk", include_bytes!("../../starters/tower/chunks/rooms.chunk")),
];
