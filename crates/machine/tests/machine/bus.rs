//! The bus's short cuts give what the long way gives: skipped polls, and runs.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retrace_machine::vga::port;
use retrace_machine::{Action, Config, Machine, Nanos, Profile, Site, Width, bios};

const SITE: Site = Site::Script(1);

/// A machine in a mode, some way into a frame.
fn machine(profile: Profile, mode: u8, start: u32) -> Box<Machine> {
    let mut machine = Machine::new(profile.into());
    bios::set_mode(&mut machine, SITE, mode);
    machine.stall(Nanos(start.into()));
    attend(&mut machine);
    machine
}

fn attend(machine: &mut Machine) {
    while machine.at_horizon() && machine.attend() {
        machine.take_frame();
    }
}

fn assert_same(a: &mut Machine, b: &mut Machine) {
    assert_eq!(a.now(), b.now());
    assert!(a.card().planes() == b.card().planes() && a.card().latches() == b.card().latches());
    for machine in [&mut *a, &mut *b] {
        attend(machine);
        machine.take_frame();
    }
    assert!(a.monitor.as_ref().unwrap().frame() == b.monitor.as_ref().unwrap().frame());
}

fn any_profile() -> impl Strategy<Value = Profile> {
    prop::sample::select(&Profile::ALL[..])
}

fn any_mode() -> impl Strategy<Value = u8> {
    prop::sample::select(&[0x0D, 0x12, 0x13][..])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1987), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_skipped_poll_ends_when_the_loop_would(
        profile in any_profile(),
        mode in any_mode(),
        start in 0..17_000_000_u32,
        waits in prop::collection::vec(prop::sample::select(&[(1_u8, 0_u8), (1, 1), (8, 0), (8, 8), (9, 1), (9, 0)][..]), 1..6),
    ) {
        let [mut skipping, mut looping] = [(); 2].map(|()| machine(profile, mode, start));
        for (mask, wanted) in waits {
            let skipped = loop {
                attend(&mut skipping);
                let value = skipping.poll(SITE, port::STATUS, mask, 0, |bits| bits == wanted);
                if value & mask == wanted { break value }
            };
            let looped = loop {
                attend(&mut looping);
                let value = looping.inp(SITE, port::STATUS, Width::Byte) as u8;
                if value & mask == wanted { break value }
            };
            prop_assert_eq!((skipped, skipping.now()), (looped, looping.now()));
        }
    }

    #[test]
    fn a_fill_equals_its_single_writes(
        profile in any_profile(),
        mode in any_mode(),
        start in 0..17_000_000_u32,
        (first, count) in (0..5000_u32, 1..12_000_usize),
        width in prop::sample::select(&[Width::Byte, Width::Word, Width::Dword][..]),
        pattern in prop::collection::vec(any::<u8>(), 1..6),
    ) {
        let [mut filling, mut writing] = [(); 2].map(|()| machine(profile, mode, start));
        let address = |access: usize| 0xA_0000 + (first as usize + access) as u32 * width as u32;
        let mut done = 0;
        while done < count {
            attend(&mut filling);
            done += filling.fill_run(SITE, address(done), width, count - done, &pattern, done * width.bytes());
        }
        for access in 0..count {
            attend(&mut writing);
            let bytes = std::array::from_fn(|n| pattern[(access * width.bytes() + n) % pattern.len()]);
            writing.write(SITE, address(access), width, u32::from_le_bytes(bytes));
        }
        assert_same(&mut filling, &mut writing);
    }
}

#[test]
fn display_memory_is_slower_while_the_beam_draws() {
    let cost = |mask: u8, wanted: u8| {
        let mut machine = machine(Profile::Dx386, 0x13, 0);
        while machine.poll(SITE, port::STATUS, mask, 0, |bits| bits == wanted) & mask != wanted {
            attend(&mut machine);
        }
        let start = machine.now();
        machine.write(SITE, 0xA_0001, Width::Word, 0); // It straddles the 16-bit bus.
        (machine.now() - start).0
    };
    assert_eq!([cost(8, 8), cost(1, 0)], [2 * 360, 2 * 480]);
}

#[test]
fn a_slow_cpu_makes_an_out_take_its_clocks() {
    let mut machine = Machine::new(Config { mhz: 1, ..Config::default() });
    machine.outp(SITE, port::DAC_WRITE_INDEX, Width::Byte, 0);
    assert_eq!(machine.now(), Nanos::from_micros(11));
}

#[test]
fn a_raw_wait_for_retrace_is_one_record() {
    let mut machine = Machine::new(Config::default());
    machine.record();
    let reads = (1..).find(|_| machine.inp(SITE, port::STATUS, Width::Byte) & 8 != 0).unwrap();
    let events = machine.take_trace().events;
    assert!(
        matches!(events[..], [event] if matches!(event.action, Action::Status(poll) if poll.reads == reads && poll.ends_at_retrace()))
    );
}
