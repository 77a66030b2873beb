//! Music and sound effects, mixed in the background.
//!
//! The mixing costs the guest nothing, as with a wavetable card, so sound never changes a picture.
//!
//! ```
//! use retrace_dos::Pc;
//! use retrace_dos::audio::{Audio, Effect, Wave};
//!
//! fn zap(pc: &mut Pc) {
//!     let audio = Audio::start(pc);
//!     audio.play(&Effect::sweep(Wave::Square, 1200, 200, 150));
//!     pc.delay(300);
//! }
//! ```

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

pub use retrace_machine::chipset::SAMPLE_RATE;

use crate::Pc;

/// How many effects can sound at once. One more cuts off the oldest.
pub const VOICES: usize = 8;
/// How often the timer tops up the sound card, which holds 60 ms.
const FEEDS_A_SECOND: u32 = 50;

/// The shape of a synthesised sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wave {
    /// Hollow, like the PC speaker.
    Square,
    /// Soft, like a flute.
    Triangle,
    /// A new level at random on every cycle.
    Noise,
}

/// A short sound, cheap to clone.
#[derive(Clone, Debug)]
pub struct Effect(Rc<[i16]>);

impl Effect {
    /// A sound from one channel of samples at [`SAMPLE_RATE`].
    pub fn from_samples(samples: impl IntoIterator<Item = i16>) -> Effect {
        Effect(samples.into_iter().collect())
    }

    /// A tone that slides from one pitch to another, in hertz, as it dies away.
    pub fn sweep(wave: Wave, from: u16, to: u16, millis: u16) -> Effect {
        const PEAK: i64 = 7000;
        const CYCLE: i64 = SAMPLE_RATE as i64;
        let length = CYCLE * i64::from(millis) / 1000;
        let (mut phase, mut noise) = (0, 1u32);
        Effect::from_samples((0..length).map(|age| {
            phase += (i64::from(from) * (length - age) + i64::from(to) * age) / length;
            if phase >= CYCLE {
                phase %= CYCLE;
                noise = noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            }
            let level = match wave {
                Wave::Square => {
                    if phase < CYCLE / 2 {
                        PEAK
                    } else {
                        -PEAK
                    }
                }
                Wave::Triangle => (4 * phase - 2 * CYCLE).abs() * PEAK / CYCLE - PEAK,
                Wave::Noise => (i64::from(noise as i32) * PEAK) >> 30,
            };
            (level * (length - age) / length) as i16
        }))
    }
}

/// A mixer of one piece of music and a few effects. Clones share it.
#[derive(Clone, Default)]
pub struct Audio(Rc<RefCell<Mixer>>);

#[derive(Default)]
struct Mixer {
    music: Option<Box<dyn Iterator<Item = [i16; 2]>>>,
    /// Each effect, and how many of its samples have been played.
    voices: VecDeque<(Effect, usize)>,
}

impl Audio {
    /// A mixer that the timer interrupt keeps fed. A guest with a timer handler of its own takes
    /// [`Audio::default`] instead, and calls [`feed`](Audio::feed) from there.
    #[track_caller]
    pub fn start(pc: &mut Pc) -> Audio {
        let audio = Audio::default();
        let in_handler = audio.clone();
        pc.on_timer(FEEDS_A_SECOND, move |pc| in_handler.feed(pc));
        audio
    }

    /// Plays left and right samples at [`SAMPLE_RATE`] in place of any earlier music.
    pub fn play_music(&self, samples: impl Iterator<Item = [i16; 2]> + 'static) {
        self.0.borrow_mut().music = Some(Box::new(samples));
    }

    /// Stops the music.
    pub fn stop_music(&self) {
        self.0.borrow_mut().music = None;
    }

    /// Plays an effect over the music.
    pub fn play(&self, effect: &Effect) {
        let voices = &mut self.0.borrow_mut().voices;
        if voices.len() == VOICES {
            voices.pop_front();
        }
        voices.push_back((effect.clone(), 0));
    }

    /// Mixes what the sound card needs. It must be called at least every 60 ms.
    pub fn feed(&self, pc: &mut Pc) {
        let Mixer { music, voices } = &mut *self.0.borrow_mut();
        let mut mix = vec![[0i16; 2]; pc.samples_wanted()];
        mix.iter_mut().zip(music.iter_mut().flatten()).for_each(|(out, sample)| *out = sample);
        voices.retain_mut(|(Effect(samples), played)| {
            for (out, &sample) in mix.iter_mut().zip(&samples[*played..]) {
                *out = out.map(|side| side.saturating_add(sample));
            }
            *played += mix.len();
            *played < samples.len()
        });
        pc.queue_samples(&mix);
    }
}
