//! Everything beyond plain RAM: the card, ROM, ports, code, and the ends of segments.

use std::ops::Range;

use retrace_machine::vga::port;
use retrace_machine::{FarAddress, Machine, Site, VIDEO_MEMORY, Wait, Width};

use super::op::{Fault, Op};
use super::registers::{CS, Reg, SS};
use super::width::Operand;
use super::{BIOS_SEGMENT, Cpu, flags};

/// What the CPU is wired to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    /// The address lines that are connected.
    pub address_mask: u32,
    /// Whether there are a card, ROM and ports. If not, all memory is RAM and ports read as ones.
    pub devices: bool,
}

impl Board {
    /// A PC with the A20 gate shut, as DOS finds it.
    pub const PC: Board = Board { address_mask: 0xF_FFFF, devices: true };
}

/// Ports that read the same until the next horizon: the keyboard's.
const STEADY_PORTS: [u16; 2] = [0x60, 0x64];

/// Calls the copy of a function that is compiled for one width, so that the card's code is too.
macro_rules! by_width {
    ($width:expr, $function:ident $arguments:tt) => {
        match $width {
            Width::Byte => $function::<1> $arguments,
            Width::Word => $function::<2> $arguments,
            Width::Dword => $function::<4> $arguments,
        }
    };
}

/// The CPU and the machine during one op. Its busiest functions that are not inlined take the three
/// apart, so that they are passed in registers.
pub struct Bus<'a> {
    pub cpu: &'a mut Cpu,
    pub machine: &'a mut Machine,
    pub op: &'a Op,
}

