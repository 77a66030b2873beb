//! The handle: time, sites, interrupts, input, modes, and how a guest ends.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use retrace_dos::{Config, Key, Mode, Nanos, Pc, Profile, RustGuest, Session, VRAM, Width, port};
use retrace_machine::{Action, InputScript, Mark, Site, Status};

fn session(config: impl Into<Config>, main: impl FnOnce(&mut Pc) + 'static) -> Session {
    Session::new(config, Box::new(RustGuest::new(main)))
}

/// Runs a guest to its end, and gives what it returns.
fn result_of<T: 'static>(
    config: impl Into<Config>,
    keys: &str,
    main: impl FnOnce(&mut Pc) -> T + 'static,
) -> T {
    let result = Rc::new(RefCell::new(None));
    let slot = result.clone();
    let mut session = session(config, move |pc| *slot.borrow_mut() = Some(main(pc)));
    if !keys.is_empty() {
        session = session.with_input(InputScript::keys(keys).unwrap());
    }
    assert!((0..500).any(|_| *session.run_frame() != Status::Running));
    assert_eq!(*session.status(), Status::Exited(0));
    result.take().unwrap()
}

fn time_of(profile: Profile, work: impl FnOnce(&mut Pc) + 'static) -> f64 {
    result_of(profile, "", |pc| {
        pc.set_mode(0x13);
        pc.cli();
        pc.wait_retrace();
        let start = pc.now();
        work(pc);
        (pc.now() - start).as_secs_f64() * 1000.0
    })
}

#[test]
fn copies_and_palette_loads_take_their_period_times() {
    let expected = [
        (Profile::At286, Width::Word, 113.0, 1.10),
        (Profile::Dx386, Width::Word, 18.0, 0.88),
        (Profile::Dx486, Width::Dword, 3.2, 0.43),
    ];
    for (profile, width, copy, palette) in expected {
        let near = |millis: f64, expected: f64| {
            assert!(
                (millis / expected - 1.0).abs() < 0.06,
                "{profile}: {millis} ms, not {expected}"
            )
        };
        near(time_of(profile, move |pc| pc.poke_block(VRAM, &[1; 64_000], width)), copy);
        near(time_of(profile, |pc| pc.set_palette(0, &[[1; 3]; 256])), palette);
    }
}

#[test]
fn spending_is_by_the_cpu_clock_however_it_is_sliced() {
    let whole = time_of(Profile::Dx386, |pc| pc.spend(3_300_000));
    let sliced = time_of(Profile::Dx386, |pc| (0..300_000).for_each(|_| pc.spend(11)));
    assert!(whole == sliced && (whole - 100.0).abs() < 0.01, "{whole} {sliced}");
}

#[test]
fn each_mode_has_its_size_and_rate() {
    let modes = [
        (Mode::Bios(0x13), [640, 400], 70.086),
        (Mode::Y, [640, 400], 70.086),
        (Mode::X, [640, 480], 59.713),
        (Mode::Unchained320x400, [640, 400], 70.086),
        (Mode::Unchained360x400, [720, 400], 70.400),
        (Mode::Unchained360x480, [720, 480], 59.980),
        (Mode::Unchained256x256, [512, 512], 57.320),
    ];
    for (mode, size, hz) in modes {
        let mut session = session(Profile::Dx386, move |pc| {
            pc.set_mode(mode);
            let last = mode.width() * mode.height() - 1;
            pc.outpw(port::SEQUENCER_INDEX, 0x0802);
            pc.poke(VRAM + if mode == Mode::Bios(0x13) { last } else { last / 4 } as u32, 15);
        });
        let frame = session.run_frames(8).clone();
        assert_eq!([frame.width, frame.height], size, "{mode:?}");
        let lit = frame.pixels.iter().filter(|&&pixel| pixel != frame.pixels[0]).count();
        assert_eq!(
            (frame.rgb(size[0] - 1, size[1] - 1), lit),
            ([255; 3], 2 * size[1] / mode.height()),
            "{mode:?}"
        );
        assert!((session.machine().card().timing().frame_hz() - hz).abs() < 0.001, "{mode:?}");
    }
}

#[test]
fn blocks_of_any_length_and_width_round_trip() {
    for width in [Width::Byte, Width::Word, Width::Dword] {
        let back = result_of(Profile::At286, "", move |pc| {
            pc.set_mode(0x13);
            pc.poke_block(VRAM + 1, &(0..=254).collect::<Vec<u8>>(), width);
            pc.copy(0x2_0000, VRAM + 1, 255, width);
            pc.copy(VRAM + 1002, 0x2_0000, 255, width);
            let mut back = vec![9; 257];
            pc.peek_block(VRAM + 1001, &mut back, width);
            back
        });
        assert_eq!(back, [0].into_iter().chain(0..=254).chain([0]).collect::<Vec<u8>>());
    }
}

