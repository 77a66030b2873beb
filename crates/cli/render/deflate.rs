//! A PNG's image data. The `png` crate would try five filters on every row of the whole picture;
//! for the card's doubled rows and dots the best is known.

use std::io;

use bytemuck::Pod;

use super::rows::Rows;

/// The filter that stores each byte less [`paeth`]'s guess at it.
const PAETH: u8 = 4;

/// Filters and compresses a picture, each of whose pixels the file is to hold as `stored` has it.
pub(super) fn deflate<T: Copy + PartialEq, P: Pod>(
    rows: &Rows<T>,
    stored: impl Fn(T) -> P,
) -> Vec<u8> {
    let ([width, _], step) = (rows.size(), size_of::<P>());
    // The first pixel of each stays 0, and stands left of the row.
    let [mut this, mut above] = [(); 2].map(|()| vec![P::zeroed(); 1 + width]);
    let repeated = [vec![PAETH], vec![0; width * step]].concat();
    let mut fresh = repeated.clone();
    let mut compress = || -> io::Result<Vec<u8>> {
        let mut stream = fdeflate::Compressor::new(Vec::new())?;
        for (row, count) in rows.runs() {
            std::mem::swap(&mut this, &mut above);
            this[1..].iter_mut().zip(row).for_each(|(to, &from)| *to = stored(from));
            let [this, above]: [&[u8]; 2] = [&this, &above].map(|row| bytemuck::cast_slice(row));
            let guesses = this.iter().zip(&above[step..]).zip(above);
            for ((to, byte), ((&left, &up), &corner)) in
                fresh[1..].iter_mut().zip(&this[step..]).zip(guesses)
            {
                *to = byte.wrapping_sub(paeth(left, up, corner));
            }
            stream.write_data(&fresh)?;
            (1..count).try_for_each(|_| stream.write_data(&repeated))?;
        }
        stream.finish()
    };
    compress().expect("writing to memory cannot fail")
}

/// Of three neighbours, the first that is nearest to `left + up - corner`.
#[inline]
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let (from_left, from_up) = (up.abs_diff(corner), left.abs_diff(corner));
    let same_way = (left < corner) == (up < corner);
    let from_corner = if same_way { u8::MAX } else { from_left.abs_diff(from_up) };
    let other = if from_up <= from_corner { up } else { corner };
    if from_left <= from_up.min(from_corner) { left } else { other }
}
