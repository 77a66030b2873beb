//! The mouse, as an INT 33h driver sees it. Programs ask the driver, never the serial port.

use crate::input::Button;

/// A mouse driver's state. The default is the state after a reset, on a 640x200 screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mouse {
    /// Across.
    pub x: Axis,
    /// Down.
    pub y: Axis,
    /// The buttons that are down: bit 0 left, bit 1 right, bit 2 middle.
    pub buttons: u8,
    /// The presses of each button, indexed by [`Button`].
    pub presses: [Clicks; 3],
    /// The releases of each button, likewise.
    pub releases: [Clicks; 3],
    /// The events that raise [`MOUSE_IRQ`](super::MOUSE_IRQ), as INT 33h function 0Ch numbers
    /// them: bit 0 movement, then a press and a release for each button.
    pub event_mask: u16,
    events: u16,
}

/// The pointer along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    position: i16,
    min: i16,
    max: i16,
    mickeys_per_8_pixels: i32,
    /// Movement too small to have moved the pointer yet, in eighths of a mickey.
    remainder: i32,
    mickeys: i16,
}

/// How often a button was pressed, or released, since the guest last asked, and where it last was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clicks {
    /// How many times.
    pub count: u16,
    /// Where across.
    pub x: i16,
    /// Where down.
    pub y: i16,
}

const MOVED: u16 = 1;

impl Default for Mouse {
    fn default() -> Mouse {
        Mouse::new(640, 200)
    }
}

impl Mouse {
    /// A driver just reset, with its pointer in the middle of a screen of this size.
    pub fn new(width: i16, height: i16) -> Mouse {
        Mouse {
            x: Axis::new(width, 8),
            y: Axis::new(height, 16),
            buttons: 0,
            presses: Default::default(),
            releases: Default::default(),
            event_mask: 0,
            events: 0,
        }
    }

    /// Whether `button` is down.
    pub fn is_down(&self, button: Button) -> bool {
        self.buttons >> button as u8 & 1 != 0
    }

    /// The events in [`Mouse::event_mask`] that have happened since the last call.
    pub fn take_events(&mut self) -> u16 {
        std::mem::take(&mut self.events)
    }

    pub(super) fn wants_interrupt(&self) -> bool {
        self.events != 0
    }

    pub(super) fn roll(&mut self, dx: i16, dy: i16) {
        self.x.roll(dx);
        self.y.roll(dy);
        self.events |= MOVED & self.event_mask;
    }

    pub(super) fn point_at(&mut self, x: u16, y: u16) {
        self.x.point_at(x);
        self.y.point_at(y);
        self.events |= MOVED & self.event_mask;
    }

    pub(super) fn set_button(&mut self, button: Button, down: bool) {
        if self.is_down(button) == down {
            return;
        }
        let index = button as usize;
        self.buttons ^= 1 << index;
        let clicks = if down { &mut self.presses[index] } else { &mut self.releases[index] };
        *clicks =
            Clicks { count: clicks.count.wrapping_add(1), x: self.x.position, y: self.y.position };
        self.events |= (if down { 2 } else { 4 } << (2 * index)) & self.event_mask;
    }
}

impl Axis {
    fn new(size: i16, mickeys_per_8_pixels: i32) -> Axis {
        let max = size.max(1) - 1;
        Axis { position: size / 2, min: 0, max, mickeys_per_8_pixels, remainder: 0, mickeys: 0 }
    }

    /// Where the pointer is.
    pub fn position(&self) -> i16 {
        self.position
    }

    /// Moves the pointer, as near to `position` as its range allows.
    pub fn set_position(&mut self, position: i16) {
        self.position = position.clamp(self.min, self.max);
    }

    /// Confines the pointer between two positions, given in either order.
    pub fn set_range(&mut self, one: i16, other: i16) {
        (self.min, self.max) = (one.min(other), one.max(other));
        self.set_position(self.position);
    }

    /// Sets how far the mouse must roll to move the pointer by eight.
    pub fn set_mickeys_per_8_pixels(&mut self, mickeys: u16) {
        self.mickeys_per_8_pixels = i32::from(mickeys.clamp(1, 0x7FFF));
    }

    /// How far the mouse has rolled since [`Axis::take_mickeys`].
    pub fn mickeys(&self) -> i16 {
        self.mickeys
    }

    /// How far the mouse has rolled since the last call.
    pub fn take_mickeys(&mut self) -> i16 {
        std::mem::take(&mut self.mickeys)
    }

    fn roll(&mut self, mickeys: i16) {
        self.mickeys = self.mickeys.wrapping_add(mickeys);
        let eighths = self.remainder + 8 * i32::from(mickeys);
        self.remainder = eighths % self.mickeys_per_8_pixels;
        let position = i32::from(self.position) + eighths / self.mickeys_per_8_pixels;
        self.position = position.clamp(self.min.into(), self.max.into()) as i16;
    }

    /// The driver does not know the screen's size, so the range stands for it.
    fn point_at(&mut self, fraction: u16) {
        let (before, origin) = (i64::from(self.position), i64::from(self.min.min(0)));
        let size = i64::from(self.max) + 1 - origin;
        self.set_position((origin + ((size * i64::from(fraction)) >> 16)) as i16);
        let rolled = (i64::from(self.position) - before) * i64::from(self.mickeys_per_8_pixels) / 8;
        self.mickeys = self.mickeys.wrapping_add(rolled as i16);
    }
}
