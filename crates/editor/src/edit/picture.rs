//! The viewport's picture: the scene as the player draws it, with the editor's guides over it.

use glam::{DVec2, DVec3};
use retrace_scene::Stage;
use retrace_space::Camera;
use retrace_vga::{Colour, Frame, colour};

use super::Editor;

const SELECTED: Colour = colour([63, 47, 19]);
const FLOOR: Colour = colour([59, 60, 63]);
/// The world's x and y axes.
const AXES: [Colour; 2] = [colour([63, 24, 26]), colour([28, 56, 32])];
/// Lines on each side of the floor's middle.
const FLOOR_LINES: i32 = 12;
/// In a picture no higher than this, the outline is one pixel wide, not two.
const THIN: usize = 400;
/// The most triangles whose edges are drawn.
const WIRES: usize = 40_000;
/// Lines count as this much nearer than they are, so that an edge shows on its own face.
const BIAS: f64 = 1.004;

/// What is drawn besides the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Guides {
    /// A grid on the plane z = 0.
    pub floor: bool,
    /// An outline round the selection, and the edges of what cannot be seen of it.
    pub selection: bool,
    /// The edges of all that is selected.
    pub wires: bool,
}

/// A picture of an [`Editor`]'s scene, which knows the object at each pixel.
#[derive(Debug)]
pub struct Picture {
    stage: Stage,
    frame: Frame,
}

impl Picture {
    /// A blank picture, each of whose sides is from 1 to [`retrace_space::MAX_SIDE`].
    pub fn new(size: [usize; 2]) -> Self {
        let size = size.map(|side| side.clamp(1, retrace_space::MAX_SIDE));
        Self { stage: Stage::new(size[0], size[1]), frame: Frame::new(size) }
    }

    /// Its width and height.
    pub fn size(&self) -> [usize; 2] {
        [self.frame.width, self.frame.height]
    }

    /// Its pixels.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The object at a point, given as shares of the width and the height.
    pub fn object_at(&self, [across, down]: [f32; 2]) -> Option<usize> {
        let [width, height] = self.size().map(|side| side as f32);
        self.stage.object_at((across * width) as usize, (down * height) as usize)
    }

    /// Draws the world as it was last rebuilt.
    pub fn draw(&mut self, editor: &Editor, guides: Guides) {
        let ((camera, lens), world) = (editor.viewpoint(), editor.world());
        self.stage.draw(world, &camera, &lens, editor.time);
        let colours = world.palette().map(colour);
        self.frame.pixels.clear();
        self.frame
            .pixels
            .extend(self.stage.pixels().iter().map(|&index| colours[usize::from(index)]));
        if guides.floor {
            self.draw_floor(&camera);
        }
        if guides.selection && !editor.selection.objects().is_empty() {
            let seen = self.draw_outline(editor);
            self.draw_wires(editor, &seen, guides.wires);
        }
    }

    /// Squares of a power of ten that suits the distance, fading towards the rim.
    fn draw_floor(&mut self, camera: &Camera) {
        let distance = camera.location.distance(camera.interest);
        let square = 10_f64.powf((distance / 3.5).log10().floor());
        let middle = (camera.interest.truncate() / square).round();
        for (axis, along) in [DVec2::X, DVec2::Y].into_iter().enumerate() {
            for line in -FLOOR_LINES..=FLOOR_LINES {
                for piece in -FLOOR_LINES..FLOOR_LINES {
                    let start = along * f64::from(piece) + along.perp() * f64::from(line);
                    let near = 1.0 - (start + along / 2.0).length() / f64::from(FLOOR_LINES);
                    let on_axis = (middle + start).dot(along.perp()) == 0.0;
                    let (ink, strength) = if on_axis { (AXES[axis], 1.1) } else { (FLOOR, 0.4) };
                    let ends =
                        [start, start + along].map(|it| ((middle + it) * square).extend(0.0));
                    if near > 0.0 {
                        // It must lose to a floor that the scene has laid in the same plane.
                        self.draw_line(ends, 0.99, ink, [(near * strength) as f32, 0.0]);
                    }
                }
            }
        }
    }

    /// Outlines the selection, and says of each object whether any of it is in view.
    fn draw_outline(&mut self, editor: &Editor) -> Vec<bool> {
        let ([width, height], stage) = (self.size(), &self.stage);
        let mut selected = vec![false; editor.scene.objects.len()];
        let mut seen = selected.clone();
        editor.selection.objects().iter().for_each(|&object| selected[object] = true);
        let shown = (0..height).flat_map(|y| (0..width).map(move |x| stage.object_at(x, y)));
        let mut is_inside = |object: usize| {
            seen[object] = true;
            selected[object]
        };
        let inside: Vec<bool> = shown.map(|object| object.is_some_and(&mut is_inside)).collect();
        let depth = |at: usize| stage.depth_at(at % width, at / width).unwrap_or(f32::MAX);
        for at in (1..height).flat_map(|y| y * width + 1..(y + 1) * width) {
            for other in [at - 1, at - width].into_iter().filter(|&it| inside[it] != inside[at]) {
                let (within, without) = if inside[at] { (at, other) } else { (other, at) };
                // The edge of something that stands in front is not the selection's own.
                if depth(without) > depth(within) * 0.98 {
                    self.frame.pixels[without] = SELECTED;
                    if height > THIN {
                        self.frame.pixels[within] = SELECTED;
                    }
                }
            }
        }
        seen
    }

    /// Draws the edges of selected objects that are not `seen`, or of `all` of them.
    fn draw_wires(&mut self, editor: &Editor, seen: &[bool], all: bool) {
        let mut room = WIRES;
        for &object in editor.selection.objects().iter().filter(|&&it| all || !seen[it]) {
            let Some(left) = room.checked_sub(editor.world().triangles_in(object)) else {
                continue;
            };
            room = left;
            let strengths = [0.45, if seen[object] { 0.0 } else { 0.15 }];
            for surface in editor.world().surfaces(object, editor.time) {
                for face in &surface.faces {
                    let [a, b, c] =
                        face.corners.map(|it| surface.positions[it as usize].as_dvec3());
                    for edge in [[a, b], [b, c], [c, a]] {
                        self.draw_line(edge, BIAS, SELECTED, strengths);
                    }
                }
            }
        }
    }

    /// Blends in a line by one strength where it is in view, and another where it is behind things.
    fn draw_line(&mut self, [from, to]: [DVec3; 2], bias: f64, ink: Colour, strengths: [f32; 2]) {
        let Some(ends) = self.stage.view().project_line(from, to) else { return };
        let [from, to] = ends.map(|end| end.pixel.extend(bias / end.depth));
        let steps = (to - from).truncate().abs().max_element().ceil() as u32;
        for step in 0..steps {
            let point = from.lerp(to, f64::from(step) / f64::from(steps));
            let (x, y) = (point.x as usize, point.y as usize);
            let behind = self.stage.depth_at(x, y).is_some_and(|it| f64::from(it) * point.z < 1.0);
            let strength = strengths[usize::from(behind)].min(1.0);
            let pixel = &mut self.frame.pixels[y * self.frame.width + x];
            let mut levels = pixel.to_ne_bytes();
            for (level, ink) in levels.iter_mut().zip(ink.to_ne_bytes()) {
                *level =
                    (f32::from(*level) + (f32::from(ink) - f32::from(*level)) * strength) as u8;
            }
            *pixel = Colour::from_ne_bytes(levels);
        }
    }
}
