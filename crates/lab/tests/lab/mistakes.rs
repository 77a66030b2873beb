//! Each rule has a guest that breaks it, and twins that do the same thing properly or on purpose.

use std::collections::BTreeSet;
use std::sync::Arc;

use retrace_dos::{Mode, Nanos, Pc, VRAM};
use retrace_lab::{Checker, Mistake, check};
use retrace_machine::{Action, Config, Event, FarAddress, Mark, Session, Site, Trace};

use crate::guests::{MODE_Y, causes, rust, script};

const WAIT: &str = "until 3DAh 8 0\nuntil 3DAh 8 8";
const SPLIT_AT_300: &str = "outw 3D4h 2C18h 0109h";

fn mistakes(mut session: Session) -> Vec<Mistake> {
    check(&mut session, 120).mistakes
}

fn names(mistakes: &[Mistake]) -> BTreeSet<&str> {
    mistakes.iter().map(|mistake| mistake.name).collect()
}

/// `text` with `wrong` in place of `@` makes that mistake alone, on the lines marked `# cause`.
/// With any of `twins` there, it makes none.
#[track_caller]
fn assert_twins(name: &str, text: &str, wrong: &str, twins: &[&str]) {
    let run = |text: &str| mistakes(script(Config::default(), text));
    let guilty = text.replace('@', wrong);
    let found = run(&guilty);
    assert_eq!(names(&found), [name].into(), "{found:#?}");
    let (mut sites, marked) = (found.iter().map(|mistake| mistake.site), causes(&guilty));
    assert!(found.len() == marked.len() && sites.all(|site| marked.contains(&site)), "{found:#?}");
    for twin in twins {
        assert_eq!(run(&text.replace('@', twin)), [], "{twin}");
    }
}

/// The guest makes that mistake alone when it is told to be wrong, and otherwise none.
#[track_caller]
fn assert_rust_twins(name: &str, guest: fn(&mut Pc, bool)) {
    let run = |wrong: bool| mistakes(rust(Config::default(), move |pc| guest(pc, wrong)));
    assert_eq!(names(&run(true)), [name].into());
    assert_eq!(run(false), []);
}

#[test]
fn retrace_level_wait() {
    let text = "mode 13h\nforever\n@\npoke A000:0000 1\nend";
    let resets_flip_flop = format!("{WAIT}\nin 3DAh\nout 3C0h 31h 0");
    let waits_for_the_end = "until 3DAh 8 8\nuntil 3DAh 8 0";
    assert_twins(
        "retrace-level-wait",
        text,
        "until 3DAh 8 8 # cause",
        &[WAIT, &resets_flip_flop, waits_for_the_end],
    );
}

#[test]
fn wrong_status_bit() {
    let text = "mode 13h\nforever\n@\nfill A000:0000 4000 1\nend";
    let counts_lines = "repeat 9\nuntil 3DAh 1 0\nuntil 3DAh 1 1\nend";
    let trails_the_beam = format!("{WAIT}\nuntil 3DAh 1 0\nuntil 3DAh 1 1");
    assert_twins(
        "wrong-status-bit",
        text,
        "until 3DAh 1 0\nuntil 3DAh 1 1 # cause",
        &[WAIT, counts_lines, &trails_the_beam],
    );
}

#[test]
fn missed_retrace() {
    assert_rust_twins("missed-retrace", |pc, wrong| {
        pc.on_timer(19, move |pc| pc.spend(if wrong { 330_000 } else { 1_000 }));
        pc.wait_until(0x3DA, 8, 8);
        for _ in 0..12 {
            pc.wait_retrace();
        }
    });
}

#[test]
fn frame_overrun() {
    let text = format!("mode 13h\nforever\nrepeat 20\n{WAIT} # cause\nend\n@\nend");
    let work = |millis: u32| format!("repeat {millis}\nfill A000:0000 2100 1\nend");
    let loads_a_level = work(200);
    assert_twins("frame-overrun", &text, &work(18), &[&work(10), &loads_a_level]);
}

