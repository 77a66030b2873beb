//! Music and effects, as the listener gets them.

use retrace_dos::audio::{Audio, Effect, SAMPLE_RATE, Wave};
use retrace_dos::{Nanos, Pc, Profile, RustGuest, Session};

/// The left channel of about a second, from its first sound.
fn listen(main: fn(&mut Pc)) -> Vec<i16> {
    let mut session = Session::new(Profile::Dx386, Box::new(RustGuest::new(main)));
    session.machine_mut().chipset.sound.listen(Nanos::ZERO);
    session.run_frames(70);
    let now = session.machine().now();
    let samples = session.machine_mut().chipset.sound.take(now);
    samples.into_iter().map(|[left, _]| left).skip_while(|&level| level == 0).collect()
}

#[test]
fn music_plays_without_a_gap_while_the_guest_is_busy_and_effects_add_to_it() {
    let heard = listen(|pc| {
        let audio = Audio::start(pc);
        audio.play_music((1..1000).cycle().map(|level| [level; 2]));
        audio.play(&Effect::from_samples([5000; 3]));
        pc.spend(100_000_000);
    });
    assert!(heard.len() > 40_000);
    assert_eq!(heard[..4], [5001, 5002, 5003, 4]);
    assert!(heard.iter().zip((1..1000).cycle()).skip(3).all(|(&heard, wanted)| heard == wanted));
}

#[test]
fn a_sweep_has_its_pitch_and_length() {
    let heard = listen(|pc| {
        Audio::start(pc).play(&Effect::sweep(Wave::Square, 600, 200, 500));
        pc.delay(2000);
    });
    let cycles = heard.windows(2).filter(|pair| pair[0] > 0 && pair[1] < 0).count();
    assert!(cycles.abs_diff(200) <= 1, "{cycles}");
    assert!(heard[SAMPLE_RATE as usize / 2..].iter().all(|&level| level == 0));
}
