//! Mistakes in pages and the start address.

use super::*;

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
