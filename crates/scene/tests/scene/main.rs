//! Tests of scenes through the crate's public interface.

mod drawing;
mod errors;
mod export;
mod formats;
mod generators;
mod intro;
mod made_up;
mod modifiers;
mod motion;
mod rebuild;

use proptest::test_runner::{Config, RngSeed};
use retrace_scene::{Scene, SceneFile, Surface, World};

fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(64), failure_persistence: None, ..Config::default() }
}

/// Reads a scene that has no `version` line, so that line numbers are as they look.
fn file(text: &str) -> SceneFile {
    SceneFile::decode("x.toml", format!("version = 1{text}").as_bytes()).unwrap()
}

fn scene(text: &str) -> Scene {
    file(text).scene
}

fn world(text: &str) -> World {
    file(text).build().unwrap()
}

/// The one surface of a scene's last object.
fn last_surface(scene: &Scene) -> Surface {
    let mut surfaces = World::build(scene).unwrap().surfaces(scene.objects.len() - 1, 0.0);
    assert_eq!(surfaces.len(), 1);
    surfaces.remove(0)
}

/// The surface of an object with these keys.
fn surface(keys: &str) -> Surface {
    last_surface(&scene(&format!("\nobjects = [{{ {keys} }}]")))
}

#[track_caller]
fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}
