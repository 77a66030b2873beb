//! Memory accesses, singly and as string instructions.
//!
//! Each run makes at least one access, stops at the horizon, and returns how many it made: the
//! guest attends and calls again for the rest.

use std::ops::Range;

use retrace_vga::Nanos;

use super::Machine;
use crate::trace::read_each;
use crate::{Action, Direction, Pace, Progress, Site, Transfer, Width};

/// Addresses wrap here, above all that real mode can reach.
const ADDRESS_SPACE: usize = 0x20_0000;

/// The size of [`Machine::ram`]: 2 MiB, and a little more so that a wide access at any masked
/// address needs no bounds check.
pub const RAM_SIZE: usize = ADDRESS_SPACE + 16;

/// The addresses that go to the card.
pub const VIDEO_MEMORY: Range<u32> = 0xA_0000..0xC_0000;

/// How many accesses from `address` up are wholly in video memory.
#[inline]
fn room_in_video(address: u32, width: Width) -> usize {
    if VIDEO_MEMORY.contains(&address) {
        (VIDEO_MEMORY.end - address) as usize >> width.bytes().trailing_zeros()
    } else {
        0
    }
}

/// How many accesses from `address` up are wholly in RAM.
#[inline]
fn room_in_ram(address: u32, width: Width) -> usize {
    let end = if address < VIDEO_MEMORY.end { VIDEO_MEMORY.start } else { ADDRESS_SPACE as u32 };
    end.saturating_sub(address) as usize >> width.bytes().trailing_zeros()
}

impl Machine {
    /// Reads memory. Only display memory is traced.
    #[inline(always)]
    pub fn read(&mut self, site: Site, address: u32, width: Width) -> u32 {
        if !VIDEO_MEMORY.contains(&address) {
            let mut bytes = [0; 4];
            bytes[..width.bytes()].copy_from_slice(self.access_ram(address, width));
            return u32::from_le_bytes(bytes);
        }
        let now = self.clock.now;
        let value = self.card.read_wide(now, address, width.bytes(), &mut self.monitor);
        self.note(site, Action::Read { address, width, value });
        self.charge(self.costs.read(address, width).when(self.card.is_fetching(now)));
        value
    }

    /// Writes memory. Only display memory is traced.
    #[inline(always)]
    pub fn write(&mut self, site: Site, address: u32, width: Width, value: u32) {
        if !VIDEO_MEMORY.contains(&address) {
            return self
                .access_ram(address, width)
                .copy_from_slice(&value.to_le_bytes()[..width.bytes()]);
        }
        let now = self.clock.now;
        self.card.write_wide(now, address, width.bytes(), value, &mut self.monitor);
        self.note(site, Action::Write { address, width, value });
        self.charge(self.costs.write(address, width).when(self.card.is_fetching(now)));
    }

    #[inline]
    fn access_ram(&mut self, address: u32, width: Width) -> &mut [u8] {
        self.charge(Nanos(self.costs.ram.into()));
        &mut self.ram[address as usize % ADDRESS_SPACE..][..width.bytes()]
    }

    /// REP MOVS from the guest's own buffer, which is a whole number of accesses.
    #[inline]
    pub fn write_run(&mut self, site: Site, address: u32, width: Width, bytes: &[u8]) -> usize {
        self.write_paced(
            site,
            address,
            width,
            bytes,
            self.costs.move_with_ram(self.costs.write(address, width)),
        )
    }

    /// REP STOS: `count` accesses that repeat `pattern`, beginning with its byte number `phase`.
    pub fn fill_run(
        &mut self,
        site: Site,
        address: u32,
        width: Width,
        count: usize,
        pattern: &[u8],
        phase: usize,
    ) -> usize {
        let pace = self.costs.fill(address, width);
        let len = self.most_accesses(count.min(room_in_video(address, width).max(1)), pace)
            * width.bytes();
        self.with_scratch(|machine, bytes| {
            if let [byte] = pattern {
                bytes.resize(len, *byte);
            } else {
                bytes.extend(
                    pattern
                        .iter()
                        .cycle()
                        .skip(phase % pattern.len().max(1))
                        .take(pattern.len().min(len)),
                );
                while (1..len).contains(&bytes.len()) {
                    bytes.extend_from_within(..bytes.len().min(len - bytes.len()));
                }
            }
            machine.write_paced(site, address, width, bytes, pace)
        })
    }

    /// REP MOVS into the guest's own buffer, which is a whole number of accesses.
    pub fn read_run(&mut self, site: Site, address: u32, width: Width, bytes: &mut [u8]) -> usize {
        let count = (bytes.len() / width.bytes()).min(room_in_video(address, width));
        if count == 0 {
            let Some(bytes) = bytes.get_mut(..width.bytes()) else { return 0 };
            bytes.copy_from_slice(&self.read(site, address, width).to_le_bytes()[..width.bytes()]);
            return 1;
        }
        let pace = self.costs.move_with_ram(self.costs.read(address, width));
        self.transfer(
            site,
            Transfer { address, source: 0, count: 0, width, direction: Direction::Read, pace },
            count,
            |machine, transfer, limit| {
                let start = machine.clock.now.into();
                transfer.in_steady_runs(
                    start,
                    limit,
                    &mut machine.card,
                    &mut machine.monitor,
                    |card, run, part, screen| {
                        read_each(
                            card,
                            run,
                            address + part.start as u32,
                            part.len(),
                            screen,
                            |n, byte| bytes[part.start + n] = byte,
                        );
                    },
                )
            },
        )
    }

