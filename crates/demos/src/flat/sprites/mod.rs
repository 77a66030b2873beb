//! One scene, animated in every way that 1993 knew.

mod one_page;
mod paged;
mod stage;

use retrace_dos::Pc;

use super::controls::program;
use super::dice::{SEED, seed};
use crate::{Demo, DemoError, Main, Setup, Variant};
use stage::{MOST_SPRITES, Stage};

macro_rules! technique {
    ($name:literal, $animate:path, $about:literal) => {
        Variant::new($name, $about, |setup| start(setup, $name, $animate))
    };
}

pub const DEMO: Demo = Demo {
    name: "sprites",
    about: "One scene of moving sprites, drawn by each of the period's techniques.",
    keys: &[("Up, Down", "more or fewer sprites"), ("Esc", "quit")],
    settings: &[("sprites", "how many there are, from 1 to 999"), SEED],
    variants: &[
        technique!(
            "erase-redraw",
            one_page::erase_redraw,
            "Put the saved background back, then draw: the beam catches the gap."
        )
        .showing(&["flicker"]),
        technique!(
            "put",
            one_page::put,
            "A plain put destroys the background, and nothing brings it back."
        ),
        technique!(
            "xor",
            one_page::xor,
            "XOR a sprite out and in again: nothing to save, but false colours and flicker."
        )
        .showing(&["flicker"])
        .making(&["vram-readback"]),
        technique!(
            "xor-one-pass",
            one_page::xor_one_pass,
            "One XOR of the old and new images together erases and draws at once."
        )
        .showing(&["tear"]),
        technique!(
            "store",
            one_page::store,
            "On a plain background a sprite's border erases it; that fails where two overlap."
        )
        .showing(&["flicker", "tear"]),
        technique!(
            "scratch-pad",
            one_page::scratch_pad,
            "Copy part of the screen to RAM, erase and draw there, and put it back."
        )
        .showing(&["tear"]),
        technique!(
            "one-pass",
            one_page::one_pass,
            "Write only final colours: no flicker, but the beam can split a sprite."
        )
        .showing(&["tear"]),
        technique!(
            "in-retrace",
            one_page::in_retrace,
            "Erase and draw as the beam returns to the top: clean, for a few sprites."
        ),
        technique!(
            "trail-beam",
            one_page::trail_beam,
            "Erase and draw each band of the screen just after the beam has left it."
        ),
        technique!(
            "back-buffer",
            one_page::back_buffer,
            "Draw in RAM and copy the whole screen, timed to miss the beam."
        ),
        technique!(
            "page-flip",
            paged::page_flip,
            "Mend what was drawn two frames ago on the hidden page, draw, and flip."
        ),
        technique!(
            "triple-buffer",
            paged::triple_buffer,
            "With a third page the next picture starts without waiting for the flip."
        ),
        technique!(
            "compiled",
            paged::compiled,
            "Each sprite is unrolled into stores, with no test for transparency."
        ),
        technique!(
            "pre-shifted",
            paged::pre_shifted,
            "Sprites kept in the card in all four alignments go through the latches."
        ),
        technique!(
            "flip-no-wait",
            paged::flip_no_wait,
            "Flip and draw on at once: two pages, and still it flickers."
        )
        .showing(&["flicker"])
        .making(&["flip-not-awaited"]),
    ],
    ..Demo::PLAIN
};

fn start(
    setup: &Setup,
    title: &'static str,
    animate: fn(&mut Pc, &mut Stage),
) -> Result<Main, DemoError> {
    let (count, seed) = (setup.number("sprites", 8, 1..=MOST_SPRITES)?, seed(setup)?);
    program(move |pc| {
        let mut stage = Stage::new(pc, title, count, seed);
        animate(pc, &mut stage);
    })
}
