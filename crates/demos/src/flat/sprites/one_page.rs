//! The techniques for mode 13h, where whatever is written can be seen at once.

use retrace_dos::Pc;
use retrace_dos::gfx::{BackBuffer, Beam, Bitmap, DirtyRects, Page, Rect, palette};

use super::stage::{Actor, FIELD, Stage, TOP_SPEED};
use crate::flat::art::{self, INDIGO};

const SCREEN: Page = Page::MODE_13H;

fn raise_curtain(pc: &mut Pc, stage: &Stage) {
    pc.set_mode(0x13);
    palette::load(pc, 0, &art::colours());
    SCREEN.canvas(pc).put(&stage.background, (0, 0));
    pc.done();
}

/// Ends a picture of a technique that takes no notice of the beam.
#[track_caller]
fn finish_by_timer(pc: &mut Pc, stage: &mut Stage) {
    stage.show_time(&mut SCREEN.canvas(pc), 0);
    pc.done();
    stage.wait_for_timer(pc);
}

/// Where two pictures differ, in rectangles that do not overlap.
fn changes(old: &[Actor], new: &[Actor]) -> Vec<Rect> {
    old.iter().chain(new).map(|actor| actor.rect()).collect::<DirtyRects>().take()
}

pub fn put(pc: &mut Pc, stage: &mut Stage) {
    raise_curtain(pc, stage);
    pc.wait_retrace();
    while let Some(cast) = stage.next(pc) {
        let mut screen = SCREEN.canvas(pc);
        for actor in cast {
            screen.put(&stage.shapes[actor.shape], actor.at); // Corners and all.
        }
        stage.show_time(&mut screen, 0);
        pc.done();
        pc.wait_retrace();
    }
}

pub fn erase_redraw(pc: &mut Pc, stage: &mut Stage) {
    raise_curtain(pc, stage);
    let mut hidden = Vec::new();
    while let Some(cast) = stage.next(pc) {
        let mut screen = SCREEN.canvas(pc);
        while let Some((background, at)) = hidden.pop() {
            screen.put(&background, at); // From now until it is redrawn, the sprite is missing.
        }
        stage.think(screen.pc());
        for actor in cast {
            hidden.push((screen.get(actor.rect()), actor.at));
            screen.put_masked(&stage.shapes[actor.shape], actor.at);
        }
        finish_by_timer(pc, stage);
    }
}

pub fn xor(pc: &mut Pc, stage: &mut Stage) {
    raise_curtain(pc, stage);
    let mut old: Vec<Actor> = Vec::new();
    while let Some(cast) = stage.next(pc) {
        let mut screen = SCREEN.canvas(pc);
        for actor in old {
            screen.put_xor(&stage.shapes[actor.shape], actor.at); // A second XOR takes it out.
        }
        for actor in &cast {
            screen.put_xor(&stage.shapes[actor.shape], actor.at);
        }
        old = cast;
        finish_by_timer(pc, stage);
    }
}

pub fn xor_one_pass(pc: &mut Pc, stage: &mut Stage) {
    raise_curtain(pc, stage);
    let mut old = Vec::new();
    while let Some(cast) = stage.next(pc) {
        for rect in changes(&old, &cast) {
            let mut difference = Bitmap::new(rect.width, rect.height);
            let mut canvas = difference.canvas(pc).showing(rect.corner());
            for actor in old.iter().chain(&cast).filter(|actor| actor.rect().overlaps(rect)) {
                canvas.put_xor(&stage.shapes[actor.shape], actor.at);
            }
            SCREEN.canvas(pc).put_xor(&difference, rect.corner()); // Erases and draws at once.
        }
        old = cast;
        finish_by_timer(pc, stage);
    }
}

