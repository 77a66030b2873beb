use std::collections::HashSet;

use proptest::prelude::*;
use retrace_dos::gfx::{
    Bitmap, CompiledSprite, DirtyRects, Font, Point, Rect, ShiftedSprite, TileMap, TileView,
};

use super::bench::{SMALL, background, check, point, rect, run, seeded, sprite, window};

const INK: u8 = 7;

fn ink(inside: bool) -> Option<u8> {
    inside.then_some(INK)
}

fn sides((x, y): Point) -> [Point; 4] {
    [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
}

fn solid(sprite: &Bitmap, at: Point, (x, y): Point) -> Option<u8> {
    Some(sprite.colour((x - at.0, y - at.1))).filter(|&colour| colour != 0)
}

/// How far a pixel is from a line across its minor axis, as a fraction; `None` past the ends.
fn offset_from_line(a: Point, b: Point, p: Point) -> Option<(i64, i64)> {
    let steep = (b.1 - a.1).abs() > (b.0 - a.0).abs();
    let turn = |(x, y): Point| if steep { [y, x] } else { [x, y] }.map(i64::from);
    let (a, b, p) = (turn(a).min(turn(b)), turn(a).max(turn(b)), turn(p));
    let length = (b[0] - a[0]).max(1);
    (a[0]..=b[0])
        .contains(&p[0])
        .then(|| ((p[1] - a[1]) * length - (p[0] - a[0]) * (b[1] - a[1]), length))
}

fn far_point() -> impl Strategy<Value = Point> {
    prop_oneof![3 => point(), 1 => (-1i32 << 28..1 << 28, -1i32 << 28..1 << 28)]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn pixels(window in window(), points in prop::collection::vec(point(), 1..40)) {
        let plotted = points.clone();
        check(
            window,
            move |canvas, _| {
                canvas.pixel(plotted[0], INK);
                canvas.plot(plotted[1..].iter().map(|&point| (point, INK)));
                assert_eq!(canvas.colour_at(plotted[0]) == INK, canvas.clip().contains(plotted[0]));
            },
            |_, p| ink(points.contains(&p)),
        );
    }

    #[test]
    fn rectangles(window in window(), rect in rect()) {
        check(window, move |canvas, _| canvas.fill(rect, INK), |_, p| ink(rect.contains(p)));
        check(window, |canvas, _| canvas.clear(INK), |_, _| Some(INK));
        let on_edge = |_, p| ink(rect.contains(p) && !rect.grown(-1).contains(p));
        check(window, move |canvas, _| canvas.outline(rect, INK), on_edge);
    }

    #[test]
    fn patterns(window in window(), rect in rect(), pattern: [[u8; 4]; 4]) {
        let (dx, dy) = window.corner;
        let colour = |(x, y): Point| pattern[(y - dy) as usize % 4][(x - dx) as usize % 4];
        let draw = move |canvas: &mut retrace_dos::gfx::Canvas, _: &mut _| canvas.fill_pattern(rect, &pattern);
        check(window, draw, |_, p| rect.contains(p).then(|| colour(p)));
    }

    #[test]
    fn lines(window in window(), a in far_point(), b in point()) {
        let nearest = |(offset, length): (i64, i64)| -length < 2 * offset && 2 * offset <= length;
        let expected = |_, p| ink(offset_from_line(a, b, p).is_some_and(nearest));
        check(window, move |canvas, _| canvas.line(a, b, INK), expected);
        check(window, move |canvas, _| canvas.line(b, a, INK), expected);
    }

    #[test]
    fn smooth_lines(window in window(), a in far_point(), b in point()) {
        let shade = |(offset, length): (i64, i64)| {
            let light = 4.0 * (1.0 - offset.abs() as f64 / length as f64);
            let level = if offset > 0 { (light + 0.5).floor() } else { (light - 0.5).ceil() };
            (level >= 1.0).then_some(level as u8)
        };
        let expected = |_, p| offset_from_line(a, b, p).and_then(shade);
        check(window, move |canvas, _| canvas.smooth_line(a, b, &[1, 2, 3, 4]), expected);
    }

    #[test]
    fn circles(window in window(), centre in point(), radius in -2..25) {
        let distance = |(x, y): Point| f64::from(x - centre.0).hypot(f64::from(y - centre.1));
        let inside = |p| distance(p) < f64::from(radius) + 0.5;
        check(window, move |canvas, _| canvas.disc(centre, radius, INK), |_, p| ink(inside(p)));
        let on_edge = |_, p| ink(inside(p) && !sides(p).into_iter().all(inside));
        check(window, move |canvas, _| canvas.circle(centre, radius, INK), on_edge);
    }

    #[test]
    fn polygons(window in window(), corners in prop::collection::vec(point(), 0..7)) {
        let edges_to_the_left = |(x, y): Point| {
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let crossing = edges.filter(|(a, b)| (a.1 <= y) != (b.1 <= y)).map(|(a, b)| {
                f64::from(a.0) + (f64::from(y - a.1) + 0.5) * f64::from(b.0 - a.0) / f64::from(b.1 - a.1)
            });
            crossing.filter(|&at| at <= f64::from(x) + 0.5).count()
        };
        let drawn = corners.clone();
        check(window, move |canvas, _| canvas.polygon(&drawn, INK), |_, p| ink(edges_to_the_left(p) % 2 == 1));
    }

    #[test]
    fn floods(window in window(), start in (0..36, 0..20)) {
        let reached = std::cell::RefCell::new((Rect::default(), HashSet::new()));
        check(window, move |canvas, _| canvas.flood(start, INK), |clip, p| {
            let (known_for, seen) = &mut *reached.borrow_mut();
            if *known_for != clip {
                (*known_for, *seen) = (clip, HashSet::new());
                let mut next = vec![start];
                while let Some(p) = next.pop() {
                    if clip.contains(p) && background(p) == background(start) && seen.insert(p) {
                        next.extend(sides(p));
                    }
                }
            }
            ink(seen.contains(&p))
        });
    }

    #[test]
    fn text(window in window(), at in point(), text: [u8; 3], font in 0..3usize) {
        let font = [Font::SMALL, Font::MEDIUM, Font::LARGE][font];
        let lit = |(x, y): Point| {
            let (x, y, height) = ((x - at.0) as usize, (y - at.1) as usize, font.0.len() / 256);
            (x < 24 && y < height).then(|| font.0[usize::from(text[x / 8]) * height + y] & 0x80 >> (x % 8) != 0)
        };
        check(window, move |canvas, _| canvas.text(at, text, font, INK), |_, p| lit(p).and_then(ink));
        check(window, move |canvas, _| canvas.label(at, text, font, 1, 0), |_, p| lit(p).map(u8::from));
    }

    #[test]
    fn get_and_scroll(window in window(), rect in rect(), by in (-9..9, -5..5)) {
        check(
            window,
            move |canvas, _| {
                let (clip, got) = (canvas.clip(), canvas.get(rect));
                let wanted = rect.points().map(|p| if clip.contains(p) { background(p) } else { 0 });
                assert!(got.pixels().iter().copied().eq(wanted));
                canvas.scroll(by);
            },
            |clip, (x, y)| Some((x - by.0, y - by.1)).filter(|&p| clip.contains(p)).map(background),
        );
    }

    #[test]
    fn copies(window in window(), sprite in sprite(), part in (-2..9, -2..3, 1..30, 1..9), at in point()) {
        let (part, source) = (Rect::new(part.0, part.1, part.2, part.3), sprite.clone());
        let expected = |_, (x, y): Point| {
            let from = (x - at.0 + part.x, y - at.1 + part.y);
            (part.contains(from) && sprite.bounds().contains(from)).then(|| sprite[from])
        };
        let bitmap = sprite.clone();
        check(window, move |canvas, _| canvas.copy(&bitmap, part, at), expected);
        check(window, move |canvas, spare| match spare {
            Some(video) => {
                let page = video.store(canvas.pc(), &source);
                canvas.copy(&page, part, at);
            }
            None => canvas.copy(&source, part, at),
        }, expected);
    }

    #[test]
    fn every_kind_of_sprite_looks_the_same(window in window(), sprite in sprite(), at in (-6..20, -4..16)) {
        for kind in 0..3 {
            let drawn = sprite.clone();
            check(window, move |canvas, spare| match (kind, spare) {
                (0, _) => canvas.put_masked(&drawn, at),
                (1, Some(video)) => canvas.put_shifted(&mut ShiftedSprite::new(video, &drawn), at),
                _ => {
                    let compiled = CompiledSprite::new(canvas.pc(), &drawn);
                    canvas.put_compiled(&compiled, at);
                }
            }, |_, p| solid(&sprite, at, p));
        }
    }

    #[test]
    fn xor(window in window(), sprite in sprite(), at in point()) {
        let drawn = sprite.clone();
        let expected = |_, p| solid(&sprite, at, p).map(|colour| colour ^ background(p));
        check(window, move |canvas, _| canvas.put_xor(&drawn, at), expected);
    }

    #[test]
    fn scaling(window in window(), sprite in sprite(), rect in rect()) {
        let texel = |pixel: i32, pixels: i32, texels: i32| {
            ((f64::from(pixel) + 0.5) * f64::from(texels) / f64::from(pixels)) as i32
        };
        let expected = |_, (x, y): Point| {
            let (u, v) = (texel(x - rect.x, rect.width, sprite.width()), texel(y - rect.y, rect.height, sprite.height()));
            solid(&sprite, (0, 0), (u, v)).filter(|_| rect.contains((x, y)))
        };
        let drawn = sprite.clone();
        check(window, move |canvas, _| canvas.put_scaled(&drawn, rect), expected);
    }

    #[test]
    fn a_tile_view_always_matches_a_full_redraw(cells in sprite(), steps in prop::collection::vec((point(), rect()), 1..6)) {
        run(move |pc| {
            let sheet = Bitmap::from_fn(40, 40, |(x, y)| (x * 7 + y * 13) as u8);
            let map = TileMap { cells, sheet, size: 4 };
            let (mut page, mut view) = (Bitmap::new(SMALL.width, SMALL.height), TileView::default());
            for (camera, sprite) in steps {
                let mut canvas = view.refresh(page.canvas(pc), &map, camera);
                let tile_pixel = |(x, y): Point| {
                    let tile = i32::from(map.cells.colour((x >> 2, y >> 2)));
                    map.sheet[(tile % 10 * 4 + (x & 3), tile / 10 * 4 + (y & 3))]
                };
                let clip = canvas.clip();
                assert!(canvas.get(clip).pixels().iter().copied().eq(clip.points().map(tile_pixel)));
                assert_eq!(view.pan(camera), (camera.0 & 3, camera.1 & 3));
                canvas.fill(sprite, INK);
                view.soil(sprite);
            }
        });
    }

    #[test]
    fn sprites_touch_where_both_are_solid(a in sprite(), b in sprite(), at in (-20..20, -6..6)) {
        let both = |&p: &Point| solid(&a, (0, 0), p).and(solid(&b, at, p)).is_some();
        let wanted: Vec<Point> = a.bounds().points().filter(both).collect();
        prop_assert_eq!(&a.contacts((0, 0), &b, at).collect::<Vec<_>>(), &wanted);
        prop_assert_eq!(run(move |pc| a.touches(pc, (0, 0), &b, at)), !wanted.is_empty());
    }

    #[test]
    fn dirty_rectangles_cover_each_marked_pixel_once(rects in prop::collection::vec(rect(), 0..8)) {
        let merged = rects.iter().copied().collect::<DirtyRects>().take();
        for point in rects.iter().flat_map(|rect| rect.points()) {
            prop_assert_eq!(merged.iter().filter(|rect| rect.contains(point)).count(), 1);
        }
    }
}

#[test]
fn a_sheet_is_cut_in_reading_order() {
    let cells = Bitmap::from_pixels(4, (0..8).collect()).cut(2, 1);
    assert!(
        cells
            .iter()
            .map(Bitmap::pixels)
            .eq([[0, 1], [2, 3], [4, 5], [6, 7]].iter().map(|c| &c[..]))
    );
    assert_eq!(cells[1].mirrored().pixels(), [3, 2]);
}
