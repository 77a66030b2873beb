use std::collections::HashSet;

use proptest::prelude::*;
use retrace_space::glam::{DAffine3, DVec2, DVec3, U16Vec3, u16vec3};
use retrace_space::voxel::{Cloud, Voxel, sample, skin};
use retrace_space::{Camera, Frame, Lens, Renderer};

use crate::{ball, camera, direction, pose, seeded, wild, wild_camera};

/// A ball of radius 1 about the origin.
fn globe(side: u16) -> (Cloud, DAffine3) {
    let cloud = Cloud::new(&sample(&ball(32, 16), side, |point| (point.uv.x * 200.0) as u8 + 1));
    let fit = cloud.bounds().unwrap().fit(12_f64.sqrt());
    (cloud, fit)
}

fn draw(cloud: &Cloud, object: DAffine3, camera: &Camera, threads: usize) -> Frame {
    let mut renderer = Renderer::new(96, 60);
    renderer.set_threads(threads);
    renderer.look(camera, &Lens::for_tube(96, 60));
    renderer.draw_clouds(&[(cloud, object)]);
    renderer.frame().clone()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn packing_keeps_every_point(cells in prop::collection::vec(any::<([u16; 3], u8)>(), 0..5000), shrink in 3..16_u16) {
        let voxels: Vec<_> =
            cells.iter().map(|&(cell, colour)| Voxel { cell: U16Vec3::from(cell) >> shrink, colour }).collect();
        let cloud = Cloud::new(&voxels);
        prop_assert_eq!(cloud.len(), voxels.len());
        prop_assert_eq!(cloud.voxels().collect::<HashSet<_>>(), voxels.into_iter().collect());
    }

    #[test]
    fn a_shell_has_no_holes_from_inside(side in 8..160_u16, camera in camera(0.45), turn in pose(0.01)) {
        let (cloud, fit) = globe(side);
        prop_assert!(!draw(&cloud, turn.matrix() * fit, &camera, 1).pixels().contains(&0));
    }

    #[test]
    fn a_shell_never_shows_its_far_side(side in 20..160_u16, from in direction(), distance in 1.1..9.0_f64) {
        let (cloud, fit) = globe(side);
        let camera = Camera::new(from * distance, DVec3::ZERO);
        let frame = draw(&cloud, fit, &camera, 1);
        let view = retrace_space::View::new(&camera, &Lens::for_tube(96, 60), 96, 60);
        for (x, y) in (0..60).flat_map(|y| (0..96).map(move |x| (x, y))) {
            let ray = view.unproject(DVec2::new(x as f64 + 0.5, y as f64 + 0.5), 1.0) - camera.location;
            let misses_by = camera.location.reject_from(ray).length();
            match frame.depth_at(x, y) {
                Some(depth) => prop_assert!(misses_by < 1.5 && (misses_by > 0.85 || f64::from(depth) < distance)),
                None => prop_assert!(misses_by > 0.85),
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_camera_or_object_makes_a_cloud_panic(camera in wild_camera(), scale in wild()) {
        let voxels: Vec<_> = (0..40).map(|n| Voxel { cell: u16vec3(n, n * 7 % 40, n * 11 % 40), colour: 5 }).collect();
        let frame = draw(&Cloud::new(&voxels), DAffine3::from_scale(DVec3::splat(scale / 40.0)), &camera, 1);
        prop_assert!(frame.pixels().iter().all(|pixel| [0, 5].contains(pixel)));
    }
}

#[test]
fn any_number_of_threads_draws_the_same_pixels() {
    let (cloud, fit) = globe(400);
    assert!(cloud.len() > 400_000);
    let camera = Camera::new(DVec3::new(0.7, -1.6, 0.3), DVec3::ZERO);
    let alone = draw(&cloud, fit, &camera, 1);
    assert!(alone.depth_at(48, 30).is_some());
    for threads in [2, 3, 8] {
        assert!(draw(&cloud, fit, &camera, threads) == alone);
    }
}

#[test]
fn a_scene_far_from_the_origin_looks_as_it_does_at_the_origin() {
    let (cloud, _) = globe(64);
    let seen_at = |place: DVec3| {
        let camera = Camera::new(place + DVec3::new(30.125, -70.5, 40.25), place + 32.0);
        draw(&cloud, DAffine3::from_translation(place), &camera, 1)
    };
    assert!(seen_at(DVec3::ZERO).depth_at(48, 30).is_some());
    assert!(seen_at(DVec3::new(1e13, -3e12, 7e14)) == seen_at(DVec3::ZERO));
}

#[test]
fn a_skin_is_the_outside_of_a_block_and_is_darker_in_corners() {
    let block: Vec<_> =
        (0..27).map(|n| Voxel { cell: u16vec3(n % 3, n / 3 % 3, n / 9), colour: 9 }).collect();
    assert_eq!(skin(&block, 1, |point| point.colour).len(), 27 - 1);
    let magnified = skin(&block, 4, |point| (point.openness * 8.0) as u8);
    assert_eq!(magnified.len(), 12 * 12 * 12 - 10 * 10 * 10);
    let on_top =
        |voxels: &[Voxel], x| voxels.iter().find(|it| it.cell == u16vec3(x, 5, 11)).unwrap().colour;
    assert_eq!(on_top(&magnified, 3), 8);

    let with_tower = [&block[..], &[Voxel { cell: u16vec3(1, 1, 3), colour: 9 }]].concat();
    assert!(on_top(&skin(&with_tower, 4, |point| (point.openness * 8.0) as u8), 3) < 8);
}
