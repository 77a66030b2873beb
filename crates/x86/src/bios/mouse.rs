//! INT 33h, over the machine's mouse.
//!
//! Not modelled: the driver's own pointer. The calls that show and shape it succeed and draw nothing.

use retrace_machine::bios::data_area;
use retrace_machine::chipset::Mouse;
use retrace_machine::{FarAddress, Wait};

use super::{data, rom};
use crate::call::{Call, Reply};
use crate::cpu::registers::{AX, BX, CX, DI, DX, ES, SI};

const INSTALLED: u16 = 0xFFFF;
const BUTTONS: u16 = 3;
const SENSITIVITY: u16 = 50;

#[derive(Default)]
pub struct MouseDriver {
    /// The program's event handler.
    handler: FarAddress,
}

impl MouseDriver {
    pub fn serve(&mut self, call: &mut Call) -> Reply {
        let [function, bx, cx, dx] = [AX, BX, CX, DX].map(|reg| call.word(reg));
        let mouse = &mut call.machine.chipset.mouse;
        match function {
            0x00 | 0x21 => {
                let height = match call.peek_byte(data(data_area::MODE)) {
                    0x0F | 0x10 => 350,
                    0x11 | 0x12 => 480,
                    _ => 200,
                };
                call.machine.chipset.mouse = Mouse::new(640, height);
                self.set_handler(call, FarAddress::default(), 0);
                call.set_words([(AX, INSTALLED), (BX, BUTTONS)]);
            }
            0x03 => {
                report_position(call);
                return Reply::Looked(Wait::Key);
            }
            0x04 => {
                mouse.x.set_position(cx as i16);
                mouse.y.set_position(dx as i16);
            }
            0x05 | 0x06 => {
                let buttons = mouse.buttons.into();
                let all = if function == 0x05 { &mut mouse.presses } else { &mut mouse.releases };
                let clicks = &mut all[usize::from(bx.min(BUTTONS - 1))];
                let words = [
                    (AX, buttons),
                    (BX, std::mem::take(&mut clicks.count)),
                    (CX, clicks.x as u16),
                    (DX, clicks.y as u16),
                ];
                call.set_words(words);
            }
            0x07 => mouse.x.set_range(cx as i16, dx as i16),
            0x08 => mouse.y.set_range(cx as i16, dx as i16),
            0x0B => {
                let words =
                    [(CX, mouse.x.take_mickeys() as u16), (DX, mouse.y.take_mickeys() as u16)];
                call.set_words(words);
            }
            0x0C => self.set_handler(call, call.far(ES, DX), cx),
            0x0F => {
                mouse.x.set_mickeys_per_8_pixels(cx);
                mouse.y.set_mickeys_per_8_pixels(dx);
            }
            0x14 => {
                let (mask, handler) = (mouse.event_mask, self.handler);
                self.set_handler(call, call.far(ES, DX), cx);
                call.set_words([(CX, mask), (ES, handler.segment), (DX, handler.offset)]);
            }
            0x15 => call.set_words([(BX, 0)]), // The state that a program may save takes no room.
            0x1B => call.set_words([(BX, SENSITIVITY), (CX, SENSITIVITY), (DX, SENSITIVITY)]),
            0x24 => call.set_words([(BX, 0x0626), (CX, 0x0400)]), // Version 6.26, on the PS/2 port.
            0x01 | 0x02 | 0x09 | 0x0A | 0x0D | 0x0E | 0x10 | 0x13 | 0x16 | 0x17 | 0x1A | 0x1C
            | 0x1D | 0x20 => {}
            _ => return Reply::Unknown,
        }
        Reply::Done
    }

    fn set_handler(&mut self, call: &mut Call, handler: FarAddress, events: u16) {
        let is_null = handler == FarAddress::default();
        self.handler = handler;
        call.machine.chipset.mouse.event_mask = events;
        rom::set_mouse_handler(call.machine, if is_null { rom::NO_MOUSE_HANDLER } else { handler });
    }

    /// Loads the registers that the program's handler is called with.
    pub fn prepare_handler(call: &mut Call) {
        let mouse = &mut call.machine.chipset.mouse;
        let words = [
            (AX, mouse.take_events()),
            (SI, mouse.x.mickeys() as u16),
            (DI, mouse.y.mickeys() as u16),
        ];
        call.set_words(words);
        report_position(call);
    }
}

fn report_position(call: &mut Call) {
    let mouse = &call.machine.chipset.mouse;
    call.set_words([
        (BX, mouse.buttons.into()),
        (CX, mouse.x.position() as u16),
        (DX, mouse.y.position() as u16),
    ]);
}
