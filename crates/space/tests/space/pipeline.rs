use proptest::prelude::*;
use retrace_space::glam::{DMat3, DVec2, DVec3};
use retrace_space::{Bounds, Camera, Lens, Pose, View};

use crate::{camera, direction, pose, seeded, vector};

/// Moves a pose, or with a sign of -1 moves it back.
type Move<'a> = &'a dyn Fn(&mut Pose, f64);

fn is_rotation(axes: DMat3) -> bool {
    (axes * axes.transpose()).abs_diff_eq(DMat3::IDENTITY, 1e-14)
        && (axes.determinant() - 1.0).abs() < 1e-14
}

fn same(a: &Pose, b: &Pose) -> bool {
    a.matrix().abs_diff_eq(b.matrix(), 1e-9)
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn the_folded_matrix_equals_the_steps_taken_one_by_one(
        camera in camera(50.0), object in pose(50.0), point in vector(5.0),
        window_width in 0.3..3.0, window_height in 0.3..3.0_f64,
        columns in 16..800_usize, rows in 16..600_usize,
    ) {
        let in_world = object.axes() * point + object.position;
        let from_eye = in_world - camera.location;
        let e = (camera.interest - camera.location).normalize();
        let (d, f) = (e.cross(camera.up), camera.up);
        let seen = DVec3::new(d.dot(from_eye), e.dot(from_eye), f.dot(from_eye));
        // The window is one unit from the eye.
        let (scale_x, scale_y) = (columns as f64 / window_width, rows as f64 / window_height);
        let x = scale_x * seen.x / seen.y + columns as f64 / 2.0;
        let y = -scale_y * seen.z / seen.y + rows as f64 / 2.0;

        let field_of_view = 2.0 * (window_height / 2.0).atan();
        let lens = Lens { field_of_view, pixel_aspect: scale_y / scale_x, near: 0.1 };
        let view = View::new(&camera, &lens, columns, rows);
        let v = view.matrix(&object.matrix()).transform_point3(point);
        prop_assert!((v.y - seen.y).abs() < 1e-9);
        match view.project(in_world) {
            None => prop_assert!(seen.y < 0.1),
            Some(projected) => {
                prop_assert!(DVec2::new(v.x / v.y, v.z / v.y).abs_diff_eq(DVec2::new(x, y), 1e-5));
                prop_assert!(projected.pixel.abs_diff_eq(DVec2::new(x, y), 1e-5));
                prop_assert!(view.unproject(projected.pixel, projected.depth).abs_diff_eq(in_world, 1e-6));
            }
        }
    }

    #[test]
    fn each_move_of_an_object_and_its_inverse_cancel(
        start in pose(100.0), step in vector(10.0), axis in direction(), angle in -7.0..7.0,
    ) {
        let moves: [Move; 4] = [
            &|pose, sign| pose.move_local(step * sign),
            &|pose, sign| pose.turn_local(axis, angle * sign),
            &|pose, sign| pose.turn_world(axis, angle * sign),
            &|pose, sign| pose.turn_about(step, axis, angle * sign),
        ];
        for go in moves {
            let mut pose = start;
            go(&mut pose, 1.0);
            prop_assert!(!same(&pose, &start) && is_rotation(pose.axes()));
            go(&mut pose, -1.0);
            prop_assert!(same(&pose, &start));
        }
    }

    #[test]
    fn a_local_turn_is_a_world_turn_about_that_column(start in pose(10.0), column in 0..3_usize, angle in -3.0..3.0) {
        let (mut local, mut world) = (start, start);
        local.turn_local(DVec3::AXES[column], angle);
        world.turn_world(start.axes().col(column), angle);
        prop_assert!(same(&local, &world));
    }

    #[test]
    fn a_turn_about_a_point_leaves_that_point_of_the_object_still(
        mut pose in pose(10.0), point in vector(5.0), axis in direction(), angle in -3.0..3.0,
    ) {
        let pivot = pose.matrix().transform_point3(point);
        pose.turn_about(pivot, axis, angle);
        prop_assert!(pose.matrix().transform_point3(point).abs_diff_eq(pivot, 1e-9));
    }

    #[test]
    fn a_clipped_line_is_on_the_screen_and_on_the_line(camera in camera(3.0), a in vector(9.0), b in vector(9.0)) {
        let view = View::new(&camera, &Lens::default(), 320, 200);
        let on_screen = |pixel: DVec2| (0.0..320.0).contains(&pixel.x) && (0.0..200.0).contains(&pixel.y);
        match view.project_line(a, b) {
            Some(ends) => for end in ends {
                let point = view.unproject(end.pixel, end.depth);
                prop_assert!(on_screen(end.pixel));
                prop_assert!((point - a).reject_from(b - a).length() < 1e-5);
            },
            None => for step in 0..=50 {
                let point = view.project(a.lerp(b, f64::from(step) / 50.0));
                prop_assert!(!point.is_some_and(|point| on_screen(point.pixel)));
            },
        }
    }

    #[test]
    fn framing_shows_all_of_a_model_of_any_size_anywhere(
        centre in vector(1e4), shape in direction(), power in -6..12, sight in direction(),
    ) {
        let reach = shape.abs() * 10_f64.powi(power);
        let bounds = Bounds { min: centre - reach, max: centre + reach };
        let lens = Lens { near: bounds.diagonal() / 100.0, ..Lens::for_tube(320, 200) };
        let view = View::new(&Camera::framing(&bounds, sight, &lens), &lens, 320, 200);
        let pixels = bounds.corners().map(|corner| view.project(corner).unwrap().pixel);
        prop_assert!(pixels.iter().all(|at| (0.0..=320.0).contains(&at.x) && (0.0..=200.0).contains(&at.y)));
        prop_assert!(pixels.iter().any(|at| at.distance(DVec2::new(160.0, 100.0)) > 0.5));
    }
}

#[test]
fn a_million_steps_round_a_circle_end_where_they_began() {
    let mut pose = Pose::default();
    pose.turn_world(DVec3::new(1.0, 2.0, 3.0), 1.0);
    let start = pose;
    for _ in 0..1_000_000 {
        pose.move_local(DVec3::new(0.001, 0.0, -0.001));
        pose.turn_local(DVec3::ONE, std::f64::consts::TAU / 1000.0);
    }
    assert!(is_rotation(pose.axes()));
    assert!(pose.matrix().abs_diff_eq(start.matrix(), 1e-8), "{pose:?}");
}

#[test]
fn turns_are_right_handed() {
    let mut pose = Pose::default();
    pose.turn_world(DVec3::Z, std::f64::consts::FRAC_PI_2);
    assert!(pose.axes().x_axis.abs_diff_eq(DVec3::Y, 1e-12));
}

#[test]
fn a_square_looks_square_on_a_tube_of_tall_pixels() {
    let view = View::new(&Camera::default(), &Lens::for_tube(320, 200), 320, 200);
    let offset = view.project(DVec3::new(1.0, 5.0, 1.0)).unwrap().pixel - DVec2::new(160.0, 100.0);
    let on_tube = offset * DVec2::new(4.0 / 320.0, 3.0 / 200.0);
    assert!(on_tube.x > 0.0 && (on_tube.x + on_tube.y).abs() < 1e-12);
}

#[test]
fn a_camera_with_no_clear_direction_still_has_axes() {
    for interest in [DVec3::ZERO, DVec3::X, DVec3::Z, DVec3::NEG_Z] {
        for up in [DVec3::ZERO, DVec3::X, DVec3::Z] {
            assert!(is_rotation(Camera { location: DVec3::ZERO, interest, up }.axes()));
        }
    }
}
