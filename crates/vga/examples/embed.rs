//! The card in an emulator: from power-on to a picture in mode 13h, which is written as a PPM file.
//!
//! `cargo run -p retrace-vga --example embed > picture.ppm`

use std::io::{self, Write};

use retrace_vga::{Card, Config, Monitor, Nanos, port};

const SEQUENCER: [u8; 5] = [0x03, 0x01, 0x0F, 0x00, 0x0E];
const CRTC: [u8; 25] = [
    0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80, 0xBF, 0x1F, 0x00, 0x41, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
    0x9C, 0x8E, 0x8F, 0x28, 0x40, 0x96, 0xB9, 0xA3, 0xFF,
];
const GRAPHICS: [u8; 9] = [0x00, 0x00, 0x00, 0x00, 0x00, 0x40, 0x05, 0x0F, 0xFF];
/// Those after the sixteen palette registers.
const ATTRIBUTE: [u8; 5] = [0x41, 0x00, 0x0F, 0x00, 0x00];

/// Stands for your emulator's bus. It owns the clock: the card adds no time.
struct Bus {
    card: Card,
    monitor: Monitor,
    now: Nanos,
}

impl Bus {
    fn out(&mut self, port: u16, value: u8) {
        self.now += Nanos(1000);
        self.card.write_port(self.now, port, value, &mut self.monitor);
    }

    fn inp(&mut self, port: u16) -> u8 {
        self.now += Nanos(1000);
        self.card.read_port(self.now, port, &mut self.monitor)
    }

    fn poke(&mut self, address: u32, value: u8) {
        self.now += Nanos(400);
        self.card.write(self.now, address, value, &mut self.monitor);
    }

    /// Lets time pass with no access, until a frame ends.
    fn finish_frame(&mut self) {
        let frame = self.card.frame();
        while self.card.frame() == frame {
            self.now = self.card.next_event();
            self.card.advance(self.now, &mut self.monitor);
        }
    }
}

/// What a video BIOS does.
fn set_mode_13h(bus: &mut Bus) {
    bus.out(port::MISC_OUTPUT, 0x63);
    for (index_port, values) in [
        (port::SEQUENCER_INDEX, &SEQUENCER[..]),
        (port::CRTC_INDEX, &CRTC),
        (port::GRAPHICS_INDEX, &GRAPHICS),
    ] {
        for (index, &value) in (0..).zip(values) {
            bus.out(index_port, index);
            bus.out(index_port + 1, value);
        }
    }
    bus.inp(port::STATUS); // The next write to 3C0h is an index.
    for (index, value) in (0..).zip((0..16).chain(ATTRIBUTE)) {
        bus.out(port::ATTRIBUTE, index);
        bus.out(port::ATTRIBUTE, value);
    }
    // Without either of these, the whole screen is one colour.
    bus.out(port::ATTRIBUTE, port::PALETTE_ADDRESS_SOURCE);
    bus.out(port::PEL_MASK, 0xFF);
}

fn main() -> io::Result<()> {
    let bus =
        &mut Bus { card: Card::new(Config::default()), monitor: Monitor::new(), now: Nanos::ZERO };
    set_mode_13h(bus);
    bus.out(port::DAC_WRITE_INDEX, 0);
    for level in (0..=255).flat_map(|entry: u8| [entry / 4, 63 - entry / 4, entry % 64]) {
        bus.out(port::DAC_DATA, level);
    }
    for (x, y) in (0..200).flat_map(|y| (0..320).map(move |x| (x, y))) {
        bus.poke(0xA_0000 + 320 * y + x, (x ^ y) as u8);
    }
    bus.finish_frame(); // This one began before the drawing was done.
    bus.finish_frame();

    let frame = bus.monitor.frame();
    let mut file = format!("P6 {} {} 255\n", frame.width, frame.height).into_bytes();
    file.extend(frame.rgba().chunks(4).flat_map(|pixel| &pixel[..3]));
    io::stdout().write_all(&file)
}
