//! The I/O ports, and when a write to each takes effect.

use super::Card;
use crate::data_path::{Decoder, Logic};
use crate::reg::*;
use crate::{Nanos, Register, Screen, Snow, Unit, colour, port};

/// The index registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Indices {
    /// 3C4h.
    pub sequencer: u8,
    /// 3CEh.
    pub graphics: u8,
    /// 3D4h.
    pub crtc: u8,
    /// 3C0h, with the Palette Address Source bit.
    pub attribute: u8,
    /// The flip-flop: whether 3C0h takes data next.
    pub attribute_data_next: bool,
}

impl Indices {
    /// Whether the attribute controller shows the picture, and not the overscan colour alone.
    #[inline]
    pub fn picture_on(&self) -> bool {
        self.attribute & port::PALETTE_ADDRESS_SOURCE != 0
    }

    /// The index that a unit holds.
    #[inline]
    pub fn of(&self, unit: Unit) -> u8 {
        match unit {
            Unit::General => 0,
            Unit::Sequencer => self.sequencer,
            Unit::Graphics => self.graphics,
            Unit::Attribute => self.attribute & unit.index_mask(),
            Unit::Crtc => self.crtc,
        }
    }
}

/// What a byte written to a port reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortTarget {
    /// A unit's index register.
    Index(Unit),
    /// A register.
    Register(Register),
    /// The DAC's address, for reading.
    DacReadAddress,
    /// The DAC's address, for writing.
    DacWriteAddress,
    /// The DAC's holding register.
    DacData,
    /// An undecoded port, or an index with no register.
    Nothing,
}

impl Card {
    /// A port by its colour address (3BAh becomes 3DAh), if the card answers it now.
    #[inline]
    pub fn decode_port(&self, port: u16) -> Option<u16> {
        if !self.registers.is(ENABLED) {
            return (port == port::ENABLE).then_some(port);
        }
        match (port & !0xF, self.registers.is(COLOUR_PORTS)) {
            (0x3C0, _) | (0x3D0, true) => Some(port),
            (0x3B0, false) => Some(port + 0x20),
            _ => None,
        }
    }

    /// What a byte written to `port` would reach now.
    #[inline]
    pub fn port_target(&self, port: u16) -> PortTarget {
        let selected = |unit: Unit| {
            unit.register(self.indices.of(unit)).map_or(PortTarget::Nothing, PortTarget::Register)
        };
        match self.decode_port(port).unwrap_or(0) {
            port::ATTRIBUTE if self.indices.attribute_data_next => selected(Unit::Attribute),
            port::ATTRIBUTE => PortTarget::Index(Unit::Attribute),
            port::MISC_OUTPUT => PortTarget::Register(MISC_OUTPUT),
            port::ENABLE => PortTarget::Register(SUBSYSTEM_ENABLE),
            port::SEQUENCER_INDEX => PortTarget::Index(Unit::Sequencer),
            port::SEQUENCER_DATA => selected(Unit::Sequencer),
            port::PEL_MASK => PortTarget::Register(PEL_MASK),
            port::DAC_READ_INDEX => PortTarget::DacReadAddress,
            port::DAC_WRITE_INDEX => PortTarget::DacWriteAddress,
            port::DAC_DATA => PortTarget::DacData,
            port::GRAPHICS_INDEX => PortTarget::Index(Unit::Graphics),
            port::GRAPHICS_DATA => selected(Unit::Graphics),
            port::CRTC_INDEX => PortTarget::Index(Unit::Crtc),
            port::CRTC_DATA => selected(Unit::Crtc),
            port::STATUS => PortTarget::Register(FEATURE_CONTROL),
            _ => PortTarget::Nothing,
        }
    }

    /// The bits of a register that the CPU can change now.
    #[inline]
    pub fn writable_bits(&self, register: Register) -> u8 {
        if self.indices.picture_on() && (PALETTE_0..=PALETTE_F).contains(&register) {
            0
        } else if self.registers.is(PROTECT) && (HORIZONTAL_TOTAL..=OVERFLOW).contains(&register) {
            if register == OVERFLOW { LINE_COMPARE_8.mask } else { 0 }
        } else {
            register.mask()
        }
    }

