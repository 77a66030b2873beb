//! IN and OUT, and waits on a port that are skipped instead of run.

use retrace_vga::port::{self, NOT_DISPLAYING, VERTICAL_RETRACE};
use retrace_vga::{Nanos, Unit, reg};

use super::Machine;
use crate::{Action, Event, Poll, Site, Width};

/// Status reads further apart than this are not one wait: a whole retrace pulse could hide between.
const LONGEST_POLL_GAP: Nanos = Nanos::from_micros(30);

const BEAM_BITS: u8 = NOT_DISPLAYING | VERTICAL_RETRACE;

impl Machine {
    /// An IN. A port that nothing answers reads FFh.
    #[inline]
    pub fn inp(&mut self, site: Site, port: u16, width: Width) -> u32 {
        let value = if width == Width::Byte && self.is_status(port) {
            let value = self.read_status(self.clock.now);
            self.note_status(
                site,
                self.clock.now,
                Poll { reads: 1, duration: 0, first: value & BEAM_BITS, last: value, edge: 0 },
                BEAM_BITS,
            );
            value.into()
        } else {
            let value = (0..width as u16).fold(0, |value, n| {
                value | u32::from(self.read_port(port.wrapping_add(n))) << (8 * n)
            });
            self.note(site, Action::In { port, width, value });
            value
        };
        self.charge(self.costs.port_in(width));
        value
    }

    /// An OUT. A word is two bytes, the low one to `port` and the high one to the next.
    #[inline(always)]
    pub fn outp(&mut self, site: Site, port: u16, width: Width, value: u32) {
        self.write_ports(site, port, width, value);
        self.charge(self.costs.port_out(width));
    }

    /// One element of a REP OUTS, which also reads RAM.
    #[inline]
    pub fn outs(&mut self, site: Site, port: u16, width: Width, value: u32) {
        self.write_ports(site, port, width, value);
        self.charge(self.costs.port_outs(width));
    }

    #[inline]
    fn read_status(&mut self, now: Nanos) -> u8 {
        self.card.advance(now, &mut self.monitor);
        self.card.reset_flip_flop();
        self.card.status(now)
    }

    fn read_port(&mut self, port: u16) -> u8 {
        if port::ALL.contains(&port) {
            return self.card.read_port(self.clock.now, port, &mut self.monitor);
        }
        let value = self.chipset.read_port(self.clock.now, port).unwrap_or(0xFF);
        self.follow_chipset();
        value
    }

    #[inline(always)]
    fn write_ports(&mut self, site: Site, port: u16, width: Width, value: u32) {
        self.note(site, Action::Out { port, width, value });
        if !port::ALL.contains(&port) {
            return self.write_chipset(port, width, value);
        }
        self.card.write_port_wide(self.clock.now, port, width.bytes(), value, &mut self.monitor);
        if !self.keeps_timing(port, width) {
            self.horizon = Nanos::ZERO;
        }
    }

    fn write_chipset(&mut self, port: u16, width: Width, value: u32) {
        for (n, byte) in width.split(value) {
            self.chipset.write_port(self.clock.now, port.wrapping_add(n.into()), byte);
        }
        self.follow_chipset();
    }

    /// Whether the OUT just made cannot have moved the frame's end or the retrace interrupt.
    #[inline]
    fn keeps_timing(&self, port: u16, width: Width) -> bool {
        match port {
            port::PEL_MASK..=port::GRAPHICS_DATA => true,
            port::SEQUENCER_INDEX | port::SEQUENCER_DATA => {
                Unit::Sequencer.register(self.card.indices().sequencer) != Some(reg::CLOCKING_MODE)
            }
            _ => port == port::ATTRIBUTE && width == Width::Byte,
        }
    }

    /// An access to the chipset can bring an interrupt forward, or release one that was held back.
    fn follow_chipset(&mut self) {
        let due =
            if self.chipset.interrupt_pending() { Nanos::ZERO } else { self.chipset.next_event() };
        self.horizon = self.horizon.min(due);
    }

    #[inline]
    fn is_status(&self, port: u16) -> bool {
        self.card.decode_port(port) == Some(port::STATUS)
    }

    /// Reads a port again and again, with `between` CPU clocks from each IN to the next, until
    /// `value & mask` satisfies `done` or the horizon comes. Returns the last value; at least one is
    /// read.
    ///
    /// On Input Status 1 the reads that cannot differ are skipped. They still take their time.
    #[inline]
    pub fn poll(
        &mut self,
        site: Site,
        port: u16,
        mask: u8,
        between: u32,
        done: impl Fn(u8) -> bool,
    ) -> u8 {
        self.poll_at_most(site, port, mask, between, u32::MAX, done).0
    }

    /// A [`poll`](Self::poll) that also ends after `most` reads, and says how many it made.
    #[inline]
    pub fn poll_at_most(
        &mut self,
        site: Site,
        port: u16,
        mask: u8,
        between: u32,
        most: u32,
        done: impl Fn(u8) -> bool,
    ) -> (u8, u32) {
        let (cost, gap) = (self.costs.port_in(Width::Byte), self.time_of(between));
        if !self.is_status(port) || mask & port::DIAGNOSTIC != 0 {
            let mut reads = 0;
            loop {
                let value = self.inp(site, port, Width::Byte) as u8;
                reads += 1;
                if done(value & mask) || self.clock.now + gap >= self.horizon || reads >= most {
                    return (value, reads);
                }
                self.charge(gap);
            }
        }

        let (period, start) = (cost + gap, self.clock.now);
        let end = self.horizon.min(start + period * most.into());
        let mut now = start;
        self.card.advance(now, &mut self.monitor);
        let first = self.card.beam_status(now);
        let (mut status, mut before, mut reads) = (first, first, 1);
        while !done(status & mask) && now + period < end {
            let change = self.card.next_status_change(now, mask);
            let mut skipped = now.steps_before(change.min(end), period).max(1);
            now += period * skipped;
            if now >= end {
                std::hint::cold_path();
                (now, skipped) = (now - period, skipped - 1);
            }
            (reads, before) = (reads + skipped as u32, status);
            self.card.advance(now, &mut self.monitor);
            status = self.card.beam_status(now);
        }
        let last = self.read_status(now);
        let poll = Poll {
            reads,
            duration: (now - start).0 as u32,
            first,
            last,
            edge: (before ^ status) & mask,
        };
        self.note_status(site, start, poll, mask);
        self.clock.now = now + cost;
        (last, reads)
    }

    /// Records status reads, joining them to the last record if they carry on its wait.
    #[inline(always)]
    fn note_status(&mut self, site: Site, time: Nanos, poll: Poll, mask: u8) {
        if self.recording {
            self.join_status(site, time, poll, mask);
        }
    }

    fn join_status(&mut self, site: Site, time: Nanos, poll: Poll, mask: u8) {
        if let Some(Event { time: began, site: same_site, action: Action::Status(wait) }) =
            self.trace.events.last_mut()
            && *same_site == site
            && wait.edge & VERTICAL_RETRACE == 0
            && (wait.edge == 0 || poll.reads == 1)
            && time - (*began + Nanos(wait.duration.into())) <= LONGEST_POLL_GAP
        {
            let edge = if poll.reads == 1 {
                (wait.last ^ poll.last) & mask & BEAM_BITS
            } else {
                poll.edge
            };
            let duration = (time - *began).0 as u32 + poll.duration;
            *wait = Poll {
                reads: wait.reads + poll.reads,
                duration,
                first: wait.first,
                last: poll.last,
                edge,
            };
        } else {
            self.trace.events.push(Event { time, site, action: Action::Status(poll) });
        }
    }
}
