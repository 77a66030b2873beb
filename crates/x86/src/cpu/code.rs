//! The blocks that have been decoded, and what is known of how the program patches them.

use std::ops::Range;

use retrace_machine::FarAddress;

use super::op::{Op, run_discarded};
use super::watch::{ADDRESSES, table};

/// Blocks are listed by the pages that they touch, of this many bytes.
const PAGE: usize = 256;
/// With this many ops, live or discarded, the cache starts afresh.
const CAPACITY: usize = 1 << 18;
/// A write of more bytes than this replaces code; it does not patch it.
const LONGEST_PATCH: usize = 4;

/// The bytes that a block was decoded from.
#[derive(Clone, Debug)]
struct Extent {
    entry: usize,
    index: u32,
    bytes: Range<usize>,
}

pub struct Code {
    /// Every block, end to end. A handler looks at the op after its own, so a spare one comes last.
    ops: Vec<Op>,
    /// For each address, the index of the block that starts there, inverted so that 0 is none.
    entries: Box<[u32; ADDRESSES]>,
    pages: Vec<Vec<Extent>>,
    /// For each address, how often a write there has discarded a block.
    patches: Box<[u8; ADDRESSES]>,
}

impl Default for Code {
    fn default() -> Code {
        Code {
            ops: Vec::new(),
            entries: table(),
            pages: vec![Vec::new(); ADDRESSES / PAGE],
            patches: table(),
        }
    }
}

impl Code {
    /// The first op of the block at `segment:ip`, and the ops from it on.
    #[inline(always)]
    pub fn block(&self, segment: u16, ip: u16) -> Option<(&Op, &[Op])> {
        // The same bytes may have been decoded under another segment, with other offsets.
        self.at(self.index(FarAddress::new(segment, ip))).filter(|(first, _)| first.ip == ip)
    }

    /// The op at `index`, and the ops from it on.
    #[inline(always)]
    pub fn at(&self, index: u32) -> Option<(&Op, &[Op])> {
        Some((self.ops.get(index as usize)?, &self.ops[index as usize..]))
    }

    /// Where the block that starts `at` is. If there is none, no op has this index.
    #[inline(always)]
    pub fn index(&self, at: FarAddress) -> u32 {
        !self.entries[at.linear() as usize]
    }

    pub fn patches(&self, address: usize) -> u8 {
        self.patches[address]
    }

    /// Adds the block that starts `at`, decoded from the `bytes` at these physical addresses.
    pub fn insert(&mut self, at: FarAddress, bytes: Range<usize>, block: &[Op]) {
        let entry = at.linear() as usize;
        self.ops.pop();
        let extent = Extent { entry, index: self.ops.len() as u32, bytes };
        self.entries[entry] = !extent.index;
        self.ops.extend_from_slice(block);
        self.ops.push(block[0].clone());
        self.pages[pages(&extent.bytes)].iter_mut().for_each(|page| page.push(extent.clone()));
    }

    /// Discards every block if there is no room for more.
    pub fn make_room(&mut self) {
        if self.ops.len() >= CAPACITY {
            for extent in self.pages.iter_mut().flat_map(std::mem::take) {
                self.entries[extent.entry] = 0;
            }
            self.ops.clear();
        }
    }

    /// Discards the blocks that were decoded from any of the `written` bytes.
    pub fn discard(&mut self, written: Range<usize>) {
        let mut discarded = false;
        for page in &mut self.pages[pages(&written)] {
            let overlaps = |extent: &mut Extent| {
                extent.bytes.start < written.end && written.start < extent.bytes.end
            };
            for extent in page.extract_if(.., overlaps) {
                discarded |= std::mem::take(&mut self.entries[extent.entry]) != 0;
                self.ops[extent.index as usize].run = run_discarded;
            }
        }
        if written.len() > LONGEST_PATCH {
            self.patches[written].fill(0);
        } else if discarded {
            self.patches[written].iter_mut().for_each(|count| *count = count.saturating_add(1));
        }
    }
}

fn pages(bytes: &Range<usize>) -> Range<usize> {
    bytes.start / PAGE..bytes.end.div_ceil(PAGE)
}
