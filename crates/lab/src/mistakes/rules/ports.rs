//! Mistakes in the protocols of the DAC, the attribute controller and the CRTC.

use retrace_machine::Site;
use retrace_vga::port::PALETTE_ADDRESS_SOURCE;
use retrace_vga::{Card, Nanos, PortTarget, Unit, reg};

use super::*;

#[derive(Default)]
pub struct Dac8Bit;

impl Rule for Dac8Bit {
    const DEFINITION: Definition = Definition {
        name: "dac-8bit",
        severity: Warning,
        threshold: 1,
        effect: "colours are wrong, and gradients repeat in bands",
        fix: "shift each level right by 2",
    };

    #[inline]
    fn port(&mut self, cx: &mut Context<'_>, target: PortTarget, byte: u8) {
        if target == PortTarget::DacData && byte > 63 {
            cx.report(|| {
                format!("{byte} was sent to 3C9h, which keeps six bits and so took {}", byte & 63)
            });
        }
    }
}

/// If a handler breaks into a transfer, the fault is the handler's: see `IndexClobbered`.
#[derive(Default)]
pub struct DacPartial {
    /// Whether a handler set the address.
    handler_owns: bool,
    last_level: Option<Origin>,
}

impl Rule for DacPartial {
    const DEFINITION: Definition = Definition {
        name: "dac-partial",
        severity: Error,
        threshold: 1,
        effect: "a colour is not set",
        fix: "send three levels for each entry: the DAC stores them when blue comes",
    };

    #[inline]
    fn port(&mut self, cx: &mut Context<'_>, target: PortTarget, _: u8) {
        let owner = self.handler_owns == cx.in_handler();
        match target {
            PortTarget::DacData => self.last_level = owner.then(|| cx.here()),
            PortTarget::DacReadAddress | PortTarget::DacWriteAddress => {
                let dac = cx.card.dac().port;
                self.handler_owns = cx.in_handler();
                if let Some(last) = self.last_level.take().filter(|_| owner && dac.phase != 0) {
                    cx.log.add(last, || {
                        format!(
                            "entry {} got {} of its three levels before the address was set again",
                            dac.address, dac.phase
                        )
                    });
                }
            }
            _ => {}
        }
    }
}

/// A byte that was meant as an index is taken as data.
#[derive(Default)]
pub struct AttrFlipFlop {
    last_index: Option<(Site, Nanos)>,
    /// The first sites to write 3C0h, and whether each has written nothing but indices.
    sites: Vec<(Site, bool)>,
}

impl AttrFlipFlop {
    const MOST_SITES: usize = 32;
    /// Data follows its index sooner than this.
    const PROMPT: Nanos = Nanos::from_micros(100);

    /// Notes what a site writes, and says whether it has written indices before, and nothing else.
    fn writes_indices(&mut self, site: Site, index: bool) -> bool {
        if let Some((_, only_indices)) = self.sites.iter_mut().find(|(known, _)| *known == site) {
            return std::mem::replace(only_indices, *only_indices && index);
        }
        if self.sites.len() < Self::MOST_SITES {
            self.sites.push((site, index));
        }
        false
    }

    fn attribute_port(&mut self, cx: &mut Context<'_>, byte: u8) {
        let indices = cx.card.indices();
        let habit = self.writes_indices(cx.site, !indices.attribute_data_next);
        if !indices.attribute_data_next {
            self.last_index = Some((cx.site, cx.time));
            return;
        }
        let another_site = self.last_index.is_none_or(|(site, _)| site != cx.site);
        let stale = self.last_index.is_none_or(|(_, time)| cx.time - time > Self::PROMPT);
        // A lone 20h switches the picture on and expects no data: its register is locked.
        let left_over = indices.attribute == PALETTE_ADDRESS_SOURCE
            && (stale || (0x10..=0x14).contains(&(byte & !PALETTE_ADDRESS_SOURCE)));
        if left_over || (habit && another_site) {
            let register = indices.of(Unit::Attribute);
            cx.report(|| format!("3C0h was expecting data, so {byte:02X}h went to register {register:02X}h and not to the index"));
        }
    }
}

impl Rule for AttrFlipFlop {
    const DEFINITION: Definition = Definition {
        name: "attr-flipflop",
        severity: Warning,
        threshold: 1,
        effect: "the wrong register changes, or the screen goes blank",
        fix: "read 3DAh before each index",
    };

    #[inline]
    fn port(&mut self, cx: &mut Context<'_>, target: PortTarget, byte: u8) {
        let attributes = reg::PALETTE_0..=reg::COLOUR_SELECT;
        let data =
            matches!(target, PortTarget::Register(register) if attributes.contains(&register));
        if data || target == PortTarget::Index(Unit::Attribute) {
            self.attribute_port(cx, byte);
        }
    }
}

/// The picture went off as a register was set, and stayed off. A lone index blanks it on purpose.
#[derive(Default)]
pub struct AttrScreenOff {
    by_accident: bool,
}

impl State for AttrScreenOff {
    const DEFINITION: Definition = Definition {
        name: "attr-screen-off",
        severity: Error,
        threshold: 1,
        effect: "the screen is blank",
        fix: "OR the index with 20h, or write 20h to 3C0h afterwards",
    };

    #[inline]
    fn port(&mut self, target: PortTarget, _: u8) {
        self.by_accident &= target != PortTarget::Index(Unit::Attribute);
    }

    #[inline]
    fn answers_for(&mut self, card: &Card, write: RegisterWrite) -> bool {
        let blanking = !card.indices().picture_on() && write.register.unit() == Unit::Attribute;
        self.by_accident |= blanking;
        blanking
    }

    fn fault(&self, card: &Card) -> Option<String> {
        let index = card.indices().attribute;
        self.by_accident
            .then(|| format!("the attribute index was left at {index:02X}h, with bit 5 clear"))
    }
}

/// Overflow is left out: programs rely on its protection when they set Line Compare.
#[derive(Default)]
pub struct CrtcLocked;

impl Rule for CrtcLocked {
    const DEFINITION: Definition = Definition {
        name: "crtc-locked",
        severity: Error,
        threshold: 1,
        effect: "the mode is squashed or rolls",
        fix: "clear bit 7 of CRTC 11h first",
    };

    #[inline]
    fn register(&mut self, cx: &mut Context<'_>, write: RegisterWrite) {
        let RegisterWrite { register, value, changed } = write;
        if (reg::HORIZONTAL_TOTAL..=reg::VERTICAL_TOTAL).contains(&register)
            && changed & !cx.card.writable_bits(register) != 0
        {
            cx.report(|| {
                format!(
                    "{} ({register}) is write-protected, so {value:02X}h was ignored",
                    register.name()
                )
            });
        }
    }
}

#[derive(Default)]
pub struct ClockWithoutReset;

impl Rule for ClockWithoutReset {
    const DEFINITION: Definition = Definition {
        name: "clock-without-reset",
        severity: Warning,
        threshold: 1,
        effect: "some cards corrupt display memory",
        fix: "set sequencer register 0 to 1 before the change, and to 3 after it",
    };

    #[inline]
    fn register(&mut self, cx: &mut Context<'_>, write: RegisterWrite) {
        if write.register == reg::MISC_OUTPUT
            && write.changed & reg::CLOCK_SELECT.mask != 0
            && cx.card.registers().value(reg::RESET) == reg::RESET.mask()
        {
            let clock = reg::CLOCK_SELECT.describe(write.value);
            cx.report(|| {
                format!("the dot clock was switched to {clock} while the sequencer was running")
            });
        }
    }
}
