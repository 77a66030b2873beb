use std::f32::consts::FRAC_PI_2;

use proptest::prelude::*;
use retrace_dos::gfx::{Bitmap, Mapping, Point};

use super::bench::{check, rect, seeded, sprite, window};

/// A convex quadrilateral, either way round.
fn quad() -> impl Strategy<Value = [[f32; 2]; 4]> {
    (any::<[u8; 8]>(), any::<bool>()).prop_map(|(shifts, mirrored)| {
        let square = [[0.0, -4.0], [30.0, -4.0], [30.0, 20.0], [0.0, 20.0]];
        let shift = |n: usize| f32::from(shifts[n]) / 30.0;
        let corner = |n: usize| [square[n][0] + shift(2 * n), square[n][1] + shift(2 * n + 1)];
        if mirrored { [1, 0, 3, 2] } else { [0, 1, 2, 3] }.map(corner)
    })
}

fn mapping(sprite: Bitmap) -> impl Strategy<Value = (Bitmap, Mapping)> {
    let pinned = sprite.clone();
    let turned = (0.0..7f32, 0.3..4f32)
        .prop_map(|(angle, zoom)| Mapping::turned([4.0, 2.0], [15.0, 9.0], angle, zoom));
    let floor =
        (0.0..7f32).prop_map(|heading| Mapping::floor([5.0, 3.0], 2.0, heading, [18.0, 4.0], 9.0));
    (
        Just(sprite),
        prop_oneof![turned, floor, quad().prop_map(move |quad| Mapping::quad(&pinned, quad))],
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn each_pixel_shows_its_texel(window in window(), (sprite, mapping) in sprite().prop_flat_map(mapping), rect in rect()) {
        let (drawn, texture) = (sprite.clone(), sprite.clone());
        let solid = |_, p| mapping.texel(p).map(|texel| sprite.colour(texel)).filter(|&c| c != 0);
        check(window, move |canvas, _| canvas.put_mapped(&drawn, &mapping), solid);
        let wrapped = |(u, v): Point| sprite[(u.rem_euclid(sprite.width()), v.rem_euclid(sprite.height()))];
        let tiled = |_, p| rect.contains(p).then(|| mapping.texel(p).map_or(0, wrapped));
        check(window, move |canvas, _| canvas.fill_mapped(rect, &texture, &mapping), tiled);
    }

    #[test]
    fn a_quad_pins_the_corners(quad in quad()) {
        let Mapping(rows) = Mapping::quad(&Bitmap::new(64, 32), quad);
        for ([x, y], wanted) in quad.into_iter().zip([[0.0, 0.0], [64.0, 0.0], [64.0, 32.0], [0.0, 32.0]]) {
            let [u, v, w] = rows.map(|row| row[0] * x + row[1] * y + row[2]);
            prop_assert!(w > 0.0 && (u / w - wanted[0]).abs() < 0.01 && (v / w - wanted[1]).abs() < 0.01);
        }
    }
}

#[test]
fn a_quarter_turn_clockwise_takes_right_to_down() {
    let mapping = Mapping::turned([0.5, 0.5], [100.5, 50.5], FRAC_PI_2, 2.0);
    assert_eq!(mapping.texel((100, 70)), Some((10, 0)));
}

#[test]
fn a_floor_recedes_to_the_horizon() {
    let east = Mapping::floor([0.5, 0.5], 10.0, FRAC_PI_2, [160.5, 50.5], 100.0);
    let seen = [(160, 150), (160, 60), (260, 150), (160, 40)].map(|pixel| east.texel(pixel));
    assert_eq!(seen, [Some((10, 0)), Some((100, 0)), Some((10, 10)), None]);
}
