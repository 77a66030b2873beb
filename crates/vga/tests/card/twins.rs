//! The card and the model, given the same accesses and compared at every step.

use retrace_vga::{
    BLACK, Beam, Card, Colour, Config, Disturbance, Frame, Monitor, Nanos, Run, Screen, Span, port,
};

use crate::model::{Model, Scanline};
use crate::modes::{Mode, card_in, indexed, noise};
use crate::script::{Action, Pace, Place};

/// Keeps every dot that the card scans, and shows it to both kinds of monitor.
struct Recorder {
    line: Vec<Colour>,
    lines: Vec<(usize, Vec<Colour>)>,
    snow: Vec<Disturbance>,
    monitors: [Monitor; 2],
    frames: Vec<[Frame; 2]>,
}

impl Screen for Recorder {
    fn span(&mut self, span: &Span<'_>) {
        let dots = span.dots();
        assert_eq!(dots.start, self.line.len(), "spans must join");
        self.line.resize(dots.end, 0);
        span.draw(&mut self.line[dots.start..]);
        if span.ends_line() {
            assert_eq!(span.card().line_times().end, span.time_of(dots.end));
            self.lines.push((span.scanline(), std::mem::take(&mut self.line)));
        }
        self.monitors.iter_mut().for_each(|monitor| monitor.span(span));
    }

    fn frame_end(&mut self, card: &Card) {
        assert_eq!(card.beam_status(card.frame_start()) & port::NOT_DISPLAYING, 0);
        self.monitors.iter_mut().for_each(|monitor| monitor.frame_end(card));
        self.frames.push(self.monitors.each_ref().map(|monitor| monitor.frame().clone()));
    }

    fn snow(&mut self, disturbance: &Disturbance) {
        let first = disturbance.dots.start;
        assert!(first < disturbance.dots.end);
        self.snow.push(Disturbance { dots: first..first, ..disturbance.clone() });
    }
}

pub struct Twins {
    pub card: Card,
    pub model: Model,
    pub now: Nanos,
    recorder: Recorder,
    /// The model's lines since the top of the raster.
    pass: Vec<Scanline>,
}

impl Twins {
    pub fn new(mode: &Mode, config: Config) -> Self {
        let mut model = Model::new(config);
        model.planes = [0, 1, 2, 3].map(|p| (0..0x1_0000).map(|offset| noise(p, offset)).collect());
        mode.writes().into_iter().for_each(|(port, value)| model.outp(port, value));
        let recorder = Recorder {
            line: Vec::new(),
            lines: Vec::new(),
            snow: Vec::new(),
            monitors: [Monitor::new(), Monitor::whole_raster()],
            frames: Vec::new(),
        };
        Self { card: card_in(mode, config), model, now: Nanos::ZERO, recorder, pass: Vec::new() }
    }

    /// Plays a script and one more frame, then compares memory.
    pub fn play(mut self, script: &[Action]) {
        for action in script.iter().chain([&Action::Wait(1_500_000), &Action::CatchUp]) {
            self.act(action);
        }
        for (offset, word) in self.card.planes().iter().enumerate() {
            let expected = self.model.planes.each_ref().map(|plane| plane[offset]);
            assert_eq!(word.to_le_bytes(), expected, "offset {offset:04X}");
        }
        assert_eq!(self.card.dac().entries[..], self.model.dac);
    }

    pub fn act(&mut self, action: &Action) {
        let (now, screen) = (self.now, &mut self.recorder);
        match *action {
            // The card is left behind: the next access must bring it up to date.
            Action::Wait(nanos) => {
                self.now += Nanos(nanos);
                return self.model.run_until(self.now.0);
            }
            Action::Set(index_port, index, value) => self.set(index_port, index, value),
            Action::Toggle(index_port, index, bit) => {
                let file: &[u8] = match index_port {
                    port::SEQUENCER_INDEX => &self.model.sr,
                    port::GRAPHICS_INDEX => &self.model.gr,
                    port::ATTRIBUTE => &self.model.ar,
                    _ => &self.model.cr,
                };
                self.set(index_port, index, file[usize::from(index & 0x1F)] ^ 1 << bit);
            }
            Action::Out(port, value) => self.outp(port, value),
            Action::OutWide(port, width, value) => self.out_wide(port, width, value),
            Action::In(port) => self.inp(port),
            Action::Colour(entry, levels) => {
                self.outp(port::DAC_WRITE_INDEX, entry);
                levels.into_iter().for_each(|level| self.outp(port::DAC_DATA, level));
            }
            Action::Read(place) => {
                let address = address(&self.model, place);
                let peeked = self.card.peek(address);
                assert_eq!(self.card.read(now, address, screen), peeked);
                assert_eq!(self.model.read(address), peeked);
            }
            Action::Write(place, byte) => {
                let address = address(&self.model, place);
                self.card.write(now, address, byte, screen);
                self.model.write(address, byte);
            }
            Action::ReadWide(place, width) => {
                let address = address(&self.model, place);
                let expected =
                    (0..width as u32).map(|n| u32::from(self.model.read(address + n)) << (8 * n));
                assert_eq!(self.card.read_wide(now, address, width, screen), expected.sum());
            }
            Action::WriteWide(place, width, value) => {
                let address = address(&self.model, place);
                self.card.write_wide(now, address, width, value, screen);
                for (address, byte) in (address..).zip(value.to_le_bytes()).take(width) {
                    self.model.write(address, byte);
                }
            }
            Action::WriteRun(pace, place, ref bytes) => {
                let to = address(&self.model, place);
                self.card.write_run(run(now, pace), to, bytes, screen);
                self.each_access(pace, bytes.len(), |model, part| {
                    part.for_each(|n| model.write(to + n, bytes[n as usize]))
                });
            }
            Action::CopyRun(pace, to, from, len) => {
                let [to, from] = [to, from].map(|place| address(&self.model, place));
                self.card.copy_run(run(now, pace), to, from, len, screen);
                self.each_access(pace, len, |model, part| {
                    let bytes: Vec<u8> = part.clone().map(|n| model.read(from + n)).collect();
                    part.zip(bytes).for_each(|(n, byte)| model.write(to + n, byte));
                });
            }
            Action::Scroll(pace, place, by, count, down) => {
                let (to, len) = (address(&self.model, place), count * pace.width);
                let from = to.wrapping_add_signed(by);
                let copy = if down { Card::copy_run_down } else { Card::copy_run };
                copy(&mut self.card, run(now, pace), to, from, len, screen);
                self.each_access(pace, len, |model, part| {
                    let at =
                        |first: u32| if down { first - part.start } else { first + part.start };
                    let read = (at(from)..).take(pace.width).map(|address| model.read(address));
                    let bytes: Vec<u8> = read.collect();
                    (at(to)..).zip(bytes).for_each(|(address, byte)| model.write(address, byte));
                });
            }
            Action::CatchUp => self.card.catch_up(now, screen),
            Action::SaveAndRestore => {
                let saved = postcard::to_stdvec(&self.card).unwrap();
                self.card = postcard::from_bytes(&saved).unwrap();
            }
        }
        self.compare();
    }

