//! Mistakes: what a program did wrong, whether or not it was seen.
//!
//! This module turns events into the hooks of [`rule::Rule`]. The rules are a fixed list of types,
//! so an access pays only for those that look at it.

mod lasting;
mod log;
mod page;
mod rule;
mod rules;

use retrace_machine::{Action, Direction, Event, Mark, Site, Width};
use retrace_vga::{Card, Nanos, PortTarget, Span, StartLatch, Unit};

use crate::handlers::Handlers;
use lasting::Lasting;
use log::Log;
use rule::{Access, Context, RegisterWrite, Rule, Situation};
use rules::{interrupts, memory, modes, pages, palette, ports, scrolling, waits};

/// How much a [`Mistake`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// It depends on the card or the speed.
    Warning,
    /// It spoils the picture.
    Error,
}

/// A rule that one site broke.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The rule, such as `dac-8bit`.
    pub name: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// Who broke it.
    pub site: Site,
    /// The frame of the first time.
    pub frame: u64,
    /// Where the beam was then.
    pub scanline: usize,
    /// How many times.
    pub count: u64,
    /// What the program did, the first time.
    pub cause: String,
    /// What its user sees.
    pub effect: &'static str,
    /// What to do instead.
    pub fix: &'static str,
}

/// Something that rules have a hook for.
#[derive(Clone, Copy)]
enum Hook<'a> {
    Port(PortTarget, u8),
    Register(RegisterWrite),
    Poll(retrace_machine::Poll),
    Read(&'a Access),
    Write(&'a Access),
    Mark(Mark),
    Picture,
    Frame,
}

impl Hook<'_> {
    #[inline(always)]
    fn call(self, rule: &mut impl Rule, cx: &mut Context<'_>) {
        match self {
            Self::Port(target, byte) => rule.port(cx, target, byte),
            Self::Register(write) => rule.register(cx, write),
            Self::Poll(poll) => rule.poll(cx, poll),
            Self::Read(access) => rule.read(cx, access),
            Self::Write(access) => rule.write(cx, access),
            Self::Mark(mark) => rule.mark(cx, mark),
            Self::Picture => rule.picture(cx),
            Self::Frame => rule.frame(cx),
        }
    }
}

macro_rules! rules {
    ($($name:ident: $rule:ty,)*) => {
        #[derive(Default)]
        struct Rules {
            $($name: ($rule, Log),)*
        }

        impl Mistake {
            /// The name of every rule.
            pub const NAMES: &[&str] = &[$(<$rule>::DEFINITION.name),*];
        }

        impl Rules {
            /// Inlined, so that the `match` on the hook and every empty hook fall away.
            #[inline(always)]
            fn call(&mut self, hook: Hook<'_>, card: &Card, site: Site, time: Nanos, run: &Situation) {
                $(
                    let (rule, log) = &mut self.$name;
                    hook.call(rule, &mut Context { card, site, time, run, log });
                )*
            }

            /// Starts every rule afresh. What they have found is kept.
            fn restart(&mut self, mode: u8) {
                $(self.$name.0.restart(mode);)*
            }

            #[inline]
            fn span(&mut self, span: &Span<'_>) {
                $(self.$name.0.span(span);)*
            }

            fn found(&self) -> Vec<Mistake> {
                let mut found = Vec::new();
                $(found.extend(self.$name.1.mistakes(&<$rule>::DEFINITION));)*
                found
            }
        }
    };
}

rules! {
    retrace_level_wait: waits::RetraceLevelWait,
    wrong_status_bit: waits::WrongStatusBit,
    missed_retrace: waits::MissedRetrace,
    frame_overrun: waits::FrameOverrun,
    flip_not_awaited: pages::FlipNotAwaited,
    split_start_address: pages::SplitStartAddress,
    page_overlap: pages::PageOverlap,
    scanout_wrap: pages::ScanoutWrap,
    pan_out_of_step: scrolling::PanOutOfStep,
    pan_odd: scrolling::PanOdd,
    split_pans: scrolling::SplitPans,
    line_compare_bits: Lasting<scrolling::LineCompareBits>,
    palette_out_of_step: palette::PaletteOutOfStep,
    dac_8bit: ports::Dac8Bit,
    dac_partial: ports::DacPartial,
    attr_flipflop: ports::AttrFlipFlop,
    attr_screen_off: Lasting<ports::AttrScreenOff>,
    crtc_locked: ports::CrtcLocked,
    clock_without_reset: ports::ClockWithoutReset,
    index_clobbered: interrupts::IndexClobbered,
    half_unchained: Lasting<modes::HalfUnchained>,
    stale_planes: Lasting<modes::StalePlanes>,
    bad_timing: Lasting<modes::BadTiming>,
    mode_not_restored: modes::ModeNotRestored,
    map_mask_zero: memory::MapMaskZero,
    wide_latch_copy: memory::WideLatchCopy,
    stale_latches: memory::StaleLatches,
    write_off_screen: memory::WriteOffScreen,
    vram_readback: memory::VramReadback,
}

