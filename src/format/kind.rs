//! Tells levels and tapes apart by their first bytes.

pub(super) const MAGIC: &[u8; 4] = b"RND1";

/// Which of the game's binary files something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum FileKind {
    Level,
    Tape,
}

impl FileKind {
    pub(super) fn form(self) -> &'static [u8; 4] {
        match self {
            Self::Level => b"CAVE",
            Self::Tape => b"TAPE",
        }
    }

    pub(super) fn first_line(self) -> &'static [u8] {
        match self {
            Self::Level => b"ROCKSNDIAMONDS_LEVEL_FILE_VERSION_",
            Self::Tape => b"ROCKSNDIAMONDS_TAPE_FILE_VERSION_",
        }
    }
}

/// What `bytes` claim to be.
pub(crate) fn identify(bytes: &[u8]) -> Option<FileKind> {
    [FileKind::Level, FileKind::Tape].into_iter().find(|kind| {
        bytes.starts_with(kind.first_line())
            || (bytes.starts_with(MAGIC) && bytes.get(8..12) == Some(kind.form()))
    })
}
