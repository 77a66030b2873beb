//! Random guests: a small raster, so that a case covers many frames, and timed accesses to it.

use proptest::prelude::*;
use proptest::sample::select;
use retrace_vga::{Config, PanLatch, Snow, Speck, StartLatch, port};

use crate::modes::*;

/// An address, chosen when the access is made.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// So many bytes from what the beam is fetching.
    NearBeam(i32),
    /// So many bytes from the start of the window.
    InWindow(i32),
}

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub step: u64,
    pub width: usize,
}

#[derive(Clone, Debug)]
pub enum Action {
    Wait(u64),
    /// Sets the register behind an index port.
    Set(u16, u8, u8),
    /// Inverts one bit of it.
    Toggle(u16, u8, u8),
    Out(u16, u8),
    /// So many bytes to ascending ports.
    OutWide(u16, usize, u32),
    In(u16),
    Colour(u8, [u8; 3]),
    Read(Place),
    Write(Place, u8),
    ReadWide(Place, usize),
    WriteWide(Place, usize, u32),
    WriteRun(Pace, Place, Vec<u8>),
    CopyRun(Pace, Place, Place, usize),
    /// So many accesses, to a place from so many bytes above it; true if they descend.
    Scroll(Pace, Place, i32, usize, bool),
    /// These two must change nothing.
    CatchUp,
    SaveAndRestore,
}

pub fn configs() -> impl Strategy<Value = Config> {
    (
        select(&Snow::ALL[..]),
        select(&[Speck::Transferred, Speck::Hold][..]),
        select(&[StartLatch::SyncStart, StartLatch::SyncEnd][..]),
        select(&[PanLatch::SyncEnd, PanLatch::FrameStart, PanLatch::EachLine][..]),
        any::<bool>(),
    )
        .prop_map(|(snow, speck, start_latch, pan_latch, interrupt_unwired)| Config {
            snow,
            speck,
            start_latch,
            pan_latch,
            interrupt_unwired,
        })
}

/// Start addresses from which a line soon crosses a bank, a wrap bit or the end of memory.
fn start_addresses() -> impl Strategy<Value = u16> {
    let edges = select(&[0, 0x800, 0x1000, 0x2000, 0x4000, 0x8000, 0xC000_u16][..]);
    prop_oneof![
        Just(0),
        any::<u16>(),
        (edges, 0..200_u16).prop_map(|(edge, by)| edge.wrapping_sub(by))
    ]
}

/// A standard mode shrunk to a frame of about a millisecond, scrolled and perhaps split.
pub fn small_modes() -> impl Strategy<Value = Mode> {
    let modes = select(&[MODE_03, MODE_04, MODE_12, MODE_13, MODE_X][..]);
    (modes, 12..36_u8, 50..120_u8, start_addresses(), 0..16_u8, any::<u8>()).prop_map(
        |(mut mode, columns, lines, start, panning, split)| {
            let crtc = &mut mode.crtc;
            let blank_end = columns + 4;
            crtc[..4].copy_from_slice(&[columns + 1, columns - 1, columns, blank_end & 0x1F]);
            crtc[5] = (blank_end & 0x20) << 2;
            (crtc[0x06], crtc[0x07], crtc[0x09]) = (lines + 10, 0, crtc[0x09] & 0x9F);
            [crtc[0x0C], crtc[0x0D]] = start.to_be_bytes();
            [crtc[0x0E], crtc[0x0F]] = start.wrapping_add(3).to_be_bytes();
            crtc[0x10..0x14].copy_from_slice(&[
                lines + 4,
                (lines + 6) & 15,
                lines - 1,
                columns / 2,
            ]);
            (crtc[0x15], crtc[0x16], crtc[0x18]) = (lines + 1, lines + 9, split);
            (mode.attribute[1], mode.attribute[3]) = (split ^ 0x55, panning);
            mode
        },
    )
}

fn places() -> impl Strategy<Value = Place> {
    prop_oneof![
        4 => (-12..24).prop_map(Place::NearBeam),
        2 => (-600..600).prop_map(Place::NearBeam),
        1 => (-64..0x2_0040).prop_map(Place::InWindow),
        1 => (0..=8, 0..40).prop_map(|(edge, by)| Place::InWindow(edge * 0x4000 - by)),
    ]
}

fn paces() -> impl Strategy<Value = Pace> {
    (prop_oneof![Just(0), 1..500_u64, 500..9000_u64], select(&[1, 1, 2, 4][..]))
        .prop_map(|(step, width)| Pace { step, width })
}

pub fn memory_accesses() -> impl Strategy<Value = Action> {
    prop_oneof![
        2 => places().prop_map(Action::Read),
        1 => (places(), 1..=4_usize).prop_map(|(place, width)| Action::ReadWide(place, width)),
        3 => (places(), 1..=4_usize, any::<u32>())
            .prop_map(|(place, width, value)| Action::WriteWide(place, width, value)),
        5 => (places(), any::<u8>()).prop_map(|(place, byte)| Action::Write(place, byte)),
        2 => (paces(), places(), prop::collection::vec(any::<u8>(), 0..120))
            .prop_map(|(pace, place, bytes)| Action::WriteRun(pace, place, bytes)),
        2 => (paces(), places(), places(), 0..120_usize)
            .prop_map(|(pace, to, from, len)| Action::CopyRun(pace, to, from, len)),
        3 => (paces(), places(), prop_oneof![-6..6, -700..700], 0..90_usize, any::<bool>())
            .prop_map(|(pace, to, by, count, down)| Action::Scroll(pace, to, by, count, down)),
    ]
}

