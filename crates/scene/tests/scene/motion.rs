use glam::Vec3;

use crate::{assert_near, scene, world};

fn x_at(keys: &str, times: &[f32]) -> Vec<f32> {
    let object = &scene(&format!("\nobjects = [{{ {keys} }}]")).objects[0];
    times.iter().map(|&time| object.transform_at(time).position.x).collect()
}

#[test]
fn each_ease_travels_its_own_way_and_rests_outside_its_keys() {
    for (ease, quarter) in [("smooth", 8.0), ("linear", 8.0), ("gentle", 5.0), ("hold", 0.0)] {
        let keys = format!(
            "keys = [{{ time = 6, position = [32, 0, 0] }}, {{ time = 2, position = [0, 0, 0], ease = '{ease}' }}]"
        );
        assert_eq!(x_at(&keys, &[0.0, 3.0, 6.0, 9.0]), [0.0, quarter, 32.0, 32.0], "{ease}");
    }
}

#[test]
fn a_spline_has_no_kink_at_a_key_and_does_not_drift_in_a_pause() {
    let keys = "keys = [{ position = [0, 0, 0] }, { time = 1, position = [5, 0, 0] }, \
                { time = 4, position = [6, 0, 0] }, { time = 6, position = [6, 0, 0] }]";
    let x = x_at(keys, &[0.999, 1.0, 1.001, 4.5]);
    assert_near((x[1] - x[0]).into(), (x[2] - x[1]).into(), 5e-5);
    assert_eq!((x[1], x[3]), (5.0, 6.0));
}

#[test]
fn looped_keys_start_again_and_a_channel_without_keys_stays() {
    let keys =
        "looped = true, keys = [{ position = [0, 0, 0] }, { time = 2, position = [2, 0, 0] }]";
    assert_eq!(x_at(keys, &[0.5, 4.5]), [0.5, 0.5]);
    assert_eq!(
        x_at("position = [7, 0, 0], keys = [{ time = 1, scale = 2 }]", &[0.0, 3.0]),
        [7.0, 7.0]
    );
}

#[test]
fn a_clone_follows_the_keys_of_its_originals() {
    let world = world(
        "
        objects = [
            { name = 'lift', keys = [{ position = [0, 0, 0] }, { time = 2, position = [0, 0, 8] }] },
            { shape = 'clone', of = 'lift', position = [5, 0, 0] },
        ]",
    );
    assert_eq!(world.bounds(1, 1.0).unwrap().centre().to_array(), [5.0, 0.0, 4.0]);
}

#[test]
fn the_camera_follows_its_keys_and_rolls_to_the_right() {
    let world = world(
        "\ncamera = [{ position = [0, -2, 0], fov = 40 }, { time = 2, position = [0, -6, 0], fov = 60, roll = 180 }]",
    );
    let (camera, lens) = world.camera(1.0);
    assert_eq!(camera.location.to_array(), [0.0, -4.0, 0.0]);
    assert_near(camera.up.x, 1.0, 1e-6);
    assert_near(lens.field_of_view.to_degrees(), 50.0, 1e-4);
}

#[test]
fn a_burst_flies_from_where_its_parent_was_and_falls() {
    let world = world(
        "
        objects = [{ name = 'gun', keys = [{ position = [0, 0, 0] }, { time = 10, position = [10, 0, 0] }] }]
        [[emitters]]
        parent = 'gun'
        velocity = [0, 3, 0]
        gravity = [0, 0, -2]
        scatter = 0
        count = 7
        life = 4
        burst = true
        start = 1
        end = 2",
    );
    assert_eq!([0.5, 3.0, 5.5].map(|time| world.particles(time).len()), [0, 7, 0]);
    assert!(world.particles(3.0)[0].position.abs_diff_eq(Vec3::new(1.0, 6.0, -4.0), 1e-5));
}

#[test]
fn a_stream_is_in_full_flow_from_the_start() {
    let particles =
        world("\nemitters = [{ count = 500, scatter = 1, velocity = [0, 0, 0] }]").particles(0.0);
    assert_eq!(particles.len(), 500);
    let mean = particles.iter().map(|particle| particle.position).sum::<Vec3>() / 500.0;
    assert!(
        mean.length() < 0.15 && particles.iter().any(|particle| particle.position.length() > 1.5)
    );
}
