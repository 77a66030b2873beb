//! A picture viewer: it picks the mode that suits the picture, and runs any colour cycles.

use std::path::Path;

use retrace_assets::{Palette, Picture};
use retrace_dos::gfx::palette::{self, Colours};
use retrace_dos::gfx::{Bitmap, Page, Rect, Video};
use retrace_dos::{Key, Mode, Pc};
use retrace_roms::art::DUSK;

use super::controls::{arrows, program, typed};
use super::file::open;
use crate::{Demo, DemoError, Main, Setup, Variant};

pub const DEMO: Demo = Demo {
    name: "view",
    about: "Shows a PCX, LBM, BMP, GIF or PNG picture, or the colours of a palette file.",
    keys: &[
        ("Space", "a large picture's actual size, and back"),
        ("Arrows", "scroll it"),
        ("Esc", "quit"),
    ],
    settings: &[("palette", "a file whose colours replace the picture's")],
    opens: &["pcx", "lbm", "iff", "ilbm", "bbm", "bmp", "gif", "png", "pal", "gpl", "act"],
    variants: &[Variant::new(
        "",
        "The water moves by colour cycling alone: no pixel is redrawn.",
        start,
    )],
};

/// Modes whose pixels are far from square are only for pictures made for them.
const TWEAKED: [Mode; 4] = [
    Mode::Unchained256x256,
    Mode::Unchained320x400,
    Mode::Unchained360x400,
    Mode::Unchained360x480,
];

fn start(setup: &Setup) -> Result<Main, DemoError> {
    let mut picture = match &setup.file {
        Some(path) if is_palette(path) => open(path, |bytes| Palette::decode(bytes).map(swatches))?,
        Some(path) => open(path, Picture::decode)?,
        None => Picture::decode(DUSK).map_err(DemoError::file)?,
    };
    if let Some(path) = setup.settings.get("palette") {
        picture.palette = open(Path::new(path), Palette::decode)?;
    }
    let Some(mode) = mode_for(&picture) else {
        let shrunk = shrink(&picture);
        return program(move |pc| {
            while show(pc, &shrunk, Mode::Unchained360x480, true)
                .and_then(|()| roam(pc, &picture))
                .is_some()
            {}
        });
    };
    program(move |pc| _ = show(pc, &picture, mode, false))
}

fn is_palette(path: &Path) -> bool {
    path.extension()
        .is_some_and(|given| ["pal", "gpl", "act"].iter().any(|e| given.eq_ignore_ascii_case(e)))
}

/// A palette as a picture: sixteen blocks to a row.
fn swatches(palette: Palette) -> Picture {
    let height = palette.colours().len().div_ceil(16) * 12;
    let pixels = (0..320 * height).map(|n| (n / 320 / 12 * 16 + n % 320 / 20) as u8).collect();
    Picture { width: 320, height, pixels, palette, transparent: None, cycles: Vec::new() }
}

/// The mode that shows every pixel, if there is one.
fn mode_for(picture: &Picture) -> Option<Mode> {
    let holds = |mode: &Mode| picture.width <= mode.width() && picture.height <= mode.height();
    let is_exactly = |mode: &Mode| [picture.width, picture.height] == mode.size();
    [Mode::Bios(0x13), Mode::X].into_iter().find(holds).or(TWEAKED.into_iter().find(is_exactly))
}

