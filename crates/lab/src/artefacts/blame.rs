//! Finding the writes behind given dots, by replaying the picture and watching their words.

use std::iter::successors;
use std::ops::Range;

use retrace_machine::{Action, Direction, Event, Progress, Site, Transfer};
use retrace_vga::{Card, Nanos};

use super::scan::Probe;
use crate::pictures::Cause;
use crate::writes;

/// The writes that changed a probed dot.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Writers {
    /// The one that put there what the beam found.
    pub shown: Option<Cause>,
    /// The one that gave it its value in the finished picture.
    pub last: Option<Cause>,
}

/// Replays `events` on `card`, and gives the writers of each probe.
pub(super) fn find_writers<'a>(
    card: &mut Card,
    events: impl Iterator<Item = (&'a Event, &'a [u8])>,
    probes: &[Probe],
) -> Vec<Writers> {
    let mut order: Vec<(u16, u32)> =
        (0..).zip(probes).map(|(index, probe)| (probe.offset, index)).collect();
    order.sort_unstable();
    let mut watch = Watch {
        words: order.iter().map(|&(offset, _)| card.planes()[usize::from(offset)]).collect(),
        writers: vec![Writers::default(); probes.len()],
        watched: Box::new([0; _]),
        order,
        probes,
    };
    probes.iter().for_each(|probe| {
        watch.watched[usize::from(probe.offset) / 64] |= 1 << (probe.offset % 64)
    });

    events.for_each(|(event, bytes)| match (event.action, writes::addresses(event)) {
        (Action::Transfer(transfer), Some(_)) => watch.transfer(card, event, transfer, bytes),
        (_, addresses) => {
            event.replay(bytes, card, &mut ());
            if let Some(addresses) = addresses {
                watch.look(card, writes::offsets_of(card, addresses), event, event.time);
            }
        }
    });
    watch.writers
}

struct Watch<'a> {
    probes: &'a [Probe],
    /// The probes by offset, and the word that each last saw.
    order: Vec<(u16, u32)>,
    words: Vec<u32>,
    /// A bit for each offset that has a probe.
    watched: Box<[u64; 1024]>,
    writers: Vec<Writers>,
}

impl Watch<'_> {
    /// Replays a transfer in parts that each end with a watched word, so that its time is known.
    fn transfer(&mut self, card: &mut Card, event: &Event, transfer: Transfer, bytes: &[u8]) {
        let width = transfer.width.bytes();
        let offsets = writes::offsets_of(card, transfer.addresses());
        let mut progress = Progress::from(event.time);
        let base = card.decode(transfer.address).map_or(0, |target| usize::from(target.offset));
        let descends = transfer.direction == Direction::CopyDown;
        let mut watched: Vec<usize> =
            successors(self.first_from(offsets.start, offsets.end), |&offset| {
                self.first_from(offset + 1, offsets.end)
            })
            .collect();
        if descends {
            watched.reverse();
        }
        for offset in watched {
            // Offsets keep pace with addresses, to within the two bits that choose a plane.
            let distance = match descends {
                false => offset.checked_sub(base).map(|distance| distance + 3),
                true => (base + width + 2).checked_sub(offset),
            };
            let accesses = distance.map_or(usize::MAX, |distance| distance / width + 1);
            let reached = accesses.min(transfer.count.into()) as u16;
            progress = Transfer { count: reached, ..transfer }.replay(
                progress,
                Nanos::NEVER,
                bytes,
                card,
                &mut (),
            );
            self.look(
                card,
                offset..offset + 1,
                event,
                (progress.now - transfer.pace.when(false)).max(event.time),
            );
        }
        transfer.replay(progress, Nanos::NEVER, bytes, card, &mut ());
    }

    /// The first watched offset in a range.
    #[inline]
    fn first_from(&self, mut offset: usize, end: usize) -> Option<usize> {
        while offset < end {
            match self.watched[offset / 64] >> (offset % 64) {
                0 => offset = (offset / 64 + 1) * 64,
                bits => {
                    return Some(offset + bits.trailing_zeros() as usize)
                        .filter(|&found| found < end);
                }
            }
        }
        None
    }

    /// Credits `event` with any change to the watched words among `offsets`.
    #[inline(always)]
    fn look(&mut self, card: &Card, offsets: Range<usize>, event: &Event, time: Nanos) {
        if let Some(first) = self.first_from(offsets.start, offsets.end) {
            self.credit(card, first..offsets.end, event, time);
        }
    }

    fn credit(&mut self, card: &Card, offsets: Range<usize>, event: &Event, time: Nanos) {
        let from = self.order.partition_point(|&(offset, _)| usize::from(offset) < offsets.start);
        let watched = self.order[from..].iter().zip(&mut self.words[from..]);
        for (&(offset, index), last) in
            watched.take_while(|((offset, _), _)| usize::from(*offset) < offsets.end)
        {
            let (probe, word) = (&self.probes[index as usize], card.planes()[usize::from(offset)]);
            // A mouse driver moves its pointer when it likes, so that is no part of the picture.
            if (std::mem::replace(last, word) ^ word) & probe.bits != 0 && event.site != Site::Host
            {
                let (writers, cause) = (
                    &mut self.writers[index as usize],
                    Cause { site: event.site, time, beam: card.beam(time) },
                );
                writers.last = Some(cause);
                if event.time <= probe.seen.time && (word ^ probe.shown) & probe.bits == 0 {
                    writers.shown = Some(cause);
                }
            }
        }
    }
}
