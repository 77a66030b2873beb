//! A small, complete game, to copy from. This file is all that touches the hardware.
//!
//! Two pages, each a tile wider than the screen, scroll by panning. A score bar stays still below
//! a split. Tiles come from off-screen memory through the latches, and sprites are compiled.

mod cave;
mod game;

use retrace_assets::Song;
use retrace_dos::audio::{Audio, Effect, SAMPLE_RATE, Wave};
use retrace_dos::gfx::{CompiledSprite, Font, Page, Rect, TileMap, TileView, Video, palette};
use retrace_dos::{Key, Mode, Pc};
use retrace_roms::{art::CAVERN, music::BEHIND_THE_BEAM};

use super::art::{self, GOLD, GREY, INDIGO, RED, TEAL};
use super::controls::{arrows, program, typed};
use super::dice::{Dice, SEED, seed};
use crate::{Demo, DemoError, Variant};
use cave::TILE;
use game::{Controls, Event, Game, VIEW};

pub const DEMO: Demo = Demo {
    name: "cavern",
    about: "A complete game: fly through the cave, collect gems and shoot mines.",
    keys: &[("Enter", "start"), ("Arrows", "fly"), ("Space", "fire"), ("Esc", "quit")],
    settings: &[SEED],
    variants: &[Variant::new(
        "",
        "Panning, two pages, a split screen, tiles, sprites and sound, at 60 Hz.",
        |setup| {
            let (dice, song) =
                (Dice::new(seed(setup)?), Song::decode(BEHIND_THE_BEAM).map_err(DemoError::file)?);
            program(move |pc| play(pc, dice, &song))
        },
    )],
    ..Demo::PLAIN
};

const BAR_ROWS: i32 = 240 - VIEW.height;
const BAR_PAPER: u8 = INDIGO + 3;

fn play(pc: &mut Pc, dice: Dice, song: &Song) {
    let sheet = art::load(CAVERN);
    let mut game = Game::new(sheet.cut(TILE, TILE), dice);
    let sprites: Vec<_> =
        sheet.cut(TILE, TILE).iter().map(|cell| CompiledSprite::new(pc, cell)).collect();

    let mut video = Video::with_width(pc, Mode::X, VIEW.width + TILE);
    palette::load(pc, 0, &palette::BLACK); // Nothing shows until all is ready.
    let mut bar = Bar::new(video.split(pc, BAR_ROWS), pc);
    let mut pages = video.pages(2, VIEW.height);
    let map = TileMap { cells: game.cells.clone(), sheet: video.store(pc, &sheet), size: TILE };
    let mut views = [TileView::default(), TileView::default()];
    for _ in 0..2 {
        views[pages.back_index()].refresh(pages.back().canvas(pc), &map, (0, 0));
        pages.flip(pc);
    }
    palette::load(pc, 0, &art::colours());

    let sounds = Sounds::start(pc, song);
    let (mut playing, mut best) = (false, 0);
    while let Some(keys) = typed(pc) {
        // The autopilot flies until somebody takes over, and at once starts again if it loses.
        let held = Controls { direction: arrows(pc), fire: pc.is_down(Key::SPACE) };
        let joins = keys.contains(&Key::ENTER) || !playing && held != Controls::default();
        if joins && (!playing || game.lives == 0) || !playing && game.lives == 0 {
            playing = joins;
            game.restart();
        }
        game.step(pc, if playing { held } else { game.autopilot() });
        game.events.drain(..).for_each(|event| sounds.play(event));
        best = best.max(if playing { game.score } else { 0 });

        let (view, camera) = (&mut views[pages.back_index()], (game.camera, 0));
        let mut canvas = view.refresh(pages.back().canvas(pc), &map, camera);
        for thing in game.visible() {
            canvas.put_compiled(&sprites[thing.sprite()], thing.at);
            view.soil(thing.rect());
        }
        pages.flip_to(pc, view.pan(camera));
        // The bar has one page, so it changes now, with the beam still far above it.
        bar.update(pc, &game, playing, best);
        pc.done();
    }
    sounds.audio.stop_music();
}

/// The score bar, and the text that each of its fields holds.
struct Bar {
    page: Page,
    fields: [String; 4],
}

impl Bar {
    fn new(page: Page, pc: &mut Pc) -> Bar {
        let mut canvas = page.canvas(pc);
        canvas.clear(BAR_PAPER);
        canvas.fill(Rect { height: 1, ..page.bounds() }, TEAL + 8);
        canvas.text((8, 5), "SCORE", Font::SMALL, GREY + 9);
        canvas.text((280, 5), "BEST", Font::SMALL, GREY + 9);
        Bar { page, fields: Default::default() }
    }

    fn update(&mut self, pc: &mut Pc, game: &Game, playing: bool, best: u32) {
        let hearts = "\x03".repeat(game.lives as usize);
        let message = match (playing, game.lives) {
            (false, _) => "Enter to play",
            (true, 0) => "Game over: Enter",
            (true, _) => "C A V E R N",
        };
        let wanted = [
            (format!("{:06}", game.score), (8, 15), Font::MEDIUM, GOLD + 12),
            (format!("{best:06}"), (264, 15), Font::MEDIUM, GOLD + 9),
            (format!("{hearts:3}"), (148, 15), Font::MEDIUM, RED + 10),
            (format!("{message:^17}"), (92, 5), Font::SMALL, TEAL + 11),
        ];
        for (shown, (text, at, font, ink)) in self.fields.iter_mut().zip(wanted) {
            if *shown != text {
                self.page.canvas(pc).label(at, &text, font, ink, BAR_PAPER);
                *shown = text;
            }
        }
    }
}

struct Sounds {
    audio: Audio,
    /// In the order of [`Event`].
    effects: [Effect; 3],
}

impl Sounds {
    fn start(pc: &mut Pc, song: &Song) -> Sounds {
        let audio = Audio::start(pc);
        audio.play_music(song.play(SAMPLE_RATE));
        let effects = [
            Effect::sweep(Wave::Square, 1400, 300, 110),
            Effect::sweep(Wave::Triangle, 900, 2400, 220),
            Effect::sweep(Wave::Noise, 3000, 200, 450),
        ];
        Sounds { audio, effects }
    }

    fn play(&self, event: Event) {
        self.audio.play(&self.effects[event as usize]);
    }
}
