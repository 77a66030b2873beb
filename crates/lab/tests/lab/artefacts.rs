//! Guests whose verdict is known by construction.

use proptest::prelude::*;
use retrace_dos::{Mode, Pc, VRAM, Width, port};
use retrace_lab::{Cure, Evidence, Kind, Medium, Note, Report, check, check_with_exhibits};
use retrace_machine::{Config, Nanos, Profile, Snow};

use crate::guests::*;

fn kinds(report: &Report) -> Vec<Kind> {
    let mut kinds: Vec<Kind> = report.artefacts.iter().map(|finding| finding.kind).collect();
    kinds.dedup();
    kinds
}

/// The script shows that kind alone, caused by exactly its marked lines.
#[track_caller]
fn assert_shows(kind: Kind, text: &str) -> Report {
    let report = verdict(text);
    assert_eq!(kinds(&report), [kind], "{:#?}", report.artefacts);
    let mut sites: Vec<_> = report.artefacts.iter().map(|finding| finding.site).collect();
    sites.sort_by_key(|site| causes(text).iter().position(|cause| cause == site));
    assert_eq!(sites, causes(text));
    report
}

#[track_caller]
fn assert_clean(text: &str) -> Report {
    let report = verdict(text);
    assert!(
        report.is_clean() && report.notes.is_empty(),
        "{:#?} {:#?}",
        report.artefacts,
        report.notes
    );
    assert!(report.pictures >= 5, "only {} pictures were judged", report.pictures);
    report
}

/// Erases `at` once `line` scanlines have been shown, and redraws it 60 lines later.
fn erase_and_redraw(setup: &str, at: &str, [blank, shape]: [&str; 2], line: usize) -> String {
    let (wait, pause) = (after_line(line), lines_pass(60));
    format!(
        "{setup}\nfill {at} 8 {shape}\ndone\nforever\n{wait}\nfill {at} 8 {blank} # cause\n{pause}\nfill {at} 8 {shape}\ndone\nend"
    )
}

#[test]
fn flicker_is_found_in_every_kind_of_mode() {
    let cases = [
        ("mode 13h", "A000:7D00", ["0", "14"], 200),
        ("mode 12h", "A000:3E80", ["0", "0AAh"], 200),
        ("mode 0Dh", "A000:0FA0", ["0", "0AAh"], 200),
        ("mode 4", "BA00:0FA0", ["0", "1Bh"], 202),
        ("mode 3\noutw 3D4h 200Ah", "B800:0780", ["20h 7", "0DBh 0Eh"], 192),
    ];
    for (setup, at, values, scanline) in cases {
        let report = assert_shows(Kind::Flicker, &erase_and_redraw(setup, at, values, 170));
        assert_eq!(report.artefacts[0].first.beam.scanline, scanline, "{setup}");
        assert_clean(&erase_and_redraw(setup, at, values, 250));
    }
}

#[test]
fn a_scrolled_screen_is_judged_where_its_memory_is_shown() {
    let scrolled = format!("{MODE_Y}\noutw 3D4h 0F0Ch 0A00Dh"); // Down by 50 rows.
    let report =
        assert_shows(Kind::Flicker, &erase_and_redraw(&scrolled, "A000:1F40", ["0", "14"], 70));
    assert_eq!(report.artefacts[0].scanlines, 100..=101);
    assert_clean(&erase_and_redraw(&scrolled, "A000:1F40", ["0", "14"], 170));
}

#[test]
fn the_part_below_a_split_is_judged_there() {
    let split = format!("{MODE_Y}\noutw 3D4h 800Ch 2B18h 0109h"); // Line compare 299.
    let report =
        assert_shows(Kind::Flicker, &erase_and_redraw(&split, "A000:0320", ["0", "14"], 290));
    assert_eq!(report.artefacts[0].scanlines, 320..=321);
    assert_clean(&erase_and_redraw(&split, "A000:0320", ["0", "14"], 5));
}

#[test]
fn a_glyph_that_changes_under_the_beam_tears_the_text() {
    let (wait, open) = (after_line(200), "outw 3C4h 0402h 0604h\noutw 3CEh 0406h");
    let step = |glyph: &str| format!("{wait}\nfill A000:0820 16 {glyph} # cause\ndone");
    let text = format!(
        "mode 3\noutw 3D4h 200Ah\nfill B800:0000 4000 41h 7\n{open}\ndone\nforever\n{}\n{}\nend",
        step("0Fh"),
        step("0F0h")
    );
    assert_shows(Kind::Tear, &text);
}

