use serde_json::Value;

use crate::{assert_near, world};

const SCENE: &str = "
    textures = [{ name = 'noise', layers = [{}] }]
    materials = [{ name = 'old oak', texture = 'noise' }, { name = 'old_oak' }]
    objects = [
        { name = \"a\\nv 9 9 9\", position = [0, 5, 2], scale = [-1, 1, 2], material = 'old oak' },
        { name = 'unseen', shape = 'sphere', hidden = true },
        { position = [3, 0, 0], material = 'old_oak' },
    ]";

#[test]
fn obj_holds_the_shown_objects_right_side_out_with_y_up() {
    let obj = world(SCENE).to_obj("my scene", 0.0);
    let options = tobj::LoadOptions::default();
    let (models, materials) = tobj::load_obj_buf(&mut obj.model.as_bytes(), &options, |name| {
        let (_, bytes) =
            obj.companions.iter().find(|(file, _)| name.as_os_str() == &**file).unwrap();
        tobj::load_mtl_buf(&mut &bytes[..])
    })
    .unwrap();
    let materials = materials.unwrap();
    assert_eq!(models.len(), 2);
    let textures =
        [0, 1].map(|at| materials[models[at].mesh.material_id.unwrap()].diffuse_texture.clone());
    assert_eq!(textures, [Some(obj.companions[0].0.clone()), None]);

    let mesh = &models[0].mesh;
    let point = |index: u32| glam::Vec3::from_slice(&mesh.positions[3 * index as usize..]);
    assert_eq!((0..8).map(point).sum::<glam::Vec3>().to_array(), [0.0, 16.0, -40.0]);
    let cones =
        mesh.indices.chunks(3).map(|face| point(face[0]).dot(point(face[1]).cross(point(face[2]))));
    assert_near(f64::from(cones.sum::<f32>()) / 6.0, 2.0, 1e-4);
}

#[test]
fn glb_is_laid_out_as_its_json_says() {
    let glb = world(SCENE).to_glb(0.0);
    let word = |at: usize| u32::from_le_bytes(glb[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!((&glb[..4], word(4), word(8)), (&b"glTF"[..], 2, glb.len()));
    let json: Value = serde_json::from_slice(&glb[20..][..word(12)]).unwrap();
    let binary = &glb[20 + word(12) + 8..];
    assert_eq!(json["buffers"][0]["byteLength"], binary.len());

    let entry = |list: &str, index: &Value| &json[list][index.as_u64().unwrap() as usize];
    let picture = entry("bufferViews", &json["images"][0]["bufferView"]);
    assert!(binary[picture["byteOffset"].as_u64().unwrap() as usize..].starts_with(b"\x89PNG"));
    let positions =
        entry("accessors", &json["meshes"][0]["primitives"][0]["attributes"]["POSITION"]);
    assert_eq!((&positions["count"], &positions["max"]), (&24.into(), &[0.5, 3.0, -4.5].into()));
    assert_eq!(json["nodes"].as_array().unwrap().len(), 2);
}
