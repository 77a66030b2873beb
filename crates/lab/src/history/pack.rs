//! Traces made small, for the older part of a history.
//!
//! Each event becomes a row of words that are mostly zero or like the last of its kind. The rows are
//! stored a column of bytes at a time, which leaves LZ4 long runs to find.

use retrace_machine::{
    Action, Direction, Edit, Event, Mark, Pace, Poll, Site, Trace, Transfer, Wait, Width,
};
use retrace_vga::{Nanos, Register};

use crate::sites::Sites;

/// Time since the last event, site, kind, and three operands.
type Row = [u32; 6];
const ROW_BYTES: usize = size_of::<Row>();

pub(super) struct Packed {
    start: Nanos,
    end: Nanos,
    events: usize,
    sites: Vec<Site>,
    compressed: Vec<u8>,
}

impl Packed {
    pub fn new(trace: &Trace) -> Self {
        let (events, start) =
            (trace.events.len(), trace.events.first().map_or(trace.end, |event| event.time));
        let (mut sites, mut time, mut places) = (Sites::default(), start, Places::default());
        let mut columns = vec![0; events * ROW_BYTES];
        for (n, event) in trace.events.iter().enumerate() {
            let [kind, place, b, c] = encode(event.action);
            let gap = (event.time - std::mem::replace(&mut time, event.time)).0 as u32;
            let last_place = std::mem::replace(places.of(kind), place);
            let row: Row =
                [gap, sites.number(event.site), kind, place.wrapping_sub(last_place), b, c];
            for (column, &byte) in
                bytemuck::bytes_of(&row).iter().enumerate().filter(|(_, byte)| **byte != 0)
            {
                columns[column * events + n] = byte;
            }
        }
        columns.extend_from_slice(&trace.bytes);
        let mut compressed = lz4_flex::block::compress_prepend_size(&columns);
        compressed.shrink_to_fit();
        Self { start, end: trace.end, events, sites: sites.into_list(), compressed }
    }

    pub fn unpack(&self) -> Trace {
        let mut columns =
            lz4_flex::block::decompress_size_prepended(&self.compressed).expect("we compressed it");
        let bytes = columns.split_off(self.events * ROW_BYTES);
        let (mut time, mut places) = (self.start, Places::default());
        let event = |n: usize| {
            let row: [u8; ROW_BYTES] =
                std::array::from_fn(|column| columns[column * self.events + n]);
            let [gap, site, kind, step, b, c]: Row = bytemuck::cast(row);
            let place = places.of(kind);
            *place = place.wrapping_add(step);
            time += Nanos(gap.into());
            Event { time, site: self.sites[site as usize], action: decode([kind, *place, b, c]) }
        };
        Trace { events: (0..self.events).map(event).collect(), bytes, end: self.end }
    }

    pub fn bytes(&self) -> usize {
        self.compressed.len() + self.sites.capacity() * size_of::<Site>()
    }
}

/// The last port or address of each kind of event.
#[derive(Default)]
struct Places([u32; 16]);

impl Places {
    fn of(&mut self, kind: u32) -> &mut u32 {
        &mut self.0[kind as usize & 0xF]
    }
}

const WAITS: [Wait; 3] = [Wait::Halt, Wait::Timer, Wait::Key];
const DIRECTIONS: [Direction; 4] =
    [Direction::Write, Direction::Read, Direction::Copy, Direction::CopyDown];

fn encode(action: Action) -> [u32; 4] {
    let sized = |kind: u32, width: Width| kind | (width as u32) << 4;
    match action {
        Action::Out { port, width, value } => [sized(0, width), port.into(), value, 0],
        Action::In { port, width, value } => [sized(1, width), port.into(), value, 0],
        Action::Write { address, width, value } => [sized(2, width), address, value, 0],
        Action::Read { address, width, value } => [sized(3, width), address, value, 0],
        Action::Status(Poll { reads, duration, first, last, edge }) => {
            [u32::from_le_bytes([4, first, last, edge]), 0, reads, duration]
        }
        Action::Transfer(Transfer { address, source, count, width, direction, pace }) => {
            let kind = sized(5, width) | (direction as u32) << 8 | u32::from(count) << 16;
            [kind, address, source, u32::from(pace.idle) | u32::from(pace.fetching) << 16]
        }
        Action::Edit(Edit::Register(register, value)) => [
            6,
            0,
            Register::all().take_while(|&other| other != register).count() as u32,
            value.into(),
        ],
        Action::Edit(Edit::Colour(entry, [red, green, blue])) => {
            [7, 0, u32::from_le_bytes([entry, red, green, blue]), 0]
        }
        Action::Mark(Mark::Done) => [8, 0, 0, 0],
        Action::Mark(Mark::Spend) => [9, 0, 0, 0],
        Action::Mark(Mark::Wait(wait)) => [10, 0, wait as u32, 0],
        Action::Mark(Mark::ModeSet(mode)) => [11, 0, mode.into(), 0],
        Action::Mark(Mark::InterruptEntry(vector)) => [12, 0, vector.into(), 0],
        Action::Mark(Mark::InterruptReturn) => [13, 0, 0, 0],
        Action::Mark(Mark::Exit(code)) => [14, 0, code.into(), 0],
    }
}

fn decode([kind, place, b, c]: [u32; 4]) -> Action {
    let width = [Width::Byte, Width::Word, Width::Dword][(kind as usize >> 5) & 3];
    match kind & 0xF {
        0 => Action::Out { port: place as u16, width, value: b },
        1 => Action::In { port: place as u16, width, value: b },
        2 => Action::Write { address: place, width, value: b },
        3 => Action::Read { address: place, width, value: b },
        4 => {
            let [_, first, last, edge] = kind.to_le_bytes();
            Action::Status(Poll { reads: b, duration: c, first, last, edge })
        }
        5 => Action::Transfer(Transfer {
            address: place,
            source: b,
            count: (kind >> 16) as u16,
            width,
            direction: DIRECTIONS[kind as usize >> 8 & 3],
            pace: Pace { idle: c as u16, fetching: (c >> 16) as u16 },
        }),
        6 => Action::Edit(Edit::Register(
            Register::all().nth(b as usize).expect("we numbered it"),
            c as u8,
        )),
        7 => {
            let [entry, levels @ ..] = b.to_le_bytes();
            Action::Edit(Edit::Colour(entry, levels))
        }
        8 => Action::Mark(Mark::Done),
        9 => Action::Mark(Mark::Spend),
        10 => Action::Mark(Mark::Wait(WAITS[b as usize])),
        11 => Action::Mark(Mark::ModeSet(b as u8)),
        12 => Action::Mark(Mark::InterruptEntry(b as u8)),
        13 => Action::Mark(Mark::InterruptReturn),
        _ => Action::Mark(Mark::Exit(b as u8)),
    }
}