#[test]
fn flip_not_awaited() {
    let loop_of = |steps: [&str; 2], pages: &[(&str, &str)]| {
        let page = |(segment, high): &(&str, &str)| {
            let flip = format!("outw 3D4h {high}0Ch # cause");
            format!("fill {segment}:0000 16000 1\n{}", steps.join("\n").replace("flip", &flip))
        };
        pages.iter().map(page).collect::<Vec<_>>().join("\n")
    };
    let (two, three) =
        ([("A400", "40"), ("A000", "00")], [("A400", "40"), ("A800", "80"), ("A000", "00")]);
    let text = format!("{MODE_Y}\nforever\n@\nend");
    assert_twins(
        "flip-not-awaited",
        &text,
        &loop_of([WAIT, "flip"], &two),
        &[&loop_of(["flip", WAIT], &two), &loop_of([WAIT, "flip"], &three)],
    );
}

#[test]
fn a_page_may_be_drawn_on_once_the_beam_has_left_it_for_good() {
    let guest = |pc: &mut Pc| {
        pc.set_mode(Mode::Y);
        for (shown, hidden) in [(0x40, 0), (0, 0x4000)].into_iter().cycle() {
            pc.wait_retrace();
            (0..400).for_each(|_| pc.wait_scanline());
            pc.spend(500);
            pc.out_indexed(0x3D4, 0x0C, shown);
            pc.poke(VRAM + hidden, 1);
        }
    };
    assert_eq!(mistakes(rust(Config::default(), guest)), []);
}

#[test]
fn split_start_address() {
    let text = format!("{MODE_Y}\n@\n{WAIT}");
    let halves_as_they_change =
        format!("outw 3D4h 0FF0Dh\n{WAIT}\nuntil 3DAh 1 0\noutw 3D4h 010Ch 000Dh");
    assert_twins(
        "split-start-address",
        &text,
        &format!("outw 3D4h 3E0Ch\n{WAIT}\noutw 3D4h 800Dh # cause"),
        &[
            "until 3DAh 1 0\noutw 3D4h 3E0Ch 800Dh",
            &format!("outw 3D4h 400Ch\n{WAIT}\noutw 3D4h 000Dh"),
            &halves_as_they_change,
        ],
    );
}

#[test]
fn page_overlap() {
    let text = format!(
        "{MODE_Y}\nforever\npoke A000:F000 1\n@\n{WAIT}\npoke A000:F000 1\noutw 3D4h 000Ch # cause\n{WAIT}\nend"
    );
    assert_twins("page-overlap", &text, "outw 3D4h 100Ch # cause", &[]);
    // 3E80h bytes a page. The last twin shakes the picture by 16 rows.
    assert_twins(
        "page-overlap",
        &text,
        "outw 3D4h 3E0Ch # cause",
        &["outw 3D4h 3F0Ch", "outw 3D4h 050Ch"],
    );
    let text = format!("{MODE_Y}\n{SPLIT_AT_300}\n@\n{WAIT}");
    assert_twins("page-overlap", &text, "outw 3D4h 0E0Ch # cause", &["outw 3D4h 100Ch"]);
}

#[test]
fn scanout_wrap() {
    assert_twins("scanout-wrap", "mode 13h\n@", "outw 3D4h 020Ch # cause", &["outw 3D4h 010Ch"]);
    let text = format!("{MODE_Y}\n@\ndelay 100000");
    assert_twins("scanout-wrap", &text, "outw 3D4h 0C20Ch # cause", &["outw 3D4h 0C10Ch 800Dh"]);
}

/// Scrolls to each column in turn, with the start address or the panning late by a frame.
fn scroll(pc: &mut Pc, columns: impl Iterator<Item = u16>, late: Option<u16>) {
    pc.set_mode(Mode::Y);
    pc.out_indexed(0x3D4, 0x13, 80);
    for x in columns {
        let set_address = |pc: &mut Pc| pc.out_indexed(0x3D4, 0x0D, (x / 4) as u8);
        pc.wait_display();
        if late != Some(0x3D4) {
            set_address(pc);
        }
        pc.wait_retrace();
        set_address(pc);
        if late == Some(0x3C0) {
            pc.wait_display();
        }
        pc.out_block(0x3C0, &[0x33, 2 * (x & 3) as u8]);
    }
}

