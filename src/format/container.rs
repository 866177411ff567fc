//! What levels and tapes share: a header, then chunks of a name, a size and a content.

use byteorder::{BigEndian, ByteOrder, WriteBytesExt};

use super::foreign;
use super::kind::{FileKind, MAGIC, identify};
use super::reader::{Reader, Result};
use crate::diag::{Diagnostic, Diagnostics};
use crate::model::level::{UnknownChunk, Version};

pub(super) const VERS: [u8; 4] = *b"VERS";

/// The first file version with chunks.
pub(super) const FILE_1_2: Version = Version::new(1, 2, 0, 0);
/// The first file version that starts with [`MAGIC`] rather than a line of text.
pub(super) const FILE_2_0: Version = Version::new(2, 0, 0, 0);
/// The file version that is written.
pub(super) const FILE_3_0: Version = Version::new(3, 0, 0, 0);

/// Reads the header of a `kind` of file. Returns the version in its first line, if it has one.
pub(super) fn open<'a>(
    bytes: &'a [u8],
    name: &'a str,
    kind: FileKind,
) -> Result<(Reader<'a>, Option<Version>)> {
    let mut file = Reader::new(bytes, name);
    match identify(bytes) {
        Some(found) if found == kind => {}
        Some(found) => {
            return Err(Diagnostic::error(format!("{name} is a {found}, not a {kind}"))
                .hint(format!("give the path of a `.{kind}` file")));
        }
        None if bytes.starts_with(MAGIC) => {
            file.bytes(8)?;
            let (form, found) = (kind.form().escape_ascii(), &file.rest()[..file.len().min(4)]);
            return Err(
                file.error(format_args!("expected `{form}`, found `{}`", found.escape_ascii()))
            );
        }
        None => return Err(foreign::refusal(bytes, name, kind)),
    }
    if bytes.starts_with(MAGIC) {
        file.bytes(12)?;
        return Ok((file, None));
    }
    file.bytes(kind.first_line().len())?;
    let start = file;
    match file.array()? {
        [major @ b'0'..=b'9', b'.', minor @ b'0'..=b'9', b'\n'] => {
            Ok((file, Some(Version::new(major - b'0', minor - b'0', 0, 0))))
        }
        [.., b'\r'] => Err(start
            .error("the line ends were converted")
            .hint("the file was copied as text; copy it again in binary mode")),
        _ => Err(start.error("expected a file version such as 1.4")),
    }
}

pub(super) struct Chunk<'a> {
    pub name: [u8; 4],
    /// The start of its header, for messages about the whole chunk.
    pub start: Reader<'a>,
    pub content: Reader<'a>,
}

impl Chunk<'_> {
    /// Whether it has the only `size` that it can have. The game skips it otherwise.
    pub fn has_size(&self, size: usize, diagnostics: &mut Diagnostics) -> bool {
        let found = self.content.len();
        if found != size {
            diagnostics.push(self.start.warning(format_args!(
                "expected {size} bytes, found {found}; the game skips this chunk"
            )));
        }
        found == size
    }

    pub fn keep_unknown(&self, diagnostics: &mut Diagnostics) -> UnknownChunk {
        diagnostics
            .push(self.start.warning("the game does not know this chunk; it is kept as it is"));
        UnknownChunk { name: self.name, bytes: self.content.rest().to_vec() }
    }
}

/// The next chunk of `file`. `true_size` corrects a size that the game is known to declare wrongly.
pub(super) fn next_chunk<'a>(
    file: &mut Reader<'a>,
    diagnostics: &mut Diagnostics,
    true_size: impl FnOnce([u8; 4], usize) -> usize,
) -> Result<Option<Chunk<'a>>> {
    if file.is_empty() {
        return Ok(None);
    }
    // Old transfer programs pad files with NULs, end-of-file marks or line ends.
    if file.rest().iter().all(|byte| b"\0\x1a\r\n ".contains(byte)) {
        diagnostics.push(file.warning(format_args!("ignoring {} bytes of padding", file.len())));
        return Ok(None);
    }
    let mut start = *file;
    let name = file.array().map_err(|_| start.error("the file ends within a chunk's name"))?;
    start = start.in_chunk(name);
    let declared = file.u32().map_err(|_| start.error("the file ends within the chunk's size"))?;
    let size = true_size(name, declared as usize);
    let content = file.take(size).map_err(|_| {
        start.error(format_args!("expected {size} bytes, but the file ends after {}", file.len()))
    })?;
    Ok(Some(Chunk { name, start, content: content.in_chunk(name) }))
}

/// A file under construction.
pub(super) struct Writer(Vec<u8>);

impl Writer {
    /// The header and the version chunk.
    pub fn new(kind: FileKind, file_version: Version, game_version: Version) -> Self {
        let mut writer = Self([MAGIC, &[0; 4], kind.form()].map(|part| *part).concat());
        writer.chunk(VERS, |out| out.extend([file_version.0, game_version.0].concat()));
        writer
    }

    /// Appends the chunk whose content `write` appends.
    pub fn chunk(&mut self, name: [u8; 4], write: impl FnOnce(&mut Vec<u8>)) {
        self.0.extend(name);
        self.0.u32(0);
        let start = self.0.len();
        write(&mut self.0);
        let size = (self.0.len() - start) as u32;
        BigEndian::write_u32(&mut self.0[start - 4..start], size);
    }

    pub fn finish(mut self, unknown: &[UnknownChunk]) -> Vec<u8> {
        for chunk in unknown {
            self.chunk(chunk.name, |out| out.extend(&chunk.bytes));
        }
        self.0
    }
}

/// byteorder's big-endian writers, without their errors: a `Vec` takes whatever it is given.
pub(super) trait Append: WriteBytesExt {
    fn u8(&mut self, value: u8) {
        _ = self.write_u8(value);
    }

    fn u16(&mut self, value: u16) {
        _ = self.write_u16::<BigEndian>(value);
    }

    fn u32(&mut self, value: u32) {
        _ = self.write_u32::<BigEndian>(value);
    }
}

impl Append for Vec<u8> {}
