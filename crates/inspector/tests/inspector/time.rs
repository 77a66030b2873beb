//! Playing, stepping, searching and stopping.

use retrace_inspector::Way::{Back, Forward};
use retrace_inspector::{Breakpoint, Command, Inspector, Origin, Request, Step};
use retrace_machine::{Action, Input, Key, Profile, Site};
use retrace_vga::{Beam, reg};

use crate::guests::*;

fn last_access(inspector: &Inspector) -> retrace_machine::Event {
    inspector.run().unwrap().last_access().unwrap()
}

#[test]
fn a_guest_runs_at_its_own_rate_whatever_the_display_s() {
    for (mode, frames) in [("mode 13h", 140), ("mode 12h", 120)] {
        for display in [30, 60, 144] {
            let mut inspector = running(mode);
            (0..=2 * display)
                .for_each(|tick| _ = inspector.play(f64::from(tick) / f64::from(display)));
            assert!(beam(&inspector).frame.abs_diff(frames) <= 1, "{mode}: {:?}", beam(&inspector));
        }
    }
}

#[test]
fn every_frame_is_shown_on_request_but_never_too_fast() {
    for (display, frames) in [(60, 60), (144, 70)] {
        let mut inspector = running("mode 13h");
        inspector.every_frame = true;
        inspector.play(0.0);
        for tick in 1..=display {
            let before = beam(&inspector).frame;
            inspector.play(f64::from(tick) / f64::from(display));
            assert!(beam(&inspector).frame - before <= 1);
        }
        assert!(beam(&inspector).frame.abs_diff(frames) <= 1, "{:?}", beam(&inspector));
    }
}

#[test]
fn slow_motion_follows_the_beam_and_a_pause_asks_for_no_more_time() {
    let mut inspector = paused("mode 13h", 9);
    assert_eq!(inspector.play(0.0), None);
    inspector.set_slowdown(1000);
    inspector.resume();
    play(&mut inspector, 1.0);
    assert_eq!((beam(&inspector).frame, beam(&inspector).scanline), (10, 31));
}

#[test]
fn a_step_back_undoes_a_step_on_to_the_pixel() {
    let mut inspector = paused("bar", 12);
    inspector.apply(Command::Finding(Forward));
    for (size, count) in [(Step::Scanline, 460), (Step::Frame, 5)] {
        let (start, seen) = (beam(&inspector), picture(&inspector));
        let end = (0..count).map(|_| step(&mut inspector, size, Forward)).last().unwrap();
        let lines = |beam: Beam| beam.frame as usize * 449 + beam.scanline;
        assert_eq!(
            lines(end) - lines(start),
            if size == Step::Frame { 449 * count } else { count }
        );
        (0..count).for_each(|_| _ = step(&mut inspector, size, Back));
        assert_eq!(beam(&inspector), start);
        assert!(picture(&inspector) == seen);
    }
}

#[test]
fn accesses_are_stepped_one_by_one_even_in_a_fill_and_sites_pass_over_it() {
    let mut inspector = paused("bar:clean", 10);
    while !matches!(last_access(&inspector).action, Action::Write { address: 0xABB80, .. }) {
        step(&mut inspector, Step::Site, Forward);
    }
    let fill = last_access(&inspector).site;
    for (way, expected) in [(Forward, 0xABB81), (Forward, 0xABB82), (Back, 0xABB81)] {
        step(&mut inspector, Step::Access, way);
        assert!(
            matches!(last_access(&inspector).action, Action::Write { address, .. } if address == expected)
        );
    }
    step(&mut inspector, Step::Site, Forward);
    assert!(matches!(last_access(&inspector).action, Action::Status(_)));
    step(&mut inspector, Step::Site, Back);
    assert_eq!(last_access(&inspector).site, fill);
    assert!(matches!(last_access(&inspector).action, Action::Write { address: 0xAC7FF, .. }));
}

#[test]
fn stepping_stops_at_the_start_and_a_fruitless_search_stays_put() {
    let mut inspector = paused("mode 13h", 20);
    let here = beam(&inspector);
    for command in
        [Command::Finding(Forward), Command::Finding(Back), Command::Move(Step::Access, Forward)]
    {
        inspector.apply(command);
        assert_eq!(beam(&inspector), here);
        assert!(inspector.take_notice().unwrap().starts_with("No "));
    }
    assert!(!inspector.run().unwrap().is_live());
    let oldest = step(&mut inspector, Step::History, Back).frame;
    for size in [Step::Frame, Step::Scanline, Step::Access] {
        (0..500).for_each(|_| assert_eq!(step(&mut inspector, size, Back).frame, oldest));
    }
    assert!(step(&mut inspector, Step::History, Forward).frame > here.frame + 290);
    assert!(inspector.run().unwrap().is_live());
}

#[test]
fn old_frames_fall_off_even_from_under_the_cursor() {
    let mut inspector = paused("bar:clean", 10);
    inspector.history_budget = 800_000;
    inspector.reload();
    inspector.apply(Command::Finding(Forward));
    let (run, oldest) = (inspector.run().unwrap(), beam(&inspector).frame);
    assert!(oldest > 10 && oldest == run.frames().start && run.history().bytes() <= 800_000);
    for size in [Step::Scanline, Step::Access, Step::Frame, Step::History] {
        assert_eq!(step(&mut inspector, size, Back).frame, oldest);
    }
    let mut session = session(&Origin::Named("bar:clean".into()).into()).unwrap();
    assert!(picture(&inspector) == *session.run_frames(oldest + 1));
}

