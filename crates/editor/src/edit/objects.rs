//! Making objects, and making objects of objects.

use std::collections::{HashMap, HashSet};

use glam::{DVec3, Vec3};
use retrace_scene::limits;
use retrace_scene::model::{Modifier, Object, Shape, Transform};
use retrace_scene::schema::{Choice, Kind, Record, for_each_link};
use retrace_space::Bounds;

use super::place::tidy;
use super::room::{pitch, unit_box};
use super::{Editor, Group, Refusal, Selection};

/// Gives out names that no object has, in time that does not grow with each one given.
struct Namer {
    taken: HashSet<String>,
    tried: HashMap<String, usize>,
}

impl Namer {
    fn new(objects: &[Object]) -> Self {
        Self { taken: objects.iter().map(|it| it.name.clone()).collect(), tried: HashMap::new() }
    }

    /// `box`, or else `box-2`; after `box-2` comes `box-3`.
    fn like(&mut self, model: &str) -> String {
        let numbered = model.rsplit_once('-').filter(|(_, number)| number.parse::<u32>().is_ok());
        let stem = numbered.map_or(model, |(stem, _)| stem);
        let stem = &stem[..stem.floor_char_boundary(limits::TEXT - 8)];
        let stem = if stem.is_empty() { "object" } else { stem };
        let number = self.tried.entry(stem.to_owned()).or_default();
        loop {
            *number += 1;
            let name = if *number == 1 { stem.to_owned() } else { format!("{stem}-{number}") };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

impl Editor {
    /// Stands a new shape on the ground, in a free spot near what the viewport looks at.
    pub fn add_shape(&mut self, shape: Shape) -> Result<(), Refusal> {
        let mut object = Object::new(Namer::new(&self.scene.objects).like(shape.variant()), shape);
        if matches!(object.shape, Shape::Grid { .. }) {
            object.transform.scale = Vec3::new(8.0, 8.0, 1.0);
        } else {
            object.transform.position = tidy(self.free_spot().as_vec3());
        }
        self.append(vec![object], 1)
    }

    /// Makes independent doubles of the selected objects and their tools, beside them.
    pub fn duplicate(&mut self) -> Result<(), Refusal> {
        let chosen = self.chosen()?;
        let step = self.step_aside();
        let mut all = chosen.clone();
        all.extend(self.tools_of(&chosen).into_iter().map(|(_, tool)| tool));
        let mut doubles: Vec<Object> =
            all.iter().map(|&at| self.scene.objects[at].clone()).collect();
        let (mut namer, mut renamed) = (Namer::new(&self.scene.objects), HashMap::new());
        for double in &mut doubles {
            let name = namer.like(&double.name);
            renamed.insert(std::mem::replace(&mut double.name, name.clone()), name);
        }
        for double in &mut doubles {
            if !follows(double, |name| renamed.contains_key(name)) {
                double.transform.position = tidy(double.transform.position + step);
                let keyed = double.keys.iter_mut().filter_map(|key| key.position.as_mut());
                keyed.for_each(|position| *position = tidy(*position + step));
            }
            for_each_link(double.fields(), &mut |kind, link| {
                if let (Kind::Object, Some(name)) = (kind, renamed.get(link)) {
                    link.clone_from(name);
                }
            });
        }
        self.append(doubles, chosen.len())
    }

    /// Makes a copy of each selected object, beside it, which follows changes to its surface.
    pub fn copy(&mut self) -> Result<(), Refusal> {
        let chosen = self.named_choice()?;
        let (step, mut namer) = (self.step_aside(), Namer::new(&self.scene.objects));
        let copy = |&index: &usize| {
            let original = &self.scene.objects[index];
            let mut transform = original.transform_at(self.time);
            transform.position = tidy(transform.position + step);
            let shape = Shape::Copy { of: original.name.clone() };
            Object { transform, ..Object::new(namer.like(&original.name), shape) }
        };
        self.append(chosen.iter().map(copy).collect(), chosen.len())
    }

    /// Merges the selected objects into a clone that stands beside them.
    pub fn make_clone(&mut self) -> Result<(), Refusal> {
        let mut clone = self.clone_of_selection("clone")?;
        clone.transform.position = self.step_aside();
        self.append(vec![clone], 1)
    }

    /// Merges the selected objects into a clone that takes their place, and hides them.
    pub fn group(&mut self) -> Result<(), Refusal> {
        let (clone, chosen) = (self.clone_of_selection("group")?, self.chosen()?);
        self.append(vec![clone], 1)?;
        chosen.iter().for_each(|&index| self.scene.objects[index].hidden = true);
        Ok(())
    }

    fn clone_of_selection(&mut self, stem: &str) -> Result<Object, Refusal> {
        let chosen = self.named_choice()?;
        let of = chosen.iter().map(|&index| self.scene.objects[index].name.clone()).collect();
        // Raising `count` should make a row, not a pile in one place.
        let position = tidy(Vec3::X * pitch(&self.footprint()).as_vec3());
        let step = Transform { position, ..Transform::default() };
        let name = Namer::new(&self.scene.objects).like(stem);
        Ok(Object::new(name, Shape::Clone { of, count: 1, step }))
    }

    /// Gives the first selected object a `boolean` with each of the others, and hides those.
    pub fn combine(&mut self, boolean: fn(String) -> Modifier) -> Result<(), Refusal> {
        if self.selection.objects().len() < 2 {
            return Err(Refusal::NeedsTwo);
        }
        let chosen = self.named_choice()?;
        let (first, tools) = (chosen[0], &chosen[1..]);
        self.make_room_for_modifiers(first, tools.len())?;
        for &tool in tools {
            self.scene.objects[tool].hidden = true;
            let modifier = boolean(self.scene.objects[tool].name.clone());
            self.scene.objects[first].modifiers.push(modifier);
        }
        self.selection = Selection::of_objects([first]);
        Ok(())
    }

    /// Hides the selected objects or, if they are all hidden, shows them.
    pub fn toggle_hidden(&mut self) -> Result<(), Refusal> {
        let chosen = self.chosen()?;
        let hide = chosen.iter().any(|&index| !self.scene.objects[index].hidden);
        chosen.iter().for_each(|&index| self.scene.objects[index].hidden = hide);
        Ok(())
    }

    /// Selects every object that is shown.
    pub fn select_all(&mut self) {
        self.selection = Selection::of_objects(self.world.shown());
    }

    /// The *tools* of some objects, each after the one of them that it serves: hidden operands of
    /// their booleans that nothing else uses. A hole is part of its object, so they go with it.
    pub(super) fn tools_of(&self, owners: &[usize]) -> Vec<(usize, usize)> {
        let objects = &self.scene.objects;
        let operands = |at: usize| objects[at].modifiers.iter().filter_map(Modifier::operand);
        let mut waiting: Vec<(usize, &str)> =
            owners.iter().flat_map(|&at| operands(at).map(move |name| (at, name))).collect();
        if waiting.is_empty() {
            return Vec::new();
        }
        let mut uses: HashMap<&str, usize> = HashMap::new();
        objects.iter().flat_map(Object::sources).for_each(|it| *uses.entry(it).or_default() += 1);
        let private = |(_, it): &(usize, &Object)| it.hidden && uses.get(&*it.name) == Some(&1);
        let mut unclaimed: HashMap<&str, usize> =
            objects.iter().enumerate().filter(private).map(|(at, it)| (&*it.name, at)).collect();
        for &owner in owners {
            unclaimed.remove(&*objects[owner].name);
        }
        let mut tools = Vec::new();
        while let Some((owner, name)) = waiting.pop() {
            if let Some(tool) = unclaimed.remove(name) {
                tools.push((owner, tool));
                waiting.extend(operands(tool).map(|name| (owner, name)));
            }
        }
        tools
    }

    pub(super) fn chosen(&self) -> Result<Vec<usize>, Refusal> {
        match self.selection.objects() {
            [] => Err(Refusal::NeedsObject),
            chosen => Ok(chosen.to_vec()),
        }
    }

    /// The selected objects, with a name given to any that has none, so that it can be linked to.
    fn named_choice(&mut self) -> Result<Vec<usize>, Refusal> {
        let (chosen, mut namer) = (self.chosen()?, Namer::new(&self.scene.objects));
        for &index in &chosen {
            let object = &mut self.scene.objects[index];
            if object.name.is_empty() {
                object.name = namer.like(object.shape.variant());
            }
        }
        Ok(chosen)
    }

    fn footprint(&self) -> Bounds {
        self.selected_bounds().unwrap_or(unit_box(DVec3::ZERO))
    }

    /// A move that takes something like the selection to a free place beside it.
    fn step_aside(&self) -> Vec3 {
        tidy(self.step_clear(&self.footprint(), false).as_vec3())
    }

    /// Adds objects, and selects the first `selected` of them.
    fn append(&mut self, objects: Vec<Object>, selected: usize) -> Result<(), Refusal> {
        self.make_room(Group::Objects, objects.len())?;
        let first = self.scene.objects.len();
        self.scene.objects.extend(objects);
        self.selection = Selection::of_objects(first..first + selected);
        Ok(())
    }
}

/// Whether an object is a clone of nothing but objects that are moving, and so moves without help.
pub(super) fn follows(object: &Object, is_moving: impl Fn(&str) -> bool) -> bool {
    matches!(&object.shape, Shape::Clone { of, .. } if of.iter().all(|name| is_moving(name)))
}
