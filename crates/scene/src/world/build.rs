//! Makes the surface of each object, or finds it in the cache.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Affine3A;

use super::parts::Solid;
use super::plan::{Budget, give_up};
use super::stamp::Stamp;
use super::{Node, World};
use crate::animate::Tracks;
use crate::error::{Problem, Step};
use crate::geometry::{
    Map, Operand, Operation, Refusal, Scheme, Surface, blur, boolean, generate, subdivide,
};
use crate::limits;
use crate::model::{Modifier, Shape};
use crate::schema::{Kind, Record};

/// No vertex may be further than this from its object's origin, where `f32` still has room to work.
const REACH: f32 = 1e12;

/// A solid, or the index of the modifier that failed and why.
pub(super) type Made = Result<Arc<Solid>, (usize, Failure)>;

/// A [`Problem`] without names, which may have changed since it was cached.
#[derive(Clone, Copy, Debug)]
pub(super) enum Failure {
    Boolean(Refusal),
    TooLarge(u64),
    Flattened,
    Runaway,
}

impl World {
    /// Fills in every node. Returns how many solids had to be made.
    pub(super) fn build_objects(&mut self, order: &[usize]) -> usize {
        let old = std::mem::take(&mut self.solids);
        let mut budget = Budget::new(&self.scene);
        self.nodes = vec![Node::default(); order.len()];
        for &index in order {
            while let Err((at, problem)) = self.build_object(index, &old, &mut budget) {
                self.errors.push(give_up(&mut self.scene, index, &at, problem));
            }
        }
        self.solids.keys().filter(|stamp| !old.contains_key(stamp)).count()
    }

    fn build_object(
        &mut self,
        index: usize,
        old: &HashMap<u64, Made>,
        budget: &mut Budget,
    ) -> Result<(), (Vec<Step>, Problem)> {
        // The plan could only guess at what booleans would give, so the count is taken again.
        let object = &self.scene.objects[index];
        let mut triangles = budget.quote(object, &self.names).map_err(|it| (Vec::new(), it))?;
        let originals = object.shape.originals().iter();
        self.nodes[index] = Node {
            originals: originals.filter_map(|name| self.names.find(Kind::Object, name)).collect(),
            material: self.names.find(Kind::Material, &object.material).map(|at| at as u8),
            at_rest: object.transform.matrix(),
            tracks: (!object.keys.is_empty()).then(|| Box::new(Tracks::of(object))),
            step: match object.shape {
                Shape::Clone { step, .. } => step.matrix(),
                _ => Affine3A::IDENTITY,
            },
            ..Node::default()
        };
        let is_instanced = object.modifiers.is_empty() && object.shape.is_derived();
        let stamp = self.stamp(index);
        self.nodes[index].stamp = stamp;
        if !is_instanced {
            let cached = self.solids.get(&stamp).or_else(|| old.get(&stamp)).cloned();
            let made = cached.unwrap_or_else(|| self.make(index));
            self.solids.insert(stamp, made.clone());
            let solid = made.map_err(|(nth, failure)| self.explain(index, nth, failure))?;
            triangles = solid.triangles();
            self.nodes[index].solid = Some(solid);
        }
        budget.spend(index, &self.scene.objects[index], triangles);
        Ok(())
    }

    /// Hashes all that an object's surface depends on. That leaves out its own place and material.
    fn stamp(&mut self, index: usize) -> u64 {
        let mut stamp = Stamp::default();
        let object = &mut self.scene.objects[index];
        stamp.add_numbers(&[object.crease]);
        stamp.add_fields(object.shape.fields());
        object.modifiers.iter_mut().for_each(|modifier| stamp.add_fields(modifier.fields()));

        let object = &self.scene.objects[index];
        let mut add_source = |source: usize, place: Affine3A| {
            stamp.add((self.nodes[source].stamp, self.nodes[source].material));
            stamp.add_numbers(&place.to_cols_array());
        };
        for &original in &self.nodes[index].originals {
            add_source(original, self.place_within(object, original, None));
        }
        for name in object.modifiers.iter().filter_map(Modifier::operand) {
            let (operand, place) = self.operand(index, name).unwrap_or((index, Affine3A::ZERO));
            add_source(operand, place);
        }
        for modifier in &object.modifiers {
            if let Modifier::Map { texture, .. } = modifier {
                stamp.add(self.names.find(Kind::Texture, texture).map(|at| self.images[at].0));
            }
        }
        stamp.finish()
    }

