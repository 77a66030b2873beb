//! No register values and no damaged save state can stop the frames.

use proptest::prelude::*;
use retrace_vga::{Card, Config, Monitor, Nanos, Register, Screen, Span, port};

use crate::modes::*;
use crate::script::configs;
use crate::seeded;

/// The slowest clock, the longest line and the most lines.
const LONGEST_FRAME: Nanos = Nanos::from_millis(382);

/// A monitor that also asks each span everything that a debugger can.
struct Inquisitive(Monitor);

impl Screen for Inquisitive {
    fn span(&mut self, span: &Span<'_>) {
        self.0.span(span);
        let read = span.offsets_read();
        assert!(span.fetches().all(|offset| read.contains(&offset.into())));
        let mut index = [0];
        span.dac_indices(0, &mut index);
        if let Some(source) = span.source(span.dots().start) {
            assert_eq!([source.dac_index], index);
            assert!(read.contains(&source.offset.into()));
        }
    }

    fn frame_end(&mut self, card: &Card) {
        self.0.frame_end(card);
    }
}

/// Runs as a host does, from event to event, and checks that a frame of bounded size comes in time.
fn expect_a_frame(card: &mut Card, screen: &mut Inquisitive, mut now: Nanos) -> Nanos {
    let (frame, deadline) = (card.frame(), now + LONGEST_FRAME * 2);
    while card.frame() == frame {
        assert!((now + Nanos(1)..deadline).contains(&card.next_event()));
        now = card.next_event();
        card.read_port(now, port::STATUS, screen);
    }
    let frame = screen.0.frame();
    assert!((1..=260 * 9).contains(&frame.width) && (1..=2050).contains(&frame.height));
    now
}

#[test]
fn a_card_that_was_never_programmed_delivers_a_frame_a_millisecond() {
    let mut card = Card::new(Config::default());
    card.advance(Nanos::from_micros(20_500), &mut Monitor::new());
    assert_eq!(card.frame(), 20);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_registers_deliver_frames(
        config in configs(),
        rounds in prop::collection::vec(
            (prop::collection::vec(prop_oneof![Just(0), Just(0xFF), any::<u8>(), any::<u8>()], 64), 0..900_000_u64),
            2,
        ),
    ) {
        let (mut card, mut screen) = (card_in(&MODE_13, config), Inquisitive(Monitor::whole_raster()));
        let mut now = Nanos::ZERO;
        for (values, wait) in rounds {
            now += Nanos(wait);
            for (register, value) in Register::all().zip(values) {
                // Most random values would only switch the picture off.
                let running = if register == retrace_vga::reg::RESET { 3 } else { 0 };
                card.set_register(now, register, value | running, &mut screen);
            }
            now = expect_a_frame(&mut card, &mut screen, now);
        }
    }

    #[test]
    fn a_damaged_snapshot_is_refused_or_runs(
        damage in prop::collection::vec((any::<bool>(), 0..100_usize, 0..0x80_u8), 1..4),
    ) {
        let (mut card, now) = (card_in(&MODE_03, Config::default()), Nanos(1_234_567));
        card.catch_up(now, &mut ());
        let mut saved = postcard::to_stdvec(&card).unwrap();
        // The planes fill the middle; the registers come before them and the counters after.
        for (from_end, distance, byte) in damage {
            let at = if from_end { saved.len() - 1 - distance } else { distance };
            saved[at] = saved[at] & 0x80 | byte;
        }
        if let Ok(mut card) = postcard::from_bytes::<Card>(&saved) {
            let now = card.line_times().start.max(card.frame_start());
            let mut screen = Inquisitive(Monitor::new());
            card.advance(now, &mut screen);
            expect_a_frame(&mut card, &mut screen, now);
        }
    }
}

#[test]
fn a_snapshot_from_a_later_version_is_refused() {
    let mut saved = postcard::to_stdvec(&Card::new(Config::default())).unwrap();
    assert!(postcard::from_bytes::<Card>(&saved).is_ok());
    saved[0] += 1;
    assert!(postcard::from_bytes::<Card>(&saved).is_err());
}