fn set(index_port: u16, indices: impl Strategy<Value = u8>) -> impl Strategy<Value = Action> {
    (indices, any::<u8>()).prop_map(move |(index, value)| Action::Set(index_port, index, value))
}

fn toggle(index_port: u16, indices: impl Strategy<Value = u8>) -> impl Strategy<Value = Action> {
    (indices, 0..8_u8).prop_map(move |(index, bit)| Action::Toggle(index_port, index, bit))
}

/// The registers between the CPU and the planes.
pub fn write_path() -> impl Strategy<Value = Action> {
    prop_oneof![
        3 => set(port::GRAPHICS_INDEX, select(&[0, 1, 2, 3, 4, 7, 8][..])),
        3 => toggle(port::GRAPHICS_INDEX, select(&[5, 5, 6][..])),
        1 => Just(Action::Set(port::GRAPHICS_INDEX, 8, 0)),
        2 => set(port::SEQUENCER_INDEX, select(&[2, 2, 4][..])),
    ]
}

/// The registers that move the picture without changing how it is drawn.
pub fn scrolling() -> impl Strategy<Value = Action> {
    prop_oneof![
        4 => set(port::CRTC_INDEX, select(&[0x08, 0x09, 0x0C, 0x0D, 0x13, 0x18][..])),
        1 => set(port::SEQUENCER_INDEX, Just(3)),
        2 => set(port::ATTRIBUTE, Just(0x33)),
    ]
}

/// What a raster effect writes: colours, shift and addressing modes, the cursor, the screen's switches.
pub fn effects() -> impl Strategy<Value = Action> {
    prop_oneof![
        5 => (any::<u8>(), any::<[u8; 3]>()).prop_map(|(entry, rgb)| Action::Colour(entry % 20, rgb)),
        1 => any::<u8>().prop_map(|entry| Action::Out(port::DAC_READ_INDEX, entry)),
        2 => Just(Action::In(port::DAC_DATA)),
        1 => (0..9_u32).prop_map(|bit| Action::Out(port::PEL_MASK, !(1_u32 << bit) as u8)),
        1 => set(port::ATTRIBUTE, 0..0x10_u8),
        3 => toggle(port::ATTRIBUTE, 0x30..0x35_u8),
        2 => toggle(port::ATTRIBUTE, Just(0x30)),
        3 => toggle(port::CRTC_INDEX, select(&[0x0A, 0x0B, 0x0F, 0x14, 0x17, 0x17][..])),
        1 => toggle(port::GRAPHICS_INDEX, Just(5)),
        1 => select(&[0, 1, 1, 1, 1, 0x05, 0x11, 0x21][..]).prop_map(|v| Action::Set(port::SEQUENCER_INDEX, 1, v)),
    ]
}

/// Changes to the raster itself.
pub fn retiming() -> impl Strategy<Value = Action> {
    let counts = select(&[0, 1, 2, 3, 5, 6, 0x10, 0x11, 0x12, 0x15, 0x16][..]);
    prop_oneof![
        6 => toggle(port::CRTC_INDEX, counts.clone()),
        3 => (counts, 0..60_u8).prop_map(|(index, value)| Action::Set(port::CRTC_INDEX, index, value)),
        1 => toggle(port::CRTC_INDEX, Just(7)),
        2 => Just(Action::Toggle(port::CRTC_INDEX, 0x17, 2)),
        2 => toggle(port::SEQUENCER_INDEX, Just(1)),
        1 => any::<u8>().prop_map(|value| Action::Out(port::MISC_OUTPUT, value | 3)),
    ]
}

/// Any byte to any port.
pub fn port_noise() -> impl Strategy<Value = Action> {
    let ports = || {
        prop_oneof![0x3B0..0x3E0_u16, 0x3C0..0x3D0_u16, select(&[0x3C0, 0x3D4, 0x3D5, 0x3DA][..])]
    };
    let units = [port::SEQUENCER_INDEX, port::GRAPHICS_INDEX, port::CRTC_INDEX, port::ATTRIBUTE];
    prop_oneof![
        2 => (ports(), any::<u8>()).prop_map(|(port, value)| Action::Out(port, value)),
        2 => (ports(), 1..=4_usize, any::<u32>())
            .prop_map(|(port, width, value)| Action::OutWide(port, width, value & !0xE0)),
        1 => Just(Action::Out(port::ENABLE, 1)),
        3 => ports().prop_map(Action::In),
        4 => (select(units.to_vec()), 0..0x40_u8, any::<u8>())
            .prop_map(|(unit, index, value)| Action::Set(unit, index, value)),
    ]
}

/// From within a dot, through a cell and a line, to a frame.
pub fn waits() -> impl Strategy<Value = Action> {
    prop_oneof![6 => 0..120_u64, 4 => 0..1_000_u64, 4 => 0..20_000_u64, 2 => 0..900_000_u64]
        .prop_map(Action::Wait)
}

pub fn observations() -> impl Strategy<Value = Action> {
    prop_oneof![
        10 => Just(Action::CatchUp),
        10 => Just(Action::In(port::STATUS)),
        1 => Just(Action::SaveAndRestore),
    ]
}

pub fn scripts(actions: impl Strategy<Value = Action>) -> impl Strategy<Value = Vec<Action>> {
    prop::collection::vec(actions, 0..160)
}
