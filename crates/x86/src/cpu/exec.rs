//! What an instruction works with: its operands, memory and the stack.

use retrace_machine::{FarAddress, Machine, VIDEO_MEMORY, Width};

use super::bus::Bus;
use super::flags::{self, Flags};
use super::op::{Fault, Flow, Form, Kind, Op, Outcome};
use super::registers::{CS, Reg, SP, SS};
use super::width::Operand;
use super::x87::Format;
use super::{Cpu, Exit};

/// What a handler is compiled to get at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Plain RAM. It gives up on anything else.
    Ram,
    /// Anything, with the card's code in line.
    Card,
    Anything,
}

/// An instruction being run. On the direct path its form and the two switches are constants, and every
/// method here is inlined so that the compiler folds them away.
pub struct Exec<'a> {
    pub cpu: &'a mut Cpu,
    pub machine: &'a mut Machine,
    pub op: &'a Op,
    pub form: Form,
    reach: Reach,
    /// False where a later instruction sets the flags before any reads them.
    flags_wanted: bool,
    /// The flags that it has worked out, wanted or not.
    pub flags: Option<Flags>,
    offset: Option<u32>,
    /// Where in plain RAM the memory destination was read, so that it need not be found again.
    destination: Option<usize>,
    /// What an x87 instruction's memory operand holds. The instruction's choice of function sets it.
    pub format: Format,
}

impl<'a> Exec<'a> {
    #[inline(always)]
    pub fn general(cpu: &'a mut Cpu, machine: &'a mut Machine, op: &'a Op) -> Exec<'a> {
        Exec::new(cpu, machine, op, op.form, Reach::Anything, true)
    }

    #[inline(always)]
    pub fn new(
        cpu: &'a mut Cpu,
        machine: &'a mut Machine,
        op: &'a Op,
        form: Form,
        reach: Reach,
        flags_wanted: bool,
    ) -> Exec<'a> {
        let (flags, offset, destination, format) = (None, None, None, Format::Double);
        Exec { cpu, machine, op, form, reach, flags_wanted, flags, offset, destination, format }
    }

