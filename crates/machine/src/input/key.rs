//! The keys of a US 101-key keyboard: their names, scan codes and characters.

use std::fmt;
use std::str::FromStr;

/// A key, as its code in scan code set 1.
///
/// ```
/// use retrace_machine::input::{Key, Modifiers};
///
/// let key: Key = "enter".parse()?;
/// assert_eq!(key, Key::ENTER);
/// assert_eq!(key.bios_word(Modifiers::default()), Some(0x1C0D));
/// # Ok::<(), retrace_machine::input::UnknownKey>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(u16);

/// The shift keys and locks that decide what a key types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    /// Either Shift is down.
    pub shift: bool,
    /// Either Ctrl is down.
    pub ctrl: bool,
    /// Either Alt is down.
    pub alt: bool,
    /// Caps Lock is on.
    pub caps_lock: bool,
    /// Num Lock is on.
    pub num_lock: bool,
}

/// A name that no key has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "no key is called `{0}`; use a letter, a digit or a name such as Enter, Esc, Space, Left or F1"
)]
pub struct UnknownKey(pub String);

/// What is printed on a key.
struct Cap {
    key: Key,
    name: &'static str,
    plain: u8,
    shifted: u8,
}

macro_rules! keys {
    ($($constant:ident = $code:literal, $name:literal, $plain:literal, $shifted:literal;)*) => {
        impl Key {
            $(#[doc = concat!("The key named `", $name, "`.")]
            pub const $constant: Key = Key($code);)*
        }

        const CAPS: &[Cap] =
            &[$(Cap { key: Key::$constant, name: $name, plain: $plain, shifted: $shifted }),*];
    };
}

