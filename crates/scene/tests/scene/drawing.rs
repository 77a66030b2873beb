use glam::DVec3;
use proptest::prelude::*;
use retrace_scene::{Stage, World};

use crate::made_up::anything;
use crate::{cases, scene, world};

fn drawn(world: &World, time: f32) -> Stage {
    let mut stage = Stage::new(96, 72);
    let (camera, lens) = world.camera(time);
    stage.draw(world, &camera, &lens, time);
    stage
}

/// The mean DAC levels of the dither pattern where a point of the world appears.
fn colour_at(world: &World, stage: &Stage, point: [f64; 3]) -> [f32; 3] {
    let corner = (stage.view().project(DVec3::from(point)).unwrap().pixel - 2.0).as_usizevec2();
    let pixels = (0..16).map(|at| stage.pixels()[(corner.y + at / 4) * 96 + corner.x + at % 4]);
    [0, 1, 2].map(|part| {
        pixels.clone().map(|it| f32::from(world.palette()[usize::from(it)][part]) / 16.0).sum()
    })
}

#[track_caller]
fn assert_colour(found: [f32; 3], expected: [f32; 3]) {
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2.0),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn textures_lie_the_right_way_up_and_pixels_know_their_object() {
    let world = world(
        "
        environment.sky = '#0000ff'
        camera = [{ position = [0, -3, 0] }]
        textures = [{ name = 'rise', layers = [{ pattern = 'ramp', up = 1, contrast = 64 }] }]
        materials = [{ name = 'flag', colour = ['#ff0000', '#00ff00'], texture = 'rise', glow = 1 }]
        objects = [
            { name = 'block', material = 'flag', hidden = true },
            { shape = 'clone', of = 'block', scale = [-1, 1, 1] },
        ]",
    );
    let stage = drawn(&world, 0.0);
    assert_colour(colour_at(&world, &stage, [0.0, -0.5, 0.25]), [0.0, 63.0, 0.0]);
    assert_colour(colour_at(&world, &stage, [0.0, -0.5, -0.25]), [63.0, 0.0, 0.0]);
    assert_colour(colour_at(&world, &stage, [1.2, 0.0, 0.0]), [0.0, 0.0, 63.0]);
    assert_eq!((stage.object_at(48, 36), stage.object_at(2, 2)), (Some(1), None));
    assert_eq!((world.palette()[0], world.palette()[255]), ([0; 3], [63; 3]));
}

#[test]
fn still_and_moving_things_cast_shadows_that_follow_edits() {
    let mut scene = scene(
        "
        environment = { sun = [0, 0, 1], sunlight = '#ffffff', ambient = '#000000' }
        camera = [{ position = [0, -8, 6] }]
        materials = [{ name = 'white', colour = '#ffffff' }]
        objects = [
            { shape = 'grid', scale = 900, material = 'white' },
            { position = [-3, 0, 2], scale = 1.5 },
            { scale = 1.5, keys = [{ position = [3, 0, 2] }, { time = 1, position = [0, 0, 2] }] },
        ]",
    );
    let mut world = World::build(&scene).unwrap();
    let lit = |world: &World, time| {
        [-3.0, 0.0, 3.0].map(|x| colour_at(world, &drawn(world, time), [x, 0.0, 0.0])[0] > 55.0)
    };
    assert_eq!([lit(&world, 0.0), lit(&world, 1.0)], [[false, true, false], [false, false, true]]);
    scene.objects[1].hidden = true;
    world.update(&scene);
    assert_eq!(lit(&world, 0.0), [true, true, false]);
    scene.environment.shadows = false;
    world.update(&scene);
    assert_eq!(lit(&world, 0.0), [true; 3]);
}

#[test]
fn a_deep_pile_still_casts_its_shadow() {
    let world = world(
        "
        environment = { sun = [0, 0, 1], sunlight = '#ffffff', ambient = '#000000' }
        camera = [{ position = [0, -8, 3] }]
        materials = [{ name = 'white', colour = '#ffffff' }]
        objects = [
            { shape = 'grid', scale = 900, material = 'white' },
            { name = 'slab', position = [0, 0, 2], scale = [3, 3, 0.5], hidden = true },
            { shape = 'clone', of = 'slab', count = 1024, step.rotation = [0, 0, 0.1] },
        ]",
    );
    let stage = drawn(&world, 0.0);
    let lit = [0.0, 1.5, 3.0].map(|x| colour_at(&world, &stage, [x, 0.0, 0.0])[0] > 55.0);
    assert_eq!(lit, [false, false, true]);
}

#[test]
fn particles_add_light_unless_something_hides_them() {
    let world = world(
        "
        environment.sky = '#000000'
        camera = [{ position = [0, -6, 0] }]
        materials = [{ name = 'coal', colour = '#000000' }]
        objects = [{ position = [1, -1, 0], scale = [2, 1, 2], material = 'coal' }]
        emitters = [{ velocity = [0, 0, 0], scatter = 0, area = [4, 0, 0], size = 1, colour = '#ff0000' }]",
    );
    let stage = drawn(&world, 0.0);
    assert_colour(colour_at(&world, &stage, [-1.0, 0.0, 0.0]), [63.0, 0.0, 0.0]);
    assert_colour(colour_at(&world, &stage, [1.0, 0.0, 0.0]), [0.0; 3]);
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn any_scene_draws_the_same_whatever_was_drawn_before(seed: u64, time in 0.0..4.0_f32) {
        let [mut fresh, mut used] = [World::default(), World::default()];
        used.update(&anything(!seed));
        let mut stage = drawn(&used, 1.0);
        used.update(&anything(seed));
        fresh.update(&anything(seed));
        let (camera, lens) = used.camera(time);
        stage.draw(&used, &camera, &lens, time);
        prop_assert!(stage.pixels() == drawn(&fresh, time).pixels());
    }
}
