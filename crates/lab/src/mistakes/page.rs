//! The rectangle of display memory that the screen shows.

use retrace_vga::{PLANE_SIZE, Registers, reg};

/// In steps of the CRTC's address counter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Page {
    pub start: usize,
    pub rows: usize,
    pub pitch: usize,
    width: usize,
    /// Plane offsets a step.
    step: usize,
}

impl Page {
    /// What is shown above any split from this start address, if that is a plain rectangle.
    pub fn at(registers: &Registers, start: u16) -> Option<Self> {
        Self::of_lines(
            registers,
            start,
            registers.vertical_display_end().min(registers.line_compare()) + 1,
        )
    }

    /// The same, from the start address as written, which the card may not have taken yet.
    pub fn requested(registers: &Registers) -> Option<Self> {
        Self::at(registers, registers.start_address())
    }

    /// What is shown below the split, if there is one.
    pub fn below_split(registers: &Registers) -> Option<Self> {
        let lines = registers.vertical_display_end().saturating_sub(registers.line_compare());
        Self::of_lines(registers, 0, lines).filter(|page| page.rows > 0)
    }

    fn of_lines(registers: &Registers, start: u16, lines: u16) -> Option<Self> {
        let step = registers.fetch_step();
        let page = Self {
            start: usize::from(start) % (PLANE_SIZE / step),
            rows: (usize::from(lines) << registers.get(reg::LINES_BY_2)) / registers.row_height(),
            pitch: registers.row_pitch().into(),
            width: usize::from(registers.value(reg::HORIZONTAL_DISPLAY_END)) + 1,
            step,
        };
        let plain = registers.is(reg::LINEAR_BIT_13)
            && !registers.is(reg::COUNT_BY_2)
            && !registers.is(reg::COUNT_BY_4);
        (plain && page.pitch >= page.width).then_some(page)
    }

    /// Steps from its start forward to another address, round the end of memory.
    #[inline]
    fn distance_to(self, address: usize) -> usize {
        address.wrapping_sub(self.start) % (PLANE_SIZE / self.step)
    }

    #[inline]
    pub fn shows(self, offset: u16) -> bool {
        let distance = self.distance_to(usize::from(offset) / self.step);
        distance < self.rows * self.pitch && distance % self.pitch < self.width
    }

    /// The plane offsets of each row, but for any beyond the end of memory.
    pub fn row_offsets(self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let offset = move |address: usize| (address * self.step).min(PLANE_SIZE);
        (self.start..)
            .step_by(self.pitch)
            .take(self.rows)
            .map(move |row| offset(row)..offset(row + self.width))
    }

    /// Whether it runs off the end of memory and on at the beginning.
    pub fn wraps(self) -> bool {
        (self.start + self.rows.saturating_sub(1) * self.pitch + self.width) * self.step
            > PLANE_SIZE
    }

    /// How many addresses both pages show. They have the same pitch.
    pub fn shared_with(self, other: Self) -> usize {
        let overlap = |first: Self, second: Self| {
            let distance = first.distance_to(second.start);
            let (down, across) = (distance / self.pitch, distance % self.pitch);
            let rows = |down: usize| first.rows.saturating_sub(down).min(second.rows);
            rows(down) * self.width.saturating_sub(across)
                + rows(down + 1) * self.width.saturating_sub(self.pitch - across)
        };
        overlap(self, other).max(overlap(other, self))
    }

    /// Whether going from one to the other is a flip, and not a scroll.
    pub fn is_apart_from(self, other: Self) -> bool {
        2 * self.shared_with(other) < self.area()
    }

    /// How many addresses it shows.
    pub fn area(self) -> usize {
        self.rows * self.width
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_addresses_are_those_that_both_pages_show() {
        let page = |start: usize, rows: usize| Page { start, rows, pitch: 10, width: 7, step: 4 };
        let top = page(0x3FF0, 5); // It wraps round the end of memory.
        for start in (0x3FC0..0x4000).chain(0..0x40) {
            let other = page(start, 3);
            let both = (0..=u16::MAX).step_by(4).filter(|&at| top.shows(at) && other.shows(at));
            assert_eq!(top.shared_with(other), both.count(), "{start:04X}");
        }
    }
}