#[test]
fn a_guest_may_capture_a_large_table() {
    let table = [7_u8; 64_000];
    assert_eq!(result_of(Profile::Dx386, "", move |_| table[63_999]), 7);
}

#[test]
fn a_routine_is_traced_to_its_caller() {
    let mut session = session(Profile::Dx386, |pc| {
        pc.routine(|pc| [1, 2].into_iter().for_each(|n| pc.poke(VRAM, n)))
    });
    let line = line!() - 1;
    session.machine_mut().record();
    session.run_frame();
    let events = session.machine_mut().take_trace().events;
    let sites: Vec<Site> = events
        .iter()
        .filter(|event| matches!(event.action, Action::Write { .. }))
        .map(|event| event.site)
        .collect();
    assert!(
        matches!(sites[..], [Site::Rust(first), Site::Rust(second)] if first == second && first.line() <= line)
    );
    assert_eq!(events.last().unwrap().action, Action::Mark(Mark::Exit(0)));
}

#[test]
fn a_timer_handler_runs_at_its_rate_and_the_bios_keeps_time() {
    let (calls, ticks) = result_of(Profile::Dx386, "", |pc| {
        let calls = Rc::new(Cell::new(0));
        let counter = calls.clone();
        pc.on_timer(1000, move |_| counter.set(counter.get() + 1));
        pc.delay(60); // The old count runs out first.
        let before = (calls.get(), pc.ticks());
        pc.delay(1000);
        (calls.get() - before.0, pc.ticks() - before.1)
    });
    assert!((999..=1001).contains(&calls) && (18..=19).contains(&ticks), "{calls} {ticks}");
}

#[test]
fn cli_holds_an_interrupt_until_sti() {
    let ticks = result_of(Profile::Dx386, "", |pc| {
        let start = pc.ticks();
        pc.cli();
        pc.delay(200);
        let held = pc.ticks();
        pc.sti();
        [held - start, pc.ticks() - start]
    });
    assert_eq!(ticks, [0, 1]);
}

#[test]
fn the_retrace_interrupt_comes_once_a_frame_at_the_display_end() {
    let times = result_of(Profile::Dx386, "", |pc| {
        pc.set_mode(0x13);
        let times = Rc::new(RefCell::new(Vec::new()));
        let log = times.clone();
        pc.on_retrace(move |pc| log.borrow_mut().push(pc.now()));
        while times.borrow().len() < 6 {
            pc.halt();
        }
        times.take()
    });
    let line_of = |time: &Nanos| time.0 * 25_175 / 800_000_000;
    let first = line_of(&times[0]);
    assert_eq!(first % 449, 400);
    assert_eq!(
        times.iter().map(line_of).collect::<Vec<_>>(),
        (0..6).map(|n| first + 449 * n).collect::<Vec<_>>()
    );
}

#[test]
fn keys_arrive_by_getch_by_state_and_by_handler() {
    let (typed, held, codes) = result_of(Profile::Dx386, "2:A,10-20:Left", |pc| {
        let codes = Rc::new(RefCell::new(Vec::new()));
        let log = codes.clone();
        pc.on_keyboard(move |pc| log.borrow_mut().push(pc.inp(0x60)));
        assert!(!pc.kbhit());
        let typed = pc.getch();
        let held = [(); 2].map(|()| {
            pc.delay(180);
            pc.is_down(Key::LEFT)
        });
        (typed, held, codes.take())
    });
    assert_eq!((typed, held), (0x1E61, [true, false]));
    assert_eq!(codes, [0x1E, 0x9E, 0xE0, 0x4B, 0xE0, 0xCB]);
}

/// Restores text mode, as a tidy program does however it ends.
struct Tidy<'a, 'host>(&'a mut Pc<'host>, Rc<Cell<bool>>);

impl Drop for Tidy<'_, '_> {
    fn drop(&mut self) {
        self.0.set_mode(3);
        self.0.delay(100);
        self.1.set(true);
    }
}

#[test]
fn a_panic_is_reported_and_the_card_scans_on() {
    let tidied = Rc::new(Cell::new(false));
    let flag = tidied.clone();
    let mut session = session(Profile::Dx386, move |pc| {
        let _tidy = Tidy(pc, flag);
        panic!("out of {}", "cheese");
    });
    assert_eq!(session.run_frames(3).width, 720);
    assert!(
        matches!(session.status(), Status::Failed(failure) if failure.cause.ends_with("out of cheese"))
    );
    assert!(tidied.get());
}

#[test]
fn a_guest_that_is_dropped_runs_its_destructors() {
    let tidied = Rc::new(Cell::new(false));
    let flag = tidied.clone();
    let mut session = session(Profile::Dx386, move |pc| Tidy(pc, flag).0.delay(u32::MAX));
    session.run_frames(2);
    assert!(!tidied.get());
    drop(session);
    assert!(tidied.get());
}
