use glam::Vec3;
use proptest::prelude::*;
use retrace_scene::model::{Curve, Modifier, Object, Projection, Shape, Transform};
use retrace_scene::{Image, Scene, Surface};

use crate::{assert_near, cases, last_surface, scene, surface, world};

fn closed_shape() -> impl Strategy<Value = Shape> {
    (0..6, 3..9_u32, 2..5_u32, 0.0..0.8_f32).prop_map(|(kind, segments, rings, share)| match kind {
        0 => Shape::Box { detail: rings - 1 },
        1 => Shape::Sphere { segments, rings },
        2 => Shape::Tube { segments, rings, hole: share },
        3 => Shape::Cone { segments, rings, top: share },
        4 => Shape::named("lathe").unwrap(),
        _ => {
            let profile = Curve::Circle { radius: 0.15, sides: segments };
            Shape::Loft {
                profile,
                path: Curve::Circle { radius: 0.5, sides: 2 + rings },
                taper: 1.0,
            }
        }
    })
}

fn vector(range: std::ops::Range<f32>) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(range).prop_map(Vec3::from)
}

fn transform() -> impl Strategy<Value = Transform> {
    (vector(-0.4..0.4), vector(-180.0..180.0), vector(0.5..1.5))
        .prop_map(|(position, rotation, scale)| Transform { position, rotation, scale })
}

fn other(shape: Shape, transform: Transform) -> Object {
    Object { transform, ..Object::new("other", shape) }
}

fn modifier() -> impl Strategy<Value = Modifier> {
    (0..7, transform()).prop_map(|(kind, transform)| match kind {
        0 => Modifier::Butterfly { levels: 1 },
        1 => Modifier::Linear { levels: 1 },
        2 => Modifier::Blur { passes: 2, amount: 0.5 },
        3 => Modifier::Union { with: "other".into() },
        4 => Modifier::Difference { with: "other".into() },
        5 => Modifier::Intersection { with: "other".into() },
        _ => Modifier::Map {
            texture: "noise".into(),
            projection: Projection::Surface,
            transform,
            inflate: 0.1,
        },
    })
}

/// What is left of an object, which a boolean may have made nothing.
fn modified(other: &Object, object: Object) -> Surface {
    let mut scene: Scene = scene("\ntextures = [{ name = 'noise', layers = [{}] }]");
    scene.objects = vec![other.clone(), object];
    retrace_scene::World::build(&scene).unwrap().surfaces(1, 0.0).pop().unwrap_or_default()
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn closed_surfaces_stay_closed(
        shape in closed_shape(),
        other in (closed_shape(), transform()).prop_map(|(shape, place)| other(shape, place)),
        modifiers in prop::collection::vec(modifier(), 0..4),
    ) {
        let object = Object { modifiers, ..Object::new("", shape) };
        prop_assert!(modified(&other, object).is_closed());
    }

    #[test]
    fn boolean_volumes_add_up(a in closed_shape(), b in closed_shape(), here in transform(), there in transform()) {
        let other = other(b.clone(), there);
        let volume = |modifiers: Vec<Modifier>| {
            modified(&other, Object { modifiers, transform: here, ..Object::new("", a.clone()) }).volume()
        };
        let with = || "other".to_owned();
        let (a, b) = (volume(vec![]), modified(&other, Object { transform: there, ..Object::new("", b) }).volume());
        let common = volume(vec![Modifier::Intersection { with: with() }]);
        assert_near(volume(vec![Modifier::Union { with: with() }]) + common, a + b, 1e-4);
        assert_near(volume(vec![Modifier::Difference { with: with() }]) + common, a, 1e-4);
    }

    #[test]
    fn subdivision_keeps_the_original_vertices(
        shape in prop_oneof![closed_shape(), (1..5_u32, 1..5_u32).prop_map(|(columns, rows)| Shape::Grid { columns, rows })],
        levels in 1..3_u32,
    ) {
        let with = |modifiers| modified(&Object::default(), Object { modifiers, ..Object::new("", shape.clone()) });
        let (plain, linear) = (with(vec![]), with(vec![Modifier::Linear { levels }]));
        for finer in [&linear, &with(vec![Modifier::Butterfly { levels }])] {
            prop_assert_eq!(&finer.positions[..plain.positions.len()], &plain.positions[..]);
            prop_assert_eq!(finer.faces.len(), plain.faces.len() << (2 * levels));
        }
        assert_near(linear.volume(), plain.volume(), 1e-6);
    }
}