pub fn store(pc: &mut Pc, stage: &mut Stage) {
    const PLAIN: u8 = INDIGO + 4;
    stage.background.canvas(pc).fill(FIELD, PLAIN);
    let mut bordered = Vec::new();
    for shape in &stage.shapes {
        let rect = shape.bounds().grown(TOP_SPEED);
        let mut block = Bitmap::from_fn(rect.width, rect.height, |_| PLAIN);
        block.canvas(pc).put_masked(shape, (TOP_SPEED, TOP_SPEED));
        bordered.push(block);
    }
    raise_curtain(pc, stage);
    while let Some(cast) = stage.next(pc) {
        let mut screen = SCREEN.canvas(pc);
        for actor in cast {
            // The border wipes the last picture of this sprite, and any other sprite under it.
            screen
                .clipped(FIELD)
                .put(&bordered[actor.shape], actor.rect().grown(TOP_SPEED).corner());
        }
        finish_by_timer(pc, stage);
    }
}

pub fn scratch_pad(pc: &mut Pc, stage: &mut Stage) {
    raise_curtain(pc, stage);
    let mut old = Vec::new();
    while let Some(cast) = stage.next(pc) {
        for rect in changes(&old, &cast) {
            let mut pad = SCREEN.canvas(pc).get(rect);
            let mut canvas = pad.canvas(pc).showing(rect.corner());
            stage.erase(&mut canvas, &old);
            stage.draw(&mut canvas, &cast);
            SCREEN.canvas(pc).put(&pad, rect.corner());
        }
        old = cast;
        finish_by_timer(pc, stage);
    }
}

pub fn one_pass(pc: &mut Pc, stage: &mut Stage) {
    raise_curtain(pc, stage);
    let mut scene = stage.background.clone();
    let mut old = Vec::new();
    while let Some(cast) = stage.next(pc) {
        stage.erase(&mut scene.canvas(pc), &old);
        stage.draw(&mut scene.canvas(pc), &cast);
        for rect in changes(&old, &cast) {
            SCREEN.canvas(pc).copy(&scene, rect, rect.corner()); // Only final colours, each once.
        }
        old = cast;
        finish_by_timer(pc, stage);
    }
}

pub fn in_retrace(pc: &mut Pc, stage: &mut Stage) {
    raise_curtain(pc, stage);
    let mut old = Vec::new();
    pc.wait_retrace();
    while let Some(cast) = stage.next(pc) {
        let mut screen = SCREEN.canvas(pc);
        stage.erase(&mut screen, &old); // With too many sprites the beam is back before this ends.
        stage.draw(&mut screen, &cast);
        stage.show_time(&mut screen, 0);
        old = cast;
        pc.done();
        pc.wait_retrace();
    }
}

pub fn trail_beam(pc: &mut Pc, stage: &mut Stage) {
    const BAND_ROWS: i32 = 44;
    raise_curtain(pc, stage);
    let mut old = Vec::new();
    let mut beam = Beam::find(pc);
    while let Some(cast) = stage.next(pc) {
        for top in (FIELD.y..FIELD.bottom()).step_by(BAND_ROWS as usize) {
            let band = Rect { y: top, height: BAND_ROWS, ..FIELD };
            stage.off_the_clock(pc, |pc| beam.wait_past(pc, band.bottom()));
            stage.erase(&mut SCREEN.canvas(pc).clipped(band), &old);
            stage.draw(&mut SCREEN.canvas(pc).clipped(band), &cast);
        }
        stage.off_the_clock(pc, |pc| beam.wait_past(pc, 200));
        stage.show_time(&mut SCREEN.canvas(pc), 0);
        old = cast;
        pc.done();
        beam.next_frame(pc);
    }
}

pub fn back_buffer(pc: &mut Pc, stage: &mut Stage) {
    let mut buffer = BackBuffer::new(pc);
    palette::load(pc, 0, &art::colours());
    buffer.bitmap = stage.background.clone();
    let mut old = Vec::new();
    while let Some(cast) = stage.next(pc) {
        let copy_time = buffer.copy_time();
        let mut canvas = buffer.bitmap.canvas(pc);
        stage.erase(&mut canvas, &old);
        stage.draw(&mut canvas, &cast);
        stage.show_time_with(&mut canvas, 0, copy_time);
        old = cast;
        buffer.present(pc);
    }
}
