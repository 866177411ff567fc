//! A checksum in a comment at a file's end, which shows that this crate wrote the file and that
//! nobody has changed it since.

use std::path::Path;

use super::rules::{Owner, SIGNATURE, with_unix_lines};
use crate::files::input::has_extension;

/// How a kind of file holds a comment.
#[derive(Clone, Copy)]
pub(super) enum Seal {
    Png,
    Gif,
    Html,
    Rnd,
}

impl Seal {
    /// That of the kind of file that `path` names.
    pub fn of(path: &Path) -> Option<Self> {
        use Seal::*;
        [("png", Png), ("gif", Gif), ("html", Html), ("htm", Html), ("rnd", Rnd)]
            .into_iter()
            .find_map(|(extension, seal)| has_extension(path, &[extension]).then_some(seal))
    }

    pub fn apply(self, contents: &[u8]) -> Vec<u8> {
        let (body, end) = contents.split_at(contents.len().saturating_sub(self.end_marker()));
        [body, &self.comment(crc32fast::hash(contents)), end].concat()
    }

    pub fn owner_of(self, file: &[u8]) -> Owner {
        let is_intact = |file: &[u8]| {
            let (length, end) = (self.comment(0).len(), self.end_marker());
            let Some(start) = file.len().checked_sub(length + end) else { return false };
            self.apply(&[&file[..start], &file[start + length..]].concat()) == file
        };
        if is_intact(file) || is_intact(&with_unix_lines(file)) {
            Owner::Us
        } else if file.windows(SIGNATURE.len()).any(|it| it == SIGNATURE.as_bytes()) {
            Owner::Editor
        } else {
            Owner::Stranger
        }
    }

    /// The length of what has to stay last in the file.
    fn end_marker(self) -> usize {
        match self {
            Self::Png => 12,
            Self::Gif => 1,
            Self::Html => "</body>\n</html>\n".len(),
            Self::Rnd => 0,
        }
    }

    fn comment(self, checksum: u32) -> Vec<u8> {
        let text = format!("{SIGNATURE} {checksum:08x}");
        match self {
            Self::Png => {
                let chunk = format!("tEXtComment\0{text}").into_bytes();
                let (length, sum) = (chunk.len() as u32 - 4, crc32fast::hash(&chunk));
                [&length.to_be_bytes(), &chunk[..], &sum.to_be_bytes()].concat()
            }
            Self::Gif => [&[0x21, 0xfe, text.len() as u8], text.as_bytes(), &[0]].concat(),
            Self::Html => format!("<p hidden>{text}</p>\n").into_bytes(),
            Self::Rnd => format!("// {text}\n").into_bytes(),
        }
    }
}
