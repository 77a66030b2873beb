//! Wavefront OBJ: vertices, faces and the colours of their materials.
//!
//! Read here rather than by a crate, so that every error has its line and a model far from the
//! origin keeps its digits. Not read: normals, textures, vertex colours, lines, points and curves.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::mtl;
use super::polygon::Cutter;
use super::statement::{Statement, statements};
use crate::{Error, Result, read_file, text};

/// The most triangles in a model, once its faces are cut up.
pub const MAX_MODEL_TRIANGLES: usize = 5_000_000;

/// The most corners on one face.
pub const MAX_FACE_CORNERS: usize = 10_000;

/// A mesh of triangles, in its file's own axes. By custom, y is up.
///
/// ```
/// let square = b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf -4 -3 -2 -1\n";
/// let model = retrace_assets::Model::decode(square, |_| None)?;
/// assert_eq!(model.parts[0].triangles, [[0, 1, 2], [0, 2, 3]]);
/// # Ok::<(), retrace_assets::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// The vertices, all finite. Some may belong to no face.
    pub positions: Vec<[f64; 3]>,
    /// The faces, gathered by colour. There is at least one part, and none is empty.
    pub parts: Vec<Part>,
}

/// The faces of a model that have one colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// Red, green and blue; `None` if there is no material, or its library is missing.
    pub colour: Option<[u8; 3]>,
    /// Indices into [`Model::positions`], all in range.
    pub triangles: Vec<[u32; 3]>,
}

impl Model {
    /// Reads an OBJ file, and those of its material libraries that are beside it.
    pub fn open(path: &Path) -> Result<Self> {
        let mut shelf = mtl::Shelf::beside(path);
        Self::decode(&read_file(path)?, |name| shelf.take(name))
    }

    /// Reads an OBJ file's bytes. `library` gives the bytes of a material library that it names.
    pub fn decode(bytes: &[u8], mut library: impl FnMut(&str) -> Option<Vec<u8>>) -> Result<Self> {
        let text = text::decode(bytes);
        let mut reader = Reader::default();
        statements(&text).try_for_each(|statement| reader.read(&statement))?;
        reader.check()?;
        let libraries = reader.libraries.iter().filter_map(|name| library(name));
        let colours = libraries.flat_map(|bytes| mtl::colours(&bytes)).collect();
        reader.into_model(&colours)
    }
}

/// One of the three lists that a face's corner points into, as `vertex/texture/normal`.
#[derive(Clone, Copy, Default)]
struct List {
    len: usize,
    /// The greatest number that a face has used, and its line. It may come before its entry does.
    greatest: (usize, usize),
}

const KEYWORDS: [&str; 3] = ["v", "vt", "vn"];
const ENTRIES: [&str; 3] = ["vertex", "texture vertex", "normal"];

#[derive(Default)]
struct Reader {
    positions: Vec<[f64; 3]>,
    lists: [List; 3],
    /// Every face's vertices, end to end.
    corners: Vec<u32>,
    /// Where each face starts in `corners`.
    faces: Vec<usize>,
    /// Each material's name, with the first face that it is used on.
    materials: Vec<(usize, String)>,
    libraries: BTreeSet<String>,
}

impl Reader {
    fn read(&mut self, statement: &Statement) -> Result<()> {
        if let Some(list) = KEYWORDS.iter().position(|keyword| statement.is(keyword)) {
            self.lists[list].len += 1;
            if list == 0 {
                self.positions.push(position(statement)?);
            }
        } else if statement.is("f") {
            self.face(statement)?;
        } else if statement.is("usemtl") {
            self.materials.pop_if(|(first, _)| *first == self.faces.len()); // It was never used.
            self.materials.push((self.faces.len(), statement.name().to_owned()));
        } else if statement.is("mtllib") {
            // This is either a list of names or one name with spaces in it.
            self.libraries.extend(statement.words().chain([statement.name()]).map(String::from));
        }
        Ok(())
    }

