//! Mistakes in reading and writing display memory.

use retrace_machine::{Site, Width};
use retrace_vga::{Registers, reg};

use super::*;

/// Whether a write stores the latches and nothing else.
fn copies_latches(registers: &Registers) -> bool {
    registers.get(reg::WRITE_MODE) == 1 || registers.value(reg::BIT_MASK) == 0
}

/// Whether every write takes something from the latches.
#[inline]
fn needs_latches(registers: &Registers) -> bool {
    copies_latches(registers)
        || registers.value(reg::BIT_MASK) != 0xFF
        || registers.is(reg::FUNCTION)
}

/// The site of a mask with no planes, which is blamed if it only ever selects one at a time.
/// Masked sprites and text send patterns through Map Mask, and some of those are empty. So is the
/// right edge of a span that ends on a whole byte.
#[derive(Default)]
pub struct MapMaskZero {
    empty_mask: Option<(Origin, u8)>,
    /// The address after the last write, and whether that went to all the planes.
    span_end: u32,
    after_all_planes: bool,
}

impl Rule for MapMaskZero {
    const DEFINITION: Definition = Definition {
        name: "map-mask-zero",
        severity: Warning,
        threshold: 1,
        effect: "columns of pixels are missing",
        fix: "select a plane with 1 << (x & 3)",
    };

    #[inline]
    fn register(&mut self, cx: &mut Context<'_>, write: RegisterWrite) {
        if write.register == reg::MAP_MASK {
            let planes = reg::WRITE_PLANES.of(write.value);
            self.empty_mask = (planes == 0).then(|| (cx.here(), write.value));
            self.after_all_planes = cx.card.registers().get(reg::WRITE_PLANES) == 0x0F;
            if write.value & write.value.wrapping_sub(1) != 0 {
                cx.log.pardon(cx.site);
            }
        }
    }

    #[inline]
    fn write(&mut self, cx: &mut Context<'_>, access: &Access) {
        let span_end = std::mem::replace(&mut self.span_end, access.addresses.end);
        if let Some((mask, value)) =
            self.empty_mask.take_if(|_| !copies_latches(cx.card.registers()))
            && !(self.after_all_planes && access.addresses == (span_end..span_end + 1))
        {
            let writer = cx.site;
            cx.log.add(mask, || {
                format!("Map Mask {value:02X}h selects no plane, so what {writer} wrote was lost")
            });
        }
    }
}

/// Whether the last read was wide, and went over bytes that differ.
#[derive(Default)]
pub struct WideLatchCopy(bool);

impl Rule for WideLatchCopy {
    const DEFINITION: Definition = Definition {
        name: "wide-latch-copy",
        severity: Error,
        threshold: 1,
        effect: "groups of pixels repeat",
        fix: "copy a byte at a time, with MOVSB",
    };

    #[inline]
    fn read(&mut self, cx: &mut Context<'_>, access: &Access) {
        let at = |address: u32| cx.card.decode(address).map(|target| usize::from(target.offset));
        self.0 = access.width != Width::Byte && copies_latches(cx.card.registers()) && {
            let start = access.addresses.start;
            let ends = at(start).zip(at(start + access.width as u32 - 1));
            // A fill may load the latches with any read; a copy means to move every byte.
            ends.is_some_and(|(first, last)| {
                first != last && (access.copy || cx.card.planes()[first] != cx.card.planes()[last])
            })
        };
    }

    #[inline]
    fn write(&mut self, cx: &mut Context<'_>, access: &Access) {
        let single = access.addresses.len() == access.width.bytes();
        if std::mem::take(&mut self.0) && access.width != Width::Byte && (access.copy || single) {
            let bytes = access.width.bytes();
            cx.report(|| format!("a latch copy moved {bytes} bytes at a time, but the latches hold only the last one read"));
        }
    }
}

#[derive(Default)]
pub struct StaleLatches {
    loaded: bool,
}

impl Rule for StaleLatches {
    const DEFINITION: Definition = Definition {
        name: "stale-latches",
        severity: Warning,
        threshold: 1,
        effect: "stray pixels appear, or neighbouring ones are wiped",
        fix: "read the byte before writing it, or restore write mode 0 and Bit Mask FFh",
    };

    #[inline]
    fn read(&mut self, _: &mut Context<'_>, _: &Access) {
        self.loaded = true;
    }

    #[inline]
    fn write(&mut self, cx: &mut Context<'_>, access: &Access) {
        if !self.loaded
            && needs_latches(cx.card.registers())
            && cx.card.decode(access.addresses.start).is_some()
        {
            cx.report(|| "this write took bits from the latches, which no read had loaded since the mode was set".into());
        }
    }
}

/// A write misses the card's window, or lands below the screen of mode 13h.
///
/// A sweep through the whole segment is meant, in any order, and so is anything that the program
/// reads back.
#[derive(Default)]
pub struct WriteOffScreen {
    /// The addresses of the last write.
    last: std::ops::Range<u32>,
    accused: Vec<Site>,
    spare_memory_used: bool,
    /// How many writes there have been, and how many of them strayed below the screen.
    writes: u64,
    strays: u64,
    /// A bit for each paragraph below the screen that they have reached.
    reached: u128,
}

impl WriteOffScreen {
    const SPARE: std::ops::Range<u32> = 0xA_0000 + 64_000..0xB_0000;

