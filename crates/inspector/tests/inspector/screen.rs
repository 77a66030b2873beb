//! The views of the screen, and pointing at a pixel.

use retrace_inspector::Way::Forward;
use retrace_inspector::{Command, Inspector, Origin, Step, View};
use retrace_machine::{Edit, Site};
use retrace_vga::reg;

use crate::guests::*;

/// The distinct colours of the bar.
fn bar_colours(inspector: &mut Inspector, view: View) -> Vec<[u8; 3]> {
    inspector.view = view;
    let picture = picture(inspector);
    let mut colours: Vec<_> = (300..320).map(|y| picture.rgb(320, y)).collect();
    colours.sort();
    colours.dedup();
    colours
}

#[test]
fn a_paused_frame_is_what_a_plain_run_shows() {
    for guest in ["bar", "flip", "mode 3", "mode 12h"] {
        let mut session = session(&Origin::Named(guest.into()).into()).unwrap();
        assert!(picture(&paused(guest, 17)) == *session.run_frames(18), "{guest}");
    }
}

#[test]
fn this_frame_is_above_the_beam_and_the_last_one_dimmed_below() {
    let mut inspector = paused("bar:clean", 10);
    let last = picture(&inspector).rgb(0, 319);
    while step(&mut inspector, Step::Scanline, Forward).scanline != 310 {}
    let picture = picture(&inspector);
    assert_eq!(picture.rgb(0, 309), if last == BLUE { GREEN } else { BLUE });
    assert_eq!(picture.rgb(0, 311), last.map(|level| level / 2));
}

#[test]
fn a_tear_is_shown_but_is_neither_in_memory_nor_intended() {
    let mut inspector = paused("bar", 10);
    assert_eq!(bar_colours(&mut inspector, View::Shown), [BLUE, GREEN]);
    let in_memory = bar_colours(&mut inspector, View::InMemory);
    assert_eq!(in_memory.len(), 1);
    assert_eq!(bar_colours(&mut inspector, View::Intended), in_memory);
    let is_mark = |colour: &[u8; 3]| colour[0] > 150;
    assert!(bar_colours(&mut inspector, View::Faults).iter().any(is_mark));
    assert!(!bar_colours(&mut paused("bar:clean", 10), View::Faults).iter().any(is_mark));
}

#[test]
fn the_whole_raster_has_the_border() {
    let mut inspector = paused("mode 13h\nin 3DAh\nout 3C0h 0x31 1", 10);
    inspector.apply(Command::WholeRaster);
    let picture = picture(&inspector);
    assert_eq!((picture.width, picture.height), (800, 449));
    assert_eq!([639, 640, 648].map(|dot| picture.rgb(dot, 9)), [[0; 3], BLUE, [0; 3]]);
}

#[test]
fn persistence_mixes_frames_that_alternate() {
    let mut inspector = running("bar:clean");
    inspector.persistence = true;
    play(&mut inspector, 0.5);
    let [_, green, blue] = picture(&inspector).rgb(0, 310);
    assert!((50..120).contains(&green) && (50..120).contains(&blue), "{green}, {blue}");
}

#[test]
fn a_pixel_leads_to_its_address_and_its_last_write() {
    let inspector = paused("bar:clean", 10);
    let run = inspector.run().unwrap();
    let probe = inspector.probe(run, [2 * 7, 2 * 151]).unwrap();
    assert_eq!(probe.address, Some(0xA0000 + 151 * 320 + 7));
    assert_eq!(probe.planes().collect::<Vec<_>>(), [3]);
    let (write, beam) = probe.writer.unwrap();
    assert_eq!(write.site, Site::Script(if probe.source.value == 1 { 6 } else { 11 }));
    assert!(beam.frame == 9 && beam.scanline > 412);

    for (mode, pixel, address) in
        [("mode 3", [9 * 5, 16], 0xB8000 + 170), ("mode 12h", [17, 1], 0xA0000 + 82)]
    {
        let inspector = paused(mode, 10);
        assert_eq!(
            inspector.probe(inspector.run().unwrap(), pixel).unwrap().address,
            Some(address)
        );
    }
}

#[test]
fn an_edit_shows_at_once_and_leaves_the_past_alone() {
    let mut inspector = paused("mode 13h\nfill A000:0000 320 1", 10);
    inspector.edit([Edit::Colour(1, [63, 0, 0]), Edit::Register(reg::LINE_COMPARE, 99)]);
    inspector
        .edit([Edit::Register(reg::OVERFLOW, 0x0F), Edit::Register(reg::MAXIMUM_SCAN_LINE, 1)]);
    assert_eq!(
        [0, 99, 100].map(|y| picture(&inspector).rgb(0, y)),
        [[255, 0, 0], [0; 3], [255, 0, 0]]
    );
    inspector.go_to_frame(10);
    assert_eq!([0, 100].map(|y| picture(&inspector).rgb(0, y)), [BLUE, [0; 3]]);
}
