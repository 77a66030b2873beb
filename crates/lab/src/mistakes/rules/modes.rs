//! Mistakes in setting a mode up, and in leaving it.

use std::ops::{Range, RangeInclusive};

use retrace_machine::{Mark, Site};
use retrace_vga::{Card, PLANE_SIZE, Register, reg};

use super::*;
use crate::writes;

#[derive(Default)]
pub struct HalfUnchained;

impl State for HalfUnchained {
    const DEFINITION: Definition = Definition {
        name: "half-unchained",
        severity: Error,
        threshold: 1,
        effect: "the picture is striped or repeated",
        fix: "change all three: clear bit 3 of sequencer 04h and bit 6 of CRTC 14h, and set bit 6 of CRTC 17h",
    };

    #[inline]
    fn answers_for(&mut self, _: &Card, write: RegisterWrite) -> bool {
        write.changed != 0
            && matches!(write.register, reg::MEMORY_MODE | reg::UNDERLINE_LOCATION | reg::CRTC_MODE)
    }

    fn fault(&self, card: &Card) -> Option<String> {
        let registers = card.registers();
        let fault = match (registers.is(reg::CHAIN_4), registers.fetch_step()) {
            (true, 4) | (false, 1) => return None,
            (true, _) => "doubleword mode is off, but chain-4 is still on",
            (false, 4) => "chain-4 is off, but doubleword mode is still on",
            (false, _) => "chain-4 and doubleword mode are off, but byte mode is not on",
        };
        registers.is(reg::EIGHT_BIT_PIXELS).then(|| fault.into())
    }
}

/// Mode 13h uses every fourth byte of each plane, and a BIOS need not clear the rest.
#[derive(Default)]
pub struct StalePlanes {
    /// For each offset, a bit for each plane that has not been written. Empty until unchained.
    stale: Vec<u8>,
    /// Whether a 16-colour mode has cleared all the planes, with only mode 13h set since. Abrash
    /// sets mode 12h first for this.
    cleared: bool,
}

impl State for StalePlanes {
    const DEFINITION: Definition = Definition {
        name: "stale-planes",
        severity: Warning,
        threshold: 1,
        effect: "some cards show garbage",
        fix: "after unchaining, clear all 64 KB with Map Mask 0Fh",
    };

    fn restart(&mut self, mode: u8) {
        let cleared = (0x0D..=0x12).contains(&mode) || (mode == 0x13 && self.cleared);
        *self = Self { stale: Vec::new(), cleared };
    }

    #[inline]
    fn answers_for(&mut self, card: &Card, write: RegisterWrite) -> bool {
        let unchains = write.register == reg::MEMORY_MODE
            && write.changed & !write.value & reg::CHAIN_4.mask != 0;
        let first_time = unchains
            && !self.cleared
            && self.stale.is_empty()
            && card.registers().is(reg::EIGHT_BIT_PIXELS);
        if first_time {
            self.stale = [0, 0xF, 0xF, 0xF].repeat(PLANE_SIZE / 4);
        }
        first_time
    }

    #[inline]
    fn write(&mut self, card: &Card, access: &Access) {
        if !self.stale.is_empty() && !card.registers().is(reg::CHAIN_4) {
            let planes = card.registers().get(reg::WRITE_PLANES);
            let offsets = writes::offsets_of(card, access.addresses.clone());
            self.stale[offsets].iter_mut().for_each(|stale| *stale &= !planes);
        }
    }

    fn fault(&self, card: &Card) -> Option<String> {
        let registers = card.registers();
        let shown = registers.video_on()
            && registers.is(reg::EIGHT_BIT_PIXELS)
            && registers.fetch_step() == 1;
        let page = Page::requested(registers).filter(|_| shown)?;
        let is_stale =
            |row: Range<usize>| self.stale[row].iter().fold(0, |any, stale| any | stale) != 0;
        let row = page.row_offsets().position(is_stale)?;
        Some(format!(
            "after this unchained the planes, row {row} of the screen showed memory that nothing had written"
        ))
    }
}

#[derive(Default)]
pub struct BadTiming;

impl BadTiming {
    /// What a VGA monitor locks to.
    const LINE_KHZ: RangeInclusive<f64> = 30.0..=33.0;

    fn sets_timing(register: Register) -> bool {
        (reg::HORIZONTAL_TOTAL..=reg::OVERFLOW).contains(&register)
            || matches!(
                register,
                reg::MISC_OUTPUT
                    | reg::CLOCKING_MODE
                    | reg::VERTICAL_RETRACE_START
                    | reg::VERTICAL_DISPLAY_END
                    | reg::CRTC_MODE
            )
    }
}

impl State for BadTiming {
    const DEFINITION: Definition = Definition {
        name: "bad-timing",
        severity: Error,
        threshold: 1,
        effect: "the monitor loses the picture",
        fix: "take the timing registers from a known table",
    };

    #[inline]
    fn answers_for(&mut self, card: &Card, write: RegisterWrite) -> bool {
        Self::sets_timing(write.register) && write.changed & card.writable_bits(write.register) != 0
    }

    fn fault(&self, card: &Card) -> Option<String> {
        let timing = card.timing();
        for (name, axis) in [("horizontal", &timing.horizontal), ("vertical", &timing.vertical)] {
            if axis.sync.is_none() {
                return Some(format!("there is no {name} sync"));
            } else if axis.displayed > axis.total {
                return Some(format!(
                    "the {name} display end, {}, is past the total, {}",
                    axis.displayed, axis.total
                ));
            }
        }
        let khz = timing.line_hz() / 1e3;
        (!Self::LINE_KHZ.contains(&khz))
            .then(|| format!("the line rate is {khz:.1} kHz, and a VGA monitor needs 31.5"))
    }
}

/// Only a DOS program returns to a prompt: a script or a Rust guest ends with its picture up.
#[derive(Default)]
pub struct ModeNotRestored(Option<(Origin, u8)>);

impl Rule for ModeNotRestored {
    const DEFINITION: Definition = Definition {
        name: "mode-not-restored",
        severity: Note,
        threshold: 1,
        effect: "the DOS prompt is oversized or unreadable",
        fix: "set mode 3 before exiting",
    };

    #[inline]
    fn mark(&mut self, cx: &mut Context<'_>, mark: Mark) {
        match (mark, self.0) {
            (Mark::ModeSet(mode), _) if matches!(cx.site, Site::Code { .. }) => {
                self.0 = Some((cx.here(), mode))
            }
            (Mark::Exit(_), Some((origin, mode))) if cx.card.registers().is(reg::GRAPHICS) => {
                cx.log.add(origin, || {
                    format!(
                        "the program set mode {mode:02X}h, and was still in graphics when it ended"
                    )
                });
            }
            _ => {}
        }
    }
}