    /// A boolean's other object, and its place in the coordinates of the object that it acts on.
    fn operand(&self, index: usize, name: &str) -> Option<(usize, Affine3A)> {
        let operand = self.names.find(Kind::Object, name)?;
        let place = |at: usize| self.place(at, None).as_daffine3();
        Some((operand, (place(index).inverse() * place(operand)).as_affine3a()))
    }

    fn make(&self, index: usize) -> Made {
        let object = &self.scene.objects[index];
        let mut pieces = match generate(&object.shape) {
            Some(surface) => vec![surface],
            None => self.pieces_of_originals(index),
        };
        for (nth, modifier) in object.modifiers.iter().enumerate() {
            self.modify(index, modifier, &mut pieces).map_err(|failure| (nth, failure))?;
            within_reach(&pieces).map_err(|failure| (nth, failure))?;
        }
        Ok(Arc::new(Solid::new(pieces, object.crease)))
    }

    /// Applies one modifier. One whose link leads nowhere has been reported, and does nothing.
    fn modify(
        &self,
        index: usize,
        modifier: &Modifier,
        pieces: &mut Vec<Surface>,
    ) -> Result<(), Failure> {
        let mut combine = |name: &str, operation| {
            let Some((operand, place)) = self.operand(index, name) else { return Ok(()) };
            if !place.is_finite() {
                return Err(Failure::Flattened);
            }
            let other = self.pieces(operand, place);
            within_reach(&other)?;
            *pieces = vec![boolean(pieces, &other, operation).map_err(Failure::Boolean)?];
            within_limit(pieces, 0)
        };
        match *modifier {
            Modifier::Union { ref with } => combine(with, Operation::Add)?,
            Modifier::Difference { ref with } => combine(with, Operation::Subtract)?,
            Modifier::Intersection { ref with } => combine(with, Operation::Intersect)?,
            Modifier::Butterfly { levels } => refine(pieces, Scheme::Butterfly, levels)?,
            Modifier::Linear { levels } => refine(pieces, Scheme::Linear, levels)?,
            Modifier::Blur { passes, amount } => {
                pieces.iter_mut().for_each(|piece| blur(piece, passes, amount));
            }
            Modifier::Map { ref texture, projection, transform, inflate } => {
                if let Some(image) = self.image_named(texture) {
                    Map { image, projection, transform, inflate }.apply(pieces);
                }
            }
        }
        Ok(())
    }

    fn explain(&self, index: usize, nth: usize, failure: Failure) -> (Vec<Step>, Problem) {
        let object = &self.scene.objects[index];
        let problem = match failure {
            Failure::Boolean(Refusal::Open(Operand::Own)) if object.name.is_empty() => {
                Problem::OpenMesh(crate::schema::Choice::variant(&object.shape).to_owned())
            }
            Failure::Boolean(Refusal::Open(Operand::Own)) => Problem::OpenMesh(object.name.clone()),
            Failure::Boolean(Refusal::Open(Operand::Other)) => {
                Problem::OpenMesh(object.modifiers[nth].operand().unwrap_or_default().to_owned())
            }
            Failure::Boolean(Refusal::Tangled) => Problem::Tangled,
            Failure::TooLarge(triangles) => Problem::TooManyTriangles(triangles),
            Failure::Flattened => Problem::Flattened,
            Failure::Runaway => Problem::Runaway,
        };
        (vec![Step::Key("modifiers"), Step::Index(nth)], problem)
    }
}

fn refine(pieces: &mut [Surface], scheme: Scheme, levels: u32) -> Result<(), Failure> {
    within_limit(pieces, levels)?;
    for piece in pieces {
        (0..levels).for_each(|_| *piece = subdivide(piece, scheme));
    }
    Ok(())
}

/// Checks the count of triangles as it will be after some `levels` of subdivision.
fn within_limit(pieces: &[Surface], levels: u32) -> Result<(), Failure> {
    let triangles =
        pieces.iter().map(|piece| piece.faces.len() as u64).sum::<u64>() << (2 * levels);
    if triangles > limits::TRIANGLES { Err(Failure::TooLarge(triangles)) } else { Ok(()) }
}

fn within_reach(pieces: &[Surface]) -> Result<(), Failure> {
    let mut positions = pieces.iter().flat_map(|piece| &piece.positions);
    let within = positions.all(|at| at.abs().cmplt(glam::Vec3::splat(REACH)).all());
    if within { Ok(()) } else { Err(Failure::Runaway) }
}
