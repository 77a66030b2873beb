//! The laws of the raster: its period, its latch points, and the card's predictions of it.

use proptest::prelude::*;
use retrace_vga::port::{NOT_DISPLAYING, VERTICAL_RETRACE};
use retrace_vga::{Card, Config, Monitor, Nanos, PanLatch, Register, StartLatch, reg};

use crate::modes::*;
use crate::script::*;
use crate::seeded;
use crate::twins::Twins;

#[test]
fn mode_13_has_the_published_edges() {
    let timing = card_in(&MODE_13, Config::default()).timing();
    let (across, down) = (timing.horizontal, timing.vertical);
    assert_eq!((across.total, across.displayed), (800, 640));
    assert_eq!((across.blank, across.sync), (Some(81 * 8..99 * 8), Some(84 * 8..96 * 8)));
    assert_eq!((down.total, down.displayed), (449, 400));
    assert_eq!((down.blank, down.sync), (Some(407..442), Some(412..414)));
}

#[test]
fn the_standard_modes_run_at_the_published_rates() {
    for (mode, millihertz) in [
        (MODE_03, 70_087_u32),
        (MODE_04, 70_086),
        (MODE_12, 59_940),
        (MODE_13, 70_086),
        (MODE_X, 59_713),
    ] {
        let mut card = card_in(&mode, Config::default());
        assert_eq!((card.timing().frame_hz() * 1e3).round(), f64::from(millihertz));
        card.advance(Nanos::from_millis(10_000), &mut ());
        assert_eq!(card.frame(), u64::from(millihertz / 100));
    }
}

#[test]
fn display_enable_falls_once_for_each_displayed_line() {
    let (mut card, mut now, mut falls) = (card_in(&MODE_13, Config::default()), Nanos::ZERO, 0);
    while card.frame() == 0 {
        now = card.next_status_change(now, NOT_DISPLAYING);
        card.advance(now, &mut ());
        falls += usize::from(card.status(now) & NOT_DISPLAYING == 0);
    }
    assert_eq!(falls, 400);
}

/// Writes a register in the middle of a scanline of mode 13h, and says in which frame and on which
/// scanline the picture first differs from that of a card left alone.
fn first_seen(config: Config, scanline: usize, register: Register, value: u8) -> (u64, usize) {
    let mut cards = [(); 2].map(|()| (card_in(&MODE_13, config), Monitor::new()));
    let (card, monitor) = &mut cards[0];
    card.set_register(card.timing().time_of_dots(800 * scanline + 400), register, value, monitor);
    (0..3)
        .find_map(|frame| {
            cards.iter_mut().for_each(|(card, monitor)| _ = finish_frame(card, monitor));
            let [changed, alone] = cards.each_ref().map(|(_, monitor)| monitor.frame());
            (0..400).find(|&y| changed.row(y) != alone.row(y)).map(|y| (frame, y))
        })
        .expect("the write shows within three frames")
}

fn scanlines() -> impl Strategy<Value = usize> {
    prop_oneof![0..449_usize, 410..416_usize]
}

#[test]
fn the_start_address_and_byte_panning_wait_for_their_latch() {
    for (start_latch, line) in [(StartLatch::SyncStart, 412), (StartLatch::SyncEnd, 414)] {
        let config = Config { start_latch, ..Config::default() };
        for (register, value) in [(reg::START_ADDRESS_LOW, 1), (reg::PRESET_ROW_SCAN, 0x20)] {
            let seen = [0, line - 1, line, 448].map(|y| first_seen(config, y, register, value));
            assert_eq!(seen, [(1, 0), (1, 0), (2, 0), (2, 0)]);
        }
    }
}

