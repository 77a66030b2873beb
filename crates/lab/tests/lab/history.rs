//! Replay equals the live run, however the history is stored and however it is stepped.

use std::ops::ControlFlow;
use std::sync::Arc;

use proptest::prelude::*;
use retrace_dos::{Mode, Pc, VRAM, Width, port};
use retrace_lab::{DEFAULT_BUDGET, History};
use retrace_machine::{Action, Config, Edit, Nanos, Profile, Session, Site, Trace};
use retrace_vga::{Card, Frame, Monitor, reg};

use crate::guests::*;

#[derive(Clone, Debug)]
enum Step {
    Poke(u32, u32, Width),
    Peek(u32),
    Fill(u32, usize, u8, Width),
    Copy(u32, u32, usize, Width),
    Read(u32, usize),
    Register(u16, u8, u8),
    Colour(u8, [u8; 3]),
    Spend(u32),
    Scanline,
    Retrace,
    Done,
}

fn any_step() -> impl Strategy<Value = Step> {
    let (at, width) =
        (0..20_000_u32, prop::sample::select(&[Width::Byte, Width::Word, Width::Dword][..]));
    let register = prop::sample::select(
        &[
            (0x3C4, 2),
            (0x3CE, 3),
            (0x3CE, 5),
            (0x3CE, 8),
            (0x3D4, 0x0D),
            (0x3D4, 0x13),
            (0x3D4, 0x18),
        ][..],
    );
    prop_oneof![
        (at.clone(), any::<u32>(), width.clone())
            .prop_map(|(at, value, width)| Step::Poke(at, value, width)),
        at.clone().prop_map(Step::Peek),
        (at.clone(), 0..9000_usize, any::<u8>(), width.clone())
            .prop_map(|(at, len, value, width)| Step::Fill(at, len, value, width)),
        (at.clone(), at.clone(), 0..3000_usize, width)
            .prop_map(|(to, from, len, width)| Step::Copy(to, from, len, width)),
        (at, 0..500_usize).prop_map(|(at, len)| Step::Read(at, len)),
        (register, any::<u8>())
            .prop_map(|((port, index), value)| Step::Register(port, index, value)),
        any::<(u8, [u8; 3])>().prop_map(|(entry, levels)| Step::Colour(entry, levels)),
        (1..50_000_u32).prop_map(Step::Spend),
        prop::sample::select(vec![Step::Scanline, Step::Retrace, Step::Done]),
    ]
}

fn perform(pc: &mut Pc, steps: &[Step]) {
    pc.set_mode(Mode::Y);
    for (round, step) in (0_u8..=255).cycle().zip(steps.iter().cycle()) {
        match *step {
            Step::Poke(at, value, width) => {
                pc.poke_wide(VRAM + at, value ^ u32::from(round), width)
            }
            Step::Peek(at) => _ = pc.peek(VRAM + at),
            Step::Fill(at, len, value, width) => pc.fill(VRAM + at, len, value ^ round, width),
            Step::Copy(to, from, len, width) => pc.copy(VRAM + to, VRAM + from, len, width),
            Step::Read(at, len) => pc.peek_block(VRAM + at, &mut vec![0; len], Width::Word),
            Step::Register(port, index, value) => pc.out_indexed(port, index, value),
            Step::Colour(entry, levels) => pc.set_palette(entry, &[levels]),
            Step::Spend(cycles) => pc.spend(cycles),
            Step::Scanline => pc.wait_scanline(),
            Step::Retrace => pc.wait_retrace(),
            Step::Done => pc.done(),
        }
        pc.spend(200);
    }
}

struct Run {
    history: History,
    frames: Vec<Frame>,
    traces: Vec<Trace>,
    /// The card after each frame, and the time.
    cards: Vec<(Card, Nanos)>,
}

fn record(mut session: Session, frames: usize, budget: usize) -> Run {
    session.machine_mut().record();
    let history = History::new(session.machine().card(), session.machine().now(), budget);
    let mut run = Run { history, frames: Vec::new(), traces: Vec::new(), cards: Vec::new() };
    for frame in 0..frames {
        if frame == 5 {
            session.machine_mut().edit(Edit::Colour(0, [9, 9, 9]));
            session.machine_mut().edit(Edit::Register(reg::PEL_MASK, 0x7F));
        }
        session.run_frame();
        let trace = session.machine_mut().take_trace();
        run.history.push(Arc::new(trace.clone()), session.machine().card());
        run.traces.push(trace);
        run.frames.push(session.frame().clone());
        run.cards.push((session.machine().card().clone(), session.machine().now()));
    }
    run
}

