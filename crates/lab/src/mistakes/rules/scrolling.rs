//! Mistakes with pel panning and the split screen.

use retrace_vga::{Card, reg};

use super::*;

/// The picture steps back and forth, but would move steadily if one register were a frame earlier.
///
/// Timing cannot tell which address a panning value was meant for, so this looks at the motion.
#[derive(Default)]
pub struct PanOutOfStep {
    address_write: Option<Origin>,
    pan_write: Option<Origin>,
    /// What the last frames showed, oldest first.
    frames: Vec<Position>,
    /// The reversals in a row that a late address explains, and that late panning does.
    explained: [u32; 2],
}

#[derive(Clone, Copy)]
struct Position {
    address: u16,
    pan: u8,
}

impl PanOutOfStep {
    /// Four steps, and a frame on either side to take the address from.
    const FRAMES: usize = 7;
    /// Three jerks, there and back. A screen that shakes on purpose fits one or two by chance.
    const CONVINCING: u32 = 6;

    /// Whether the steps would be all small and all one way.
    fn is_steady(&self, card: &Card, early: isize) -> bool {
        let (steps, small) = (self.steps(card, early), 0..card.registers().character_dots().into());
        [1, -1].iter().any(|way| steps.iter().all(|step| small.contains(&(step * way))))
    }

    /// The dots moved in each step, had every address come `early` frames sooner.
    fn steps(&self, card: &Card, early: isize) -> [i32; 4] {
        let (pitch, cell) =
            (i32::from(card.registers().row_pitch().max(1)), card.registers().character_dots());
        let address =
            |frame: usize| i32::from(self.frames[frame.wrapping_add_signed(early)].address);
        [1, 2, 3, 4].map(|frame| {
            let across =
                (address(frame + 1) - address(frame) + pitch / 2).rem_euclid(pitch) - pitch / 2;
            across * i32::from(cell) + i32::from(self.frames[frame + 1].pan)
                - i32::from(self.frames[frame].pan)
        })
    }
}

impl Rule for PanOutOfStep {
    const DEFINITION: Definition = Definition {
        name: "pan-out-of-step",
        severity: Error,
        threshold: 1,
        effect: "scrolling jerks back",
        fix: "write the start address, wait for the retrace to begin, and write the panning at once",
    };

    #[inline]
    fn register(&mut self, cx: &mut Context<'_>, write: RegisterWrite) {
        match write.register {
            reg::START_ADDRESS_LOW if write.changed != 0 => self.address_write = Some(cx.here()),
            reg::PEL_PANNING if write.changed != 0 => self.pan_write = Some(cx.here()),
            _ => {}
        }
    }

    fn frame(&mut self, cx: &mut Context<'_>) {
        let (registers, vertical) = (cx.card.registers(), cx.card.vertical());
        self.frames.push(Position {
            address: vertical.latched_start,
            pan: registers.pan_dots(vertical.latched_panning),
        });
        if self.frames.len() < Self::FRAMES {
            return;
        }
        let [_, there, back, _] = self.steps(cx.card, 0);
        if there.signum() * back.signum() < 0 {
            let suspects =
                [(1, self.address_write, "start address"), (-1, self.pan_write, "panning")];
            for (n, (early, write, late)) in suspects.into_iter().enumerate() {
                let steady = self.is_steady(cx.card, early);
                self.explained[n] = if steady { self.explained[n].saturating_add(1) } else { 0 };
                if let Some(write) = write.filter(|_| self.explained[n] >= Self::CONVINCING) {
                    cx.log.add(write, || {
                        format!("the {late} took effect a frame late, so the picture moved by {there:+} dots and then by {back:+}")
                    });
                }
            }
        }
        self.frames.remove(0);
    }
}

/// In 256 colours, pel panning counts half pixels.
#[derive(Default)]
pub struct PanOdd;

impl Rule for PanOdd {
    const DEFINITION: Definition = Definition {
        name: "pan-odd",
        severity: Warning,
        threshold: 1,
        effect: "scrolling moves in uneven steps, which differ from card to card",
        fix: "write (x & 3) * 2",
    };

    #[inline]
    fn register(&mut self, cx: &mut Context<'_>, write: RegisterWrite) {
        let eight_bit = cx.card.registers().is(reg::EIGHT_BIT_PIXELS);
        if write.register == reg::PEL_PANNING && eight_bit && write.value & 0b1001 != 0 {
            cx.report(|| {
                format!(
                    "pel panning was set to {}; 256 colours have only 0, 2, 4 and 6",
                    write.value & 0xF
                )
            });
        }
    }
}

/// The panning keeps changing, and moves the area below the split with it.
#[derive(Default)]
pub struct SplitPans;

impl Rule for SplitPans {
    const DEFINITION: Definition = Definition {
        name: "split-pans",
        severity: Warning,
        threshold: 3,
        effect: "the area below the split shakes",
        fix: "set bit 5 of attribute register 10h",
    };

    #[inline]
    fn register(&mut self, cx: &mut Context<'_>, write: RegisterWrite) {
        let registers = cx.card.registers();
        if write.register == reg::PEL_PANNING
            && write.changed != 0
            && registers.line_compare() < registers.vertical_display_end()
            && !registers.is(reg::SPLIT_STOPS_PANNING)
        {
            cx.report(|| "the panning changed while it also applied below the split".into());
        }
    }
}

/// Line Compare's low byte is set, but a high bit that the BIOS left keeps it off the screen.
#[derive(Default)]
pub struct LineCompareBits {
    overflow_written: bool,
    bit_9_changed: bool,
}

impl State for LineCompareBits {
    const DEFINITION: Definition = Definition {
        name: "line-compare-bits",
        severity: Error,
        threshold: 1,
        effect: "there is no split",
        fix: "write all ten bits: CRTC 18h, bit 4 of 07h and bit 6 of 09h",
    };

    #[inline]
    fn answers_for(&mut self, _: &Card, write: RegisterWrite) -> bool {
        self.overflow_written |= write.register == reg::OVERFLOW;
        self.bit_9_changed |= write.register == reg::MAXIMUM_SCAN_LINE
            && write.changed & reg::LINE_COMPARE_9.mask != 0;
        write.register == reg::LINE_COMPARE && write.changed != 0
    }

    fn fault(&self, card: &Card) -> Option<String> {
        let registers = card.registers();
        let forgotten = if registers.is(reg::LINE_COMPARE_9) {
            !self.bit_9_changed
        } else {
            !self.overflow_written
        };
        let (line, last) = (registers.line_compare(), registers.vertical_display_end());
        // These two are what a table of registers holds when it wants no split.
        let meant = !matches!(registers.value(reg::LINE_COMPARE), 0x00 | 0xFF);
        (forgotten && meant && line > last + 1).then(|| {
            format!("with its high bits, Line Compare is {line}, and the last scanline is {last}")
        })
    }
}
