//! INT 33h, over the machine's mouse.
//!
//! Not modelled: using the card's own cursor as the text pointer, acceleration, and the light pen.

use retrace_machine::bios::{Pointer, PointerGrid};
use retrace_machine::chipset::Mouse;
use retrace_machine::{FarAddress, Site, Wait};

use super::rom;
use crate::call::{Call, Reply};
use crate::cpu::registers::{AX, BX, CX, DI, DX, ES, SI};

const INSTALLED: u16 = 0xFFFF;
const BUTTONS: u16 = 3;
const SENSITIVITY: u16 = 50;
/// The event of the mouse's moving.
const MOVED: u16 = 1;
/// How near the pointer may come to an area that it is kept out of.
const CLEARANCE: [i16; 2] = [32, 16];

pub struct MouseDriver {
    /// The program's event handler, and the events that it is for.
    handler: FarAddress,
    events: u16,
    pointer: Pointer,
    /// How many calls it would take to show the pointer.
    hidden: u16,
    /// Opposite corners of an area in which the pointer hides, until it is next shown.
    excluded: Option<[[i16; 2]; 2]>,
}

impl Default for MouseDriver {
    fn default() -> Self {
        let (handler, pointer) = Default::default();
        Self { handler, events: 0, pointer, hidden: 1, excluded: None }
    }
}

impl MouseDriver {
    pub fn serve(&mut self, call: &mut Call) -> Reply {
        let [function, bx, cx, dx] = [AX, BX, CX, DX].map(|reg| call.word(reg));
        let mouse = &mut call.machine.chipset.mouse;
        match function {
            0x00 | 0x21 => self.reset(call),
            0x01 => (self.hidden, self.excluded) = (self.hidden.saturating_sub(1), None),
            0x02 => self.hidden = self.hidden.saturating_add(1),
            0x03 => {
                report_state(call);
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
                let (count, place) = (std::mem::take(&mut clicks.count), [clicks.x, clicks.y]);
                call.set_words([(AX, buttons), (BX, count)]);
                report_place(call, place);
            }
            0x07 => mouse.x.set_range(cx as i16, dx as i16),
            0x08 => mouse.y.set_range(cx as i16, dx as i16),
            0x09 => {
                let masks = call.far(ES, DX);
                self.pointer.hot_spot = [bx as i16, cx as i16];
                for (row, pair) in (0..).zip(&mut self.pointer.masks) {
                    *pair = [0, 32].map(|mask| call.peek_word(masks.plus(mask + 2 * row)));
                }
            }
            0x0A if bx == 0 => self.pointer.text_masks = [cx, dx],
            0x0B => {
                let words =
                    [(CX, mouse.x.take_mickeys() as u16), (DX, mouse.y.take_mickeys() as u16)];
                call.set_words(words);
            }
            0x0C | 0x14 => {
                let (events, handler) = (self.events, self.handler);
                (self.events, self.handler) = (cx, call.far(ES, DX));
                if function == 0x14 {
                    call.set_words([(CX, events), (ES, handler.segment), (DX, handler.offset)]);
                }
            }
            0x0F => {
                mouse.x.set_mickeys_per_8_pixels(cx);
                mouse.y.set_mickeys_per_8_pixels(dx);
            }
            0x10 => {
                let corners = [[CX, DX], [SI, DI]];
                self.excluded = Some(corners.map(|corner| corner.map(|reg| call.word(reg) as i16)));
            }
            0x15 => call.set_words([(BX, 0)]), // The state that a program may save takes no room.
            0x1B => call.set_words([(BX, SENSITIVITY), (CX, SENSITIVITY), (DX, SENSITIVITY)]),
            0x1E => call.set_words([(BX, 0)]), // The page that it was told to draw on.
            0x24 => call.set_words([(BX, 0x0626), (CX, 0x0400)]), // Version 6.26, on the PS/2 port.
            0x0A | 0x0D | 0x0E | 0x13 | 0x16 | 0x17 | 0x1A | 0x1C | 0x1D | 0x20 => {}
            _ => return Reply::Unknown,
        }
        if matches!(function, 0x01 | 0x02 | 0x04 | 0x07..=0x0A | 0x10) {
            let site = call.site();
            self.draw(call, site);
        }
        self.listen(call);
        Reply::Done
    }

    fn reset(&mut self, call: &mut Call) {
        let site = call.site();
        self.pointer.show(call.machine, site, None);
        *self = Self::default();
        let [width, height] = PointerGrid::of(call.machine).size;
        call.machine.chipset.mouse = Mouse::new(width, height);
        call.set_words([(AX, INSTALLED), (BX, BUTTONS)]);
    }

    /// A driver watches INT 10h. A new mode hides its pointer and gives it the whole screen.
    pub fn mode_set(&mut self, call: &mut Call) {
        *self = Self { handler: self.handler, events: self.events, ..Self::default() };
        let [width, height] = PointerGrid::of(call.machine).size;
        let mouse = &mut call.machine.chipset.mouse;
        mouse.x.set_range(0, width - 1);
        mouse.y.set_range(0, height - 1);
        self.listen(call);
    }

    /// Asks the mouse to interrupt for the program's events, and to move a pointer that shows.
    fn listen(&self, call: &mut Call) {
        call.machine.chipset.mouse.event_mask =
            self.events | if self.hidden == 0 { MOVED } else { 0 };
    }

    fn draw(&mut self, call: &mut Call, site: Site) {
        let position = position(call);
        let is_excluded = self.excluded.is_some_and(|[first, last]| {
            (0..2).all(|axis| {
                position[axis].saturating_add(CLEARANCE[axis]) >= first[axis]
                    && position[axis].saturating_sub(CLEARANCE[axis]) <= last[axis]
            })
        });
        let shows = self.hidden == 0 && !is_excluded;
        self.pointer.show(call.machine, site, shows.then_some(position));
    }

    /// The mouse has interrupted: moves the pointer, and sets up the call of the program's handler.
    pub fn interrupt(&mut self, call: &mut Call) {
        let mouse = &mut call.machine.chipset.mouse;
        let (events, mickeys) = (mouse.take_events(), [mouse.x.mickeys(), mouse.y.mickeys()]);
        if events & MOVED != 0 {
            self.draw(call, Site::Host); // The program has no say in when this is.
        }
        let events = events & self.events;
        let is_wanted = events != 0 && self.handler != FarAddress::default();
        rom::set_mouse_handler(call.machine, is_wanted.then_some(self.handler));
        call.set_words([(AX, events), (SI, mickeys[0] as u16), (DI, mickeys[1] as u16)]);
        report_state(call);
    }
}

fn position(call: &Call) -> [i16; 2] {
    let mouse = &call.machine.chipset.mouse;
    [mouse.x.position(), mouse.y.position()]
}

fn report_state(call: &mut Call) {
    call.set_words([(BX, call.machine.chipset.mouse.buttons.into())]);
    report_place(call, position(call));
}

/// Gives the corner of the pixel or character that holds a place.
fn report_place(call: &mut Call, place: [i16; 2]) {
    let step = PointerGrid::of(call.machine).step;
    let [x, y] = [0, 1].map(|axis| (place[axis] & -step[axis]) as u16);
    call.set_words([(CX, x), (DX, y)]);
}
