//! What is selected.

use retrace_scene::schema::{Kind, List};
use retrace_scene::{Error, Scene, Step, limits};

/// A part of a scene that has its own heading in the tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Group {
    /// The title, the sky and the light.
    #[default]
    Scene,
    /// The camera's keys.
    Camera,
    /// [`Scene::objects`].
    Objects,
    /// [`Scene::materials`].
    Materials,
    /// [`Scene::textures`].
    Textures,
    /// [`Scene::emitters`].
    Emitters,
    /// [`Scene::captions`].
    Captions,
}

impl Group {
    /// The groups that are lists, in the tree's order.
    pub const LISTS: [Self; 5] =
        [Self::Objects, Self::Materials, Self::Textures, Self::Emitters, Self::Captions];

    /// The word for one of its members.
    pub fn noun(self) -> &'static str {
        ["scene", "camera", "object", "material", "texture", "emitter", "caption"][self as usize]
    }

    /// What links call its members, if they have names.
    pub fn kind(self) -> Option<Kind> {
        Kind::ALL.into_iter().find(|&kind| Self::from(kind) == self)
    }

    /// How many members it has.
    pub fn len(self, scene: &Scene) -> usize {
        match self {
            Self::Scene | Self::Camera => 1,
            Self::Objects => scene.objects.len(),
            Self::Materials => scene.materials.len(),
            Self::Textures => scene.textures.len(),
            Self::Emitters => scene.emitters.len(),
            Self::Captions => scene.captions.len(),
        }
    }

    pub(super) fn limit(self) -> usize {
        if self == Self::Objects { limits::OBJECTS } else { limits::RESOURCES }
    }

    /// Its members, if it is a list.
    pub fn list(self, scene: &mut Scene) -> Option<&mut dyn List> {
        Some(match self {
            Self::Scene | Self::Camera => return None,
            Self::Objects => &mut scene.objects,
            Self::Materials => &mut scene.materials,
            Self::Textures => &mut scene.textures,
            Self::Emitters => &mut scene.emitters,
            Self::Captions => &mut scene.captions,
        })
    }

    /// What to call a member: its name or its words, or else its number.
    pub fn label(self, scene: &Scene, index: usize) -> String {
        let name = match self {
            Self::Scene => "Scene, sky and light",
            Self::Camera => "Camera",
            Self::Objects => &scene.objects[index].name,
            Self::Materials => &scene.materials[index].name,
            Self::Textures => &scene.textures[index].name,
            Self::Emitters => "",
            Self::Captions => scene.captions[index].text.lines().next().unwrap_or_default(),
        };
        if name.is_empty() { format!("{} {}", self.noun(), index + 1) } else { name.to_owned() }
    }

    /// The member that holds a fault.
    pub fn blame(error: &Error) -> (Self, usize) {
        let [Step::Key(key), Step::Index(index), ..] = error.path[..] else {
            return (Self::Scene, 0);
        };
        let list = Self::LISTS.into_iter().find(|list| key.strip_suffix('s') == Some(list.noun()));
        list.map_or((Self::Camera, 0), |list| (list, index))
    }
}

impl From<Kind> for Group {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Texture => Self::Textures,
            Kind::Material => Self::Materials,
            Kind::Object => Self::Objects,
        }
    }
}

/// Members of one group, in the order in which they were picked. Only objects come several at once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selection {
    group: Group,
    indices: Vec<usize>,
}

impl Selection {
    /// One member of a group. The scene and the camera are member 0 of theirs.
    pub fn one(group: Group, index: usize) -> Self {
        Self { group, indices: vec![index] }
    }

    /// Several different objects.
    pub fn of_objects(indices: impl IntoIterator<Item = usize>) -> Self {
        Self { group: Group::Objects, indices: indices.into_iter().collect() }
    }

    /// The member that was picked last; the scene itself if there is none.
    pub fn last(&self) -> (Group, usize) {
        self.indices.last().map_or((Group::Scene, 0), |&index| (self.group, index))
    }

    /// The selected members of `group`.
    pub fn within(&self, group: Group) -> &[usize] {
        if self.group == group { &self.indices } else { &[] }
    }

    /// The selected objects.
    pub fn objects(&self) -> &[usize] {
        self.within(Group::Objects)
    }

    /// Adds an object, or takes it out if it is in.
    pub fn toggle(&mut self, object: usize) {
        let mut indices = self.objects().to_vec();
        match indices.iter().position(|&index| index == object) {
            Some(place) => drop(indices.remove(place)),
            None => indices.push(object),
        }
        *self = Self::of_objects(indices);
    }

    /// Forgets members that `scene` does not have.
    pub(super) fn keep_within(&mut self, scene: &Scene) {
        self.indices.retain(|&index| index < self.group.len(scene).min(self.group.limit()));
    }
}