    fn face(&mut self, statement: &Statement) -> Result<()> {
        let start = self.corners.len();
        for corner in statement.words().take(MAX_FACE_CORNERS + 1) {
            for (list, number) in corner.splitn(3, '/').enumerate() {
                if list == 0 {
                    let vertex = self.index(list, number, statement)?;
                    self.corners.push(vertex as u32);
                } else if !number.is_empty() && self.lists[list].len > 0 {
                    // Some exporters number a list that they never write, which harms nothing.
                    self.index(list, number, statement)?;
                }
            }
        }
        if !(3..=MAX_FACE_CORNERS).contains(&(self.corners.len() - start)) {
            let count = statement.words().count();
            return Err(statement.error(format!(
                "a face must have from 3 to {MAX_FACE_CORNERS} corners, and this has {count}; \
                 export the model again, triangulated"
            )));
        }
        self.faces.push(start);
        if self.corners.len() - 2 * self.faces.len() > MAX_MODEL_TRIANGLES {
            return Err(statement.error(format!(
                "this face passes the limit of {MAX_MODEL_TRIANGLES} triangles; simplify the model"
            )));
        }
        Ok(())
    }

    /// An index from 0, for a number that counts from 1, or back from -1.
    fn index(&mut self, list: usize, number: &str, statement: &Statement) -> Result<usize> {
        let (entry, List { len, greatest }) = (ENTRIES[list], &mut self.lists[list]);
        match number.parse::<isize>() {
            Ok(number @ 1..) => {
                if number as usize > greatest.0 {
                    *greatest = (number as usize, statement.line);
                }
                Ok(number as usize - 1)
            }
            Ok(number @ ..=-1) => len.checked_add_signed(number).ok_or_else(|| {
                statement.error(format!(
                    "{entry} {number} is out of range, with {len} before this line; \
                     correct it, or export the model again"
                ))
            }),
            _ => Err(statement.error(format!(
                "`{number:.40}` is not the number of a {entry}; they count from 1, or back from -1"
            ))),
        }
    }

    fn check(&self) -> Result<()> {
        if self.faces.is_empty() {
            return Err(Error::Empty { format: "OBJ", lacks: "faces (lines that start with `f`)" });
        }
        for (entry, List { len, greatest: (number, line) }) in ENTRIES.into_iter().zip(self.lists) {
            if number > len {
                let problem = format!(
                    "{entry} {number} is out of range, since the file has {len}; \
                     correct it, or export the model again"
                );
                return Err(Error::Line { line, problem });
            }
        }
        Ok(())
    }

    fn into_model(self, colours: &HashMap<String, [u8; 3]>) -> Result<Model> {
        let mut parts: Vec<Part> = Vec::new();
        let mut part_with = HashMap::new();
        let mut materials = self.materials.iter().peekable();
        let (mut cutter, mut colour, mut current) = (Cutter::default(), None, None);
        let ends = self.faces[1..].iter().copied().chain([self.corners.len()]);
        for (face, (&start, end)) in self.faces.iter().zip(ends).enumerate() {
            if let Some((_, name)) = materials.next_if(|(first, _)| *first == face) {
                (colour, current) = (colours.get(name).copied(), None);
            }
            let part = *current.get_or_insert_with(|| {
                *part_with.entry(colour).or_insert_with(|| {
                    parts.push(Part { colour, triangles: Vec::new() });
                    parts.len() - 1
                })
            });
            cutter.cut(&self.corners[start..end], &self.positions, &mut parts[part].triangles);
        }
        parts.retain(|part| !part.triangles.is_empty());
        let has_size = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize]);
            a != b && b != c && c != a
        };
        if !parts.iter().flat_map(|part| &part.triangles).any(has_size) {
            return Err(Error::Empty { format: "OBJ", lacks: "face with three different corners" });
        }
        Ok(Model { positions: self.positions, parts })
    }
}

/// The first three numbers of a `v` line. A weight or a colour may follow them.
fn position(statement: &Statement) -> Result<[f64; 3]> {
    let mut words = statement.words();
    let mut next = || {
        let missing = || statement.error("a vertex needs x, y and z, with spaces between".into());
        statement.number(words.next().ok_or_else(missing)?)
    };
    Ok([next()?, next()?, next()?])
}