    /// An 8-bit OUT.
    pub fn write_port(&mut self, now: Nanos, port: u16, value: u8, screen: &mut dyn Screen) {
        self.advance(now, screen);
        match self.port_target(port) {
            PortTarget::Index(unit) => self.write_index(now, unit, value, screen),
            PortTarget::Register(register) => self.write_register(now, register, value, screen),
            PortTarget::DacReadAddress => {
                self.dac.port.select(value, true);
                self.fetch_colour(now, screen);
            }
            PortTarget::DacWriteAddress => self.dac.port.select(value, false),
            PortTarget::DacData => {
                *self.dac.port.component() = value & 0x3F;
                if self.dac.port.step() {
                    self.transfer(now, screen);
                    let entry = self.dac.port.take_address();
                    self.set_colour(now, entry, self.dac.port.holding, screen);
                }
            }
            PortTarget::Nothing => {}
        }
        self.indices.attribute_data_next ^= self.decode_port(port) == Some(port::ATTRIBUTE);
    }

    /// An OUT of `width` bytes, 1 to 4, to ascending ports and all at the same moment.
    #[inline(always)]
    pub fn write_port_wide(
        &mut self,
        now: Nanos,
        port: u16,
        width: usize,
        value: u32,
        screen: &mut dyn Screen,
    ) {
        let bytes = value.to_le_bytes();
        // Nearly every word is an index and its data.
        if width == 2
            && let PortTarget::Index(unit) = self.port_target(port)
            && unit != Unit::Attribute
        {
            self.write_index(now, unit, bytes[0], screen);
            if let Some(register) = unit.register(self.indices.of(unit)) {
                self.write_register(now, register, bytes[1], screen);
            }
        } else {
            for (n, byte) in (0..).zip(bytes).take(width) {
                self.write_port(now, port.wrapping_add(n), byte, screen);
            }
        }
    }

    #[inline(always)]
    fn write_register(
        &mut self,
        now: Nanos,
        register: Register,
        value: u8,
        screen: &mut dyn Screen,
    ) {
        let writable = self.writable_bits(register);
        self.set_register(
            now,
            register,
            value & writable | self.registers.value(register) & !writable,
            screen,
        );
    }

    /// An 8-bit IN.
    pub fn read_port(&mut self, now: Nanos, port: u16, screen: &mut dyn Screen) -> u8 {
        self.advance(now, screen);
        let value = self.peek_port(now, port);
        match self.decode_port(port) {
            Some(port::STATUS) => self.reset_flip_flop(),
            Some(port::DAC_DATA) if self.dac.port.step() => self.fetch_colour(now, screen),
            _ => {}
        }
        value
    }

    /// The side effect of reading Input Status 1, for a host that skips the read itself.
    #[inline]
    pub fn reset_flip_flop(&mut self) {
        self.indices.attribute_data_next = false;
    }

    /// What an IN would return, without its side effects.
    pub fn peek_port(&self, now: Nanos, port: u16) -> u8 {
        const MONITOR_SENSE: u8 = 0x10;
        let selected = |unit: Unit| {
            unit.register(self.indices.of(unit))
                .map_or(0, |register| self.registers.value(register))
        };
        match self.decode_port(port).unwrap_or(0) {
            port::ATTRIBUTE => self.indices.attribute,
            port::ATTRIBUTE_READ => selected(Unit::Attribute),
            port::MISC_OUTPUT => u8::from(self.vertical.interrupt) << 7 | MONITOR_SENSE,
            port::ENABLE => self.registers.value(SUBSYSTEM_ENABLE),
            port::SEQUENCER_INDEX => self.indices.sequencer,
            port::SEQUENCER_DATA => selected(Unit::Sequencer),
            port::PEL_MASK => self.registers.value(PEL_MASK),
            port::DAC_READ_INDEX => 3 * u8::from(self.dac.port.reading),
            port::DAC_WRITE_INDEX => self.dac.port.address,
            port::DAC_DATA => *self.dac.port.clone().component(),
            port::FEATURE_READ => self.registers.value(FEATURE_CONTROL),
            port::MISC_READ => self.registers.value(MISC_OUTPUT),
            port::GRAPHICS_INDEX => self.indices.graphics,
            port::GRAPHICS_DATA => selected(Unit::Graphics),
            port::CRTC_INDEX => self.indices.crtc,
            port::CRTC_DATA => selected(Unit::Crtc),
            port::STATUS => self.status(now),
            _ => 0xFF,
        }
    }

    #[inline]
    fn write_index(&mut self, now: Nanos, unit: Unit, value: u8, screen: &mut dyn Screen) {
        match unit {
            Unit::General => {}
            Unit::Sequencer => self.indices.sequencer = value & unit.index_mask(),
            Unit::Graphics => self.indices.graphics = value & unit.index_mask(),
            Unit::Crtc => self.indices.crtc = value,
            Unit::Attribute
                if (value ^ self.indices.attribute) & port::PALETTE_ADDRESS_SOURCE == 0 =>
            {
                self.indices.attribute = value & 0x3F;
            }
            Unit::Attribute => {
                self.change_picture(now, screen, |card| card.indices.attribute = value & 0x3F)
            }
        }
    }

