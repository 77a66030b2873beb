//! Timer, keyboard and retrace interrupts.
//!
//! A handler runs between two calls of the interrupted code, with interrupts off. It shares data
//! with that code through `Rc<Cell<_>>` or the like. What every handler had to do, acknowledging
//! the device and the interrupt controller and chaining to the BIOS, is done for it.

use retrace_machine::chipset::PIT_HZ;
use retrace_machine::vga::{port, reg};
use retrace_machine::{Mark, Nanos, Site, Wait, bios};

use super::Pc;

const TIMER_VECTOR: u8 = 0x08;
const KEYBOARD_VECTOR: u8 = 0x09;
/// The card's IRQ 2 reaches an AT as IRQ 9, on the second controller.
const RETRACE_VECTOR: u8 = 0x71;
const RETRACE_MASK_BIT: u8 = 0x02;

const PIC_COMMAND: u16 = 0x20;
const SECOND_PIC_COMMAND: u16 = 0xA0;
const SECOND_PIC_MASK: u16 = 0xA1;
const END_OF_INTERRUPT: u8 = 0x20;
const TIMER_0: u16 = 0x40;
const TIMER_CONTROL: u16 = 0x43;
const TIMER_0_RATE_GENERATOR: u8 = 0x34;
const KEYBOARD_DATA: u16 = 0x60;

/// The timer's longest period, which is the BIOS's.
const BIOS_DIVISOR: u32 = 0x1_0000;
/// CPU clocks to enter a handler, save registers, and return.
const ENTRY_CYCLES: u32 = 80;

type Handler = Box<dyn FnMut(&mut Pc)>;

#[derive(Clone, Copy)]
enum Source {
    Timer,
    Keyboard,
    Retrace,
}

pub(super) struct Interrupts {
    enabled: bool,
    taken: u64,
    handlers: [Option<Handler>; 3],
    divisor: u32,
    /// Timer counts since the BIOS last ticked, so that its clock keeps time at any rate.
    since_tick: u32,
}

impl Default for Interrupts {
    fn default() -> Self {
        Self {
            enabled: true,
            taken: 0,
            handlers: [None, None, None],
            divisor: BIOS_DIVISOR,
            since_tick: 0,
        }
    }
}

