//! The keyboard and its 8042 controller, which hands over one byte of scan code set 1 at a time.

use std::collections::VecDeque;

use retrace_vga::Nanos;

use crate::input::Key;

/// A byte's time on the cable. Until the next arrives, port 60h repeats the last, which chained
/// interrupt handlers rely on.
const BYTE_TIME: Nanos = Nanos(1_000_000);
/// Bytes kept for a guest that is not reading; later keys are lost.
const QUEUE_LIMIT: usize = 256;
const ACKNOWLEDGE: u8 = 0xFA;

#[derive(Clone, Debug)]
pub(super) struct Keyboard {
    queue: VecDeque<u8>,
    data: u8,
    data_is_unread: bool,
    /// The earliest that the next byte can arrive.
    cable_free: Nanos,
    command_byte: CommandByte,
    awaited: Option<Argument>,
    typematic: Typematic,
    /// The key that repeats, and when it next does.
    repeat: Option<(Key, Nanos)>,
    held: Vec<Key>,
}

/// What the next byte written to port 60h means.
#[derive(Clone, Copy, Debug)]
enum Argument {
    CommandByte,
    OutputPort,
    Typematic,
    Lights,
}

#[derive(Clone, Copy, Debug)]
struct CommandByte(u8);

impl CommandByte {
    const INTERRUPTS: u8 = 0x01;
    const KEYBOARD_OFF: u8 = 0x10;
}

/// The argument of the keyboard's command F3h.
#[derive(Clone, Copy, Debug)]
struct Typematic(u8);

impl Typematic {
    /// Half a second, then 10.9 a second.
    const DEFAULT: Typematic = Typematic(0x2B);

    fn delay(self) -> Nanos {
        Nanos((u64::from(self.0 >> 5 & 3) + 1) * 250_000_000)
    }

    fn period(self) -> Nanos {
        Nanos(((8 + u64::from(self.0 & 7)) << (self.0 >> 3 & 3)) * 4_170_000)
    }
}

impl Keyboard {
    pub(super) fn new() -> Keyboard {
        Keyboard {
            queue: VecDeque::new(),
            data: Key::ENTER.code() | Key::RELEASE, // The end of the command that ran the program.
            data_is_unread: false,
            cable_free: Nanos(0),
            command_byte: CommandByte(0x45),
            awaited: None,
            typematic: Typematic::DEFAULT,
            repeat: None,
            held: Vec::new(),
        }
    }

    pub(super) fn press(&mut self, now: Nanos, key: Key) {
        if !self.held.contains(&key) {
            self.held.push(key);
            self.repeat = Some((key, now + self.typematic.delay()));
            self.send_key(now, key, 0);
        }
    }

    pub(super) fn release(&mut self, now: Nanos, key: Key) {
        if self.held.contains(&key) {
            self.held.retain(|&held| held != key);
            self.repeat.take_if(|(repeating, _)| *repeating == key);
            self.send_key(now, key, Key::RELEASE);
        }
    }

    fn send_key(&mut self, now: Nanos, key: Key, release: u8) {
        self.send(now, &[Key::PREFIX, key.code() | release][usize::from(!key.is_extended())..]);
    }

    fn send(&mut self, now: Nanos, bytes: &[u8]) {
        if self.queue.len() < QUEUE_LIMIT {
            self.queue.extend(bytes);
            self.cable_free = self.cable_free.max(now);
        }
    }

    #[inline]
    fn next_byte(&self) -> Nanos {
        let blocked = self.data_is_unread || self.command_byte.0 & CommandByte::KEYBOARD_OFF != 0;
        if self.queue.is_empty() || blocked { Nanos::NEVER } else { self.cable_free }
    }

    #[inline]
    pub(super) fn next_event(&self) -> Nanos {
        self.next_byte().min(self.repeat.map_or(Nanos::NEVER, |(_, due)| due))
    }

    /// Says whether a byte arrived that should interrupt the CPU.
    pub(super) fn catch_up(&mut self, now: Nanos) -> bool {
        while let Some((key, due)) = self.repeat.filter(|&(_, due)| due <= now) {
            self.repeat = Some((key, due + self.typematic.period()));
            if self.queue.is_empty() {
                self.send_key(due, key, 0); // Repeats are not buffered.
            }
        }
        if now < self.next_byte() {
            return false;
        }
        let Some(byte) = self.queue.pop_front() else { return false };
        self.present(byte);
        self.command_byte.0 & CommandByte::INTERRUPTS != 0
    }

    fn present(&mut self, byte: u8) {
        self.data = byte;
        self.data_is_unread = true;
    }

    pub(super) fn read_data(&mut self, now: Nanos) -> u8 {
        if std::mem::take(&mut self.data_is_unread) {
            self.cable_free = now + BYTE_TIME;
        }
        self.data
    }

    /// Port 64h: self-test passed, not locked, and whether a byte waits.
    pub(super) fn status(&self) -> u8 {
        0x14 | u8::from(self.data_is_unread)
    }

    pub(super) fn write_command(&mut self, now: Nanos, command: u8) {
        self.awaited = None;
        self.cable_free = self.cable_free.max(now);
        match command {
            0x20 => self.present(self.command_byte.0),
            0x60 => self.awaited = Some(Argument::CommandByte),
            0xAA => self.present(0x55), // Self-test
            0xAB => self.present(0x00), // Cable test
            0xAD => self.command_byte.0 |= CommandByte::KEYBOARD_OFF,
            0xAE => self.command_byte.0 &= !CommandByte::KEYBOARD_OFF,
            0xD0 => self.present(0xCD), // The output port, with address line 20 off
            0xD1 => self.awaited = Some(Argument::OutputPort),
            _ => {}
        }
    }

    pub(super) fn write_data(&mut self, now: Nanos, value: u8) {
        let mut reply: &[u8] = &[ACKNOWLEDGE];
        match (self.awaited.take(), value) {
            (Some(Argument::CommandByte), _) => {
                self.command_byte = CommandByte(value);
                return;
            }
            (Some(Argument::OutputPort), _) => return,
            (Some(Argument::Typematic), _) => self.typematic = Typematic(value),
            (Some(Argument::Lights), _) => {}
            (None, 0xED) => self.awaited = Some(Argument::Lights),
            (None, 0xEE) => reply = &[0xEE], // Echo
            (None, 0xF2) => reply = &[ACKNOWLEDGE, 0xAB, 0x41], // Identify
            (None, 0xF3) => self.awaited = Some(Argument::Typematic),
            (None, 0xF6) => self.typematic = Typematic::DEFAULT,
            (None, 0xFF) => {
                self.typematic = Typematic::DEFAULT;
                reply = &[ACKNOWLEDGE, 0xAA]; // Reset, and self-test passed
            }
            (None, _) => {}
        }
        self.send(now + BYTE_TIME, reply);
    }
}
