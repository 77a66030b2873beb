//! Draws twelve moments of a scene side by side.
//!
//! `cargo run -p retrace-scene --example contact_sheet -- roms/scenes/town.toml town.png`

use std::error::Error;
use std::fs;

use retrace_scene::{SceneFile, Stage};

const WIDTH: usize = 320;
const HEIGHT: usize = 240;
const COLUMNS: usize = 4;
const ROWS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, input, output] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give a scene file, and a PNG file to write".into());
    };
    let file = SceneFile::open(input.as_ref()).map_err(|error| error.to_string())?;
    let world = file.build().map_err(|error| error.to_string())?;

    let mut stage = Stage::new(WIDTH, HEIGHT);
    let mut sheet = vec![0; COLUMNS * WIDTH * ROWS * HEIGHT];
    for moment in 0..COLUMNS * ROWS {
        let time = file.scene.duration * (moment as f32 + 0.5) / (COLUMNS * ROWS) as f32;
        let (camera, lens) = world.camera(time);
        stage.draw(&world, &camera, &lens, time);
        for (y, row) in stage.pixels().chunks(WIDTH).enumerate() {
            let start = ((moment / COLUMNS * HEIGHT + y) * COLUMNS + moment % COLUMNS) * WIDTH;
            sheet[start..][..WIDTH].copy_from_slice(row);
        }
    }

    let (width, height) = ((COLUMNS * WIDTH) as u32, (ROWS * HEIGHT) as u32);
    let mut png = png::Encoder::new(fs::File::create(output)?, width, height);
    png.set_color(png::ColorType::Indexed);
    let levels = world.palette().as_flattened().iter();
    png.set_palette(levels.map(|level| level << 2 | level >> 4).collect::<Vec<u8>>());
    Ok(png.write_header()?.write_image_data(&sheet)?)
}
