//! The mistake of sharing the card with an interrupt handler.

use retrace_machine::{Mark, Poll};
use retrace_vga::port::PALETTE_ADDRESS_SOURCE;
use retrace_vga::{Card, PortTarget, Register, Unit, reg};

use super::*;

/// Something that one access sets up for a later one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    Index(Unit),
    FlipFlop,
    DacAddress,
    /// A register that shapes writes to memory.
    WritePath(Register),
}

const SETTINGS: [Setting; 9] = [
    Setting::Index(Unit::Sequencer),
    Setting::Index(Unit::Graphics),
    Setting::Index(Unit::Crtc),
    Setting::FlipFlop,
    Setting::DacAddress,
    Setting::WritePath(reg::MAP_MASK),
    Setting::WritePath(reg::BIT_MASK),
    Setting::WritePath(reg::GRAPHICS_MODE),
    Setting::WritePath(reg::DATA_ROTATE),
];

impl Setting {
    fn value(self, card: &Card) -> [u8; 2] {
        let (indices, dac) = (card.indices(), card.dac().port);
        match self {
            Self::Index(unit) => [indices.of(unit), 0],
            // After a lone 20h, no data is owed.
            Self::FlipFlop => [
                0,
                (indices.attribute_data_next && indices.attribute != PALETTE_ADDRESS_SOURCE).into(),
            ],
            Self::DacAddress => [dac.address, dac.phase],
            Self::WritePath(register) => [card.registers().value(register), 0],
        }
    }

    /// What a write to a port sets, and what it relies on.
    fn of(target: PortTarget) -> [Option<Self>; 2] {
        match target {
            PortTarget::Index(Unit::Attribute) => [Some(Self::FlipFlop); 2],
            PortTarget::Index(unit) => [Some(Self::Index(unit)), None],
            PortTarget::Register(register) => {
                [Some(Self::WritePath(register)), Some(Self::Index(register.unit()))]
            }
            PortTarget::DacReadAddress | PortTarget::DacWriteAddress => {
                [Some(Self::DacAddress), None]
            }
            PortTarget::DacData => [Some(Self::DacAddress); 2],
            PortTarget::Nothing => [None; 2],
        }
    }

    fn name(self) -> String {
        match self {
            Self::Index(unit) => format!("the {} index", unit.name()),
            Self::FlipFlop => "the attribute flip-flop".into(),
            Self::DacAddress => "the DAC's address".into(),
            Self::WritePath(register) => register.name().into(),
        }
    }
}

/// A handler leaves a setting changed, and the code that it interrupted goes on to rely on it.
#[derive(Default)]
pub struct IndexClobbered {
    at_entry: [[u8; 2]; SETTINGS.len()],
    /// The first access to each setting by the handler under way.
    touched: [Option<Origin>; SETTINGS.len()],
    clobbered: Vec<(Setting, Origin)>,
}

impl IndexClobbered {
    fn set(&mut self, cx: &Context<'_>, setting: Setting) {
        if !cx.in_handler() {
            self.clobbered.retain(|(clobbered, _)| *clobbered != setting);
        } else if let Some(n) = SETTINGS.iter().position(|&known| known == setting) {
            self.touched[n].get_or_insert_with(|| cx.here());
        }
    }

    fn rely_on(&mut self, cx: &mut Context<'_>, used: impl Fn(Setting) -> bool) {
        if cx.in_handler() {
            return;
        }
        let victim = cx.site;
        for (setting, culprit) in self.clobbered.extract_if(.., |(setting, _)| used(*setting)) {
            cx.log.add(culprit, || {
                format!(
                    "this handler changed {}, which {victim} had set and went on to use",
                    setting.name()
                )
            });
        }
    }

    #[inline]
    fn is_alert(&self, cx: &Context<'_>) -> bool {
        cx.in_handler() || !self.clobbered.is_empty()
    }
}

impl Rule for IndexClobbered {
    const DEFINITION: Definition = Definition {
        name: "index-clobbered",
        severity: Error,
        threshold: 1,
        effect: "now and then a write goes astray",
        fix: "restore it in the handler, or turn interrupts off around the code that uses it",
    };

    #[inline]
    fn mark(&mut self, cx: &mut Context<'_>, mark: Mark) {
        match (mark, cx.run.handlers.depth()) {
            (Mark::InterruptEntry(_), 0) => {
                self.at_entry = SETTINGS.map(|setting| setting.value(cx.card));
                self.touched = Default::default(); // The last handler may never have returned.
            }
            (Mark::InterruptReturn, 1) => {
                for (n, setting) in SETTINGS.into_iter().enumerate() {
                    let known = self.clobbered.iter().any(|(clobbered, _)| *clobbered == setting);
                    let changed = setting.value(cx.card) != self.at_entry[n];
                    if let Some(culprit) = self.touched[n].filter(|_| changed && !known) {
                        self.clobbered.push((setting, culprit));
                    }
                }
            }
            _ => {}
        }
    }

    #[inline]
    fn port(&mut self, cx: &mut Context<'_>, target: PortTarget, _: u8) {
        if self.is_alert(cx) {
            let [sets, uses] = Setting::of(target);
            self.rely_on(cx, |setting| Some(setting) == uses);
            sets.into_iter().for_each(|setting| self.set(cx, setting));
        }
    }

    #[inline]
    fn poll(&mut self, cx: &mut Context<'_>, _: Poll) {
        if self.is_alert(cx) {
            self.set(cx, Setting::FlipFlop);
        }
    }

    #[inline]
    fn write(&mut self, cx: &mut Context<'_>, _: &Access) {
        if !self.clobbered.is_empty() {
            self.rely_on(cx, |setting| matches!(setting, Setting::WritePath(_)));
        }
    }
}