#[test]
fn pel_panning_waits_for_its_latch() {
    for (pan_latch, expected) in [
        (PanLatch::SyncEnd, [(1, 0), (1, 0), (2, 0), (2, 0)]),
        (PanLatch::FrameStart, [(1, 0); 4]),
        (PanLatch::EachLine, [(0, 101), (1, 0), (1, 0), (1, 0)]),
    ] {
        let config = Config { pan_latch, ..Config::default() };
        assert_eq!(
            [100, 413, 414, 448].map(|y| first_seen(config, y, reg::PEL_PANNING, 2)),
            expected
        );
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn preset_row_scan_waits_for_the_frame_and_offset_for_the_row(y in scanlines()) {
        prop_assert_eq!(first_seen(Config::default(), y, reg::PRESET_ROW_SCAN, 1), (1, 1));
        let next_row = if y < 398 { (0, y / 2 * 2 + 2) } else { (1, 2) };
        prop_assert_eq!(first_seen(Config::default(), y, reg::OFFSET, 41), next_row);
    }

    #[test]
    fn frames_take_the_time_that_the_registers_give_and_never_drift(
        [across, down]: [u8; 2],
        [fast, halved, nine_dots, doubled]: [bool; 4],
    ) {
        let mut mode = Mode { misc: 0x63 | u8::from(fast) << 2, ..MODE_13 };
        mode.sequencer[0] = u8::from(halved) << 3 | u8::from(!nine_dots);
        (mode.crtc[0], mode.crtc[6]) = (across.max(10), down);
        mode.crtc[0x17] |= u8::from(doubled) << 2;
        let characters = (u64::from(across.max(10)) + 5) * (u64::from(down) + 258);
        let dots = characters * (8 + u64::from(nine_dots)) * (1 + u64::from(doubled));
        let hz: u64 = (if fast { 28_322_000 } else { 25_175_000 }) / (1 + u64::from(halved));

        let mut card = card_in(&mode, Config::default());
        prop_assert_eq!(card.timing().frame_period().0, dots * 1_000_000_000 / hz);
        for frame in 1..=20 {
            let end = card.next_event();
            prop_assert_eq!(end.0, (frame * dots * 1_000_000_000).div_ceil(hz));
            card.advance(end - Nanos(1), &mut ());
            prop_assert_eq!(card.frame(), frame - 1);
            card.advance(end, &mut ());
            prop_assert_eq!((card.frame(), card.frame_start()), (frame, end));
        }
    }

    /// With any timing, a prediction is never late.
    #[test]
    fn nothing_changes_before_it_is_predicted_to(
        mode in small_modes(),
        script in prop::collection::vec(prop_oneof![waits(), retiming()], 0..24),
    ) {
        let mut twins = Twins::new(&mode, Config::default());
        for action in &script {
            twins.act(action);
            twins.act(&Action::CatchUp);
            let (card, now) = (&twins.card, twins.now);
            for mask in [NOT_DISPLAYING, VERTICAL_RETRACE] {
                let change = first_change(card, now, |card, now| card.beam_status(now) & mask);
                prop_assert!((now + Nanos(1)..=change).contains(&card.next_status_change(now, mask)));
            }
            let event = first_change(card, now, |card, _| (card.frame(), card.interrupt_line()));
            prop_assert!((now + Nanos(1)..=event).contains(&card.next_event()));
        }
    }

    /// With sane timing, it is exact or the end of the frame.
    #[test]
    fn predictions_are_exact(
        mode in prop::sample::select(&[MODE_03, MODE_04, MODE_12, MODE_13, MODE_X][..]),
        now in (0..40_000_000_u64).prop_map(Nanos),
    ) {
        let mut card = card_in(&mode, Config::default());
        card.advance(now, &mut ());
        let frame_end = first_change(&card, now, |card, _| card.frame());
        for mask in [NOT_DISPLAYING, VERTICAL_RETRACE, NOT_DISPLAYING | VERTICAL_RETRACE] {
            let change = first_change(&card, now, |card, now| card.beam_status(now) & mask);
            prop_assert_eq!(card.next_status_change(now, mask), change.min(frame_end));
        }
        card.set_register(now, reg::VERTICAL_RETRACE_END, mode.crtc[0x11] & 0x0F | 0x10, &mut ());
        let interrupt = first_change(&card, now, |card, _| card.interrupt_line());
        prop_assert_eq!(card.next_event(), interrupt.min(frame_end));
    }

    #[test]
    fn lines_ahead_and_their_previews_are_what_the_beam_then_scans(
        mode in small_modes(),
        now in (0..3_000_000_u64).prop_map(Nanos),
    ) {
        let draw = |span: &retrace_vga::Span<'_>| {
            let mut dots = vec![0; span.dots().len()];
            span.draw(&mut dots);
            dots
        };
        let mut card = card_in(&mode, Config::default());
        card.catch_up(now, &mut ());
        let (mut scanning, rest) = (card.clone(), draw(&card.rest_of_line()));
        for line in card.lines_ahead() {
            scanning.advance(scanning.line_times().end, &mut ());
            prop_assert_eq!(scanning.vertical(), &line);
            prop_assert_eq!(card.preview(line, draw), draw(&scanning.rest_of_line()));
        }
        prop_assert_eq!(usize::from(scanning.vertical().scanline) + 1, card.timing().vertical.total);
        prop_assert_eq!(draw(&card.rest_of_line()), rest);
    }
}

/// The nanosecond at which `look` first changes, found by looking; never, if not within 40 ms.
///
/// What is looked at changes at most once within a line, so each line is bisected.
fn first_change<T: PartialEq>(card: &Card, now: Nanos, look: impl Fn(&Card, Nanos) -> T) -> Nanos {
    let (mut card, first, mut same) = (card.clone(), look(card, now), now);
    while same < now + Nanos::from_millis(40) {
        let end = card.line_times().end;
        let mut differs = end - Nanos(1);
        if look(&card, differs) != first {
            while differs - same > Nanos(1) {
                let middle = Nanos(same.0.midpoint(differs.0));
                *(if look(&card, middle) == first { &mut same } else { &mut differs }) = middle;
            }
            return differs;
        }
        card.advance(end, &mut ());
        if look(&card, end) != first {
            return end;
        }
        same = end;
    }
    Nanos::NEVER
}
