//! Sound out. With no device the guest runs just the same, silently.

use maudio::audio::sample_rate::SampleRate;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use retrace_machine::chipset::SAMPLE_RATE;
use rtrb::{Consumer, Producer, RingBuffer};

/// Left and right.
type Sample = [i16; 2];

/// Samples gathered before playing begins, which ride out a late frame: 60 ms.
const CUSHION: usize = SAMPLE_RATE as usize * 60 / 1000;
/// The most that may wait, which bounds how far sound lags the picture.
const CAPACITY: usize = 4 * CUSHION;

/// The host's sound device. It is opened by the first audible sample, so a silent guest never
/// touches it, and stopped when the run pauses, so a paused window uses no CPU.
#[derive(Default)]
pub(crate) struct Speaker {
    /// `Some(None)` if there proved to be no device.
    output: Option<Option<Output>>,
}

struct Output {
    device: Device<i16>,
    queue: Producer<Sample>,
    playing: bool,
}

impl Speaker {
    /// Queues the samples of the frames just run.
    pub fn play(&mut self, samples: &[Sample]) {
        if self.output.is_none() && samples.iter().all(|&sample| sample == [0, 0]) {
            return;
        }
        if let Some(output) = self.output.get_or_insert_with(Output::open) {
            samples.iter().map_while(|&sample| output.queue.push(sample).ok()).count();
            output.playing = output.playing || output.device.device_start().is_ok();
        }
    }

    /// Falls silent until the next [`play`](Self::play).
    pub fn rest(&mut self) {
        if let Some(Some(output)) = &mut self.output {
            output.playing = output.playing && output.device.device_stop().is_err();
        }
    }
}

impl Output {
    fn open() -> Option<Self> {
        const { assert!(SAMPLE_RATE == 44_100) };
        let (queue, waiting) = RingBuffer::new(CAPACITY);
        let mut feed = Feed { waiting, flowing: false };
        // With no sound card, ALSA prints some forty lines as each of its devices is tried.
        let _quiet = gag::Gag::stderr();
        let device = DeviceBuilder::playback()
            .i16()
            .playback_channels(2)
            .sample_rate(SampleRate::Sr44100)
            .with_callback(move |_, out| feed.fill(bytemuck::cast_slice_mut(out)));
        Some(Self { device: device.ok()?, queue, playing: false })
    }
}

/// The device's end of the queue.
struct Feed {
    waiting: Consumer<Sample>,
    flowing: bool,
}

impl Feed {
    /// After running dry it waits for a whole cushion: one gap is kinder than a crackle.
    fn fill(&mut self, out: &mut [Sample]) {
        self.flowing |= self.waiting.slots() >= CUSHION;
        for out in out {
            let next = if self.flowing { self.waiting.pop().ok() } else { None };
            self.flowing = next.is_some();
            *out = next.unwrap_or_default();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_starts_once_a_cushion_is_waiting_and_loses_no_sample() {
        let (mut queue, waiting) = RingBuffer::new(CAPACITY);
        let (mut feed, mut out) = (Feed { waiting, flowing: false }, vec![[9, 9]; CUSHION + 1]);
        let tone: Vec<Sample> = (1..=CUSHION as i16).map(|n| [n, -n]).collect();
        for _ in 0..2 {
            queue.push(tone[0]).unwrap();
            feed.fill(&mut out);
            assert!(out.iter().all(|&sample| sample == [0, 0]));
            tone[1..].iter().for_each(|&sample| queue.push(sample).unwrap());
            feed.fill(&mut out);
            assert_eq!(out, [&tone[..], &[[0, 0]]].concat());
        }
    }

    #[test]
    fn silence_opens_no_device() {
        let mut speaker = Speaker::default();
        speaker.play(&[[0, 0]; 600]);
        assert!(speaker.output.is_none());
    }
}
