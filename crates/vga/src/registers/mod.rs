//! The register file. Every field is named once, in [`table`], and all else is derived from that:
//! the bits that read back, the card's own decoding, and the text that a debugger shows.

mod describe;
pub mod table;

use table::*;

/// A group of registers behind one index port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Unit {
    /// The registers with a port of their own.
    General,
    /// 3C4h.
    Sequencer,
    /// 3CEh.
    Graphics,
    /// 3C0h.
    Attribute,
    /// 3D4h or 3B4h.
    Crtc,
}

impl Unit {
    /// Every unit, in the order of the register file.
    pub const ALL: [Self; 5] =
        [Self::General, Self::Sequencer, Self::Graphics, Self::Attribute, Self::Crtc];

    /// Where each unit begins in the register file, and where the last one ends.
    const SLOTS: [usize; 6] = [0, 4, 9, 18, 39, COUNT];

    /// The register that `index` selects, if there is one.
    #[inline]
    pub const fn register(self, index: u8) -> Option<Register> {
        let slot = Self::SLOTS[self as usize] + index as usize;
        if slot < Self::SLOTS[self as usize + 1] { Some(Register(slot as u8)) } else { None }
    }

    /// The bits of a byte sent to its index port that select a register.
    #[inline]
    pub const fn index_mask(self) -> u8 {
        [0x00, 0x07, 0x0F, 0x1F, 0xFF][self as usize]
    }

    /// Its registers, by index.
    pub fn registers(self) -> impl Iterator<Item = Register> {
        (0..).map_while(move |index| self.register(index))
    }
}

const COUNT: usize = 64;

/// One of the card's registers. They are named in [`table`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Register(u8);

impl Register {
    /// Every register, unit by unit.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..COUNT as u8).map(Self)
    }

    /// The unit that it belongs to.
    pub fn unit(self) -> Unit {
        Unit::ALL[Unit::SLOTS.partition_point(|&first| first <= self.slot()) - 1]
    }

    /// Its index within its unit.
    pub fn index(self) -> u8 {
        self.0 - Unit::SLOTS[self.unit() as usize] as u8
    }

    /// The bits that are stored and read back.
    #[inline]
    pub fn mask(self) -> u8 {
        const MASKS: [u8; COUNT] = {
            let (mut masks, mut slot) = ([0; COUNT], 0);
            while slot < COUNT {
                masks[slot] = DEFINITIONS[slot].mask;
                slot += 1;
            }
            masks
        };
        MASKS[self.slot()]
    }

    #[inline]
    fn slot(self) -> usize {
        usize::from(self.0) % COUNT
    }
}

/// A run of bits in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// The register that holds it.
    pub register: Register,
    /// Its bits, in place.
    pub mask: u8,
    /// What the data sheet calls it.
    pub name: &'static str,
    /// How its value reads.
    pub meaning: Meaning,
}

impl Field {
    /// This field of a register's value, shifted down.
    #[inline]
    pub const fn of(self, value: u8) -> u8 {
        (value & self.mask) >> self.mask.trailing_zeros()
    }

    /// A register's value with this field replaced.
    pub const fn with(self, value: u8, field: u8) -> u8 {
        value & !self.mask | (field << self.mask.trailing_zeros()) & self.mask
    }
}

/// How the value of a [`Field`] reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Off or on.
    Flag,
    /// A count or an index.
    Number,
    /// A pattern of bits.
    Bits,
    /// A bit for each plane.
    Planes,
    /// One name for each value.
    Choice(&'static [&'static str]),
}

/// The values of all the registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers {
    values: [u8; COUNT],
    lines: Lines,
}

/// The ten-bit values that the line counter is compared with, gathered when they are written
/// because they are needed on every scanline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Lines {
    total: u16,
    display_end: u16,
    blank_start: u16,
    retrace_start: u16,
    compare: u16,
}

impl Registers {
    pub(crate) fn at_power_on() -> Self {
        let mut registers = Self { values: [0; COUNT], lines: Lines::default() };
        registers.set(SUBSYSTEM_ENABLE, 1);
        registers
    }

    /// The whole of a register.
    #[inline]
    pub fn value(&self, register: Register) -> u8 {
        self.values[register.slot()]
    }

    /// Replaces a register, keeping the bits that exist.
    #[inline]
    pub fn set(&mut self, register: Register, value: u8) {
        self.values[register.slot()] = value & register.mask();
        if register >= VERTICAL_TOTAL {
            self.gather_lines();
        }
    }

    /// A field, shifted down.
    #[inline]
    pub fn get(&self, field: Field) -> u8 {
        field.of(self.value(field.register))
    }

    /// Whether a field is not zero.
    #[inline]
    pub fn is(&self, field: Field) -> bool {
        self.value(field.register) & field.mask != 0
    }

