//! Each access of a frame, at the place where the beam was.

use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use retrace_machine::{Action, Direction, Event, Mark, Transfer};
use retrace_vga::{BLACK, Beam, Card, Colour, Frame, Nanos, Timing, port};

use super::screen::{dimmed, opaque};
use crate::Run;
use crate::model::just_before;

/// Dots to a pixel of the map.
pub const DOTS_A_PIXEL: usize = 2;
/// How far from the pointer an access may be, in scanlines or pixels.
const REACH: usize = 5;
/// How long a single access of memory is drawn as.
const LEAST_NANOS: u64 = 300;
const OFF_SCREEN: Colour = opaque([0x1D, 0x21, 0x29]);
const RETRACE: Colour = opaque([0x2A, 0x3C, 0x58]);

/// What an event is drawn as. Later kinds are drawn over earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EventKind {
    Status,
    Read,
    Write,
    Other,
    DataPath,
    Palette,
    Crtc,
    Interrupt,
}

impl EventKind {
    pub const ALL: [Self; 8] = [
        Self::Write,
        Self::Read,
        Self::Status,
        Self::Palette,
        Self::Crtc,
        Self::DataPath,
        Self::Interrupt,
        Self::Other,
    ];

    pub fn of(action: Action) -> Option<Self> {
        Some(match action {
            Action::Status(_) => Self::Status,
            Action::Transfer(transfer) if transfer.direction == Direction::Read => Self::Read,
            Action::Read { .. } => Self::Read,
            Action::Write { .. } | Action::Transfer(_) => Self::Write,
            Action::Out { port, .. } | Action::In { port, .. } => match port {
                port::PEL_MASK..=port::DAC_DATA => Self::Palette,
                0x3B4 | 0x3B5 | port::CRTC_INDEX | port::CRTC_DATA => Self::Crtc,
                port::ATTRIBUTE | port::ATTRIBUTE_READ => Self::Crtc,
                port::SEQUENCER_INDEX | port::SEQUENCER_DATA => Self::DataPath,
                port::GRAPHICS_INDEX | port::GRAPHICS_DATA => Self::DataPath,
                _ => Self::Other,
            },
            Action::Mark(Mark::InterruptEntry(_)) => Self::Interrupt,
            Action::Edit(_) | Action::Mark(Mark::Done | Mark::ModeSet(_)) => Self::Other,
            Action::Mark(_) => return None,
        })
    }

    pub fn name(self) -> &'static str {
        self.style().0
    }

    pub fn colour(self) -> [u8; 3] {
        self.style().1
    }

    fn style(self) -> (&'static str, [u8; 3]) {
        match self {
            Self::Write => ("memory write", [0x5C, 0xF0, 0xA4]),
            Self::Read => ("memory read", [0x4C, 0x9C, 0xF0]),
            Self::Status => ("status read", [0x5A, 0x66, 0x82]),
            Self::Palette => ("palette", [0xFF, 0x7A, 0xC6]),
            Self::Crtc => ("CRTC, attribute", [0xFF, 0xE0, 0x66]),
            Self::DataPath => ("sequencer, graphics", [0xB4, 0x8C, 0xFF]),
            Self::Interrupt => ("interrupt", [0xFF, 0x6B, 0x4A]),
            Self::Other => ("other", [0xEE, 0xF1, 0xF6]),
        }
    }

    /// Whether its events are few, and are drawn large so as to be seen.
    fn is_point(self) -> bool {
        self > Self::Write
    }
}

/// An event, in its place and in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explained {
    pub event: Event,
    pub beam: Beam,
    pub meaning: String,
}

impl Explained {
    fn new(event: &Event, card: &Card) -> Self {
        let meaning = retrace_lab::explain::meaning(event, card);
        Self { event: *event, beam: card.beam(event.time), meaning }
    }
}

/// The events of the cursor's frame over its whole raster.
pub struct EventMap {
    pub picture: Rc<Frame>,
    pub timing: Timing,
    /// How many accesses there are of each kind, indexed by [`EventKind`].
    pub counts: [u64; EventKind::ALL.len()],
}