impl Pc<'_> {
    /// Holds interrupts back. Returns whether they were on.
    #[track_caller]
    pub fn cli(&mut self) -> bool {
        self.act(|machine, _| machine.spend(3));
        std::mem::replace(&mut self.interrupts.enabled, false)
    }

    /// Lets interrupts in, starting with any that were held back.
    #[track_caller]
    pub fn sti(&mut self) {
        self.act(|machine, _| machine.spend(3));
        self.interrupts.enabled = true;
        if self.machine().chipset.interrupt_pending() {
            self.attend();
        }
    }

    /// Runs `body` with interrupts off, and leaves them as they were.
    #[track_caller]
    pub fn without_interrupts<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let were_on = self.cli();
        let result = body(self);
        if were_on {
            self.sti();
        }
        result
    }

    /// Sleeps until an interrupt has been handled.
    #[track_caller]
    pub fn halt(&mut self) {
        self.act(|machine, site| machine.mark(site, Mark::Wait(Wait::Halt)));
        let taken = self.interrupts.taken;
        while self.interrupts.taken == taken {
            self.machine().idle_until(Nanos::NEVER);
            self.attend();
        }
    }

    /// Calls `handler` about `hz` times a second, 18.2 at the least, in place of any earlier one.
    #[track_caller]
    pub fn on_timer(&mut self, hz: u32, handler: impl FnMut(&mut Pc) + 'static) {
        let divisor = (PIT_HZ as u32 / hz.max(1)).clamp(2, BIOS_DIVISOR);
        self.routine(|pc| {
            pc.without_interrupts(|pc| {
                pc.outp(TIMER_CONTROL, TIMER_0_RATE_GENERATOR);
                pc.out_block(TIMER_0, &divisor.to_le_bytes()[..2]);
                pc.interrupts.divisor = divisor;
                pc.interrupts.handlers[Source::Timer as usize] = Some(Box::new(handler));
            });
        });
    }

    /// Calls `handler` for each byte from the keyboard, which it can read at port 60h.
    pub fn on_keyboard(&mut self, handler: impl FnMut(&mut Pc) + 'static) {
        self.interrupts.handlers[Source::Keyboard as usize] = Some(Box::new(handler));
    }

    /// Calls `handler` as each frame's last line has been displayed. Setting a mode stops it.
    #[track_caller]
    pub fn on_retrace(&mut self, handler: impl FnMut(&mut Pc) + 'static) {
        self.interrupts.handlers[Source::Retrace as usize] = Some(Box::new(handler));
        self.routine(|pc| {
            pc.without_interrupts(|pc| {
                pc.rearm_retrace();
                let mask = pc.inp(SECOND_PIC_MASK);
                pc.outp(SECOND_PIC_MASK, mask & !RETRACE_MASK_BIT);
            });
        });
    }

    /// Clears the card's interrupt and enables the next, leaving the CRTC's index as it was.
    fn rearm_retrace(&mut self) {
        let index = self.inp(port::CRTC_INDEX);
        self.outp(port::CRTC_INDEX, reg::VERTICAL_RETRACE_END.index());
        let value = reg::INTERRUPT_DISABLED.with(self.inp(port::CRTC_DATA), 0);
        self.outp(port::CRTC_DATA, reg::INTERRUPT_ARMED.with(value, 0));
        self.outp(port::CRTC_DATA, reg::INTERRUPT_ARMED.with(value, 1));
        self.outp(port::CRTC_INDEX, index);
    }

    /// Runs the handler of a pending interrupt; false if there is none, or they are off.
    pub(super) fn take_interrupt(&mut self) -> bool {
        if !self.interrupts.enabled {
            return false;
        }
        let Some(vector) = self.machine().chipset.acknowledge() else { return false };
        let interrupted = self.pinned.replace(Site::Host);
        self.interrupts.enabled = false;
        self.machine().mark(Site::Host, Mark::InterruptEntry(vector));
        self.machine().spend(ENTRY_CYCLES);
        self.serve(vector);
        if vector >= 0x70 {
            self.outp(SECOND_PIC_COMMAND, END_OF_INTERRUPT);
        }
        self.outp(PIC_COMMAND, END_OF_INTERRUPT);
        self.machine().mark(Site::Host, Mark::InterruptReturn);
        self.interrupts.enabled = true;
        self.interrupts.taken += 1;
        self.pinned = interrupted;
        true
    }

    fn serve(&mut self, vector: u8) {
        match vector {
            TIMER_VECTOR => {
                self.call_handler(Source::Timer);
                self.interrupts.since_tick += self.interrupts.divisor;
                if self.interrupts.since_tick >= BIOS_DIVISOR {
                    self.interrupts.since_tick -= BIOS_DIVISOR;
                    bios::tick(self.machine());
                }
            }
            KEYBOARD_VECTOR => {
                self.call_handler(Source::Keyboard);
                let byte = self.inp(KEYBOARD_DATA);
                self.keys.accept(byte);
                bios::keyboard::accept(self.machine(), byte);
            }
            RETRACE_VECTOR => {
                self.call_handler(Source::Retrace);
                self.rearm_retrace();
            }
            _ => {}
        }
    }

    fn call_handler(&mut self, source: Source) {
        let Some(mut handler) = self.interrupts.handlers[source as usize].take() else { return };
        let pinned = self.pinned.take();
        handler(self);
        self.pinned = pinned;
        // A handler that has installed its successor stays replaced.
        self.interrupts.handlers[source as usize].get_or_insert(handler);
    }
}
