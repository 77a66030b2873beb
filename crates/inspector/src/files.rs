//! The card's state in files: TWEAK's register files, bus scripts and palettes.
//!
//! A file of TWEAK 1.0 to 1.6 has no header, only four-byte records: a port (little-endian), an
//! index and a value. Registers that it leaves out keep their values.

use std::fmt::Write;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use retrace_vga::{Card, Dac, Register, Registers, Unit, colour, port, reg};

/// The extensions that TWEAK's files go by.
pub const TWEAK_EXTENSIONS: [&str; 3] = ["twk", "256", "16"];
/// A card has 64 registers, so a longer file is something else.
const MOST_TWEAK_BYTES: usize = 4096;
/// What MS-DOS's `copy` and some transfers put at a file's end.
const END_OF_FILE: u8 = 0x1A;

/// Why a file is not TWEAK's.
#[derive(Debug, thiserror::Error)]
pub enum TweakError {
    /// It could not be read at all.
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    /// It is empty, too long or cut short.
    #[error(
        "a TWEAK file is four bytes a register and at most {MOST_TWEAK_BYTES} in all, and this is \
         not; if it is from TWEAK 0.9, convert it with TWEAK's 09TO10"
    )]
    Size,
    /// A record names no register.
    #[error(
        "byte {at}: port {port:X}h, index {index:02X}h is not a VGA register; if the file is from \
         TWEAK 0.9, convert it with TWEAK's 09TO10"
    )]
    NoRegister {
        /// Where the record begins.
        at: usize,
        /// Its port.
        port: u16,
        /// Its index.
        index: u8,
    },
}

/// Whether a file is named as TWEAK's are.
pub fn is_tweak(path: &Path) -> bool {
    let named = |known: &&str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(known));
    TWEAK_EXTENSIONS.iter().any(named)
}

/// The port that a register is written through, on a colour card.
fn port_of(register: Register) -> u16 {
    match (register.unit(), register) {
        (Unit::Sequencer, _) => port::SEQUENCER_INDEX,
        (Unit::Graphics, _) => port::GRAPHICS_INDEX,
        (Unit::Attribute, _) => port::ATTRIBUTE,
        (Unit::Crtc, _) => port::CRTC_INDEX,
        (_, reg::MISC_OUTPUT) => port::MISC_OUTPUT,
        (_, reg::PEL_MASK) => port::PEL_MASK,
        (_, reg::SUBSYSTEM_ENABLE) => port::ENABLE,
        (Unit::General, _) => port::STATUS,
    }
}

/// From the colour ports, 3Dxh, down to the monochrome ones.
const TO_MONOCHROME: u16 = 0x20;

/// The registers that a TWEAK file sets, in its order.
pub fn read_tweak(path: &Path) -> Result<Vec<(Register, u8)>, TweakError> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_TWEAK_BYTES as u64 + 2).read_to_end(&mut bytes)?;
    let (records @ [_, ..], [] | [END_OF_FILE]) = bytes.as_chunks() else {
        return Err(TweakError::Size);
    };
    let record = |(n, &[low, high, index, value]): (usize, &[u8; 4])| {
        let port = u16::from_le_bytes([low, high]);
        let reaches = |register: &Register| match register.unit() {
            Unit::General => port == port_of(*register),
            Unit::Crtc if port == port::CRTC_INDEX - TO_MONOCHROME => index == register.index(),
            _ => (port, index) == (port_of(*register), register.index()),
        };
        let register = Register::all().find(reaches);
        Ok((register.ok_or(TweakError::NoRegister { at: 4 * n, port, index })?, value))
    };
    records.iter().enumerate().map(record).collect()
}

/// The registers that make a mode: not those that say where the page and the cursor are.
fn mode_registers() -> impl Iterator<Item = Register> {
    let place = reg::START_ADDRESS_HIGH..=reg::CURSOR_ADDRESS_LOW;
    let indexed = [Unit::Crtc, Unit::Sequencer, Unit::Graphics, Unit::Attribute];
    let indexed = indexed.into_iter().flat_map(Unit::registers);
    let of_mode = move |register: &Register| *register != reg::RESET && !place.contains(register);
    std::iter::once(reg::MISC_OUTPUT).chain(indexed.filter(of_mode))
}