fn alternate(setup: &str, body: impl Fn(u8) -> String) -> String {
    format!("{setup}\nforever\n{}\n{}\nend", body(4), body(9))
}

#[test]
fn a_tear_is_blamed_on_the_first_write_across_the_beam() {
    let wait = after_line(200);
    let rows = |colour| {
        format!(
            "fill A000:1900 64 {colour}\nfill A000:E100 64 {colour} # cause\nfill A000:F000 64 {colour}"
        )
    };
    let declared = assert_shows(
        Kind::Tear,
        &alternate("mode 13h\ndone", |colour| format!("{wait}\n{}\ndone", rows(colour))),
    );
    let waits = assert_shows(
        Kind::Tear,
        &alternate("mode 13h", |colour| format!("{wait}\n{}", rows(colour))),
    );
    assert_eq!([declared.evidence, waits.evidence], [Evidence::Declared, Evidence::RetraceWaits]);
    assert_eq!(declared.artefacts[0].cure, Cure::DrawInRetrace);
}

#[test]
fn a_guest_that_never_waits_is_judged_by_its_sweeps() {
    let text = alternate("mode 13h", |colour| format!("fill A000:0000 64000 {colour} # cause"));
    assert_eq!(assert_shows(Kind::Tear, &text).evidence, Evidence::Sweeps);
}

#[test]
fn sweeps_are_found_after_a_larger_background() {
    let text = alternate("mode 13h\nfill A000:0000 64000 1", |colour| {
        format!("fill A000:4000 16000 {colour} # cause")
    });
    assert_shows(Kind::Tear, &text);
}

#[test]
fn a_brief_erasure_is_flicker_with_no_boundary_to_go_by() {
    for (erased, drawn) in [(2000, 9000), (0, 0), (5000, 100)] {
        let text = format!(
            "mode 13h\nforever\nfill A000:7D00 3200 0 # cause\ndelay {erased}\nfill A000:7D00 3200 14\ndelay {drawn}\nend"
        );
        let flickers =
            verdict(&text).artefacts.into_iter().filter(|finding| finding.kind == Kind::Flicker);
        assert_eq!(
            flickers.map(|finding| finding.site).collect::<Vec<_>>(),
            causes(&text),
            "{erased} {drawn}"
        );
    }
}

#[test]
fn one_statement_that_toggles_a_shape_unevenly_flickers() {
    let mut session = rust(Profile::Dx386, |pc| {
        pc.set_mode(0x13);
        for (colour, cycles) in [(14, 300_000), (0, 60_000)].into_iter().cycle() {
            pc.fill(VRAM + 32_000, 3200, colour, Width::Word);
            pc.spend(cycles);
        }
    });
    assert!(kinds(&check(&mut session, 60)).contains(&Kind::Flicker));
}

#[test]
fn a_guessed_picture_that_holds_two_updates_does_not_flicker() {
    let mut session = rust(Profile::Dx386, |pc| {
        pc.set_mode(0x13);
        let areas = [(0, 9000), (32_000, 640), (32_000, 640)].into_iter().cycle();
        for ((at, len), colour) in areas.zip((32..232).cycle()) {
            pc.fill(VRAM + at, len, colour, Width::Byte);
            pc.spend(200_000);
        }
    });
    let report = check(&mut session, 60);
    assert!(report.pictures > 10 && !kinds(&report).contains(&Kind::Flicker), "{report:#?}");
}

#[test]
fn scattered_drawing_is_noted_and_not_judged() {
    let mut session = rust(Profile::Dx386, |pc| {
        pc.set_mode(0x13);
        let mut seed = 1_u32;
        loop {
            seed = seed.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
            pc.poke(VRAM + (seed >> 8) % 64_000, (seed >> 24) as u8);
            pc.spend(60);
        }
    });
    let report = check(&mut session, 140);
    assert!(report.is_clean() && report.pictures == 0, "{report:#?}");
}

