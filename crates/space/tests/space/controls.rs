use proptest::prelude::*;
use retrace_space::Action::{self, *};
use retrace_space::glam::{DVec2, DVec3};
use retrace_space::{Bounds, Camera, Controls, Input, Pose};

use crate::{camera, seeded, vector};

const OPPOSITES: [(Action, Action); 6] = [
    (Forward, Back),
    (Right, Left),
    (Climb, Descend),
    (TurnLeft, TurnRight),
    (PitchUp, PitchDown),
    (RollRight, RollLeft),
];

type Mover = fn(&Controls, &mut Camera, &Input);

fn hold(mover: Mover, mut camera: Camera, held: &[Action], seconds: f64, frames: u32) -> Camera {
    let input =
        Input { held: held.to_vec(), seconds: seconds / f64::from(frames), ..Input::default() };
    (0..frames).for_each(|_| mover(&Controls::with_speed(2.0), &mut camera, &input));
    camera
}

fn same(a: &Camera, b: &Camera) -> bool {
    a.location.abs_diff_eq(b.location, 1e-8)
        && a.interest.abs_diff_eq(b.interest, 1e-8)
        && a.axes().abs_diff_eq(b.axes(), 1e-8)
}

/// Some keys, and the opposite of each.
fn chord() -> impl Strategy<Value = (Vec<Action>, Vec<Action>)> {
    let both_ways = OPPOSITES.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).collect::<Vec<_>>();
    prop::sample::subsequence(both_ways, 1..6).prop_map(|pairs| pairs.into_iter().unzip())
}

fn upright() -> impl Strategy<Value = Camera> {
    (vector(10.0), -3.0..3.0_f64, -0.4..0.4).prop_map(|(at, heading, rise)| {
        Camera::new(at, at + DVec2::from_angle(heading).extend(rise))
    })
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn each_move_and_its_inverse_cancel(aloft in camera(10.0), standing in upright(), (there, back) in chord()) {
        for (mover, start) in [(Controls::fly as Mover, aloft), (Controls::walk, standing)] {
            prop_assert!(same(&hold(mover, hold(mover, start, &there, 0.6, 1), &back, 0.6, 1), &start));
        }
    }

    #[test]
    fn the_frame_rate_does_not_change_the_journey(
        aloft in camera(10.0), standing in upright(), (held, _) in chord(), frames in 2..140_u32,
    ) {
        for (mover, start) in [(Controls::fly as Mover, aloft), (Controls::walk, standing)] {
            prop_assert!(same(&hold(mover, start, &held, 2.0, 1), &hold(mover, start, &held, 2.0, frames)));
        }
    }

    #[test]
    fn a_walker_stays_on_the_ground_with_a_level_horizon(start in upright(), (held, _) in chord()) {
        let end = hold(Controls::walk, start, &held, 5.0, 50);
        prop_assert!((end.location.z - start.location.z).abs() < 1e-9);
        prop_assert!(end.axes().x_axis.z.abs() < 1e-9 && end.axes().z_axis.z > 0.0);
    }

    #[test]
    fn an_object_is_steered_as_a_camera_is_flown((held, _) in chord()) {
        let camera = hold(Controls::fly, Camera::default(), &held, 1.0, 1);
        let mut pose = Pose::default();
        Controls::with_speed(2.0).steer(&mut pose, &Input { held, seconds: 1.0, ..Input::default() });
        prop_assert!(pose.position.abs_diff_eq(camera.location, 1e-9));
        prop_assert!(pose.axes().abs_diff_eq(camera.axes(), 1e-9));
    }

    #[test]
    fn an_orbit_keeps_its_distance_and_can_be_undone(start in upright(), right in -3.0..3.0, up in -1.0..1.0) {
        let mut camera = start;
        camera.orbit(right, up);
        let distance = |camera: Camera| camera.location.distance(camera.interest);
        prop_assert!((distance(camera) - distance(start)).abs() < 1e-9);
        prop_assert_eq!(camera.location.z > start.location.z, up > 0.0);
        camera.orbit(-right, -up);
        prop_assert!(same(&camera, &start));
    }
}

#[test]
fn each_action_goes_the_way_that_it_says() {
    let after = |action| hold(Controls::fly, Camera::default(), &[action], 1.0, 1);
    for (found, expected) in [
        (after(Forward).location, DVec3::Y * 2.0),
        (after(Right).location, DVec3::X * 2.0),
        (after(Climb).location, DVec3::Z * 2.0),
        (after(TurnLeft).interest, DVec3::NEG_X),
        (after(PitchUp).interest, DVec3::Z),
        (after(RollRight).up, DVec3::X),
    ] {
        assert!(found.abs_diff_eq(expected, 1e-12), "{found} is not {expected}");
    }
}

#[test]
fn size_and_the_speed_key_scale_moves_but_not_turns() {
    let journey = |size: f64, held: &[Action]| {
        let controls = Controls::for_model(&Bounds { min: DVec3::ZERO, max: DVec3::splat(size) });
        let mut camera = Camera::default();
        controls.fly(&mut camera, &Input { held: held.to_vec(), seconds: 0.5, ..Input::default() });
        camera
    };
    let small = journey(1.0, &[Forward, TurnLeft]);
    for (other, times) in [
        (journey(1000.0, &[Forward, TurnLeft]), 1000.0),
        (journey(1.0, &[Forward, TurnLeft, Fast]), 3.0),
    ] {
        assert!(other.location.abs_diff_eq(small.location * times, 1e-9));
        assert!(other.axes().abs_diff_eq(small.axes(), 1e-9));
    }
}

#[test]
fn the_mouse_looks_or_with_the_depth_key_moves() {
    let push = |held: &[Action], mouse| {
        let mut camera = Camera::default();
        Controls::with_speed(1.0)
            .walk(&mut camera, &Input { held: held.to_vec(), mouse, seconds: 0.0 });
        camera
    };
    let looked = push(&[], DVec2::new(40.0, -40.0));
    assert!(looked.location == DVec3::ZERO && looked.interest.x > 0.0 && looked.interest.z > 0.0);
    let moved = push(&[Depth], DVec2::new(0.0, -40.0));
    assert!(moved.location.y > 0.0 && moved.interest.z == 0.0);
}
