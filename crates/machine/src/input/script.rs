//! Input planned ahead by frame number, as `--keys` and `--mouse` give it.

use super::{Button, Input, Key, UnknownKey};

/// The screen on which a script gives the pointer's place, whatever the video mode.
const GRID: [u16; 2] = [320, 200];

/// Keys and mouse movements, each at a frame or over a range of frames.
///
/// ```
/// use retrace_machine::input::{Input, InputScript, Key};
///
/// let script = InputScript::keys("30:Enter,60-90:Right")?;
/// assert!(script.at(60).eq([Input::KeyDown(Key::RIGHT)]));
/// assert!(script.at(91).eq([Input::KeyUp(Key::RIGHT)]));
/// # Ok::<(), retrace_machine::input::InputScriptError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InputScript {
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Entry {
    first: u64,
    last: u64,
    action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Hold { down: Input, up: Input },
    Roll { dx: i16, dy: i16 },
    Glide { from: [u16; 2], to: [u16; 2] },
}

/// Why a list of keys or mouse actions could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InputScriptError {
    /// An entry does not start with a frame or a range of frames.
    #[error(
        "`{0}` does not say when; start it with a frame, as in `30:`, or a range, as in `60-90:`"
    )]
    When(String),
    /// A range ends before it starts.
    #[error("`{0}` ends before it starts; put the earlier frame first")]
    Backwards(String),
    /// A key's name is unknown.
    #[error(transparent)]
    Key(#[from] UnknownKey),
    /// A mouse action is unknown.
    #[error(
        "`{0}` is not a mouse action; use Left, Right or Middle, a place from 0x0 to 319x199, or a \
         movement with signs such as +8x-2"
    )]
    Mouse(String),
}

impl InputScript {
    /// Reads a list such as `30:Enter,60-90:Right,100:Ctrl+C`. A key is down from the start of
    /// its first frame to the end of its last.
    pub fn keys(list: &str) -> Result<InputScript, InputScriptError> {
        let mut entries = Vec::new();
        for item in items(list) {
            let (first, last, chord) = item?;
            let keys = match chord.parse() {
                Ok(key) => vec![key],
                Err(_) => chord
                    .split('+')
                    .map(|name| name.trim().parse())
                    .collect::<Result<Vec<Key>, _>>()?,
            };
            entries.extend(keys.into_iter().map(|key| {
                let action = Action::Hold { down: Input::KeyDown(key), up: Input::KeyUp(key) };
                Entry { first, last, action }
            }));
        }
        Ok(InputScript { entries })
    }

    /// Reads a list such as `10:160x100,20-50:Left,20-50:300x20,60-70:+8x-2`: buttons, places on
    /// a 320x200 grid (reached gradually over a range), and movements in mickeys a frame.
    pub fn mouse(list: &str) -> Result<InputScript, InputScriptError> {
        let mut items = items(list).collect::<Result<Vec<_>, _>>()?;
        items.sort_by_key(|&(first, ..)| first);
        let mut pointer = [u16::MAX / 2; 2];
        let entries = items.into_iter().map(|(first, last, text)| {
            let action = mouse_action(&text.to_ascii_lowercase(), &mut pointer)
                .ok_or_else(|| InputScriptError::Mouse(text.to_owned()))?;
            Ok(Entry { first, last, action })
        });
        Ok(InputScript { entries: entries.collect::<Result<_, InputScriptError>>()? })
    }

    /// What happens at the start of `frame`. Releases come first, so that a key can be pressed in
    /// two frames running.
    pub fn at(&self, frame: u64) -> impl Iterator<Item = Input> {
        let releases = self.entries.iter().rev().filter_map(move |entry| entry.release(frame));
        releases.chain(self.entries.iter().filter_map(move |entry| entry.act(frame)))
    }
}

impl FromIterator<InputScript> for InputScript {
    /// Plays several scripts together.
    fn from_iter<I: IntoIterator<Item = InputScript>>(scripts: I) -> InputScript {
        InputScript { entries: scripts.into_iter().flat_map(|script| script.entries).collect() }
    }
}

impl Entry {
    fn release(&self, frame: u64) -> Option<Input> {
        match self.action {
            Action::Hold { up, .. } if frame == self.last + 1 => Some(up),
            _ => None,
        }
    }

    fn act(&self, frame: u64) -> Option<Input> {
        if !(self.first..=self.last).contains(&frame) {
            return None;
        }
        match self.action {
            Action::Hold { down, .. } => (frame == self.first).then_some(down),
            Action::Roll { dx, dy } => Some(Input::MouseMove { dx, dy }),
            Action::Glide { from, to } => {
                let (gone, left) = (frame - self.first + 1, self.last - frame);
                let [x, y] = [0, 1].map(|axis| {
                    let weighted = u64::from(from[axis]) * left + u64::from(to[axis]) * gone;
                    (weighted / (gone + left)) as u16
                });
                Some(Input::MouseTo { x, y })
            }
        }
    }
}

/// Each entry's first frame, last frame and action.
fn items(list: &str) -> impl Iterator<Item = Result<(u64, u64, &str), InputScriptError>> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty()).map(|item| {
        let unclear = || InputScriptError::When(item.to_owned());
        let frame = |text: &str| text.trim().parse::<u32>().map(u64::from).map_err(|_| unclear());
        let (when, action) = item.split_once(':').ok_or_else(unclear)?;
        let (first, last) = when.split_once('-').unwrap_or((when, when));
        let (first, last) = (frame(first)?, frame(last)?);
        if last < first {
            return Err(InputScriptError::Backwards(item.to_owned()));
        }
        Ok((first, last, action.trim()))
    })
}

fn mouse_action(text: &str, pointer: &mut [u16; 2]) -> Option<Action> {
    let button = match text {
        "left" => Button::Left,
        "right" => Button::Right,
        "middle" => Button::Middle,
        _ => {
            let (x, y) = text.split_once('x')?;
            if text.contains(['+', '-']) {
                return Some(Action::Roll { dx: x.parse().ok()?, dy: y.parse().ok()? });
            }
            let to = [fraction(x, GRID[0])?, fraction(y, GRID[1])?];
            return Some(Action::Glide { from: std::mem::replace(pointer, to), to });
        }
    };
    Some(Action::Hold { down: Input::ButtonDown(button), up: Input::ButtonUp(button) })
}

/// Where the pixel numbered `text` starts, in 65536ths of `size`.
fn fraction(text: &str, size: u16) -> Option<u16> {
    let pixel: u16 = text.parse().ok()?;
    u16::try_from((u32::from(pixel) << 16).div_ceil(u32::from(size))).ok()
}
