//! The laws of the ports: what reads back, and what is ignored.

use proptest::prelude::*;
use retrace_vga::{Card, Config, Nanos, Register, reg};

use crate::modes::*;
use crate::seeded;

/// A card whose clock stands still.
struct Ports(Card);

impl Ports {
    fn in_mode_13() -> Self {
        Self(card_in(&MODE_13, Config::default()))
    }

    fn outp(&mut self, port: u16, bytes: &[u8]) -> &mut Self {
        bytes.iter().for_each(|&byte| self.0.write_port(Nanos::ZERO, port, byte, &mut ()));
        self
    }

    fn inp(&mut self, port: u16) -> u8 {
        self.0.read_port(Nanos::ZERO, port, &mut ())
    }

    /// Writes the register behind an index port and reads it back.
    fn echo(&mut self, index_port: u16, index: u8, value: u8) -> u8 {
        for (port, byte) in indexed(index_port, index, value) {
            self.outp(port, &[byte]);
        }
        self.inp(index_port + 1)
    }

    fn colour(&self, entry: u8) -> [u8; 3] {
        self.0.dac().entries[usize::from(entry)]
    }
}

fn levels() -> impl Strategy<Value = [u8; 3]> {
    [0..64_u8, 0..64_u8, 0..64_u8]
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn registers_read_back_the_bits_that_exist(value: u8) {
        let attribute = [&[0x3F; 16][..], &[0xEF, 0xFF, 0x3F, 0x0F, 0x0F]].concat();
        let mut crtc = [0xFF; 25];
        (crtc[0x08], crtc[0x0A], crtc[0x0B], crtc[0x14], crtc[0x17]) = (0x7F, 0x3F, 0x7F, 0x7F, 0xEF);
        let mut ports = Ports::in_mode_13();
        ports.echo(0x3D4, 0x11, 0);
        for (index_port, indices, masks) in [
            (0x3C4, 8, &[0x03, 0x3D, 0x0F, 0x3F, 0x0E][..]),
            (0x3CE, 16, &[0x0F, 0x0F, 0x0F, 0x1F, 0x03, 0x7B, 0x0F, 0x0F, 0xFF]),
            (0x3D4, 256, &crtc),
            (0x3C0, 32, &attribute),
        ] {
            ports.inp(0x3DA);
            for index in 0..indices {
                let mask = masks.get(index).unwrap_or(&0);
                prop_assert_eq!(ports.echo(index_port, index as u8, value), value & mask);
            }
        }
        prop_assert_eq!(ports.outp(0x3C2, &[value]).inp(0x3CC), value & 0xEF);
    }

    #[test]
    fn protect_guards_crtc_0_to_7_except_line_compare(index in 0..0x11_u8, value in 0..0x40_u8) {
        let before = MODE_13.crtc[usize::from(index)];
        let expected = match index {
            0..7 => before,
            7 => before & 0xEF | value & 0x10,
            _ => value,
        };
        prop_assert_eq!(Ports::in_mode_13().echo(0x3D4, index, value), expected);
    }

    #[test]
    fn only_writes_toggle_the_flip_flop_and_only_status_resets_it(
        accesses in prop::collection::vec(prop::sample::select(&[0, 0, 0x3C0, 0x3C1, 0x3BA, 0x3DA][..]), 0..20),
    ) {
        let (mut ports, mut data_next) = (Ports::in_mode_13(), true);
        for port in accesses {
            if port == 0 {
                ports.outp(0x3C0, &[0x31]);
            } else {
                ports.inp(port);
            }
            data_next = port != 0x3DA && data_next != (port == 0);
            prop_assert_eq!(ports.0.indices().attribute_data_next, data_next);
        }
    }

    #[test]
    fn the_palette_is_locked_while_the_picture_is_on(index in 0..16_u8, value in 0..64_u8) {
        let mut ports = Ports::in_mode_13();
        ports.inp(0x3DA);
        prop_assert_eq!(ports.echo(0x3C0, index | 0x20, value), index);
        prop_assert_eq!(ports.echo(0x3C0, index, value), value);
    }

    #[test]
    fn colours_stream_in_and_out_across_the_wrap(
        first in 240..=255_u8,
        colours in prop::collection::vec(any::<[u8; 3]>(), 0..30),
    ) {
        let mut ports = Ports::in_mode_13();
        ports.outp(0x3C8, &[first]).outp(0x3C9, colours.as_flattened());
        prop_assert_eq!(ports.inp(0x3C8), first.wrapping_add(colours.len() as u8));
        prop_assert_eq!(ports.inp(0x3C7), 0);
        prop_assert_eq!(ports.outp(0x3C7, &[first]).inp(0x3C7), 3);
        for level in colours.as_flattened() {
            prop_assert_eq!(ports.inp(0x3C9), level & 0x3F);
        }
    }

    #[test]
    fn a_partial_colour_is_lost(entry: u8, colour in levels(), sent in 1..3_usize) {
        let mut ports = Ports::in_mode_13();
        let before = ports.colour(entry);
        ports.outp(0x3C8, &[entry]).outp(0x3C9, &[63, 63][..sent]).outp(0x3C8, &[entry]);
        prop_assert_eq!(ports.colour(entry), before);
        prop_assert_eq!(ports.outp(0x3C9, &colour).colour(entry), colour);
    }

    #[test]
    fn a_colour_written_after_a_read_address_lands_one_higher(entry: u8, colour in levels()) {
        let mut ports = Ports::in_mode_13();
        let before = ports.colour(entry);
        ports.outp(0x3C7, &[entry]).outp(0x3C9, &colour);
        prop_assert_eq!([entry, entry.wrapping_add(1)].map(|n| ports.colour(n)), [before, colour]);
    }
}

#[test]
fn a_disabled_card_answers_only_its_enable_port() {
    let mut ports = Ports::in_mode_13();
    ports.outp(0x3C3, &[0]).outp(0x3C6, &[0x55]);
    assert_eq!([0x3C3, 0x3CC, 0x3DA].map(|port| ports.inp(port)), [0, 0xFF, 0xFF]);
    assert_eq!(ports.0.decode(0xA_0000), None);
    assert_eq!(ports.outp(0x3C3, &[1]).inp(0x3C6), 0xFF);
}

#[test]
fn every_value_of_every_register_has_a_description() {
    for register in Register::all() {
        assert_eq!(register.unit().register(register.index()), Some(register));
        assert!((0..=255).all(|value| register.describe(value).starts_with(register.name())));
    }
    assert_eq!((reg::OFFSET.name(), reg::OFFSET.index()), ("Offset", 0x13));
}
