//! The BIOS's services, and the mouse driver's. Video and the key queue are the machine's own.

pub mod clock;
mod mouse;
pub mod rom;

use retrace_machine::bios::{self, data_area, keyboard};
use retrace_machine::{FarAddress, Nanos, VIDEO_MEMORY, Wait};

use crate::call::{Call, Reply};
use crate::cpu::flags;
use crate::cpu::registers::{AX, BP, BX, CX, DI, DX, ES};
use mouse::MouseDriver;

/// Word: the size of conventional memory, in KiB.
const MEMORY_SIZE: u32 = 0x413;
/// The function of INT 10h that sets a mode.
const SET_MODE: u8 = 0x00;
/// The function of INT 10h that a super VGA adds.
const VESA: u8 = 0x4F;
/// The function of INT 10h that writes a string, and the characters of it written at a time.
const WRITE_STRING: u8 = 0x13;
const STRING_SLICE: u16 = 16;
/// What a BIOS function that is missing puts in AH.
const UNSUPPORTED: u8 = 0x86;
/// A disk, serial or printer status that says nothing answered.
const TIMED_OUT: u8 = 0x80;

#[derive(Default)]
pub struct Bios {
    mouse: MouseDriver,
    /// When the wait that INT 15h is making ends.
    wake: Option<Nanos>,
    /// How much of a string INT 10h has written, and where the cursor was before it.
    string: Option<(u16, u16)>,
}

fn data(address: u32) -> FarAddress {
    FarAddress::new(0, address as u16)
}

impl Bios {
    pub fn install(call: &mut Call) {
        rom::install(call.machine);
        call.poke_word(data(MEMORY_SIZE), (VIDEO_MEMORY.start / 1024) as u16);
        clock::set_ticks(call, clock::TICKS_AT_START);
    }

    pub fn serve(&mut self, vector: u8, call: &mut Call) -> Reply {
        match vector {
            0x08 => bios::tick(call.machine),
            0x09 => keyboard::accept(call.machine, call.cpu.registers.byte(AX)),
            0x10 if call.ah() == VESA => return Reply::Unknown,
            0x10 if call.ah() == WRITE_STRING => return self.write_string(call),
            0x10 => self.video(call),
            0x11 => return report(call, data_area::EQUIPMENT),
            0x12 => return report(call, MEMORY_SIZE),
            0x13 | 0x14 | 0x17 => {
                call.set_ah(TIMED_OUT);
                call.set_carry(true);
                return Reply::Unknown;
            }
            0x15 => return self.system(call),
            0x16 => return keys(call),
            0x1A => return clock::serve(call),
            0x33 => return self.mouse.serve(call),
            0x67 => call.set_ah(0x80), // No expanded memory manager answers.
            0x74 => self.mouse.interrupt(call),
            _ => return Reply::Unknown,
        }
        Reply::Done
    }

    /// INT 10h.
    fn video(&mut self, call: &mut Call) {
        let [ax, bx, cx, dx, di, bp, es] = [AX, BX, CX, DX, DI, BP, ES].map(|reg| call.word(reg));
        let sets_mode = call.ah() == SET_MODE && bios::has_mode(call.al());
        let (mut registers, site) = (bios::Registers { ax, bx, cx, dx, di, bp, es }, call.site());
        bios::int10(call.machine, site, &mut registers);
        let bios::Registers { ax, bx, cx, dx, di, bp, es } = registers;
        call.set_words([(AX, ax), (BX, bx), (CX, cx), (DX, dx), (DI, di), (BP, bp), (ES, es)]);
        if sets_mode {
            self.mouse.mode_set(call);
        }
    }

