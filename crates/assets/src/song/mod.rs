//! ProTracker modules and their relatives, played by `xmrsplayer`.

mod player;
mod tuning;

use std::fmt;
use std::sync::Arc;

use xmrs::prelude::{CellNote, Module};
use xmrs::tracker::import::amiga::amiga_module::AmigaModule;
use xmrs::tracker::import::raw::{PatternSlot, RawModule};

pub use player::Player;

use crate::{Error, Result};

/// The most channels in a song.
pub const MAX_SONG_CHANNELS: usize = 32;
/// The most rows in a song with its loops written out, times its channels.
pub const MAX_SONG_CELLS: usize = 1 << 20;

/// No song can use more of a file: its patterns and its 31 samples come to less than 8 MB.
const MOST_BYTES: usize = 8 << 20;

const FORMAT: &str = "MOD";
/// Where a module of 31 samples names its kind.
const TAG: std::ops::Range<usize> = 1080..1084;

/// A MOD file: samples, patterns of notes, and the order in which to play them.
///
/// ```
/// // A header, and one empty pattern to play.
/// let mut file = vec![0; 1084 + 1024];
/// file[950] = 1;
/// file[1080..1084].copy_from_slice(b"M.K.");
///
/// let song = retrace_assets::Song::decode(&file)?;
/// let mut player = song.play(44_100);
/// let second: Vec<[i16; 2]> = player.by_ref().take(44_100).collect();
/// assert_eq!((song.channels(), second[0], player.position().row), (4, [0, 0], 8));
/// # Ok::<(), retrace_assets::Error>(())
/// ```
pub struct Song {
    /// The file as written, for showing.
    score: AmigaModule,
    /// The same, arranged for playing.
    module: Arc<Module>,
}

/// What one channel is told on one row of a pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// The note to start.
    pub note: Option<Note>,
    /// The sample to use, from 1.
    pub sample: Option<u8>,
    /// The command digit and its two-digit argument; 0 for none.
    pub effect: u16,
}

/// Semitones above the lowest C. It displays as in a tracker: `C#2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Note(pub u8);

/// A place in a song.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// The entry in the list of patterns to play.
    pub order: usize,
    /// The pattern that the entry names.
    pub pattern: usize,
    /// The row in it, from 0 to 63.
    pub row: usize,
}

impl Song {
    /// Reads a module of 15 or 31 samples. Missing sample data at the end plays as silence.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let score = AmigaModule::load(&tidied(bytes)).map_err(|_| explain(bytes))?;
        let channels = score.raw_channel_count();
        if channels > MAX_SONG_CHANNELS {
            return Err(Error::TooLarge {
                found: format!("a song of {channels} channels"),
                limit: MAX_SONG_CHANNELS.to_string(),
            });
        }
        let rows = score.raw_orders().iter().map(|&pattern| rows_played(&score, pattern.into()));
        if rows.fold(0, usize::saturating_add).saturating_mul(channels) > MAX_SONG_CELLS {
            return Err(Error::TooLarge {
                found: "this song, with its pattern loops (E6x) written out,".into(),
                limit: format!("{} rows", MAX_SONG_CELLS / channels),
            });
        }
        let mut module = score.to_module();
        tuning::as_protracker(&mut module);
        Ok(Self { module: module.into(), score })
    }

    /// The name that its author gave it.
    pub fn title(&self) -> &str {
        self.score.raw_title()
    }

    /// How many notes it can sound at once.
    pub fn channels(&self) -> usize {
        self.row(0, 0).count()
    }

    /// The patterns to play, in order.
    pub fn orders(&self) -> &[u8] {
        self.score.raw_orders()
    }

    /// A cell for each channel; none if there is no such row.
    pub fn row(&self, pattern: usize, row: usize) -> impl Iterator<Item = Cell> {
        let slots = self.score.raw_pattern(pattern).and_then(|rows| rows.get(row));
        slots.into_iter().flatten().map(cell)
    }

    /// Starts the song, at `rate` samples a second and a PAL Amiga's pitch.
    pub fn play(&self, rate: u32) -> Player {
        Player::new(self.module.clone(), self.channels(), rate)
    }
}

