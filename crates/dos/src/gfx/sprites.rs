//! Sprites turned, ahead of time, into something quicker to draw than a bitmap.

use std::ops::Range;

use super::blit::{gather, solid_runs};
use super::canvas::Run;
use super::{Bitmap, Canvas, Page, Point, Rect, TRANSPARENT, Video, cycles};
use crate::{Pc, Width};

/// A sprite unrolled into a list of stores: no tests, no loops, two pixels to a write.
#[derive(Clone, Debug)]
pub struct CompiledSprite {
    sprite: Bitmap,
    /// The code for one plane, then for each of four.
    linear: [Code; 1],
    planar: [Code; 4],
}

/// The stores that draw the columns of a sprite that share a plane.
#[derive(Clone, Debug, Default)]
struct Code {
    /// The row, the byte in the row, and where its pixels are in `operands`.
    stores: Vec<(usize, usize, Range<usize>)>,
    operands: Vec<u8>,
}

impl CompiledSprite {
    /// Compiles a sprite, which takes time: do it when a scene starts.
    #[track_caller]
    pub fn new(pc: &mut Pc, sprite: &Bitmap) -> CompiledSprite {
        pc.spend((sprite.bounds().area() * cycles::COMPILE) as u32);
        CompiledSprite { sprite: sprite.clone(), linear: compile(sprite), planar: compile(sprite) }
    }
}

fn compile<const PLANES: usize>(sprite: &Bitmap) -> [Code; PLANES] {
    std::array::from_fn(|first| {
        let operands = gather(sprite, sprite.bounds(), first, PLANES);
        let width = (sprite.width() as usize).saturating_sub(first).div_ceil(PLANES);
        let stores = operands.chunks(width.max(1)).enumerate().flat_map(|(row, bytes)| {
            let start = row * width;
            solid_runs(bytes).map(move |run| (row, run.start, start + run.start..start + run.end))
        });
        Code { stores: stores.collect(), operands }
    })
}

/// A sprite kept in the card in all four alignments, to be drawn through the latches, up to four
/// pixels to a write. It takes four times the memory, and each alignment takes time to make.
#[derive(Clone, Debug)]
pub struct ShiftedSprite {
    sprite: Bitmap,
    shifts: [Shift; 4],
}

#[derive(Clone, Debug)]
struct Shift {
    page: Page,
    /// Runs of bytes with the same solid pixels, and the row of each, sorted by those pixels.
    runs: Option<Vec<(usize, Run)>>,
}

impl ShiftedSprite {
    /// Sets aside off-screen memory for a sprite, but makes none of its alignments yet.
    #[track_caller]
    pub fn new(video: &mut Video, sprite: &Bitmap) -> ShiftedSprite {
        let (width, height) = (sprite.width() + 3, sprite.height());
        let room = video.off_screen(width, 4 * height);
        let shift = |n: usize| Shift { page: room.rows(n as i32 * height, height), runs: None };
        ShiftedSprite { sprite: sprite.clone(), shifts: std::array::from_fn(shift) }
    }

    /// Makes one missing alignment, for a moment when there is nothing else to do. Returns false
    /// if none was missing. Drawing makes any that it needs and does not find.
    #[track_caller]
    pub fn prepare(&mut self, pc: &mut Pc) -> bool {
        let Some(missing) = self.shifts.iter().position(|shift| shift.runs.is_none()) else {
            return false;
        };
        self.make(pc, missing);
        true
    }

    #[track_caller]
    fn make(&mut self, pc: &mut Pc, alignment: usize) {
        let Shift { page, runs: made @ None } = &mut self.shifts[alignment] else { return };
        let width = 4 * page.layout.pitch as i32;
        let shifted =
            self.sprite.crop(Rect::new(-(alignment as i32), 0, width, self.sprite.height()));
        page.canvas(pc).put(&shifted, (0, 0));
        pc.spend((shifted.bounds().area() * cycles::COMPILE) as u32);

        let solid =
            |four: &[u8]| four.iter().rfold(0, |mask, &p| mask << 1 | u8::from(p != TRANSPARENT));
        let mut runs = Vec::new();
        for (row, pixels) in shifted.rows_of(shifted.bounds()).enumerate() {
            let masks: Vec<u8> = pixels.chunks(4).map(solid).collect();
            let mut offset = 0;
            for same in masks.chunk_by(u8::eq) {
                runs.push((row, Run { mask: same[0], offset, bytes: same.len() }));
                offset += same.len();
            }
        }
        runs.retain(|(_, run)| run.mask != 0);
        runs.sort_by_key(|(_, run)| run.mask);
        *made = Some(runs);
    }
}

impl Canvas<'_, '_> {
    /// Runs a compiled sprite. Code cannot be clipped, so at an edge it is drawn masked instead.
    #[track_caller]
    pub fn put_compiled(&mut self, compiled: &CompiledSprite, at: Point) {
        let Some((x, y)) = self.unclipped(&compiled.sprite, at) else {
            return self.put_masked(&compiled.sprite, at);
        };
        let layout = self.layout;
        let passes: &[Code] = if layout.is_planar() { &compiled.planar } else { &compiled.linear };
        self.spend(cycles::CALL);
        for (x, Code { stores, operands }) in (x..).zip(passes) {
            self.select(1 << layout.plane(x));
            for (row, byte, pixels) in stores {
                let offset = layout.offset((x, y)) + row * layout.pitch + byte;
                self.store(offset, &operands[pixels.clone()], Width::Word);
            }
        }
    }

    /// Draws a pre-shifted sprite; masked instead at an edge, or where there are no latches.
    #[track_caller]
    pub fn put_shifted(&mut self, shifted: &mut ShiftedSprite, at: Point) {
        let layout = self.layout;
        let Some(corner) = self.unclipped(&shifted.sprite, at).filter(|_| layout.is_planar())
        else {
            return self.put_masked(&shifted.sprite, at);
        };
        shifted.make(self.pc, layout.plane(corner.0));
        let Shift { page: Page { layout: from, .. }, runs } =
            &shifted.shifts[layout.plane(corner.0)];
        let runs = runs.as_deref().unwrap_or_default();
        self.spend(cycles::CALL + runs.len() * cycles::RUN);
        self.write_from_latches(true);
        for pass in runs.chunk_by(|(_, a), (_, b)| a.mask == b.mask) {
            self.select(pass[0].1.mask);
            for &(row, run) in pass {
                let offset = layout.offset(corner) + row * layout.pitch + run.offset;
                self.copy_run(Run { offset, ..run }, from.base + row * from.pitch + run.offset);
            }
        }
        self.write_from_latches(false);
    }

    /// Where a sprite's corner is on the surface, if all of the sprite is inside the clip.
    fn unclipped(&self, sprite: &Bitmap, at: Point) -> Option<Point> {
        let whole = |place: &Rect| place.at((0, 0)) == sprite.bounds();
        self.visible(sprite.bounds().at(at)).filter(whole).map(Rect::corner)
    }
}
