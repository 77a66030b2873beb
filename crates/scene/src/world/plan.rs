//! Decides, before anything is made, the order in which objects are built and whether they fit.

use crate::check::Names;
use crate::error::{Error, Problem, Step};
use crate::geometry::generated_triangles;
use crate::limits;
use crate::model::{Modifier, Object, Scene, Shape};
use crate::schema::Kind;

/// Counts triangles against [`limits::TRIANGLES`], taking objects in building order.
pub(super) struct Budget {
    /// The triangles in each object so far admitted.
    pub triangles: Vec<u64>,
    spent: u64,
}

impl Budget {
    pub fn new(scene: &Scene) -> Self {
        Self { triangles: vec![0; scene.objects.len()], spent: 0 }
    }

    /// The most triangles that an object is expected to have, or why that is too many.
    pub fn quote(&self, object: &Object, names: &Names) -> Result<u64, Problem> {
        // An empty original counts as one, which bounds the work of visiting clones of nothing.
        let of =
            |name: &str| names.find(Kind::Object, name).map_or(1, |at| self.triangles[at].max(1));
        let originals: u64 = object.shape.originals().iter().map(|name| of(name)).sum();
        let repeats = if let Shape::Clone { count, .. } = object.shape { count } else { 1 };
        let shape = generated_triangles(&object.shape) + originals * u64::from(repeats);
        let triangles = object.modifiers.iter().fold(shape, |triangles, modifier| match modifier {
            Modifier::Butterfly { levels } | Modifier::Linear { levels } => {
                triangles.saturating_mul(4_u64.pow(*levels))
            }
            _ => triangles.saturating_add(modifier.operand().map_or(0, of)),
        });
        let beside = if takes_room(object) { self.spent } else { 0 };
        if triangles > limits::TRIANGLES.saturating_sub(beside) {
            return Err(Problem::TooManyTriangles(triangles));
        }
        Ok(triangles)
    }

    pub fn spend(&mut self, index: usize, object: &Object, triangles: u64) {
        self.triangles[index] = triangles;
        self.spent += if takes_room(object) { triangles } else { 0 };
    }
}

/// A hidden clone or copy with no modifiers is neither stored nor drawn.
fn takes_room(object: &Object) -> bool {
    !object.hidden || !object.modifiers.is_empty() || !object.shape.is_derived()
}

/// Reports a problem with an object, and makes the object simpler: first it loses its modifiers,
/// and then its shape. What is left can still be shown, and what is made from it too.
pub(super) fn give_up(scene: &mut Scene, index: usize, at: &[Step], problem: Problem) -> Error {
    let path = [&[Step::Key("objects"), Step::Index(index)], at].concat();
    let object = &mut scene.objects[index];
    if std::mem::take(&mut object.modifiers).is_empty() {
        object.shape = nothing();
    }
    scene.error(path, problem)
}

fn nothing() -> Shape {
    Shape::Clone { of: Vec::new(), count: 1, step: crate::model::Transform::default() }
}

/// The objects in an order that puts each after those it is made from. Cycles, and objects that
/// are too deep or too large, are reported and cut down.
pub(super) fn plan(scene: &mut Scene, names: &Names, errors: &mut Vec<Error>) -> Vec<usize> {
    let depths = vec![None; scene.objects.len()];
    let budget = Budget::new(scene);
    let mut planner =
        Planner { scene, names, errors, budget, depths, stack: Vec::new(), order: Vec::new() };
    for index in 0..planner.depths.len() {
        planner.visit(index);
    }
    planner.order
}

struct Planner<'a> {
    scene: &'a mut Scene,
    names: &'a Names,
    errors: &'a mut Vec<Error>,
    budget: Budget,
    /// How many levels of objects lie under each one that has been planned.
    depths: Vec<Option<usize>>,
    /// The objects that are waiting for their sources.
    stack: Vec<usize>,
    order: Vec<usize>,
}

impl Planner<'_> {
    fn visit(&mut self, index: usize) -> usize {
        if let Some(depth) = self.depths[index] {
            return depth;
        }
        self.stack.push(index);
        let mut reported = None;
        let (depth, triangles) = loop {
            match self.measure(index) {
                Ok(measured) => break measured,
                Err((key, problem)) => {
                    let error = give_up(self.scene, index, &[Step::Key(key)], problem);
                    reported.get_or_insert(error);
                }
            }
        };
        self.stack.pop();
        self.errors.extend(reported);
        self.budget.spend(index, &self.scene.objects[index], triangles);
        self.order.push(index);
        *self.depths[index].insert(depth)
    }

    /// An object's depth and triangles, or the key to blame and the problem.
    fn measure(&mut self, index: usize) -> Result<(usize, u64), (&'static str, Problem)> {
        let object = &self.scene.objects[index];
        let originals = object.shape.originals().len();
        let sources: Vec<Option<usize>> =
            object.sources().map(|name| self.names.find(Kind::Object, name)).collect();
        let mut depth = 0;
        for (nth, source) in sources.into_iter().enumerate() {
            let Some(source) = source else { continue };
            let key = if nth < originals { "of" } else { "modifiers" };
            if let Some(start) = self.stack.iter().position(|&waiting| waiting == source) {
                let cycle = [index].into_iter().chain(self.stack[start..].iter().copied());
                let names = cycle.map(|at| self.scene.objects[at].name.clone());
                return Err((key, Problem::Cycle(names.collect())));
            }
            if self.stack.len() <= limits::NESTING {
                depth = depth.max(self.visit(source) + 1);
            }
            if self.stack.len().max(depth) > limits::NESTING {
                return Err((key, Problem::TooDeep));
            }
        }
        let object = &self.scene.objects[index];
        let key = if object.modifiers.is_empty() { "shape" } else { "modifiers" };
        Ok((depth, self.budget.quote(object, self.names).map_err(|problem| (key, problem))?))
    }
}
