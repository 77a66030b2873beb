use proptest::prelude::*;
use retrace_space::glam::{DAffine3, DVec2, DVec3, Vec2, Vec3, vec3};
use retrace_space::raster::{Snapped, scan, signed_area};
use retrace_space::{
    Camera, Lens, Light, Material, Mesh, Paint, Ramp, Renderer, ShadeTable, Texture,
};

use crate::{ball, camera, direction, pose, seeded, wild, wild_camera};

const WIDTH: usize = 64;
const HEIGHT: usize = 48;
const HERE: DAffine3 = DAffine3::IDENTITY;

fn renderer(camera: &Camera) -> Renderer {
    let mut renderer = Renderer::new(WIDTH, HEIGHT);
    renderer.look(camera, &Lens::default());
    renderer
}

fn plain(colour: u8) -> Material<'static> {
    Material::flat(Paint::Colour(colour))
}

/// How many of a mesh's triangles draw each pixel.
fn hits(mesh: &Mesh, object: &DAffine3, camera: &Camera, material: &Material) -> Vec<u8> {
    let mut renderer = renderer(camera);
    let mut hits = vec![0; WIDTH * HEIGHT];
    for &triangle in &mesh.triangles {
        renderer.clear(0);
        renderer.draw_mesh(&Mesh { triangles: vec![triangle], ..mesh.clone() }, object, material);
        hits.iter_mut().zip(renderer.frame().pixels()).for_each(|(hits, pixel)| *hits += pixel);
    }
    hits
}

/// A square that faces a camera at the origin, `depth` along y.
fn wall(half: f32, depth: f32) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.push_quad(
        [(-1., -1.), (1., -1.), (1., 1.), (-1., 1.)].map(|(x, z)| vec3(x * half, depth, z * half)),
    );
    mesh
}

fn pixels() -> impl Iterator<Item = (usize, usize)> {
    (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (x, y)))
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_triangle_covers_the_centres_inside_it_or_on_a_top_or_left_edge(
        corners in [(-8..40, -8..40), (-8..40, -8..40), (-8..40, -8..40)],
    ) {
        // In half pixels, so that many centres are exactly on an edge.
        let mut corners: [(i32, i32); 3] = corners;
        let snapped = corners.map(|(x, y)| Snapped::new(DVec2::new(x.into(), y.into()) / 2.0));
        let mut covered = Vec::new();
        scan(snapped, 16, 16, |y, columns| covered.extend(columns.map(|x| (x as i32, y as i32))));

        if signed_area(snapped) > 0 {
            corners.reverse();
        }
        let inside = |&(x, y): &(i32, i32)| (0..3).all(|edge| {
            let ((x0, y0), (x1, y1)) = (corners[edge], corners[(edge + 1) % 3]);
            let side = (x1 - x0) * (2 * y + 1 - y0) - (y1 - y0) * (2 * x + 1 - x0);
            side > 0 || side == 0 && (y1 < y0 || y1 == y0 && x1 > x0)
        });
        let expected: Vec<_> = (0..16).flat_map(|y| (0..16).map(move |x| (x, y))).filter(inside).collect();
        prop_assert_eq!(covered, expected);
    }

    #[test]
    fn from_inside_a_closed_mesh_covers_each_pixel_once(camera in camera(0.4), turn in pose(0.01)) {
        let hits = hits(&ball(7, 5), &turn.matrix(), &camera, &plain(1).two_sided());
        prop_assert!(hits.iter().all(|&hits| hits == 1));
    }

    #[test]
    fn from_outside_a_closed_mesh_covers_each_pixel_once_in_front_and_once_behind(
        side in direction(), distance in 1.05..6.0, turn in pose(0.01),
    ) {
        let (mesh, camera) = (ball(9, 6), Camera::new(side * distance, DVec3::ZERO));
        let fronts = hits(&mesh, &turn.matrix(), &camera, &plain(1));
        let both = hits(&mesh, &turn.matrix(), &camera, &plain(1).two_sided());
        prop_assert_eq!(fronts[WIDTH * HEIGHT / 2 + WIDTH / 2], 1);
        prop_assert!(fronts.iter().zip(both).all(|(&fronts, both)| fronts <= 1 && both == 2 * fronts));
    }

    #[test]
    fn a_floor_that_runs_behind_the_eye_has_its_texture_and_depth_in_perspective(
        height in 0.5..3.0_f64, heading in -3.0..3.0_f64,
    ) {
        let mut floor = Mesh::default();
        floor.push_quad([(-8., -8.), (8., -8.), (8., 8.), (-8., 8.)].map(|(x, y)| vec3(x, y, 0.0)));
        let texture = Texture::from_fn(16, 16, |x, y| (y * 16 + x) as u8);
        let eye = DVec3::Z * height;
        let mut renderer = renderer(&Camera::new(eye, eye + DVec2::from_angle(heading).extend(-0.5)));
        renderer.draw_mesh(&floor, &HERE, &Material::flat(Paint::Texture(&texture)));

        let drawn = renderer.frame().pixels();
        let mut compared = 0;
        for (x, y) in pixels() {
            let ray = renderer.view().unproject(DVec2::new(x as f64 + 0.5, y as f64 + 0.5), 1.0) - eye;
            let depth = -height / ray.z;
            let texel = DVec2::new(8.0 + ray.x * depth, 8.0 - ray.y * depth);
            let clear_of_edges = |at: f64| (0.0..16.0).contains(&at) && (0.05..0.95).contains(&at.fract());
            if depth > 0.0 && clear_of_edges(texel.x) && clear_of_edges(texel.y) {
                prop_assert_eq!(drawn[y * WIDTH + x], texel.y as u8 * 16 + texel.x as u8);
                prop_assert!((f64::from(renderer.frame().depth_at(x, y).unwrap()) / depth - 1.0).abs() < 2e-3);
                compared += 1;
            }
        }
        prop_assert!(compared > 500);
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_camera_or_object_makes_the_rasteriser_panic(camera in wild_camera(), scale in wild(), near in wild()) {
        let texture = Texture::from_fn(4, 4, |x, y| (x + y) as u8 + 1);
        let shades = ShadeTable::from_fn(|colour, _| colour);
        let mut renderer = Renderer::new(WIDTH, HEIGHT);
        renderer.look(&camera, &Lens { near, ..Lens::default() });
        let object = DAffine3::from_scale(DVec3::new(scale, 1.0, scale));
        for paint in [Paint::Ramp(Ramp::new(1, 7)), Paint::ShadedTexture(&texture, &shades)] {
            renderer.draw_mesh(&ball(6, 4), &object, &Material::gouraud(paint).two_sided());
        }
        renderer.draw_line(DVec3::splat(scale), camera.up, 1);
        renderer.draw_point(camera.interest, scale, 1);
        prop_assert!(renderer.frame().pixels().iter().all(|&pixel| pixel <= 7));
    }
}

