use glam::DVec3;
use proptest::prelude::*;
use retrace_scene::schema::{Field, Kind, Quantity, Record, Value};
use retrace_scene::{Precision, Scene, SceneFile, UnpackError, World};
use retrace_space::{Camera, Lens, View};

use crate::made_up::{anything, rubble};
use crate::{cases, scene};

/// These two files are version 1 of each form, and must never change.
const TEXT_SAMPLE: &str = include_str!("samples/version-1.toml");
const PACKED_SAMPLE: &[u8] = include_bytes!("samples/version-1.rsc");

fn read(text: impl AsRef<[u8]>) -> Scene {
    SceneFile::decode("x.toml", text.as_ref()).unwrap().scene
}

/// Packs and unpacks a scene, and gives everything its old name back.
fn repacked(scene: &Scene, precision: Precision) -> Scene {
    let (mut unpacked, read) = Scene::unpack(&scene.pack(precision).unwrap()).unwrap();
    assert_eq!(read, precision);
    for kind in Kind::ALL {
        scene.names(kind).iter().enumerate().for_each(|(at, name)| unpacked.rename(kind, at, name));
    }
    unpacked
}

/// Moves every real number of some fields into `numbers`, leaving zeros.
fn take_numbers(fields: Vec<Field<'_>>, numbers: &mut Vec<(f32, Option<Quantity>)>) {
    for field in fields {
        let mut take = |values: &mut [f32], quantity| {
            numbers.extend(values.iter_mut().map(|value| (std::mem::take(value), quantity)));
        };
        match field.value {
            Value::Number(number, _) => take(std::slice::from_mut(number), None),
            Value::Pair(pair) => take(pair.as_mut(), None),
            Value::Vector(vector, of) | Value::Channel(Some(vector), of) => {
                take(vector.as_mut(), Some(of))
            }
            Value::Points(points) => {
                points.iter_mut().for_each(|point| take(point.as_mut(), Some(Quantity::Length)))
            }
            Value::Choice(choice) => take_numbers(choice.parameters(), numbers),
            Value::Inline(record) | Value::Table(record) => take_numbers(record.fields(), numbers),
            Value::List(list, _) => {
                list.items().into_iter().for_each(|it| take_numbers(it.fields(), numbers))
            }
            _ => {}
        }
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn text_round_trips_exactly(seed: u64) {
        let scene = anything(seed);
        prop_assert_eq!(read(scene.to_toml()), scene);
    }

    #[test]
    fn packing_round_trips_within_the_stated_error(seed: u64, precision in prop::sample::select(&Precision::ALL)) {
        let mut scene = anything(seed);
        let mut unpacked = repacked(&scene, precision);
        prop_assert_eq!(&repacked(&unpacked, precision), &unpacked, "packing again loses no more");
        let (mut before, mut after) = (Vec::new(), Vec::new());
        take_numbers(scene.fields(), &mut before);
        take_numbers(unpacked.fields(), &mut after);
        prop_assert_eq!(unpacked, scene);
        for ((before, quantity), (after, _)) in before.into_iter().zip(after) {
            prop_assert!((before - after).abs() <= precision.error(before, quantity), "{before} became {after}");
        }
    }

    #[test]
    fn no_bytes_make_the_unpacker_panic(
        changes in prop::collection::vec((6..PACKED_SAMPLE.len(), 0..8_u8), 1..4),
        tail in prop::collection::vec(any::<u8>(), 0..200),
    ) {
        let mut changed = PACKED_SAMPLE.to_vec();
        changes.into_iter().for_each(|(byte, bit)| changed[byte] ^= 1 << bit);
        for bytes in [changed, [&PACKED_SAMPLE[..6], &tail].concat(), tail] {
            if let Ok((scene, _)) = Scene::unpack(&bytes) {
                prop_assert_eq!(read(scene.to_toml()).objects, scene.objects);
            }
        }
    }
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    for length in 0..PACKED_SAMPLE.len() {
        assert_eq!(Scene::unpack(&PACKED_SAMPLE[..length]), Err(UnpackError::Truncated(length)));
    }
    assert!(matches!(
        Scene::unpack(&[PACKED_SAMPLE, &[0]].concat()),
        Err(UnpackError::Damaged { .. })
    ));
}

#[test]
fn version_1_of_both_forms_still_reads_and_builds_the_same() {
    let scene = read(TEXT_SAMPLE);
    assert_eq!(scene.pack(Precision::Bytes24).unwrap(), PACKED_SAMPLE);
    for scene in [scene, Scene::unpack(PACKED_SAMPLE).unwrap().0] {
        let world = World::build(&scene).unwrap();
        let solids = world.shown().flat_map(|object| world.surfaces(object, 1.0));
        // As first built. The sum is negative because the land is an open sheet below the origin.
        crate::assert_near(solids.map(|solid| solid.volume()).sum(), -44.970, 0.005);
    }
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let mut packed = PACKED_SAMPLE.to_vec();
    packed[4] = 7;
    for (name, bytes) in [("x.rsc", &packed[..]), ("x.toml", b"version = 7\nwormholes = 2")] {
        let message = SceneFile::decode(name, bytes).unwrap_err().to_string();
        assert!(
            message.contains("format version 7, and this Retrace reads up to version 1"),
            "{message}"
        );
    }
}

#[test]
fn text_as_people_save_and_type_it_reads_the_same() {
    let utf16 = format!("\u{FEFF}{TEXT_SAMPLE}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    let retyped =
        TEXT_SAMPLE.replace("colour", "Color").replace("shape = \"sphere\"", "SHAPE = 'Sphere'");
    for text in [
        format!("\u{FEFF}{}", TEXT_SAMPLE.replace('\n', "\r\n")).into_bytes(),
        utf16,
        retyped.into(),
    ] {
        assert_eq!(read(text), read(TEXT_SAMPLE));
    }
}

#[test]
fn saving_keeps_comments_with_what_they_describe() {
    let old = "# My scene\nversion = 1\n\n# The floor\n[[objects]]\nname = 'floor'\nscale = 9 # big\n\n\
               # Gone soon\n[[objects]]\nname = 'not # a comment'\n";
    let mut scene = read(old);
    scene.objects.pop();
    scene.objects.insert(0, crate::scene("\nobjects = [{ name = 'new' }]").objects.remove(0));
    let expected = "# My scene\nversion = 1\n\n[[objects]]\nname = \"new\"\nshape = \"box\"\n\n# The floor\n\
                    [[objects]]\nname = \"floor\"\nshape = \"box\"\n# big\nscale = 9\n# Gone soon\n";
    assert_eq!(scene.to_toml_keeping_comments(old), expected);
}

#[test]
fn a_transform_never_takes_more_than_its_precision_is_named_for() {
    let plain = scene(&format!("\nobjects = [{}]", "{},".repeat(200)));
    let mut placed = plain.clone();
    for (object, from) in placed.objects.iter_mut().zip(rubble(1, 200, 1e5).objects) {
        object.transform = from.transform;
    }
    for precision in Precision::ALL {
        let cost = placed.packed_sizes(precision).total - plain.packed_sizes(precision).total;
        assert!(cost <= 200 * precision as usize, "{cost} bytes at {precision}");
    }
}

#[test]
fn placed_objects_take_under_30_bytes_and_move_by_under_a_pixel() {
    for (seed, count, reach) in [(1, 200, 10.0), (2, 300, 50.0), (3, 1000, 100.0)] {
        let scene = rubble(seed, count, reach);
        assert!(scene.pack(Precision::Bytes24).unwrap().len() <= 30 * count);
        let [exact, packed] =
            [&scene, &repacked(&scene, Precision::Bytes24)].map(|it| World::build(it).unwrap());
        let mut worst = 0.0;
        for object in 0..count {
            // Each object is seen from so near that it fills the picture.
            let lens = Lens::default();
            let camera = Camera::framing(
                &exact.bounds(object, 0.0).unwrap(),
                DVec3::new(1.0, 2.0, -1.0),
                &lens,
            );
            let view = View::new(&camera, &lens, 320, 240);
            let pixel = |point: &glam::Vec3| view.project(point.as_dvec3()).unwrap().pixel;
            let [exact, packed] =
                [&exact, &packed].map(|world| world.surfaces(object, 0.0).remove(0));
            let moves = exact
                .positions
                .iter()
                .zip(&packed.positions)
                .map(|(a, b)| pixel(a).distance(pixel(b)));
            worst = moves.fold(worst, f64::max);
        }
        println!("{count} objects within {reach} units: {worst:.2} pixels at most");
        assert!(worst < 1.0);
    }
}