    fn each_access(
        &mut self,
        pace: Pace,
        len: usize,
        access: impl Fn(&mut Model, std::ops::Range<u32>),
    ) {
        for first in (0..len).step_by(pace.width) {
            self.model.run_until(self.now.0);
            access(&mut self.model, first as u32..len.min(first + pace.width) as u32);
            self.now += Nanos(pace.step);
        }
    }

    fn set(&mut self, index_port: u16, index: u8, value: u8) {
        if index_port == port::ATTRIBUTE {
            self.inp(self.model.crtc_base() + 10);
            indexed(index_port, index, value)
                .into_iter()
                .for_each(|(port, value)| self.outp(port, value));
        } else {
            self.out_wide(index_port, 2, u32::from_le_bytes([index, value, 0, 0]));
        }
    }

    fn out_wide(&mut self, port: u16, width: usize, value: u32) {
        self.card.write_port_wide(self.now, port, width, value, &mut self.recorder);
        for (port, byte) in (port..).zip(value.to_le_bytes()).take(width) {
            self.model.outp(port, byte);
            self.model.run_until(self.now.0);
        }
    }

    fn outp(&mut self, port: u16, value: u8) {
        self.card.write_port(self.now, port, value, &mut self.recorder);
        self.model.outp(port, value);
        self.model.run_until(self.now.0);
    }

    fn inp(&mut self, port: u16) {
        let value = self.card.read_port(self.now, port, &mut self.recorder);
        assert_eq!(value, self.model.inp(port), "port {port:03X}");
    }

    fn compare(&mut self) {
        let (card, model, now) = (&mut self.card, &mut self.model, self.now);
        card.advance(now, &mut self.recorder);
        model.run_until(now.0);
        let (frame, scanline) = (model.beam.frame, model.beam.line.scanline);
        assert_eq!(card.beam(now), Beam { frame, scanline, dot: model.beam.dot() });
        assert_eq!(card.beam_status(now), model.beam_status());
        assert_eq!(card.interrupt_line(), model.beam.interrupt && !model.config.interrupt_unwired);
        assert_eq!(card.latches().to_le_bytes(), model.latches);
        assert_eq!(std::mem::take(&mut self.recorder.snow), std::mem::take(&mut model.snow));

        assert_eq!(self.recorder.lines.len(), model.lines.len());
        let mut frames = self.recorder.frames.drain(..);
        for ((y, dots), line) in self.recorder.lines.drain(..).zip(model.lines.drain(..)) {
            assert_eq!((y, dots.len()), (line.scanline, line.dots.len()));
            assert_eq!(first_difference(&dots, &line.dots), None, "scanline {y}");
            let ends_frame = line.ends_frame;
            self.pass.truncate(y);
            self.pass.push(line);
            if ends_frame {
                for (kind, frame) in frames.next().unwrap().iter().enumerate() {
                    compare_frame(frame, &self.pass, kind);
                }
            }
        }
        assert!(frames.next().is_none());
    }
}

/// A monitor takes its size as line 1 begins, and loses line 0 if that began with another size.
fn compare_frame(frame: &Frame, lines: &[Scanline], kind: usize) {
    let size = lines[1].sizes[kind];
    assert_eq!(([frame.width, frame.height], frame.displayed), (size, lines[1].sizes[0]));
    for y in 0..frame.height {
        let line = lines.get(y).filter(|line| y > 0 || line.sizes[kind] == size);
        let mut expected = line.map_or(Vec::new(), |line| line.dots.clone());
        expected.resize(frame.width, BLACK);
        assert_eq!(first_difference(frame.row(y), &expected), None, "row {y} of monitor {kind}");
    }
}

fn first_difference(seen: &[Colour], expected: &[Colour]) -> Option<usize> {
    seen.iter().zip(expected).position(|(seen, expected)| seen != expected)
}

fn run(start: Nanos, Pace { step, width }: Pace) -> Run {
    Run { start, step: Nanos(step), width }
}

fn address(model: &Model, place: Place) -> u32 {
    model.window().0.wrapping_add_signed(match place {
        Place::NearBeam(by) => model.fetch_offset(model.place().0) as i32 + by,
        Place::InWindow(offset) => offset,
    })
}
