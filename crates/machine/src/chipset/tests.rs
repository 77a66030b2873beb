//! The support chips, through their ports.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::input::{Button, Key};

fn at_tick(tick: u64) -> Nanos {
    Nanos((tick * 1_000_000_000).div_ceil(PIT_HZ))
}

fn write(chipset: &mut Chipset, now: Nanos, port: u16, bytes: &[u8]) {
    bytes.iter().for_each(|&byte| chipset.write_port(now, port, byte));
}

fn program(chipset: &mut Chipset, now: Nanos, channel: u8, mode: u8, count: u16) {
    chipset.write_port(now, 0x43, channel << 6 | 0x30 | mode << 1);
    write(chipset, now, 0x40 + u16::from(channel), &count.to_le_bytes());
}

fn read_count(chipset: &mut Chipset, now: Nanos, channel: u16) -> u16 {
    u16::from_le_bytes([(); 2].map(|()| chipset.read_port(now, 0x40 + channel).unwrap()))
}

/// Takes and ends the pending interrupt, if there is one.
fn serve(chipset: &mut Chipset, now: Nanos) -> Option<u8> {
    chipset.catch_up(now);
    let vector = chipset.acknowledge()?;
    chipset.write_port(now, 0x20, 0x20);
    Some(vector)
}

/// A counter as the data sheet has it, a clock at a time.
struct Stepped {
    mode: u8,
    reload: u16,
    value: u16,
    output: bool,
    loads_next: bool,
    has_fired: bool,
    /// A square wave with an odd count stays high for a clock more.
    lingers: bool,
}

