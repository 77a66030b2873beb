//! The 2D demos: what they show, and how they answer their settings, keys and files.

use std::hash::{DefaultHasher, Hash, Hasher};

use retrace_assets::Picture;
use retrace_demos::{Setup, entries, find};
use retrace_dos::{Nanos, Session};
use retrace_lab::Kind;
use retrace_machine::{InputScript, Status};

fn start_with(name: &str, setup: &Setup) -> Session {
    let entry = find(name).unwrap();
    Session::new(entry.config(), Box::new(entry.start(setup).unwrap()))
}

fn start(name: &str) -> Session {
    start_with(name, &Setup::default())
}

fn setting(name: &str, value: &str) -> Setup {
    Setup { settings: [(name.into(), value.into())].into(), file: None }
}

fn pressing(name: &str, keys: &str) -> Session {
    start(name).with_input(InputScript::keys(keys).unwrap())
}

/// A hash of some of the scanlines of the frame that is `frames` on.
fn look(session: &mut Session, frames: u64, scanlines: std::ops::Range<usize>) -> u64 {
    let (frame, mut hasher) = (session.run_frames(frames), DefaultHasher::new());
    let bytes = 4 * frame.width;
    frame.rgba()[scanlines.start * bytes..scanlines.end * bytes].hash(&mut hasher);
    hasher.finish()
}

/// The different pictures that a sprite technique shows between its title and its meter.
fn film(technique: &str, first: u64, frames: usize) -> Vec<u64> {
    let mut session = start(&format!("sprites:{technique}"));
    session.run_frames(first);
    let mut pictures: Vec<u64> = (0..frames).map(|_| look(&mut session, 1, 24..376)).collect();
    pictures.dedup();
    pictures
}

#[test]
fn the_clean_techniques_show_the_same_pictures_in_the_same_order() {
    let reference = film("page-flip", 3, 70);
    for technique in
        ["in-retrace", "trail-beam", "back-buffer", "triple-buffer", "compiled", "pre-shifted"]
    {
        let shown = film(technique, 25, 30);
        assert!(shown.len() >= 15, "{technique}");
        assert!(reference.windows(shown.len()).any(|run| run == shown), "{technique}");
    }
}

#[test]
fn the_others_show_them_too_when_the_beam_is_elsewhere() {
    let (masked, xor) = (film("page-flip", 3, 70), film("xor-one-pass", 3, 70));
    for (technique, reference) in
        [("erase-redraw", &masked), ("scratch-pad", &masked), ("one-pass", &masked), ("xor", &xor)]
    {
        let shown = film(technique, 15, 50);
        let whole = shown.iter().filter(|picture| reference.contains(picture)).count();
        assert!((2..shown.len()).contains(&whole), "{technique}: {whole} of {}", shown.len());
    }
}

fn flickers(name: &str, sprites: &str) -> bool {
    let report = retrace_lab::check(&mut start_with(name, &setting("sprites", sprites)), 60);
    report.artefacts.iter().any(|finding| finding.kind == Kind::Flicker)
}

#[test]
fn stored_sprites_flicker_only_when_they_overlap() {
    assert_eq!([flickers("sprites:store", "1"), flickers("sprites:store", "30")], [false, true]);
}

#[test]
fn the_retrace_is_too_short_for_as_many_sprites_as_trailing_the_beam_allows() {
    assert_eq!(
        [flickers("sprites:in-retrace", "16"), flickers("sprites:trail-beam", "16")],
        [true, false]
    );
}

#[test]
fn a_seed_decides_the_picture() {
    for name in ["maze", "terrain", "hex", "random", "cavern"] {
        let seeded = |seed| look(&mut start_with(name, &setting("seed", seed)), 40, 0..400);
        let first = seeded("1");
        assert_eq!(first, seeded("1"), "{name}");
        assert_ne!(first, seeded("2"), "{name}");
    }
}

#[test]
fn escape_ends_each_demo_in_text_mode() {
    for entry in entries().filter(|entry| entry.group == "2D") {
        let mut session = pressing(&entry.name(), "2:Esc");
        assert_eq!(session.run_frames(30).width, 720, "{}", entry.name());
        assert_eq!(*session.status(), Status::Exited(0));
    }
}

#[test]
fn keys_change_the_picture() {
    let uses = [
        ("sprites", "20:Up"),
        ("collide", "20-30:Left"),
        ("maze", "20:Space"),
        ("terrain:map", "20-30:Up"),
        ("terrain", "20-30:Left"),
        ("hex", "20-40:Down"),
        ("cavern", "20-30:Up"),
    ];
    for (name, keys) in uses {
        assert_ne!(
            look(&mut pressing(name, keys), 45, 0..370),
            look(&mut start(name), 45, 0..370),
            "{name}"
        );
    }
}