impl EventMap {
    /// The map of the kinds that are not `hidden`.
    pub fn new(run: &Run, hidden: &[EventKind]) -> Self {
        let timing = run.cursor().card().timing();
        let (mut plot, mut counts) = (Plot::new(&timing), [0; _]);
        run.cursor().visit_frame(run.history(), |event, card| {
            let Some(kind) = EventKind::of(event.action) else { return };
            counts[kind as usize] += match event.action {
                Action::Status(poll) => poll.reads.into(),
                Action::Transfer(transfer) => transfer.count.into(),
                _ => 1,
            };
            if !hidden.contains(&kind) {
                plot.add(kind, event.action, card.beam(event.time));
            }
        });
        let mut picture = backdrop(run, &timing, plot.width);
        plot.draw(&mut picture);
        Self { picture: picture.into(), timing, counts }
    }
}

/// Events on their way to the map.
struct Plot {
    width: usize,
    /// The displayed area, in pixels of the map.
    displayed: [usize; 2],
    pixels_a_nano: f64,
    /// Runs of pixels, counted in the order in which the beam crosses them.
    stretches: Vec<(EventKind, Range<usize>)>,
    points: Vec<(EventKind, [usize; 2])>,
}

impl Plot {
    fn new(timing: &Timing) -> Self {
        let (width, [dots, lines]) =
            (timing.horizontal.total.div_ceil(DOTS_A_PIXEL), timing.displayed_size());
        Self {
            width,
            displayed: [dots / DOTS_A_PIXEL, lines],
            pixels_a_nano: f64::from(timing.dot_clock_hz) / 1e9 / DOTS_A_PIXEL as f64,
            stretches: Vec::new(),
            points: Vec::new(),
        }
    }

    fn add(&mut self, kind: EventKind, action: Action, beam: Beam) {
        let (x, y) = (beam.dot / DOTS_A_PIXEL, beam.scanline);
        match action {
            Action::Status(poll) => self.stretch(kind, [x, y], poll.duration.into()),
            Action::Transfer(transfer) => self.transfer(kind, [x, y], transfer),
            Action::Write { .. } | Action::Read { .. } => self.stretch(kind, [x, y], LEAST_NANOS),
            _ => self.points.push((kind, [x, y])),
        }
    }

    fn stretch(&mut self, kind: EventKind, [x, y]: [usize; 2], nanos: u64) {
        let (first, length) =
            (y * self.width + x, 1 + (nanos as f64 * self.pixels_a_nano) as usize);
        match self.stretches.last_mut() {
            Some((same, last)) if *same == kind && first <= last.end => {
                last.end = last.end.max(first + length)
            }
            Some((_, last)) if first < last.end => {
                last.end = first.max(last.start);
                self.stretches.push((kind, first..first + length));
            }
            _ => self.stretches.push((kind, first..first + length)),
        }
    }

    /// A transfer's pace holds to the edge of the displayed area, or to the end of the line.
    fn transfer(&mut self, kind: EventKind, [x, mut y]: [usize; 2], transfer: Transfer) {
        let (mut x, mut left) = (x as f64, u64::from(transfer.count));
        while left > 0 {
            let fetching = y < self.displayed[1] && x < self.displayed[0] as f64;
            let edge = if fetching { self.displayed[0] } else { self.width };
            let pace = transfer.pace.when(fetching).0.max(1);
            let step = pace as f64 * self.pixels_a_nano;
            let accesses = (((edge as f64 - x) / step).ceil() as u64).clamp(1, left);
            self.stretch(kind, [x as usize, y], accesses * pace);
            (left, x) = (left - accesses, x + accesses as f64 * step);
            (x, y) = (x % self.width as f64, y + x as usize / self.width);
        }
    }