#[test]
fn findings_are_visited_in_order_both_ways() {
    let mut inspector = running("bar");
    let mut next = |way| {
        inspector.apply(Command::Finding(way));
        assert!(matches!(inspector.site, Some(Site::Script(6 | 11))));
        beam(&inspector)
    };
    let (first, second) = (next(Forward), next(Forward));
    assert!(first.frame < second.frame && (300..320).contains(&second.scanline));
    assert_eq!(next(Back), first);
}

#[test]
fn each_kind_of_breakpoint_stops_the_run_again_and_again() {
    let stops = |guest: &str, breakpoint: Breakpoint, is_right: &dyn Fn(&Inspector) -> bool| {
        let mut inspector = paused(guest, 10);
        inspector.toggle(breakpoint.clone());
        let mut last = beam(&inspector);
        for _ in 0..3 {
            inspector.resume();
            play(&mut inspector, 0.2);
            let here = beam(&inspector);
            assert!(!inspector.is_running() && is_right(&inspector), "{breakpoint} at {here:?}");
            assert_eq!(here.frame, last.frame + 1, "{breakpoint}");
            last = here;
        }
    };
    let is_out = |it: &Inspector| {
        let access = last_access(it);
        access.time == it.run().unwrap().cursor().time()
            && matches!(access.action, Action::Out { .. })
    };
    stops("bar", Breakpoint::Scanline(123), &|it| (beam(it).scanline, beam(it).dot) == (123, 0));
    stops("bar", Breakpoint::Scanline(0), &|it| (beam(it).scanline, beam(it).dot) == (0, 0));
    stops("bar", Breakpoint::Finding, &|it| (300..320).contains(&beam(it).scanline));
    stops("bar", Breakpoint::Memory(0xAC000..=0xAC000), &|it| {
        matches!(last_access(it).action, Action::Write { address: 0xAC000, .. })
    });
    stops("flip", Breakpoint::Port(0x3D5), &is_out);
    stops("flip", Breakpoint::Register(reg::START_ADDRESS_HIGH), &is_out);

    let mut inspector = paused("flip", 10);
    inspector.breakpoints = vec![Breakpoint::Register(reg::OFFSET), Breakpoint::Scanline(449)];
    inspector.resume();
    play(&mut inspector, 0.2);
    assert!(inspector.is_running());
}

#[test]
fn keys_reach_the_guest_only_while_it_runs_and_a_pause_lets_go_of_them() {
    let mut inspector = paused("keys", 10);
    let mut colour_after = |change: &dyn Fn(&mut Inspector)| {
        change(&mut inspector);
        inspector.resume();
        play(&mut inspector, 0.2);
        picture(&inspector).rgb(0, 0)
    };
    assert_eq!(colour_after(&|it| it.input(Input::KeyDown(Key::A))), [0; 3]);
    assert_eq!(colour_after(&|it| it.input(Input::KeyDown(Key::A))), BLUE);
    assert_eq!(colour_after(&|it| it.apply(Command::RunOrPause)), GREEN);
}

#[test]
fn a_fault_is_compared_with_its_fix_in_lockstep() {
    let mut inspector = paused("bar", 20);
    inspector.apply(Command::Compare);
    assert_eq!(inspector.runs()[1].request().origin, Origin::Named("bar:clean".into()));
    assert_eq!(beam(&inspector).frame, 20);
    for command in [
        Command::Finding(Forward),
        Command::Move(Step::Scanline, Back),
        Command::Swap,
        Command::Move(Step::Frame, Back),
    ] {
        inspector.apply(command);
        let [one, other] = [0, 1].map(|side| inspector.runs()[side].cursor().beam());
        assert_eq!((one.frame, one.scanline), (other.frame, other.scanline));
    }
    let artefacts = [0, 1].map(|side| inspector.runs()[side].report().artefacts.len());
    assert!(artefacts[0] == 0 && artefacts[1] > 0);

    let mut inspector = running("flip");
    inspector.apply(Command::Compare);
    assert_eq!(inspector.runs()[1].machine().config().profile, Profile::Dx486);
}

#[test]
fn a_reload_keeps_the_place_and_a_broken_file_keeps_the_last_good_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("flood.vga");
    let mut inspector = Inspector::new(catalogue());
    assert!(!inspector.open(Request::from(Origin::File(path.clone()))));
    std::fs::write(&path, "mode 13h\nfill A000:0000 64000 1").unwrap();
    assert!(inspector.open(Origin::File(path.clone()).into()));
    inspector.play(0.0);
    inspector.go_to_frame(15);
    for (text, colour, fails) in
        [("mode 13h\nfil", BLUE, true), ("mode 13h\nfill A000:0000 64000 2", GREEN, false)]
    {
        std::fs::write(&path, text).unwrap();
        inspector.reload();
        assert_eq!(inspector.error.is_some(), fails);
        assert_eq!((beam(&inspector).frame, picture(&inspector).rgb(9, 9)), (15, colour));
    }
}
