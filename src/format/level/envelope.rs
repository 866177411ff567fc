//! Line breaks in the envelopes of levels stamped before 4.4.
//!
//! Each time that it loads such a level, the game drops the line break after a line that fills
//! the envelope's width. A `Level` holds the text as loaded, so the writer has to add such breaks
//! back.

use crate::model::level::{Envelope, Version};

const FIXED: Version = Version::new(4, 4, 0, 0);

/// Tracks where each line starts as the game does, by position in the loaded text.
struct Lines {
    width: usize,
    keeps_single_characters: bool,
    start: usize,
}

impl Lines {
    fn new(envelope: &Envelope, version: Version) -> Option<Self> {
        (version < FIXED && envelope.width > 0).then_some(Self {
            width: envelope.width.into(),
            keeps_single_characters: version >= Version::new(4, 3, 2, 3),
            start: 0,
        })
    }

    /// Whether the game drops a line break at `position`.
    fn drops_break(&mut self, position: usize) -> bool {
        let length = position - self.start;
        let full = length > 0 && length.is_multiple_of(self.width);
        self.start = position + usize::from(!full);
        full && !(length == 1 && self.keeps_single_characters)
    }
}

/// What the game makes of the text that a file of `version` holds.
pub(super) fn as_loaded(envelope: &Envelope, version: Version) -> String {
    let Some(mut lines) = Lines::new(envelope, version) else { return envelope.text.clone() };
    let mut stored = envelope.text.chars();
    let mut loaded = Vec::new();
    while let Some(c) = stored.next() {
        // The character that moves up into a dropped break is not looked at.
        let dropped = c == '\n' && lines.drops_break(loaded.len());
        loaded.extend(if dropped { stored.next() } else { Some(c) });
    }
    loaded.into_iter().collect()
}

/// The inverse of [`as_loaded`]: a break that would be dropped is doubled.
pub(super) fn as_stored(envelope: &Envelope, version: Version) -> String {
    let Some(mut lines) = Lines::new(envelope, version) else { return envelope.text.clone() };
    let mut stored = String::new();
    for (position, c) in envelope.text.chars().enumerate() {
        if c == '\n' && lines.drops_break(position) {
            stored.push('\n');
        }
        stored.push(c);
    }
    stored
}
