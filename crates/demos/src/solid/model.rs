//! A user's OBJ file, made ready to draw.

use std::path::Path;

use glam::{DAffine3, DMat3, DVec3};
use retrace_assets::Model;
use retrace_space::{Bounds, Mesh, Ramp};

use super::paintbox::{Paintbox, Rgb};
use crate::{DemoError, Setup};

/// The setting that [`open`] reads.
pub const UP_SETTING: (&str, &str) =
    ("up", "the axis that is up in an OBJ file: y, as usual, or z");

/// The diagonal of the box around a model, once it is opened.
const SIZE: f64 = 8.0;

/// The colour of a face with no material.
const CLAY: Rgb = [255, 226, 188];

/// Faces that meet at more than this keep a sharp edge.
const CREASE: f32 = 50_f32.to_radians();

/// The model's faces, a mesh for each ramp, at a standard size about the origin.
pub fn open(
    path: &Path,
    setup: &Setup,
    paintbox: &mut Paintbox,
) -> Result<Vec<(Mesh, Ramp)>, DemoError> {
    let upright = DAffine3::from_mat3(upright(setup)?);
    let model = Model::open(path)
        .map_err(|cause| DemoError::file(format!("{}: {cause}", path.display())))?;

    let used = model.parts.iter().flat_map(|part| part.triangles.as_flattened());
    let bounds = Bounds::around(used.map(|&vertex| model.positions[vertex as usize].into()));
    // Centred while it is still in f64, so that a model far from its origin keeps its detail.
    let fit = upright * bounds.map_or(DAffine3::IDENTITY, |bounds| bounds.fit(SIZE));
    let positions = model.positions.iter().map(|&at| fit.transform_point3(at.into()).as_vec3());
    let mut whole = Mesh { positions: positions.collect(), ..Mesh::default() };

    let colours =
        model.parts.iter().map(|part| (part.colour.unwrap_or(CLAY), part.triangles.len()));
    let mut parts: Vec<_> =
        paintbox.mix(&colours.collect::<Vec<_>>()).into_iter().zip(&model.parts).collect();
    parts.sort_by_key(|(ramp, _)| ramp.last);
    let meshes = parts.chunk_by(|a, b| a.0 == b.0).map(|same_ramp| {
        whole.triangles = same_ramp.iter().flat_map(|(_, part)| &part.triangles).copied().collect();
        (whole.smoothed(CREASE), same_ramp[0].0)
    });
    Ok(meshes.collect())
}

/// The turn that brings the file's up to z.
fn upright(setup: &Setup) -> Result<DMat3, DemoError> {
    let (name, _) = UP_SETTING;
    match setup.settings.get(name).map_or("y", |axis| axis.trim()) {
        "y" | "Y" => Ok(DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y)),
        "z" | "Z" => Ok(DMat3::IDENTITY),
        other => Err(DemoError::BadSetting {
            name: name.into(),
            value: other.into(),
            wanted: "y or z".into(),
        }),
    }
}