/// At most how many rows a pattern lasts. The importer writes loops out, and nested ones multiply.
fn rows_played(score: &AmigaModule, pattern: usize) -> usize {
    const LOOP: u16 = 0xE60;
    let rows = score.raw_pattern(pattern).unwrap_or_default();
    let (mut starts, mut times) = ([0; MAX_SONG_CHANNELS], vec![1usize; rows.len()]);
    for (row, slots) in rows.iter().enumerate() {
        // Loops that end on one row run together.
        let (mut first, mut repeats) = (row, 0);
        for (start, slot) in starts.iter_mut().zip(slots) {
            match cell(slot).effect.checked_sub(LOOP) {
                Some(0) => *start = row,
                Some(count @ 1..16) => (first, repeats) = (first.min(*start), repeats.max(count)),
                _ => {}
            }
        }
        times[first..=row].iter_mut().for_each(|n| *n = n.saturating_mul(usize::from(repeats) + 1));
    }
    times.into_iter().fold(0, usize::saturating_add)
}

/// The file as the importer needs it. That refuses an untagged module with control codes in its
/// names, as old ones have; knows no `1CHN`, `3CHN` or `4CHN`; and gives `CD61` four channels.
fn tidied(bytes: &[u8]) -> Vec<u8> {
    const TITLE_BYTES: usize = 20;
    const SAMPLE_HEADER_BYTES: usize = 30;
    const NAME_BYTES: usize = 22;
    let mut clean = bytes[..bytes.len().min(MOST_BYTES)].to_vec();
    for (at, byte) in clean.iter_mut().enumerate().take(TITLE_BYTES + 15 * SAMPLE_HEADER_BYTES) {
        let in_name = at < TITLE_BYTES || (at - TITLE_BYTES) % SAMPLE_HEADER_BYTES < NAME_BYTES;
        if in_name && *byte != 0 && byte.is_ascii_control() {
            *byte = b' ';
        }
    }
    if let Some(&[count @ b'1'..=b'9', b'C', b'H', b'N'] | &[b'C', b'D', count @ b'6', b'1']) =
        clean.get(TAG)
    {
        clean[TAG].copy_from_slice(&[b'0', count, b'C', b'H']);
    }
    clean
}

/// The importer gives one answer for every fault, so the header is consulted for a better one.
fn explain(bytes: &[u8]) -> Error {
    const LENGTH: usize = 950;
    let tagged = matches!(
        bytes.get(TAG),
        Some(
            [b'M', _, b'K', _] | [b'F', b'L', b'T', _] | [_, b'C', b'H', b'N'] | [_, _, b'C', b'H']
        )
    );
    if !tagged {
        return Error::Unrecognised { expected: "a ProTracker module (XM, S3M and IT are not)" };
    }
    let orders = &bytes[LENGTH + 2..TAG.start];
    if !(1..=128).contains(&bytes[LENGTH]) || orders.iter().any(|&pattern| pattern >= 128) {
        return Error::damaged(FORMAT, "its list of patterns is out of range");
    }
    Error::Truncated { format: FORMAT, part: "patterns" }
}

fn cell(slot: &PatternSlot) -> Cell {
    Cell {
        note: match slot.note {
            CellNote::Play(pitch) => Some(Note(pitch as u8)),
            _ => None,
        },
        sample: slot.instrument.map(|index| index as u8 + 1),
        effect: u16::from_be_bytes([slot.effect_type, slot.effect_parameter]),
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; 12] =
            ["C-", "C#", "D-", "D#", "E-", "F-", "F#", "G-", "G#", "A-", "A#", "B-"];
        // ProTracker's octave 1 begins at period 856, three octaves up the importer's scale.
        write!(f, "{}{}", NAMES[usize::from(self.0 % 12)], (self.0 / 12).saturating_sub(2))
    }
}
