//! Mistakes in sharing the card with a handler.

use std::sync::Arc;

use retrace_lab::{Checker, Evidence};
use retrace_machine::Mark;

use super::*;

#[test]
fn index_clobbered() {
    assert_rust_twins("index-clobbered", |pc, wrong| {
        pc.set_mode(Mode::Y);
        pc.on_timer(100, move |pc| {
            let index = pc.inp(0x3C4);
            pc.out_indexed(0x3C4, 0x03, 0);
            pc.outp(0x3C4, if wrong { 0x03 } else { index });
        });
        pc.outp(0x3C4, 0x02);
        (0..50_000).for_each(|n| pc.outp(0x3C5, 1 << (n & 3)));
    });
    assert_rust_twins("index-clobbered", |pc, wrong| {
        pc.on_timer(1000, |pc| pc.set_palette(200, &[[1, 2, 3]]));
        for _ in 0..20 {
            if !wrong {
                pc.cli();
            }
            pc.set_palette(0, &[[0; 3]; 200]);
            pc.sti();
        }
        pc.cli();
    });
    assert_rust_twins("index-clobbered", |pc, wrong| {
        pc.set_mode(Mode::Y);
        pc.on_timer(100, |pc| pc.out_indexed(0x3C4, 0x02, 0x0F));
        for offset in 0..16_000 {
            if !wrong {
                pc.cli();
            }
            pc.out_indexed(0x3C4, 0x02, 1);
            pc.poke(VRAM + offset, 1);
            pc.sti();
        }
    });
}

#[test]
fn a_handler_that_never_returns_becomes_the_program() {
    let text = "mode 13h\nforever\nuntil 3DAh 8 8\npoke A000:0000 1\nend";
    let mut session = script(Config::default(), text);
    let machine = session.machine_mut();
    machine.record();
    machine.mark(Site::Host, Mark::InterruptEntry(8));
    let mut checker = Checker::new(machine.card(), machine.now());
    for _ in 0..30 {
        session.run_frame();
        checker.push(Arc::new(session.machine_mut().take_trace()));
    }
    let report = checker.report();
    assert_eq!(names(&report.mistakes), ["retrace-level-wait"].into());
    assert_eq!(report.evidence, Evidence::RetraceWaits);
}