/// A TWEAK file of the mode that these registers make.
pub fn tweak_file(registers: &Registers) -> Vec<u8> {
    // TWEAK writes attributes with the picture on, when the palette registers are locked.
    let locked = reg::PALETTE_0..=reg::PALETTE_F;
    let record = |register: Register| {
        let [low, high] = port_of(register).to_le_bytes();
        [low, high, register.index(), registers.value(register)]
    };
    mode_registers().filter(|register| !locked.contains(register)).flat_map(record).collect()
}

/// A bus script that gives a card these registers and this palette, and shows a test pattern.
pub fn bus_script(card: &Card) -> String {
    let registers = card.registers();
    let shift = if registers.is(reg::COLOUR_PORTS) { 0 } else { TO_MONOCHROME };
    let out = |register: Register, value: u8| {
        let (port, index) = (port_of(register), register.index());
        let command = match register.unit() {
            Unit::General => format!("out {port:X}h 0x{value:02X}"),
            Unit::Attribute => format!("out {port:X}h 0x{index:02X} 0x{value:02X}"),
            Unit::Crtc => format!("outw {:X}h 0x{value:02X}{index:02X}", port - shift),
            _ => format!("outw {port:X}h 0x{value:02X}{index:02X}"),
        };
        format!("{command:<20}# {}\n", register.describe(value))
    };
    let keep = |register: Register| out(register, registers.value(register));
    let unit = |unit: Unit| unit.registers().filter(|&it| it != reg::RESET).map(keep);
    let timing = card.timing();
    let ([width, height], hz) = (timing.displayed_size(), timing.frame_hz());

    let mut script = format!("# {width} dots by {height} scanlines at {hz:.2} Hz.\n\n");
    script += if registers.is(reg::GRAPHICS) { GRAPHICS_PATTERN } else { TEXT_PATTERN };
    script += "\n# Hold the sequencer while the clock changes.\n";
    script += &(out(reg::RESET, 1) + &keep(reg::MISC_OUTPUT));
    script.extend(unit(Unit::Sequencer));
    script += &(keep(reg::RESET) + "\n# Unprotect the timing, then set it.\n");
    let retrace_end = registers.value(reg::VERTICAL_RETRACE_END);
    script += &out(reg::VERTICAL_RETRACE_END, reg::PROTECT.with(retrace_end, 0));
    script.extend(unit(Unit::Crtc).chain(["\n".into()]).chain(unit(Unit::Graphics)));
    let _ = writeln!(script, "\n# 3C0h takes an index next.\nin {:X}h", port::STATUS - shift);
    script.extend(unit(Unit::Attribute));
    script += "out 3C0h 0x20       # Show the picture.\n\n";
    script += &(keep(reg::PEL_MASK) + "out 3C8h 0\n");
    for (row, colours) in card.dac().entries.chunks(8).enumerate() {
        let levels =
            colours.iter().map(|[red, green, blue]| format!("  {red:2} {green:2} {blue:2}"));
        let _ = writeln!(script, "out 3C9h{}  # from {}", levels.collect::<String>(), 8 * row);
    }
    script
}

const GRAPHICS_PATTERN: &str = "\
# Stripes in all of display memory, so that the mode has something to show.
mode 12h
fill A000:0000 65536 0x11 0x11 0x22 0x22 0x44 0x44 0x0F 0x0F
";
const TEXT_PATTERN: &str = "\
# A font, and text in every page, so that the mode has something to show.
mode 3
fill B800:0000 32768 0x56 0x1F 0x47 0x1E 0x41 0x1B 0x20 0x17
";

/// The palette as a file: GIMP's if `path` ends in `.gpl`, else JASC's.
pub fn palette_file(dac: &Dac, path: &Path) -> String {
    let gimp = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gpl"));
    let (header, end) = match gimp {
        true => ("GIMP Palette\nName: Retrace\nColumns: 16\n#\n", "\n"),
        false => ("JASC-PAL\r\n0100\r\n256\r\n", "\r\n"),
    };
    dac.entries.iter().fold(header.into(), |text, &levels| {
        let [red, green, blue, _] = colour(levels).to_ne_bytes();
        text + &format!("{red} {green} {blue}{end}")
    })
}
