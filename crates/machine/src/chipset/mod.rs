//! The motherboard's support chips: timer, interrupt controllers, keyboard, mouse and speaker.
//!
//! Nothing here is clocked. Each chip works out its state from the time of an access, and can say
//! when it will next interrupt, so a wait costs the host nothing.
//!
//! Not modelled: DMA, the CMOS clock, and the timer's decimal counting.

mod keyboard;
mod mouse;
mod pic;
mod pit;
mod sound;
#[cfg(test)]
mod tests;

use retrace_vga::Nanos;

pub use mouse::{Axis, Clicks, Mouse};
pub use pit::PIT_HZ;
pub use sound::{SAMPLE_RATE, Sound};

use crate::input::Input;
use keyboard::Keyboard;
use pic::PicPair;
use pit::Pit;
use sound::Speaker;

/// The line of the timer's channel 0.
pub const TIMER_IRQ: u8 = 0;
/// The keyboard's line.
pub const KEYBOARD_IRQ: u8 = 1;
/// The mouse's line, as on a PS/2.
pub const MOUSE_IRQ: u8 = 12;

/// Memory is refreshed once in this many timer ticks, and bit 4 of port 61h shows it.
const REFRESH_TICKS: u64 = 18;

/// The chips around the CPU of an AT.
///
/// ```
/// use retrace_machine::chipset::Chipset;
///
/// let mut chipset = Chipset::new();
/// let tick = chipset.next_event();
/// assert_eq!(tick.0 / 1000, 54_925); // 18.2 Hz
/// chipset.catch_up(tick);
/// assert_eq!(chipset.acknowledge(), Some(0x08));
/// ```
#[derive(Clone, Debug)]
pub struct Chipset {
    /// What a mouse driver knows.
    pub mouse: Mouse,
    /// What the machine sounds like.
    pub sound: Sound,
    pit: Pit,
    pics: PicPair,
    keyboard: Keyboard,
    port_b: PortB,
    timer_due: Nanos,
}

/// The bits of port 61h that can be written.
#[derive(Clone, Copy, Debug)]
struct PortB(u8);

impl PortB {
    fn gates_timer(self) -> bool {
        self.0 & 0b01 != 0
    }

    fn drives_speaker(self) -> bool {
        self.0 & 0b10 != 0
    }
}

impl Default for Chipset {
    fn default() -> Chipset {
        Chipset::new()
    }
}

impl Chipset {
    /// The chips as the BIOS leaves them, at time zero.
    pub fn new() -> Chipset {
        let pit = Pit::new();
        Chipset {
            mouse: Mouse::default(),
            sound: Sound::default(),
            timer_due: pit.next_interrupt(Nanos(0)),
            pit,
            pics: PicPair::new(),
            keyboard: Keyboard::new(),
            port_b: PortB(0),
        }
    }

    /// Reads a port, or gives `None` if no chip here answers to it.
    pub fn read_port(&mut self, now: Nanos, port: u16) -> Option<u8> {
        self.catch_up(now);
        Some(match port {
            0x20 | 0x21 | 0xA0 | 0xA1 => self.pics.read(port),
            0x40..=0x42 => self.pit.counters[usize::from(port & 3)].read(pit::ticks(now)),
            0x60 => self.keyboard.read_data(now),
            0x61 => {
                let tick = pit::ticks(now);
                let refresh = (tick / REFRESH_TICKS) as u8 & 1;
                self.port_b.0 | refresh << 4 | u8::from(self.pit.counters[2].output(tick)) << 5
            }
            0x64 => self.keyboard.status(),
            _ => return None,
        })
    }

    /// Writes a port. One that no chip here answers to is ignored.
    pub fn write_port(&mut self, now: Nanos, port: u16, value: u8) {
        self.catch_up(now);
        match port {
            0x20 | 0x21 | 0xA0 | 0xA1 => self.pics.write(port, value),
            0x40..=0x43 => self.write_timer(now, port, value),
            0x60 => self.keyboard.write_data(now, value),
            0x61 => {
                self.port_b = PortB(value & 0x0F);
                self.pit.counters[2].set_gate(pit::ticks(now), self.port_b.gates_timer());
                self.rewire_speaker(now);
            }
            0x64 => self.keyboard.write_command(now, value),
            _ => {}
        }
    }

    fn write_timer(&mut self, now: Nanos, port: u16, value: u8) {
        let tick = pit::ticks(now);
        let before = self.pit.counters[0].output(tick);
        self.pit.write(tick, port, value);
        // Setting a mode moves the output at once, and the controller sees that edge like any other.
        match (before, self.pit.counters[0].output(tick)) {
            (false, true) => self.pics.raise(TIMER_IRQ),
            (true, false) => self.pics.withdraw(TIMER_IRQ),
            _ => {}
        }
        self.timer_due = self.pit.next_interrupt(now);
        self.rewire_speaker(now);
    }

    fn rewire_speaker(&mut self, now: Nanos) {
        let speaker = Speaker(self.port_b.drives_speaker().then_some(self.pit.counters[2]));
        self.sound.set_speaker(now, speaker);
    }

    /// Raises the interrupts that have fallen due.
    #[inline]
    pub fn catch_up(&mut self, now: Nanos) {
        if now >= self.timer_due {
            self.pics.raise(TIMER_IRQ);
            self.timer_due = self.pit.next_interrupt(now);
        }
        if now >= self.keyboard.next_event() && self.keyboard.catch_up(now) {
            self.pics.raise(KEYBOARD_IRQ);
        }
    }

    /// When an interrupt may next rise, if no port is touched and no input arrives before then.
    #[inline]
    pub fn next_event(&self) -> Nanos {
        self.timer_due.min(self.keyboard.next_event())
    }

    /// Signals an edge on line `irq`, 0 to 15. As on an AT, a card's IRQ 2 arrives as IRQ 9.
    pub fn raise(&mut self, irq: u8) {
        self.pics.raise(irq);
    }

    /// Whether the CPU is being asked to take an interrupt.
    #[inline]
    pub fn interrupt_pending(&self) -> bool {
        self.pics.pending()
    }

    /// Takes the pending interrupt and gives its vector.
    pub fn acknowledge(&mut self) -> Option<u8> {
        self.pics.acknowledge()
    }

    /// Applies what a person did.
    pub fn input(&mut self, now: Nanos, input: Input) {
        match input {
            Input::KeyDown(key) => self.keyboard.press(now, key),
            Input::KeyUp(key) => self.keyboard.release(now, key),
            Input::MouseMove { dx, dy } => self.mouse.roll(dx, dy),
            Input::MouseTo { x, y } => self.mouse.point_at(x, y),
            Input::ButtonDown(button) => self.mouse.set_button(button, true),
            Input::ButtonUp(button) => self.mouse.set_button(button, false),
        }
        if self.mouse.wants_interrupt() {
            self.pics.raise(MOUSE_IRQ);
        }
        self.catch_up(now);
    }
}
