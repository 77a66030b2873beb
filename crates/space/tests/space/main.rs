//! The laws that the 3D pipeline keeps.

mod controls;
mod meshes;
mod pipeline;
mod voxels;

use std::f32::consts::{PI, TAU};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retrace_space::glam::{DVec3, Vec2, Vec3};
use retrace_space::{Camera, Mesh, Pose};

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1993);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn vector(reach: f64) -> impl Strategy<Value = DVec3> {
    [-reach..reach, -reach..reach, -reach..reach].prop_map(DVec3::from)
}

fn direction() -> impl Strategy<Value = DVec3> {
    vector(1.0).prop_filter_map("no direction", DVec3::try_normalize)
}

fn pose(reach: f64) -> impl Strategy<Value = Pose> {
    (vector(reach), direction(), -3.0..3.0).prop_map(|(position, axis, angle)| {
        let mut pose = Pose::at(position);
        pose.turn_world(axis, angle);
        pose
    })
}

fn camera(reach: f64) -> impl Strategy<Value = Camera> {
    pose(reach).prop_map(|pose| Camera {
        location: pose.position,
        interest: pose.position + pose.axes().y_axis * 2.0,
        up: pose.axes().z_axis,
    })
}

/// Any number at all, with the awkward ones likely.
fn wild() -> impl Strategy<Value = f64> {
    let awkward = vec![0.0, 1.0, -1.0, 1e-30, 1e30, f64::MAX, f64::INFINITY, f64::NAN];
    prop_oneof![6 => -2.0..2.0, 2 => prop::sample::select(awkward), 1 => prop::num::f64::ANY]
}

fn wild_camera() -> impl Strategy<Value = Camera> {
    let vector = || [wild(), wild(), wild()].prop_map(DVec3::from);
    (vector(), vector(), vector()).prop_map(|(location, interest, up)| Camera {
        location,
        interest,
        up,
    })
}

/// A closed ball of radius 1, whose seam and poles meet exactly.
fn ball(columns: u32, rows: u32) -> Mesh {
    Mesh::surface(columns, rows, |uv| {
        let radius = if uv.y.fract() == 0.0 { 0.0 } else { (uv.y * PI).sin() };
        let at: Vec3 = (Vec2::from_angle(uv.x.fract() * TAU) * radius).extend((uv.y * PI).cos());
        (at, at)
    })
}
