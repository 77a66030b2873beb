//! Mistakes in reading and writing display memory.

use super::*;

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
    use Width::{Byte, Word};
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
fn a_span_may_have_an_empty_right_edge() {
    let text = format!("{MODE_Y}\nfill A000:0000 9 1\noutw 3C4h 0002h # cause\n@");
    assert_twins("map-mask-zero", &text, "poke A000:0050 1", &["poke A000:0009 1"]);
}

#[test]
fn a_sweep_of_the_whole_segment_may_go_in_any_order() {
    fn sweep<const TIMES: u16, const PLUS: u16>(pc: &mut Pc, wrong: bool) {
        pc.set_mode(0x13);
        let mut at = 0_u16;
        for _ in 0..70_000 {
            at = at.wrapping_mul(TIMES).wrapping_add(PLUS);
            // Or it is meant for the bottom ten rows, and is five too low.
            pc.poke(VRAM + if wrong { 62_400 + u32::from(at) % 3136 } else { at.into() }, 1);
        }
    }
    assert_rust_twins("write-off-screen", sweep::<1, 3>);
    assert_rust_twins("write-off-screen", sweep::<85, 85>);
}

#[test]
fn reading_back_while_setting_up_is_not_slow() {
    let reads = "copy A000:0000 A000:4000 5000 # cause";
    let text = format!("mode 13h\n@\n{WAIT}\n{reads}\nend\nforever\n{WAIT}\nend");
    assert_twins("vram-readback", &text, "repeat 50", &["repeat 20"]);
    let text = format!("mode 13h\nforever\n@\n{WAIT}\n{reads}\nend\ndelay 200000\nend");
    assert_twins("vram-readback", &text, "repeat 20", &[]);
}

#[test]
fn waiting_on_a_variable_in_display_memory_is_not_slow() {
    assert_rust_twins("vram-readback", |pc, wrong| {
        pc.set_mode(0x13);
        (0..u32::MAX).for_each(|n| _ = pc.peek(VRAM + u32::from(wrong) * (n % 2)));
    });
}
