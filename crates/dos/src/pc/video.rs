//! Setting modes, waiting for the beam, and the palette.

use retrace_machine::vga::port::{self, NOT_DISPLAYING, STATUS, VERTICAL_RETRACE};
use retrace_machine::vga::{PLANE_SIZE, reg};
use retrace_machine::{Width, bios};

use super::Pc;
use crate::{Mode, VRAM};

impl Pc<'_> {
    /// Calls the video BIOS, and gives the registers that it returns.
    #[track_caller]
    pub fn int10(&mut self, mut registers: bios::Registers) -> bios::Registers {
        self.spend(super::CALL_CYCLES);
        self.act(|machine, site| bios::int10(machine, site, &mut registers));
        registers
    }

    /// Sets a mode and clears all its pages: `pc.set_mode(0x13)` or `pc.set_mode(Mode::X)`.
    #[track_caller]
    pub fn set_mode(&mut self, mode: impl Into<Mode>) {
        let mode = mode.into();
        let number = if let Mode::Bios(number) = mode { number } else { 0x13 };
        self.int10(bios::Registers { ax: number.into(), ..bios::Registers::default() });
        if mode != Mode::Bios(number) {
            self.routine(|pc| pc.unchain(mode));
        }
    }

    fn unchain(&mut self, mode: Mode) {
        self.outpw(port::SEQUENCER_INDEX, 0x0604); // Chain-4 off.
        self.outpw(port::SEQUENCER_INDEX, 0x0F02); // The BIOS cleared only what mode 13h shows.
        self.fill(VRAM, PLANE_SIZE, 0, Width::Dword);
        self.outpw(port::CRTC_INDEX, 0x0014); // Doubleword mode off,
        self.outpw(port::CRTC_INDEX, 0xE317); // and byte mode on.

        let Some((misc_output, crtc)) = mode.retiming() else { return };
        self.without_interrupts(|pc| {
            pc.outpw(port::SEQUENCER_INDEX, 0x0100); // The clock may change only under reset.
            pc.outp(port::MISC_OUTPUT, misc_output);
            pc.outpw(port::SEQUENCER_INDEX, 0x0300);
            pc.protect_crtc(false);
            crtc.iter().copied().flatten().for_each(|&word| pc.outpw(port::CRTC_INDEX, word));
            pc.protect_crtc(true);
        });
    }

    fn protect_crtc(&mut self, protect: bool) {
        self.outp(port::CRTC_INDEX, reg::VERTICAL_RETRACE_END.index());
        let value = self.inp(port::CRTC_DATA);
        self.outp(port::CRTC_DATA, reg::PROTECT.with(value, protect.into()));
    }

    /// Waits for the start of the next vertical retrace.
    #[track_caller]
    pub fn wait_retrace(&mut self) {
        self.wait_until(STATUS, VERTICAL_RETRACE, 0);
        self.wait_until(STATUS, VERTICAL_RETRACE, VERTICAL_RETRACE);
    }

    /// Waits until the beam is in the displayed area, which it may be already.
    #[track_caller]
    pub fn wait_display(&mut self) {
        self.wait_until(STATUS, NOT_DISPLAYING, 0);
    }

    /// Waits for the end of the next displayed scanline: the start of its horizontal retrace.
    #[track_caller]
    pub fn wait_scanline(&mut self) {
        self.wait_display();
        self.wait_until(STATUS, NOT_DISPLAYING, NOT_DISPLAYING);
    }

    /// Loads DAC entries from `first` on with levels of 0 to 63, now, by REP OUTSB.
    #[track_caller]
    pub fn set_palette(&mut self, first: u8, colours: &[[u8; 3]]) {
        self.outp(port::DAC_WRITE_INDEX, first);
        self.out_block(port::DAC_DATA, colours.as_flattened());
    }

    /// Reads DAC entries from `first` on.
    #[track_caller]
    pub fn get_palette(&mut self, first: u8, colours: &mut [[u8; 3]]) {
        self.outp(port::DAC_READ_INDEX, first);
        for level in colours.as_flattened_mut() {
            *level = self.inp(port::DAC_DATA);
        }
    }
}
