//! The BIOS's side of the keyboard: what INT 9 makes of a byte, and the queue that INT 16h reads.
//!
//! All state is in the data area, because programs read and write it there.
//!
//! Not modelled: Pause, Print Screen, Ctrl+Break and characters typed by number with Alt.

use super::data_area::*;
use super::ram::{byte, set_bits, set_word, word};
use crate::Machine;
use crate::input::{Key, Modifiers};

const SEGMENT_START: u32 = 0x400;
const QUEUE_START: u16 = (KEY_QUEUE - SEGMENT_START) as u16;
const QUEUE_BYTES: u16 = 32;

// Bits of `SHIFT_FLAGS`. A lock key has the same bit in `HELD_FLAGS`.
const RIGHT_SHIFT: u8 = 0x01;
const LEFT_SHIFT: u8 = 0x02;
const CTRL: u8 = 0x04;
const ALT: u8 = 0x08;
const SCROLL_LOCK: u8 = 0x10;
const NUM_LOCK: u8 = 0x20;
const CAPS_LOCK: u8 = 0x40;
const INSERT: u8 = 0x80;
// Bits of `KEYBOARD_STATUS`, which also has `CTRL` and `ALT` for the right-hand keys.
const AFTER_PREFIX: u8 = 0x02;
const HAS_101_KEYS: u8 = 0x10;

pub(super) fn install(ram: &mut [u8]) {
    for pointer in [KEY_HEAD, KEY_TAIL, KEY_QUEUE_BOUNDS] {
        set_word(ram, pointer, QUEUE_START);
    }
    set_word(ram, KEY_QUEUE_BOUNDS + 2, QUEUE_START + QUEUE_BYTES);
    set_bits(ram, KEYBOARD_STATUS, HAS_101_KEYS, true);
}

/// Does what INT 9 does with a byte from port 60h: tracks the shift keys and queues what is typed.
pub fn accept(machine: &mut Machine, code: u8) {
    let ram = &mut machine.ram[..];
    let key = Key::new(code, byte(ram, KEYBOARD_STATUS) & AFTER_PREFIX != 0);
    let down = code & Key::RELEASE == 0;
    set_bits(ram, KEYBOARD_STATUS, AFTER_PREFIX, code == Key::PREFIX);
    match key {
        Key::RIGHT_SHIFT => set_bits(ram, SHIFT_FLAGS, RIGHT_SHIFT, down),
        Key::SHIFT => set_bits(ram, SHIFT_FLAGS, LEFT_SHIFT, down),
        Key::CTRL => set_bits(ram, HELD_FLAGS, CTRL >> 2, down),
        Key::ALT => set_bits(ram, HELD_FLAGS, ALT >> 2, down),
        Key::RIGHT_CTRL => set_bits(ram, KEYBOARD_STATUS, CTRL, down),
        Key::RIGHT_ALT => set_bits(ram, KEYBOARD_STATUS, ALT, down),
        Key::SCROLL_LOCK => toggle(ram, SCROLL_LOCK, down),
        Key::NUM_LOCK => toggle(ram, NUM_LOCK, down),
        Key::CAPS_LOCK => toggle(ram, CAPS_LOCK, down),
        Key::INSERT => toggle(ram, INSERT, down),
        _ => {}
    }
    let either_side = byte(ram, HELD_FLAGS) << 2 | byte(ram, KEYBOARD_STATUS);
    for bit in [CTRL, ALT] {
        set_bits(ram, SHIFT_FLAGS, bit, either_side & bit != 0);
    }
    if down && let Some(typed) = key.bios_word(modifiers(machine)) {
        push(machine, typed);
    }
}

/// A lock changes as its key goes down, and not as the key repeats.
fn toggle(ram: &mut [u8], lock: u8, down: bool) {
    if down && byte(ram, HELD_FLAGS) & lock == 0 {
        set_bits(ram, SHIFT_FLAGS, lock, byte(ram, SHIFT_FLAGS) & lock == 0);
    }
    set_bits(ram, HELD_FLAGS, lock, down);
}

/// The shift keys and locks that are in force.
pub fn modifiers(machine: &Machine) -> Modifiers {
    let any = |bits| byte(&machine.ram[..], SHIFT_FLAGS) & bits != 0;
    Modifiers {
        shift: any(LEFT_SHIFT | RIGHT_SHIFT),
        ctrl: any(CTRL),
        alt: any(ALT),
        caps_lock: any(CAPS_LOCK),
        num_lock: any(NUM_LOCK),
    }
}

/// The next key in the queue: its scan code in the high byte and its character in the low.
pub fn peek(machine: &Machine) -> Option<u16> {
    let ram = &machine.ram[..];
    let head = word(ram, KEY_HEAD);
    (head != word(ram, KEY_TAIL)).then(|| word(ram, SEGMENT_START + u32::from(head)))
}

/// Takes the next key from the queue.
pub fn take(machine: &mut Machine) -> Option<u16> {
    let key = peek(machine)?;
    let ram = &mut machine.ram[..];
    set_word(ram, KEY_HEAD, slot_after(ram, KEY_HEAD));
    Some(key)
}

/// Adds a key to the queue, and says whether there was room. It holds fifteen.
pub fn push(machine: &mut Machine, key: u16) -> bool {
    let ram = &mut machine.ram[..];
    let next = slot_after(ram, KEY_TAIL);
    let has_room = next != word(ram, KEY_HEAD);
    if has_room {
        set_word(ram, SEGMENT_START + u32::from(word(ram, KEY_TAIL)), key);
        set_word(ram, KEY_TAIL, next);
    }
    has_room
}

fn slot_after(ram: &[u8], pointer: u32) -> u16 {
    let next = word(ram, pointer).wrapping_add(2);
    if next < word(ram, KEY_QUEUE_BOUNDS + 2) { next } else { word(ram, KEY_QUEUE_BOUNDS) }
}