#[test]
fn a_slow_drawing_is_progressive() {
    let mut session = rust(Profile::Dx386, |pc| {
        pc.set_mode(0x13);
        for pixel in 0..64_000 {
            pc.spend(1000);
            pc.poke(VRAM + pixel, 7);
        }
    });
    let report = check(&mut session, 100);
    assert!(
        report.is_clean() && matches!(report.notes[..], [Note::Progressive { .. }]),
        "{report:#?}"
    );
}

#[test]
fn what_happens_in_one_picture_only_is_a_note() {
    let report =
        verdict(&format!("mode 13h\ndone\n{}\nfill A000:0000 64000 4\ndone", after_line(100)));
    assert!(report.is_clean());
    assert!(matches!(&report.notes[..], [Note::Once(finding)] if finding.kind == Kind::Tear));
}

#[test]
fn a_palette_tears_only_where_its_entries_are_shown_on_both_sides() {
    let fade = |setup: &str| {
        alternate(setup, |level| {
            format!("{}\nout 3C8h 5\nout 3C9h {level} 0 0 # cause\ndone", after_line(200))
        })
    };
    let report = assert_shows(Kind::Tear, &fade("mode 13h\nfill A000:0000 64000 5\ndone"));
    assert_eq!(
        (report.artefacts[0].first.medium, report.artefacts[0].first.beam.scanline),
        (Medium::Palette, 200)
    );
    assert_clean(&fade("mode 13h\nfill A000:0000 16000 5\ndone"));
}

#[test]
fn a_guest_that_only_fades_is_judged_too() {
    let step = |level| format!("{}\nout 3C8h 0\nout 3C9h {level} 0 0 # cause", after_line(200));
    assert_shows(Kind::Tear, &alternate("mode 13h", step));
}

#[test]
fn sweeps_take_over_when_a_guest_stops_waiting() {
    let text = "mode 13h\nuntil 3DAh 8 8\nforever\nfill A000:0000 64000 1\nfill A000:0000 64000 2\nfill A000:0000 64000 3\nend";
    assert_eq!(kinds(&check(&mut script(Config::default(), text), 120)), [Kind::Tear]);
}

#[test]
fn a_wait_that_ends_just_after_an_interrupt_is_a_boundary() {
    let mut session = rust(Profile::Dx386, |pc| {
        pc.set_mode(0x13);
        pc.on_timer(600, |pc| pc.spend(28_000));
        for colour in (32..200).cycle() {
            pc.wait_retrace();
            pc.poke(VRAM + 32_000, colour);
        }
    });
    let report = check(&mut session, 200);
    assert!(report.is_clean() && report.pictures > 50, "{report:#?}");
}

#[test]
fn scrolling_now_and_then_is_not_taken_for_flipping() {
    let mut session = rust(Profile::Dx386, |pc| {
        pc.set_mode(Mode::Y);
        for frame in 0_u32.. {
            pc.wait_retrace();
            pc.fill(VRAM + 8000 + frame % 60, 1, 0, Width::Byte);
            pc.fill(VRAM + 8000 + (frame + 1) % 60, 1, 14, Width::Byte);
            if frame % 3 == 0 {
                pc.out_indexed(port::CRTC_INDEX, 0x0D, frame as u8);
            }
        }
    });
    let report = check(&mut session, 60);
    assert!(report.is_clean() && report.evidence == Evidence::RetraceWaits, "{report:#?}");
}

#[test]
fn the_budget_names_the_line_that_wasted_the_time() {
    let text = "mode 13h\nfill A000:7D00 64 14\ndone\nforever\nuntil 3DAh 8 0\nuntil 3DAh 8 8\n\
                fill A000:7D00 64 0 # cause\ndelay 9000\nfill A000:7D00 64 14\ndone\nend";
    let budget = &assert_shows(Kind::Flicker, text).artefacts[0].budget;
    assert_eq!(
        (budget.spenders[0].site, budget.spenders[0].time),
        (retrace_machine::Site::Script(8), Nanos::from_millis(9))
    );
    // 37 lines from retrace to the top, and 200 more to the shape.
    assert_eq!((budget.took.0 / 100_000, budget.allowed.0 / 100_000), (90, 75));
}

#[test]
fn a_clean_run_knows_its_margin() {
    let text = alternate("mode 13h\ndone", |colour| {
        format!("{}\nfill A000:7D00 8 {colour}\ndone", after_line(150))
    });
    let lines = assert_clean(&text).margin.unwrap().0 / 31_778;
    assert!((49..=50).contains(&lines), "{lines} lines");
}

