//! Sound out: the PC speaker, mixed with a stream of samples that stands in for a sound card.
//!
//! A sample is the share of its timer ticks for which the speaker's line was high, so speech
//! played by pulse width comes out with no code of its own.

use std::collections::VecDeque;

use retrace_vga::Nanos;

use super::pit::{self, Counter, PIT_HZ};

/// Stereo samples a second.
pub const SAMPLE_RATE: u32 = 44_100;
/// How far ahead of the clock a guest keeps its stream: 60 ms, or four frames.
const LEAD: usize = SAMPLE_RATE as usize * 60 / 1000;
/// The step between the speaker's two positions, in sample units.
const SPEAKER_SWING: u64 = 12_000;

/// The timer channel that drives the speaker, while port 61h connects it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Speaker(pub(super) Option<Counter>);

/// The machine's sound, paced by emulated time. It does no work until the host listens.
#[derive(Clone, Debug, Default)]
pub struct Sound {
    speaker: Speaker,
    mixer: Option<Box<Mixer>>,
}

#[derive(Clone, Debug, Default)]
struct Mixer {
    /// The number of the sample being made, counted from time zero.
    sample: u64,
    /// The timer tick up to which the speaker has been heard.
    tick: u64,
    /// Ticks of this sample so far for which the speaker's line was high.
    high_ticks: u64,
    /// The speaker's mean position, in 256ths. A cone that stays put makes no sound.
    resting: i32,
    stream: VecDeque<[i16; 2]>,
    mixed: Vec<[i16; 2]>,
}

impl Sound {
    /// For the host: starts making samples, which it must then [`take`](Sound::take).
    pub fn listen(&mut self, now: Nanos) {
        let (sample, tick) = (pit::periods(now, SAMPLE_RATE.into()), pit::ticks(now));
        self.mixer.get_or_insert_with(|| Box::new(Mixer { sample, tick, ..Mixer::default() }));
    }

    /// For the host: the samples from the last call up to `now`.
    pub fn take(&mut self, now: Nanos) -> Vec<[i16; 2]> {
        self.catch_up(now).map(|mixer| std::mem::take(&mut mixer.mixed)).unwrap_or_default()
    }

    /// For a guest: whether anybody listens. If not, it need not make samples.
    pub fn is_heard(&self) -> bool {
        self.mixer.is_some()
    }

    /// For a guest: how many samples to [`queue`](Sound::queue) to be 60 ms ahead of `now`. None
    /// are wanted if nobody listens.
    pub fn wanted(&mut self, now: Nanos) -> usize {
        self.catch_up(now).map_or(0, |mixer| LEAD.saturating_sub(mixer.stream.len()))
    }

    /// For a guest: adds samples to the stream. A stream that runs dry is silent until it is fed.
    pub fn queue(&mut self, samples: &[[i16; 2]]) {
        if let Some(mixer) = &mut self.mixer {
            mixer.stream.extend(samples);
        }
    }

    pub(super) fn set_speaker(&mut self, now: Nanos, speaker: Speaker) {
        self.catch_up(now);
        self.speaker = speaker;
    }

    fn catch_up(&mut self, now: Nanos) -> Option<&mut Mixer> {
        let mixer = self.mixer.as_deref_mut()?;
        while mixer.sample < pit::periods(now, SAMPLE_RATE.into()) {
            mixer.finish_sample(&self.speaker);
        }
        mixer.hear(&self.speaker, pit::ticks(now).min(first_tick(mixer.sample + 1)));
        Some(mixer)
    }
}

fn first_tick(sample: u64) -> u64 {
    sample * PIT_HZ / u64::from(SAMPLE_RATE)
}

impl Mixer {
    fn hear(&mut self, speaker: &Speaker, until: u64) {
        if until > self.tick {
            self.high_ticks += speaker.0.map_or(0, |timer| timer.high_ticks(self.tick, until));
            self.tick = until;
        }
    }

    fn finish_sample(&mut self, speaker: &Speaker) {
        let (start, end) = (first_tick(self.sample), first_tick(self.sample + 1));
        self.hear(speaker, end);
        let position =
            (std::mem::take(&mut self.high_ticks) * SPEAKER_SWING / (end - start)) as i32;
        let level = position - (self.resting >> 8);
        self.resting += level;
        let streamed = self.stream.pop_front().unwrap_or_default();
        self.mixed.push(streamed.map(|side| side.saturating_add(level as i16)));
        self.sample += 1;
    }
}
