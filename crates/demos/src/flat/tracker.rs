//! A MOD player, with the pattern scrolling past and a scope for each channel.

use std::collections::VecDeque;

use retrace_assets::{Cell, Player, Position, Song};
use retrace_dos::audio::{Audio, SAMPLE_RATE};
use retrace_dos::gfx::{Canvas, Font, Rect};
use retrace_dos::{Key, Mode, Nanos, Pc};
use retrace_roms::music::BEHIND_THE_BEAM;

use super::art::{self, BLUE, GOLD, GREY, INDIGO, LIME, ORANGE, TEAL, WHITE};
use super::controls::{program, typed};
use super::file::open;
use crate::{Demo, DemoError, Main, Setup, Variant};

pub const DEMO: Demo = Demo {
    name: "tracker",
    about: "Plays a ProTracker module.",
    keys: &[("Left, Right", "other channels of the pattern"), ("Esc", "quit")],
    opens: &["mod"],
    variants: &[Variant::new(
        "",
        "Each row starts samples at given pitches; the scopes show each channel's wave.",
        start,
    )],
    ..Demo::PLAIN
};

const TITLE: Rect = Rect::new(0, 0, 320, 22);
const SCOPES: Rect = Rect::new(2, 24, 316, 64);
const PATTERN: Rect = Rect::new(0, 91, 320, 135);
const ROW_HEIGHT: i32 = 9;
const ROWS_EACH_SIDE: i32 = 7;
const CHANNELS_SHOWN: usize = 4;
const CHANNEL_RAMPS: [u8; 4] = [ORANGE, LIME, TEAL, BLUE];
const PAPER: u8 = INDIGO + 2;
/// Samples a second for the scopes: each is a pixel.
const SCOPE_RATE: u32 = 8000;

/// A second, silent performance that keeps emulated time, so that the picture is the same whether
/// or not anybody listens.
struct Scopes {
    player: Player,
    began: Nanos,
    played: u64,
    /// Each channel's box, and its latest levels.
    traces: Vec<(Rect, VecDeque<i16>)>,
}

impl Scopes {
    fn new(song: &Song, began: Nanos) -> Scopes {
        let rows = song.channels().div_ceil(4).isqrt().max(song.channels().div_ceil(8)) as i32;
        let grid = Rect::new(0, 0, song.channels().div_ceil(rows as usize) as i32, rows);
        let (width, height) = (SCOPES.width / grid.width, SCOPES.height / rows);
        let trace = |(column, row)| {
            let rect = Rect::new(SCOPES.x + column * width, SCOPES.y + row * height, width, height)
                .grown(-1);
            (rect, VecDeque::from(vec![0; rect.width as usize]))
        };
        let traces = grid.points().take(song.channels()).map(trace).collect();
        Scopes { player: song.play(SCOPE_RATE), began, played: 0, traces }
    }

