//! The BIOS, through its calls and what the card then shows.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retrace_roms::fonts::{FONT_8X8, FONT_8X14, FONT_8X16};

use super::*;
use crate::{Config, Frame, Key};

const GRAPHICS_MODES: [u8; 10] = [4, 5, 6, 0x0D, 0x0E, 0x0F, 0x10, 0x11, 0x12, 0x13];

fn in_mode(mode: u8) -> Box<Machine> {
    let mut machine = Machine::new(Config::default());
    set_mode(&mut machine, Site::Host, mode);
    machine
}

/// Calls with AX, BX, CX and DX. ES is 1000h.
fn call(machine: &mut Machine, [ax, bx, cx, dx]: [u16; 4]) -> Registers {
    let mut cpu = Registers { ax, bx, cx, dx, es: 0x1000, ..Registers::default() };
    int10(machine, Site::Host, &mut cpu);
    cpu
}

fn print(machine: &mut Machine, text: &[u8]) {
    text.iter().for_each(|&character| _ = call(machine, [0x0E00 | u16::from(character), 1, 0, 0]));
}

fn character_at(machine: &mut Machine, position: u16) -> u8 {
    call(machine, [0x0200, 0, 0, position]);
    call(machine, [0x0800, 0, 0, 0]).al()
}

fn shown(machine: &mut Machine) -> Frame {
    (0..3).for_each(|_| machine.take_frame());
    machine.monitor.as_ref().unwrap().frame().clone()
}

#[test]
fn each_mode_has_its_size() {
    let sizes: [(&[u8], _); 7] = [
        (&[0, 1], [360, 400]),
        (&[2, 3, 7], [720, 400]),
        (&[4, 5, 0x0D], [320, 400]),
        (&[6, 0x0E], [640, 400]),
        (&[0x0F, 0x10], [640, 350]),
        (&[0x11, 0x12], [640, 480]),
        (&[0x13], [640, 400]),
    ];
    for (modes, size) in sizes {
        for &mode in modes {
            assert_eq!(shown(&mut in_mode(mode)).displayed, size, "mode {mode:02X}h");
        }
    }
}

#[test]
fn a_character_is_shown_as_its_glyph_in_every_mode() {
    for mode in GRAPHICS_MODES.into_iter().chain([0, 3, 7]) {
        let mut machine = in_mode(mode);
        call(&mut machine, [0x0100, 0, 0x2000, 0]); // No cursor.
        call(&mut machine, [0x0200, 0, 0, 0x0203]);
        call(&mut machine, [0x0900 | 0x9C, if mode == 0x0F { 1 } else { 7 }, 1, 0]);
        let (font, scale, width): (&[u8], _, usize) = match mode {
            0 | 3 | 7 => (FONT_8X16, [1, 1], 9),
            0x0F | 0x10 => (FONT_8X14, [1, 1], 8),
            0x11 | 0x12 => (FONT_8X16, [1, 1], 8),
            _ => (FONT_8X8, [1 + usize::from(mode == 0x13), 2], 8),
        };
        let (frame, height) = (shown(&mut machine), font.len() / 256);
        let lit = |x: usize, y: usize| {
            u8::from(frame.rgb((3 * width + x) * scale[0], (2 * height + y) * scale[1]) != [0; 3])
        };
        let rows: Vec<u8> =
            (0..height).map(|y| (0..8).fold(0, |row, x| row << 1 | lit(x, y))).collect();
        assert_eq!(rows, font[0x9C * height..][..height], "mode {mode:02X}h");
    }
}

#[test]
fn the_teletype_wraps_and_scrolls_in_every_mode() {
    for mode in GRAPHICS_MODES.into_iter().chain([1, 3, 7]) {
        let mut machine = in_mode(mode);
        let (columns, last_row) =
            (call(&mut machine, [0x0F00, 0, 0, 0]).ah(), machine.ram[LAST_ROW as usize]);
        print(&mut machine, b"gone\r\nAx\x08B");
        print(&mut machine, &vec![b'\n'; usize::from(last_row) - 1]);
        print(&mut machine, &vec![b'C'; usize::from(columns) - 1]);
        let last = u16::from(last_row) << 8;
        assert_eq!(call(&mut machine, [0x0300, 0, 0, 0]).dx, last + 1);
        assert_eq!(
            [0, 1, last].map(|position| character_at(&mut machine, position)),
            *b"ABC",
            "mode {mode:02X}h"
        );
        assert!(matches!(character_at(&mut machine, last + 2), 0 | b' '));
    }
}

#[test]
fn a_window_scrolls_down_and_nothing_else_moves() {
    let mut machine = in_mode(3);
    print(&mut machine, b"abc\r\ndef\r\nghi");
    call(&mut machine, [0x0701, 0x1E00, 0x0001, 0x0101]);
    assert_eq!(
        [0, 1, 0x100, 0x101, 0x102, 0x201].map(|position| character_at(&mut machine, position)),
        *b"a dbfh"
    );
    assert_eq!(machine.card().peek(0xB_8003), 0x1E);
}

#[test]
fn a_pixel_is_read_back_and_can_be_toggled() {
    for mode in GRAPHICS_MODES {
        let mut machine = in_mode(mode);
        call(&mut machine, [0x0C01, 0, 13, 7]);
        let around = [(12, 7), (13, 7), (14, 7), (13, 6)];
        assert_eq!(around.map(|(x, y)| call(&mut machine, [0x0D00, 0, x, y]).al()), [0, 1, 0, 0]);
        call(&mut machine, [0x0C81, 0, 13, 7]);
        assert_eq!(
            call(&mut machine, [0x0D00, 0, 13, 7]).al(),
            if mode == 0x13 { 0x81 } else { 0 }
        );
    }
}