    /// Sets a register as a debugger would: past any write protection, and leaving the indices alone.
    #[inline(always)]
    pub fn set_register(
        &mut self,
        now: Nanos,
        register: Register,
        value: u8,
        screen: &mut dyn Screen,
    ) {
        self.advance(now, screen);
        // Programs write these two for every pixel. In text, Map Mask also guards the glyphs.
        if register == MAP_MASK && self.registers.is(GRAPHICS) {
            self.registers.set(MAP_MASK, value);
            self.decoder.take_map_mask(&self.registers);
        } else if register == BIT_MASK {
            self.registers.set(BIT_MASK, value);
            self.logic.take_bit_mask(&self.registers);
        } else {
            self.set_other_register(now, register, value, screen);
        }
    }

    fn set_other_register(
        &mut self,
        now: Nanos,
        register: Register,
        value: u8,
        screen: &mut dyn Screen,
    ) {
        let changed = (self.registers.value(register) ^ value) & register.mask();
        match register {
            _ if changed == 0 => {}
            MEMORY_MODE | READ_MAP_SELECT | GRAPHICS_MISC | SUBSYSTEM_ENABLE => {
                self.registers.set(register, value);
                self.decoder = Decoder::new(&self.registers);
            }
            GRAPHICS_MODE if changed & (SHIFT_256.mask | SHIFT_CGA.mask) != 0 => {
                self.set_picture_register(now, register, value, screen)
            }
            SET_RESET | ENABLE_SET_RESET | COLOUR_COMPARE | DATA_ROTATE | GRAPHICS_MODE
            | COLOUR_DONT_CARE => {
                self.registers.set(register, value);
                self.logic = Logic::new(&self.registers);
            }
            // The counters take these between lines.
            START_ADDRESS_HIGH | START_ADDRESS_LOW | PEL_PANNING | PRESET_ROW_SCAN | OFFSET
            | LINE_COMPARE | MAXIMUM_SCAN_LINE | CHARACTER_MAP_SELECT => {
                self.registers.set(register, value)
            }
            VERTICAL_RETRACE_END => {
                self.registers.set(register, value);
                self.vertical.interrupt &= self.registers.is(INTERRUPT_ARMED);
            }
            _ => self.set_picture_register(now, register, value, screen),
        }
    }

    /// Sets a register that may alter the very next dot.
    #[inline(never)]
    fn set_picture_register(
        &mut self,
        now: Nanos,
        register: Register,
        value: u8,
        screen: &mut dyn Screen,
    ) {
        self.change_picture(now, screen, |card| {
            card.registers.set(register, value);
            card.decoder = Decoder::new(&card.registers);
            card.logic = Logic::new(&card.registers);
            if register == PEL_MASK || register.unit() == Unit::Attribute {
                card.recolour_all();
            }
            let horizontal = (HORIZONTAL_TOTAL..=HORIZONTAL_RETRACE_END).contains(&register);
            if horizontal || matches!(register, MISC_OUTPUT | CLOCKING_MODE | ATTRIBUTE_MODE) {
                card.retime();
            }
        });
    }

    /// Dots that the beam has passed keep the old state.
    fn change_picture(
        &mut self,
        now: Nanos,
        screen: &mut dyn Screen,
        change: impl FnOnce(&mut Self),
    ) {
        self.catch_up(now, screen);
        change(self);
        self.settings_serial += 1;
        self.rewatch();
    }

    /// Sets a DAC entry as a debugger would: with no snow, and leaving any transfer alone.
    pub fn set_colour(&mut self, now: Nanos, entry: u8, levels: [u8; 3], screen: &mut dyn Screen) {
        let levels = levels.map(|level| level & 0x3F);
        if self.dac.entries[usize::from(entry)] != levels {
            self.catch_up(now, screen);
            self.dac.entries[usize::from(entry)] = levels;
            self.colours.recolour(entry, colour(levels));
            self.settings_serial += 1;
        }
    }

    fn fetch_colour(&mut self, now: Nanos, screen: &mut dyn Screen) {
        let entry = self.dac.port.take_address();
        self.dac.port.holding = self.dac.entries[usize::from(entry)];
        self.transfer(now, screen);
    }

    /// The holding register's trip to or from palette RAM.
    #[inline]
    fn transfer(&mut self, now: Nanos, screen: &mut dyn Screen) {
        if self.config.snow == Snow::Dac {
            self.steal_palette(now, colour(self.dac.port.holding), screen);
        }
    }
}
