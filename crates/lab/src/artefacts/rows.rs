//! Drawing a span from the old memory, the new and the present one, and comparing the colours.

use retrace_vga::{Colour, Planes, Span};

use super::scan::Side;

/// Most searches end within this many dots of the span's end, so those are drawn first, alone.
const EDGE: usize = 8;

/// How the dots that are sought look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    /// Different in the two pictures.
    Changed,
    /// That, and shown as in one of them.
    Showing(Side),
    /// Shown as in neither.
    Neither,
}

impl Look {
    #[inline]
    fn fits(self, old: Colour, new: Colour, shown: Colour) -> bool {
        match self {
            Self::Changed => old != new,
            Self::Showing(side) => old != new && shown == [old, new][side as usize],
            Self::Neither => shown != old && shown != new,
        }
    }
}

pub(super) struct Rows<'a> {
    old: &'a Planes,
    new: &'a Planes,
    colours: [Vec<Colour>; 3],
}

impl<'a> Rows<'a> {
    pub fn new(old: &'a Planes, new: &'a Planes) -> Self {
        Self { old, new, colours: Default::default() }
    }

    /// The first and the last dot of a span that have a look.
    pub fn ends(
        &mut self,
        span: Option<Span<'_>>,
        look: Look,
    ) -> impl Iterator<Item = usize> + use<> {
        let mut ends = |span: Span<'_>| {
            let dots = span.dots();
            let near_start = self.find(&span.within(dots.start..dots.start + EDGE)?, look);
            if dots.len() <= EDGE {
                return near_start;
            }
            near_start
                .and_then(|[first, _]| {
                    let [_, last] = self.find(&span.within(dots.end - EDGE..dots.end)?, look)?;
                    Some([first, last])
                })
                .or_else(|| self.find(&span, look))
        };
        span.and_then(&mut ends).into_iter().flatten()
    }

    fn find(&mut self, span: &Span<'_>, look: Look) -> Option<[usize; 2]> {
        let dots = span.dots();
        self.colours.iter_mut().for_each(|row| row.resize(row.len().max(dots.len()), 0));
        let [old, new, shown] = self.colours.each_mut().map(|row| &mut row[..dots.len()]);
        span.draw_from(self.old, old);
        span.draw_from(self.new, new);
        match look {
            Look::Changed | Look::Showing(_) if old == new => return None,
            Look::Changed => {}
            _ => span.draw_without_snow(shown),
        }
        let fits = |&n: &usize| look.fits(old[n], new[n], shown[n]);
        let (first, last) = ((0..dots.len()).find(fits)?, (0..dots.len()).rfind(fits)?);
        Some([dots.start + first, dots.start + last])
    }
}
