//! Mistakes with the start address, and with where pages lie.

use retrace_machine::Mark;
use retrace_vga::{Card, Nanos, Register, reg};

use super::*;

fn is_start_address(register: Register) -> bool {
    matches!(register, reg::START_ADDRESS_HIGH | reg::START_ADDRESS_LOW)
}

/// A page is written after the flip away from it, while the beam has still to show it.
#[derive(Default)]
pub struct FlipNotAwaited(Option<Flip>);

struct Flip {
    origin: Origin,
    latches: u64,
    old: Page,
    new: Page,
}

impl Rule for FlipNotAwaited {
    const DEFINITION: Definition = Definition {
        name: "flip-not-awaited",
        severity: Error,
        threshold: 2,
        effect: "the picture flickers in spite of two pages",
        fix: "write the start address first and wait for the retrace afterwards, or use three pages",
    };

    #[inline]
    fn register(&mut self, cx: &mut Context<'_>, write: RegisterWrite) {
        if is_start_address(write.register) && write.changed != 0 {
            let mut registers = *cx.card.registers();
            registers.set(write.register, write.value);
            let pages = Page::at(&registers, cx.card.vertical().latched_start)
                .zip(Page::requested(&registers));
            self.0 = pages.filter(|(old, new)| old.is_apart_from(*new)).map(|(old, new)| Flip {
                origin: cx.here(),
                latches: cx.run.latches,
                old,
                new,
            });
        }
    }

    #[inline]
    fn write(&mut self, cx: &mut Context<'_>, access: &Access) {
        let Some(Flip { origin, latches, old, new }) = self.0 else { return };
        let shown_for_the_last_time = !cx.card.vertical().display && !cx.run.latched;
        if latches != cx.run.latches || shown_for_the_last_time {
            self.0 = None;
            return;
        }
        let only_old = |offset: u16| {
            old.shows(offset)
                && !new.shows(offset)
                && !Page::below_split(cx.card.registers()).is_some_and(|bar| bar.shows(offset))
        };
        let ends = [access.addresses.start, access.addresses.end - 1];
        if ends
            .into_iter()
            .filter_map(|address| cx.card.decode(address))
            .any(|at| only_old(at.offset))
        {
            let writer = cx.site;
            cx.log.add(origin, || {
                format!("the card had yet to take this start address when {writer} drew on the old page, at {:04X}h", old.start)
            });
            self.0 = None;
        }
    }
}

/// The card takes the start address between the writes of its two halves.
#[derive(Default)]
pub struct SplitStartAddress(Option<Half>);

/// A write whose partner has not come.
struct Half {
    write: RegisterWrite,
    time: Nanos,
    latches: u64,
}

impl SplitStartAddress {
    /// Writes this close together are one address, in either order.
    const TOGETHER: Nanos = Nanos::from_micros(500);
}

impl Rule for SplitStartAddress {
    const DEFINITION: Definition = Definition {
        name: "split-start-address",
        severity: Error,
        threshold: 1,
        effect: "the picture jumps for one frame",
        fix: "write both halves while bit 0 of 3DAh is clear, with interrupts off",
    };

    #[inline]
    fn register(&mut self, cx: &mut Context<'_>, write: RegisterWrite) {
        if !is_start_address(write.register) {
            return;
        }
        let this = Half { write, time: cx.time, latches: cx.run.latches };
        let Some(first) =
            self.0.replace(this).filter(|first| first.write.register != write.register)
        else {
            return;
        };
        let together = cx.time - first.time < Self::TOGETHER;
        if together {
            self.0 = None;
        }
        // A low half may stand alone; a high half is followed by its low.
        let one_address = together || write.register == reg::START_ADDRESS_LOW;
        if one_address
            && cx.run.latches == first.latches + 1
            && first.write.changed != 0
            && write.changed != 0
        {
            let mixed = cx.card.registers().start_address();
            cx.report(|| format!("the card took the start address before this half was written, and got {mixed:04X}h"));
        }
    }
}

/// Two pages that take turns share memory, or a page shares it with the area below the split.
#[derive(Default)]
pub struct PageOverlap {
    flip: Option<Origin>,
    /// The last two start addresses shown, the latest first.
    shown: [u16; 2],
    drawn: bool,
    under_split: Lasting<PageUnderSplit>,
}