#[test]
fn pan_out_of_step() {
    assert_rust_twins("pan-out-of-step", |pc, wrong| scroll(pc, 0..99, wrong.then_some(0x3D4)));
    assert_rust_twins("pan-out-of-step", |pc, wrong| {
        scroll(pc, (0..99).rev(), wrong.then_some(0x3C0))
    });
    assert_rust_twins("pan-out-of-step", |pc, wrong| {
        scroll(pc, (0..99).map(|n| 3 * (n / 2)), wrong.then_some(0x3D4))
    });
    let shake = (0..120).map(|n: u16| n.wrapping_mul(n).wrapping_mul(40_503) >> 13);
    assert_eq!(mistakes(rust(Config::default(), |pc| scroll(pc, shake, None))), []);
}

#[test]
fn pan_odd() {
    let pan = |mode: &str, value: u8| format!("mode {mode}\nin 3DAh\nout 3C0h 33h {value} # cause");
    assert_twins("pan-odd", "@", &pan("13h", 3), &[&pan("13h", 6), &pan("12h", 3)]);
    assert_twins("pan-odd", "@", &pan("13h", 8), &[&pan("3", 8)]);
}

#[test]
fn split_pans() {
    let text = format!(
        "{MODE_Y}\noutw 3D4h 400Ch\n{SPLIT_AT_300}\nin 3DAh\n@\nforever\n{WAIT}\nout 3C0h 33h 2 # cause\n{WAIT}\nout 3C0h 33h 0 # cause\nend"
    );
    assert_twins("split-pans", &text, "", &["out 3C0h 30h 61h", "outw 3D4h 0FF18h"]);
}

#[test]
fn line_compare_bits() {
    let text = format!("{MODE_Y}\noutw 3D4h 400Ch\n{WAIT}\n@");
    let parked_below = "outw 3D4h 0A018h 1F07h 0109h";
    assert_twins(
        "line-compare-bits",
        &text,
        "outw 3D4h 2C18h # cause",
        &[SPLIT_AT_300, parked_below],
    );
    assert_twins(
        "line-compare-bits",
        &text,
        "outw 3D4h 0C718h 0109h # cause",
        &["outw 3D4h 0C718h 0109h 0F07h"],
    );
}

#[test]
fn palette_out_of_step() {
    let slide = |page: &str, level: u8| {
        format!(
            "outw 3D4h {page}0Ch\n{WAIT}\n@\nout 3C8h 0\nout 3C9h {level} 9 9 {level} 9 9 # cause\nrepeat 5\n{WAIT}\nend"
        )
    };
    let slides = |second: u8| {
        format!(
            "{MODE_Y}\nfill A400:0000 16000 1\nforever\n{}\n{}\nend",
            slide("40", 10),
            slide("00", second)
        )
    };
    assert_twins(
        "palette-out-of-step",
        &slides(50),
        WAIT,
        &["", &format!("{WAIT}\n{WAIT}\n{WAIT}")],
    );
    let fades = slides(14).replace('@', WAIT);
    assert_eq!(mistakes(script(Config::default(), &fades)), []);
}

#[test]
fn dac_8bit() {
    assert_twins(
        "dac-8bit",
        "mode 13h\nout 3C8h 1\n@",
        "out 3C9h 64 0 0 # cause",
        &["out 3C9h 63 0 0"],
    );
}

#[test]
fn dac_partial() {
    let reads_red = "out 3C7h 1\nin 3C9h";
    assert_twins(
        "dac-partial",
        "mode 13h\nout 3C8h 1\n@\nout 3C8h 2",
        "out 3C9h 1 2 # cause",
        &["out 3C9h 1 2 3", reads_red],
    );
}

#[test]
fn attr_flipflop() {
    let text = "mode 12h\nin 3DAh\nout 3C0h 20h\n@\nout 3C0h 31h # cause\nout 3C0h 21h";
    assert_twins("attr-flipflop", text, "", &["in 3DAh"]);
    let text = "mode 12h\nin 3DAh\nrepeat 2\nout 3C0h 31h # cause\nout 3C0h 22h\nout 3C0h 32h # cause\n@\nend";
    assert_twins("attr-flipflop", text, "in 3C1h", &["in 3C1h\nin 3DAh"]);
}