    #[inline(always)]
    pub fn bus(&mut self) -> Bus<'_> {
        Bus { cpu: self.cpu, machine: self.machine, op: self.op }
    }

    #[inline(always)]
    pub fn width(&self) -> Width {
        self.form.width
    }

    #[inline(always)]
    pub fn immediate(&self) -> u32 {
        self.op.immediate.get()
    }

    /// A register at the instruction's width.
    #[inline(always)]
    pub fn get(&self, reg: Reg) -> u32 {
        self.cpu.registers.get(reg, self.width())
    }

    #[inline(always)]
    pub fn set(&mut self, reg: Reg, value: u32) {
        self.cpu.registers.set(reg, self.form.width, value);
    }

    /// A register at the instruction's address size.
    #[inline(always)]
    pub fn pointer(&self, reg: Reg) -> u32 {
        self.cpu.registers.get(reg, self.form.addressing)
    }

    /// Adds to a register at the instruction's address size, and gives the sum.
    #[inline(always)]
    pub fn advance(&mut self, reg: Reg, amount: i32) -> u32 {
        self.cpu.registers.add(reg, self.form.addressing, amount)
    }

    /// The offset of the memory operand, which is worked out when it is first needed.
    #[inline(always)]
    pub fn offset(&mut self) -> u32 {
        if let Some(offset) = self.offset {
            return offset;
        }
        let scale = if self.form.addressing == Width::Word { 0 } else { self.op.scale };
        let registers =
            self.pointer(self.op.base).wrapping_add(self.pointer(self.op.index) << scale);
        *self.offset.insert(
            registers.wrapping_add(self.op.displacement.get()) & self.form.addressing.mask(),
        )
    }

    /// The address of an access that lies within its segment and below the card.
    #[inline(always)]
    fn plain_ram(&self, segment: Reg, offset: u32, width: Width) -> Option<usize> {
        let address = self.cpu.registers.base(segment) as usize + offset as usize;
        (offset <= 0x1_0000 - width.size()
            && address <= (VIDEO_MEMORY.start - width.size()) as usize)
            .then_some(address)
    }

    #[inline(always)]
    pub fn load(&mut self, segment: Reg, offset: u32, width: Width) -> Result<u32, Fault> {
        match self.plain_ram(segment, offset, width) {
            Some(address) => Ok(width.get(&self.machine.ram[..], address)),
            None => match self.reach {
                Reach::Ram => Err(Fault::DETOUR),
                Reach::Card => self.bus().load_mostly_from_card(segment, offset, width),
                Reach::Anything => self.bus().load(segment, offset, width),
            },
        }
    }

    #[inline(always)]
    pub fn store(
        &mut self,
        segment: Reg,
        offset: u32,
        width: Width,
        value: u32,
    ) -> Result<(), Fault> {
        match self.reach {
            Reach::Ram => {
                let address = self.plain_ram(segment, offset, width).ok_or(Fault::DETOUR)?;
                self.store_directly(address, width, value)
            }
            Reach::Card => self.bus().store_mostly_to_card(segment, offset, width, value),
            Reach::Anything => self.bus().store(segment, offset, width, value),
        }
    }

    #[inline(always)]
    fn store_directly(&mut self, address: usize, width: Width, value: u32) -> Result<(), Fault> {
        if self.cpu.watch.covers(address, width) {
            std::hint::cold_path();
            return Err(Fault::DETOUR);
        }
        width.put(&mut self.machine.ram[..], address, value);
        Ok(())
    }

    /// Part of a memory operand that has several, `skip` bytes in.
    #[inline(always)]
    pub fn load_part(&mut self, skip: u32, width: Width) -> Result<u32, Fault> {
        let offset = self.offset().wrapping_add(skip) & self.form.addressing.mask();
        self.load(self.op.segment, offset, width)
    }

    #[inline(always)]
    pub fn store_part(&mut self, skip: u32, width: Width, value: u32) -> Result<(), Fault> {
        let offset = self.offset().wrapping_add(skip) & self.form.addressing.mask();
        self.store(self.op.segment, offset, width, value)
    }

    #[inline(always)]
    pub fn read(&mut self, kind: Kind, reg: Reg, width: Width) -> Result<u32, Fault> {
        match kind {
            Kind::Register => Ok(self.cpu.registers.get(reg, width)),
            Kind::High => Ok(self.cpu.registers.high(reg).into()),
            Kind::Memory => self.load_part(0, width),
            Kind::Immediate => Ok(self.immediate() & width.mask()),
        }
    }

    #[inline(always)]
    pub fn dst(&mut self) -> Result<u32, Fault> {
        if self.reach != Reach::Ram || self.form.dst != Kind::Memory {
            return self.read(self.form.dst, self.op.dst, self.width());
        }
        let offset = self.offset();
        let address = self.plain_ram(self.op.segment, offset, self.width()).ok_or(Fault::DETOUR)?;
        self.destination = Some(address);
        Ok(self.width().get(&self.machine.ram[..], address))
    }

    #[inline(always)]
    pub fn src(&mut self) -> Result<u32, Fault> {
        self.read(self.form.src, self.op.src, self.width())
    }

    #[inline(always)]
    pub fn set_dst(&mut self, value: u32) -> Outcome {
        self.write(self.form.dst, self.op.dst, value)
    }

    #[inline(always)]
    pub fn write(&mut self, kind: Kind, reg: Reg, value: u32) -> Outcome {
        match kind {
            Kind::Memory => match self.destination {
                Some(address) => self.store_directly(address, self.width(), value)?,
                None => self.store_part(0, self.width(), value)?,
            },
            Kind::High => self.cpu.registers.set_high(reg, value as u8),
            Kind::Register | Kind::Immediate => self.set(reg, value),
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    pub fn set_flags(&mut self, flags: Flags) -> Outcome {
        self.flags = Some(flags);
        if self.flags_wanted {
            self.cpu.flags.replace(flags);
        }
        Ok(Flow::Next)
    }

    /// Ends an arithmetic instruction. The flags come last, since the store may fault.
    #[inline(always)]
    pub fn finish(&mut self, result: u32, flags: Flags) -> Outcome {
        self.set_dst(result)?;
        self.set_flags(flags)
    }

    /// Pushes values of the instruction's width, first to last. SP moves only if all are stored.
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, values: [u32; N]) -> Outcome {
        let mut sp = self.cpu.registers.word(SP);
        for value in values {
            sp = sp.wrapping_sub(self.width() as u16);
            self.store(SS, sp.into(), self.width(), value)?;
        }
        self.cpu.registers.set_word(SP, sp);
        Ok(Flow::Next)
    }

    /// Pops values of the instruction's width, first to last. SP moves only if all are read.
    #[inline(always)]
    pub fn pop<const N: usize>(&mut self) -> Result<[u32; N], Fault> {
        let mut sp = self.cpu.registers.word(SP);
        let mut values = [0; N];
        for value in &mut values {
            *value = self.load(SS, sp.into(), self.width())?;
            sp = sp.wrapping_add(self.width() as u16);
        }
        self.cpu.registers.set_word(SP, sp);
        Ok(values)
    }

    /// Enters the handler of `vector`, which will return to `resume`. Gives the handler's IP. Only
    /// the direct path can fail.
    #[inline(always)]
    pub fn interrupt(&mut self, vector: u8, resume: u16) -> Result<u16, Fault> {
        let handler =
            FarAddress::unpack(Width::Dword.get(&self.machine.ram[..], 4 * usize::from(vector)));
        let mut top = self.cpu.stack();
        for value in [self.cpu.flags_word(), self.cpu.registers.word(CS), resume] {
            top.offset = top.offset.wrapping_sub(2);
            match self.reach {
                Reach::Ram => self.store(SS, top.offset.into(), Width::Word, value.into())?,
                // A real CPU shuts down if these pushes fault. Here they go through.
                _ => self.bus().write(top.linear(), Width::Word, value.into()),
            }
        }
        self.cpu.registers.set_word(SP, top.offset);
        self.cpu.control &= !(flags::INTERRUPT | flags::TRAP);
        self.cpu.registers.set_word(CS, handler.segment);
        Ok(handler.offset)
    }

    /// Stops the CPU after this instruction, for its owner to act.
    pub fn exit(&mut self, exit: Exit) -> Outcome {
        self.cpu.exit = Some(exit);
        self.cpu.budget.end();
        Ok(Flow::Jump(self.op.next_ip()))
    }
}