keys! {
    ESCAPE = 0x01, "Escape", 27, 27;
    DIGIT_1 = 0x02, "1", b'1', b'!';
    DIGIT_2 = 0x03, "2", b'2', b'@';
    DIGIT_3 = 0x04, "3", b'3', b'#';
    DIGIT_4 = 0x05, "4", b'4', b'$';
    DIGIT_5 = 0x06, "5", b'5', b'%';
    DIGIT_6 = 0x07, "6", b'6', b'^';
    DIGIT_7 = 0x08, "7", b'7', b'&';
    DIGIT_8 = 0x09, "8", b'8', b'*';
    DIGIT_9 = 0x0A, "9", b'9', b'(';
    DIGIT_0 = 0x0B, "0", b'0', b')';
    MINUS = 0x0C, "Minus", b'-', b'_';
    EQUALS = 0x0D, "Equals", b'=', b'+';
    BACKSPACE = 0x0E, "Backspace", 8, 8;
    TAB = 0x0F, "Tab", 9, 0;
    Q = 0x10, "Q", b'q', b'Q';
    W = 0x11, "W", b'w', b'W';
    E = 0x12, "E", b'e', b'E';
    R = 0x13, "R", b'r', b'R';
    T = 0x14, "T", b't', b'T';
    Y = 0x15, "Y", b'y', b'Y';
    U = 0x16, "U", b'u', b'U';
    I = 0x17, "I", b'i', b'I';
    O = 0x18, "O", b'o', b'O';
    P = 0x19, "P", b'p', b'P';
    LEFT_BRACKET = 0x1A, "LeftBracket", b'[', b'{';
    RIGHT_BRACKET = 0x1B, "RightBracket", b']', b'}';
    ENTER = 0x1C, "Enter", 13, 13;
    CTRL = 0x1D, "Ctrl", 0, 0;
    A = 0x1E, "A", b'a', b'A';
    S = 0x1F, "S", b's', b'S';
    D = 0x20, "D", b'd', b'D';
    F = 0x21, "F", b'f', b'F';
    G = 0x22, "G", b'g', b'G';
    H = 0x23, "H", b'h', b'H';
    J = 0x24, "J", b'j', b'J';
    K = 0x25, "K", b'k', b'K';
    L = 0x26, "L", b'l', b'L';
    SEMICOLON = 0x27, "Semicolon", b';', b':';
    QUOTE = 0x28, "Quote", b'\'', b'"';
    BACKQUOTE = 0x29, "Backquote", b'`', b'~';
    SHIFT = 0x2A, "Shift", 0, 0;
    BACKSLASH = 0x2B, "Backslash", b'\\', b'|';
    Z = 0x2C, "Z", b'z', b'Z';
    X = 0x2D, "X", b'x', b'X';
    C = 0x2E, "C", b'c', b'C';
    V = 0x2F, "V", b'v', b'V';
    B = 0x30, "B", b'b', b'B';
    N = 0x31, "N", b'n', b'N';
    M = 0x32, "M", b'm', b'M';
    COMMA = 0x33, "Comma", b',', b'<';
    PERIOD = 0x34, "Period", b'.', b'>';
    SLASH = 0x35, "Slash", b'/', b'?';
    RIGHT_SHIFT = 0x36, "RightShift", 0, 0;
    PAD_STAR = 0x37, "PadStar", b'*', b'*';
    ALT = 0x38, "Alt", 0, 0;
    SPACE = 0x39, "Space", b' ', b' ';
    CAPS_LOCK = 0x3A, "CapsLock", 0, 0;
    F1 = 0x3B, "F1", 0, 0;
    F2 = 0x3C, "F2", 0, 0;
    F3 = 0x3D, "F3", 0, 0;
    F4 = 0x3E, "F4", 0, 0;
    F5 = 0x3F, "F5", 0, 0;
    F6 = 0x40, "F6", 0, 0;
    F7 = 0x41, "F7", 0, 0;
    F8 = 0x42, "F8", 0, 0;
    F9 = 0x43, "F9", 0, 0;
    F10 = 0x44, "F10", 0, 0;
    NUM_LOCK = 0x45, "NumLock", 0, 0;
    SCROLL_LOCK = 0x46, "ScrollLock", 0, 0;
    PAD_7 = 0x47, "Pad7", 0, b'7';
    PAD_8 = 0x48, "Pad8", 0, b'8';
    PAD_9 = 0x49, "Pad9", 0, b'9';
    PAD_MINUS = 0x4A, "PadMinus", b'-', b'-';
    PAD_4 = 0x4B, "Pad4", 0, b'4';
    PAD_5 = 0x4C, "Pad5", 0, b'5';
    PAD_6 = 0x4D, "Pad6", 0, b'6';
    PAD_PLUS = 0x4E, "PadPlus", b'+', b'+';
    PAD_1 = 0x4F, "Pad1", 0, b'1';
    PAD_2 = 0x50, "Pad2", 0, b'2';
    PAD_3 = 0x51, "Pad3", 0, b'3';
    PAD_0 = 0x52, "Pad0", 0, b'0';
    PAD_PERIOD = 0x53, "PadPeriod", 0, b'.';
    F11 = 0x57, "F11", 0, 0;
    F12 = 0x58, "F12", 0, 0;
    PAD_ENTER = 0xE01C, "PadEnter", 13, 13;
    RIGHT_CTRL = 0xE01D, "RightCtrl", 0, 0;
    PAD_SLASH = 0xE035, "PadSlash", b'/', b'/';
    RIGHT_ALT = 0xE038, "RightAlt", 0, 0;
    HOME = 0xE047, "Home", 0, 0;
    UP = 0xE048, "Up", 0, 0;
    PAGE_UP = 0xE049, "PageUp", 0, 0;
    LEFT = 0xE04B, "Left", 0, 0;
    RIGHT = 0xE04D, "Right", 0, 0;
    END = 0xE04F, "End", 0, 0;
    DOWN = 0xE050, "Down", 0, 0;
    PAGE_DOWN = 0xE051, "PageDown", 0, 0;
    INSERT = 0xE052, "Insert", 0, 0;
    DELETE = 0xE053, "Delete", 0, 0;
}

const ALIASES: &[(&str, Key)] = &[
    ("Esc", Key::ESCAPE),
    ("Return", Key::ENTER),
    ("Control", Key::CTRL),
    ("LeftCtrl", Key::CTRL),
    ("LeftShift", Key::SHIFT),
    ("LeftAlt", Key::ALT),
    ("Plus", Key::PAD_PLUS),
    ("PgUp", Key::PAGE_UP),
    ("PgDn", Key::PAGE_DOWN),
    ("Ins", Key::INSERT),
    ("Del", Key::DELETE),
];

