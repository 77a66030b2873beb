//! An event of the trace in words: the instruction, and what it meant to the card.

use retrace_machine::{Action, Direction, Edit, Event, Mark, Poll, Transfer, Wait, Width};
use retrace_vga::{Card, Nanos, PortTarget, Register, Unit, port, reg};

use super::count;

/// The access as a listing would have it, such as `out 3C4h, 0502h`.
pub fn operation(event: &Event) -> String {
    let hex = |width: Width, value: u32| format!("{value:0digits$X}h", digits = 2 * width.bytes());
    match event.action {
        Action::Out { port, width, value } => format!("out {port:X}h, {}", hex(width, value)),
        Action::In { port, width, value } => format!("in {port:X}h = {}", hex(width, value)),
        Action::Status(Poll { reads: 1, last, .. }) => format!("in status = {last:02X}h"),
        Action::Status(Poll { reads, .. }) => format!("in status x {reads}"),
        Action::Write { address, width, value } => {
            format!("write {address:05X}h, {}", hex(width, value))
        }
        Action::Read { address, width, value } => {
            format!("read {address:05X}h = {}", hex(width, value))
        }
        Action::Transfer(Transfer { address, count: accesses, width, direction, .. }) => {
            let verb = match direction {
                Direction::Write => "write",
                Direction::Read => "read",
                Direction::Copy => "copy to",
                Direction::CopyDown => "copy down to",
            };
            let unit = match width {
                Width::Byte => "byte",
                Width::Word => "word",
                Width::Dword => "dword",
            };
            format!("{verb} {address:05X}h, {}", count(accesses.into(), unit))
        }
        Action::Mark(mark) => match mark {
            Mark::Done => "done",
            Mark::Spend => "compute",
            Mark::Wait(_) => "wait",
            Mark::ModeSet(_) => "mode set",
            Mark::InterruptEntry(_) => "interrupt",
            Mark::InterruptReturn => "iret",
            Mark::Exit(_) => "exit",
        }
        .into(),
        Action::Edit(_) => "edit".into(),
    }
}

/// What an event does, such as `Map Mask = planes 0, 2`. `card` is the card as the event finds it.
///
/// ```
/// use retrace_machine::{Action, Config, Event, Machine, Nanos, Site, Width};
///
/// let machine = Machine::new(Config::default());
/// let action = Action::Out { port: 0x3C4, width: Width::Word, value: 0x0502 };
/// let event = Event { time: Nanos::ZERO, site: Site::Host, action };
/// assert_eq!(retrace_lab::explain::meaning(&event, machine.card()), "Map Mask = planes 0, 2");
/// ```
pub fn meaning(event: &Event, card: &Card) -> String {
    match event.action {
        Action::Out { port, width, value } => port_writes(card, port, width, value),
        Action::In { port, width, value } => {
            let reads = width
                .split(value)
                .map(|(n, byte)| port_read(card, port.wrapping_add(n.into()), byte));
            reads.collect::<Vec<_>>().join("; ")
        }
        Action::Status(poll) => status(poll),
        Action::Write { address, width, .. } => memory_write(card, address, width.bytes() as u32),
        Action::Read { address, .. } => memory_read(card, address),
        Action::Transfer(transfer) => {
            let written =
                || memory_write(card, transfer.address, transfer.addresses().len() as u32);
            match transfer.direction {
                Direction::Write => written(),
                Direction::Read => memory_read(card, transfer.address),
                Direction::Copy | Direction::CopyDown => {
                    format!("from {:05X}h to {}", transfer.source, written())
                }
            }
        }
        Action::Mark(mark) => marked(mark),
        Action::Edit(Edit::Register(register, value)) => register.describe(value),
        Action::Edit(Edit::Colour(entry, levels)) => colour(entry, levels),
    }
}

fn port_writes(card: &Card, port: u16, width: Width, value: u32) -> String {
    let [low, high, ..] = value.to_le_bytes();
    match (width, card.port_target(port)) {
        (Width::Word, PortTarget::Index(unit)) if unit != Unit::Attribute => selected(unit, low)
            .map_or_else(
                || no_register(unit, low),
                |register| register_write(card, register, high),
            ),
        (Width::Word, PortTarget::DacWriteAddress) => {
            format!("{}; red = {}", port_write(card, port, low), high & 0x3F)
        }
        _ => {
            let writes = width
                .split(value)
                .map(|(n, byte)| port_write(card, port.wrapping_add(n.into()), byte));
            writes.collect::<Vec<_>>().join("; ")
        }
    }
}

