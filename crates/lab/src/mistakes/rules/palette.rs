//! The mistake of changing a picture in one frame and its colours in the next.

use retrace_vga::{PortTarget, Span};

use super::*;

/// The picture is sampled at one dot in so many, across and down.
const APART: usize = 8;
const COLUMNS: usize = 1024 / APART;
const ROWS: usize = 512 / APART;
/// Fewer samples than this may agree by chance.
const FEWEST_SAMPLES: usize = 8;
/// Sampling stops when the palette has been left alone for this many frames.
const WATCH: u64 = 1024;

/// Dots change colour at a stroke, and most of them are replaced in the frame before or after, for
/// picture after picture. A fade or a colour cycle takes many steps instead.
#[derive(Default)]
pub struct PaletteOutOfStep {
    /// The last level sent by the end of this frame, and of the two before it.
    loads: [Option<Origin>; 3],
    /// A program that loads its palette in one frame and never again is not sampled.
    watch_until: u64,
    samples: Vec<Sample>,
    entries: Vec<u8>,
    /// This frame's samples that were recoloured two frames ago, and those of them out of step.
    recoloured: usize,
    out_of_step: usize,
    in_a_row: u32,
}

/// What one dot last showed, and its past: a bit a frame, the latest lowest.
#[derive(Clone, Copy, Default)]
struct Sample {
    entry: u8,
    levels: [u8; 3],
    replaced: u8,
    recoloured: u8,
}

impl Sample {
    const TWO_FRAMES_AGO: u8 = 0b100;

    fn show(&mut self, entry: u8, levels: [u8; 3]) {
        let replaced = entry != self.entry;
        let recoloured = !replaced && levels != self.levels && jumps(self.levels, levels);
        *self = Self {
            entry,
            levels,
            replaced: self.replaced << 1 | u8::from(replaced),
            recoloured: self.recoloured << 1 | u8::from(recoloured),
        };
    }

    /// Whether it was replaced just before that frame or just after, and was still on either side.
    fn is_out_of_step(self) -> bool {
        [(0b1_1110, 0b0_1000), (0b0_1111, 0b0_0010)].into_iter().any(|(frames, replaced)| {
            (self.replaced & frames, self.recoloured & frames) == (replaced, Self::TWO_FRAMES_AGO)
        })
    }
}

/// Whether a colour has changed by more than a step of a fade. Black hides a picture on purpose.
fn jumps(from: [u8; 3], to: [u8; 3]) -> bool {
    from != [0; 3] && to != [0; 3] && from.into_iter().zip(to).any(|(a, b)| a.abs_diff(b) >= 12)
}

impl PaletteOutOfStep {
    fn sample(&mut self, span: &Span<'_>) {
        let Some(span) = span.picture() else { return };
        self.samples.resize(ROWS * COLUMNS, Sample::default());
        let Some(row) = self.samples.chunks_mut(COLUMNS).nth(span.scanline() / APART) else {
            return;
        };
        let (dots, colours) = (span.dots(), &span.card().dac().entries);
        self.entries.resize(dots.len(), 0);
        span.dac_indices(0, &mut self.entries);
        let first = dots.start.div_ceil(APART);
        let entries = self.entries.iter().skip(first * APART - dots.start).step_by(APART);
        for (sample, &entry) in row.iter_mut().skip(first).zip(entries) {
            sample.show(entry, colours[usize::from(entry)]);
            if sample.recoloured & Sample::TWO_FRAMES_AGO != 0 {
                self.recoloured += 1;
                self.out_of_step += usize::from(sample.is_out_of_step());
            }
        }
    }
}

impl Rule for PaletteOutOfStep {
    const DEFINITION: Definition = Definition {
        name: "palette-out-of-step",
        severity: Warning,
        threshold: 1,
        effect: "each picture flashes in the wrong colours",
        fix: "load the palette in the retrace that first shows the picture, or change pictures behind a black one",
    };

    #[inline]
    fn port(&mut self, cx: &mut Context<'_>, target: PortTarget, _: u8) {
        if target == PortTarget::DacData {
            self.loads[0] = Some(cx.here());
        }
    }

    #[inline]
    fn span(&mut self, span: &Span<'_>) {
        if span.scanline() % APART == APART / 2 && span.card().frame() < self.watch_until {
            self.sample(span);
        }
    }

    fn frame(&mut self, cx: &mut Context<'_>) {
        let [latest, previous, guilty] = self.loads;
        self.loads = [latest, latest, previous];
        if latest.zip(previous).is_some_and(|(latest, previous)| latest.frame != previous.frame) {
            self.watch_until = cx.card.frame() + WATCH;
        }
        let (recoloured, out_of_step) =
            (std::mem::take(&mut self.recoloured), std::mem::take(&mut self.out_of_step));
        if recoloured < FEWEST_SAMPLES {
            return;
        }
        self.in_a_row =
            if 2 * out_of_step > recoloured { self.in_a_row.saturating_add(1) } else { 0 };
        if let Some(load) = guilty.filter(|_| self.in_a_row >= 2) {
            cx.log.add(load, || {
                "these colours and their picture reached the screen a frame apart".into()
            });
        }
    }
}