impl Key {
    /// The byte that comes before the code of an extended key.
    pub const PREFIX: u8 = 0xE0;
    /// The bit that turns a key's code into the code of its release.
    pub const RELEASE: u8 = 0x80;

    /// The key that sends `code`, after [`Key::PREFIX`] if it is `extended`.
    pub const fn new(code: u8, extended: bool) -> Key {
        Key(u16::from_le_bytes([code & !Key::RELEASE, if extended { Key::PREFIX } else { 0 }]))
    }

    /// The byte that the key sends when it goes down.
    pub const fn code(self) -> u8 {
        self.0 as u8
    }

    /// Whether [`Key::PREFIX`] comes before the code.
    pub const fn is_extended(self) -> bool {
        self.0 > 0xFF
    }

    /// Every key that has a name.
    pub fn all() -> impl Iterator<Item = Key> {
        CAPS.iter().map(|cap| cap.key)
    }

    fn cap(self) -> Option<&'static Cap> {
        CAPS.iter().find(|cap| cap.key == self)
    }

    /// What INT 16h reports for the key: a scan code in the high byte and a character, or 0, in
    /// the low. Shift keys and locks report nothing.
    pub fn bios_word(self, held: Modifiers) -> Option<u16> {
        let cap = self.cap()?;
        let code = self.code();
        let by_shift = |[plain, shift, ctrl, alt]: [u8; 4]| match held {
            Modifiers { alt: true, .. } => alt,
            Modifiers { ctrl: true, .. } => ctrl,
            Modifiers { shift: true, .. } => shift,
            _ => plain,
        };
        let on_pad = (Key::PAD_7.0..=Key::PAD_PERIOD.0).contains(&u16::from(code));
        let (scan, character) = match code {
            0x3B..=0x44 => (code + by_shift([0, 0x19, 0x23, 0x2D]), 0), // F1 to F10
            0x57..=0x58 => (code + by_shift([0x2E, 0x30, 0x32, 0x34]), 0), // F11 and F12
            _ if cap.shifted == 0 && cap.plain == 0 && !on_pad => return None,
            0x02..=0x0D if held.alt => (code + 0x76, 0), // The row of digits
            _ if held.alt && self != Key::SPACE => (code, 0),
            _ if held.ctrl && on_pad => (CTRL_PAD[usize::from(code - Key::PAD_7.code())], 0),
            _ if held.ctrl => (code, cap.control_character()?),
            _ => {
                let locked = if on_pad {
                    held.num_lock
                } else {
                    held.caps_lock && cap.plain.is_ascii_lowercase()
                };
                (code, if held.shift != locked { cap.shifted } else { cap.plain })
            }
        };
        Some(u16::from_le_bytes([character, scan]))
    }
}

/// The codes that the BIOS invents for Ctrl with each key from `PAD_7` to `PAD_PERIOD`.
const CTRL_PAD: [u8; 13] =
    [0x77, 0x8D, 0x84, 0x8E, 0x73, 0x8F, 0x74, 0x90, 0x75, 0x91, 0x76, 0x92, 0x93];

impl Cap {
    fn control_character(&self) -> Option<u8> {
        match (self.plain, self.shifted) {
            (character @ b'['..=b']', _) | (_, character @ b'@'..=b'_') => Some(character & 0x1F),
            (b'\r', _) => Some(b'\n'),
            (8, _) => Some(0x7F),
            (character @ (27 | b' '), _) => Some(character),
            _ => None,
        }
    }
}

impl FromStr for Key {
    type Err = UnknownKey;

    /// Takes a key's name in any letter case, or the character that it types without Shift.
    fn from_str(name: &str) -> Result<Key, UnknownKey> {
        let names = CAPS.iter().map(|cap| (cap.name, cap.key)).chain(ALIASES.iter().copied());
        let squeezed = name.replace(['_', '-'], "");
        let mut named = names.filter(|(known, _)| known.eq_ignore_ascii_case(&squeezed));
        let typed = || CAPS.iter().find(|cap| cap.plain != 0 && name.as_bytes() == [cap.plain]);
        (named.next().map(|(_, key)| key))
            .or_else(|| typed().map(|cap| cap.key))
            .ok_or_else(|| UnknownKey(name.to_owned()))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cap() {
            Some(cap) => f.pad(cap.name),
            None => write!(f, "key {:02X}h", self.0),
        }
    }
}
