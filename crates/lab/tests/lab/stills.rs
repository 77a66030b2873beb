//! Drawing in view that is no fault: what is not animated, not seen, or not the guest's doing.

use std::sync::Arc;

use retrace_dos::{Mode, Pc, VRAM, Width};
use retrace_lab::{Checker, Evidence, Kind, Note, Report, check};
use retrace_machine::{Config, Nanos, Site};

use crate::guests::{after_line, rust, script};

fn report(guest: impl FnOnce(&mut Pc) + 'static) -> Report {
    check(&mut rust(Config::default(), guest), 250)
}

/// The kinds of the artefacts, and of the notes.
fn kinds(report: &Report) -> [Vec<Kind>; 2] {
    let noted = report.notes.iter().filter_map(|note| match note {
        Note::Once(finding) => Some(finding.kind),
        Note::Progressive { .. } => None,
    });
    [report.artefacts.iter().map(|finding| finding.kind).collect(), noted.collect()]
}

/// Shows a screen of one colour after another, clearing it first if told to.
fn slides(millis: u32, clears: bool) -> Report {
    report(move |pc| {
        pc.set_mode(0x13);
        for colour in [4, 9].into_iter().cycle() {
            if clears {
                pc.fill(VRAM, 64_000, 0, Width::Word);
            }
            pc.fill(VRAM, 64_000, colour, Width::Word);
            pc.delay(millis);
        }
    })
}

#[test]
fn slides_do_not_tear_unless_they_come_quickly() {
    assert_eq!(kinds(&slides(550, false)), [vec![], vec![Kind::Tear]]);
    assert_eq!(kinds(&slides(300, false)), [vec![Kind::Tear], vec![]]);
}

#[test]
fn slides_that_are_erased_and_redrawn_flicker() {
    assert_eq!(kinds(&slides(550, true))[0], [Kind::Flicker]);
}

#[test]
fn a_drawing_that_only_grows_does_not_tear() {
    let columns = |trail: u8| {
        report(move |pc| {
            pc.set_mode(0x13);
            for x in 0..300 {
                for y in 0..200 {
                    pc.poke_block(VRAM + y * 320 + x, &[trail, 14], Width::Byte);
                }
                pc.delay(5);
            }
        })
    };
    assert_eq!(kinds(&columns(14)), [vec![], vec![Kind::Tear]]);
    assert_eq!(kinds(&columns(0)), [vec![Kind::Tear], vec![]]);
}

#[test]
fn a_screen_drawn_in_view_by_many_sites_is_one_note() {
    let bands: String = (1..9).map(|band| format!("fill A000:{band}000 4096 {band}\n")).collect();
    let text = format!("mode 13h\ndone\n{bands}{}\nfill A000:0000 64000 15\ndone", after_line(399));
    assert_eq!(kinds(&check(&mut script(Config::default(), &text), 20))[1], [Kind::Flicker]);
}

#[test]
fn a_blink_between_waits_counts_only_if_its_dots_differ() {
    // The lower half of DFh is as black as an erased cell.
    let ball = |character: u8| {
        report(move |pc| {
            pc.set_mode(3);
            pc.out_indexed(0x3D4, 0x0A, 0x20);
            let retraces = [(); 21].map(|()| (pc.wait_retrace(), pc.now().0).1);
            let (cell, frame) = (0xB_8000 + 20 * 160 + 80, (retraces[20] - retraces[0]) / 20);
            // From retrace to scanline 329 is 366 of the 449.
            for moment in (retraces[20] + frame * 366 / 449..).step_by(frame as usize) {
                pc.sleep_until(Nanos(moment));
                pc.poke_block(cell, &[0, 0], Width::Word);
                pc.spend(3000);
                pc.poke_block(cell, &[character, 0x06], Width::Word);
            }
        })
    };
    assert_eq!(kinds(&ball(0xDF))[0], []);
    assert_eq!(kinds(&ball(0xDC))[0], [Kind::Flicker]);
}

#[test]
fn a_guest_is_not_blamed_for_what_the_mouse_driver_draws() {
    let step = |colour: u8| format!("{}\nfill A000:0000 320 {colour}", after_line(100));
    let text = format!("mode 13h\nforever\n{}\n{}\nend", step(4), step(9));
    // The guest draws behind the beam. As each frame begins, `site` changes a pixel ahead of it.
    let artefacts = |site: Site| {
        let mut session = script(Config::default(), &text);
        let machine = session.machine_mut();
        machine.record();
        let mut checker = Checker::new(machine.card(), machine.now());
        for colour in 32..62 {
            session.run_frame();
            let machine = session.machine_mut();
            machine.write(site, VRAM + 32_000, Width::Byte, colour);
            checker.push(Arc::new(machine.take_trace()));
        }
        kinds(&checker.report())
    };
    assert_eq!(artefacts(Site::Host), [[], []]);
    assert_eq!(artefacts(Site::Script(99))[0], [Kind::Tear; 2]);
}

#[test]
fn a_wide_screen_that_scrolls_is_not_flipping() {
    let report = report(|pc| {
        pc.set_mode(Mode::Y);
        pc.out_indexed(0x3D4, 0x13, 80);
        for row in 0..200_u16 {
            let [high, low] = (row * 160).to_be_bytes();
            pc.wait_display();
            pc.out_indexed(0x3D4, 0x0C, high);
            pc.out_indexed(0x3D4, 0x0D, low);
            pc.wait_retrace();
            pc.fill(VRAM + u32::from(row + 100) * 160, 80, 14, Width::Word);
        }
    });
    assert!(report.is_clean() && report.evidence == Evidence::RetraceWaits, "{report:#?}");
}
