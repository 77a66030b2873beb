//! What is drawn over a raster: the beam, the findings, blanking and retrace.

use std::ops::Range;

use egui::{Align2, Color32, Painter, Pos2, Rect, Response, Stroke, Ui, vec2};
use retrace_vga::{Axis, Beam, Timing};

use super::controls::finding_colour;
use crate::shell::{theme, widgets};
use crate::{Inspector, Run};

/// A picture of `size` pixels, stretched over `rect`.
#[derive(Clone, Copy)]
pub struct Grid {
    pub rect: Rect,
    pub size: [usize; 2],
}

impl Grid {
    pub fn corner(self, x: usize, y: usize) -> Pos2 {
        let [width, height] = self.size.map(|side| side.max(1) as f32);
        self.rect.lerp_inside(vec2(x as f32 / width, y as f32 / height))
    }

    pub fn rect_of(self, across: Range<usize>, down: Range<usize>) -> Rect {
        Rect::from_min_max(self.corner(across.start, down.start), self.corner(across.end, down.end))
    }

    pub fn pixel_at(self, pointer: Pos2) -> Option<[usize; 2]> {
        let place = (pointer - self.rect.min) / self.rect.size();
        let pixel = [0, 1].map(|axis| (place[axis] * self.size[axis] as f32) as usize);
        (self.rect.contains(pointer) && pixel[0] < self.size[0] && pixel[1] < self.size[1])
            .then_some(pixel)
    }
}

/// A tooltip that follows the pointer at once, for reading a picture with.
pub fn tooltip(response: &Response, contents: impl FnOnce(&mut Ui)) {
    let (context, anchor) = (response.ctx.clone(), egui::PopupAnchor::Pointer);
    egui::Tooltip::always_open(context, response.layer_id, response.id, anchor).gap(16.0).show(
        |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            contents(ui);
        },
    );
}

/// Marks the part `shown` of a run's picture. The painter reaches a little beyond it.
pub fn on_screen(painter: &Painter, shown: Rect, grid: Grid, inspector: &Inspector, run: &Run) {
    let inside = &painter.with_clip_rect(shown.intersect(painter.clip_rect()));
    let timing = run.cursor().card().timing();
    if inspector.whole_raster {
        blanking(inside, grid, &timing);
    }
    if !inspector.shows_beam() {
        return;
    }
    let mut clear_from = shown.top();
    let mut occurrences: Vec<_> = run.occurrences_in_frame().collect();
    occurrences.sort_by_key(|occurrence| *occurrence.scanlines.start());
    for occurrence in occurrences {
        let (lines, colour) = (&occurrence.scanlines, finding_colour(Some(occurrence.kind)));
        let down = grid
            .rect_of(0..1, *lines.start()..lines.end() + 1)
            .y_range()
            .intersection(shown.y_range());
        if down.span() > 0.0 {
            painter.vline(shown.right() + 5.0, down.expand(1.0), (3.0, colour));
            if down.min >= clear_from {
                let at =
                    Pos2::new(shown.right() - 6.0, (down.min + 4.0).min(shown.bottom() - 22.0));
                clear_from =
                    widgets::tag(inside, at, Align2::RIGHT_TOP, occurrence.kind.name(), colour)
                        .bottom();
            }
        }
    }
    beam(inside, grid, run.cursor().beam());
}

/// A thin line under the scanline being drawn, and a spot where the beam is.
pub fn beam(painter: &Painter, grid: Grid, beam: Beam) {
    if beam.scanline < grid.size[1] {
        let dot = beam.dot.min(grid.size[0]);
        let spot = grid.rect_of(dot..dot, beam.scanline..beam.scanline + 1);
        let (y, faint) = (spot.bottom().round() + 0.5, theme::ACCENT.gamma_multiply(0.45));
        painter.hline(grid.rect.left()..=spot.left(), y, (1.0, theme::ACCENT));
        painter.hline(spot.left()..=grid.rect.right(), y, (1.0, faint));
        painter.circle_filled(spot.center(), 9.0, theme::ACCENT.gamma_multiply(0.25));
        painter.circle(spot.center(), 3.5, Color32::WHITE, (1.5, theme::ACCENT));
    }
}

/// Tints what the beam crosses with no picture, which is otherwise all black.
fn blanking(painter: &Painter, grid: Grid, timing: &Timing) {
    let [width, height] = grid.size;
    let parts = |axis: &Axis, range: &Option<Range<usize>>| {
        let range = range.clone().unwrap_or_default();
        [range.start..range.end.min(axis.total), 0..range.end.saturating_sub(axis.total)]
    };
    let (across, down) = (&timing.horizontal, &timing.vertical);
    let retrace = theme::RAISED.lerp_to_gamma(theme::NOTE, 0.18);
    for (columns, rows, colour) in
        [(&across.blank, &down.blank, theme::RAISED), (&across.sync, &down.sync, retrace)]
    {
        let columns = parts(across, columns).map(|dots| grid.rect_of(dots, 0..height));
        let rows = parts(down, rows).map(|lines| grid.rect_of(0..width, lines));
        for rect in columns.into_iter().chain(rows).filter(Rect::is_positive) {
            painter.rect_filled(rect, 0, colour);
        }
    }
    let displayed = grid.rect_of(0..across.displayed, 0..down.displayed);
    painter.rect_stroke(displayed, 0, Stroke::new(1.0, theme::LINE), egui::StrokeKind::Outside);
    if let Some(sync) = &down.sync {
        let at = grid.corner(0, sync.end) + vec2(6.0, 3.0);
        widgets::tag(
            painter,
            at,
            Align2::LEFT_TOP,
            "↑ vertical retrace, in the blanking",
            theme::NOTE,
        );
    }
}
