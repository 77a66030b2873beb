//! The character counter, run ahead to the end of the line.

use core::ops::Range;

use crate::Registers;
use crate::reg::*;

/// The longest line: the counter overflows here if the total was lowered beneath it.
pub(crate) const MAX_CHARACTERS: usize = 0xFF + 5;

/// What the counter will meet on this line if no register changes. Most lines reuse the last plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LinePlan {
    /// Characters in the line.
    pub total: u16,
    /// The first character that is not displayed.
    pub display_end: u16,
    /// The first blanked character, or the total.
    first_blank: u16,
    /// A bit for each blanked character, and one for the first of the next line.
    blank: [u64; 5],
}

impl LinePlan {
    /// The plan of the line that follows this one.
    pub fn next_line(&self, registers: &Registers) -> Self {
        let mut plan = Self { display_end: 1, ..Self::default() };
        plan.blank[0] = self.is_blank(self.total.into()).into();
        plan.revise(registers, 0);
        plan
    }

    /// Runs the comparators again from the end of the character `current`.
    pub fn revise(&mut self, registers: &Registers, current: usize) {
        let last = usize::from(registers.value(HORIZONTAL_TOTAL)) + 4;
        let total = if last >= current { last + 1 } else { MAX_CHARACTERS };
        if current < self.display_end.into() {
            let last_shown = usize::from(registers.value(HORIZONTAL_DISPLAY_END));
            self.display_end =
                if (current..total).contains(&last_shown) { last_shown + 1 } else { total } as u16;
        }
        let mut blank = self.is_blank(current);
        for character in current..total {
            blank &= character & 0x3F != registers.horizontal_blank_end().into();
            blank |= character == registers.value(HORIZONTAL_BLANK_START).into();
            let (word, bit) = ((character + 1) / 64, (character + 1) % 64);
            self.blank[word] = self.blank[word] & !(1 << bit) | u64::from(blank) << bit;
        }
        self.total = total as u16;
        self.first_blank =
            (0..total).find(|&character| self.is_blank(character)).unwrap_or(total) as u16;
    }

    #[inline]
    pub fn is_blank(&self, character: usize) -> bool {
        self.blank.get(character / 64).is_some_and(|word| word >> (character % 64) & 1 != 0)
    }

    /// The blanked ones among `characters`.
    #[inline]
    pub fn blanked(&self, characters: Range<usize>) -> impl Iterator<Item = usize> {
        (characters.start.max(self.first_blank.into())..characters.end)
            .filter(|&character| self.is_blank(character))
    }
}