    fn gather_lines(&mut self) {
        let ten_bits = |low: Register, bit_8: Field, bit_9: Field| {
            u16::from_le_bytes([self.value(low), self.get(bit_8) | self.get(bit_9) << 1])
        };
        self.lines = Lines {
            total: ten_bits(VERTICAL_TOTAL, VERTICAL_TOTAL_8, VERTICAL_TOTAL_9),
            display_end: ten_bits(
                VERTICAL_DISPLAY_END,
                VERTICAL_DISPLAY_END_8,
                VERTICAL_DISPLAY_END_9,
            ),
            blank_start: ten_bits(
                VERTICAL_BLANK_START,
                VERTICAL_BLANK_START_8,
                VERTICAL_BLANK_START_9,
            ),
            retrace_start: ten_bits(
                VERTICAL_RETRACE_START,
                VERTICAL_RETRACE_START_8,
                VERTICAL_RETRACE_START_9,
            ),
            compare: ten_bits(LINE_COMPARE, LINE_COMPARE_8, LINE_COMPARE_9),
        };
    }

    /// Lines a frame, less two.
    #[inline]
    pub fn vertical_total(&self) -> u16 {
        self.lines.total
    }

    /// The last displayed line.
    #[inline]
    pub fn vertical_display_end(&self) -> u16 {
        self.lines.display_end
    }

    /// The last line before blanking.
    #[inline]
    pub fn vertical_blank_start(&self) -> u16 {
        self.lines.blank_start
    }

    /// The first line of vertical sync.
    #[inline]
    pub fn vertical_retrace_start(&self) -> u16 {
        self.lines.retrace_start
    }

    /// The last line above the split.
    #[inline]
    pub fn line_compare(&self) -> u16 {
        self.lines.compare
    }

    /// The low six bits of the last blanked character.
    #[inline]
    pub fn horizontal_blank_end(&self) -> u8 {
        self.get(BLANK_END_LOW) | self.get(BLANK_END_5) << 5
    }

    /// The start address as written, which is shown only once it has been latched.
    #[inline]
    pub fn start_address(&self) -> u16 {
        u16::from_be_bytes([self.value(START_ADDRESS_HIGH), self.value(START_ADDRESS_LOW)])
    }

    /// The cell that has the cursor, before skew.
    #[inline]
    pub fn cursor_address(&self) -> u16 {
        u16::from_be_bytes([self.value(CURSOR_ADDRESS_HIGH), self.value(CURSOR_ADDRESS_LOW)])
    }

    /// What the row address gains from one row to the next.
    #[inline]
    pub fn row_pitch(&self) -> u16 {
        2 * u16::from(self.value(OFFSET))
    }

    /// Scanlines from one row to the next, with any doubling.
    #[inline]
    pub fn row_height(&self) -> usize {
        (usize::from(self.get(LAST_ROW_SCAN)) + 1) << self.get(SCAN_DOUBLING)
    }

    /// Dots a character: 8 or 9.
    #[inline]
    pub fn character_dots(&self) -> u8 {
        9 - self.get(EIGHT_DOTS)
    }

    /// The dot clock, after any halving. No external clock is fitted: those run at 25.175 MHz.
    #[inline]
    pub fn dot_clock_hz(&self) -> u32 {
        let crystal = if self.get(CLOCK_SELECT) == 1 { 28_322_000 } else { 25_175_000 };
        crystal >> self.get(HALF_CLOCK)
    }

    /// Whether the sequencer is running and the screen is on.
    #[inline]
    pub fn video_on(&self) -> bool {
        self.is(NO_ASYNC_RESET) && self.is(NO_SYNC_RESET) && !self.is(SCREEN_OFF)
    }

    /// How many dots a pel panning value moves the picture left.
    #[inline]
    pub fn pan_dots(&self, panning: u8) -> u8 {
        match (self.is(EIGHT_BIT_PIXELS), self.is(EIGHT_DOTS)) {
            (true, _) => panning & 6,
            (false, true) => panning & 7,
            (false, false) if panning < 8 => panning + 1,
            (false, false) => 0,
        }
    }

    /// The plane offset that the CRTC fetches for a value of its address counter.
    #[inline]
    pub fn fetch_offset(&self, counter: u16, row_scan: u8) -> u16 {
        let offset = if self.is(DWORD_MODE) {
            counter.rotate_left(2)
        } else if self.is(BYTE_MODE) {
            counter
        } else {
            counter << 1 | (counter >> if self.is(WRAP_AT_15) { 15 } else { 13 }) & 1
        };
        let from_row_scan = u16::from(self.banked_row_bits()) << 13;
        offset & !from_row_scan | u16::from(row_scan) << 13 & from_row_scan
    }

    /// The row scan bits that replace offset bits 14 and 13, as on the CGA and Hercules.
    #[inline]
    pub(crate) fn banked_row_bits(&self) -> u8 {
        !(self.get(LINEAR_BIT_14) << 1 | self.get(LINEAR_BIT_13)) & 3
    }

    /// Plane offsets from one value of the address counter to the next: 1, 2 or 4.
    #[inline]
    pub fn fetch_step(&self) -> usize {
        if self.is(DWORD_MODE) { 4 } else { 2 >> self.get(BYTE_MODE) }
    }
}
