//! The pixel pictures of one frame of the window.

use std::rc::Rc;

use egui::{Painter, Rect, Vec2, vec2};
use retrace_vga::Frame;

use super::surface::DrawPicture;

/// The largest 4:3 rectangle in the middle of `room`: the shape of every VGA mode.
pub fn four_by_three(room: Rect) -> Rect {
    let unit = (room.width() / 4.0).min(room.height() / 3.0).floor().max(1.0);
    let size = vec2(4.0, 3.0) * unit;
    Rect::from_min_size((room.center() - size / 2.0).round(), size)
}

/// Draws pictures among egui's shapes, sharp and without moire at any scale.
///
/// They are stacked in the one buffer that `pixels` uploads, so each reaches the screen whole.
#[derive(Debug, Default)]
pub struct Pictures {
    placed: Vec<Placed>,
}

#[derive(Debug)]
struct Placed {
    rect: Rect,
    frame: Rc<Frame>,
}

/// Where a picture lies in the window and in the buffer, as the shader takes it.
pub(super) type Placement = [Vec2; 4];

impl Pictures {
    /// Stretches `frame` over `rect`, which may reach beyond the painter's clip rectangle.
    pub fn paint(&mut self, painter: &Painter, rect: Rect, frame: &Frame) {
        self.paint_shared(painter, rect, &Rc::new(frame.clone()));
    }

    /// As [`paint`](Self::paint), with no copy made.
    pub fn paint_shared(&mut self, painter: &Painter, rect: Rect, frame: &Rc<Frame>) {
        let visible = rect.intersect(painter.clip_rect());
        if visible.is_positive() && !frame.pixels.is_empty() {
            let draw = DrawPicture(self.placed.len());
            painter.add(egui_wgpu::Callback::new_paint_callback(visible, draw));
            self.placed.push(Placed { rect, frame: Rc::clone(frame) });
        }
    }

    /// Forgets the pictures, ready for the next frame. The shell does this.
    pub fn clear(&mut self) {
        self.placed.clear();
    }

    /// A buffer size that holds them all, rounded up so that it seldom changes.
    pub(super) fn buffer_size(&self) -> [u32; 2] {
        let sizes = || self.placed.iter().map(|Placed { frame, .. }| [frame.width, frame.height]);
        let width = sizes().map(|[width, _]| width).max().unwrap_or(0);
        let height = sizes().map(|[_, height]| height).sum::<usize>();
        [width, height].map(|side| side.max(1).next_multiple_of(128) as u32)
    }

    /// Copies them into a buffer of that size, one below another.
    pub(super) fn stack(&self, buffer: &mut [u8], pixels_per_point: f32) -> Vec<Placement> {
        let mut rows = buffer.chunks_exact_mut(4 * self.buffer_size()[0] as usize);
        let mut top = 0;
        let place = |Placed { rect, frame }: &Placed| {
            let Frame { width, height, ref pixels, .. } = **frame;
            for (from, to) in pixels.chunks_exact(width).zip(&mut rows) {
                to[..4 * width].copy_from_slice(bytemuck::cast_slice(from));
            }
            let (rect, origin) = (*rect * pixels_per_point, vec2(0.0, top as f32));
            top += height;
            [rect.min.to_vec2(), rect.size(), origin, vec2(width as f32, height as f32)]
        };
        self.placed.iter().map(place).collect()
    }
}
