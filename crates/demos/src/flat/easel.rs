//! Double buffering for a picture that is built up a little at a time.

use retrace_dos::Pc;
use retrace_dos::gfx::{Canvas, Pages};

type Stroke = Box<dyn Fn(&mut Canvas)>;

/// Draws each stroke twice, once on each page, so that neither is ever redrawn whole.
pub struct Easel {
    pages: Pages,
    fresh: Vec<Stroke>,
    /// What only the page in view has so far.
    owed: Vec<Stroke>,
}

impl Easel {
    pub fn new(pages: Pages) -> Easel {
        Easel { pages, fresh: Vec::new(), owed: Vec::new() }
    }

    /// Adds to the next picture.
    pub fn draw(&mut self, stroke: impl Fn(&mut Canvas) + 'static) {
        self.fresh.push(Box::new(stroke));
    }

    #[track_caller]
    pub fn show(&mut self, pc: &mut Pc) {
        let mut canvas = self.pages.back().canvas(pc);
        self.owed.iter().chain(&self.fresh).for_each(|stroke| stroke(&mut canvas));
        self.owed = std::mem::take(&mut self.fresh);
        self.pages.flip(pc);
    }
}