impl Rule for PageOverlap {
    const DEFINITION: Definition = PageUnderSplit::DEFINITION;

    #[inline]
    fn register(&mut self, cx: &mut Context<'_>, write: RegisterWrite) {
        if is_start_address(write.register) && write.changed != 0 {
            self.flip = Some(cx.here());
        }
        self.under_split.register(cx, write);
    }

    #[inline]
    fn write(&mut self, _: &mut Context<'_>, _: &Access) {
        self.drawn = true;
    }

    #[inline]
    fn mark(&mut self, cx: &mut Context<'_>, mark: Mark) {
        self.under_split.mark(cx, mark);
    }

    fn frame(&mut self, cx: &mut Context<'_>) {
        self.under_split.frame(cx);
        let (start, [last, before]) = (cx.card.vertical().latched_start, self.shown);
        if start == last {
            return;
        }
        self.shown = [start, last];
        if std::mem::take(&mut self.drawn)
            && start == before
            && let Some(flip) = self.flip
            && let [Some(old), Some(new)] =
                [last, start].map(|at| Page::at(cx.card.registers(), at))
            // Two views that are nearly the same are a screen being shaken.
            && (1..new.area() * 4 / 5).contains(&old.shared_with(new))
        {
            let length = new.rows * new.pitch;
            cx.log.add(flip, || format!("the pages at {last:04X}h and {start:04X}h overlap: each takes {length:04X}h addresses"));
        }
    }
}

#[derive(Default)]
struct PageUnderSplit;

impl State for PageUnderSplit {
    const DEFINITION: Definition = Definition {
        name: "page-overlap",
        severity: Error,
        threshold: 1,
        effect: "what is drawn in one part shows in the other",
        fix: "space pages by pitch times rows, after any area below the split",
    };

    #[inline]
    fn answers_for(&mut self, _: &Card, write: RegisterWrite) -> bool {
        write.changed != 0
            && (is_start_address(write.register) || write.register == reg::LINE_COMPARE)
    }

    fn fault(&self, card: &Card) -> Option<String> {
        let (page, bar) =
            (Page::requested(card.registers())?, Page::below_split(card.registers())?);
        (page.shared_with(bar) > 0).then(|| {
            format!(
                "the page at {:04X}h overlaps the area below the split, which ends at {:04X}h",
                page.start,
                bar.rows * bar.pitch
            )
        })
    }
}

/// The beam runs off the end of display memory.
#[derive(Default)]
pub struct ScanoutWrap {
    moved: Option<Origin>,
    /// Frames that have wrapped. A half-written address can account for one or two.
    frames: u32,
}

impl ScanoutWrap {
    const CONVINCING: u32 = 3;

    fn look(&mut self, cx: &mut Context<'_>, frames: u32) {
        let registers = cx.card.registers();
        // Between chained and unchained, the pitch means nothing.
        let coherent = registers.is(reg::CHAIN_4) == registers.is(reg::DWORD_MODE);
        if let Some(origin) = self.moved
            && let Some(page) = Page::requested(registers).filter(|page| coherent && page.wraps())
        {
            self.frames = self.frames.saturating_add(frames);
            if self.frames >= Self::CONVINCING {
                cx.log.add(origin, || {
                    format!(
                        "from {:04X}h, the picture runs past the end of display memory",
                        page.start
                    )
                });
            }
        }
    }
}

impl Rule for ScanoutWrap {
    const DEFINITION: Definition = Definition {
        name: "scanout-wrap",
        severity: Warning,
        threshold: 1,
        effect: "a card with more memory does not wrap, and shows garbage",
        fix: "scroll within memory, or wrap with the split screen",
    };

    #[inline]
    fn register(&mut self, cx: &mut Context<'_>, write: RegisterWrite) {
        if write.changed != 0 && (is_start_address(write.register) || write.register == reg::OFFSET)
        {
            self.moved = Some(cx.here());
        }
    }

    #[inline]
    fn mark(&mut self, cx: &mut Context<'_>, mark: Mark) {
        if let Mark::Exit(_) = mark {
            self.look(cx, Self::CONVINCING); // Its last picture stays up.
        }
    }

    fn frame(&mut self, cx: &mut Context<'_>) {
        self.look(cx, 1);
    }
}