    fn uses_spare_memory(&mut self, cx: &mut Context<'_>) {
        self.spare_memory_used = true;
        self.accused.drain(..).for_each(|site| cx.log.pardon(site));
    }

    #[cold]
    fn stray(&mut self, cx: &mut Context<'_>, address: u32) {
        cx.report(|| {
            format!("offset {} was written, but the screen ends at 63999", address & 0xFFFF)
        });
        if !self.accused.contains(&cx.site) && self.accused.len() < MOST_SITES {
            self.accused.push(cx.site);
        }
        self.strays += 1;
        self.reached |= 1 << ((address - Self::SPARE.start) / 16);
        // A sweep reaches most of the spare memory, and gives it only its share of the writes.
        let (spare, reached) = (Self::SPARE.len() as u64, 16 * self.reached.count_ones());
        let share = self.writes * spare / 0x1_0000;
        if u64::from(reached) > spare * 3 / 4 && (share / 2..=share * 2).contains(&self.strays) {
            self.uses_spare_memory(cx);
        }
    }
}

impl Rule for WriteOffScreen {
    const DEFINITION: Definition = Definition {
        name: "write-off-screen",
        severity: Note,
        threshold: 1,
        effect: "pixels are lost",
        fix: "clip to the screen, and check the segment",
    };

    #[inline]
    fn register(&mut self, cx: &mut Context<'_>, write: RegisterWrite) {
        let moves_screen = matches!(
            write.register,
            reg::START_ADDRESS_HIGH
                | reg::START_ADDRESS_LOW
                | reg::OFFSET
                | reg::VERTICAL_DISPLAY_END
                | reg::MAXIMUM_SCAN_LINE
        );
        if moves_screen && write.changed != 0 && cx.card.registers().is(reg::CHAIN_4) {
            self.uses_spare_memory(cx);
        }
    }

    #[inline]
    fn read(&mut self, cx: &mut Context<'_>, access: &Access) {
        if !self.spare_memory_used && Self::SPARE.contains(&(access.addresses.end - 1)) {
            self.uses_spare_memory(cx);
        }
    }

    #[inline]
    fn write(&mut self, cx: &mut Context<'_>, access: &Access) {
        let (last, address) =
            (std::mem::replace(&mut self.last, access.addresses.clone()), access.addresses.start);
        self.writes += 1;
        if address == last.end {
            return;
        }
        if access.addresses.end == last.start {
            return cx.log.pardon(cx.site); // A sweep downwards begins off the screen.
        }
        if cx.card.decode(address).is_none() {
            let window = reg::MEMORY_MAP.describe(cx.card.registers().value(reg::GRAPHICS_MISC));
            cx.report(|| format!("{address:05X}h was written, but the card answers at {window}"));
        } else if Self::SPARE.contains(&address)
            && cx.card.registers().is(reg::CHAIN_4)
            && !self.spare_memory_used
        {
            self.stray(cx, address);
        }
    }
}

/// Frame after frame goes on reading display memory. One short spell of that is setting up.
#[derive(Default)]
pub struct VramReadback {
    /// Reads in this frame that were not for the latches.
    reads: usize,
    /// Where the last one was. A loop that reads one place is waiting, and loses no time by it.
    last: u32,
    /// The first read ever to pass the limit. It stands for the rest, which are all as guilty.
    one_too_many: Option<Origin>,
    /// The frames that have passed the limit.
    slow_frames: u32,
    is_set_up: bool,
}

impl VramReadback {
    /// A quarter of a frame, at the microsecond that an ISA card takes over each.
    const MOST_READS: usize = 3_500;
    const LONGEST_SET_UP: u32 = 32;
}

impl Rule for VramReadback {
    const DEFINITION: Definition = Definition {
        name: "vram-readback",
        severity: Note,
        threshold: 8,
        effect: "the program is much slower on a real bus than in most emulators",
        fix: "keep a copy of the picture in RAM, and read that",
    };

    #[inline]
    fn read(&mut self, cx: &mut Context<'_>, access: &Access) {
        let registers = cx.card.registers();
        let for_latches = needs_latches(registers) || registers.get(reg::WRITE_MODE) == 3;
        let repeats = std::mem::replace(&mut self.last, access.addresses.start)
            == access.addresses.start
            && access.addresses.len() == access.width.bytes();
        if registers.is(reg::GRAPHICS) && !for_latches && !repeats {
            self.reads += access.addresses.len() >> access.width.bytes().trailing_zeros();
            if self.reads > Self::MOST_READS && self.one_too_many.is_none() {
                self.one_too_many = Some(cx.here());
            }
        }
    }

    fn frame(&mut self, cx: &mut Context<'_>) {
        let reads = std::mem::take(&mut self.reads);
        let Some(reader) = self.one_too_many else { return };
        if reads > Self::MOST_READS {
            self.slow_frames = self.slow_frames.saturating_add(1);
            cx.log.add(reader, || format!("display memory was read {reads} times in one frame, at about 1 µs each on an ISA card"));
        } else if !std::mem::replace(&mut self.is_set_up, true)
            && self.slow_frames <= Self::LONGEST_SET_UP
        {
            cx.log.withdraw(reader.site, self.slow_frames.into());
            self.one_too_many = None;
        }
    }
}
