//! The cursor, pages, scrolling and the teletype, in text and graphics modes alike.

use retrace_vga::reg;

use super::data_area::*;
use super::modes::Layout;
use super::{Bios, Registers};

/// The place of a character.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub(super) page: u8,
    pub(super) row: u8,
    pub(super) column: u8,
}

impl Cell {
    /// From a word with the row in its high byte, as DX has it.
    pub(super) fn new(page: u8, position: u16) -> Cell {
        let [row, column] = position.to_be_bytes();
        Cell { page: page & 7, row, column }
    }

    pub(super) fn position(self) -> u16 {
        u16::from_be_bytes([self.row, self.column])
    }
}

/// The colour of a character that is written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ink {
    pub(super) colour: u8,
    /// In a text mode, the cell's attribute is left as it is.
    pub(super) keeps_attribute: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Down,
}

impl Bios<'_> {
    pub(super) fn cursor(&self, page: u8) -> Cell {
        Cell::new(page, self.word(CURSORS + 2 * u32::from(page & 7)))
    }

    pub(super) fn move_cursor(&mut self, cell: Cell) {
        self.set_word(CURSORS + 2 * u32::from(cell.page), cell.position());
        if cell.page == self.byte(PAGE) && self.layout() == Layout::Text {
            let [high, low] = (self.cell_offset(cell, 0) / 2).to_be_bytes();
            self.set(reg::CURSOR_ADDRESS_HIGH, high);
            self.set(reg::CURSOR_ADDRESS_LOW, low);
        }
    }

    /// Programs give the shape for a CGA's cell of eight rows, which is scaled to the real one.
    pub(super) fn set_cursor_shape(&mut self, shape: u16) {
        self.set_word(CURSOR_SHAPE, shape);
        let [mut first, mut last] = shape.to_be_bytes();
        let height = self.cell_height();
        if self.byte(VIDEO_CONTROL) & 1 == 0 && height > 8 && first <= last && last < 8 {
            (first, last) = match (first, last) {
                (_, ..=3) => (first, last),
                _ if last - first <= 2 => (height - 2 - (last - first), height - 2),
                (..=2, _) => (0, height - 1),
                _ => (height / 2, height - 1),
            };
        }
        self.set(reg::CURSOR_START, first);
        self.set(reg::CURSOR_END, last);
    }

    pub(super) fn show_page(&mut self, page: u8) {
        let start = self.page_offset(page);
        self.set_byte(PAGE, page & 7);
        self.set_word(PAGE_START, start);
        let [high, low] = (start >> u8::from(self.layout() == Layout::Text)).to_be_bytes();
        self.set(reg::START_ADDRESS_HIGH, high);
        self.set(reg::START_ADDRESS_LOW, low);
        self.move_cursor(self.cursor(page));
    }

    /// Moves the window from `first` to `last` by `rows`, or with none clears it.
    pub(super) fn scroll(
        &mut self,
        direction: Direction,
        rows: u8,
        [first, last]: [Cell; 2],
        blank: u8,
    ) {
        let (bottom, right) =
            (last.row.min(self.byte(LAST_ROW)), last.column.min(self.last_column()));
        if bottom < first.row || right < first.column {
            return;
        }
        let (height, columns) =
            (usize::from(bottom - first.row) + 1, u32::from(right - first.column) + 1);
        let moved = if rows == 0 { 0 } else { height.saturating_sub(rows.into()) };
        let nth = |n: usize| match direction {
            Direction::Up => Cell { row: first.row + n as u8, ..first },
            Direction::Down => Cell { row: bottom - n as u8, ..first },
        };
        for n in 0..moved {
            self.copy_cells(nth(n), nth(n + usize::from(rows)), columns);
        }
        for n in moved..height {
            self.clear_cells(nth(n), columns, blank);
        }
    }

    /// Functions 09h and 0Ah. The cursor stays where it is.
    pub(super) fn repeat_character(&mut self, cpu: &Registers, ink: Ink) {
        let mut cell = self.cursor(self.page_or_only(cpu.bh()));
        for _ in 0..cpu.cx {
            self.draw_character(cell, cpu.al(), ink);
            cell = self.cell_after(cell);
        }
    }

    fn cell_after(&self, cell: Cell) -> Cell {
        if cell.column < self.last_column() {
            Cell { column: cell.column + 1, ..cell }
        } else {
            Cell { column: 0, row: cell.row.wrapping_add(1), ..cell }
        }
    }

    pub(super) fn teletype(&mut self, page: u8, character: u8, ink: Ink) {
        let mut cell = self.cursor(page);
        match character {
            0x07 => return, // The bell
            0x08 => cell.column = cell.column.saturating_sub(1),
            b'\n' => cell.row = cell.row.saturating_add(1),
            b'\r' => cell.column = 0,
            _ => {
                self.draw_character(cell, character, ink);
                cell = self.cell_after(cell);
            }
        }
        if cell.row > self.byte(LAST_ROW) {
            cell.row = self.byte(LAST_ROW);
            let blank =
                if self.layout() == Layout::Text { self.read_character(cell)[1] } else { 0 };
            self.scroll(Direction::Up, 1, [Cell::new(page, 0), Cell::new(page, u16::MAX)], blank);
        }
        self.move_cursor(cell);
    }

    /// Function 13h.
    pub(super) fn write_string(&mut self, cpu: &Registers) {
        let (moves_cursor, has_attributes) = (cpu.al() & 1 != 0, cpu.al() & 2 != 0);
        let step = 1 + usize::from(has_attributes);
        let page = self.page_or_only(cpu.bh());
        let earlier = self.cursor(page);
        self.move_cursor(Cell::new(page, cpu.dx));
        for item in self.read_far(cpu.extra(cpu.bp), usize::from(cpu.cx) * step).chunks(step) {
            let colour = item.get(1).copied().unwrap_or(cpu.bl());
            self.teletype(page, item[0], Ink { colour, keeps_attribute: false });
        }
        if !moves_cursor {
            self.move_cursor(earlier);
        }
    }
}