#[test]
fn attr_screen_off() {
    let text = "mode 12h\nin 3DAh\n@\nfill A000:0000 38400 1";
    let on_purpose = "out 3C0h 0";
    assert_twins(
        "attr-screen-off",
        text,
        "out 3C0h 1 4 # cause",
        &["out 3C0h 1 4\ndelay 200000\nout 3C0h 20h", on_purpose],
    );
}

#[test]
fn crtc_locked() {
    let line_compare_bit = "outw 3D4h 1007h";
    assert_twins(
        "crtc-locked",
        "mode 13h\n@",
        "outw 3D4h 0C006h # cause",
        &["outw 3D4h 0E11h 0C006h", "outw 3D4h 0BF06h", line_compare_bit],
    );
}

#[test]
fn clock_without_reset() {
    let proper = "outw 3C4h 0100h\nout 3C2h 67h\noutw 3C4h 0300h";
    assert_twins(
        "clock-without-reset",
        "mode 13h\n@\nmode 3",
        "out 3C2h 67h # cause",
        &[proper, "out 3C2h 0E3h"],
    );
}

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
fn half_unchained() {
    let text = "mode 13h\n@\nfill A000:0000 65536 0\ndone";
    let slowly = "outw 3C4h 0604h\nfill A000:0000 65536 0\ndelay 200000\noutw 3D4h 0014h 0E317h";
    assert_twins("half-unchained", text, "outw 3C4h 0604h # cause", &[slowly, ""]);
    assert_twins("half-unchained", text, "outw 3C4h 0604h\noutw 3D4h 0014h # cause", &[]);
}

#[test]
fn stale_planes() {
    let text = "@\nmode 13h\noutw 3C4h 0604h # cause\noutw 3D4h 0014h 0E317h";
    assert_twins("stale-planes", text, "mode 12h\nmode 3", &["mode 12h"]);
    let text = format!(
        "mode 13h\noutw 3C4h 0604h # cause\noutw 3D4h 0014h 0E317h\n@\nforever\n{WAIT}\nend"
    );
    assert_twins("stale-planes", &text, "fill A000:0000 15999 0", &["fill A000:0000 16000 0"]);
    assert_twins("stale-planes", &text, "outw 3C4h 0702h\nfill A000:0000 65536 0", &[]);
}

#[test]
fn bad_timing() {
    let text = "mode 13h\noutw 3D4h 0E11h\n@\ndelay 50000";
    let mended = "outw 3D4h 7000h\ndelay 50000\noutw 3D4h 5F00h";
    assert_twins("bad-timing", text, "outw 3D4h 7000h # cause", &["outw 3D4h 6000h", mended]);
    assert_twins("bad-timing", text, "outw 3D4h 0F010h # cause", &["outw 3D4h 0A010h"]);
    assert_twins("bad-timing", text, "outw 3D4h 0F012h # cause", &["outw 3D4h 8012h"]);
}

#[test]
fn no_mode_that_the_library_sets_is_a_mistake_on_any_machine() {
    let tweaked = [
        Mode::Y,
        Mode::X,
        Mode::Unchained320x400,
        Mode::Unchained360x400,
        Mode::Unchained360x480,
        Mode::Unchained256x256,
    ];
    for mode in (0..=7).chain(0x0D..=0x13).map(Mode::Bios).chain(tweaked) {
        for profile in retrace_dos::Profile::ALL {
            assert_eq!(mistakes(rust(profile, move |pc| pc.set_mode(mode))), [], "{mode:?}");
        }
    }
}