impl Bus<'_> {
    /// Has the machine do something for this op, at the right moment.
    #[inline(always)]
    pub fn access<T>(&mut self, action: impl FnOnce(&mut Machine, Site) -> T) -> T {
        self.cpu.budget.settle(self.machine, self.op);
        self.cpu.idle.disturb();
        let result = if self.machine.is_recording() {
            action(self.machine, self.cpu.site(self.op.ip))
        } else {
            action(self.machine, Site::Host)
        };
        self.cpu.budget.review(self.machine);
        result
    }

    /// The address of an access, if it is within its segment and on the card.
    #[inline(always)]
    fn on_card(&self, segment: Reg, offset: u32, width: Width) -> Option<u32> {
        let address = self.cpu.registers.base(segment).wrapping_add(offset);
        (offset <= 0x1_0000 - width.size() && self.is_video(address)).then_some(address)
    }

    /// The address of an access, or its fault if it runs past the end of its segment.
    fn address(&mut self, segment: Reg, offset: u32, width: Width) -> Result<u32, Fault> {
        if offset > 0x1_0000 - width.size() {
            self.overrun(if segment == SS {
                Fault::STACK_OVERRUN
            } else {
                Fault::SEGMENT_OVERRUN
            })?;
        }
        Ok(self.cpu.registers.base(segment).wrapping_add(offset))
    }

    /// With no handler for the fault a real PC hangs. DOSBox makes the access, and small intros
    /// count on that, so it is made here too, and noted.
    #[cold]
    fn overrun(&mut self, fault: Fault) -> Result<(), Fault> {
        let handler =
            FarAddress::unpack(Width::Dword.get(&self.machine.ram[..], 4 * usize::from(fault.0)));
        if !self.cpu.board.devices || handler.segment != BIOS_SEGMENT {
            return Err(fault);
        }
        self.cpu
            .first_overrun
            .get_or_insert(FarAddress::new(self.cpu.registers.word(CS), self.op.ip));
        Ok(())
    }

    #[inline(always)]
    pub fn load(self, segment: Reg, offset: u32, width: Width) -> Result<u32, Fault> {
        #[inline(never)]
        fn sized<const BYTES: usize>(
            cpu: &mut Cpu,
            machine: &mut Machine,
            op: &Op,
            segment: Reg,
            offset: u32,
        ) -> Result<u32, Fault> {
            Bus { cpu, machine, op }.load_mostly_from_card(segment, offset, Width::of(BYTES))
        }
        by_width!(width, sized(self.cpu, self.machine, self.op, segment, offset))
    }

    #[inline(always)]
    pub fn store(self, segment: Reg, offset: u32, width: Width, value: u32) -> Result<(), Fault> {
        #[inline(never)]
        fn sized<const BYTES: usize>(
            cpu: &mut Cpu,
            machine: &mut Machine,
            op: &Op,
            segment: Reg,
            offset: u32,
            value: u32,
        ) -> Result<(), Fault> {
            Bus { cpu, machine, op }.store_mostly_to_card(segment, offset, Width::of(BYTES), value)
        }
        by_width!(width, sized(self.cpu, self.machine, self.op, segment, offset, value))
    }

    #[inline(always)]
    pub fn load_mostly_from_card(
        mut self,
        segment: Reg,
        offset: u32,
        width: Width,
    ) -> Result<u32, Fault> {
        #[cold]
        #[inline(never)]
        fn elsewhere(
            cpu: &mut Cpu,
            machine: &mut Machine,
            op: &Op,
            segment: Reg,
            offset: u32,
            width: Width,
        ) -> Result<u32, Fault> {
            let mut bus = Bus { cpu, machine, op };
            bus.address(segment, offset, width).map(|address| bus.read(address, width))
        }
        match self.on_card(segment, offset, width) {
            Some(address) => Ok(self.read_card(address, width)),
            None => elsewhere(self.cpu, self.machine, self.op, segment, offset, width),
        }
    }

    #[inline(always)]
    pub fn store_mostly_to_card(
        mut self,
        segment: Reg,
        offset: u32,
        width: Width,
        value: u32,
    ) -> Result<(), Fault> {
        #[cold]
        #[inline(never)]
        fn elsewhere(
            cpu: &mut Cpu,
            machine: &mut Machine,
            op: &Op,
            (segment, offset): (Reg, u32),
            width: Width,
            value: u32,
        ) -> Result<(), Fault> {
            let mut bus = Bus { cpu, machine, op };
            bus.address(segment, offset, width).map(|address| bus.write(address, width, value))
        }
        let Some(address) = self.on_card(segment, offset, width) else {
            return elsewhere(self.cpu, self.machine, self.op, (segment, offset), width, value);
        };
        self.write_card(address, width, value);
        Ok(())
    }

    #[inline(always)]
    fn is_video(&self, address: u32) -> bool {
        VIDEO_MEMORY.contains(&address) && self.cpu.board.devices
    }

    pub fn read(&mut self, address: u32, width: Width) -> u32 {
        let address = address & self.cpu.board.address_mask;
        if self.is_video(address) {
            self.read_card(address, width)
        } else if width == Width::Byte || address + width.size() <= VIDEO_MEMORY.start {
            width.get(&self.machine.ram[..], address as usize)
        } else {
            self.read_bytes(address, width)
        }
    }

    pub fn write(&mut self, address: u32, width: Width, value: u32) {
        let address = address & self.cpu.board.address_mask;
        if self.is_video(address) {
            self.write_card(address, width, value);
        } else {
            self.write_memory(address, width, value);
        }
    }

    #[inline(always)]
    fn read_card(&mut self, address: u32, width: Width) -> u32 {
        let undisturbed = self.cpu.idle.is_undisturbed();
        let value = self.access(
            #[inline(always)]
            |machine, site| machine.read(site, address, width),
        );
        if undisturbed {
            self.cpu.idle.excuse_video_read();
        }
        value
    }

    #[inline(always)]
    fn write_card(&mut self, address: u32, width: Width, value: u32) {
        self.access(
            #[inline(always)]
            |machine, site| machine.write(site, address, width, value),
        );
    }

    /// An access that may straddle two kinds of memory.
    #[cold]
    fn read_bytes(&mut self, address: u32, width: Width) -> u32 {
        (0..width.size()).fold(0, |value, n| value | self.read(address + n, Width::Byte) << (8 * n))
    }

    #[inline(never)]
    fn write_memory(&mut self, address: u32, width: Width, value: u32) {
        let at = address as usize;
        if width != Width::Byte && address + width.size() > VIDEO_MEMORY.start {
            return width.split(value).for_each(|(n, byte)| {
                self.write(address + u32::from(n), Width::Byte, byte.into())
            });
        }
        let old = width.get(&self.machine.ram[..], at);
        let is_rom = address >= VIDEO_MEMORY.end && self.cpu.board.devices;
        if old == value & width.mask() || is_rom {
            return;
        }
        width.put(&mut self.machine.ram[..], at, value);
        self.cpu.idle.note_store(at, width, old);
        if self.cpu.watch.covers(at, width) {
            self.overwrote_code(at..at + width.bytes());
        }
    }

    /// To be called when RAM has been written in bulk.
    pub fn wrote(&mut self, range: Range<usize>) {
        self.cpu.idle.disturb();
        if self.cpu.watch.covers_any(range.clone()) {
            self.overwrote_code(range);
        }
    }

    /// Blocks can be discarded only between runs, so this one must end.
    #[cold]
    fn overwrote_code(&mut self, range: Range<usize>) {
        self.cpu.watch.trip(range);
        self.cpu.budget.end();
    }

    #[inline(always)]
    pub fn input(self, port: u16, width: Width) -> u32 {
        #[inline(never)]
        fn sized<const BYTES: usize>(
            cpu: &mut Cpu,
            machine: &mut Machine,
            op: &Op,
            port: u16,
        ) -> u32 {
            Bus { cpu, machine, op }.read_port(port, Width::of(BYTES))
        }
        by_width!(width, sized(self.cpu, self.machine, self.op, port))
    }

    #[inline(always)]
    pub fn output(self, port: u16, width: Width, value: u32) {
        #[inline(never)]
        fn sized<const BYTES: usize>(
            cpu: &mut Cpu,
            machine: &mut Machine,
            op: &Op,
            port: u16,
            value: u32,
        ) {
            if cpu.board.devices {
                Bus { cpu, machine, op }.access(
                    #[inline(always)]
                    |machine, site| machine.outp(site, port, Width::of(BYTES), value),
                );
            }
        }
        by_width!(width, sized(self.cpu, self.machine, self.op, port, value));
    }

    #[inline(always)]
    fn read_port(&mut self, port: u16, width: Width) -> u32 {
        if !self.cpu.board.devices {
            return width.mask();
        }
        let undisturbed = self.cpu.idle.is_undisturbed();
        if undisturbed
            && width == Width::Byte
            && self.machine.card().decode_port(port) == Some(port::STATUS)
        {
            return self.probe_status(port).into();
        }
        let value = self.access(
            #[inline(always)]
            |machine, site| machine.inp(site, port, width),
        );
        if undisturbed && STEADY_PORTS.contains(&port) {
            self.cpu.idle.excuse(Wait::Key);
        }
        value
    }

    /// Ends the run at the end of this block if the flags now ask for an interrupt or a trap.
    #[inline(always)]
    pub fn heed_interrupts(&mut self) {
        let enabled = self.cpu.control & flags::INTERRUPT != 0;
        if self.cpu.control & flags::TRAP != 0
            || enabled && self.machine.chipset.interrupt_pending()
        {
            self.cpu.budget.end();
        }
    }

    pub fn cycles_since_reset(&mut self) -> u64 {
        self.access(|machine, _| {
            (u128::from(machine.now().0) * u128::from(machine.config().mhz) / 1000) as u64
        })
    }
}
