//! A scene's captions, typed out over the picture in the ROM font.

use retrace_dos::gfx::{Bitmap, Font};
use retrace_scene::model::Caption;

/// Every scene's palette has black and white here.
const BLACK: u8 = 0;
const WHITE: u8 = 255;
const FONT: Font = Font::MEDIUM;
const GLYPH_WIDTH: i32 = 8;
const LETTERS_A_SECOND: f32 = 30.0;

/// Draws as much of a caption as has appeared at `time`.
pub fn draw(picture: &mut Bitmap, caption: &Caption, time: f32) {
    if !(caption.start..caption.end).contains(&time) {
        return;
    }
    let size = caption.size as i32;
    let lines = textwrap::wrap(&caption.text, (picture.width() / (GLYPH_WIDTH * size)) as usize);
    let (line_height, count) = (FONT.height() * size, lines.len() as i32);
    let middle = (caption.level * picture.height() as f32) as i32;
    let top = (middle - count * line_height / 2).min(picture.height() - count * line_height).max(0);

    let mut letters = ((time - caption.start) * LETTERS_A_SECOND) as usize + 1;
    for (row, line) in (0..).zip(lines) {
        let codes = yore::code_pages::CP437.encode_lossy(&line, b'?');
        let left = (picture.width() - codes.len() as i32 * GLYPH_WIDTH * size) / 2;
        let typed = &codes[..codes.len().min(letters)];
        letters -= typed.len();
        if !typed.is_empty() {
            let strokes = FONT.render(typed, 1, 0);
            let y = top + row * line_height;
            stamp(picture, &strokes, (left + 1, y + 1), size, BLACK);
            stamp(picture, &strokes, (left, y), size, WHITE);
        }
    }
}

/// Inks the pixels under `strokes`, enlarged `size` times.
fn stamp(picture: &mut Bitmap, strokes: &Bitmap, (left, top): (i32, i32), size: i32, ink: u8) {
    for y in top..picture.height().min(top + strokes.height() * size) {
        for x in left.max(0)..picture.width().min(left + strokes.width() * size) {
            if strokes.colour(((x - left) / size, (y - top) / size)) != 0 {
                picture.row_mut(y)[x as usize] = ink;
            }
        }
    }
}
