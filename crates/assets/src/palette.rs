//! Palettes, and the files that hold one: raw triples, Photoshop's ACT, JASC and GIMP.

use crate::{Error, Picture, Result, text};

/// Up to 256 colours, each red, green and blue from 0 to 255.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Palette(Vec<[u8; 3]>);

const MAX_COLOURS: usize = 256;
const RAW_BYTES: usize = 3 * MAX_COLOURS;
/// A text palette says what it is within this many bytes.
const SIGNATURE_BYTES: usize = 4096;

/// Takes the first 256 colours.
impl FromIterator<[u8; 3]> for Palette {
    fn from_iter<I: IntoIterator<Item = [u8; 3]>>(colours: I) -> Self {
        Self(colours.into_iter().take(MAX_COLOURS).collect())
    }
}

impl Palette {
    /// Reads a palette file, or the palette of a picture, telling the format from the contents.
    ///
    /// Raw triples with no value over 63 are taken as the DAC's six-bit levels.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        // Only the start is decoded until it is known to be text: it may be a large picture.
        let start = text::decode(&bytes[..bytes.len().min(SIGNATURE_BYTES)]).to_ascii_lowercase();
        match filled_lines(&start).next() {
            Some((_, "jasc-pal")) => read_jasc(filled_lines(&text::decode(bytes)).skip(1)),
            Some((_, "gimp palette")) => {
                let text = text::decode(bytes);
                read_colours(filled_lines(&text).skip(1).filter(|(_, line)| !is_gimp_note(line)))
            }
            // Raw triples have no signature, and may begin like a picture by chance.
            _ if Picture::recognises(bytes) => Picture::decode(bytes)
                .map(|picture| picture.palette)
                .or_else(|error| read_raw(bytes).map_err(|_| error)),
            _ => read_raw(bytes),
        }
    }

    /// The colours in order.
    pub fn colours(&self) -> &[[u8; 3]] {
        &self.0
    }

    /// One colour; black past the end.
    pub fn colour(&self, index: u8) -> [u8; 3] {
        self.0.get(usize::from(index)).copied().unwrap_or_default()
    }

    /// All 256 entries as the DAC takes them, from 0 to 63.
    pub fn to_dac(&self) -> [[u8; 3]; 256] {
        std::array::from_fn(|index| self.colour(index as u8).map(|level| level >> 2))
    }

    pub(crate) fn from_triples(bytes: &[u8]) -> Self {
        bytes.as_chunks().0.iter().copied().collect()
    }

    /// An even ramp from black to white.
    pub(crate) fn greys(count: usize) -> Self {
        (0..count).map(|step| [(step * 255 / (count - 1)) as u8; 3]).collect()
    }
}

fn read_raw(bytes: &[u8]) -> Result<Palette> {
    let is_text = || bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    match bytes.split_at_checked(RAW_BYTES) {
        // ACT ends with a count of colours and a transparent index.
        Some((triples, &[high, low, _, _])) if matches!((high, low), (0, 1..) | (1, 0)) => {
            Ok(Palette::from_triples(&triples[..3 * usize::from(u16::from_be_bytes([high, low]))]))
        }
        _ if bytes.len() > RAW_BYTES || !bytes.len().is_multiple_of(3) || is_text() => {
            let expected = "a JASC, GIMP or ACT palette, up to 768 bytes of raw RGB, or a picture";
            Err(Error::Unrecognised { expected })
        }
        _ if bytes.iter().all(|&level| level < 64) => {
            let levels: Vec<u8> = bytes.iter().map(|level| level << 2 | level >> 4).collect();
            Ok(Palette::from_triples(&levels))
        }
        _ => Ok(Palette::from_triples(bytes)),
    }
}

fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text::lines(text).filter(|(_, line)| !line.is_empty())
}

fn is_gimp_note(line: &str) -> bool {
    let is_field = |(key, _): (&str, &str)| key.trim().chars().all(char::is_alphabetic);
    line.starts_with('#') || line.split_once(':').is_some_and(is_field)
}

fn read_jasc<'a>(mut lines: impl Iterator<Item = (usize, &'a str)>) -> Result<Palette> {
    let format = "JASC palette";
    // The count follows a version number.
    let (line, count) = lines.nth(1).ok_or(Error::Truncated { format, part: "header" })?;
    let Ok(count) = count.parse::<usize>() else {
        let problem = "expected the number of colours, alone on the line after 0100".to_owned();
        return Err(Error::Line { line, problem });
    };
    let palette = read_colours(lines)?;
    let found = palette.0.len();
    if found != count {
        let problem = format!("{count} colours are promised but {found} follow; make them agree");
        return Err(Error::Line { line, problem });
    }
    Ok(palette)
}

fn read_colours<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<Palette> {
    let mut colours = Vec::new();
    for (line, text) in lines {
        let colour = read_colour(text).map_err(|problem| Error::Line { line, problem })?;
        if colours.len() == MAX_COLOURS {
            let problem = format!("a VGA has {MAX_COLOURS} colours; delete this and later ones");
            return Err(Error::Line { line, problem });
        }
        colours.push(colour);
    }
    if colours.is_empty() {
        return Err(Error::Empty { format: "palette", lacks: "colours" });
    }
    Ok(Palette(colours))
}

/// Three levels. An alpha value or a name may follow.
fn read_colour(line: &str) -> std::result::Result<[u8; 3], String> {
    let separates = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let mut words = line.split(separates).filter(|word| !word.is_empty());
    let mut level = |name: &str| {
        let word = words.next().ok_or(format!("{name} is missing; write red, green and blue"))?;
        word.parse().map_err(|_| format!("{name} is `{word:.20}`; use a number from 0 to 255"))
    };
    Ok([level("red")?, level("green")?, level("blue")?])
}
