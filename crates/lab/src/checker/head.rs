//! The card at the head of the trace, and all that watches it.

use std::ops::Range;

use retrace_machine::{Action, Event, Progress, Site, Transfer};
use retrace_vga::{Card, Disturbance, Nanos, Screen, Span};

use crate::artefacts::{Blinks, Faults, snowflake};
use crate::handlers::Handlers;
use crate::mistakes::Mistakes;
use crate::pictures::{
    Boundaries, Cause, Contents, Position, Recolouring, Sweep, Sweeps, entry_written,
};
use crate::{Evidence, Mistake, writes};

/// A transfer's accesses are followed this many at a time: less than a scanline's worth.
const SLICE: usize = 32;

pub(super) struct Head {
    pub card: Card,
    pub contents: Contents,
    pub sweeps: Sweeps,
    /// The snow and blinks of the open picture.
    pub faults: Faults,
    recolourings: Vec<Recolouring>,
    /// The address after the last transfer that was followed.
    transfer_end: u32,
    watchers: Watchers,
}

#[derive(Default)]
struct Watchers {
    mistakes: Mistakes,
    blinks: Blinks,
    /// The first and last snow of the event being made.
    snow: Option<[Disturbance; 2]>,
}

impl Screen for Watchers {
    fn span(&mut self, span: &Span<'_>) {
        self.mistakes.span(span);
        self.blinks.span(span);
    }

    fn frame_end(&mut self, card: &Card) {
        self.mistakes.frame_end(card);
    }

    fn snow(&mut self, disturbance: &Disturbance) {
        self.snow.get_or_insert_with(|| [disturbance.clone(), disturbance.clone()])[1] =
            disturbance.clone();
    }
}

impl Head {
    pub fn new(card: Card) -> Self {
        let (contents, sweeps, faults, recolourings, watchers) = Default::default();
        Self { card, contents, sweeps, faults, recolourings, transfer_end: 0, watchers }
    }

    #[inline]
    pub fn advance(&mut self, now: Nanos) {
        self.card.advance(now, &mut self.watchers);
    }

    #[inline]
    pub fn handlers(&self) -> Handlers {
        self.watchers.mistakes.handlers()
    }

    pub fn boundary(&mut self) {
        self.watchers.mistakes.boundary(&self.card);
    }

    pub fn mistakes(&self) -> Vec<Mistake> {
        self.watchers.mistakes.found()
    }

    /// Makes an event, and says what it shows of a guest that is judged by its sweeps.
    #[inline]
    pub fn apply(
        &mut self,
        position: Position,
        event: &Event,
        bytes: &[u8],
        boundaries: &mut Boundaries,
    ) -> Option<Sweep> {
        self.watchers.mistakes.event(event, &self.card);
        let (frame, mut sweep) = (self.card.frame(), None);
        if let Some(addresses) = writes::addresses(event) {
            boundaries.drawn(self.handlers());
            self.contents.add(event, frame, writes::offsets_of(&self.card, addresses));
            match boundaries.evidence(frame) {
                evidence @ (Evidence::Sweeps | Evidence::IdleWaits) => {
                    sweep = self.follow(position, event, bytes, evidence == Evidence::Sweeps)
                }
                _ => event.replay(bytes, &mut self.card, &mut self.watchers),
            }
        } else {
            if let Some(entry) = entry_written(event, &self.card) {
                boundaries.drawn(self.handlers());
                self.contents.add(event, frame, 0..0);
                let cause =
                    Cause { site: event.site, time: event.time, beam: self.card.beam(event.time) };
                self.recolourings.push(Recolouring {
                    entry,
                    cause,
                    in_view: self.card.vertical().display,
                });
                if boundaries.evidence(frame) == Evidence::Sweeps {
                    sweep = self.sweeps.write(Sweeps::entry(entry), Some((position, event.time)));
                }
            }
            event.replay(bytes, &mut self.card, &mut self.watchers);
        }
        if self.watchers.snow.is_some() {
            self.blame_snow(event.site, event.time);
        }
        sweep
    }

    #[cold]
    fn blame_snow(&mut self, site: Site, time: Nanos) {
        for disturbance in self.watchers.snow.take().into_iter().flatten() {
            self.faults.add(snowflake(&disturbance, site, time));
        }
    }

    /// Makes a write, following the first pixel of each of its accesses.
    fn follow(
        &mut self,
        position: Position,
        event: &Event,
        bytes: &[u8],
        by_sweeps: bool,
    ) -> Option<Sweep> {
        // A long transfer is traced in parts, and no picture begins between them.
        let goes_on = matches!(event.action, Action::Transfer(transfer)
            if std::mem::replace(&mut self.transfer_end, transfer.access(transfer.count.into()).0) == transfer.address);
        let (start, mut sweep) = ((!goes_on).then_some((position, event.time)), None);
        let mut follow = |head: &mut Self, (offset, bits, before): (u16, u32, u32), now: Nanos| {
            if by_sweeps {
                sweep = head.sweeps.write(Sweeps::pixel(offset, bits), start).or(sweep);
            }
            if let Some(fault) =
                head.watchers.blinks.write(&head.card, event.site, now, offset, bits, before)
            {
                head.faults.add(fault);
            }
        };
        match event.action {
            // The BIOS clears the screen in no time, which is not drawing.
            Action::Transfer(transfer) if transfer.pace.idle > 0 => {
                let mut progress = Progress::from(event.time);
                while progress.done < usize::from(transfer.count) {
                    let slice =
                        progress.done..usize::from(transfer.count).min(progress.done + SLICE);
                    let mut pixels = [None; SLICE];
                    for (pixel, access) in pixels.iter_mut().zip(slice.clone()) {
                        *pixel = self.pixel_at(transfer.access(access).0);
                    }
                    let part = Transfer { count: slice.end as u16, ..transfer };
                    progress = part.replay(
                        progress,
                        Nanos::NEVER,
                        bytes,
                        &mut self.card,
                        &mut self.watchers,
                    );
                    pixels[..slice.len()]
                        .iter()
                        .flatten()
                        .for_each(|&pixel| follow(self, pixel, progress.now));
                }
            }
            action => {
                let pixel = if let Action::Write { address, .. } = action {
                    self.pixel_at(address)
                } else {
                    None
                };
                event.replay(bytes, &mut self.card, &mut self.watchers);
                pixel.into_iter().for_each(|pixel| follow(self, pixel, event.time));
            }
        }
        sweep
    }

    /// The plane offset that a write to `address` reaches, the bits that it sets, and the word there.
    #[inline]
    fn pixel_at(&self, address: u32) -> Option<(u16, u32, u32)> {
        let target = self.card.decode(address)?;
        let bits = writes::bits_written(&self.card, target);
        (bits != 0).then(|| (target.offset, bits, self.card.planes()[usize::from(target.offset)]))
    }

    /// What the open picture wrote and suffered. If the next is `under_way`, it keeps its own part.
    pub fn take_picture(
        &mut self,
        end: Nanos,
        under_way: bool,
    ) -> (Range<usize>, Vec<Recolouring>, Faults) {
        let offsets = self.contents.offsets.clone();
        let kept = if under_way {
            self.recolourings.partition_point(|write| write.cause.time < end)
        } else {
            self.recolourings.len()
        };
        if under_way {
            self.contents.first_write = Some(self.card.frame());
        } else {
            self.contents = Contents::default();
        }
        (offsets, self.recolourings.drain(..kept).collect(), std::mem::take(&mut self.faults))
    }
}
