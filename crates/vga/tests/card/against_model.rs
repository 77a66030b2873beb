//! Whatever a guest does and whenever it does it, the card scans the dots that the model scans.
//!
//! Scripts are salted with catch-ups and save states, which the model ignores: so the picture does
//! not depend on how time is sliced, and a snapshot loses nothing.

use proptest::prelude::*;
use retrace_vga::{Config, Snow, Speck, port};

use crate::modes::*;
use crate::script::*;
use crate::seeded;
use crate::twins::Twins;

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn drawing_under_the_beam(
        mode in small_modes(),
        config in configs(),
        script in scripts(prop_oneof![5 => waits(), 8 => memory_accesses(), 2 => write_path(), 1 => observations()]),
    ) {
        Twins::new(&mode, config).play(&script);
    }

    #[test]
    fn raster_effects(
        mode in small_modes(),
        config in configs(),
        script in scripts(prop_oneof![7 => waits(), 3 => memory_accesses(), 4 => effects(), 1 => scrolling(), 1 => observations()]),
    ) {
        Twins::new(&mode, config).play(&script);
    }

    #[test]
    fn timing_changed_in_flight(
        mode in small_modes(),
        config in configs(),
        script in scripts(prop_oneof![8 => waits(), 2 => memory_accesses(), 1 => effects(), 2 => retiming(), 2 => observations()]),
    ) {
        Twins::new(&mode, config).play(&script);
    }

    #[test]
    fn any_byte_to_any_port(
        mode in small_modes(),
        config in configs(),
        script in scripts(prop_oneof![3 => waits(), 2 => memory_accesses(), 8 => port_noise(), 1 => observations()]),
    ) {
        Twins::new(&mode, config).play(&script);
    }

    /// With no time passing, this is the write and read modes against the model's single bits.
    #[test]
    fn write_and_read_modes(
        mode in small_modes(),
        script in scripts(prop_oneof![memory_accesses(), write_path()]),
    ) {
        Twins::new(&mode, Config::default()).play(&script);
    }

    /// Accesses a dot or two apart, which meet in one cell while the screen is switched off and on.
    #[test]
    fn accesses_within_one_cell(
        mode in small_modes(),
        snow in prop::sample::select(&Snow::ALL[..]),
        script in scripts(prop_oneof![
            6 => (0..130_u64).prop_map(Action::Wait),
            4 => (0..4, any::<u8>()).prop_map(|(by, byte)| Action::Write(Place::NearBeam(by), byte)),
            2 => (0..16_u8, any::<[u8; 3]>()).prop_map(|(entry, rgb)| Action::Colour(entry, rgb)),
            2 => Just(Action::Toggle(port::SEQUENCER_INDEX, 1, 5)),
            1 => Just(Action::CatchUp),
        ]),
    ) {
        Twins::new(&mode, Config { snow, speck: Speck::Hold, ..Config::default() }).play(&script);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// Most rows come from the monitor's cache here, over a whole period of the cursor and blinking.
    #[test]
    fn few_changes_over_many_frames(
        mode in small_modes(),
        config in configs(),
        blink in any::<bool>(),
        changes in prop::collection::vec(
            (prop_oneof![6 => memory_accesses(), 2 => scrolling(), 1 => effects()], 0..4_000_000_u64),
            24,
        ),
    ) {
        let mut mode = mode;
        mode.attribute[0] ^= u8::from(blink) << 3;
        let script: Vec<Action> =
            changes.into_iter().flat_map(|(change, nanos)| [change, Action::Wait(nanos)]).collect();
        Twins::new(&mode, config).play(&script);
    }
}

#[test]
fn the_standard_modes_at_full_size() {
    for mode in [MODE_03, MODE_04, MODE_12, MODE_13, MODE_X] {
        Twins::new(&mode, Config::default()).play(&[Action::Wait(33_000_000)]);
    }
}

/// The line after the write starts unblanked and the next does not, though they are one row.
#[test]
fn an_unmatched_blank_end_carries_into_the_next_line() {
    let unprotect = Action::Set(port::CRTC_INDEX, 0x11, 0x0E);
    let (end_of_line_1, blank_end_at_37) =
        (Action::Wait(63_400), Action::Set(port::CRTC_INDEX, 3, 5));
    Twins::new(&MODE_13, Config::default()).play(&[
        unprotect,
        end_of_line_1,
        blank_end_at_37,
        Action::Wait(15_000_000),
    ]);
}