#[test]
fn the_nearer_face_wins_in_either_order_and_is_the_one_picked() {
    let things = [(wall(0.5, 3.0), 1), (wall(9.0, 3.001), 2)];
    let frames = [[0, 1], [1, 0]].map(|order| {
        let mut renderer = renderer(&Camera::default());
        for (mesh, colour) in order.map(|index| &things[index]) {
            renderer.set_id(Some(u32::from(*colour) * 100));
            renderer.draw_mesh(mesh, &HERE, &plain(*colour));
        }
        renderer.frame().clone()
    });
    assert_eq!(frames[0].pixels(), frames[1].pixels());
    for frame in frames {
        assert_eq!(
            [frame.id_at(32, 24), frame.id_at(0, 0), frame.id_at(64, 0)],
            [Some(100), Some(200), None]
        );
    }
}

#[test]
fn faces_are_numbered_from_the_first_id() {
    let mut renderer = renderer(&Camera::default());
    renderer.draw_faces(&wall(1.0, 3.0), &HERE, 10, false);
    let ids = [(40, 32), (24, 16), (0, 0)].map(|(x, y)| renderer.frame().id_at(x, y));
    assert_eq!(ids, [Some(10), Some(11), None]);
}

#[test]
fn a_mirrored_ball_shows_its_outside_lit_the_same() {
    let pictures = [1.0, -1.0].map(|x| {
        let mut renderer = renderer(&Camera::new(DVec3::Y * -3.0, DVec3::ZERO));
        let mirror = DAffine3::from_scale(DVec3::new(x, 1.0, 1.0));
        renderer.draw_mesh(
            &ball(48, 24),
            &mirror,
            &Material::gouraud(Paint::Ramp(Ramp::new(1, 32))),
        );
        renderer.frame().pixels()
    });
    assert!(pictures[0].iter().any(|&pixel| pixel > 28));
    assert!(pictures[0].iter().zip(&pictures[1]).all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn light_follows_the_cosine_and_fades_with_depth() {
    let middle = |light: Light, depth: f32| {
        let mut renderer = renderer(&Camera::default());
        renderer.light = light;
        renderer.draw_mesh(
            &wall(9.0, depth),
            &HERE,
            &Material::flat(Paint::Ramp(Ramp::new(100, 200))),
        );
        renderer.frame().pixels()[24 * WIDTH + 32]
    };
    let head_on = Light { towards: Vec3::NEG_Y, ambient: 0.2, range: f32::INFINITY };
    assert_eq!(middle(head_on, 3.0), 200);
    assert_eq!(middle(Light { towards: vec3(3_f32.sqrt(), -1.0, 0.0), ..head_on }, 3.0), 160);
    assert_eq!(middle(Light { towards: Vec3::Y, ..head_on }, 3.0), 120);
    assert_eq!(middle(Light { range: 4.0, ..head_on }, 3.0), 125);
    assert_eq!(middle(Light { range: 4.0, ..head_on }, 5.0), 100);
}

#[test]
fn transparent_texels_show_what_is_behind() {
    let mut texture = Texture::from_fn(2, 1, |x, _| x as u8 + 5);
    texture.transparent = Some(5);
    let mut renderer = renderer(&Camera::default());
    renderer.draw_mesh(&wall(1.0, 3.0), &HERE, &Material::flat(Paint::Texture(&texture)));
    renderer.draw_mesh(&wall(9.0, 4.0), &HERE, &plain(9));
    assert_eq!(renderer.frame().pixels()[24 * WIDTH + 31..][..2], [9, 6]);
    assert_eq!(texture.texel(Vec2::new(-0.5, -7.5)), 6);
}

#[test]
fn lines_and_points_are_hidden_by_nearer_faces_only() {
    let mut renderer = renderer(&Camera::default());
    renderer.draw_mesh(&wall(0.5, 3.0), &HERE, &plain(1));
    renderer.draw_line(DVec3::new(-9.0, 4.0, -0.01), DVec3::new(9.0, 4.0, -0.01), 2);
    renderer.draw_point(DVec3::new(0.01, 2.0, -0.01), 0.0, 3);
    let mut row = renderer.frame().pixels()[24 * WIDTH..][..WIDTH].to_vec();
    row.dedup();
    assert_eq!(row, [2, 1, 3, 1, 2]);
}

#[test]
fn smoothing_shares_vertices_up_to_the_crease() {
    let positions = vec![Vec3::ZERO, Vec3::Y, Vec3::X, vec3(-1.0, 0.0, -1.0)];
    let roof =
        Mesh { positions, triangles: vec![[0, 2, 1], [0, 1, 3], [0, 1, 9]], ..Mesh::default() };
    let [sharp, round] = [40_f32, 50.0].map(|degrees| roof.smoothed(degrees.to_radians()));
    assert_eq!((sharp.positions.len(), sharp.normals[0]), (6, Vec3::Z));
    assert_eq!(round.positions.len(), 4);
    assert!(round.normals[0].abs_diff_eq(vec3(-1.0, 0.0, 2.0).normalize(), 1e-6));
}

#[test]
fn shade_tables_dim_by_ramp_or_by_nearest_colour() {
    let (ramp, mut palette) = (Ramp::new(16, 47), [[0, 0, 255]; 256]);
    ramp.paint(&mut palette, &[[0; 3], [248, 124, 0]]);
    assert_eq!(palette[17], [8, 4, 0]);
    for table in [ShadeTable::from_ramps(&[ramp]), ShadeTable::from_palette(&palette, [0; 3])] {
        assert_eq!([0.0, 10.0 / 31.0, 1.0].map(|light| table.shade(47, light)), [16, 26, 47]);
    }
    assert_eq!(ShadeTable::from_ramps(&[ramp]).shade(200, 0.0), 200);
}

#[test]
fn a_wall_looks_the_same_cut_into_large_triangles_or_small() {
    let texture = Texture::from_fn(8, 8, |x, y| (y * 8 + x) as u8 + 1);
    let [coarse, fine] = [1, 90].map(|cells| {
        let slanted =
            |uv: Vec2| (vec3(uv.x * 8.0 - 3.0, 2.0 + uv.x * 5.0, 4.1 - uv.y * 8.0), Vec3::NEG_Y);
        let mut renderer = renderer(&Camera::default());
        renderer.draw_mesh(
            &Mesh::surface(cells, cells, slanted),
            &HERE,
            &Material::flat(Paint::Texture(&texture)),
        );
        renderer.frame().pixels()
    });
    assert!(!fine.contains(&0));
    let differing = coarse.iter().zip(&fine).filter(|(a, b)| a != b).count();
    assert!(differing < 10, "{differing} pixels differ");
}
