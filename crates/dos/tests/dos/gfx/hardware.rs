//! What the library asks of the card, and what the beam then shows.

use retrace_dos::gfx::{BackBuffer, Bitmap, Font, Rect, ShiftedSprite, Video, palette};
use retrace_dos::{Mode, Pc, Profile, Session};
use retrace_machine::{Action, Event, Site};

use super::bench::{run, session};

const WHITE: [u8; 3] = [255; 3];

/// The events from the guest's `done` to its end.
fn trace(main: impl FnOnce(&mut Pc, &mut Video) + 'static) -> Vec<Event> {
    let mut session = session(Profile::Dx386, |pc| {
        let mut video = Video::new(pc, Mode::X);
        pc.done();
        main(pc, &mut video);
    });
    session.machine_mut().record();
    session.run_frames(30);
    let events = session.machine_mut().take_trace().events.into_iter();
    events.skip_while(|event| event.action != Action::Mark(retrace_machine::Mark::Done)).collect()
}

fn map_mask_writes(events: &[Event]) -> usize {
    events.iter().filter(|event| matches!(event.action, Action::Out { port: 0x3C4, .. })).count()
}

/// The one colour of each of the next frames; `None` for a frame with several.
fn plain_frames(session: &mut Session, frames: usize) -> Vec<Option<[u8; 3]>> {
    let plain = |_| {
        let frame = session.run_frames(1);
        frame.pixels.iter().all(|&pixel| pixel == frame.pixels[0]).then(|| frame.rgb(0, 0))
    };
    (0..frames).map(plain).collect()
}

#[test]
fn a_sprite_or_a_line_costs_one_map_mask_write_a_plane() {
    let events = trace(|pc, video| {
        let mut canvas = video.page(240).canvas(pc);
        canvas.put_masked(&Bitmap::from_fn(30, 30, |(x, y)| (x * y % 3) as u8), (5, 5));
        canvas.line((0, 0), (300, 200), 1);
    });
    assert_eq!(map_mask_writes(&events), 8);
}

#[test]
fn a_clear_sets_four_pixels_a_byte() {
    let time = run(|pc| {
        let page = Video::new(pc, Mode::X).page(240);
        let start = pc.now();
        page.canvas(pc).clear(1);
        pc.now() - start
    });
    // 9600 words, at 360 ns outside the displayed area and 480 inside.
    assert!((9600 * 360..9600 * 500).contains(&time.0), "{time:?}");
}

#[test]
fn accesses_are_traced_to_the_guest() {
    let events = trace(|pc, video| {
        video.split(pc, 8);
        let (mut pages, sprite) = (video.pages(3, 100), Font::LARGE.render("x", 1, 0));
        let stored = video.store(pc, &sprite);
        let mut canvas = pages.back().canvas(pc);
        canvas.copy(&stored, stored.bounds(), (4, 4));
        canvas.copy(&stored, stored.bounds(), (5, 4));
        canvas.put_shifted(&mut ShiftedSprite::new(video, &sprite), (9, 9));
        canvas.put_xor(&sprite, (1, 1));
        canvas.fill_pattern(Rect::new(1, 1, 20, 20), &[[1; 4]; 4]);
        canvas.circle((50, 50), 9, 2);
        canvas.flood((50, 50), 3);
        canvas.smooth_line((0, 0), (9, 30), &[1, 2]);
        canvas.text((0, 0), "hi", Font::SMALL, 4);
        pages.flip(pc);
        palette::fade(pc, &palette::BLACK, &[[9; 3]; 256], 1);
    });
    let files: Vec<&str> = events
        .iter()
        .filter_map(|event| match event.site {
            Site::Rust(place) => Some(place.file()),
            _ => None,
        })
        .collect();
    assert!(files.len() > 500);
    assert_eq!(files.iter().find(|&&file| file != file!()), None);
}

#[test]
fn panning_moves_the_page_by_pixels_and_not_the_split() {
    for x in 0..6 {
        let mut session = session(Profile::Dx386, move |pc| {
            let mut video = Video::with_width(pc, Mode::X, 400);
            video.split(pc, 40).canvas(pc).pixel((10, 0), 15);
            let page = video.page(300);
            page.canvas(pc).pixel((10, 50), 15);
            page.show(pc, (x, 20));
        });
        let frame = session.run_frames(15);
        let dots = Rect::new(0, 0, 640, 480).points();
        let lit: Vec<_> =
            dots.filter(|&(x, y)| frame.rgb(x as usize, y as usize) == WHITE).collect();
        let blocks = [Rect::new(2 * (10 - x), 60, 2, 2), Rect::new(20, 400, 2, 2)];
        assert!(lit.into_iter().eq(blocks.into_iter().flat_map(Rect::points)), "panned by {x}");
    }
}

/// How many of 60 frames are new, when each picture takes `millis` more than its clearing.
fn pictures_shown(pages: usize, millis: u32) -> usize {
    let mut session = session(Profile::Dx386, move |pc| {
        let mut pages = Video::new(pc, Mode::Y).pages(pages, 200);
        for colour in (1..16).cycle() {
            pages.back().canvas(pc).clear(colour);
            pc.delay(millis);
            pages.flip(pc);
        }
    });
    session.run_frames(10);
    let frames = plain_frames(&mut session, 60);
    assert!(frames.iter().all(Option::is_some), "a page was drawn on in view");
    frames.chunk_by(Option::eq).count()
}

#[test]
fn a_third_page_keeps_a_late_picture_from_halving_the_rate() {
    assert_eq!([pictures_shown(2, 0), pictures_shown(3, 0)], [60, 60]);
    let [double, triple] = [2, 3].map(|pages| pictures_shown(pages, 13));
    assert!(double <= 31 && triple >= 48, "{double} and {triple}");
}

#[test]
fn a_back_buffer_tears_only_where_the_copy_takes_two_frames() {
    for profile in Profile::ALL {
        let mut session = session(profile, |pc| {
            let mut buffer = BackBuffer::new(pc);
            for colour in (1..16).cycle() {
                buffer.bitmap.canvas(pc).clear(colour);
                buffer.present(pc);
            }
        });
        session.run_frames(30);
        assert_eq!(plain_frames(&mut session, 20).contains(&None), profile == Profile::At286);
    }
}

#[test]
fn a_fade_never_snows_and_ends_on_its_colours() {
    let mut session = session(Profile::At286, |pc| {
        pc.set_mode(Mode::X);
        let colours = std::array::from_fn(|entry| [63 - entry as u8 % 64; 3]);
        palette::fade(pc, &palette::BLACK, &colours, 8);
    });
    session.run_frames(20);
    let frames = plain_frames(&mut session, 30);
    assert!(frames.iter().all(Option::is_some));
    assert_eq!(frames[29], Some(WHITE));
}

#[test]
fn cycling_turns_only_its_range() {
    let mut colours = std::array::from_fn(|entry| [entry as u8; 3]);
    assert_eq!(palette::cycle(&mut colours, 4..=6, -2), [[6; 3], [4; 3], [5; 3]]);
    assert_eq!((colours[3], colours[7]), ([3; 3], [7; 3]));
}
