//! The AT's two 8259 interrupt controllers, the second on line 2 of the first.
//!
//! Not modelled: level triggering and the special fully nested mode, which no PC program uses.

const CASCADE: u8 = 2;

#[derive(Clone, Debug)]
pub(super) struct PicPair {
    /// The master and the slave.
    chips: [Pic; 2],
    /// Whether the master asks for an interrupt. The CPU wants to know far more often than it changes.
    pending: bool,
}

impl PicPair {
    /// As the BIOS leaves them: the timer, keyboard, cascade, disks, IRQ 9 and the mouse unmasked.
    pub(super) fn new() -> PicPair {
        PicPair { chips: [Pic::new(0x08, 0xB8), Pic::new(0x70, 0x8D)], pending: false }
    }

    #[inline]
    pub(super) fn pending(&self) -> bool {
        self.pending
    }

    pub(super) fn raise(&mut self, irq: u8) {
        let irq = if irq == CASCADE { 9 } else { irq };
        self.chips[usize::from(irq >= 8)].requested |= 1 << (irq & 7);
        self.settle();
    }

    /// A request is lost if its line falls before the CPU takes it.
    pub(super) fn withdraw(&mut self, irq: u8) {
        self.chips[usize::from(irq >= 8)].requested &= !(1 << (irq & 7));
        self.settle();
    }

    pub(super) fn acknowledge(&mut self) -> Option<u8> {
        let [master, slave] = &mut self.chips;
        let vector = match master.acknowledge()? {
            CASCADE => slave.vector_base | slave.acknowledge().unwrap_or(7),
            line => master.vector_base | line,
        };
        self.settle();
        Some(vector)
    }

    pub(super) fn read(&mut self, port: u16) -> u8 {
        let value = self.chips[usize::from(port >= 0xA0)].read(port & 1 != 0);
        self.settle();
        value
    }

    pub(super) fn write(&mut self, port: u16, value: u8) {
        let chip = &mut self.chips[usize::from(port >= 0xA0)];
        if port & 1 == 0 {
            chip.write_command(value);
        } else {
            chip.write_data(value);
        }
        self.settle();
    }

    fn settle(&mut self) {
        let [master, slave] = &mut self.chips;
        master.requested &= !(1 << CASCADE);
        master.requested |= u8::from(slave.winner().is_some()) << CASCADE;
        self.pending = master.winner().is_some();
    }
}

#[derive(Clone, Debug, Default)]
struct Pic {
    requested: u8,
    in_service: u8,
    masked: u8,
    vector_base: u8,
    /// The line with the highest priority.
    first_line: u8,
    /// Bit n is set while initialisation word n is still to come.
    awaited_words: u8,
    ends_automatically: bool,
    special_mask: bool,
    reads_in_service: bool,
    polled: bool,
}

impl Pic {
    fn new(vector_base: u8, masked: u8) -> Pic {
        Pic { vector_base, masked, ..Pic::default() }
    }

    /// How many lines outrank the best of `lines`; 8 if there are none.
    fn rank(&self, lines: u8) -> u8 {
        lines.rotate_right(u32::from(self.first_line)).trailing_zeros() as u8
    }

    fn line(&self, rank: u8) -> u8 {
        (self.first_line + rank) & 7
    }

    fn winner(&self) -> Option<u8> {
        let blocking =
            if self.special_mask { self.in_service & !self.masked } else { self.in_service };
        let rank = self.rank(self.requested & !self.masked);
        (rank < self.rank(blocking)).then(|| self.line(rank))
    }

    fn acknowledge(&mut self) -> Option<u8> {
        let line = self.winner()?;
        self.requested &= !(1 << line);
        self.in_service |= u8::from(!self.ends_automatically) << line;
        Some(line)
    }

    fn read(&mut self, data_port: bool) -> u8 {
        if std::mem::take(&mut self.polled) {
            self.acknowledge().map_or(0, |line| 0x80 | line)
        } else if data_port {
            self.masked
        } else if self.reads_in_service {
            self.in_service
        } else {
            self.requested
        }
    }

    fn write_command(&mut self, command: u8) {
        let bit = |n: u8| command >> n & 1 != 0;
        if bit(4) {
            // ICW1. The third word is for cascaded chips, the fourth on request.
            let awaited_words = 1 << 2 | u8::from(!bit(1)) << 3 | u8::from(bit(0)) << 4;
            *self = Pic { awaited_words, ..Pic::new(self.vector_base, 0) };
        } else if bit(3) {
            // OCW3
            self.polled = bit(2);
            if bit(1) {
                self.reads_in_service = bit(0);
            }
            if bit(6) {
                self.special_mask = bit(5);
            }
        } else {
            // OCW2
            let (rotate, specific, end) = (bit(7), bit(6), bit(5));
            let line = if specific { command & 7 } else { self.line(self.rank(self.in_service)) };
            if end {
                self.in_service &= !(1 << line);
            }
            if rotate && (specific || end) {
                self.first_line = (line + 1) & 7;
            }
        }
    }

    fn write_data(&mut self, value: u8) {
        match self.awaited_words.trailing_zeros() {
            2 => self.vector_base = value & 0xF8,
            3 => {} // The wiring is fixed.
            4 => self.ends_automatically = value & 2 != 0,
            _ => self.masked = value,
        }
        self.awaited_words &= self.awaited_words.wrapping_sub(1);
    }
}
