//! GIF's compression, as Appendix F of its specification gives it.
//!
//! It is most of the time that a GIF takes. The `gif` crate's own walks a tree, so each pixel waits
//! for the last one's look-up. Here a string's slot is a hash of its pixels, so the look-ups
//! overlap, and a run of one colour needs hardly any.

const WIDEST_CODE: u32 = 12;
const CODES: u32 = 1 << WIDEST_CODE;
/// Four slots for each code, so that few strings collide.
const SLOT_BITS: u32 = WIDEST_CODE + 2;
const SLOTS: usize = 1 << SLOT_BITS;

/// The image data of some pixels, all below `colours`, before it is cut into blocks.
pub(super) fn compress(mut pixels: &[u8], colours: usize) -> Vec<u8> {
    let depth = colours.next_power_of_two().ilog2().max(2);
    let (clear, end) = (1 << depth, (1 << depth) + 1);
    let mut out = Codes { bytes: vec![depth as u8], waiting: 0, bits: 0, width: depth + 1 };
    while !pixels.is_empty() {
        out.push(clear);
        out.width = depth + 1;
        let mut table = Table::new();
        // The last of these codes does not exist, but its table is dropped before any use of it.
        for next_code in end + 1..=CODES {
            let known = table.learn(pixels, next_code);
            out.push(known.code);
            out.widen_for(next_code);
            pixels = &pixels[known.length..];
            if pixels.is_empty() {
                break;
            }
        }
    }
    out.push(end);
    out.finish()
}

/// A string of pixels that has a code.
#[derive(Clone, Copy)]
struct Known {
    code: u32,
    hash: u32,
    length: usize,
}

fn hashed(hash: u32, pixel: u8) -> u32 {
    (hash ^ u32::from(pixel)).wrapping_mul(0x9E37_79B1)
}

impl Known {
    fn single(pixel: u8) -> Known {
        Known { code: pixel.into(), hash: hashed(0x2545_F491, pixel), length: 1 }
    }
}

/// The strings met since the last clear code.
struct Table {
    /// From the top bits down: the code of all but a string's last pixel, that pixel, and the
    /// string's own code. A free slot is 0.
    slots: Box<[u32; SLOTS]>,
    /// The longest string of each colour alone.
    runs: [Known; 256],
}

impl Table {
    fn new() -> Table {
        let runs = std::array::from_fn(|pixel| Known::single(pixel as u8));
        Table { slots: bytemuck::zeroed_box(), runs }
    }

    /// Finds the longest known string that `pixels` begin with, and gives `next_code` to the string
    /// that is one longer.
    #[inline]
    fn learn(&mut self, pixels: &[u8], next_code: u32) -> Known {
        let (first, run) = (pixels[0], self.runs[usize::from(pixels[0])]);
        let begins_with_run = pixels.get(run.length - 1) == Some(&first)
            && pixels[1..run.length] == pixels[..run.length - 1];
        let mut known = if begins_with_run { run } else { Known::single(first) };
        for &pixel in &pixels[known.length..] {
            let (string, hash) = (known.code << 8 | u32::from(pixel), hashed(known.hash, pixel));
            let mut slot = (hash >> (u32::BITS - SLOT_BITS)) as usize;
            while self.slots[slot] != 0 && self.slots[slot] >> WIDEST_CODE != string {
                slot = (slot + 1) % SLOTS;
            }
            let longer = |code: u32| Known { code, hash, length: known.length + 1 };
            if self.slots[slot] == 0 {
                self.slots[slot] = string << WIDEST_CODE | next_code;
                if known.code == run.code && pixel == first {
                    self.runs[usize::from(first)] = longer(next_code);
                }
                break;
            }
            known = longer(self.slots[slot] % CODES);
        }
        known
    }
}

/// Codes packed into bytes, low bits first.
struct Codes {
    bytes: Vec<u8>,
    waiting: u64,
    /// How many bits are waiting, and how many a code has.
    bits: u32,
    width: u32,
}

impl Codes {
    #[inline]
    fn push(&mut self, code: u32) {
        self.waiting |= u64::from(code) << self.bits;
        self.bits += self.width;
        if self.bits >= u32::BITS {
            self.bytes.extend((self.waiting as u32).to_le_bytes());
            (self.waiting, self.bits) = (self.waiting >> u32::BITS, self.bits - u32::BITS);
        }
    }

    /// A decoder widens its codes as soon as its table could hold one that is too wide.
    #[inline]
    fn widen_for(&mut self, code: u32) {
        self.width = (self.width + (code >> self.width)).min(WIDEST_CODE);
    }

    fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(&self.waiting.to_le_bytes()[..self.bits.div_ceil(8) as usize]);
        self.bytes
    }
}

#[cfg(test)]
mod tests {
    fn decoded(data: Vec<u8>, [width, height]: [u16; 2]) -> Vec<u8> {
        let frame = gif::Frame { width, height, buffer: data.into(), ..gif::Frame::default() };
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[0; 768]).unwrap();
        encoder.write_lzw_pre_encoded_frame(&frame).unwrap();
        let file = encoder.into_inner().unwrap();
        let mut decoder = gif::Decoder::new(&file[..]).unwrap();
        let pixels = decoder.read_next_frame().unwrap().unwrap().buffer.to_vec();
        assert!(decoder.read_next_frame().unwrap().is_none());
        pixels
    }

    /// The lengths end on each side of every widening of the codes, and of a full table.
    #[test]
    fn a_decoder_gets_the_pixels_back_from_as_few_bytes_as_the_gif_crate_makes() {
        let mut state = 1u32;
        for (colours, run) in [(1, 1), (2, 1), (4, 7), (5, 1), (16, 2), (128, 300), (256, 1)] {
            let widths = (1..300).chain(750..800).chain(1780..1850).chain(3800..4000);
            for size in widths.map(|width| [width, 1]).chain([[720, 480]]) {
                let mut pixels = vec![(colours - 1) as u8; size.map(usize::from).iter().product()];
                for same in pixels[1..].chunks_mut(run) {
                    state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                    same.fill(((state >> 16) as usize % colours) as u8);
                }
                let mut theirs = gif::Frame { buffer: (&pixels).into(), ..gif::Frame::default() };
                theirs.make_lzw_pre_encoded();
                let ours = super::compress(&pixels, colours);
                // Until the table fills, the method leaves no choice.
                assert!(pixels.len() > 3000 || ours == *theirs.buffer, "{size:?}, {colours}");
                assert!(ours.len() <= theirs.buffer.len() * 101 / 100 + 1);
                assert!(decoded(ours, size) == pixels, "{size:?} in {colours} colours");
            }
        }
    }
}
