use std::f64::consts::PI;

use glam::Vec3;
use proptest::prelude::*;
use retrace_scene::World;
use retrace_scene::model::{Curve, Object, Shape};

use crate::{assert_near, cases, last_surface, scene, surface, world};

#[test]
fn solids_are_closed_and_have_their_textbook_volumes() {
    let fine = "segments = 200, rings = 100";
    for (keys, volume) in [
        ("detail = 3".to_owned(), 1.0),
        (format!("shape = 'sphere', {fine}"), PI / 6.0),
        (format!("shape = 'tube', {fine}"), PI / 4.0),
        (format!("shape = 'tube', hole = 0.5, {fine}"), PI / 4.0 * 0.75),
        (format!("shape = 'cone', {fine}"), PI / 12.0),
        (format!("shape = 'cone', top = 0.5, {fine}"), PI / 12.0 * 1.75),
        // The outline runs from the top down, and is turned round.
        (
            "shape = 'lathe', segments = 200, profile.points = [[0, 1], [0.5, 0], [0, 0]]".into(),
            PI / 12.0,
        ),
        ("scale = [-1, 2, 3]".into(), 6.0),
    ] {
        let solid = surface(&keys);
        assert!(solid.is_closed(), "{keys}");
        assert_near(solid.volume(), volume, 0.001);
    }
}

#[test]
fn a_grid_is_an_open_sheet_that_faces_up() {
    let grid = surface("shape = 'grid', columns = 3, rows = 5");
    assert!(!grid.is_closed());
    assert_eq!((grid.positions.len(), grid.faces.len()), (4 * 6, 2 * 3 * 5));
    assert!(grid.normals(0.0).as_flattened().iter().all(|normal| normal.z > 0.999));
}

#[test]
fn two_circles_give_a_torus() {
    let torus = surface(
        "shape = 'loft', profile = { radius = 0.5, sides = 99 }, path = { radius = 2, sides = 99 }",
    );
    assert!(torus.is_closed());
    assert_eq!(torus.faces.len(), 2 * torus.positions.len(), "its Euler characteristic is 0");
    assert_near(torus.volume(), 2.0 * PI * PI * 2.0 * 0.25, 0.02);
    for point in &torus.positions {
        assert_near((point.truncate().length() - 2.0).hypot(point.z).into(), 0.5, 0.001);
    }
}

#[test]
fn a_loft_gets_lids_and_keeps_its_thickness_round_a_corner() {
    // Concave, and clockwise.
    let profile = "[[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [0, 0]]";
    let elbow = surface(&format!(
        "shape = 'loft', profile = {{ kind = 'points', closed = true, points = {profile} }}, \
         path = {{ kind = 'points', points = [[0, 0], [3, 0], [3, 4]] }}"
    ));
    assert!(elbow.is_closed());
    assert_near(elbow.volume(), 0.75 * 7.0, 1e-4);
}

proptest! {
    #![proptest_config(cases(48))]

    /// Without twist, each edge along the loft is parallel to its piece of the path.
    #[test]
    fn a_loft_does_not_twist(turns in prop::collection::vec(prop::array::uniform3(-1.0..1.0_f32), 2..12)) {
        let mut points = vec![Vec3::ZERO];
        let mut heading = Vec3::Z;
        for turn in turns {
            heading = (heading + 0.55 * Vec3::from(turn)).normalize();
            points.push(points[points.len() - 1] + 2.0 * heading);
        }
        let path = Curve::Points { points: points.clone(), closed: false, steps: 1 };
        let shape = Shape::Loft { profile: Curve::Circle { radius: 0.3, sides: 5 }, path, taper: 1.0 };
        let loft = last_surface(&retrace_scene::Scene { objects: vec![Object::new("", shape)], ..scene("") });
        prop_assert!(loft.is_closed() && loft.volume() > 0.0);
        for (at, (from, to)) in loft.positions.iter().zip(&loft.positions[5..]).enumerate() {
            let piece = points[at / 5 + 1] - points[at / 5];
            prop_assert!((to - from).normalize().cross(piece.normalize()).length() < 1e-3);
        }
    }
}

#[test]
fn a_knotted_path_joins_up_without_a_jump() {
    let trefoil = (0..120).map(|step| {
        let t = step as f32 / 120.0 * std::f32::consts::TAU;
        format!(
            "[{}, {}, {}]",
            t.sin() + 2.0 * (2.0 * t).sin(),
            t.cos() - 2.0 * (2.0 * t).cos(),
            -(3.0 * t).sin()
        )
    });
    let points = trefoil.collect::<Vec<_>>().join(", ");
    let knot = surface(&format!(
        "shape = 'loft', path = {{ kind = 'points', closed = true, points = [{points}] }}"
    ));
    let arm = |ring: usize| {
        let ring = &knot.positions[ring % 120 * 8..][..8];
        ring[0] - ring[4]
    };
    assert!(knot.is_closed());
    assert!((0..120).all(|ring| arm(ring).angle_between(arm(ring + 1)) < 0.2));
}

#[test]
fn clones_nest_and_repeat_and_copies_leave_the_place_behind() {
    let world: World = world(
        "
        objects = [
            { name = 'town', shape = 'clone', of = 'pair', count = 3, step.position = [0, 10, 0] },
            { name = 'pair', shape = 'clone', of = ['brick', 'twin'], position = [0, 0, 5], hidden = true },
            { name = 'brick', position = [2, 0, 0], hidden = true },
            { name = 'twin', shape = 'copy', of = 'brick', hidden = true },
        ]",
    );
    assert_eq!(world.triangles(), 3 * 2 * 12);
    let bounds = world.extent(0.0).unwrap();
    assert_eq!(
        (bounds.min.to_array(), bounds.max.to_array()),
        ([-0.5, -0.5, 4.5], [2.5, 20.5, 5.5])
    );
}

#[test]
fn a_clone_keeps_its_originals_materials_unless_it_has_one() {
    let world = world(
        "
        materials = [{ name = 'red' }, { name = 'blue' }]
        objects = [
            { name = 'a', material = 'red' },
            { name = 'b' },
            { shape = 'clone', of = ['a', 'b'] },
            { shape = 'clone', of = ['a', 'b'], modifiers = [{ kind = 'linear' }] },
            { shape = 'clone', of = ['a', 'b'], material = 'blue' },
        ]",
    );
    let materials = |object| {
        world.surfaces(object, 0.0).iter().map(|it| it.faces[0].material).collect::<Vec<_>>()
    };
    assert_eq!([2, 3, 4].map(materials), [[Some(0), None], [Some(0), None], [Some(1), Some(1)]]);
}

#[test]
fn a_profile_too_fine_for_a_lid_is_thinned_and_keeps_its_shape() {
    let corner = |nth: i32| glam::Vec2::from_angle(nth as f32 * std::f32::consts::TAU / 100.0);
    let points: Vec<[f32; 2]> = (0..100).map(|nth| corner(nth).into()).collect();
    let profile = format!("{{ kind = 'points', closed = true, steps = 64, points = {points:?} }}");
    let rod = surface(&format!("shape = 'loft', path.kind = 'points', profile = {profile}"));
    assert!(rod.is_closed() && rod.positions.len() <= 2 * retrace_scene::limits::LID_POINTS);
    assert_near(rod.volume(), std::f64::consts::PI, 1e-3);
}
