//! Any PNG, as pixels with three channels of eight bits.

use std::fmt;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use png::{ColorType, Decoder, DecodingError, Transformations};

use crate::diag::Diagnostic;
use crate::files::input;
use crate::model::grid::{Pos, Size};

/// The most memory that an image may take: 8192 × 8192 pixels with alpha.
const MOST_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rgb([u8; 3]);

impl Rgb {
    pub const WHITE: Self = Self([0xff; 3]);
    pub const GREY: Self = Self([0x80; 3]);
    pub const BLACK: Self = Self([0; 3]);

    pub const RESERVED: [(Self, &str); 3] = [
        (Self::WHITE, "the outside of a room"),
        (Self::GREY, "male connectors"),
        (Self::BLACK, "female connectors"),
    ];

    /// Six digits in either case, with or without `#` or `0x`.
    pub fn from_hex(text: &str) -> Option<Self> {
        let digits = ["#", "0x", "0X", ""].iter().find_map(|prefix| text.strip_prefix(prefix))?;
        let valid = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let [_, channels @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        valid.then_some(Self(channels))
    }

    pub fn squared_distance(self, other: Self) -> u32 {
        self.0.iter().zip(other.0).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|channel| write!(f, "{channel:02X}"))
    }
}

pub(super) struct Image {
    pub name: String,
    size: Size,
    layout: Layout,
    /// The bytes of a row.
    stride: usize,
    samples: Vec<u8>,
}

enum Layout {
    /// So many bytes a pixel: grey or red, green and blue, and perhaps alpha.
    Channels(usize),
    /// Indices of so many bits. The decoder would paint black for one that is out of range.
    Indexed(usize, Vec<Pixel>),
}

#[derive(Clone, Copy)]
pub(super) struct Pixel {
    pub color: Rgb,
    /// It is wholly transparent, which does not change what it paints.
    pub is_erased: bool,
}

impl Image {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        let file = input::open(path).map_err(|error| {
            Diagnostic::io("read", path, &error).note("`path` is relative to the JSON file")
        })?;
        Self::decode(file, name.clone()).map_err(|error| match error {
            DecodingError::LimitsExceeded => Diagnostic::error(format!("{name} is too large"))
                .hint("a pixel is one cell: keep the image within 8192 × 8192"),
            _ => Diagnostic::error(format!("{name} cannot be read as a PNG: {error}"))
                .hint("export it again from the image editor, as PNG"),
        })
    }

    fn decode(file: File, name: String) -> Result<Self, DecodingError> {
        let mut decoder = Decoder::new(BufReader::new(file));
        let is_indexed = decoder.read_header_info()?.color_type == ColorType::Indexed;
        if !is_indexed {
            decoder.set_transformations(Transformations::EXPAND | Transformations::STRIP_16);
        }
        // Samples are taken as stored, whatever profile or gamma the editor noted.
        decoder.set_ignore_iccp_chunk(true);
        decoder.set_ignore_text_chunk(true);
        let mut reader = decoder.read_info()?;
        let bytes = reader.output_buffer_size().filter(|bytes| *bytes <= MOST_BYTES);
        let mut samples = vec![0; bytes.ok_or(DecodingError::LimitsExceeded)?];
        let frame = reader.next_frame(&mut samples)?;
        let size = Size::new(frame.width as i32, frame.height as i32);
        let info = reader.info();
        let alphas = info.trns.as_deref().unwrap_or_default();
        let colors = info.palette.as_deref().unwrap_or_default().as_chunks().0.iter().enumerate();
        let palette = colors
            .map(|(at, &rgb)| Pixel { color: Rgb(rgb), is_erased: alphas.get(at) == Some(&0) });
        let layout = match is_indexed {
            true => Layout::Indexed(frame.bit_depth as usize, palette.collect()),
            false => Layout::Channels(frame.color_type.samples()),
        };
        Ok(Self { name, size, layout, stride: frame.line_size, samples })
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The pixel at `pos`, which lies inside the image.
    pub fn pixel(&self, pos: Pos) -> Result<Pixel, Diagnostic> {
        let (row, x) = (&self.samples[pos.y as usize * self.stride..], pos.x as usize);
        match self.layout {
            Layout::Channels(count) => {
                let channels = &row[x * count..][..count];
                let color = Rgb(channels.first_chunk().copied().unwrap_or([channels[0]; 3]));
                Ok(Pixel { color, is_erased: count.is_multiple_of(2) && channels[count - 1] == 0 })
            }
            Layout::Indexed(bits, ref palette) => {
                let index = (row[x * bits / 8] << (x * bits % 8)) >> (8 - bits);
                palette.get(usize::from(index)).copied().ok_or_else(|| {
                    let (name, count) = (&self.name, palette.len());
                    Diagnostic::error(format!(
                        "pixel {pos} of {name} has the index {index}, outside its palette of {count} colours"
                    ))
                    .hint("repaint it, and export the image again")
                })
            }
        }
    }
}
