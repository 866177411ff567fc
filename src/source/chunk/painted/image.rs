//! Any PNG, as pixels with three channels of eight bits.

use std::fmt;
use std::io::BufReader;
use std::path::Path;

use crate::diag::{Diagnostic, Inputs};
use crate::files::image::{DecodingError, Layout, Pixels, Png, Samples};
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
    /// Indices stay, since the decoder would paint black for one that is out of range.
    pixels: Pixels,
}

#[derive(Clone, Copy)]
pub(super) struct Pixel {
    pub color: Rgb,
    /// It is wholly transparent, which does not change what it paints.
    pub is_erased: bool,
}

impl Image {
    pub fn read(path: &Path, inputs: &Inputs) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        let file = inputs.open(path).map_err(|error| {
            Diagnostic::io("read", path, &error).note("`path` is relative to the JSON file")
        })?;
        let stream = &mut BufReader::new(file);
        let pixels =
            Png::open(stream, Samples::IndicesOrBytes).and_then(|it| it.pixels(MOST_BYTES));
        let pixels = pixels.map_err(|error| match error {
            DecodingError::LimitsExceeded => Diagnostic::error(format!("{name} is too large"))
                .hint("a pixel is one cell: keep the image within 8192 × 8192"),
            _ => Diagnostic::error(format!("{name} cannot be read as a PNG: {error}"))
                .hint("export it again from the image editor, as PNG"),
        })?;
        Ok(Self { name, pixels })
    }

    pub fn size(&self) -> Size {
        self.pixels.size
    }

    /// The pixel at `pos`, which lies inside the image.
    pub fn pixel(&self, pos: Pos) -> Result<Pixel, Diagnostic> {
        let Pixels { layout, stride, samples, .. } = &self.pixels;
        let (row, x) = (&samples[pos.y as usize * stride..], pos.x as usize);
        match *layout {
            Layout::Channels(count) => {
                let channels = &row[x * count..][..count];
                let color = Rgb(channels.first_chunk().copied().unwrap_or([channels[0]; 3]));
                Ok(Pixel { color, is_erased: count.is_multiple_of(2) && channels[count - 1] == 0 })
            }
            Layout::Indexed(bits, ref palette) => {
                let index = (row[x * bits / 8] << (x * bits % 8)) >> (8 - bits);
                let pixel = |&(rgb, alpha)| Pixel { color: Rgb(rgb), is_erased: alpha == 0 };
                palette.get(usize::from(index)).map(pixel).ok_or_else(|| {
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
