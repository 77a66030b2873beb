//! Two tracks to scrub: the frames in the history, and the scanlines of the frame on show.

use egui::{Align2, Color32, FontId, Rangef, Rect, Response, Sense, Ui, pos2, vec2};
use retrace_vga::Nanos;

use super::controls::finding_colour;
use super::{Intent, Scene};
use crate::model::just_before;
use crate::shell::theme;

const HEIGHT: f32 = 20.0;
/// The share of the width that the history has.
const HISTORY_SHARE: f32 = 0.64;

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>) {
    let width = ui.available_width() - 20.0;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 20.0;
        history(&Track::new(ui, "history", width * HISTORY_SHARE), scene);
        frame(&Track::new(ui, "frame", width * (1.0 - HISTORY_SHARE)), scene);
    });
}

fn history(track: &Track, scene: &mut Scene<'_>) {
    let (run, frames) = (scene.run, scene.run.frames());
    let last = (frames.end - frames.start - 1).max(1) as f32;
    let along = |frame: u64| frame.saturating_sub(frames.start) as f32 / last;
    let here = along(run.cursor().beam().frame);
    track.fill(0.0, here, theme::MUTED.gamma_multiply(0.55));
    let markers =
        run.markers().map(|it| (along(run.history().frame_at(it.time)), finding_colour(it.kind)));
    track.ticks(markers);
    track.handle(here);
    if let Some(pointed) = track.pointed() {
        let frame = (frames.start + (pointed * last).round() as u64).min(frames.end - 1);
        if track.is_held(format!("frame {frame}"))
            && (frame != run.cursor().beam().frame || scene.inspector.is_running())
        {
            scene.intend(Intent::GoToFrame(frame));
        }
    }
}

fn frame(track: &Track, scene: &mut Scene<'_>) {
    let (run, vertical) = (scene.run, scene.run.cursor().card().timing().vertical);
    let times = run.cursor().frame_times(run.history());
    let length = (times.end - times.start).0.max(1) as f32;
    let along = |time: Nanos| (time - times.start).0 as f32 / length;
    let of_line = |line: usize| line as f32 / vertical.total as f32;
    track.fill(0.0, of_line(vertical.displayed), theme::MUTED.gamma_multiply(0.35));
    if let Some(sync) = &vertical.sync {
        track.fill(of_line(sync.start), of_line(sync.end), theme::NOTE);
    }
    if scene.inspector.shows_beam() {
        let markers = run.markers().filter(|marker| times.contains(&marker.time));
        track.ticks(markers.map(|marker| (along(marker.time), finding_colour(marker.kind))));
        track.handle(along(run.cursor().time()));
    }
    if let Some(pointed) = track.pointed() {
        let time = just_before(times.end).min(times.start + Nanos((pointed * length) as u64));
        let line = ((pointed * vertical.total as f32) as usize).min(vertical.total - 1);
        if track.is_held(format!("scanline {line}")) && time != run.cursor().time() {
            scene.intend(Intent::GoTo(time));
        }
    }
}

/// A groove, on which places go from 0 to 1.
struct Track {
    response: Response,
    painter: egui::Painter,
    groove: Rect,
}

impl Track {
    fn new(ui: &mut Ui, label: &str, width: f32) -> Self {
        let (rect, painter) = (ui.allocate_space(vec2(width, HEIGHT)).1, ui.painter().clone());
        let y = rect.center().y + 2.0;
        let font = FontId::proportional(12.0);
        let label = painter.text(
            pos2(rect.left(), y - 1.0),
            Align2::LEFT_CENTER,
            label,
            font,
            theme::MUTED,
        );
        let groove =
            Rect::from_x_y_ranges(label.right() + 12.0..=rect.right() - 6.0, y - 2.0..=y + 2.0);
        painter.rect_filled(groove, 2, theme::LINE);
        let id = ui.id().with(rect.left() as u32);
        let response = ui.interact(groove.expand2(vec2(8.0, 9.0)), id, Sense::drag());
        Self { response, painter, groove }
    }

    fn x(&self, place: f32) -> f32 {
        egui::lerp(self.groove.x_range(), place.clamp(0.0, 1.0))
    }

    fn fill(&self, from: f32, to: f32, colour: Color32) {
        let across = Rangef::new(self.x(from), self.x(to).max(self.x(from) + 2.0));
        self.painter.rect_filled(Rect::from_x_y_ranges(across, self.groove.y_range()), 2, colour);
    }

    /// Marks above the groove, at most one in every three points.
    fn ticks(&self, ticks: impl Iterator<Item = (f32, Color32)>) {
        let mut columns = vec![None; self.groove.width().max(0.0) as usize / 3 + 1];
        for (place, colour) in ticks {
            let column = (place.min(1.0) * (columns.len() - 1) as f32).round() as usize;
            columns[column] = Some((self.x(place).round(), colour));
        }
        for (x, colour) in columns.into_iter().flatten() {
            let tick = Rect::from_min_size(pos2(x - 1.0, self.groove.top() - 7.0), vec2(2.0, 5.0));
            self.painter.rect_filled(tick, 0, colour);
        }
    }

    fn handle(&self, place: f32) {
        let centre = pos2(self.x(place), self.groove.center().y);
        self.painter.circle(centre, 6.0, theme::ACCENT, (2.0, theme::PANEL));
    }

    fn pointed(&self) -> Option<f32> {
        let pointer = self.response.interact_pointer_pos().or(self.response.hover_pos())?;
        Some(egui::remap_clamp(pointer.x, self.groove.x_range(), 0.0..=1.0))
    }

    /// Names the place under the pointer, and says whether the button is down on it.
    fn is_held(&self, name: String) -> bool {
        let response = self.response.clone().on_hover_text_at_pointer(name);
        response.dragged() || response.drag_stopped()
    }
}