    /// INT 10h AH=13h, a slice at a time: every character may scroll the screen, and frames must end.
    fn write_string(&mut self, call: &mut Call) -> Reply {
        const MOVES_CURSOR: u16 = 1;
        const HAS_ATTRIBUTES: u16 = 2;
        let [ax, bx, cx, dx, bp, es] = [AX, BX, CX, DX, BP, ES].map(|reg| call.word(reg));
        let site = call.site();
        let mut int10 = |ax: u16, cx: u16, dx: u16, bp: u16| {
            let mut registers = bios::Registers { ax, bx, cx, dx, di: 0, bp, es };
            bios::int10(call.machine, site, &mut registers);
            registers.dx
        };
        let cursor = int10(0x0300, 0, 0, 0);
        let (done, earlier) = self.string.take().unwrap_or((0, cursor));
        let count = cx.saturating_sub(done).min(STRING_SLICE);
        let next = bp.wrapping_add(done << u16::from(ax & HAS_ATTRIBUTES != 0));
        int10(ax | MOVES_CURSOR, count, if done == 0 { dx } else { cursor }, next);
        if done + count < cx {
            self.string = Some((done + count, earlier));
            return Reply::Unfinished;
        }
        if ax & MOVES_CURSOR == 0 {
            int10(0x0200, 0, earlier, 0);
        }
        Reply::Done
    }

    /// INT 15h.
    fn system(&mut self, call: &mut Call) -> Reply {
        match call.ah() {
            0x86 => {
                let wake = self
                    .wake
                    .take()
                    .unwrap_or(call.machine.now() + Nanos::from_micros(call.long(CX, DX).into()));
                if call.machine.now() < wake {
                    self.wake = Some(wake);
                    return Reply::AwaitTime(wake);
                }
            }
            0x88 => call.set_words([(AX, 0)]), // There is no extended memory.
            function => {
                call.set_ah(UNSUPPORTED);
                call.set_carry(true);
                // This is the normal answer to INT 9's offer of a key, and to asking for a joystick or
                // the machine's description.
                return if matches!(function, 0x4F | 0x84 | 0xC0) {
                    Reply::Done
                } else {
                    Reply::Unknown
                };
            }
        }
        call.set_carry(false);
        Reply::Done
    }
}

fn report(call: &mut Call, address: u32) -> Reply {
    let value = call.peek_word(data(address));
    call.set_words([(AX, value)]);
    Reply::Done
}

/// A key as the 84-key functions give it: the grey keys look like those of the keypad.
pub fn as_old_key(key: u16) -> u16 {
    match key.to_be_bytes() {
        [0xE0, b'/'] => 0x352F,
        [0xE0, character] => u16::from_be_bytes([0x1C, character]),
        [scan @ 1..=0xFF, 0xE0] => u16::from_be_bytes([scan, 0]),
        _ => key,
    }
}

/// INT 16h.
fn keys(call: &mut Call) -> Reply {
    let function = call.ah();
    let shown = |key| if function < 0x10 { as_old_key(key) } else { key };
    match function {
        0x00 | 0x10 => match keyboard::take(call.machine) {
            Some(key) => call.set_words([(AX, shown(key))]),
            None => return Reply::AwaitKey,
        },
        0x01 | 0x11 => {
            let key = keyboard::peek(call.machine);
            call.set_words([(AX, key.map_or(call.word(AX), shown))]);
            call.set_flag(flags::ZERO, key.is_none());
            return Reply::Looked(Wait::Key);
        }
        0x02 | 0x12 => {
            let [shifts, held, status] =
                [data_area::SHIFT_FLAGS, data_area::HELD_FLAGS, data_area::KEYBOARD_STATUS]
                    .map(|at| call.peek_byte(data(at)));
            call.set_byte(AX, shifts);
            if function == 0x12 {
                call.set_ah(held & 0b0111_0011 | status & 0b1100);
            }
            return Reply::Looked(Wait::Key);
        }
        0x03 => {} // The repeat rate is the keyboard's own.
        0x05 => {
            let stored = keyboard::push(call.machine, call.cpu.registers.word(CX));
            call.set_byte(AX, u8::from(!stored));
        }
        _ => return Reply::Unknown,
    }
    Reply::Done
}
