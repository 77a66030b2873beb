//! The system ROM: a few real instructions for each interrupt, so that programs can hook and chain
//! them. Where a handler needs the host it has an [`ESCAPE`], and the address says which it is.

use retrace_machine::{FarAddress, Machine};

use crate::call::vector_address;
use crate::cpu::BIOS_SEGMENT;

const FIRST_HANDLER: u16 = 0x8000;
const HANDLER_BYTES: u16 = 32;
/// A far pointer to the program's mouse handler.
const MOUSE_HANDLER: u16 = 0x7FF0;
/// A RETF, which is the mouse handler when the program has none for an event.
const NO_MOUSE_HANDLER: FarAddress = FarAddress::new(BIOS_SEGMENT, 0x7FF4);

const ESCAPE: u8 = 0xF1;
const STI: u8 = 0xFB;
const CLI: u8 = 0xFA;
const INT: u8 = 0xCD;
const IRET: u8 = 0xCF;
const RETF: u8 = 0xCB;
/// `push ax / mov al, 20h / out 20h, al / pop ax`
const END_OF_INTERRUPT: &[u8] = &[0x50, 0xB0, 0x20, 0xE6, 0x20, 0x58];
/// The same for the second controller, at port A0h.
const END_OF_SLAVE_INTERRUPT: &[u8] = &[0x50, 0xB0, 0x20, 0xE6, 0xA0, 0x58];

/// The code of a vector's handler, in pieces, without its IRET. None if the vector is left alone.
fn handler(vector: u8) -> Option<&'static [&'static [u8]]> {
    Some(match vector {
        0x00 | 0x06 => &[&[ESCAPE]],
        // DS, AX and DX are saved round INT 1Ch, and handlers count on it.
        0x08 => &[&[ESCAPE, 0x1E, 0x50, 0x52, INT, 0x1C, CLI, 0x5A, 0x58, 0x1F], END_OF_INTERRUPT],
        // A program that hooks INT 15h may change the key, or clear the carry to drop it.
        // push ax / in al, 60h / mov ah, 4Fh / stc / int 15h / jnc over / escape / pop ax
        0x09 => &[
            &[0x50, 0xE4, 0x60, 0xB4, 0x4F, 0xF9, INT, 0x15, 0x73, 1, ESCAPE, 0x58],
            END_OF_INTERRUPT,
        ],
        0x0A..=0x0F => &[END_OF_INTERRUPT],
        // The line that is IRQ 2 on the bus is IRQ 9 on an AT.
        0x71 => &[END_OF_SLAVE_INTERRUPT, &[INT, 0x0A]],
        // push ds / push es / pusha / escape / call far [cs:MOUSE_HANDLER] / popa / pop es / pop ds
        0x74 => &[
            &[
                0x1E,
                0x06,
                0x60,
                ESCAPE,
                0x2E,
                0xFF,
                0x1E,
                MOUSE_HANDLER as u8,
                (MOUSE_HANDLER >> 8) as u8,
            ],
            &[0x61, 0x07, 0x1F, CLI],
            END_OF_SLAVE_INTERRUPT,
            END_OF_INTERRUPT,
        ],
        0x70..=0x77 => &[END_OF_SLAVE_INTERRUPT, END_OF_INTERRUPT],
        // These are there for programs to hook.
        0x01..=0x05 | 0x07 | 0x1B | 0x1C | 0x23 | 0x24 | 0x28 | 0x2A => &[],
        // The first two point to fonts. The rest are free, which programs tell by their being null.
        0x1F | 0x43 | 0x60..=0x66 => return None,
        _ => &[&[STI, ESCAPE]],
    })
}

pub fn entry(vector: u8) -> FarAddress {
    FarAddress::new(BIOS_SEGMENT, FIRST_HANDLER + HANDLER_BYTES * u16::from(vector))
}

/// The vector whose handler holds `address`.
pub fn vector_at(address: FarAddress) -> Option<u8> {
    let offset = address.linear().checked_sub(entry(0).linear())?;
    u8::try_from(offset / u32::from(HANDLER_BYTES)).ok()
}

fn burn(machine: &mut Machine, at: FarAddress, bytes: &[u8]) {
    machine.ram[at.linear() as usize..][..bytes.len()].copy_from_slice(bytes);
}

pub fn install(machine: &mut Machine) {
    for vector in 0..=u8::MAX {
        if let Some(pieces) = handler(vector) {
            burn(machine, entry(vector), &[&pieces.concat()[..], &[IRET]].concat());
            burn(machine, vector_address(vector), &entry(vector).packed().to_le_bytes());
        }
    }
    burn(machine, NO_MOUSE_HANDLER, &[RETF]);
    // The reset entry, which ends the run as INT 19h does; the BIOS's date; the model byte of an AT.
    burn(machine, FarAddress::new(BIOS_SEGMENT, 0xFFF0), b"\xCD\x19\0\0\x0001/01/93\0\xFC");
}

pub fn set_mouse_handler(machine: &mut Machine, handler: Option<FarAddress>) {
    let handler = handler.unwrap_or(NO_MOUSE_HANDLER);
    burn(machine, FarAddress::new(BIOS_SEGMENT, MOUSE_HANDLER), &handler.packed().to_le_bytes());
}
