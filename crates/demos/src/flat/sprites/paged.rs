//! The techniques that flip between pages of unchained memory.

use retrace_dos::gfx::{Canvas, CompiledSprite, Page, Pages, Rect, ShiftedSprite, Video};
use retrace_dos::{Mode, Pc};

use super::stage::{Actor, Stage};
use crate::flat::art;

/// Pages that show the background, a spare copy to mend them from, and what spoils each.
struct Theatre {
    video: Video,
    pages: Pages,
    backdrop: Page,
    drawn: Vec<Vec<Actor>>,
}

impl Theatre {
    fn new(pc: &mut Pc, stage: &Stage, page_count: usize) -> Theatre {
        let mut video = art::start_video(pc, Mode::Y);
        let pages = video.pages(page_count, 200);
        for page in pages.all() {
            page.canvas(pc).put(&stage.background, (0, 0));
        }
        let backdrop = video.store(pc, &stage.background);
        Theatre { video, pages, backdrop, drawn: vec![Vec::new(); page_count] }
    }

    /// Wipes the sprites that a page got on its last turn, two or three pictures ago, and notes
    /// those that it is to get now.
    #[track_caller]
    fn mend(&mut self, canvas: &mut Canvas, page: usize, cast: &[Actor]) {
        for actor in std::mem::replace(&mut self.drawn[page], cast.to_vec()) {
            // Whole bytes go through the latches with no edge masks.
            let rect = actor.rect();
            let bytes = Rect { x: rect.x & !3, width: rect.width + 4, ..rect };
            canvas.copy(&self.backdrop, bytes, bytes.corner());
        }
    }

    fn perform(
        mut self,
        pc: &mut Pc,
        stage: &mut Stage,
        mut draw: impl FnMut(&mut Canvas, &Stage, &[Actor]),
    ) {
        while let Some(cast) = stage.next(pc) {
            let (mut canvas, page) = (self.pages.back().canvas(pc), self.pages.back_index());
            self.mend(&mut canvas, page, &cast);
            draw(&mut canvas, stage, &cast);
            stage.show_time(&mut canvas, page);
            self.pages.flip(pc);
        }
    }
}

pub fn page_flip(pc: &mut Pc, stage: &mut Stage) {
    Theatre::new(pc, stage, 2).perform(pc, stage, |canvas, stage, cast| stage.draw(canvas, cast));
}

pub fn triple_buffer(pc: &mut Pc, stage: &mut Stage) {
    Theatre::new(pc, stage, 3).perform(pc, stage, |canvas, stage, cast| stage.draw(canvas, cast));
}

pub fn compiled(pc: &mut Pc, stage: &mut Stage) {
    let code: Vec<_> = stage.shapes.iter().map(|shape| CompiledSprite::new(pc, shape)).collect();
    Theatre::new(pc, stage, 2).perform(pc, stage, |canvas, _, cast| {
        for actor in cast {
            canvas.put_compiled(&code[actor.shape], actor.at);
        }
    });
}

pub fn pre_shifted(pc: &mut Pc, stage: &mut Stage) {
    let mut theatre = Theatre::new(pc, stage, 2);
    let mut tables: Vec<_> =
        stage.shapes.iter().map(|shape| ShiftedSprite::new(&mut theatre.video, shape)).collect();
    theatre.perform(pc, stage, |canvas, _, cast| {
        for actor in cast {
            canvas.put_shifted(&mut tables[actor.shape], actor.at);
        }
        // Time that would go on waiting for the flip makes one more alignment.
        tables.iter_mut().any(|table| table.prepare(canvas.pc()));
    });
}

pub fn flip_no_wait(pc: &mut Pc, stage: &mut Stage) {
    let mut theatre = Theatre::new(pc, stage, 2);
    let mut hidden = 1;
    while let Some(cast) = stage.next(pc) {
        let page = theatre.pages.all()[hidden];
        let mut canvas = page.canvas(pc);
        theatre.mend(&mut canvas, hidden, &cast); // This page is in view until the next retrace.
        stage.think(canvas.pc());
        stage.draw(&mut canvas, &cast);
        stage.show_time(&mut canvas, hidden);
        page.request(pc, (0, 0)); // The wait for the retrace belongs after this line.
        hidden = 1 - hidden;
    }
}