#[test]
fn an_exhibit_marks_exactly_the_faulty_dots() {
    let text = erase_and_redraw("mode 13h", "A000:7D00", ["0", "14"], 170);
    let report = check_with_exhibits(&mut script(Config::default(), &text), 20);
    let exhibit = report.artefacts[0].exhibit.as_ref().unwrap();
    let faulty: Vec<usize> = (0..)
        .zip(&exhibit.faults)
        .filter(|(_, fault)| fault.is_some())
        .map(|(index, _)| index)
        .collect();
    assert_eq!(
        faulty,
        (200 * 640..200 * 640 + 16).chain(201 * 640..201 * 640 + 16).collect::<Vec<_>>()
    );
    assert_eq!(
        (exhibit.shown.rgb(0, 200), exhibit.intended.rgb(0, 200)),
        ([0, 0, 0], [255, 255, 85])
    );
    assert!(exhibit.writes.len() == 16 && exhibit.writes.iter().all(|write| write.scanline == 200));
}

#[test]
fn snow_needs_no_pictures() {
    let text = "mode 13h\nforever\nout 3C8h 200\nout 3C9h 1 2 3 # cause\ndelay 700\nend";
    let report = check(&mut script(Config::default().with_snow(Snow::Dac), text), 20);
    assert_eq!((kinds(&report), vec![report.artefacts[0].site]), (vec![Kind::Snow], causes(text)));
}

fn any_profile() -> impl Strategy<Value = Profile> {
    prop::sample::select(&Profile::ALL[..])
}

fn wait_lines(pc: &mut Pc, lines: u32) {
    (0..lines).for_each(|_| pc.wait_scanline());
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_guest_that_flips_correctly_is_never_accused(
        profile in any_profile(),
        declares: bool,
        strokes in prop::collection::vec((0..15_000_u32, 1..1000_usize, any::<u8>(), 0..60_000_u32), 1..8),
    ) {
        let mut session = rust(profile, move |pc| {
            pc.set_mode(Mode::Y);
            for picture in 1_u32.. {
                let page = picture % 2 * 0x4000;
                for &(at, len, colour, cycles) in &strokes {
                    pc.fill(VRAM + page + at, len, colour.wrapping_add(picture as u8), Width::Byte);
                    pc.spend(cycles);
                }
                if declares {
                    pc.done();
                }
                pc.wait_display();
                pc.out_indexed(port::CRTC_INDEX, 0x0C, (page >> 8) as u8);
                pc.wait_retrace();
            }
        });
        let report = check(&mut session, 60);
        prop_assert!(report.is_clean() && report.notes.is_empty() && report.pictures >= 4, "{report:#?}");
    }

    #[test]
    fn a_wrong_value_under_the_beam_is_always_blamed_on_its_site(
        profile in any_profile(),
        (x, y) in (0..320_u32, 2..198_u32),
        wrong in 1..16_u8,
        first in 1..5_u32,
    ) {
        let mut session = rust(profile, move |pc| {
            pc.set_mode(0x13);
            pc.done();
            for picture in 0.. {
                pc.wait_retrace();
                pc.poke(VRAM + (y + 1) * 320 + x, 16 + picture as u8);
                wait_lines(pc, 2 * y - 2);
                if picture == first || picture == first + 3 {
                    pc.poke(VRAM + y * 320 + x, wrong);
                }
                wait_lines(pc, 5);
                pc.poke(VRAM + y * 320 + x, 0);
                pc.done();
            }
        });
        let report = check(&mut session, 24);
        let [finding] = &report.artefacts[..] else { panic!("{report:#?}") };
        prop_assert_eq!((finding.kind, finding.pictures), (Kind::Flicker, 2));
        prop_assert_eq!((finding.first.beam.scanline as u32, finding.first.beam.dot as u32), (2 * y, 2 * x));
        let retrace_machine::Site::Rust(place) = finding.site else { panic!("{finding:?}") };
        let line = include_str!("artefacts.rs").lines().nth(place.line() as usize - 1).unwrap();
        prop_assert!(line.ends_with("wrong);"), "{line}");
    }
}