    /// Stretches tint the backdrop, so that the raster shows through them. Points are solid.
    fn draw(mut self, picture: &mut Frame) {
        for (kind, stretch) in self.stretches {
            let [start, end] = [stretch.start, stretch.end].map(|at| at.min(picture.pixels.len()));
            let tint = dimmed(opaque(kind.colour()), 1) & !BLACK;
            picture.pixels[start..end]
                .iter_mut()
                .for_each(|pixel| *pixel = dimmed(*pixel, 1) + tint);
        }
        self.points.sort_by_key(|&(kind, _)| kind);
        for (kind, [x, y]) in self.points {
            for y in y.saturating_sub(2)..picture.height.min(y + 3) {
                let (row, end) = (&mut picture.pixels[y * self.width..], self.width.min(x + 3));
                row[x.saturating_sub(1).min(end)..end].fill(opaque(kind.colour()));
            }
        }
    }
}

/// The raster with no events: a ghost of the picture, and the retrace pulses.
fn backdrop(run: &Run, timing: &Timing, width: usize) -> Frame {
    let ([dots, lines], ghost) = (timing.displayed_size(), run.cursor().monitor().frame());
    let mut picture = Frame::new([width, timing.vertical.total]);
    let across = timing.horizontal.sync.clone().unwrap_or_default();
    let across = [across.start, across.end].map(|dot| (dot / DOTS_A_PIXEL).min(width));
    for (y, row) in picture.pixels.chunks_exact_mut(width).enumerate() {
        let in_sync = timing.vertical.sync.as_ref().is_some_and(|sync| sync.contains(&y));
        row.fill(if in_sync { RETRACE } else { OFF_SCREEN });
        row[across[0]..across[1]].fill(RETRACE);
        if y < lines.min(ghost.height) {
            let shown = row[..dots / DOTS_A_PIXEL].iter_mut();
            for (pixel, dots) in shown.zip(ghost.row(y).as_chunks::<DOTS_A_PIXEL>().0) {
                *pixel = dimmed(dots[0], 2);
            }
        }
    }
    picture
}

/// The access of the cursor's frame that is nearest to a place, if one is near.
pub fn access_near(
    run: &Run,
    hidden: &[EventKind],
    [dot, scanline]: [usize; 2],
) -> Option<Explained> {
    let (history, timing) = (run.history(), run.cursor().card().timing());
    let times = run.cursor().frame_times(history);
    let pointed = times.start + timing.time_of_lines(scanline) + timing.time_of_dots(dot);
    let reach = timing.time_of_lines(REACH + 1);
    let mut nearest: Option<((bool, usize), Explained)> = None;
    let is_shown = |event: &Event, _: &Card| {
        EventKind::of(event.action).is_some_and(|kind| !hidden.contains(&kind))
    };
    let end = just_before(times.end).min(pointed + reach);
    run.cursor().frame_replay().accesses_of(history, end, &mut (), is_shown, |event, card| {
        let beam = card.beam(event.time);
        let distance = match event.action {
            Action::Status(poll)
                if (event.time..event.time + Nanos(poll.duration.into())).contains(&pointed) =>
            {
                REACH
            }
            _ => beam.scanline.abs_diff(scanline) + beam.dot.abs_diff(dot) / DOTS_A_PIXEL,
        };
        let rank = (!EventKind::of(event.action).is_some_and(EventKind::is_point), distance);
        if distance <= REACH && nearest.as_ref().is_none_or(|(best, _)| rank < *best) {
            nearest = Some((rank, Explained::new(event, card)));
        }
        ControlFlow::Continue(())
    });
    nearest.map(|(_, explained)| explained)
}

/// Up to `before` events of the cursor's frame that have begun, and `after` that have not.
pub fn round_cursor(run: &Run, before: usize, after: usize) -> Vec<Explained> {
    let (mut begun, mut seen, mut events) = (0_usize, 0, Vec::new());
    let is_listed = |event: &Event| EventKind::of(event.action).is_some();
    run.cursor().visit_frame(run.history(), |event, _| {
        begun += usize::from(is_listed(event) && event.time <= run.cursor().time());
    });
    run.cursor().visit_frame(run.history(), |event, card| {
        if is_listed(event) && (begun.saturating_sub(before)..begun + after).contains(&seen) {
            events.push(Explained::new(event, card));
        }
        seen += usize::from(is_listed(event));
    });
    events
}
