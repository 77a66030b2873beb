//! The mistake of changing a picture in one frame and its colours in the next.

use retrace_vga::{BLACK, Colour, PortTarget, Span, reg};

use super::*;

/// The picture is sampled at these dots, on one scanline in so many.
const DOTS: [usize; 4] = [37, 121, 203, 291];
const LINES_APART: usize = 32;
const SAMPLED_LINES: usize = 16;

/// Most of the picture is replaced, and in the frame before or after most of it changes colour at a
/// stroke, for picture after picture. A fade or a colour cycle takes many small steps instead.
#[derive(Default)]
pub struct PaletteOutOfStep {
    last_level: Option<Origin>,
    /// The DAC entry and colour that each sample last showed.
    samples: [[(u8, Colour); DOTS.len()]; SAMPLED_LINES],
    seen: Changes,
    last_picture: Option<u64>,
    /// How many frames have been recoloured since then; the last of them, and its cause.
    recolourings: u32,
    recoloured: Option<(u64, Origin)>,
    in_a_row: u32,
}

/// Counts of this frame's samples.
#[derive(Default)]
struct Changes {
    all: usize,
    replaced: usize,
    recoloured: usize,
}

/// Whether a colour has changed by more than a step of a fade. Black hides a picture on purpose.
fn jumps(from: Colour, to: Colour) -> bool {
    let mut levels = from.to_ne_bytes().into_iter().zip(to.to_ne_bytes());
    from != BLACK && to != BLACK && levels.any(|(from, to)| from.abs_diff(to) > 48)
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
            self.last_level = Some(cx.here());
        }
    }

    #[inline]
    fn span(&mut self, span: &Span<'_>) {
        let line = span.scanline();
        let sampled = line % LINES_APART == LINES_APART / 2;
        let Some(samples) = self.samples.get_mut(line / LINES_APART).filter(|_| sampled) else {
            return;
        };
        // A half-rate dot clock makes the narrowest picture, 320 dots.
        let scale = 2 - usize::from(span.card().registers().get(reg::HALF_CLOCK));
        for (sample, dot) in samples.iter_mut().zip(DOTS.map(|dot| dot * scale)) {
            if let Some(source) = span.dots().contains(&dot).then(|| span.source(dot)).flatten() {
                let (entry, colour) = std::mem::replace(sample, (source.dac_index, source.colour));
                self.seen.all += 1;
                self.seen.replaced += usize::from(entry != source.dac_index);
                self.seen.recoloured +=
                    usize::from(entry == source.dac_index && jumps(colour, source.colour));
            }
        }
    }

    fn frame(&mut self, cx: &mut Context<'_>) {
        let (seen, frame) = (std::mem::take(&mut self.seen), cx.card.frame());
        if 2 * seen.recoloured > seen.all {
            self.recolourings = self.recolourings.saturating_add(1);
            self.recoloured = self.last_level.map(|load| (frame, load));
        } else if 2 * seen.replaced > seen.all {
            let (before, once) =
                (self.last_picture.replace(frame), std::mem::take(&mut self.recolourings) == 1);
            let beside = |&(at, _): &(u64, Origin)| {
                once && before.is_some_and(|before| at == before + 1 || at + 1 == frame)
            };
            let load = self.recoloured.take().filter(beside);
            self.in_a_row = if load.is_some() { self.in_a_row.saturating_add(1) } else { 0 };
            if let Some((_, load)) = load.filter(|_| self.in_a_row >= 2) {
                cx.log.add(load, || {
                    "these colours and their picture reached the screen a frame apart".into()
                });
            }
        }
    }
}
