//! What a machine builds, for the messages that refuse one.

use crate::diag::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Product {
    Tower,
    Dungeon,
    Map,
    Run,
}

impl Product {
    /// The refusal of a program that outgrows the game's numbers or pages.
    pub fn beyond_the_machine(self, reason: impl std::fmt::Display) -> Diagnostic {
        let error =
            Diagnostic::error(format!("the game cannot run this {self}'s machine: {reason}"));
        error.hint(match self {
            Self::Tower => "use fewer and larger chunks, or copier = \"baked\"",
            Self::Dungeon => "ask for fewer `rooms` or `places`, or use select = \"seeded\"",
            Self::Map => "use fewer or smaller rooms, or select = \"seeded\"",
            Self::Run => "make its floors smaller or more alike, or use run = false",
        })
    }

    /// The key that does without a machine.
    pub fn without_machine(self) -> &'static str {
        match self {
            Self::Tower => "copier = \"baked\"",
            Self::Dungeon | Self::Map => "select = \"seeded\"",
            Self::Run => "run = false",
        }
    }

    /// What its library holds.
    pub fn pieces(self) -> &'static str {
        match self {
            Self::Tower => "chunks",
            Self::Map | Self::Run => "rooms",
            Self::Dungeon => "floors, layouts and waves",
        }
    }

    /// How to make it fit the playfield.
    pub fn shrinking(self) -> &'static str {
        match self {
            Self::Tower => "use a smaller tower, fewer chunks or fewer mirror images",
            Self::Dungeon => "use a smaller `grid`, fewer `places`, or fewer layouts and waves",
            Self::Map => {
                "ask for fewer `rooms`, lower `level_width` and `level_height`, or draw fewer or smaller rooms"
            }
            Self::Run => {
                "use fewer rooms or mirror images, smaller floors, or fewer floors that differ in size, tags or difficulty"
            }
        }
    }
}