/// Fits a picture of square pixels to 360x480 on a 4:3 screen, averaging the pixels that merge.
fn shrink(picture: &Picture) -> Picture {
    let Picture { width, height, .. } = *picture;
    let (columns, rows) = match 3 * width > 4 * height {
        true => (360, (640 * height / width).max(1)),
        false => ((270 * width / height).max(1), 480),
    };
    let span = |n: usize, of: usize, whole: usize| {
        n * whole / of..((n + 1) * whole / of).max(n * whole / of + 1)
    };
    let average = |n: usize| {
        let (across, down) = (span(n % columns, columns, width), span(n / columns, rows, height));
        let (mut sums, count) = ([0; 3], across.len() * down.len());
        for &index in down.flat_map(|y| &picture.pixels[y * width..][across.clone()]) {
            sums.iter_mut()
                .zip(picture.palette.colour(index))
                .for_each(|(sum, level)| *sum += usize::from(level));
        }
        let [red, green, blue] = sums.map(|sum| (sum / count) as u8);
        [red, green, blue, u8::MAX]
    };
    Picture::from_rgba(columns, rows, &(0..columns * rows).map(average).collect::<Vec<_>>())
}

/// The entry to surround a picture with.
fn darkest(colours: &Colours) -> u8 {
    (0..=u8::MAX).min_by_key(|&entry| colours[usize::from(entry)].iter().sum::<u8>()).unwrap_or(0)
}

/// Shows a picture that fits the mode, until Space if `until_space`; `None` after Esc.
fn show(pc: &mut Pc, picture: &Picture, mode: Mode, until_space: bool) -> Option<()> {
    let page = match mode {
        Mode::Bios(_) => {
            pc.set_mode(mode);
            Page::MODE_13H
        }
        _ => Video::new(pc, mode).page(mode.height() as i32),
    };
    let (screen, mut colours) = (page.bounds(), picture.palette.to_dac());
    let bitmap = Bitmap::from_pixels(picture.width, picture.pixels.clone());
    let mut framed = Bitmap::from_pixels(mode.width(), vec![darkest(&colours); screen.area()]);
    framed
        .canvas(pc)
        .put(&bitmap, ((screen.width - bitmap.width()) / 2, (screen.height - bitmap.height()) / 2));
    page.canvas(pc).put(&framed, (0, 0));
    palette::load(pc, 0, &colours);
    pc.done();

    let mut turned = vec![0; picture.cycles.len()];
    while !(typed(pc)?.contains(&Key::SPACE) && until_space) {
        let (millis, before) = ((pc.now().0 / 1_000_000) as i64, colours);
        for (cycle, turned) in picture.cycles.iter().zip(&mut turned) {
            let due = millis * i64::from(cycle.millihertz) / 1_000_000;
            palette::cycle(
                &mut colours,
                cycle.entries.clone(),
                (due - std::mem::replace(turned, due)) as i32,
            );
        }
        let mut changed = (0..256).filter(|&entry| colours[entry] != before[entry]);
        match changed.next() {
            Some(first) => palette::load(
                pc,
                first as u8,
                &colours[first..=changed.next_back().unwrap_or(first)],
            ),
            None => pc.wait_retrace(),
        }
        pc.done();
    }
    Some(())
}

/// Scrolls over a large picture, pixel for pixel, until Space; `None` after Esc.
fn roam(pc: &mut Pc, picture: &Picture) -> Option<()> {
    let mut pages = Video::new(pc, Mode::X).pages(2, 240);
    let colours = picture.palette.to_dac();
    pages.all().iter().for_each(|page| page.canvas(pc).clear(darkest(&colours)));
    palette::load(pc, 0, &colours);

    let bitmap = Bitmap::from_pixels(picture.width, picture.pixels.clone());
    let room = (bitmap.width() - 320, bitmap.height() - 240);
    let mut window = Rect::new(room.0 / 2, room.1 / 2, 320, 240);
    // Along an axis on which it fits, the picture stays in the middle.
    let slide =
        |at: i32, by: i32, room: i32| if room > 0 { (at + 8 * by).clamp(0, room) } else { at };
    while !typed(pc)?.contains(&Key::SPACE) {
        let (dx, dy) = arrows(pc);
        window = window.at((slide(window.x, dx, room.0), slide(window.y, dy, room.1)));
        pages.back().canvas(pc).copy(&bitmap, window, (0, 0));
        pages.flip(pc);
        pc.done();
    }
    Some(())
}
