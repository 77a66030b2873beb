//! What a rule is, and what it is told.

use std::ops::Range;

use retrace_machine::{Mark, Poll, Site, Width};
use retrace_vga::{Card, Nanos, PortTarget, Register, Span};

use super::Severity;
use super::log::{Log, Origin};
use crate::handlers::Handlers;

/// A mistake as it is documented.
pub(super) struct Definition {
    pub name: &'static str,
    pub severity: Severity,
    /// How many times a site must do it to be reported. Once may be setting up.
    pub threshold: u64,
    pub effect: &'static str,
    pub fix: &'static str,
}

/// Watches for one mistake. Each hook comes before the access is made.
pub(super) trait Rule: Default {
    const DEFINITION: Definition;

    /// The BIOS has set a mode.
    fn restart(&mut self, _mode: u8) {
        *self = Self::default();
    }

    /// A byte goes to one of the card's ports.
    fn port(&mut self, _cx: &mut Context<'_>, _target: PortTarget, _byte: u8) {}
    /// That byte is for a register.
    fn register(&mut self, _cx: &mut Context<'_>, _write: RegisterWrite) {}
    fn poll(&mut self, _cx: &mut Context<'_>, _poll: Poll) {}
    fn read(&mut self, _cx: &mut Context<'_>, _access: &Access) {}
    fn write(&mut self, _cx: &mut Context<'_>, _access: &Access) {}
    fn mark(&mut self, _cx: &mut Context<'_>, _mark: Mark) {}
    /// The beam has crossed a span.
    fn span(&mut self, _span: &Span<'_>) {}
    /// A picture is complete.
    fn picture(&mut self, _cx: &mut Context<'_>) {}
    /// The card is at the top of a new frame.
    fn frame(&mut self, _cx: &mut Context<'_>) {}
}

#[derive(Clone, Copy)]
pub(super) struct RegisterWrite {
    pub register: Register,
    /// As the guest sent it, with any bits that do not exist.
    pub value: u8,
    /// The bits in which it differs from the register.
    pub changed: u8,
}

/// A read or write of display memory, or a string of them.
pub(super) struct Access {
    pub addresses: Range<u32>,
    pub width: Width,
    /// Whether it is half of a REP MOVS within display memory.
    pub copy: bool,
}

/// What every rule may know of the run so far.
#[derive(Default)]
pub(super) struct Situation {
    pub handlers: Handlers,
    /// Retrace pulses that have begun.
    pub pulses: u64,
    /// Times that the start address has been taken.
    pub latches: u64,
    /// Whether it has been in this frame.
    pub latched: bool,
}

pub(super) struct Context<'a> {
    pub card: &'a Card,
    pub site: Site,
    pub time: Nanos,
    pub run: &'a Situation,
    pub log: &'a mut Log,
}

impl Context<'_> {
    #[inline]
    pub fn here(&self) -> Origin {
        let (frame, scanline) = (self.card.frame(), self.card.vertical().scanline.into());
        Origin { site: self.site, frame, scanline }
    }

    #[inline]
    pub fn in_handler(&self) -> bool {
        self.run.handlers.any()
    }

    /// Blames the present access.
    #[inline]
    pub fn report(&mut self, cause: impl FnOnce() -> String) {
        self.log.add(self.here(), cause);
    }
}