/// The register that an index selects, once the unit has dropped the bits that it does not keep.
fn selected(unit: Unit, index: u8) -> Option<Register> {
    unit.register(index & unit.index_mask())
}

fn no_register(unit: Unit, index: u8) -> String {
    format!("{} index {index:02X}h, which is no register", unit.name())
}

fn register_write(card: &Card, register: Register, value: u8) -> String {
    let refused = (value ^ card.registers().value(register))
        & register.mask()
        & !card.writable_bits(register);
    let remark = match (refused, register.unit()) {
        (0, _) => "",
        (_, Unit::Attribute) => ", ignored while the picture is on",
        _ => ", ignored while CRTC 11h protects it",
    };
    register.describe(value) + remark
}

fn port_write(card: &Card, port: u16, value: u8) -> String {
    match card.port_target(port) {
        PortTarget::Index(unit) => {
            let choice = selected(unit, value).map_or_else(
                || no_register(unit, value),
                |register| format!("select {}", register.name()),
            );
            match (unit, value & port::PALETTE_ADDRESS_SOURCE != 0) {
                (Unit::Attribute, false) => choice + ", picture off",
                (Unit::Attribute, true) if !card.indices().picture_on() => choice + ", picture on",
                _ => choice,
            }
        }
        PortTarget::Register(register) => register_write(card, register, value),
        PortTarget::DacReadAddress => format!("read the DAC from entry {value}"),
        PortTarget::DacWriteAddress => format!("write the DAC from entry {value}"),
        PortTarget::DacData => {
            let (dac, level) = (&card.dac().port, value & 0x3F);
            let said = match dac.phase {
                2 => colour(dac.address, [dac.holding[0], dac.holding[1], level]),
                phase => format!("DAC {} {} = {level}", dac.address, component(phase)),
            };
            if level == value { said } else { format!("{said}, the top two bits dropped") }
        }
        PortTarget::Nothing => other_port(port).into(),
    }
}

fn port_read(card: &Card, port: u16, value: u8) -> String {
    let register = |unit: Unit| {
        let index = card.indices().of(unit);
        selected(unit, index)
            .map_or_else(|| no_register(unit, index), |register| register.describe(value))
    };
    let index = |unit: Unit| format!("{} index = {value:02X}h", unit.name());
    let dac = &card.dac().port;
    match card.decode_port(port).unwrap_or(0) {
        port::ATTRIBUTE => index(Unit::Attribute),
        port::ATTRIBUTE_READ => register(Unit::Attribute),
        port::MISC_OUTPUT if value & 0x80 != 0 => {
            "Input Status 0: retrace interrupt pending".into()
        }
        port::MISC_OUTPUT => "Input Status 0: no interrupt".into(),
        port::ENABLE => reg::SUBSYSTEM_ENABLE.describe(value),
        port::SEQUENCER_INDEX => index(Unit::Sequencer),
        port::SEQUENCER_DATA => register(Unit::Sequencer),
        port::PEL_MASK => reg::PEL_MASK.describe(value),
        port::DAC_READ_INDEX => {
            format!("the DAC is being {}", if dac.reading { "read" } else { "written" })
        }
        port::DAC_WRITE_INDEX => format!("DAC address = {value}"),
        // The address has already moved past the entry that was fetched.
        port::DAC_DATA => {
            format!("DAC {} {} = {value}", dac.address.wrapping_sub(1), component(dac.phase))
        }
        port::FEATURE_READ => reg::FEATURE_CONTROL.describe(value),
        port::MISC_READ => reg::MISC_OUTPUT.describe(value),
        port::GRAPHICS_INDEX => index(Unit::Graphics),
        port::GRAPHICS_DATA => register(Unit::Graphics),
        port::CRTC_INDEX => index(Unit::Crtc),
        port::CRTC_DATA => register(Unit::Crtc),
        port::STATUS => beam_state(value).into(),
        _ => other_port(port).into(),
    }
}

