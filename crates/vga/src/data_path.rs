//! The way between the CPU and the planes: address decoding, and the graphics controller's logic.
//!
//! A `u32` holds a byte of each plane, so all four are worked at once, as on the chip.

use crate::reg::*;
use crate::{PLANE_SIZE, Registers};

/// A byte in all four planes.
#[inline]
pub(crate) fn splat(byte: u8) -> u32 {
    u32::from(byte) * 0x0101_0101
}

/// Bit n, widened to fill plane n.
#[inline]
pub(crate) fn spread(bits: u8) -> u32 {
    ((u32::from(bits & 0xF) * 0x0020_4081) & 0x0101_0101) * 0xFF
}

/// `a` where `mask` is set, else `b`.
#[inline]
pub(crate) fn mux(mask: u32, a: u32, b: u32) -> u32 {
    a & mask | b & !mask
}

/// Where a CPU address lands in display memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The offset into each plane.
    pub offset: u16,
    /// FFh in the byte of each plane that a write reaches.
    pub write_lanes: u32,
    /// The plane that a read in mode 0 returns.
    pub read_plane: u8,
}

/// How CPU addresses map to planes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Addressing {
    Chain4,
    OddEven,
    Planar,
}

/// The address decoder, as the registers set it.
#[derive(Clone, Debug)]
pub(crate) struct Decoder {
    pub addressing: Addressing,
    /// The planes that Map Mask lets writes reach.
    pub enabled_lanes: u32,
    window_start: u32,
    window_size: u32,
    offset_mask: u16,
    /// These three go by the low two bits of the address.
    addressed_lanes: [u32; 4],
    write_lanes: [u32; 4],
    read_planes: [u8; 4],
}

impl Decoder {
    #[inline]
    pub fn new(registers: &Registers) -> Self {
        let (window_start, size) =
            [(0xA_0000, 0x2_0000), (0xA_0000, 0x1_0000), (0xB_0000, 0x8000), (0xB_8000, 0x8000)]
                [usize::from(registers.get(MEMORY_MAP))];
        let open = registers.is(MEMORY_ENABLE) && registers.is(ENABLED);
        let plane = registers.get(READ_PLANE);
        let (addressing, dropped_bits, lanes, read_planes) = if registers.is(CHAIN_4) {
            (Addressing::Chain4, 3, [0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000], [0, 1, 2, 3])
        } else if !registers.is(SEQUENTIAL) {
            let (even, odd) = (plane & 2, plane | 1);
            let lanes = [0x00FF_00FF, 0xFF00_FF00, 0x00FF_00FF, 0xFF00_FF00];
            (Addressing::OddEven, registers.get(CHAIN_ODD_EVEN), lanes, [even, odd, even, odd])
        } else {
            (Addressing::Planar, 0, [!0; 4], [plane; 4])
        };
        let fitted = if registers.is(EXTENDED_MEMORY) { 0xFFFF } else { 0x3FFF };
        let mut decoder = Self {
            addressing,
            enabled_lanes: 0,
            window_start,
            window_size: if open { size } else { 0 },
            offset_mask: fitted & !u16::from(dropped_bits),
            addressed_lanes: lanes,
            write_lanes: [0; 4],
            read_planes,
        };
        decoder.take_map_mask(registers);
        decoder
    }

    #[inline]
    pub fn take_map_mask(&mut self, registers: &Registers) {
        self.enabled_lanes = spread(registers.get(WRITE_PLANES));
        self.write_lanes = self.addressed_lanes.map(|lanes| lanes & self.enabled_lanes);
    }

    #[inline]
    pub fn decode(&self, address: u32) -> Option<Target> {
        let within = address.wrapping_sub(self.window_start);
        (within < self.window_size).then(|| Target {
            offset: within as u16 & self.offset_mask,
            write_lanes: self.write_lanes[within as usize & 3],
            read_plane: self.read_planes[within as usize & 3],
        })
    }

    /// The offsets that `len` bytes from `address` reach, unless they leave the window or wrap.
    #[inline]
    pub fn decode_run(&self, address: u32, len: usize) -> Option<core::ops::Range<usize>> {
        let first = self.decode(address)?.offset;
        let last =
            self.decode(address.checked_add(u32::try_from(len).ok()?.checked_sub(1)?)?)?.offset;
        (len <= PLANE_SIZE / 8 && first <= last).then(|| usize::from(first)..usize::from(last) + 1)
    }
}

/// The graphics controller's read and write logic, as the registers set it.
#[derive(Clone, Debug)]
pub(crate) struct Logic {
    /// Whether the CPU's byte goes to the planes as it is.
    pub plain: bool,
    /// Whether it would, but for Bit Mask.
    unaltered: bool,
    write_mode: u8,
    function: u8,
    rotate: u8,
    set_reset: u32,
    enable_set_reset: u32,
    bit_mask: u32,
    /// In read mode 1: the colour, and the planes that must match it.
    compare: Option<(u32, u32)>,
}

impl Logic {
    #[inline]
    pub fn new(registers: &Registers) -> Self {
        let altered = registers.get(WRITE_MODE)
            | registers.value(DATA_ROTATE)
            | registers.value(ENABLE_SET_RESET);
        let mut logic = Self {
            plain: false,
            unaltered: altered == 0,
            write_mode: registers.get(WRITE_MODE),
            function: registers.get(FUNCTION),
            rotate: registers.get(ROTATE_COUNT),
            set_reset: spread(registers.value(SET_RESET)),
            enable_set_reset: spread(registers.get(SET_RESET_PLANES)),
            bit_mask: 0,
            compare: registers.is(READ_MODE).then(|| {
                (spread(registers.value(COLOUR_COMPARE)), spread(registers.get(COMPARED_PLANES)))
            }),
        };
        logic.take_bit_mask(registers);
        logic
    }

    #[inline]
    pub fn take_bit_mask(&mut self, registers: &Registers) {
        self.bit_mask = splat(registers.value(BIT_MASK));
        self.plain = self.unaltered && self.bit_mask == !0;
    }

    /// Whether a write stores the latches, whatever the CPU's byte.
    #[inline]
    pub fn stores_latches(&self) -> bool {
        self.write_mode == 1 || self.bit_mask == 0
    }

    /// What a CPU write offers the planes; Map Mask then picks which take it.
    #[inline(always)]
    pub fn write_data(&self, latches: u32, cpu: u8) -> u32 {
        if self.plain {
            return splat(cpu);
        }
        let rotated = splat(cpu.rotate_right(self.rotate.into()));
        let (data, mask) = match self.write_mode {
            0 => (mux(self.enable_set_reset, self.set_reset, rotated), self.bit_mask),
            1 => return latches,
            2 => (spread(cpu), self.bit_mask),
            _ => (self.set_reset, self.bit_mask & rotated),
        };
        let combined = match self.function {
            0 => data,
            1 => data & latches,
            2 => data | latches,
            _ => data ^ latches,
        };
        mux(mask, combined, latches)
    }

    /// What a CPU read returns, once it has loaded the latches.
    #[inline]
    pub fn read_data(&self, latches: u32, plane: u8) -> u8 {
        match self.compare {
            None => (latches >> (8 * plane)) as u8,
            Some((colour, planes)) => {
                !((latches ^ colour) & planes).to_le_bytes().iter().fold(0, |any, byte| any | byte)
            }
        }
    }
}
