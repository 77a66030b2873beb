//! The scene that every technique animates, and the meter of how long it takes.

use retrace_dos::gfx::{Bitmap, Canvas, Font, Point, Rect};
use retrace_dos::{Key, Nanos, Pc};
use retrace_roms::art::DUSK;

use crate::flat::art::{self, CAPTION_ROWS, GOLD, GREY, INDIGO, LIME, RED};
use crate::flat::controls::typed;
use crate::flat::dice::Dice;
use crate::flat::motion::bounce;

pub const MOST_SPRITES: usize = 999;
/// Where the sprites move, between the title and the meter.
pub const FIELD: Rect = Rect::new(0, CAPTION_ROWS, 320, 200 - 2 * CAPTION_ROWS);
/// The furthest that a sprite moves along each axis in one step.
pub const TOP_SPEED: i32 = 3;

const SIZE: i32 = 24;
const REFRESH: Nanos = Nanos::from_micros(14_268);
/// A timer that ignores the beam: 66 Hz, so that the two drift past each other.
const TIMER_PERIOD: Nanos = Nanos::from_micros(15_150);
/// Pictures between readings of the meter.
const READING_EVERY: i32 = 16;
const MOVE_CYCLES: u32 = 120;
/// 5 ms on the 386.
const THINKING_CYCLES: u32 = 165_000;

/// A sprite in one picture.
#[derive(Clone, Copy)]
pub struct Actor {
    /// Its index in [`Stage::shapes`].
    pub shape: usize,
    pub at: Point,
}

impl Actor {
    pub fn rect(self) -> Rect {
        Rect::new(self.at.0, self.at.1, SIZE, SIZE)
    }
}

pub struct Stage {
    /// The whole screen with no sprites.
    pub background: Bitmap,
    pub shapes: Vec<Bitmap>,
    /// For each sprite there could be, its start and its speed along each axis.
    courses: Vec<[(i32, i32); 2]>,
    count: usize,
    step: i32,
    began: Nanos,
    /// Time in this picture that was spent waiting, not drawing.
    waited: Nanos,
    meter: Bitmap,
    /// Which pages have yet to get the latest reading.
    stale: [bool; 3],
}

impl Stage {
    pub fn new(pc: &mut Pc, title: &str, count: usize, seed: u64) -> Stage {
        let mut background = art::load(DUSK);
        let mut canvas = background.canvas(pc);
        art::caption(
            &mut canvas.clipped(Rect::new(0, 0, 320, CAPTION_ROWS)),
            title,
            "\x18\x19 sprites",
        );
        art::caption(&mut canvas, "", "");

        let mut dice = Dice::new(seed);
        let mut course = |_| (dice.between(0, 9999), dice.between(1, TOP_SPEED));
        Stage {
            background,
            shapes: art::toys(),
            courses: (0..MOST_SPRITES).map(|_| std::array::from_fn(&mut course)).collect(),
            count,
            step: 0,
            began: Nanos::ZERO,
            waited: Nanos::ZERO,
            meter: Bitmap::new(312, 8),
            stale: [false; 3],
        }
    }

    /// Starts the clock and moves the sprites, which come from the top down; `None` after Esc.
    #[track_caller]
    pub fn next(&mut self, pc: &mut Pc) -> Option<Vec<Actor>> {
        (self.began, self.waited) = (pc.now(), Nanos::ZERO);
        for key in typed(pc)? {
            let stride = 1 + self.count / 16;
            match key {
                Key::UP => self.count = (self.count + stride).min(MOST_SPRITES),
                Key::DOWN => self.count = self.count.saturating_sub(stride).max(1),
                _ => {}
            }
        }
        self.step += 1;
        let place =
            |(start, speed): (i32, i32), room: i32| bounce(start + speed * self.step, room - SIZE);
        let mut cast: Vec<Actor> = (0..self.count)
            .map(|n| {
                let [across, down] = self.courses[n];
                let at = (place(across, FIELD.width), FIELD.y + place(down, FIELD.height));
                Actor { shape: n % self.shapes.len(), at }
            })
            .collect();
        cast.sort_by_key(|actor| actor.at.1);
        pc.spend(MOVE_CYCLES * cast.len() as u32);
        Some(cast)
    }

    /// Draws sprites masked, in order.
    #[track_caller]
    pub fn draw(&self, canvas: &mut Canvas, cast: &[Actor]) {
        for actor in cast {
            canvas.put_masked(&self.shapes[actor.shape], actor.at);
        }
    }

    /// Puts the background back over each of them.
    #[track_caller]
    pub fn erase(&self, canvas: &mut Canvas, cast: &[Actor]) {
        for actor in cast {
            canvas.copy(&self.background, actor.rect(), actor.at);
        }
    }

    /// Stands for the rest of a game, which works out its next move between erasing and drawing.
    #[track_caller]
    pub fn think(&mut self, pc: &mut Pc) {
        let before = pc.now();
        pc.spend(THINKING_CYCLES);
        self.waited += pc.now() - before;
    }

    /// Stops the clock while `wait` runs.
    pub fn off_the_clock(&mut self, pc: &mut Pc, wait: impl FnOnce(&mut Pc)) {
        let before = pc.now();
        wait(pc);
        self.waited += pc.now() - before;
    }

    /// Shows how long this picture took, on the `page`th page, if a reading is due there.
    #[track_caller]
    pub fn show_time(&mut self, canvas: &mut Canvas, page: usize) {
        self.show_time_with(canvas, page, Nanos::ZERO);
    }

    /// The same, for a picture that has `more` work still to come.
    #[track_caller]
    pub fn show_time_with(&mut self, canvas: &mut Canvas, page: usize, more: Nanos) {
        if self.step % READING_EVERY == 2 {
            let used = canvas.pc().now() - self.began - self.waited + more;
            self.take_reading(canvas.pc(), used);
        }
        if std::mem::take(&mut self.stale[page]) {
            canvas.put(&self.meter, (4, FIELD.bottom() + 2));
        }
    }

    /// Sleeps out the rest of a timer period.
    #[track_caller]
    pub fn wait_for_timer(&self, pc: &mut Pc) {
        pc.sleep_until(self.began + TIMER_PERIOD);
    }

    /// The bar's full length is one refresh.
    fn take_reading(&mut self, pc: &mut Pc, used: Nanos) {
        let bar = Rect::new(176, 1, 136, 6);
        let width = (used.0.min(REFRESH.0) * bar.width as u64 / REFRESH.0) as i32;
        let (count, millis) = (format!("{:3} sprites", self.count), used.as_secs_f64() * 1e3);
        let mut canvas = self.meter.canvas(pc);
        canvas.clear(INDIGO + 1);
        canvas.label((0, 0), count, Font::SMALL, GREY + 11, INDIGO + 1);
        canvas.label((96, 0), format!("{millis:6.1} ms"), Font::SMALL, GOLD + 12, INDIGO + 1);
        canvas.fill(bar, INDIGO + 4);
        canvas.fill(Rect { width, ..bar }, if used < REFRESH { LIME + 10 } else { RED + 10 });
        self.stale = [true; 3];
    }
}
