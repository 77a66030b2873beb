//! What a Rust guest costs the host: an access with and without the trace, and a frame of waiting.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use retrace_dos::{Pc, Profile, RustGuest, Session, VRAM};

fn running(main: fn(&mut Pc)) -> Session {
    let mut session = Session::new(Profile::Dx386, Box::new(RustGuest::new(main)));
    session.run_frames(8);
    session
}

/// Writes all the time, to planar memory that is not on the screen.
fn scribble(pc: &mut Pc) {
    pc.set_mode(0x12);
    for n in (0..0x4000).cycle() {
        pc.poke(VRAM + 0xC000 + n, n as u8);
    }
}

fn wait(pc: &mut Pc) {
    pc.set_mode(0x13);
    loop {
        pc.wait_retrace();
    }
}

/// An iteration is a frame, and an element one access.
fn accesses(criterion: &mut Criterion) {
    let mut counted = running(scribble);
    counted.machine_mut().record();
    counted.run_frame();
    let mut group = criterion.benchmark_group("a frame of planar writes");
    group.throughput(Throughput::Elements(counted.machine_mut().take_trace().events.len() as u64));
    for (name, mut session) in [("unrecorded", running(scribble)), ("recorded", counted)] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                session.run_frame();
                session.machine_mut().take_trace()
            });
        });
    }
}

/// The real frame takes 14,268 µs.
fn waiting(criterion: &mut Criterion) {
    let mut session = running(wait);
    criterion.bench_function("a frame of waiting for retrace", |bencher| {
        bencher.iter(|| _ = session.run_frame())
    });
}

criterion_group!(benches, accesses, waiting);
criterion_main!(benches);
