//! Undo and redo. A step stores only the objects that it changed.

use std::collections::VecDeque;
use std::mem::{swap, take};

use retrace_scene::Scene;
use retrace_scene::model::Object;

use super::Selection;

/// How many steps can be undone.
pub const UNDO_STEPS: usize = 1000;

/// The scene after the last finished edit, and the ways back and forward from it.
#[derive(Debug)]
pub(super) struct History {
    present: Scene,
    past: VecDeque<Step>,
    future: Vec<Step>,
}

/// The other side of one edit. Applying it turns it into its own inverse.
#[derive(Debug)]
struct Step {
    /// Everything but the objects.
    rest: Scene,
    /// Objects that are replaced where they stand.
    replaced: Vec<(usize, Object)>,
    /// The objects between those at the `start` and at the `end` of the list, which both sides have.
    middle: Vec<Object>,
    start: usize,
    end: usize,
    selection: Selection,
}

impl Step {
    /// The step from `new` back to `old`.
    fn back(mut old: Scene, new: &Scene, selection: Selection) -> Self {
        let (mut objects, now) = (take(&mut old.objects), &new.objects);
        if objects.len() == now.len() {
            let changed = |(index, object): &(usize, Object)| *object != now[*index];
            let mut replaced: Vec<_> = objects.into_iter().enumerate().filter(changed).collect();
            replaced.shrink_to_fit();
            return Self {
                rest: old,
                replaced,
                middle: vec![],
                start: now.len(),
                end: 0,
                selection,
            };
        }
        let alike = |(old, new): &(&Object, &Object)| old == new;
        let start = objects.iter().zip(now).take_while(alike).count();
        let tails = objects[start..].iter().rev().zip(now[start..].iter().rev());
        let end = tails.take_while(alike).count();
        let middle = objects.drain(start..objects.len() - end).collect();
        Self { rest: old, replaced: vec![], middle, start, end, selection }
    }

    fn apply(&mut self, scene: &mut Scene, selection: &mut Selection) {
        let mut objects = take(&mut scene.objects);
        self.replaced.iter_mut().for_each(|(index, object)| swap(&mut objects[*index], object));
        let middle = self.start..objects.len() - self.end;
        self.middle = objects.splice(middle, take(&mut self.middle)).collect();
        swap(scene, &mut self.rest);
        scene.objects = objects;
        swap(selection, &mut self.selection);
    }
}

impl History {
    pub fn new(present: Scene) -> Self {
        Self { present, past: VecDeque::new(), future: Vec::new() }
    }

    /// The scene as it was before the edit that is under way.
    pub fn present(&self) -> &Scene {
        &self.present
    }

    /// Makes `scene` the present, if it differs. Undoing that will select `selection`.
    pub fn record(&mut self, scene: &Scene, selection: &Selection) {
        if *scene != self.present {
            let old = std::mem::replace(&mut self.present, scene.clone());
            if self.past.len() == UNDO_STEPS {
                self.past.pop_front();
            }
            self.past.push_back(Step::back(old, scene, selection.clone()));
            self.future.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, selection: &mut Selection) {
        if let Some(mut step) = self.past.pop_back() {
            step.apply(&mut self.present, selection);
            self.future.push(step);
        }
    }

    pub fn redo(&mut self, selection: &mut Selection) {
        if let Some(mut step) = self.future.pop() {
            step.apply(&mut self.present, selection);
            self.past.push_back(step);
        }
    }
}
