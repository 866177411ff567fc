//! A reader for part of a file that tracks its offset, so that every error can name its place.

use std::fmt::Display;

use nom::Parser;
use nom::bytes::complete::take;
use nom::number::complete::{be_u8, be_u16, be_u32};

use crate::diag::Diagnostic;
use crate::model::level::Version;

pub(super) type Result<T> = std::result::Result<T, Diagnostic>;

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    file: &'a str,
    chunk: Option<[u8; 4]>,
    offset: usize,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    /// All `bytes` of the file that messages call `file`.
    pub fn new(bytes: &'a [u8], file: &'a str) -> Self {
        Self { file, chunk: None, offset: 0, rest: bytes }
    }

    /// The same bytes, which messages place in the chunk `name`.
    pub fn in_chunk(self, name: [u8; 4]) -> Self {
        Self { chunk: Some(name), ..self }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn len(&self) -> usize {
        self.rest.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// Damage at the next byte.
    pub fn error(&self, message: impl Display) -> Diagnostic {
        Diagnostic::error(self.placed(message))
            .hint("the file is damaged; restore it from a backup or download it again")
    }

    /// A warning about something at the next byte that the game tolerates.
    pub fn warning(&self, message: impl Display) -> Diagnostic {
        Diagnostic::warning(self.placed(message))
    }

    fn placed(&self, message: impl Display) -> String {
        let Self { file, offset, .. } = self;
        match self.chunk {
            Some(name) => {
                format!("{file}: chunk {}, byte {offset}: {message}", name.escape_ascii())
            }
            None => format!("{file}: byte {offset}: {message}"),
        }
    }

    fn parse<T>(
        &mut self,
        length: usize,
        mut parser: impl Parser<&'a [u8], Output = T, Error = ()>,
    ) -> Result<T> {
        let (rest, value) = parser.parse(self.rest).map_err(|_| {
            self.error(format_args!("expected {length} more bytes, found {}", self.len()))
        })?;
        self.offset += self.rest.len() - rest.len();
        self.rest = rest;
        Ok(value)
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.parse(1, be_u8)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.parse(2, be_u16)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.parse(4, be_u32)
    }

    pub fn bytes(&mut self, length: usize) -> Result<&'a [u8]> {
        self.parse(length, take(length))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let bytes = self.bytes(N)?;
        Ok(std::array::from_fn(|index| bytes[index]))
    }

    pub fn version(&mut self) -> Result<Version> {
        self.array().map(Version)
    }

    /// The next `length` bytes as a reader of their own.
    pub fn take(&mut self, length: usize) -> Result<Self> {
        let start = *self;
        Ok(Self { rest: self.bytes(length)?, ..start })
    }

    /// Checks that exactly `length` bytes are left, as `reason` requires.
    pub fn expect_len(&self, length: usize, reason: impl Display) -> Result<()> {
        if self.len() == length {
            return Ok(());
        }
        Err(self.error(format_args!("expected {length} bytes for {reason}, found {}", self.len())))
    }
}