/// A bumpy grid, before and after one butterfly.
fn hills(columns: u32) -> [Surface; 2] {
    ["", ", { kind = 'butterfly' }"].map(|more| {
        last_surface(&scene(&format!(
            "
            textures = [{{ name = 'noise', layers = [{{ across = 3, up = 5 }}] }}]
            [[objects]]
            shape = 'grid'
            columns = {columns}
            rows = {columns}
            modifiers = [{{ kind = 'map', texture = 'noise', position = [0, 0, 1] }}{more}]"
        )))
    })
}

fn height_near(surface: &Surface, x: f32, y: f32) -> f64 {
    let distance = |point: &&Vec3| (point.x - x).hypot(point.y - y);
    let point =
        surface.positions.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
    assert!(distance(&point) < 1e-5, "no vertex at {x}, {y}");
    point.z.into()
}

#[test]
fn butterfly_uses_the_eight_point_rule_inside_and_the_four_point_rule_on_a_boundary() {
    let [coarse, fine] = hills(8);
    let z = |column: u8, row: u8| {
        height_near(&coarse, f32::from(column) / 8.0 - 0.5, f32::from(row) / 8.0 - 0.5)
    };
    let wings = z(2, 3) + z(3, 5) + z(4, 3) + z(5, 5);
    let inside = (z(3, 4) + z(4, 4)) / 2.0 + (z(3, 3) + z(4, 5)) / 8.0 - wings / 16.0;
    assert_near(height_near(&fine, -1.0 / 16.0, 0.0), inside, 1e-6);
    let rim = (9.0 * (z(3, 0) + z(4, 0)) - z(2, 0) - z(5, 0)) / 16.0;
    assert_near(height_near(&fine, -1.0 / 16.0, -0.5), rim, 1e-6);
    // From the boundary inwards: Zorin's rule for a boundary vertex with three faces.
    let step = |column, row| z(column, row) - z(4, 0);
    let inwards =
        z(4, 0) + 3.0 / 8.0 * step(4, 1) + step(5, 1) / 8.0 + (step(3, 0) - step(5, 0)) / 16.0;
    assert_near(height_near(&fine, 0.0, -0.5 + 1.0 / 16.0), inwards, 1e-6);
}

#[test]
fn butterfly_rounds_irregular_vertices_by_the_published_weights() {
    // An octahedron: every vertex has four neighbours, so each end offers 3/4 itself and 3/8 the
    // other, less 1/8 of the opposite.
    let rounded = surface(
        "shape = 'sphere', segments = 4, rings = 2, scale = 2, modifiers = [{ kind = 'butterfly' }]",
    );
    for point in &rounded.positions[6..] {
        assert_near(point.length().into(), 0.625 * 2_f64.sqrt(), 1e-5);
    }
    // A bipyramid's tips have seven neighbours. Its equator has four, so each edge down from a
    // tip takes the mean of one estimate by each rule.
    let shape = "shape = 'sphere', segments = 7, rings = 2, scale = 2";
    let (coarse, fine) =
        (surface(shape), surface(&format!("{shape}, modifiers = [{{ kind = 'butterfly' }}]")));
    let (bottom, equator, top) =
        (coarse.positions[0], &coarse.positions[1..8], coarse.positions[8]);
    let weight = |turn: usize| {
        let angle = std::f32::consts::TAU * turn as f32 / 7.0;
        (0.25 + angle.cos() + 0.5 * (2.0 * angle).cos()) / 7.0
    };
    let from_top = 0.75 * top + (0..7).map(|turn| equator[turn] * weight(turn)).sum::<Vec3>();
    let from_equator = 0.75 * equator[0] + 0.375 * top - 0.125 * bottom;
    assert!(
        fine.positions.iter().any(|point| point.abs_diff_eq(from_top.midpoint(from_equator), 1e-6))
    );
}