#[test]
fn mode_not_restored() {
    let found = |text: &str, site: Site| {
        let mut session = script(Config::default(), text);
        session.run_frames(20);
        let mut checker = Checker::new(session.machine().card(), session.machine().now());
        let time = session.machine().now();
        let events = [Mark::ModeSet(0x13), Mark::Exit(0)].map(|mark| Event {
            time,
            site,
            action: Action::Mark(mark),
        });
        checker.push(Arc::new(Trace {
            events: events.into(),
            bytes: Vec::new(),
            end: time + Nanos(1),
        }));
        checker.report().mistakes
    };
    let program = Site::Code { at: FarAddress::default(), caller: None };
    assert_eq!(names(&found("mode 13h", program)), ["mode-not-restored"].into());
    assert_eq!(found("mode 3", program), []);
    assert_eq!(found("mode 13h", Site::Script(1)), []);
}

#[test]
fn map_mask_zero() {
    let text = format!("{MODE_Y}\n@\npoke A000:0000 1");
    let masked_copy = "outw 3CEh 0008h\noutw 3C4h 0002h\npeek A000:0100";
    assert_twins(
        "map-mask-zero",
        &text,
        "outw 3C4h 1002h # cause",
        &["outw 3C4h 0102h", masked_copy],
    );
    assert_rust_twins("map-mask-zero", |pc, wrong| {
        pc.set_mode(Mode::Y);
        for x in 0..8 {
            pc.out_indexed(0x3C4, 0x02, if wrong { 1 << x } else { x }); // Or a glyph's nibbles.
            pc.poke(VRAM, 1);
        }
    });
}

#[test]
fn wide_latch_copy() {
    use retrace_dos::Width::{Byte, Word};
    assert_rust_twins("wide-latch-copy", |pc, wrong| {
        pc.set_mode(Mode::Y);
        pc.out_indexed(0x3CE, 0x05, 0x41);
        pc.copy(VRAM, VRAM + 0x4000, 80, if wrong { Word } else { Byte });
    });
    assert_rust_twins("wide-latch-copy", |pc, wrong| {
        pc.set_mode(Mode::Y);
        pc.poke_block(VRAM + 0x4000, &[7, 7 + u8::from(wrong)], Byte);
        pc.out_indexed(0x3CE, 0x08, 0x00);
        pc.peek_wide(VRAM + 0x4000, Word);
        pc.poke_wide(VRAM, 0, Word);
    });
}

#[test]
fn stale_latches() {
    let text = "mode 12h\noutw 3CEh 8008h\n@\npoke A000:0000 255 # cause";
    assert_twins("stale-latches", text, "", &["peek A000:0000", "outw 3CEh 0FF08h"]);
}

#[test]
fn write_off_screen() {
    let (stray, reads_it_back) = ("poke A000:FB00 1 # cause", "poke A000:FB00 1\npeek A000:FB00");
    assert_twins(
        "write-off-screen",
        "mode 13h\n@",
        stray,
        &["poke A000:F9FF 1", "fill A000:0000 65536 1", reads_it_back],
    );
    assert_twins(
        "write-off-screen",
        "mode 3\n@",
        "poke A000:0000 65 # cause",
        &["poke B800:0000 65"],
    );
}

#[test]
fn vram_readback() {
    let text = format!("@\nforever\n{WAIT}\ncopy A000:0000 A000:4000 5000 # cause\nend");
    assert_twins("vram-readback", &text, "mode 13h", &[&format!("{MODE_Y}\noutw 3CEh 4105h")]);
}

#[test]
fn a_mistake_is_counted_once_a_site_and_its_sites_are_bounded() {
    let text =
        format!("mode 13h\ndelay 500000\nrepeat 2\n{}end", "out 3C9h 64 64 64\n".repeat(100));
    let found = mistakes(script(Config::default(), &text));
    assert_eq!(found.len(), 16);
    assert_eq!((found[0].site, found[0].count), (Site::Script(4), 6));
    assert!(found[0].frame >= 35);
}

#[test]
fn every_rule_is_tested_here_and_documented() {
    let (tests, manual) =
        (include_str!("mistakes.rs"), include_str!("../../../../docs/mistakes.md"));
    for name in Mistake::NAMES {
        assert!(tests.contains(&format!("fn {}()", name.replace('-', "_"))), "{name}");
        assert!(manual.contains(&format!("| `{name}` |")), "{name}");
    }
}
