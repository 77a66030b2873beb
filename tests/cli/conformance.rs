//! The cases in `tests/conformance`, whose README gives the rules.

use std::fs;

use crate::support::{Desk, Picture, assert_all, files, header};

#[test]
fn the_card_does_what_other_emulators_agree_on() {
    assert_all(&files("tests/conformance", "vga"), |case| {
        let desk = Desk::new();
        let outcome =
            desk.run_with(&["render", case.to_str().unwrap(), "--frames", "90", "--out", "x.png"]);
        if outcome.status != 0 {
            return Err(outcome.stderr);
        }
        let reference = case.with_extension("png");
        if !reference.exists() {
            return Ok(());
        }
        let text = fs::read_to_string(case).unwrap();
        let slack = header(&text, "tolerance")
            .map_or(0, |rows| rows.split(' ').next().unwrap().parse().unwrap());
        compare(&Picture::read(&reference), &Picture::read(&desk.path("x.png")), slack)
    });
}

fn compare(expected: &Picture, actual: &Picture, slack: usize) -> Result<(), String> {
    let (width, height) = (expected.width.max(actual.width), expected.height.max(actual.height));
    if [expected, actual].iter().any(|it| width % it.width != 0 || height % it.height != 0) {
        return Err(format!("the picture is {}x{}", actual.width, actual.height));
    }
    let rows = |picture: &Picture| -> Vec<Vec<[u8; 3]>> {
        let pixel = |x, y| {
            picture
                .at(x * picture.width / width, y * picture.height / height)
                .map(|level| level >> 2)
        };
        (0..height).map(|y| (0..width).map(|x| pixel(x, y)).collect()).collect()
    };
    let (reach, actual) = (slack * height / expected.height, rows(actual));
    for (y, row) in rows(expected).iter().enumerate() {
        if !actual[y.saturating_sub(reach)..height.min(y + reach + 1)].contains(row) {
            return Err(format!("scanline {y} differs"));
        }
    }
    Ok(())
}
