//! From objects to parts: surfaces with a place and a material.
//!
//! A clone or a copy with no modifiers stores nothing. It is walked down to its originals each
//! time, so it follows their edits and their keys at no cost.

use std::sync::OnceLock;

use glam::{Affine3A, Vec3};
use retrace_space::{Bounds, Mesh};

use super::World;
use crate::geometry::{Face, Surface};
use crate::model::{Object, Shape};

/// What a generator and its modifiers made. A modified clone has a piece for each original.
#[derive(Debug)]
pub(crate) struct Solid {
    pieces: Vec<Piece>,
}

impl Solid {
    pub(super) fn new(surfaces: Vec<Surface>, crease: f32) -> Self {
        let piece = |surface: Surface| {
            let bounds = Bounds::around(surface.positions.iter().map(|at| at.as_dvec3()))?;
            Some(Piece { surface, bounds, crease, drawable: OnceLock::new() })
        };
        Self { pieces: surfaces.into_iter().filter_map(piece).collect() }
    }

    pub(super) fn triangles(&self) -> u64 {
        self.pieces.iter().map(|piece| piece.surface.faces.len() as u64).sum()
    }
}

/// One surface of a [`Solid`].
#[derive(Debug)]
pub(crate) struct Piece {
    pub surface: Surface,
    pub bounds: Bounds,
    crease: f32,
    drawable: OnceLock<Drawable>,
}

/// What drawing needs of a piece. It is not worked out for one that is only cut with or counted.
#[derive(Debug)]
pub(crate) struct Drawable {
    pub mesh: Mesh,
    pub normals: Vec<[Vec3; 3]>,
    pub is_open: bool,
}

impl Piece {
    pub fn drawable(&self) -> &Drawable {
        self.drawable.get_or_init(|| Drawable {
            mesh: Mesh {
                positions: self.surface.positions.clone(),
                triangles: self.surface.faces.iter().map(|face| face.corners).collect(),
                ..Mesh::default()
            },
            normals: self.surface.normals(self.crease),
            is_open: !self.surface.is_closed(),
        })
    }
}

/// What an object inherits from the clones and copies that show it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Setting {
    pub matrix: Affine3A,
    /// The material that replaces all others.
    forced: Option<u8>,
    /// Whether it, or anything that carries it, has keys.
    pub moves: bool,
}

/// A piece in its place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part<'a> {
    pub piece: &'a Piece,
    pub setting: Setting,
    /// The material of faces that have none of their own.
    fallback: Option<u8>,
}

impl Part<'_> {
    pub fn material(&self, face: &Face) -> Option<u8> {
        self.setting.forced.or(face.material).or(self.fallback)
    }

    pub fn bounds(&self) -> Bounds {
        self.piece.bounds.transformed(&self.setting.matrix.as_daffine3())
    }

    /// The area of its own box, seen along a unit vector: no less than that of its outline.
    pub fn area_along(&self, sight: Vec3) -> f32 {
        let Bounds { min, max } = self.piece.bounds;
        let [x, y, z] =
            [0, 1, 2].map(|axis| self.setting.matrix.matrix3.col(axis) * (max - min)[axis] as f32);
        [y.cross(z), z.cross(x), x.cross(y)].map(|side| side.dot(sight.into()).abs()).iter().sum()
    }

    pub fn crease(&self) -> f32 {
        self.piece.crease
    }

    /// The surface as it stands, with its materials filled in.
    pub fn surface(&self) -> Surface {
        let mut surface = self.piece.surface.clone();
        surface.faces.iter_mut().for_each(|face| face.material = self.material(face));
        surface.transform(&self.setting.matrix);
        surface
    }
}

impl World {
    /// Calls `visit` on each part of an object, at `time`, or as if there were no keys.
    pub(crate) fn for_each_part<'a>(
        &'a self,
        index: usize,
        time: Option<f32>,
        visit: &mut dyn FnMut(Part<'a>),
    ) {
        let moves = self.nodes[index].tracks.is_some();
        let setting = Setting { matrix: self.place(index, time), forced: None, moves };
        self.walk(index, setting, time, visit);
    }

    /// The surfaces of an object, with `matrix` in place of its own transform.
    pub(super) fn pieces(&self, index: usize, matrix: Affine3A) -> Vec<Surface> {
        let mut pieces = Vec::new();
        let setting = Setting { matrix, ..Setting::default() };
        self.walk(index, setting, None, &mut |part| pieces.push(part.surface()));
        pieces
    }

    /// The surfaces that a clone or a copy starts from.
    pub(super) fn pieces_of_originals(&self, index: usize) -> Vec<Surface> {
        let mut pieces = Vec::new();
        self.walk_originals(index, Setting::default(), None, &mut |part| {
            pieces.push(part.surface())
        });
        pieces
    }

    /// Where an original stands within the clone or the copy that shows it.
    pub(super) fn place_within(
        &self,
        owner: &Object,
        original: usize,
        time: Option<f32>,
    ) -> Affine3A {
        match owner.shape {
            Shape::Clone { .. } => self.place(original, time),
            _ => Affine3A::IDENTITY,
        }
    }

    fn walk<'a>(
        &'a self,
        index: usize,
        mut setting: Setting,
        time: Option<f32>,
        visit: &mut dyn FnMut(Part<'a>),
    ) {
        let node = &self.nodes[index];
        if self.scene.objects[index].shape.is_derived() {
            setting.forced = setting.forced.or(node.material);
        }
        let Some(solid) = &node.solid else {
            return self.walk_originals(index, setting, time, visit);
        };
        // Nested scales can overflow; such a part is nowhere.
        if setting.matrix.is_finite() {
            let part = |piece| Part { piece, setting, fallback: node.material };
            solid.pieces.iter().map(part).for_each(visit);
        }
    }

    fn walk_originals<'a>(
        &'a self,
        index: usize,
        setting: Setting,
        time: Option<f32>,
        visit: &mut dyn FnMut(Part<'a>),
    ) {
        let (owner, step) = (&self.scene.objects[index], self.nodes[index].step);
        let (count, is_clone) = match owner.shape {
            Shape::Clone { count, .. } => (count, true),
            _ => (1, false),
        };
        for &original in &self.nodes[index].originals {
            let within = self.place_within(owner, original, time);
            let moves = setting.moves || is_clone && self.nodes[original].tracks.is_some();
            let repeats = std::iter::successors(Some(setting.matrix), |&last| Some(last * step));
            for repeat in repeats.take(count as usize) {
                self.walk(
                    original,
                    Setting { matrix: repeat * within, moves, ..setting },
                    time,
                    visit,
                );
            }
        }
    }
}
