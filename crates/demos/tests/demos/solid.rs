//! The 3D demos: how they answer their keys, settings and files.

use std::path::Path;

use retrace_demos::{Setup, find};
use retrace_dos::Session;
use retrace_machine::{InputScript, Status};

fn setup(settings: &[(&str, &str)]) -> Setup {
    Setup {
        settings: settings.iter().map(|&(name, value)| (name.into(), value.into())).collect(),
        file: None,
    }
}

fn opening(path: &Path) -> Setup {
    Setup { file: Some(path.into()), ..Setup::default() }
}

fn session(name: &str, setup: &Setup, input: InputScript) -> Session {
    let entry = find(name).unwrap();
    Session::new(entry.config(), Box::new(entry.start(setup).unwrap())).with_input(input)
}

fn picture(name: &str, setup: &Setup, keys: &str, frames: u64) -> Vec<u8> {
    let input =
        if keys.is_empty() { InputScript::default() } else { InputScript::keys(keys).unwrap() };
    session(name, setup, input).run_frames(frames).rgba().to_vec()
}

fn refusal(name: &str, setup: &Setup) -> String {
    find(name).unwrap().start(setup).err().unwrap().to_string()
}

/// How many dots differ between two pictures.
fn difference(a: &[u8], b: &[u8]) -> usize {
    a.chunks(4).zip(b.chunks(4)).filter(|(a, b)| a != b).count()
}

/// A pyramid of some size, somewhere, with a stray vertex that no face uses.
fn pyramid(size: f64, origin: f64) -> String {
    let corners =
        [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 0.0, 1.0], [0.5, 1.0, 0.5]];
    let lines = corners
        .map(|at| at.map(|at| origin + size * at))
        .map(|[x, y, z]| format!("v {x} {y} {z}\n"));
    lines.concat() + "v 1e9 0 0\nf 1 2 3 4\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n"
}

#[test]
fn each_key_steers_the_walker_another_way() {
    let keys = [
        "W", "S", "A", "D", "R", "Left", "Right", "PageUp", "PageDown", "Q", "E", "W+Shift",
        "W+Left",
    ];
    let mut pictures =
        keys.map(|key| picture("walker", &Setup::default(), &format!("6-12:{key}"), 15)).to_vec();
    pictures.sort();
    pictures.dedup();
    assert_eq!(pictures.len(), keys.len());
}

#[test]
fn a_setting_gives_an_action_other_keys() {
    let fly = |setup: &Setup, key: &str| picture("fly", setup, &format!("6-12:{key}"), 15);
    let (usual, changed) = (Setup::default(), setup(&[("forward", "i, s")]));
    let forward = fly(&usual, "W");
    assert!(difference(&fly(&changed, "I"), &forward) < 100);
    assert!(difference(&fly(&changed, "S"), &forward) < 100);
    assert!(difference(&fly(&changed, "W"), &forward) > 10_000);
    assert!(refusal("fly", &setup(&[("forward", "Warp")])).contains("`forward` cannot be `Warp`"));
}

#[test]
fn the_mouse_looks_only_while_it_is_dragged() {
    let with = |mouse| {
        session("fly", &Setup::default(), InputScript::mouse(mouse).unwrap())
            .run_frames(15)
            .rgba()
            .to_vec()
    };
    let untouched = picture("fly", &Setup::default(), "", 15);
    assert!(with("6-12:+9x0") == untouched);
    assert!(difference(&with("6-12:+9x0,6-12:Left"), &untouched) > 10_000);
}

#[test]
fn a_model_is_framed_alike_whatever_its_size_and_origin() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pyramid.obj");
    let [plain, tiny, far] = [(1.0, 0.0), (1e-7, 0.0), (2.0, 5e8)].map(|(size, origin)| {
        std::fs::write(&path, pyramid(size, origin)).unwrap();
        picture("fly", &opening(&path), "", 10)
    });
    let middle = &plain[4 * (280 * 640 + 320)..][..3];
    assert!(middle[0] > middle[2], "{middle:?} is not the colour of clay");
    assert!(difference(&plain, &tiny) < 100 && difference(&plain, &far) < 100);

    let as_points = picture("voxels", &setup(&[("mesh", path.to_str().unwrap())]), "", 10);
    let middle = &as_points[4 * (280 * 640 + 320)..][..3];
    assert!(middle[0] > middle[2], "{middle:?} is not the colour of clay");
}

#[test]
fn a_single_voxel_fills_the_middle_in_its_own_colour() {
    let words =
        |values: &[u32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
    // Entry 36 of the default palette is pure red.
    let (size, cubes) = (words(&[12, 0, 1, 1, 1]), words(&[8, 0, 1, 36 << 24]));
    let parts: [&[u8]; 8] =
        [b"VOX ", &words(&[150]), b"MAIN", &words(&[0, 44]), b"SIZE", &size, b"XYZI", &cubes];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("one.vox");
    std::fs::write(&path, parts.concat()).unwrap();
    let shown = picture("voxels", &opening(&path), "", 10);
    assert!(matches!(shown[4 * (240 * 640 + 320)..][..3], [64..=255, 0..8, 0..8]));
}

#[test]
fn a_bad_file_is_refused_with_its_name_and_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad.obj");
    std::fs::write(&path, pyramid(f64::NAN, 0.0)).unwrap();
    assert!(refusal("fly", &opening(&path)).contains("bad.obj: line 1: `NaN`"));
    assert!(refusal("voxels", &opening(&path)).contains("bad.obj: this is not a MagicaVoxel"));
}

#[test]
fn the_dungeon_finds_its_gem_and_digs_another_maze() {
    let mut session = session("dungeon", &setup(&[("size", "2")]), InputScript::default());
    let mut score_after = |frames| {
        let frame = session.run_frames(frames);
        let digit = (452..468).flat_map(|y| (92..108).map(move |x| (x, y)));
        digit.map(|(x, y)| frame.rgb(x, y) == frame.rgb(16, 452)).collect::<Vec<_>>()
    };
    let none = score_after(10);
    assert!(none.contains(&true) && score_after(100) == none);
    assert_ne!(score_after(150), none);
}

#[test]
fn escape_ends_each_demo_in_text_mode() {
    for name in ["cube:direct", "cube:page-flip", "solids", "walker", "fly", "dungeon", "voxels"] {
        let mut session = session(name, &Setup::default(), InputScript::keys("8:Escape").unwrap());
        assert_eq!(session.run_frames(16).width, 720, "{name}");
        assert!(!matches!(session.status(), Status::Running), "{name}");
    }
}