#[test]
fn the_saucer_goes_to_the_hexagon_that_is_clicked_and_stays() {
    let settled = |mouse| {
        let mut session = start("hex").with_input(InputScript::mouse(mouse).unwrap());
        let picture = look(&mut session, 400, 0..480);
        assert_eq!(picture, look(&mut session, 20, 0..480));
        picture
    };
    assert_ne!(settled("30:200x120"), settled("30:200x120,40-44:left"));
}

#[test]
fn the_game_can_be_lost_and_started_again() {
    let message = |session: &mut Session, frames| look(session, frames, 426..442);
    let mut session = pressing("cavern", "20:Enter,21-500:Up,520:Enter");
    let [waiting, playing, lost, again] =
        [19, 30, 450, 30].map(|frames| message(&mut session, frames));
    assert!(waiting != playing && lost != playing && lost != waiting);
    assert_eq!(again, playing);
}

#[test]
fn the_game_earns_not_even_a_note_while_it_is_played() {
    let mut session = pressing("cavern", "20:Enter,30-400:Space,60-90:Right,200-300:Down");
    let report = retrace_lab::check(&mut session, 400);
    assert!(report.pictures > 380);
    assert_eq!((report.artefacts.len(), report.mistakes.len(), report.notes.len()), (0, 0, 0));
}

#[test]
fn the_tracker_is_heard_and_looks_the_same_either_way() {
    let mut heard = start("tracker");
    heard.machine_mut().chipset.sound.listen(Nanos::ZERO);
    assert_eq!(look(&mut heard, 60, 0..480), look(&mut start("tracker"), 60, 0..480));
    let now = heard.machine().now();
    let samples = heard.machine_mut().chipset.sound.take(now);
    assert!(
        samples[20_000..].chunks(2000).all(|part| part.iter().any(|[left, _]| left.abs() > 500))
    );
}

/// Opens a file of these contents in `view`.
fn view(name: &str, contents: &[u8]) -> Result<Session, String> {
    let folder = tempfile::tempdir().unwrap();
    let setup = Setup { file: Some(folder.path().join(name)), ..Setup::default() };
    std::fs::write(folder.path().join(name), contents).unwrap();
    let entry = find("view").unwrap();
    let guest = entry.start(&setup).map_err(|error| error.to_string())?;
    Ok(Session::new(entry.config(), Box::new(guest)))
}

/// A BMP whose left half is red and whose right half is blue.
fn flag(width: u32, height: u32) -> Vec<u8> {
    let header = [0, 0, 62, 40, width, height, 8 << 16 | 1, 0, 0, 0, 0, 0, 0, 0xFF_0000, 0xFF];
    let pixels = (0..width * height).map(|n| u8::from(n % width >= width / 2));
    b"BM"
        .iter()
        .copied()
        .chain(header.into_iter().flat_map(u32::to_le_bytes))
        .chain(pixels)
        .collect()
}

#[test]
fn a_small_picture_is_shown_exactly_in_the_middle() {
    let picture = Picture::decode(retrace_roms::art::TOYS).unwrap();
    let mut session = view("TOYS.PCX", retrace_roms::art::TOYS).unwrap();
    let frame = session.run_frames(10);
    for (n, colour) in picture.colours().enumerate() {
        assert_eq!(frame.rgb(2 * (64 + n % 192), 2 * (88 + n / 192)), colour);
    }
}

#[test]
fn a_picture_gets_the_mode_that_suits_it() {
    let sizes = [
        ((320, 200), (640, 400)),
        ((320, 240), (640, 480)),
        ((256, 256), (512, 512)),
        ((1024, 768), (720, 480)),
    ];
    for ((width, height), dots) in sizes {
        let mut session = view("flag.bmp", &flag(width, height)).unwrap();
        let frame = session.run_frames(15);
        assert_eq!((frame.width, frame.height), dots);
        assert_eq!(
            [frame.rgb(0, 0), frame.rgb(dots.0 - 1, dots.1 - 1)],
            [[255, 0, 0], [0, 0, 255]]
        );
    }
}

#[test]
fn a_large_picture_can_be_scrolled_at_its_actual_size() {
    let keys = InputScript::keys("10:Space,20-90:Right").unwrap();
    let mut session = view("flag.bmp", &flag(1024, 768)).unwrap().with_input(keys);
    assert_eq!(session.run_frames(19).rgb(0, 0), [255, 0, 0]);
    assert_eq!(session.run_frames(70).rgb(0, 0), [0, 0, 255]);
}

#[test]
fn a_palette_is_shown_as_swatches_and_a_bad_file_is_named() {
    let mut session = view("two.GPL", b"GIMP Palette\n0 0 0\n0 255 0\n").unwrap();
    assert_eq!(session.run_frames(10).rgb(60, 200), [0, 255, 0]);
    let error = view("cut.bmp", &flag(64, 64)[..999]).err().unwrap();
    assert!(error.contains("cut.bmp: this BMP file is cut short in its pixels"), "{error}");
}
