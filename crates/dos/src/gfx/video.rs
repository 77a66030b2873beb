//! Display memory, shared out as pages, a split screen and off-screen stores.

use super::canvas::Layout;
use super::{Bitmap, Canvas, Pages, Point, Rect};
use crate::port::{
    ATTRIBUTE, ATTRIBUTE_READ, CRTC_DATA, CRTC_INDEX, PALETTE_ADDRESS_SOURCE, STATUS,
};
use crate::{Mode, Pc};

/// The last four bytes of each plane are kept for pattern fills.
pub(super) const PATTERN_OFFSET: usize = 0xFFFC;

/// A rectangle of display memory. It may be larger than the screen, or never shown at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Page {
    pub(super) layout: Layout,
    bounds: Rect,
}

impl Page {
    /// The one page of mode 13h.
    pub const MODE_13H: Page = Page {
        layout: Layout { base: 0, pitch: 320, planes: 1 },
        bounds: Rect::new(0, 0, 320, 200),
    };

    /// Its size, as a rectangle at (0, 0).
    pub const fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Starts drawing on it.
    pub fn canvas<'a, 'host>(&self, pc: &'a mut Pc<'host>) -> Canvas<'a, 'host> {
        Canvas::new(pc, None, self.layout, self.bounds)
    }

    /// Shows this unchained page, with `corner` at the top left of the screen. It returns in the
    /// vertical retrace, when the page shown before is free to draw on.
    #[track_caller]
    pub fn show(&self, pc: &mut Pc, corner: Point) {
        self.request(pc, corner);
        pc.wait_retrace();
        // The card has now taken the address, and takes the panning as the pulse ends.
        pc.outp(ATTRIBUTE, PALETTE_ADDRESS_SOURCE | 0x13);
        pc.outp(ATTRIBUTE, 2 * self.layout.plane(corner.0) as u8);
    }

    /// Sets the start address, which the card takes when the next vertical retrace begins.
    #[track_caller]
    pub fn request(&self, pc: &mut Pc, corner: Point) {
        let [low, high] = (self.layout.offset(corner) as u16).to_le_bytes();
        pc.wait_display(); // So that the retrace cannot fall between the two halves.
        pc.out_indexed(CRTC_INDEX, 0x0C, high);
        pc.out_indexed(CRTC_INDEX, 0x0D, low);
    }

    /// Some of its rows, as a page.
    pub(super) fn rows(&self, top: i32, height: i32) -> Page {
        let layout = Layout { base: self.layout.offset((0, top)), ..self.layout };
        Page { layout, bounds: Rect { height, ..self.bounds } }
    }
}

/// An unchained mode, and the part of its 256 KB that has not been given out.
///
/// Asking for more than there is is a bug in the guest, and panics.
#[derive(Debug)]
pub struct Video {
    mode: Mode,
    /// The width of a page that is to be shown.
    width: i32,
    /// The first free offset in each plane.
    free: usize,
}

impl Video {
    /// Sets an unchained mode.
    #[track_caller]
    pub fn new(pc: &mut Pc, mode: Mode) -> Video {
        Video::with_width(pc, mode, mode.width() as i32)
    }

    /// Sets an unchained mode whose pages are `width` pixels wide, a multiple of 8, to pan over.
    #[track_caller]
    pub fn with_width(pc: &mut Pc, mode: Mode, width: i32) -> Video {
        assert!(
            !matches!(mode, Mode::Bios(_)),
            "only unchained modes have pages; see Page::MODE_13H"
        );
        let fits = (mode.width() as i32..=2040).contains(&width) && width % 8 == 0;
        assert!(fits, "a page's width is a multiple of 8, from the screen's up to 2040");
        pc.set_mode(mode);
        pc.out_indexed(CRTC_INDEX, 0x13, (width / 8) as u8); // Offset.
        Video { mode, width, free: 0 }
    }

    /// Keeps the bottom `rows` of the screen still while the rest flips and pans, and gives the
    /// page that shows there. The card takes it from the start of memory, so ask for it first.
    #[track_caller]
    pub fn split(&mut self, pc: &mut Pc, rows: i32) -> Page {
        assert!(self.free == 0, "split the screen before taking any page");
        let height = self.mode.height() as i32;
        assert!((1..height).contains(&rows), "a split must leave some of the screen on each side");
        let scanlines_a_row = if height <= 256 { 2 } else { 1 };
        let [low, high] = (((height - rows) * scanlines_a_row - 1) as u16).to_le_bytes();

        pc.wait_retrace();
        pc.out_indexed(CRTC_INDEX, 0x18, low); // Line Compare, whose top bits live elsewhere.
        set_crtc_bit(pc, 0x07, 4, high & 1 != 0);
        set_crtc_bit(pc, 0x09, 6, high & 2 != 0);
        pc.inp(STATUS); // Makes the next write to the attribute controller an index.
        pc.outp(ATTRIBUTE, PALETTE_ADDRESS_SOURCE | 0x10);
        let mode_control = pc.inp(ATTRIBUTE_READ);
        pc.outp(ATTRIBUTE, mode_control | 0x20); // No panning below the split.
        self.page(rows)
    }

    /// A page that can be shown.
    #[track_caller]
    pub fn page(&mut self, height: i32) -> Page {
        self.off_screen(self.width, height)
    }

    /// `count` pages to flip between: two for double buffering, three for triple.
    #[track_caller]
    pub fn pages(&mut self, count: usize, height: i32) -> Pages {
        let all = self.page(count as i32 * height);
        Pages::new((0..count as i32).map(|n| all.rows(n * height, height)).collect())
    }

    /// A page of any size, to copy from through the latches.
    #[track_caller]
    pub fn off_screen(&mut self, width: i32, height: i32) -> Page {
        assert!(width > 0 && height > 0, "a page of {width}x{height} has no pixels");
        let layout = Layout { base: self.free, pitch: (width as usize).div_ceil(4), planes: 4 };
        let (wanted, left) = (4 * layout.pitch * height as usize, self.pixels_left());
        assert!(
            wanted <= left,
            "{width}x{height} does not fit in the {left} pixels left in the card"
        );
        self.free += wanted / 4;
        Page { layout, bounds: Rect::new(0, 0, width, height) }
    }

    /// Puts a copy of a bitmap in off-screen memory.
    #[track_caller]
    pub fn store(&mut self, pc: &mut Pc, bitmap: &Bitmap) -> Page {
        let page = self.off_screen(bitmap.width(), bitmap.height());
        page.canvas(pc).put(bitmap, (0, 0));
        page
    }

    /// How many pixels of display memory have not been given out.
    pub fn pixels_left(&self) -> usize {
        4 * (PATTERN_OFFSET - self.free)
    }
}

/// Changes one bit of a CRTC register.
#[track_caller]
pub(super) fn set_crtc_bit(pc: &mut Pc, index: u8, bit: u8, on: bool) {
    pc.outp(CRTC_INDEX, index);
    let others = pc.inp(CRTC_DATA) & !(1 << bit);
    pc.outp(CRTC_DATA, others | u8::from(on) << bit);
}