fn assert_same_state(a: &Card, b: &Card) {
    assert!(a.planes() == b.planes());
    assert_eq!(
        (a.registers(), a.indices(), a.dac(), a.latches()),
        (b.registers(), b.indices(), b.dac(), b.latches())
    );
    assert_eq!((a.frame(), a.vertical()), (b.frame(), b.vertical()));
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn replay_equals_the_live_run(
        profile in prop::sample::select(&Profile::ALL[..]),
        steps in prop::collection::vec(any_step(), 4..24),
        stops in prop::collection::vec(0..14_000_000_u64, 0..6),
        budget in prop::sample::select(&[1_500_000, DEFAULT_BUDGET][..]),
    ) {
        let run = record(rust(profile, move |pc| perform(pc, &steps)), 28, budget);
        let history = &run.history;
        for frame in history.frames().rev().step_by(5) {
            let (times, mut monitor) = (history.frame_times(frame), Monitor::new());
            let mut replay = history.replay_from(times.start);
            let mut stops: Vec<Nanos> = stops.iter().map(|&stop| (times.start + Nanos(stop)).min(times.end)).collect();
            stops.sort();
            for (n, stop) in stops.into_iter().chain([times.end]).enumerate() {
                if n % 2 == 0 {
                    replay.run_to(history, stop, &mut monitor);
                } else {
                    replay.accesses(history, stop, &mut monitor, |_, _| ControlFlow::Continue(()));
                }
            }
            prop_assert!(*monitor.frame() == run.frames[frame as usize], "frame {frame}");
        }
        let (live, now) = run.cards.last().unwrap();
        assert_same_state(&history.card_at(*now), live);
    }

    #[test]
    fn recording_changes_nothing(steps in prop::collection::vec(any_step(), 4..24)) {
        let guest = || { let steps = steps.clone(); rust(Profile::Dx386, move |pc| perform(pc, &steps)) };
        let (run, mut plain) = (record(guest(), 5, DEFAULT_BUDGET), guest());
        prop_assert!(*plain.run_frames(5) == run.frames[4]);
        prop_assert_eq!(plain.machine().now(), run.cards[4].1);
    }

    #[test]
    fn packed_events_come_back_as_they_were(steps in prop::collection::vec(any_step(), 4..24)) {
        let run = record(rust(Profile::Dx486, move |pc| perform(pc, &steps)), 12, 0);
        let (history, mut replayed) = (&run.history, Vec::new());
        history.replay_from(Nanos::ZERO).visit(history, Nanos::NEVER, &mut (), |event, _, _| {
            replayed.push(*event);
            ControlFlow::Continue(())
        });
        let all: Vec<_> = run.traces.iter().flat_map(|trace| trace.events.clone()).collect();
        prop_assert!(!replayed.is_empty() && all.ends_with(&replayed));
    }
}

#[test]
fn old_frames_fall_off_to_keep_the_budget() {
    let session = rust(Profile::Dx386, |pc| {
        pc.set_mode(0x13);
        (0..u32::MAX).for_each(|n| {
            pc.poke(VRAM + (n.wrapping_mul(2_654_435_761) >> 16), (n.wrapping_mul(n) >> 9) as u8)
        });
    });
    let history = record(session, 80, 8_000_000).history;
    assert!(history.bytes() <= 8_000_000);
    assert!(
        history.frames().start > 0 && history.frames().end == 80 && history.frames().count() > 20,
        "{:?}",
        history.frames()
    );
}

#[test]
fn the_last_write_is_found_to_the_access() {
    let text = "mode 13h\nfill A000:0000 1000 7\nuntil 3DAh 8 8\npoke A000:0102 9\ndelay 900000\npoke A000:0101 8";
    let history = record(script(Config::default(), text), 70, DEFAULT_BUDGET).history;
    let writer = |bits: u32, time: Nanos| history.last_write(0x100, bits, time).unwrap();
    let (latest, earlier) = (writer(0xFF00, Nanos::NEVER), Nanos::from_millis(800));
    assert_eq!(
        [latest.site, writer(0xFF_0000, Nanos::NEVER).site],
        [Site::Script(6), Site::Script(4)]
    );
    let filled = writer(0xFF00, earlier);
    assert_eq!(
        (filled.site, filled.action),
        (Site::Script(2), Action::Write { address: 0xA_0101, width: Width::Byte, value: 7 })
    );
    let byte_at = |time: Nanos| history.card_at(time).peek(0xA_0101);
    assert_eq!([byte_at(filled.time - Nanos(1)), byte_at(filled.time)], [0, 7]);
}

#[test]
fn a_status_read_resets_the_flip_flop_in_replay_too() {
    let session = rust(Profile::Dx386, |pc| {
        pc.outp(port::ATTRIBUTE, 0x31);
        pc.wait_retrace();
        pc.out_block(port::ATTRIBUTE, &[0x31, 5]);
    });
    assert_eq!(
        record(session, 2, DEFAULT_BUDGET)
            .history
            .card_at(Nanos::NEVER)
            .registers()
            .value(reg::OVERSCAN),
        5
    );
}