#[test]
fn blur_smooths_a_sheet_and_leaves_its_straight_edges_in_place() {
    let blurred = surface(
        "shape = 'grid', columns = 12, rows = 12, modifiers = [{ kind = 'blur', passes = 3 }]",
    );
    assert!(blurred.positions[6].abs_diff_eq(Vec3::new(0.0, -0.5, 0.0), 1e-6));
    let cube = surface("detail = 4, modifiers = [{ kind = 'blur', passes = 4 }]");
    let furthest = cube.positions.iter().map(|point| point.length()).fold(0.0, f32::max);
    assert!((0.5..0.7).contains(&furthest), "the corners began at 0.87, and are at {furthest}");
}

#[test]
fn a_map_weights_a_move_a_scale_and_a_turn() {
    let mapped = |keys: &str| {
        let text = format!(
            "
            textures = [{{ name = 'rise', layers = [{{ pattern = 'ramp', up = 1, contrast = 2 }}] }}]
            objects = [{{ detail = 2, modifiers = [{{ kind = 'map', texture = 'rise', projection = 'front', {keys} }}] }}]"
        );
        last_surface(&scene(&text)).positions
    };
    let plain = surface("detail = 2").positions;
    let (moved, scaled, turned) =
        (mapped("position = [4, 0, 0]"), mapped("scale = 3"), mapped("rotation = [0, 0, 90]"));
    for (at, point) in plain.into_iter().enumerate() {
        let weight = point.z + 0.5;
        assert!(moved[at].abs_diff_eq(point + Vec3::X * 4.0 * weight, 1e-5));
        assert!(scaled[at].abs_diff_eq(point * (1.0 + 2.0 * weight), 1e-5));
        assert!(turned[at].abs_diff_eq(point.rotate_z(weight * std::f32::consts::FRAC_PI_2), 1e-5));
    }
}

#[test]
fn a_boolean_unites_the_overlapping_parts_of_a_clone_and_keeps_materials() {
    let world = world(
        "
        materials = [{ name = 'skin' }, { name = 'flesh' }]
        objects = [
            { name = 'bar', scale = [2, 0.5, 2], material = 'flesh' },
            { name = 'cross', shape = 'clone', of = 'bar', count = 2, step.rotation = [0, 0, 90] },
            { material = 'skin', modifiers = [{ kind = 'difference', with = 'cross' }] },
        ]",
    );
    let posts = &world.surfaces(2, 0.0)[0];
    assert_near(posts.volume(), 0.25, 1e-6);
    for face in &posts.faces {
        let centre = posts.triangle(face).iter().sum::<Vec3>() / 3.0;
        assert_eq!(face.material, Some(u8::from(centre.abs().max_element() < 0.499)));
    }
}

#[test]
fn noise_tiles_and_its_seed_changes_it() {
    for pattern in ["noise", "ridges", "cells"] {
        let image = |seed: u32| {
            let layer = format!(
                "{{ pattern = '{pattern}', across = 3, up = 5, warp = 0.1, seed = {seed} }}"
            );
            Image::generate(&scene(&format!("\ntextures = [{{ layers = [{layer}] }}]")).textures[0])
        };
        let values: Vec<f32> = image(1).values().collect();
        let side = Image::SIDE;
        for (along, across) in [(1, side), (side, 1)] {
            let jump = |from: usize| -> f32 {
                let at = |line: usize, step: usize| values[line * across + step % side * along];
                (0..side).map(|line| (at(line, from) - at(line, from + 1)).abs()).sum()
            };
            assert!(
                jump(side - 1) <= 1.2 * (0..side - 1).map(jump).fold(0.0, f32::max),
                "{pattern}"
            );
        }
        assert_ne!(image(1), image(2));
    }
}