#[test]
fn bit_7_of_a_mode_keeps_the_picture() {
    let mut machine = in_mode(0x13);
    call(&mut machine, [0x0C05, 0, 1, 1]);
    call(&mut machine, [0x0093, 0, 0, 0]);
    assert_eq!(
        (machine.card().peek(0xA_0141), call(&mut machine, [0x0F00, 0, 0, 0]).al()),
        (5, 0x93)
    );
    call(&mut machine, [0x0013, 0, 0, 0]);
    assert_eq!(machine.card().peek(0xA_0141), 0);
}

#[test]
fn colours_go_to_the_card_and_come_back() {
    let mut machine = in_mode(0x12);
    machine.ram[0x1_0000..][..6].copy_from_slice(&[1, 2, 3, 63, 0, 0]);
    call(&mut machine, [0x1012, 20, 2, 0]);
    call(&mut machine, [0x1000, 21 << 8, 0, 0]);
    assert_eq!(shown(&mut machine).rgb(0, 0), [255, 0, 0]);
    let read = call(&mut machine, [0x1015, 20, 0, 0]);
    assert_eq!(
        [read.dh(), read.ch(), read.cl(), call(&mut machine, [0x1007, 0, 0, 0]).bh()],
        [1, 2, 3, 21]
    );
    call(&mut machine, [0x101B, 21, 1, 0]);
    call(&mut machine, [0x1017, 21, 1, 0x100]);
    assert_eq!(machine.ram[0x1_0100..][..3], [19; 3]);
}

#[test]
fn the_small_font_gives_50_rows_or_43() {
    for (scanlines, height, last_row) in [(2, 400, 49), (1, 350, 42), (0, 400, 24)] {
        let mut machine = in_mode(3);
        call(&mut machine, [0x1200 | scanlines, 0x30, 0, 0]);
        call(&mut machine, [0x0003, 0, 0, 0]);
        call(&mut machine, [0x1112, 0, 0, 0]);
        let font = call(&mut machine, [0x1130, 0x0300, 0, 0]);
        assert_eq!((shown(&mut machine).height, font.cx, font.dl()), (height, 8, last_row));
        assert_eq!(machine.ram[font.extra(font.bp).linear() as usize..][..2048], *FONT_8X8);
    }
}

#[test]
fn it_says_that_it_is_a_vga_and_has_no_vesa() {
    let mut machine = in_mode(0x10);
    let display = call(&mut machine, [0x1A00, 0, 0, 0]);
    assert_eq!(
        (display.al(), display.bl(), call(&mut machine, [0x1200, 0x10, 0, 0]).bx),
        (0x1A, 8, 3)
    );
    assert_eq!(call(&mut machine, [0x4F00, 0, 0, 0]).ax, 0x4F00);
    assert_eq!(call(&mut machine, [0x1B00, 0, 0, 0]).al(), 0x1B);
    let state = &machine.ram[0x1_0000..];
    assert_eq!(
        [4, 5, 0x22, 0x23, 0x25, 0x27, 0x29, 0x2A, 0x31].map(|at| state[at]),
        [0x10, 80, 25, 14, 8, 16, 2, 1, 3]
    );
}

#[test]
fn the_key_queue_follows_the_shift_keys_and_holds_fifteen() {
    let mut machine = in_mode(3);
    let (a, shift, caps) = (Key::A.code(), Key::SHIFT.code(), Key::CAPS_LOCK.code());
    let right_ctrl = [0xE0, 0x1D, a, 0xE0, 0x9D];
    for code in [a, a | 0x80, shift, a, shift | 0x80, caps, caps, caps | 0x80, a]
        .into_iter()
        .chain(right_ctrl)
        .chain([2; 20])
    {
        keyboard::accept(&mut machine, code);
    }
    let typed: Vec<u8> =
        std::iter::from_fn(|| keyboard::take(&mut machine)).map(|key| key as u8).collect();
    assert_eq!(typed, b"aAA\x0111111111111");
}

#[test]
fn the_tick_count_starts_again_at_midnight() {
    let mut machine = in_mode(3);
    ram::set_bytes(&mut machine.ram[..], TICKS, &(TICKS_PER_DAY - 1).to_le_bytes());
    tick(&mut machine);
    assert_eq!((ticks(&machine), machine.ram[MIDNIGHT as usize]), (0, 1));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0x10), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_call_panics_whatever_the_data_area_holds(
        mode in 0..0x14u8,
        damage in prop::collection::vec((MODE..=MODE_OPTIONS, any::<u8>()), 0..30),
        calls in prop::collection::vec((0..0x1Cu16, prop_oneof![0..0x37u16, 0..256u16], any::<[u16; 3]>()), 1..12),
    ) {
        let mut machine = in_mode(mode);
        damage.into_iter().for_each(|(address, byte)| machine.ram[address as usize] = byte);
        for (function, al, [bx, cx, dx]) in calls {
            let cx = if matches!(function, 0x09 | 0x0A | 0x13) { cx % 20 } else { cx };
            call(&mut machine, [function << 8 | al, bx, cx, dx]);
        }
    }
}
