//! The one object that a program draws with.

use glam::{DAffine3, DVec2, DVec3};

use crate::frame::word;
use crate::polygons::{Pass, Scratch};
use crate::voxel::{Cloud, Crew};
use crate::{Camera, Frame, Lens, Light, Material, Mesh, Paint, Ramp, View, sky};

/// Lines are drawn this much nearer than they are, so that an edge shows on its own face.
const LINE_BIAS: f64 = 1.004;

/// Draws meshes, clouds, lines and points into a [`Frame`], in any order: the nearest wins each pixel.
#[derive(Clone, Debug)]
pub struct Renderer {
    /// The light on whatever is drawn next.
    pub light: Light,
    frame: Frame,
    view: View,
    scratch: Scratch,
    crew: Crew,
}

impl Renderer {
    /// A renderer for a picture of this size. Each side is held between 1 and
    /// [`MAX_SIDE`](crate::MAX_SIDE).
    pub fn new(width: usize, height: usize) -> Self {
        let frame = Frame::new(width, height);
        let view = View::new(&Camera::default(), &Lens::default(), frame.width(), frame.height());
        Self {
            light: Light::default(),
            frame,
            view,
            scratch: Scratch::default(),
            crew: Crew::default(),
        }
    }

    /// Sets the camera for whatever is drawn next.
    pub fn look(&mut self, camera: &Camera, lens: &Lens) {
        self.view = View::new(camera, lens, self.frame.width(), self.frame.height());
    }

    /// The present view, for going between the world and pixels.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// What has been drawn.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Starts a picture, on a background of one colour.
    pub fn clear(&mut self, colour: u8) {
        self.clear_with(|_, _| colour);
    }

    /// Starts a picture, on a background whose colour at (x, y) is `background(x, y)`.
    pub fn clear_with(&mut self, background: impl Fn(usize, usize) -> u8) {
        for (y, row) in self.frame.clear() {
            row.iter_mut().enumerate().for_each(|(x, word)| *word = background(x, y).into());
        }
    }

    /// Starts a picture, on a ramp that climbs from the horizon of the present view to 30 degrees
    /// above it. Under the horizon is the colour `below`.
    pub fn clear_to_sky(&mut self, sky: Ramp, below: u8) {
        sky::paint(&mut self.frame, &self.view, sky, below);
    }

    /// Labels the pixels of whatever is drawn next, for picking with [`Frame::id_at`].
    pub fn set_id(&mut self, id: Option<u32>) {
        self.frame.set_id(id);
    }

    /// Draws a mesh whose world matrix is `object`, which may scale, shear or mirror it.
    pub fn draw_mesh(&mut self, mesh: &Mesh, object: &DAffine3, material: &Material) {
        Pass::new(&self.view, &self.light, mesh, object, material)
            .draw(&mut self.frame, &mut self.scratch);
    }

    /// Draws only a mesh's depth and ids, in colour 0: triangle `k` gets the id `first_id + k`. This
    /// is for a caller that shades each pixel itself afterwards.
    pub fn draw_faces(&mut self, mesh: &Mesh, object: &DAffine3, first_id: u32, two_sided: bool) {
        let material = Material { two_sided, ..Material::flat(Paint::Colour(0)) };
        let mut pass = Pass::new(&self.view, &self.light, mesh, object, &material);
        pass.first_id = Some(first_id);
        let id = self.frame.id;
        self.frame.set_id(pass.first_id);
        pass.draw(&mut self.frame, &mut self.scratch);
        self.frame.id = id;
    }

    /// Draws clouds, each with its world matrix. Their points keep their own colours, whatever the
    /// light. Give all of a picture's clouds in one call, which wakes the other threads only once.
    pub fn draw_clouds(&mut self, clouds: &[(&Cloud, DAffine3)]) {
        self.crew.draw(&mut self.frame, &self.view, clouds);
    }

    /// Limits the threads that draw clouds. Until this is called, large clouds use every core.
    pub fn set_threads(&mut self, threads: usize) {
        self.crew.threads = Some(threads);
    }

    /// Draws a line one pixel wide between two points of the world.
    pub fn draw_line(&mut self, from: DVec3, to: DVec3, colour: u8) {
        let Some(ends) = self.view.project_line(from, to) else { return };
        let [from, to] = ends.map(|end| end.pixel.extend(LINE_BIAS / end.depth));
        let steps = (to - from).truncate().abs().max_element() as u32 + 1;
        for step in 0..=steps {
            let point = from.lerp(to, f64::from(step) / f64::from(steps));
            let (x, y) = (point.x as usize, point.y as usize);
            self.frame.plot(x, y, |_| word(point.z as f32, colour));
        }
    }

    /// Draws a disc that faces the eye, `diameter` units across and never less than a pixel: a
    /// particle or a star.
    pub fn draw_point(&mut self, centre: DVec3, diameter: f64, colour: u8) {
        let Some(point) = self.view.project(centre) else { return };
        let offered = word(point.depth.recip() as f32, colour);
        // Any disc of this radius holds the centre of a pixel.
        let least = DVec2::splat(std::f64::consts::FRAC_1_SQRT_2);
        let radius = (self.view.scale() * (diameter / 2.0 / point.depth)).max(least);
        let covered = |middle: f64, reach: f64, limit: usize| {
            let [first, end] = [middle - reach, middle + reach].map(|edge| (edge + 0.5) as usize);
            first.min(limit)..end.min(limit)
        };
        for y in covered(point.pixel.y, radius.y, self.frame.height()) {
            let rise = (y as f64 + 0.5 - point.pixel.y) / radius.y;
            let reach = radius.x * (1.0 - rise * rise).max(0.0).sqrt();
            for x in covered(point.pixel.x, reach, self.frame.width()) {
                self.frame.plot(x, y, |_| offered);
            }
        }
    }
}
