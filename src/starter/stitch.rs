//! The files of a new stitch project.

pub(super) const FILES: super::Files = &[
    ("tower.toml", include_bytes!("../../starters/stitch/tower.toml")),
    ("rooms.json", include_bytes!("../../starters/stitch/rooms.json")),
    ("rooms.png", include_bytes!("../../starters/stitch/rooms.png")),
];
