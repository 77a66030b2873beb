//! Mistakes in timing a palette.

use super::*;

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

/// A 24 by 24 portrait at column `x`, in one colour.
fn portrait(pc: &mut Pc, x: u32, colour: u8) {
    (0..24).for_each(|row| pc.fill(VRAM + (90 + row) * 320 + x, 24, colour, Width::Word));
}

#[test]
fn a_small_picture_is_out_of_step_whichever_comes_first() {
    fn portraits<const PALETTE_FIRST: bool>(pc: &mut Pc, wrong: bool) {
        pc.set_mode(0x13);
        for (entry, level) in [(1, 10), (2, 50)].into_iter().cycle() {
            (0..8).for_each(|_| pc.wait_retrace());
            for loads in [PALETTE_FIRST, !PALETTE_FIRST] {
                if loads {
                    pc.set_palette(1, &[[level, 9, 9]; 2]);
                } else {
                    portrait(pc, 100, entry);
                }
                if wrong {
                    pc.wait_retrace();
                }
            }
        }
    }
    assert_rust_twins("palette-out-of-step", portraits::<true>);
    assert_rust_twins("palette-out-of-step", portraits::<false>);
}

#[test]
fn a_moving_sprite_may_flash() {
    for (step, frames_a_flash) in [(1, 1), (1, 7), (4, 5), (12, 6), (16, 6)] {
        let guest = move |pc: &mut Pc| {
            pc.set_mode(0x13);
            for frame in 0_u32.. {
                pc.wait_retrace();
                portrait(pc, frame * step % 288, 0);
                portrait(pc, (frame + 1) * step % 288, 1);
                pc.set_palette(1, &[[10 + 40 * (frame / frames_a_flash % 2) as u8, 9, 9]]);
            }
        };
        assert_eq!(mistakes(rust(Config::default(), guest)), [], "{step} {frames_a_flash}");
    }
}
