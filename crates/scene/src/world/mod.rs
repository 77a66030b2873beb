//! A scene once it is built, and the cache that makes rebuilding it quick.

mod build;
mod parts;
mod plan;
mod stamp;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use glam::Affine3A;
use retrace_space::Bounds;

pub(crate) use parts::Part;

use crate::animate::Tracks;
use crate::check::{Names, repair};
use crate::draw::{Looks, ShadowMap};
use crate::error::Error;
use crate::geometry::Surface;
use crate::model::Scene;
use crate::schema::{Kind, Record};
use crate::texture::Image;
use build::Made;
use parts::Solid;
use stamp::Stamp;

/// The surfaces and textures of a [`Scene`]. Indices are those of the scene's own lists.
#[derive(Debug, Default)]
pub struct World {
    /// The scene as it was built: where there were errors, with the faults cut out.
    scene: Scene,
    names: Names,
    errors: Vec<Error>,
    nodes: Vec<Node>,
    /// Every solid in use, by its stamp. Objects with the same recipe share one.
    solids: HashMap<u64, Made>,
    /// Each texture's stamp and image.
    images: Vec<(u64, Arc<Image>)>,
    /// The palette and all else that geometry does not change, made when first drawn.
    looks: OnceLock<Looks>,
    /// The shadows of whatever has no keys, made when first drawn.
    pub(crate) still_shadows: OnceLock<Option<ShadowMap>>,
    /// What a camera with no keys circles, found when first asked for.
    pub(crate) first_extent: OnceLock<Option<Bounds>>,
}

/// One object, with its links resolved.
#[derive(Clone, Debug, Default)]
struct Node {
    /// None for a clone or a copy that is drawn straight from its originals.
    solid: Option<Arc<Solid>>,
    originals: Vec<usize>,
    material: Option<u8>,
    stamp: u64,
    /// Its place without its keys, and its keys if it has any.
    at_rest: Affine3A,
    tracks: Option<Box<Tracks>>,
    /// What takes each repeat of a clone to the next.
    step: Affine3A,
}

/// What [`World::update`] could not take from its cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rebuilt {
    /// Surfaces generated and modified.
    pub meshes: usize,
    /// Textures generated.
    pub textures: usize,
}

impl World {
    /// Builds a scene, or gives its first error. Names, ranges, cycles and the triangle limit are
    /// all checked before anything is generated.
    pub fn build(scene: &Scene) -> Result<Self, Error> {
        let mut world = Self::default();
        let order = world.prepare(scene);
        if world.errors.is_empty() {
            world.generate(&order);
        }
        if world.errors.is_empty() { Ok(world) } else { Err(world.errors.swap_remove(0)) }
    }

    /// Follows an edit, making again only what depends on it.
    ///
    /// This never fails. Faults are listed in [`World::errors`], and a faulty object is shown
    /// without its modifiers or, if that does not help, left empty.
    ///
    /// ```
    /// use retrace_scene::model::{Object, Shape};
    /// use retrace_scene::{Scene, World};
    ///
    /// let objects = vec![Object::new("crate", Shape::default())];
    /// let mut scene = Scene { objects, ..Scene::default() };
    /// let mut world = World::build(&scene)?;
    /// scene.objects[0].transform.position.z = 3.0;
    /// assert_eq!(world.update(&scene).meshes, 0); // Moving it makes nothing again.
    /// scene.objects[0].shape = Shape::Box { detail: 2 };
    /// assert_eq!((world.update(&scene).meshes, world.triangles()), (1, 48));
    /// # Ok::<(), retrace_scene::Error>(())
    /// ```
    pub fn update(&mut self, scene: &Scene) -> Rebuilt {
        let order = self.prepare(scene);
        self.generate(&order)
    }

    fn prepare(&mut self, scene: &Scene) -> Vec<usize> {
        let old = std::mem::replace(&mut self.scene, scene.clone());
        (self.names, self.errors) = repair(&mut self.scene);
        if !Looks::are_alike(&old, &self.scene) {
            self.looks.take();
        }
        self.still_shadows.take();
        self.first_extent.take();
        plan::plan(&mut self.scene, &self.names, &mut self.errors)
    }

    fn generate(&mut self, order: &[usize]) -> Rebuilt {
        let mut known: HashMap<u64, Arc<Image>> = self.images.drain(..).collect();
        let cached = known.len();
        for texture in &mut self.scene.textures {
            let mut stamp = Stamp::default();
            stamp.add_fields(texture.fields());
            let stamp = stamp.finish();
            let image = known.entry(stamp).or_insert_with(|| Arc::new(Image::generate(texture)));
            self.images.push((stamp, Arc::clone(image)));
        }
        Rebuilt { textures: known.len() - cached, meshes: self.build_objects(order) }
    }

    /// The scene that was built.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// What was wrong at the last [`World::update`].
    pub fn errors(&self) -> &[Error] {
        &self.errors
    }

    /// The image of a texture.
    pub fn image(&self, texture: usize) -> Option<&Image> {
        self.images.get(texture).map(|(_, image)| &**image)
    }

    /// The 256 colours that the scene is drawn in, with levels from 0 to 63 as the DAC takes them.
    /// The first is always black and the last white.
    pub fn palette(&self) -> &[[u8; 3]; 256] {
        self.looks().palette.entries()
    }

    /// The surfaces of an object where it stands at `time`: one, or one for each thing in a clone.
    pub fn surfaces(&self, object: usize, time: f32) -> Vec<Surface> {
        let mut surfaces = Vec::new();
        self.for_each_part(object, Some(time), &mut |part| surfaces.push(part.surface()));
        surfaces
    }

    /// A box around an object at `time`, hidden or not, unless it is empty.
    pub fn bounds(&self, object: usize, time: f32) -> Option<Bounds> {
        let mut all: Option<Bounds> = None;
        self.for_each_part(object, Some(time), &mut |part| {
            all = Some(all.map_or(part.bounds(), |all| all.union(part.bounds())));
        });
        all
    }

    /// A box around everything that is shown at `time`.
    pub fn extent(&self, time: f32) -> Option<Bounds> {
        self.shown().filter_map(|object| self.bounds(object, time)).reduce(Bounds::union)
    }

    /// The triangles in an object, hidden or not.
    pub fn triangles_in(&self, object: usize) -> usize {
        let mut triangles = 0;
        self.for_each_part(object, None, &mut |part| triangles += part.piece.surface.faces.len());
        triangles
    }

    /// The triangles in all that is shown.
    pub fn triangles(&self) -> usize {
        self.shown().map(|object| self.triangles_in(object)).sum()
    }

    /// The objects that are not hidden.
    pub fn shown(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|&object| !self.scene.objects[object].hidden)
    }

    /// An object's world matrix at `time`, or as if it had no keys.
    pub(crate) fn place(&self, object: usize, time: Option<f32>) -> Affine3A {
        let Node { at_rest, tracks, .. } = &self.nodes[object];
        tracks.as_ref().zip(time).map_or(*at_rest, |(tracks, time)| tracks.at(time).matrix())
    }

    pub(crate) fn find(&self, kind: Kind, name: &str) -> Option<usize> {
        self.names.find(kind, name)
    }

    pub(crate) fn image_named(&self, name: &str) -> Option<&Image> {
        self.image(self.find(Kind::Texture, name)?)
    }

    pub(crate) fn looks(&self) -> &Looks {
        self.looks.get_or_init(|| Looks::of(self))
    }
}
