//! A frame as it was shown, beside the picture that was meant.

use std::ops::{ControlFlow, Range};

use retrace_machine::{Action, Site};
use retrace_vga::{
    Card, Colour, Disturbance, Frame, Monitor, Nanos, PLANE_SIZE, Screen, Span, Timing, colour,
    port,
};

use crate::artefacts::entries_written_once;
use crate::pictures::{Cause, Recolouring, entry_written};
use crate::{History, Kind};

/// Writes are thinned to between this many and twice as many.
const PLOTTED_WRITES: usize = 1000;

/// The evidence for a finding.
#[derive(Clone, Debug)]
pub struct Exhibit {
    /// The frame as the viewer saw it.
    pub shown: Frame,
    /// The frame as it should have been.
    pub intended: Frame,
    /// What is wrong with each pixel of those, if anything.
    pub faults: Vec<Option<Kind>>,
    /// A sample of the picture's writes that land in view, in order.
    pub writes: Vec<Plotted>,
    /// When the frame began and ended.
    pub times: Range<Nanos>,
    /// The raster, for drawing the beam's path.
    pub timing: Timing,
}

/// A write in the race with the beam.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plotted {
    /// When it was made.
    pub time: Nanos,
    /// The first scanline that shows what it wrote; for the palette, the beam's own.
    pub scanline: usize,
    /// Who made it.
    pub site: Site,
}

impl History {
    /// A frame, judged against the picture that was drawn during `picture`.
    pub fn exhibit(&self, frame: u64, picture: Range<Nanos>) -> Exhibit {
        let [old, new] =
            [picture.start, picture.end].map(|boundary| self.card_at(boundary - Nanos(1)));
        let times = self.frame_times(frame);
        let mut lens = Lens {
            frame,
            picture: picture.clone(),
            recoloured: self.recoloured(&picture, &old, &new),
            old: &old,
            new: &new,
            monitor: Monitor::new(),
            dots: Vec::new(),
            snow: Vec::new(),
            first_scanline: vec![None; PLANE_SIZE],
        };
        let mut replay = self.replay_from(times.start);
        replay.run_to(self, times.end, &mut lens);

        let shown = lens.monitor.frame().clone();
        let (mut intended, mut faults) = (shown.clone(), vec![None; shown.pixels.len()]);
        let index = |scanline: usize, dot: usize| {
            (scanline < shown.height && dot < shown.width).then(|| scanline * shown.width + dot)
        };
        let has_begun = lens.dots.iter().any(|dot| dot.state != State::Old);
        for dot in &lens.dots {
            let Some(index) = index(dot.scanline.into(), dot.dot.into()) else { continue };
            // A frame of the old picture alone is as it should be.
            if has_begun && dot.state != State::New {
                intended.pixels[index] = dot.new;
                faults[index] =
                    Some(if dot.state == State::Old { Kind::Tear } else { Kind::Flicker });
            }
        }
        if faults.contains(&Some(Kind::Flicker)) {
            faults.iter_mut().for_each(|fault| _ = fault.take_if(|kind| *kind == Kind::Tear));
        }
        for (scanline, dot, colour) in lens.snow {
            if let Some(index) = index(scanline, dot)
                && faults[index].replace(Kind::Snow).is_none()
            {
                intended.pixels[index] = colour;
            }
        }
        let writes = self.plotted(&picture, &lens.first_scanline);
        Exhibit { shown, intended, faults, writes, times, timing: replay.card().timing() }
    }

    /// For each DAC entry that a picture changed once, its old and new colours.
    fn recoloured(
        &self,
        picture: &Range<Nanos>,
        old: &Card,
        new: &Card,
    ) -> [Option<[Colour; 2]>; 256] {
        let mut writes = Vec::new();
        self.replay_from(picture.start).visit(
            self,
            picture.end - Nanos(1),
            &mut (),
            |event, _, card| {
                if let Some(entry) =
                    entry_written(event, card).filter(|_| event.time >= picture.start)
                {
                    writes.push(Recolouring {
                        entry,
                        cause: Cause {
                            site: event.site,
                            time: event.time,
                            beam: card.beam(event.time),
                        },
                        in_view: true,
                    });
                }
                ControlFlow::Continue(())
            },
        );
        let mut recoloured = [None; 256];
        for entry in entries_written_once(&writes).iter().map(|write| usize::from(write.entry)) {
            recoloured[entry] = Some([old, new].map(|card| colour(card.dac().entries[entry])));
        }
        recoloured
    }