    /// REP MOVS between any two addresses.
    #[inline]
    pub fn copy_run(
        &mut self,
        site: Site,
        to: u32,
        from: u32,
        width: Width,
        count: usize,
    ) -> usize {
        let fitting = |to_room: usize, from_room: usize| count.min(to_room).min(from_room);
        if let count @ 1.. = fitting(room_in_video(to, width), room_in_video(from, width)) {
            self.copy_in_video(site, Direction::Copy, [to, from], width, count)
        } else if let count @ 1.. = fitting(room_in_video(to, width), room_in_ram(from, width)) {
            let pace = self.costs.move_with_ram(self.costs.write(to, width));
            let source =
                from as usize..from as usize + self.most_accesses(count, pace) * width.bytes();
            self.with_scratch(|machine, bytes| {
                bytes.extend_from_slice(&machine.ram[source]);
                machine.write_paced(site, to, width, bytes, pace)
            })
        } else if let count @ 1.. = fitting(room_in_ram(to, width), room_in_video(from, width)) {
            self.with_scratch(|machine, bytes| {
                bytes.resize(count * width.bytes(), 0);
                let done = machine.read_run(site, from, width, bytes);
                let bytes = &bytes[..done * width.bytes()];
                machine.ram[to as usize..][..bytes.len()].copy_from_slice(bytes);
                done
            })
        } else {
            self.copy_first(site, [to, from], width, count)
        }
    }

    /// The same with the direction flag set: each access is below the one before.
    pub fn copy_run_down(
        &mut self,
        site: Site,
        to: u32,
        from: u32,
        width: Width,
        count: usize,
    ) -> usize {
        let room_below = |address: u32| match room_in_video(address, width) {
            0 => 0,
            _ => (address - VIDEO_MEMORY.start) as usize / width.bytes() + 1,
        };
        match count.min(room_below(to)).min(room_below(from)) {
            0 => self.copy_first(site, [to, from], width, count),
            count => self.copy_in_video(site, Direction::CopyDown, [to, from], width, count),
        }
    }

    fn copy_first(
        &mut self,
        site: Site,
        [to, from]: [u32; 2],
        width: Width,
        count: usize,
    ) -> usize {
        if count > 0 {
            let value = self.read(site, from, width);
            self.write(site, to, width, value);
        }
        count.min(1)
    }

    #[inline]
    fn copy_in_video(
        &mut self,
        site: Site,
        direction: Direction,
        [address, source]: [u32; 2],
        width: Width,
        count: usize,
    ) -> usize {
        let pace = self.costs.copy(address, source, width);
        let copy = Transfer { address, source, count: 0, width, direction, pace };
        self.transfer(site, copy, count, |machine, transfer, limit| {
            let start = machine.clock.now.into();
            transfer.replay(start, limit, &[], &mut machine.card, &mut machine.monitor)
        })
    }

    #[inline]
    fn write_paced(
        &mut self,
        site: Site,
        address: u32,
        width: Width,
        bytes: &[u8],
        pace: Pace,
    ) -> usize {
        let count =
            (bytes.len() >> width.bytes().trailing_zeros()).min(room_in_video(address, width));
        if count == 0 {
            let Some(bytes) = bytes.get(..width.bytes()) else { return 0 };
            self.write(
                site,
                address,
                width,
                bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte)),
            );
            return 1;
        }
        let write = Transfer {
            address,
            source: self.trace.bytes.len() as u32,
            count: 0,
            width,
            direction: Direction::Write,
            pace,
        };
        let done = self.transfer(site, write, count, |machine, transfer, limit| {
            Transfer { source: 0, ..transfer }.replay(
                machine.clock.now.into(),
                limit,
                bytes,
                &mut machine.card,
                &mut machine.monitor,
            )
        });
        if self.recording {
            self.trace.bytes.extend_from_slice(&bytes[..done * width.bytes()]);
        }
        done
    }

    /// Has `perform` make up to `count` accesses before a limit, then records and charges them.
    #[inline]
    fn transfer(
        &mut self,
        site: Site,
        mut transfer: Transfer,
        count: usize,
        perform: impl FnOnce(&mut Self, Transfer, Nanos) -> Progress,
    ) -> usize {
        transfer.count = count.min(u16::MAX.into()) as u16;
        if self.owed.is_some() {
            self.charge(std::mem::take(&mut transfer.pace).when(false) * transfer.count.into());
        }
        let Progress { done, now } =
            perform(self, transfer, self.horizon.max(self.clock.now + Nanos(1)));
        self.note(site, Action::Transfer(Transfer { count: done as u16, ..transfer }));
        self.clock.now = now;
        done
    }

    /// No more than this many of `count` accesses can be made before the horizon.
    #[inline]
    fn most_accesses(&self, count: usize, pace: Pace) -> usize {
        let (now, step) = (self.clock.now, pace.when(false));
        if self.owed.is_some() || now + step * count as u64 <= self.horizon {
            return count;
        }
        count.min(now.steps_before(self.horizon, step).max(1) as usize)
    }

    #[inline]
    fn with_scratch<T>(&mut self, work: impl FnOnce(&mut Self, &mut Vec<u8>) -> T) -> T {
        let mut bytes = std::mem::take(&mut self.scratch);
        bytes.clear();
        let result = work(self, &mut bytes);
        self.scratch = bytes;
        result
    }
}