impl Stepped {
    fn clock(&mut self) {
        let (even, odd) = (self.reload & !1, self.reload & 1 != 0);
        if std::mem::take(&mut self.loads_next) {
            self.value = if self.mode == 3 { even } else { self.reload };
            (self.lingers, self.has_fired, self.output) = (odd, false, self.mode != 0);
            return;
        }
        self.value = self.value.wrapping_sub(if self.mode == 3 { 2 } else { 1 });
        let fires = self.value == 0 && !std::mem::replace(&mut self.has_fired, true);
        match (self.mode, self.value) {
            (0, _) => self.output |= fires,
            (2, 0) => (self.value, self.output) = (self.reload, true),
            (2, value) => self.output = value != 1,
            (3, 0) if self.output && self.lingers => {}
            (3, 0 | 0xFFFE) => (self.value, self.output, self.lingers) = (even, !self.output, odd),
            (3, _) => {}
            _ => self.output = !fires,
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8254), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_timer_agrees_with_one_that_is_clocked(
        mode in prop::sample::select(vec![0, 2, 3, 4]),
        counts in prop::collection::vec((2..40u16, 1..90u64), 1..6),
    ) {
        let mut chipset = Chipset::new();
        let mut model = Stepped { mode, reload: 0, value: 0, output: mode != 0, loads_next: true, has_fired: false, lingers: false };
        chipset.write_port(Nanos::ZERO, 0x43, 0x30 | mode << 1);
        let mut tick = 0;
        for (count, ticks) in counts {
            write(&mut chipset, at_tick(tick), 0x40, &count.to_le_bytes());
            serve(&mut chipset, at_tick(tick));
            model.reload = count;
            model.loads_next |= mode == 0 || mode == 4;
            model.output = (model.output && mode != 0) || mode == 4;
            let (start, counter, mut high_ticks) = (tick, chipset.pit.counters[0], 0);
            for _ in 0..ticks {
                let before = model.output;
                high_ticks += u64::from(before);
                model.clock();
                tick += 1;
                let (now, rose) = (at_tick(tick), model.output && !before);
                prop_assert_eq!(chipset.next_event() == now, rose, "tick {}", tick);
                prop_assert_eq!(serve(&mut chipset, now), rose.then_some(8));
                prop_assert_eq!(read_count(&mut chipset, now, 0), model.value, "tick {}", tick);
                prop_assert_eq!(counter.high_ticks(start, tick), high_ticks);
            }
        }
    }

    #[test]
    fn no_access_makes_a_chip_panic_or_predict_the_past(
        accesses in prop::collection::vec((
            prop::sample::select(vec![0x20, 0x21, 0x40, 0x41, 0x42, 0x43, 0x43, 0x60, 0x61, 0x64, 0xA0, 0xA1]),
            prop::option::weighted(0.7, prop_oneof![any::<u8>(), 0..3u8]),
            0..200_000u64,
        ), 0..200),
    ) {
        let (mut chipset, mut now) = (Chipset::new(), Nanos::ZERO);
        chipset.sound.listen(now);
        for (port, value, wait) in accesses {
            now += Nanos(wait);
            match value {
                Some(value) => chipset.write_port(now, port, value),
                None => _ = chipset.read_port(now, port),
            }
            chipset.catch_up(now);
            prop_assert!(chipset.next_event() > now);
            prop_assert_eq!(chipset.interrupt_pending(), chipset.acknowledge().is_some());
        }
    }

    #[test]
    fn sound_is_the_same_however_it_is_taken(mut cuts in prop::collection::vec(0..20_000_000u64, 0..20), count in 1..5000u16) {
        let samples = |cuts: &[u64]| {
            let mut chipset = Chipset::new();
            chipset.sound.listen(Nanos::ZERO);
            program(&mut chipset, Nanos::ZERO, 2, 3, count);
            chipset.write_port(Nanos::ZERO, 0x61, 3);
            cuts.iter().chain(&[20_000_000]).flat_map(|&cut| chipset.sound.take(Nanos(cut))).collect::<Vec<_>>()
        };
        cuts.sort_unstable();
        prop_assert_eq!(samples(&cuts), samples(&[]));
        prop_assert_eq!(samples(&[]).len(), 882);
    }
}

#[test]
fn a_latched_count_waits_to_be_read() {
    let mut chipset = Chipset::new();
    program(&mut chipset, Nanos::ZERO, 0, 2, 1000);
    chipset.write_port(at_tick(101), 0x43, 0x00);
    chipset.write_port(at_tick(201), 0x43, 0x00);
    assert_eq!(read_count(&mut chipset, at_tick(301), 0), 900);
    assert_eq!(read_count(&mut chipset, at_tick(401), 0), 600);
    chipset.write_port(at_tick(501), 0x43, 0xC2); // Read back status and count.
    assert_eq!(chipset.read_port(at_tick(601), 0x40), Some(0xB4));
    assert_eq!(read_count(&mut chipset, at_tick(601), 0), 500);
}

#[test]
fn the_gate_pauses_a_count_and_triggers_a_one_shot() {
    let mut chipset = Chipset::new();
    program(&mut chipset, Nanos::ZERO, 2, 0, 100);
    chipset.write_port(at_tick(500), 0x61, 1);
    chipset.write_port(at_tick(530), 0x61, 0);
    assert_eq!(read_count(&mut chipset, at_tick(900), 2), 70);

    program(&mut chipset, at_tick(900), 2, 1, 50);
    chipset.write_port(at_tick(1000), 0x61, 1);
    let output =
        [1001, 1050, 1051].map(|tick| chipset.read_port(at_tick(tick), 0x61).unwrap() & 0x20);
    assert_eq!(output, [0, 0, 0x20]);
}

#[test]
fn an_interrupt_in_service_holds_back_those_below_it() {
    let (mut chipset, now) = (Chipset::new(), Nanos::ZERO);
    chipset.raise(1);
    assert_eq!(chipset.acknowledge(), Some(0x09));
    chipset.raise(2);
    assert!(!chipset.interrupt_pending());
    chipset.raise(0);
    assert_eq!(serve(&mut chipset, now), Some(0x08));
    chipset.write_port(now, 0x20, 0x0B);
    assert_eq!(chipset.read_port(now, 0x20), Some(0x02));
    chipset.write_port(now, 0x20, 0x61);
    assert_eq!(serve(&mut chipset, now), Some(0x71));
    chipset.raise(12);
    assert!(!chipset.interrupt_pending(), "the slave has had no end of interrupt");
    chipset.write_port(now, 0xA0, 0x20);
    assert_eq!(chipset.acknowledge(), Some(0x74));
}

#[test]
fn a_controller_can_be_moved_masked_and_made_to_end_by_itself() {
    let (mut chipset, now) = (Chipset::new(), Nanos::ZERO);
    chipset.write_port(now, 0x20, 0x11);
    write(&mut chipset, now, 0x21, &[0x50, 0x04, 0x03, 0xFD]);
    chipset.raise(0);
    for _ in 0..2 {
        chipset.raise(1);
        assert_eq!([(); 2].map(|()| chipset.acknowledge()), [Some(0x51), None]);
    }
    chipset.write_port(now, 0x21, 0);
    assert_eq!(chipset.acknowledge(), Some(0x50));
}

/// The bytes that a keyboard handler reads from `now` until `end`.
fn bytes_until(chipset: &mut Chipset, mut now: Nanos, end: Nanos) -> Vec<u8> {
    let mut bytes = Vec::new();
    while now < end {
        while let Some(vector) = serve(chipset, now) {
            if vector == 9 {
                bytes.extend(chipset.read_port(now, 0x60));
                assert_eq!(chipset.read_port(now + Nanos(5000), 0x60), bytes.last().copied());
            }
        }
        now = chipset.next_event();
    }
    bytes
}

#[test]
fn keys_arrive_a_byte_an_interrupt_and_repeat_while_held() {
    let mut chipset = Chipset::new();
    for input in [
        Input::KeyDown(Key::LEFT),
        Input::KeyUp(Key::LEFT),
        Input::KeyDown(Key::A),
        Input::KeyDown(Key::A),
    ] {
        chipset.input(Nanos::ZERO, input);
    }
    let [soon, later, last] = [400, 600, 2000].map(Nanos::from_millis);
    assert_eq!(bytes_until(&mut chipset, Nanos::ZERO, soon), [0xE0, 0x4B, 0xE0, 0xCB, 0x1E]);
    assert_eq!(bytes_until(&mut chipset, soon, later), [0x1E, 0x1E]);
    chipset.input(later, Input::KeyUp(Key::A));
    assert_eq!(bytes_until(&mut chipset, later, last), [0x9E]);
}

#[test]
fn the_keyboard_acknowledges_a_command_and_its_argument() {
    let mut chipset = Chipset::new();
    write(&mut chipset, Nanos::ZERO, 0x60, &[0xED, 0xEE, 0xEE]);
    assert_eq!(bytes_until(&mut chipset, Nanos::ZERO, Nanos::from_millis(9)), [0xFA, 0xFA, 0xEE]);
}

#[test]
fn the_pointer_keeps_small_movements_and_stays_in_range() {
    let (mut chipset, now) = (Chipset::new(), Nanos::ZERO);
    (0..4).for_each(|_| chipset.input(now, Input::MouseMove { dx: 200, dy: -1 }));
    assert_eq!((chipset.mouse.x.position(), chipset.mouse.y.position()), (639, 98));
    assert_eq!((chipset.mouse.x.take_mickeys(), chipset.mouse.x.mickeys()), (800, 0));

    chipset.mouse.event_mask = 0b1000;
    chipset.input(now, Input::MouseTo { x: 0x4000, y: 0xFFFF });
    assert!(!chipset.interrupt_pending());
    chipset.input(now, Input::ButtonDown(Button::Right));
    assert_eq!(chipset.mouse.presses[1], Clicks { count: 1, x: 160, y: 199 });
    assert_eq!((chipset.acknowledge(), chipset.mouse.take_events()), (Some(0x74), 0b1000));
}

#[test]
fn a_stream_is_wanted_only_by_a_listener_and_plays_in_order() {
    let mut sound = Sound::default();
    sound.queue(&[[9, 9]]);
    assert_eq!((sound.is_heard(), sound.wanted(Nanos::ZERO)), (false, 0));
    sound.listen(Nanos::ZERO);
    let stream: Vec<[i16; 2]> = (0..sound.wanted(Nanos::ZERO) as i16).map(|n| [n, -n]).collect();
    sound.queue(&stream);
    assert_eq!(sound.wanted(Nanos::from_millis(10)), 441);
    let heard = sound.take(Nanos::from_millis(100));
    assert_eq!(heard[..stream.len()], stream);
    assert!(heard[stream.len()..].iter().all(|&sample| sample == [0, 0]));
}

#[test]
fn the_width_of_a_pulse_sets_the_level() {
    // A carrier of 54 ticks, or about two samples; the mean over a millisecond follows the pulses.
    let mean = |low_ticks: u8| {
        let mut chipset = Chipset::new();
        chipset.sound.listen(Nanos::ZERO);
        chipset.write_port(Nanos::ZERO, 0x43, 0x90);
        chipset.write_port(Nanos::ZERO, 0x61, 3);
        (0..22).for_each(|pulse| chipset.write_port(at_tick(pulse * 54), 0x42, low_ticks));
        chipset.sound.take(at_tick(22 * 54)).iter().map(|sample| i32::from(sample[0])).sum::<i32>()
            / 43
    };
    let [quiet, middle, loud] = [44, 26, 8].map(mean);
    assert!(
        loud > 8000 && (middle - quiet).abs_diff(loud - middle) < 200,
        "{quiet} {middle} {loud}"
    );
}