/// The rules, watching a run.
#[derive(Default)]
pub(crate) struct Mistakes {
    rules: Rules,
    run: Situation,
    in_retrace: bool,
}

impl Mistakes {
    /// An event is about to be made. The card has advanced to its time.
    #[inline]
    pub fn event(&mut self, event: &Event, card: &Card) {
        self.follow_beam(card);
        let single = |address: u32, width: Width| Access {
            addresses: address..address + width as u32,
            width,
            copy: false,
        };
        match event.action {
            Action::Out { port, width, value } => self.out(event, card, port, width, value),
            Action::Status(poll) => self.tell(Hook::Poll(poll), event, card),
            Action::Read { address, width, .. } => self.read(event, card, &single(address, width)),
            Action::Write { address, width, .. } => {
                self.write(event, card, &single(address, width))
            }
            Action::Transfer(transfer) => {
                let (sources, width) = (transfer.sources(), transfer.width);
                let copy = sources.is_some();
                if let Some(addresses) = sources {
                    self.read(event, card, &Access { addresses, width, copy });
                }
                let access = Access { addresses: transfer.addresses(), width, copy };
                match transfer.direction {
                    Direction::Read => self.read(event, card, &access),
                    _ => self.write(event, card, &access),
                }
            }
            Action::Mark(Mark::Spend) | Action::In { .. } | Action::Edit(_) => {}
            Action::Mark(mark) => self.mark(event, card, mark),
        }
    }

    #[inline(always)]
    fn tell(&mut self, hook: Hook<'_>, event: &Event, card: &Card) {
        self.rules.call(hook, card, event.site, event.time, &self.run);
    }

    fn read(&mut self, event: &Event, card: &Card, access: &Access) {
        self.tell(Hook::Read(access), event, card);
    }

    fn write(&mut self, event: &Event, card: &Card, access: &Access) {
        self.tell(Hook::Write(access), event, card);
    }

    fn out(&mut self, event: &Event, card: &Card, port: u16, width: Width, value: u32) {
        // The card has yet to see the index that the first byte of a word sets.
        let mut selected = None;
        for (n, byte) in width.split(value) {
            let target =
                selected.take().unwrap_or_else(|| card.port_target(port.wrapping_add(n.into())));
            self.tell(Hook::Port(target, byte), event, card);
            match target {
                PortTarget::Index(unit) if unit != Unit::Attribute => {
                    selected = Some(
                        unit.register(byte & unit.index_mask())
                            .map_or(PortTarget::Nothing, PortTarget::Register),
                    );
                }
                PortTarget::Register(register) => {
                    let changed = (card.registers().value(register) ^ byte) & register.mask();
                    self.tell(
                        Hook::Register(RegisterWrite { register, value: byte, changed }),
                        event,
                        card,
                    );
                }
                _ => {}
            }
        }
    }

    fn mark(&mut self, event: &Event, card: &Card, mark: Mark) {
        if let Mark::ModeSet(mode) = mark {
            self.rules.restart(mode);
        }
        self.tell(Hook::Mark(mark), event, card);
        self.run.handlers.follow(mark);
    }

    /// The handlers that are under way after the last event.
    #[inline]
    pub fn handlers(&self) -> Handlers {
        self.run.handlers
    }

    /// A picture is complete, just before the next event.
    pub fn boundary(&mut self, card: &Card) {
        self.rules.call(Hook::Picture, card, Site::Host, card.frame_start(), &self.run);
    }

    /// The beam has crossed a span.
    #[inline]
    pub fn span(&mut self, span: &Span<'_>) {
        self.follow_beam(span.card());
        self.rules.span(span);
    }

    #[inline]
    fn follow_beam(&mut self, card: &Card) {
        if self.in_retrace != card.vertical().sync {
            self.in_retrace = card.vertical().sync;
            let latches = self.in_retrace == (card.config().start_latch == StartLatch::SyncStart);
            self.run.pulses += u64::from(self.in_retrace);
            self.run.latches += u64::from(latches);
            self.run.latched |= latches;
        }
    }

    /// A frame has ended.
    pub fn frame_end(&mut self, card: &Card) {
        self.run.latched = false;
        self.run.handlers.frame_end();
        self.rules.call(Hook::Frame, card, Site::Host, card.frame_start(), &self.run);
    }

    /// All that has been found so far, in the order in which it began.
    pub fn found(&self) -> Vec<Mistake> {
        let mut found = self.rules.found();
        found.sort_by_key(|mistake| (mistake.frame, mistake.scanline));
        found
    }
}
