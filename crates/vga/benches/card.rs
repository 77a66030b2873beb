//! Scan-out and CPU accesses, beside the least that any emulator must do for the same frame.

#[path = "../tests/card/modes.rs"]
mod modes;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use modes::*;
use retrace_vga::{Card, Colour, Config, Monitor, Nanos, Run, port, reg};

/// Every row is drawn afresh: a colour changes between frames.
fn changed_frame(card: &mut Card, monitor: &mut Monitor) {
    card.set_colour(card.frame_start(), 1, [card.frame() as u8; 3], monitor);
    finish_frame(card, monitor);
}

/// One palette look-up a pixel and nothing else, into two buffers in turn as a monitor needs.
/// A `SCALE` of 2 doubles each pixel and copies each row.
fn bare_look_up<const SCALE: usize>([width, height]: [usize; 2]) -> impl FnMut() {
    let palette: [Colour; 256] = std::array::from_fn(|entry| entry as u32 * 0x01_0305);
    let pixels: Vec<u8> = (0..width * height / SCALE / SCALE).map(|n| noise(0, n)).collect();
    let mut frames = [vec![0; width * height], vec![0; width * height]];
    move || {
        frames.swap(0, 1);
        let rows = frames[0].chunks_exact_mut(width * SCALE);
        for (rows, pixels) in rows.zip(black_box(&pixels).chunks_exact(width / SCALE)) {
            for (dots, &pixel) in rows.as_chunks_mut::<SCALE>().0.iter_mut().zip(pixels) {
                *dots = [palette[usize::from(pixel)]; SCALE];
            }
            (1..SCALE).for_each(|row| rows.copy_within(..width, row * width));
        }
        black_box(&frames[0]);
    }
}

fn frames(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("frame");
    group.bench_function("13h floor", |b| b.iter(bare_look_up::<2>([640, 400])));
    group.bench_function("12h floor", |b| b.iter(bare_look_up::<1>([640, 480])));
    let modes =
        [("13h", MODE_13), ("X", MODE_X), ("12h", MODE_12), ("04h", MODE_04), ("03h", MODE_03)];
    for (name, mode) in modes {
        let (mut card, mut monitor) = (card_in(&mode, Config::default()), Monitor::new());
        group.bench_function(format!("{name} changed"), |b| {
            b.iter(|| changed_frame(&mut card, &mut monitor))
        });
    }

    let (mut card, mut monitor) = (card_in(&MODE_13, Config::default()), Monitor::new());
    group.bench_function("13h still", |b| b.iter(|| finish_frame(&mut card, &mut monitor)));
    group.bench_function("13h copper", |b| {
        b.iter(|| {
            for line in 0..400 {
                let now = card.line_times().end - Nanos(3_000);
                card.write_port(now, port::DAC_WRITE_INDEX, 0, &mut monitor);
                (0..3).for_each(|_| card.write_port(now, port::DAC_DATA, line as u8, &mut monitor));
                card.advance(card.line_times().end, &mut monitor);
            }
            finish_frame(&mut card, &mut monitor)
        })
    });
}

/// Accesses 480 ns apart, as on the 386, so that the beam's own work is counted too.
fn accesses(criterion: &mut Criterion) {
    const COUNT: u32 = 32_000;
    const STEP: Nanos = Nanos(480);
    let mut group = criterion.benchmark_group("access");
    group.throughput(Throughput::Elements(COUNT.into()));
    let mut bench = |name: &str, mut card: Card, all: &dyn Fn(&mut Card, Nanos)| {
        let mut now = Nanos::ZERO;
        group.bench_function(name, |b| {
            b.iter(|| {
                all(&mut card, now);
                now += STEP * COUNT.into();
            })
        });
    };
    let times = |start: Nanos| (0..COUNT).map(move |n| (n, Nanos(start.0 + STEP.0 * u64::from(n))));
    let writes = |base: u32, mask: u32| {
        move |card: &mut Card, start: Nanos| {
            times(start).for_each(|(n, now)| {
                black_box(&mut *card).write(now, base + (n & mask), n as u8, &mut ())
            })
        }
    };
    let card = |mode: Mode| card_in(&mode, Config::default());
    let with = |mode: Mode, register, value| {
        let mut card = card(mode);
        card.set_register(Nanos::ZERO, register, value, &mut ());
        card
    };

    bench("planar write", card(MODE_12), &writes(0xA_0000, !0));
    bench("planar write, XOR", with(MODE_12, reg::DATA_ROTATE, 0x18), &writes(0xA_0000, !0));
    bench("chain-4 write", card(MODE_13), &writes(0xA_0000, !0));
    bench("chain-4 word", card(MODE_13), &|card, start| {
        times(start).for_each(|(n, now)| {
            black_box(&mut *card).write_wide(now, 0xA_0000 + 2 * n, black_box(2), n, &mut ())
        })
    });
    bench("text write", card(MODE_03), &writes(0xB_8000, 0xFFF));
    bench("planar read", card(MODE_12), &|card, start| {
        times(start).for_each(|(n, now)| {
            black_box(card.read(now, 0xA_0000 + n, &mut ()));
        })
    });
    bench("status read", card(MODE_13), &|card, start| {
        times(start).for_each(|(_, now)| {
            black_box(card.read_port(now, black_box(port::STATUS), &mut ()));
        })
    });
    bench("map mask", card(MODE_X), &|card, start| {
        times(start).for_each(|(n, now)| {
            let (port, word) = black_box((port::SEQUENCER_INDEX, 0x100 << (n & 3) | 2));
            card.write_port_wide(now, port, 2, word, &mut ());
        })
    });

    let bytes = vec![7; COUNT as usize];
    let run = |start: Nanos| Run { start, step: STEP, width: 1 };
    let write_run = |card: &mut Card, start| card.write_run(run(start), 0xA_0000, &bytes, &mut ());
    bench("chain-4 run", card(MODE_13), &write_run);
    bench("planar run", card(MODE_X), &write_run);
    bench("latch copy", with(MODE_X, reg::BIT_MASK, 0), &|card, start| {
        card.copy_run(run(start), 0xA_0000, 0xA_8000, bytes.len(), &mut ())
    });
}

criterion_group!(benches, frames, accesses);
criterion_main!(benches);
