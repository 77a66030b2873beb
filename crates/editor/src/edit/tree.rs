//! The object tree: under each object are those that it is made from.

use std::collections::{HashMap, HashSet};

use retrace_scene::Scene;

/// A top row starts open if it is the first to list a hidden source, and has no more than this.
const FEW: usize = 8;

/// One line of the tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The objects from the top of the tree down to this one.
    path: Vec<usize>,
    /// Whether its sources are listed below it, if it has any.
    pub open: Option<bool>,
}

impl Row {
    /// The object's index.
    pub fn object(&self) -> usize {
        self.path[self.depth()]
    }

    /// How many rows it lies within.
    pub fn depth(&self) -> usize {
        self.path.len() - 1
    }
}

/// Which rows the user has opened or shut.
#[derive(Debug, Default)]
pub struct Tree {
    opened: HashMap<Vec<usize>, bool>,
}

impl Tree {
    /// Opens a row, or shuts it.
    pub fn toggle(&mut self, row: &Row) {
        self.opened.insert(row.path.clone(), row.open == Some(false));
    }

    /// The rows from top to bottom; with a `filter`, a flat list of the objects whose names hold it.
    ///
    /// A hidden object that a shown one is made from is listed only under what uses it.
    pub fn rows(&self, scene: &Scene, filter: &str) -> Vec<Row> {
        let (objects, filter) = (&scene.objects, filter.trim().to_lowercase());
        let all = 0..objects.len();
        if !filter.is_empty() {
            let found = all.filter(|&index| objects[index].name.to_lowercase().contains(&filter));
            return found.map(|index| Row { path: vec![index], open: None }).collect();
        }
        let named = all.clone().rev().filter(|&index| !objects[index].name.is_empty());
        let indices: HashMap<&str, usize> = named.map(|at| (&*objects[at].name, at)).collect();
        let sources =
            |at: usize| objects[at].sources().filter_map(|name| indices.get(name).copied());

        let mut used = HashSet::new();
        let mut waiting: Vec<usize> = all.clone().filter(|&at| !objects[at].hidden).collect();
        while let Some(user) = waiting.pop() {
            waiting.extend(sources(user).filter(|&at| objects[at].hidden && used.insert(at)));
        }

        let mut rows = Vec::new();
        let mut waiting: Vec<_> =
            all.rev().filter(|at| !used.contains(at)).map(|at| vec![at]).collect();
        while let Some(path) = waiting.pop() {
            let mut row = Row { path, open: None };
            let below: Vec<usize> = sources(row.object()).collect();
            if !below.is_empty() {
                let is_short = row.depth() == 0 && below.len() <= FEW;
                let introduces = is_short && below.iter().filter(|&at| used.remove(at)).count() > 0;
                let chosen = self.opened.get(&row.path).copied();
                row.open = Some(chosen.unwrap_or(introduces));
            }
            if row.open == Some(true) {
                waiting.extend(below.iter().rev().map(|&at| [&row.path[..], &[at]].concat()));
            }
            rows.push(row);
        }
        rows
    }
}
