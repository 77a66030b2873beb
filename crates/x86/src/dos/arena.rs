//! Conventional memory, as a chain of control blocks that programs can walk.

use retrace_machine::{FarAddress, VIDEO_MEMORY};

use super::error::{Error, Result};
use crate::call::Call;

/// The segment of the first control block. Small intros take all memory above 64 KiB for their own.
pub const FIRST: u16 = 0x0180;
const END: u16 = (VIDEO_MEMORY.start >> 4) as u16;
/// The paragraphs that there are to give out.
pub const SIZE: u16 = END - FIRST - 1;
const FREE: u16 = 0;

/// A control block, and the paragraphs that follow it.
#[derive(Clone, Copy)]
struct Block {
    header: u16,
    is_last: bool,
    /// The PSP of the program that holds it.
    owner: u16,
    size: u16,
}

impl Block {
    fn read(call: &mut Call, header: u16) -> Result<Block> {
        let at = FarAddress::new(header, 0);
        let (kind, owner, size) =
            (call.peek_byte(at), call.peek_word(at.plus(1)), call.peek_word(at.plus(3)));
        let is_sound =
            matches!(kind, b'M' | b'Z') && u32::from(header) + u32::from(size) < END.into();
        is_sound
            .then_some(Block { header, is_last: kind == b'Z', owner, size })
            .ok_or(Error::ArenaDestroyed)
    }

    fn write(self, call: &mut Call) {
        let kind = if self.is_last { b'Z' } else { b'M' };
        call.poke_bytes(
            FarAddress::new(self.header, 0),
            &[&[kind][..], &self.owner.to_le_bytes(), &self.size.to_le_bytes()].concat(),
        );
    }

    fn next(self, call: &mut Call) -> Result<Option<Block>> {
        if self.is_last {
            Ok(None)
        } else {
            Block::read(call, self.header + 1 + self.size).map(Some)
        }
    }

    /// This block with the free ones that follow it joined on. Nothing is written.
    fn grown(mut self, call: &mut Call) -> Result<Block> {
        while let Some(next) = self.next(call)?.filter(|next| next.owner == FREE) {
            (self.size, self.is_last) = (self.size + 1 + next.size, next.is_last);
        }
        Ok(self)
    }

    /// Writes this block cut to `size`, and the rest as a free one.
    fn split(self, call: &mut Call, size: u16) {
        if size < self.size {
            Block {
                header: self.header + 1 + size,
                owner: FREE,
                size: self.size - size - 1,
                ..self
            }
            .write(call);
            Block { is_last: false, size, ..self }.write(call);
        } else {
            self.write(call);
        }
    }

    /// The block that a program knows by `segment`.
    fn of(call: &mut Call, segment: u16) -> Result<Block> {
        Block::read(call, segment.wrapping_sub(1)).or(Err(Error::InvalidBlock))
    }
}

/// Every block in order, with neighbouring free ones as one.
fn blocks(call: &mut Call) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    let mut next = Some(Block::read(call, FIRST)?);
    while let Some(block) = next {
        let block = if block.owner == FREE { block.grown(call)? } else { block };
        next = block.next(call)?;
        blocks.push(block);
    }
    Ok(blocks)
}

pub fn install(call: &mut Call) {
    Block { header: FIRST, is_last: true, owner: FREE, size: SIZE }.write(call);
}

/// The size of the largest free block.
pub fn largest(call: &mut Call) -> Result<u16> {
    Ok(blocks(call)?
        .iter()
        .filter(|block| block.owner == FREE)
        .map(|block| block.size)
        .max()
        .unwrap_or(0))
}

/// Gives `owner` the first block that is large enough, and returns its segment.
pub fn allocate(call: &mut Call, owner: u16, size: u16) -> Result<u16> {
    let block = blocks(call)?
        .into_iter()
        .find(|block| block.owner == FREE && block.size >= size)
        .ok_or(Error::OutOfMemory)?;
    Block { owner, ..block }.split(call, size);
    Ok(block.header + 1)
}

/// Makes a block `size` paragraphs, or as many as it can be, and says how many that is.
pub fn resize(call: &mut Call, segment: u16, size: u16) -> Result<u16> {
    let block = Block::of(call, segment)?.grown(call)?;
    block.split(call, size);
    Ok(size.min(block.size))
}

pub fn set_owner(call: &mut Call, segment: u16, owner: u16) -> Result {
    Block { owner, ..Block::of(call, segment)? }.write(call);
    Ok(())
}

pub fn free(call: &mut Call, segment: u16) -> Result {
    set_owner(call, segment, FREE)
}

pub fn free_all(call: &mut Call, owner: u16) -> Result {
    blocks(call)?
        .iter()
        .filter(|block| block.owner == owner)
        .try_for_each(|block| free(call, block.header + 1))
}
