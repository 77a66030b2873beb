//! Adding, renaming and deleting, with every link kept whole.

use std::collections::HashSet;

use retrace_scene::limits;
use retrace_scene::model::{Caption, Colour, Emitter, Layer, Material, Modifier, Shape, Texture};
use retrace_scene::schema::{Kind, Record, for_each_link};

use super::{Editor, Group, Refusal, Selection};

/// The colours of new materials, in turn.
const PAINTS: [u32; 6] = [0xC87050, 0x70A858, 0x5890D8, 0xE0B858, 0xA078D0, 0xE8E4DC];

impl Editor {
    /// Adds a member to a list and selects it. It is given enough to be seen.
    pub fn add(&mut self, group: Group) -> Result<(), Refusal> {
        self.make_room(group, 1)?;
        let (index, scene) = (group.len(&self.scene), &mut self.scene);
        let name =
            group.kind().map(|kind| scene.unused_name(kind, kind.noun())).unwrap_or_default();
        match group {
            Group::Scene | Group::Camera => return Ok(()),
            Group::Objects => return self.add_shape(Shape::default()),
            Group::Materials => {
                let colour = vec![Colour::hex(PAINTS[index % PAINTS.len()])];
                scene.materials.push(Material { name, colour, ..Material::default() });
            }
            Group::Textures => {
                let layer = Layer { seed: index as u32, ..Layer::default() };
                scene.textures.push(Texture { name, layers: vec![layer] });
            }
            Group::Emitters => {
                let carrier = self.selection.objects().last();
                let parent = carrier.map(|&at| scene.objects[at].name.clone()).unwrap_or_default();
                scene.emitters.push(Emitter { parent, ..Emitter::default() });
            }
            Group::Captions => {
                scene.captions.push(Caption { text: "Hello".into(), ..Caption::default() });
            }
        }
        self.selection = Selection::one(group, index);
        Ok(())
    }

    /// Gives a material of one colour a darker one too, without which no texture would show.
    pub fn spread_colour(&mut self, material: usize) {
        let stops = &mut self.scene.materials[material].colour;
        if let [Colour(only)] = stops[..] {
            stops.insert(0, Colour(only.map(|level| level / 3)));
        }
    }

    /// Puts a modifier on top of an object's stack. A map that has no texture gets a new one, and
    /// enough strength to be seen; on a grid, it makes smooth terrain.
    pub fn add_modifier(&mut self, object: usize, mut modifier: Modifier) -> Result<(), Refusal> {
        self.make_room_for_modifiers(object, 1)?;
        if let Modifier::Map { texture, inflate, .. } = &mut modifier
            && texture.is_empty()
        {
            *texture = self.scene.unused_name(Kind::Texture, Kind::Texture.noun());
            let selection = self.selection.clone();
            self.add(Group::Textures)?;
            self.selection = selection;
            let object = &mut self.scene.objects[object];
            (*inflate, object.crease) = match object.shape {
                Shape::Grid { .. } => (1.0, 180.0),
                _ => (0.25, object.crease),
            };
        }
        self.scene.objects[object].modifiers.push(modifier);
        Ok(())
    }

    pub(super) fn make_room_for_modifiers(
        &self,
        object: usize,
        more: usize,
    ) -> Result<(), Refusal> {
        let fits = self.scene.objects[object].modifiers.len() + more <= limits::STACK;
        if fits { Ok(()) } else { Err(Refusal::Full { noun: "modifier", limit: limits::STACK }) }
    }

    pub(super) fn make_room(&self, group: Group, more: usize) -> Result<(), Refusal> {
        let (noun, limit) = (group.noun(), group.limit());
        if group.len(&self.scene) + more > limit {
            Err(Refusal::Full { noun, limit })
        } else {
            Ok(())
        }
    }

    /// Renames a texture, material or object, and every link to it.
    pub fn rename(&mut self, kind: Kind, index: usize, name: &str) -> Result<(), Refusal> {
        let (name, names) = (name.trim(), self.scene.names(kind));
        if names[index] == name {
            Ok(())
        } else if name.is_empty() || name.len() > limits::TEXT {
            Err(Refusal::BadName)
        } else if names.contains(&name) {
            Err(Refusal::NameTaken { noun: kind.noun(), name: name.to_owned() })
        } else {
            self.scene.rename(kind, index, name);
            Ok(())
        }
    }

    /// Deletes the selection, with its tools. It leaves any clones, and the booleans and maps that
    /// use it go too; but the last original of a clone or a copy is refused.
    pub fn delete(&mut self) -> Result<(), Refusal> {
        let (group, _) = self.selection.last();
        let mut doomed = self.selection.within(group).to_vec();
        doomed.extend(self.tools_of(self.selection.objects()).into_iter().map(|(_, tool)| tool));
        doomed.sort_unstable();
        let mut scene = self.scene.clone();
        let list = group.list(&mut scene).ok_or(Refusal::NeedsMember)?;
        doomed.iter().rev().for_each(|&index| list.delete(index));

        if let Some(kind) = group.kind() {
            let mut gone: HashSet<&str> = self.scene.names(kind).into_iter().collect();
            for name in scene.names(kind).into_iter().chain([""]) {
                gone.remove(name);
            }
            let is_gone = |of: Kind, name: &str| of == kind && gone.contains(name);
            for object in &mut scene.objects {
                let originals = object.shape.originals();
                if let [first, ..] = originals
                    && originals.iter().all(|name| is_gone(Kind::Object, name))
                {
                    let (original, user) = (first.clone(), object.name.clone());
                    return Err(Refusal::InUse { original, user });
                }
                if let Shape::Clone { of, .. } = &mut object.shape {
                    of.retain(|name| !is_gone(Kind::Object, name));
                }
                object.modifiers.retain(|modifier| match modifier {
                    Modifier::Map { texture, .. } => !is_gone(Kind::Texture, texture),
                    _ => !modifier.operand().is_some_and(|name| is_gone(Kind::Object, name)),
                });
            }
            for_each_link(scene.fields(), &mut |of, link| {
                if is_gone(of, link) {
                    link.clear();
                }
            });
        }
        (self.scene, self.selection) = (scene, Selection::default());
        Ok(())
    }
}
