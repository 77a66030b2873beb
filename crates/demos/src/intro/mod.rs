//! The intro, and the player for any scene file.

mod captions;
mod player;

use retrace_assets::Song;
use retrace_dos::RustGuest;
use retrace_dos::audio::{Audio, SAMPLE_RATE};
use retrace_roms::{music, scenes};
use retrace_scene::{Scene, SceneFile, World};

use crate::{Demo, DemoError, Main, Setup, Variant};
use player::Reel;

pub const DEMOS: &[Demo] = &[Demo {
    name: "intro",
    about: "Five worlds from a few kilobytes, as a 64k intro makes them; or a scene of your own.",
    keys: &[("Space", "pause"), ("Left, Right", "skip back and on"), ("Esc", "quit")],
    settings: &[("start", "the second at which to begin")],
    opens: &["toml", "rsc"],
    variants: &[Variant::new("", "Page-flipped, with each palette loaded in the retrace.", start)],
}];

/// A guest that plays one scene, as `retrace run` does a scene file.
pub fn scene_player(mut world: World) -> RustGuest {
    RustGuest::new(move |pc| player::play(pc, &mut world, 0.0))
}

fn start(setup: &Setup) -> Result<Main, DemoError> {
    let (mut reel, song): (Box<dyn Reel>, _) = match &setup.file {
        Some(path) => {
            let world = SceneFile::open(path).and_then(|file| file.build());
            (Box::new(world.map_err(DemoError::file)?), None)
        }
        None => {
            let song = Song::decode(music::BEHIND_THE_BEAM).map_err(DemoError::file)?;
            (Box::new(Intro::unpack()?), Some(song))
        }
    };
    let position = setup.number("start", 0.0, 0.0..=reel.duration())?;
    Ok(Box::new(move |pc| {
        if let Some(song) = song {
            Audio::start(pc).play_music(song.play(SAMPLE_RATE));
        }
        player::play(pc, &mut *reel, position.into());
    }))
}

/// Each scene is built as its turn comes, while the screen is dark.
struct Intro {
    scenes: Vec<Scene>,
    world: World,
    built: Option<usize>,
}

impl Intro {
    fn unpack() -> Result<Self, DemoError> {
        let scenes = scenes::INTRO.iter().map(|(_, bytes)| Ok(Scene::unpack(bytes)?.0));
        let scenes =
            scenes.collect::<Result<_, retrace_scene::UnpackError>>().map_err(DemoError::file)?;
        Ok(Self { scenes, world: World::default(), built: None })
    }
}

impl Reel for Intro {
    fn duration(&self) -> f32 {
        self.scenes.iter().map(|scene| scene.duration).sum()
    }

    fn seek(&mut self, mut time: f32) -> (&World, f32) {
        let mut index = 0;
        while index + 1 < self.scenes.len() && time >= self.scenes[index].duration {
            time -= self.scenes[index].duration;
            index += 1;
        }
        if self.built.replace(index) != Some(index) {
            self.world.update(&self.scenes[index]);
        }
        (&self.world, time)
    }
}
