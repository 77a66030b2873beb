//! Wireframe cubes, by the pipeline of the rec.games.programmer FAQ, on 320x200's tall pixels.
//!
//! One cube turns about its own axes, one about the world's, and one about a point outside itself.

use glam::{DVec3, dvec3};
use retrace_dos::gfx::{Canvas, Font, Page, Point, Rect, Video};
use retrace_dos::{Key, Mode, Pc};
use retrace_space::{Bounds, Camera, Lens, Pose, View};

use super::stage::pixel;
use crate::flat::controls::program;
use crate::{Demo, Variant};

pub const DEMO: Demo = Demo {
    name: "cube",
    about: "Wireframe cubes that turn about their own axes, the world's, and a point.",
    variants: &[
        Variant::new(
            "direct",
            "Erases and redraws in view, so the beam finds edges missing.",
            |_| program(direct),
        )
        .showing(&["flicker"]),
        Variant::new(
            "page-flip",
            "Does the same work on a hidden page, and then shows it.",
            |_| program(page_flip),
        ),
    ],
    ..Demo::PLAIN
};

/// CPU clocks for a corner's nine multiplies, nine adds and two divides, on a 387.
const CLOCKS_A_CORNER: u32 = 900;

/// Each cube's half side, its name, and the EGA's bright colour for it. The dim one is 8 less.
const CUBES: [(f64, &str, u8); 3] =
    [(1.0, "own axes", 11), (0.5, "world axes", 14), (0.35, "a point", 13)];

/// The framed part of the screen, above the legend.
const WINDOW: Rect = Rect::new(0, 0, 320, 184);

type Edge = ((Point, Point), u8);

fn direct(pc: &mut Pc) {
    pc.set_mode(0x13);
    let screen = Page::MODE_13H;
    legend(&mut screen.canvas(pc));
    let (mut cubes, mut edges) = (Cubes::new(), Vec::new());
    while !pc.is_down(Key::ESCAPE) {
        erase(&mut screen.canvas(pc), &edges); // From here on, whatever the beam passes is blank.
        edges = cubes.step(pc);
        draw(&mut screen.canvas(pc), &edges);
        pc.done();
        pc.delay(10);
    }
}

fn page_flip(pc: &mut Pc) {
    let mut pages = Video::new(pc, Mode::Y).pages(2, 200);
    for page in pages.all() {
        legend(&mut page.canvas(pc));
    }
    let (mut cubes, mut edges_on) = (Cubes::new(), [Vec::new(), Vec::new()]);
    while !pc.is_down(Key::ESCAPE) {
        let (hidden, edges) = (pages.back(), &mut edges_on[pages.back_index()]);
        erase(&mut hidden.canvas(pc), edges); // This page has the cubes of two pictures ago.
        *edges = cubes.step(pc);
        draw(&mut hidden.canvas(pc), edges);
        pages.flip(pc);
    }
}

#[track_caller]
fn erase(canvas: &mut Canvas, edges: &[Edge]) {
    canvas.outline(WINDOW, 0);
    canvas.lines(edges.iter().map(|&(ends, _)| ends), 0);
}

#[track_caller]
fn draw(canvas: &mut Canvas, edges: &[Edge]) {
    for same_colour in edges.chunk_by(|a, b| a.1 == b.1) {
        canvas.lines(same_colour.iter().map(|&(ends, _)| ends), same_colour[0].1);
    }
    canvas.outline(WINDOW, 9);
}

fn legend(canvas: &mut Canvas) {
    let mut x = 12;
    for (text, colour) in
        [("About", 7)].into_iter().chain(CUBES.map(|(_, name, colour)| (name, colour)))
    {
        canvas.text((x, WINDOW.bottom() + 4), text, Font::SMALL, colour);
        x += 8 * (text.len() as i32 + 2);
    }
}

struct Cubes {
    poses: [Pose; 3],
    camera: Camera,
}

impl Cubes {
    fn new() -> Self {
        let mut poses = [DVec3::ZERO, dvec3(-2.5, 0.6, 1.2), dvec3(2.3, 0.0, -0.5)].map(Pose::at);
        poses.iter_mut().for_each(|pose| pose.turn_local(dvec3(1.0, 0.4, 0.3), 0.5));
        Self { poses, camera: Camera::new(dvec3(0.0, -5.2, 1.0), DVec3::ZERO) }
    }

    /// Turns the cubes, and gives their edges on the screen, those at the back first.
    #[track_caller]
    fn step(&mut self, pc: &mut Pc) -> Vec<Edge> {
        let [own, world, moon] = &mut self.poses;
        own.turn_local(DVec3::Z, 0.016);
        own.turn_local(DVec3::X, 0.007);
        world.turn_world(DVec3::Z, -0.025);
        moon.turn_about(DVec3::ZERO, dvec3(0.15, 0.2, 1.0), 0.018);

        let lens = Lens::for_tube(320, 200);
        let view = View::new(&self.camera, &lens, WINDOW.width as usize, WINDOW.height as usize);
        let mut edges = Vec::new();
        for (pose, (half, _, bright)) in self.poses.iter().zip(CUBES) {
            let corners = Bounds { min: DVec3::splat(-half), max: DVec3::splat(half) }.corners();
            let world = corners.map(|corner| pose.matrix().transform_point3(corner));
            pc.spend(corners.len() as u32 * CLOCKS_A_CORNER);
            let eye = pose.axes().transpose() * (self.camera.location - pose.position);
            for (from, axis) in (0..8).flat_map(|from| (0..3).map(move |axis| (from, axis))) {
                let to = from | 1 << axis;
                if to != from
                    && let Some([a, b]) = view.project_line(world[from], world[to])
                {
                    // An edge is in front if the eye is outside either face that meets there.
                    let faces_eye =
                        |side: usize| side != axis && eye[side] / corners[from][side] > 1.0;
                    let colour = if (0..3).any(faces_eye) { bright } else { bright - 8 };
                    edges.push(((pixel(a.pixel), pixel(b.pixel)), colour));
                }
            }
        }
        edges.sort_by_key(|&(_, colour)| colour);
        edges
    }
}