    fn catch_up(&mut self, now: Nanos) {
        let due = (now - self.began).0 / (1_000_000_000 / u64::from(SCOPE_RATE));
        for _ in std::mem::replace(&mut self.played, due)..due {
            self.player.next();
            for ((_, levels), level) in self.traces.iter_mut().zip(self.player.levels()) {
                levels.pop_front();
                levels.push_back(level);
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        for ((rect, levels), ramp) in self.traces.iter().zip(CHANNEL_RAMPS.iter().cycle()) {
            let mut scope = canvas.clipped(*rect);
            let row =
                |level: i16| rect.y + rect.height / 2 - i32::from(level) * rect.height / 50_000;
            let points = (rect.x..).zip(levels).map(|(x, &level)| (x, row(level)));
            scope.clear(INDIGO);
            scope.lines(points.clone().zip(points.skip(1)), ramp + 11);
        }
    }
}

fn start(setup: &Setup) -> Result<Main, DemoError> {
    let song = match &setup.file {
        Some(path) => open(path, Song::decode)?,
        None => Song::decode(BEHIND_THE_BEAM).map_err(DemoError::file)?,
    };
    program(move |pc| play(pc, &song))
}

fn play(pc: &mut Pc, song: &Song) {
    let mut pages = art::start_video(pc, Mode::X).pages(2, 240);
    for page in pages.all() {
        let mut canvas = page.canvas(pc);
        canvas.clear(PAPER);
        let title: Vec<u8> =
            song.title().chars().map(|c| if c.is_ascii() { c as u8 } else { b'?' }).collect();
        canvas.fill(TITLE, INDIGO + 4);
        canvas.text((160 - 4 * title.len() as i32, 3), title, Font::LARGE, GOLD + 12);
    }

    let audio = Audio::start(pc);
    audio.play_music(song.play(SAMPLE_RATE));
    audio.feed(pc);
    let mut scopes = Scopes::new(song, pc.now());
    let (mut first_channel, mut shown) = (0usize, [None; 2]);
    while let Some(keys) = typed(pc) {
        let moved = first_channel + usize::from(keys.contains(&Key::RIGHT));
        first_channel = moved
            .saturating_sub(keys.contains(&Key::LEFT).into())
            .min(song.channels().saturating_sub(CHANNELS_SHOWN));
        scopes.catch_up(pc.now());

        let (mut canvas, view) =
            (pages.back().canvas(pc), (scopes.player.position(), first_channel));
        scopes.draw(&mut canvas);
        if shown[pages.back_index()].replace(view) != Some(view) {
            draw_pattern(&mut canvas, song, view);
        }
        pages.flip(pc);
    }
    audio.stop_music();
}

fn draw_pattern(canvas: &mut Canvas, song: &Song, (position, first_channel): (Position, usize)) {
    canvas.fill(PATTERN, PAPER);
    for offset in -ROWS_EACH_SIDE..=ROWS_EACH_SIDE {
        let Ok(row @ 0..64) = usize::try_from(position.row as i32 + offset) else { continue };
        let top = PATTERN.y + (offset + ROWS_EACH_SIDE) * ROW_HEIGHT + 1;
        if offset == 0 {
            canvas.fill(Rect { y: top - 1, height: ROW_HEIGHT, ..PATTERN }, INDIGO + 6);
        }
        let shade = 12 - offset.unsigned_abs() as u8;
        canvas.text(
            (4, top),
            format!("{row:02}"),
            Font::SMALL,
            if offset == 0 { WHITE } else { GREY + shade - 2 },
        );
        let cells = song.row(position.pattern, row).zip(CHANNEL_RAMPS.iter().cycle());
        for (column, (cell, ramp)) in (0..).zip(cells.skip(first_channel).take(CHANNELS_SHOWN)) {
            draw_cell(canvas, (26 + 74 * column, top), cell, *ramp, shade);
        }
    }
    let last_channel = song.channels().min(first_channel + CHANNELS_SHOWN);
    let place =
        format!("{}/{} pattern {}", position.order + 1, song.orders().len(), position.pattern);
    art::caption(
        canvas,
        &place,
        &format!("channels {}-{last_channel}/{}", first_channel + 1, song.channels()),
    );
}

fn draw_cell(canvas: &mut Canvas, (x, y): (i32, i32), cell: Cell, ramp: u8, shade: u8) {
    match cell.note {
        Some(note) => canvas.text((x, y), note.to_string(), Font::SMALL, ramp + shade + 1),
        None => canvas.fill(Rect::new(x + 2, y + 3, 20, 1), INDIGO + 4),
    }
    if let Some(sample) = cell.sample {
        canvas.text((x + 26, y), format!("{sample:02X}"), Font::SMALL, GREY + shade - 1);
    }
    if cell.effect != 0 {
        canvas.text((x + 44, y), format!("{:03X}", cell.effect), Font::SMALL, ramp + shade - 3);
    }
}
