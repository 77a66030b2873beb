//! The picture on the screen, in each [`View`].

use retrace_lab::Kind;
use retrace_vga::{BLACK, Colour, Frame, Monitor};

use super::scan_undisturbed;
use crate::{Inspector, Run, View};

/// The pictures whose faults are marked in one frame. A fast guest makes several a frame.
const MOST_PICTURES: usize = 4;

/// The colour that marks an artefact, as red, green and blue.
pub fn colour_of(kind: Kind) -> [u8; 3] {
    match kind {
        Kind::Tear => [0xFF, 0x6B, 0x7A],
        Kind::Flicker => [0xE0, 0x8C, 0xFF],
        Kind::Snow => [0x6F, 0xE3, 0xF0],
    }
}

/// Red, green and blue as a pixel.
pub const fn opaque([red, green, blue]: [u8; 3]) -> Colour {
    u32::from_ne_bytes([red, green, blue, 0xFF])
}

/// A colour divided by two to the power `halvings`.
pub fn dimmed(colour: Colour, halvings: u32) -> Colour {
    (colour >> halvings) & u32::from_ne_bytes([0xFF >> halvings; 4]) | BLACK
}

/// A frame over the fading image of those before it, which each count half as much as the next.
pub fn faded(glow: Option<Frame>, frame: &Frame) -> Frame {
    let same_size = |glow: &Frame| [glow.width, glow.height] == [frame.width, frame.height];
    let Some(mut glow) = glow.filter(same_size) else { return frame.clone() };
    for (old, &new) in
        bytemuck::cast_slice_mut::<_, u8>(&mut glow.pixels).iter_mut().zip(frame.rgba())
    {
        // Rounding towards the new value lets a still picture settle exactly.
        *old = ((u16::from(*old) + u16::from(new) + u16::from(new > *old)) / 2) as u8;
    }
    glow.displayed = frame.displayed;
    glow
}

impl Inspector {
    /// What the screen shows of a run: one pixel a dot, one row a scanline.
    pub fn picture(&self, run: &Run) -> Frame {
        let monitor = run.cursor().monitor();
        let scanning = match monitor.partial_frame() {
            frame if frame.pixels.is_empty() => monitor.frame(),
            frame => frame,
        };
        let size = |frame: &Frame| match self.whole_raster {
            true => [frame.width, frame.height],
            false => frame.displayed,
        };
        let mut whole = Monitor::whole_raster();
        match self.view {
            View::Shown if self.shows_beam() => return up_to_beam(run, scanning, size(scanning)),
            View::Shown => return cropped(run.glow().unwrap_or(scanning), size(scanning)),
            View::InMemory => scan_undisturbed(run.cursor().card(), &mut whole),
            View::Intended | View::Faults => {
                let end = run.cursor().frame_times(run.history()).end;
                run.cursor().frame_replay().run_to(run.history(), end, &mut whole);
            }
        }
        let mut frame = cropped(whole.frame(), size(whole.frame()));
        if self.view != View::InMemory {
            judge(run, &mut frame, self.view == View::Faults);
        }
        frame
    }
}

/// The top left of a frame.
fn cropped(frame: &Frame, [width, height]: [usize; 2]) -> Frame {
    let (width, height) = (width.min(frame.width), height.min(frame.height));
    let mut pixels = Vec::with_capacity(width * height);
    (0..height).for_each(|y| pixels.extend_from_slice(&frame.row(y)[..width]));
    Frame { width, height, displayed: frame.displayed, pixels }
}

/// This frame as far as the beam has got, and the last one, dimmed, from there on.
fn up_to_beam(run: &Run, scanning: &Frame, size: [usize; 2]) -> Frame {
    let (mut frame, last) = (cropped(scanning, size), run.cursor().monitor().frame());
    let beam = run.cursor().beam();
    for (y, row) in frame.pixels.chunks_mut(frame.width.max(1)).enumerate().skip(beam.scanline) {
        let from = if y == beam.scanline { beam.dot.min(row.len()) } else { 0 };
        let old = if y < last.height { last.row(y) } else { &[] };
        row[from..].fill(BLACK);
        for (pixel, &old) in row.iter_mut().zip(old).skip(from) {
            *pixel = dimmed(old, 1);
        }
    }
    frame
}

/// Corrects the frame's faulty dots, or marks them on a dimmed frame.
fn judge(run: &Run, frame: &mut Frame, marks: bool) {
    let mut pictures: Vec<_> = run.occurrences_in_frame().map(|it| it.picture.clone()).collect();
    pictures.dedup();
    if marks {
        frame.pixels.iter_mut().for_each(|pixel| *pixel = dimmed(*pixel, 2));
    }
    for picture in pictures.split_off(pictures.len().saturating_sub(MOST_PICTURES)) {
        let exhibit = run.history().exhibit(run.cursor().beam().frame, picture);
        let (width, faults) = (exhibit.shown.width, exhibit.faults.iter().enumerate());
        for (at, kind) in faults.filter_map(|(at, &fault)| Some((at, fault?))) {
            let (x, y, mark) = (at % width, at / width, opaque(colour_of(kind)));
            if x < frame.width && y < frame.height {
                frame.pixels[y * frame.width + x] = match marks {
                    // A quarter of the dot shows through its mark.
                    true => mark - dimmed(mark, 2) + dimmed(exhibit.shown.pixels[at], 2),
                    false => exhibit.intended.pixels[at],
                };
            }
        }
    }
}
