//! The files of a new dungeon project.

pub(super) const FILES: super::Files = &[
    ("tower.toml", include_bytes!("../../starters/dungeon/tower.toml")),
    ("chunks/rooms.chunk", include_bytes!("../../starters/dungeon/chunks/rooms.chunk")),
    ("chunks/enemies.chunk", include_bytes!("../../starters/dungeon/chunks/enemies.chunk")),
];
