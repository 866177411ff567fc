//! Decoding a PNG.

use std::io::{BufRead, Seek};

pub(crate) use png::DecodingError;
use png::{ColorType, Decoder, Reader, Transformations};

use crate::model::grid::Size;

/// A file, or its bytes in memory.
pub(crate) trait Stream: BufRead + Seek {}

impl<T: BufRead + Seek> Stream for T {}

/// How the pixels are wanted.
#[derive(Clone, Copy)]
pub(crate) enum Samples {
    AsStored,
    /// A palette's indices stay, and any other channel has eight bits.
    IndicesOrBytes,
    /// Channels of eight bits, of which the last is alpha.
    WithAlpha,
}

/// An image whose header has been read.
pub(crate) struct Png<'a>(Reader<&'a mut dyn Stream>);

pub(crate) struct Pixels {
    pub size: Size,
    pub layout: Layout,
    /// The bytes of a row.
    pub stride: usize,
    pub samples: Vec<u8>,
}

pub(crate) enum Layout {
    /// So many bytes a pixel: grey or red, green and blue, and perhaps alpha.
    Channels(usize),
    /// Indices of so many bits, into colours with their alpha.
    Indexed(usize, Vec<([u8; 3], u8)>),
}

impl<'a> Png<'a> {
    pub fn open(stream: &'a mut dyn Stream, samples: Samples) -> Result<Self, DecodingError> {
        let mut decoder = Decoder::new(stream);
        match samples {
            Samples::AsStored => {}
            Samples::IndicesOrBytes => {
                if decoder.read_header_info()?.color_type != ColorType::Indexed {
                    decoder
                        .set_transformations(Transformations::EXPAND | Transformations::STRIP_16);
                }
                // Samples are taken as stored, whatever profile or gamma the editor noted.
                decoder.set_ignore_iccp_chunk(true);
                decoder.set_ignore_text_chunk(true);
            }
            Samples::WithAlpha => {
                decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
            }
        }
        decoder.read_info().map(Self)
    }

    /// Its width and height.
    pub fn size(&self) -> (u32, u32) {
        self.0.info().size()
    }

    /// Whether it can have transparent pixels.
    pub fn has_alpha(&self) -> bool {
        let info = self.0.info();
        info.trns.is_some()
            || matches!(info.color_type, ColorType::Rgba | ColorType::GrayscaleAlpha)
    }

    /// Checks that all of its rows are there, and keeps none.
    pub fn check(mut self) -> Result<(), DecodingError> {
        while self.0.next_row()?.is_some() {}
        Ok(())
    }

    /// Its pixels, unless they take more than `most` bytes.
    pub fn pixels(mut self, most: usize) -> Result<Pixels, DecodingError> {
        let bytes = self.0.output_buffer_size().filter(|bytes| *bytes <= most);
        let mut samples = vec![0; bytes.ok_or(DecodingError::LimitsExceeded)?];
        let frame = self.0.next_frame(&mut samples)?;
        samples.truncate(frame.buffer_size());
        let info = self.0.info();
        let alphas = info.trns.as_deref().unwrap_or_default().iter().copied();
        let colors = info.palette.as_deref().unwrap_or_default().as_chunks().0.iter().copied();
        let palette = colors.zip(alphas.chain(std::iter::repeat(u8::MAX)));
        let layout = match frame.color_type {
            ColorType::Indexed => Layout::Indexed(frame.bit_depth as usize, palette.collect()),
            other => Layout::Channels(other.samples()),
        };
        let size = Size::new(frame.width as i32, frame.height as i32);
        Ok(Pixels { size, layout, stride: frame.line_size, samples })
    }
}
