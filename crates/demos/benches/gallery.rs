//! Every demo against the real machine's clock: headless, under `check`, and in a history.
//!
//! An argument picks the demos whose names contain it; `memory` runs the long `check` instead.

use std::sync::Arc;
use std::time::Instant;

use retrace_demos::{Entry, Setup};
use retrace_dos::{Nanos, Pc, Profile, RustGuest, Session, VRAM};
use retrace_lab::{DEFAULT_BUDGET, History, check};
use retrace_machine::vga::Monitor;

const FRAMES: u64 = 300;

fn session(entry: &Entry) -> Session {
    Session::new(
        entry.config(),
        Box::new(entry.start(&Setup::default()).expect("a demo starts with its defaults")),
    )
}

/// Emulated seconds for each real one: the best of three runs.
fn times_real_time(entry: &Entry, run: impl Fn(&mut Session)) -> f64 {
    let once = |_| {
        let (mut session, start) = (session(entry), Instant::now());
        run(&mut session);
        session.machine().now().as_secs_f64() / start.elapsed().as_secs_f64()
    };
    (0..3).map(once).fold(0.0, f64::max)
}

/// The seconds that the default budget holds, and the slowest of 20 seeks in milliseconds. A seek
/// draws the frame before and this one up to the beam, as the inspector does.
fn history_and_seek(mut session: Session, frames: u64) -> (f64, f64) {
    // A smaller history fills sooner, and holds its share of the time.
    const SHARE: usize = 8;
    session.machine_mut().record();
    let mut history =
        History::new(session.machine().card(), session.machine().now(), DEFAULT_BUDGET / SHARE);
    for _ in 0..frames {
        session.run_frame();
        history.push(Arc::new(session.machine_mut().take_trace()), session.machine().card());
    }
    let kept = history.times();
    let seek = |step: u64| {
        let time = kept.start + Nanos((kept.end - kept.start).0 / 21 * step);
        let start = Instant::now();
        let before = history.frame_times(history.frame_at(time).saturating_sub(1)).start;
        let mut replay = history.replay_from(before);
        replay.run_to(&history, before, &mut ());
        replay.run_to(&history, time, &mut Monitor::new());
        start.elapsed().as_secs_f64() * 1000.0
    };
    let seconds =
        (kept.end - kept.start).as_secs_f64() * DEFAULT_BUDGET as f64 / history.bytes() as f64;
    (seconds, (1..=20).map(seek).fold(0.0, f64::max))
}

/// The heaviest trace that a guest can make: random bytes at random addresses, as fast as a 486
/// goes, with no picture ever finished.
fn noise() -> Session {
    let main = |pc: &mut Pc| {
        pc.set_mode(0x13);
        let mut seed = 1_u64;
        loop {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            pc.poke(VRAM + (seed >> 48) as u32, (seed >> 40) as u8);
        }
    };
    Session::new(Profile::Dx486, Box::new(RustGuest::new(main)))
}

/// The process's peak resident memory so far, on Linux.
fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().into()
}

fn memory() {
    let tear = retrace_demos::find("tear").expect("the gallery has `tear`");
    for frames in [1000, 100_000] {
        check(&mut session(&tear), frames);
        println!("peak memory after checking tear for {frames} frames: {}", peak_memory());
    }
    for frames in [100, 1000] {
        check(&mut noise(), frames);
        println!("peak memory after checking noise for {frames} frames: {}", peak_memory());
    }
}

fn main() {
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    if filter == "memory" {
        return memory();
    }
    println!("{:28} {:>9} {:>9} {:>9} {:>8}", "", "headless", "check", "history", "seek");
    let mut rows: Vec<(&str, [f64; 2])> = Vec::new();
    for entry in retrace_demos::entries().filter(|entry| entry.name().contains(&filter)) {
        let headless = times_real_time(&entry, |session| _ = session.run_frames(FRAMES));
        let checked = times_real_time(&entry, |session| _ = check(session, FRAMES));
        let (seconds, seek) = history_and_seek(session(&entry), 2 * FRAMES);
        println!(
            "{:28} {headless:8.0}x {checked:8.1}x {seconds:7.0} s {seek:5.1} ms",
            entry.name()
        );
        rows.push((entry.group, [headless, checked]));
    }
    if "noise".contains(&filter) {
        let (seconds, seek) = history_and_seek(noise(), FRAMES / 2);
        println!("{:48} {seconds:7.1} s {seek:5.1} ms", "noise on the 486");
    }
    for group in rows.chunk_by(|a, b| a.0 == b.0) {
        let [headless, checked] = [0, 1].map(|column| {
            let mut speeds: Vec<f64> = group.iter().map(|(_, speeds)| speeds[column]).collect();
            speeds.sort_by(f64::total_cmp);
            format!("median {:.0}x, least {:.1}x", speeds[speeds.len() / 2], speeds[0])
        });
        println!("{}: headless {headless}; check {checked}", group[0].0);
    }
}
