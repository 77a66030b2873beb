//! One frame of a numbered series, as a PNG: indexed, which is quicker and smaller, unless it has
//! more than 256 colours.

use std::convert::identity;
use std::sync::OnceLock;

use retrace_lab::export::{png_encoder, rgb_bytes};
use retrace_vga::{Colour, Frame};

use super::deflate::deflate;
use super::rows::{Indexed, Rows};

/// A picture that is encoded once, however many frames show it.
pub(super) struct Still {
    pixels: Rows<Colour>,
    png: OnceLock<Vec<u8>>,
}

impl Still {
    pub(super) fn of(frame: &Frame) -> Still {
        let mut pixels = Rows::new([frame.width, frame.height]);
        (0..frame.height).for_each(|y| pixels.push(frame.row(y)));
        Still { pixels, png: OnceLock::new() }
    }

    pub(super) fn looks_like(&self, other: &Still) -> bool {
        self.pixels == other.pixels
    }

    pub(super) fn png(&self) -> &[u8] {
        self.png
            .get_or_init(|| self.encode().expect("a frame has pixels, and memory takes any write"))
    }

    fn encode(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut encoder = png_encoder(self.pixels.size(), &mut file);
        let data = match self.pixels.indexed(identity, Colour::MAX) {
            Some(Indexed { palette, rows }) => {
                encoder.set_color(png::ColorType::Indexed);
                encoder.set_palette(rgb_bytes(&palette));
                deflate(&rows, identity)
            }
            None => deflate(&self.pixels, |colour| {
                let [red, green, blue, _] = colour.to_ne_bytes();
                [red, green, blue]
            }),
        };
        let mut writer = encoder.write_header()?;
        writer.write_chunk(png::chunk::IDAT, &data)?;
        writer.finish()?;
        Ok(file)
    }
}