fn component(phase: u8) -> &'static str {
    ["red", "green", "blue"][usize::from(phase % 3)]
}

fn colour(entry: u8, [red, green, blue]: [u8; 3]) -> String {
    format!("DAC {entry} = {red}, {green}, {blue}")
}

fn other_port(port: u16) -> &'static str {
    match port {
        0x20 | 0xA0 => "interrupt controller: command",
        0x21 | 0xA1 => "interrupt controller: mask",
        0x40 => "timer 0: count",
        0x41 => "timer 1: count",
        0x42 => "timer 2 (speaker): count",
        0x43 => "timer: control",
        0x60 => "keyboard: data",
        0x61 => "speaker and timer 2 gate",
        0x64 => "keyboard controller",
        _ => "nothing answers",
    }
}

fn beam_state(status: u8) -> &'static str {
    match (status & port::VERTICAL_RETRACE, status & port::NOT_DISPLAYING) {
        (0, 0) => "displaying",
        (0, _) => "not displaying",
        _ => "in vertical retrace",
    }
}

fn status(poll: Poll) -> String {
    let rose = poll.edge & poll.last != 0;
    let edge = match poll.edge {
        0 => return beam_state(poll.last).into(),
        _ if poll.ends_at_retrace() => "vertical retrace to begin",
        edge if edge & port::VERTICAL_RETRACE != 0 => "vertical retrace to end",
        _ if rose => "the display to pause",
        _ => "the display to resume",
    };
    format!("waited {} for {edge}", Nanos(poll.duration.into()))
}

fn memory_write(card: &Card, address: u32, length: u32) -> String {
    let Some(first) = card.decode(address) else { return OUTSIDE.into() };
    let registers = card.registers();
    // Which planes an address reaches repeats every four bytes.
    let lanes = (address..address + length.min(4)).filter_map(|address| card.decode(address));
    let lanes = lanes.fold(0, |lanes, target| lanes | target.write_lanes);
    let planes = (0..4).fold(0, |planes, plane| planes | (lanes >> (8 * plane) & 1) << plane);
    let mut parts =
        vec![format!("offset {:04X}h", first.offset), reg::WRITE_PLANES.describe(planes as u8)];
    match registers.get(reg::WRITE_MODE) {
        0 => {}
        1 => return parts.join(", ") + ", from the latches",
        mode => parts.push(format!("write mode {mode}")),
    }
    let unusual = [
        (reg::SET_RESET_PLANES, 0),
        (reg::FUNCTION, 0),
        (reg::ROTATE_COUNT, 0),
        (reg::BIT_MASK_BITS, 0xFF),
    ];
    for (field, _) in unusual.into_iter().filter(|&(field, usual)| registers.get(field) != usual) {
        parts.push(format!("{} {}", field.name, field.describe(registers.value(field.register))));
    }
    parts.join(", ")
}

fn memory_read(card: &Card, address: u32) -> String {
    let Some(target) = card.decode(address) else { return OUTSIDE.into() };
    let source = match card.registers().get(reg::READ_MODE) {
        0 => format!("plane {}", target.read_plane),
        _ => format!("compared with colour {}", card.registers().value(reg::COLOUR_COMPARE)),
    };
    format!("offset {:04X}h, {source}; loads the latches", target.offset)
}

const OUTSIDE: &str = "outside the card's window";

fn marked(mark: Mark) -> String {
    match mark {
        Mark::Done => "the picture is complete".into(),
        Mark::Spend => "time passes with no access".into(),
        Mark::Wait(Wait::Halt) => "halted until an interrupt".into(),
        Mark::Wait(Wait::Timer) => "waiting for the timer".into(),
        Mark::Wait(Wait::Key) => "waiting for a key".into(),
        Mark::ModeSet(mode) => format!("the BIOS has set mode {mode:02X}h"),
        Mark::InterruptEntry(vector) => format!("the handler of INT {vector:02X}h begins"),
        Mark::InterruptReturn => "the handler returns".into(),
        Mark::Exit(code) => format!("the guest ends with code {code}"),
    }
}