    fn plotted(&self, picture: &Range<Nanos>, first_scanline: &[Option<u16>]) -> Vec<Plotted> {
        let (mut writes, mut seen, mut stride) = (Vec::new(), 0_u64, 1);
        let mut replay = self.replay_from(picture.start);
        replay.run_to(self, picture.start - Nanos(1), &mut ());
        replay.accesses(self, picture.end - Nanos(1), &mut (), |event, card| {
            let scanline = match event.action {
                Action::Write { address, .. } => card
                    .decode(address)
                    .and_then(|target| first_scanline[usize::from(target.offset)]),
                Action::Out { port: port::DAC_DATA, .. } => Some(card.vertical().scanline),
                _ => None,
            };
            if let Some(scanline) = scanline {
                if seen.is_multiple_of(stride) {
                    writes.push(Plotted {
                        time: event.time,
                        scanline: scanline.into(),
                        site: event.site,
                    });
                }
                seen += 1;
            }
            if writes.len() == 2 * PLOTTED_WRITES {
                (writes, stride) = (writes.iter().copied().step_by(2).collect(), 2 * stride);
            }
            ControlFlow::Continue(())
        });
        writes
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Old,
    New,
    Neither,
}

/// A dot that the picture changes, or that showed a passing value.
struct Dot {
    scanline: u16,
    dot: u16,
    state: State,
    new: Colour,
}

/// Scans one frame, and notes each dot that differs between the old, the new and the shown.
struct Lens<'a> {
    frame: u64,
    picture: Range<Nanos>,
    recoloured: [Option<[Colour; 2]>; 256],
    old: &'a Card,
    new: &'a Card,
    monitor: Monitor,
    dots: Vec<Dot>,
    /// Scanline, dot and the colour beneath; black until the dot has been scanned.
    snow: Vec<(usize, usize, Colour)>,
    first_scanline: Vec<Option<u16>>,
}

impl Screen for Lens<'_> {
    fn span(&mut self, span: &Span<'_>) {
        if span.card().frame() != self.frame {
            return;
        }
        self.monitor.span(span);
        let Some(span) = span.picture() else { return };
        let (dots, scanline) = (span.dots(), span.scanline());
        span.fetches().for_each(|offset| {
            _ = self.first_scanline[usize::from(offset)].get_or_insert(scanline as u16)
        });

        let ([mut old, mut new, mut shown], mut entries) =
            ([(); 3].map(|()| vec![0; dots.len()]), vec![0; dots.len()]);
        span.draw_from(self.old.planes(), &mut old);
        span.draw_from(self.new.planes(), &mut new);
        span.draw_without_snow(&mut shown);
        span.dac_indices(0, &mut entries);
        for (_, dot, beneath) in self
            .snow
            .iter_mut()
            .rev()
            .take_while(|(line, ..)| *line == scanline)
            .filter(|(_, dot, _)| dots.contains(dot))
        {
            *beneath = shown[*dot - dots.start];
        }
        for (n, dot) in dots.enumerate() {
            let recoloured = self.recoloured[usize::from(entries[n])]
                .filter(|_| old[n] == new[n] && new[n] == shown[n]);
            let [old, new] = recoloured.unwrap_or([old[n], new[n]]);
            let time = || span.time_of(dot);
            let state = match shown[n] {
                shown if shown == old && shown == new => continue,
                _ if !self.picture.contains(&time()) && old == new => continue,
                _ if time() < self.picture.start => State::Old,
                shown if shown == new || time() >= self.picture.end => State::New,
                shown if shown == old => State::Old,
                _ => State::Neither,
            };
            self.dots.push(Dot { scanline: scanline as u16, dot: dot as u16, state, new });
        }
    }

    fn frame_end(&mut self, card: &Card) {
        if card.frame() == self.frame + 1 {
            self.monitor.frame_end(card);
        }
    }

    fn snow(&mut self, snow: &Disturbance) {
        if snow.frame == self.frame {
            self.snow.extend(snow.dots.clone().map(|dot| (snow.scanline, dot, retrace_vga::BLACK)));
        }
    }
}
