use std::collections::HashSet;

use retrace_roms::scenes::INTRO;
use retrace_scene::model::{Modifier, Shape};
use retrace_scene::schema::Choice;
use retrace_scene::{Precision, Scene, SceneFile};

#[test]
fn each_packed_scene_is_its_source_and_builds() {
    for (name, packed) in INTRO {
        let path = format!("{}/../../roms/scenes/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        let file = SceneFile::open(path.as_ref()).unwrap();
        file.build().unwrap();
        let is_current = file.scene.pack(Precision::default()).unwrap() == packed;
        assert!(is_current, "run `retrace scene pack roms/scenes/{name}.toml`");
    }
}

#[test]
fn the_intro_is_a_minute_long_and_uses_everything_in_under_16_kb() {
    assert!(INTRO.iter().map(|(_, packed)| packed.len()).sum::<usize>() < 16_000);
    let scenes = INTRO.map(|(_, packed)| Scene::unpack(packed).unwrap().0);
    assert!(scenes.iter().map(|scene| scene.duration).sum::<f32>() >= 60.0);
    let mut used = HashSet::new();
    for object in scenes.iter().flat_map(|scene| &scene.objects) {
        used.insert(object.shape.variant());
        used.extend(object.modifiers.iter().map(Modifier::variant));
    }
    assert_eq!(used, Shape::NAMES.iter().chain(Modifier::NAMES).copied().collect());
}
