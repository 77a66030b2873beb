//! The playhead, and the keys of the camera and of the selection.

use egui::{
    Align2, Button, Color32, DragValue, FontId, Painter, Pos2, Rangef, Rect, Response, Sense,
    Shape, Ui, pos2, vec2,
};
use retrace_inspector::shell::theme;
use retrace_scene::limits;

use super::Window;
use super::commands::{DELETE_KEY, KEY_CAMERA, KEY_OBJECT, NEXT_KEY, PREVIEW, PREVIOUS_KEY};
use crate::{Editor, Group, Track};

/// The height of the ruler and of each row, and the width of the rows' names.
const ROW: f32 = 20.0;
const NAMES: f32 = 72.0;
/// How near, in points, the pointer must be to a key.
const REACH: f32 = 7.0;
/// Seconds between the ruler's figures, and between the places where the pointer can stop.
const STEPS: [f32; 13] =
    [0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 300.0, 600.0];

/// The shape of a key.
pub(super) fn diamond(painter: &Painter, at: Pos2, radius: f32, colour: Color32) {
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
    painter.add(Shape::convex_polygon(
        corners.map(|it| at + it * radius).into(),
        colour,
        (1.0, theme::BACKDROP),
    ));
}

/// Where times fall across the window.
#[derive(Clone, Copy)]
struct Ruler {
    across: Rangef,
    seconds: f32,
}

impl Ruler {
    fn x(self, time: f32) -> f32 {
        egui::lerp(self.across, time / self.seconds)
    }

    /// The least round number of seconds that is at least this wide.
    fn step(self, points: f32) -> f32 {
        let least = self.seconds * points / self.across.span();
        STEPS.into_iter().find(|&step| step >= least).unwrap_or(limits::SECONDS)
    }

    /// The round time nearest to `x`.
    fn time(self, x: f32) -> f32 {
        let (time, step) = (egui::remap_clamp(x, self.across, 0.0..=self.seconds), self.step(3.0));
        ((time / step).round() * step).min(self.seconds)
    }

    fn key_near(self, keys: &[f32], x: f32) -> Option<f32> {
        let distance = |&time: &f32| (self.x(time) - x).abs();
        keys.iter()
            .copied()
            .filter(|it| distance(it) <= REACH)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

impl Window {
    pub(super) fn timeline(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| self.transport(ui));
        let size = vec2(ui.available_width(), 3.0 * ROW);
        let (response, painter) = ui.allocate_painter(size, Sense::click_and_drag());
        let (rect, scene) = (response.rect, self.editor.world().scene());
        let object = Some(self.editor.track()).filter(|&track| track != Track::Camera);
        let tracks = [Some(Track::Camera), object];
        let keys = |editor: &Editor| {
            tracks.map(|it| it.map(|it| it.times(&editor.scene)).unwrap_or_default())
        };
        let seconds = keys(&self.editor)
            .concat()
            .into_iter()
            .fold(scene.duration, f32::max)
            .min(limits::SECONDS);
        let ruler =
            Ruler { across: Rangef::new(rect.left() + NAMES + 8.0, rect.right() - 10.0), seconds };

        self.scrub(&response, ruler, tracks, &keys(&self.editor));
        paint(&painter, rect, ruler, &self.editor, &keys(&self.editor));
    }

    fn transport(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 6.0;
        let run = if self.previewing { "⏸" } else { "⏵" };
        for (command, sign) in [(PREVIOUS_KEY, "⏮"), (PREVIEW, run), (NEXT_KEY, "⏭")] {
            self.button_as(ui, command, Button::new(sign).min_size(vec2(26.0, 0.0)));
        }
        let mut time = self.editor.time;
        let field = DragValue::new(&mut time).speed(0.02).fixed_decimals(2).suffix(" s");
        if ui.add_sized([62.0, 22.0], field).on_hover_text("The playhead.").changed()
            && time.is_finite()
        {
            self.editor.seek(time);
        }
        ui.add_space(8.0);
        self.button(ui, KEY_OBJECT);
        self.button(ui, KEY_CAMERA);
        if ui.available_width() > 80.0 {
            self.button(ui, DELETE_KEY);
        }
    }

    /// Pressing a key goes to it, and dragging then moves it. Anywhere else, the playhead follows.
    fn scrub(
        &mut self,
        response: &Response,
        ruler: Ruler,
        tracks: [Option<Track>; 2],
        keys: &[Vec<f32>; 2],
    ) {
        let Some(at) = response.interact_pointer_pos() else { return };
        let (pressed, origin) =
            response.ctx.input(|it| (it.pointer.any_pressed(), it.pointer.press_origin()));
        self.previewing = false;
        if pressed {
            let origin = origin.unwrap_or(at);
            let row = ((origin.y - response.rect.top()) / ROW) as usize;
            let key = row.checked_sub(1).and_then(|row| {
                Some((tracks.get(row).copied()??, ruler.key_near(&keys[row], origin.x)?))
            });
            self.key_in_hand = key.is_some();
            if let Some((track, time)) = key {
                if track == Track::Camera {
                    self.editor.selection = track.selection();
                }
                self.editor.time = time;
            }
        }
        if !self.key_in_hand {
            match ruler.key_near(&keys.concat(), at.x) {
                Some(time) => self.editor.time = time,
                None => self.editor.seek(ruler.time(at.x)),
            }
        } else if response.dragged() || response.drag_stopped() {
            self.editor.move_key(ruler.time(at.x));
        }
        response.ctx.request_repaint();
    }
}

fn paint(painter: &Painter, rect: Rect, ruler: Ruler, editor: &Editor, keys: &[Vec<f32>; 2]) {
    let (scene, (group, index)) = (&editor.scene, editor.selection.last());
    let font = FontId::proportional(12.0);
    let lane = |row: usize| {
        let top = rect.top() + ROW * (row + 1) as f32;
        Rect::from_x_y_ranges(ruler.across.expand(8.0), top + 1.0..=top + ROW - 1.0)
    };
    let span = match group {
        Group::Emitters => Some((scene.emitters[index].start, scene.emitters[index].end)),
        Group::Captions => Some((scene.captions[index].start, scene.captions[index].end)),
        _ => None,
    };
    let has_row = span.is_some() || group == Group::Objects;
    let names =
        ["camera".to_owned(), if has_row { group.label(scene, index) } else { String::new() }];
    for (row, name) in names.into_iter().enumerate() {
        painter.rect_filled(lane(row), 3, theme::BACKDROP);
        let room =
            Rect::from_x_y_ranges(rect.left()..=rect.left() + NAMES - 4.0, lane(row).y_range());
        painter.with_clip_rect(room).text(
            room.left_center(),
            Align2::LEFT_CENTER,
            name,
            font.clone(),
            theme::MUTED,
        );
    }
    let step = ruler.step(44.0);
    for time in (0..=(ruler.seconds / step) as u16)
        .map(|nth| (f32::from(nth) * step * 100.0).round() / 100.0)
    {
        painter.vline(ruler.x(time), rect.top() + ROW - 3.0..=rect.bottom(), (1.0, theme::LINE));
        painter.text(
            pos2(ruler.x(time), rect.top() + 2.0),
            Align2::CENTER_TOP,
            time,
            font.clone(),
            theme::MUTED,
        );
    }
    if let Some((start, end)) = span {
        let bar = Rect::from_x_y_ranges(
            ruler.x(start)..=ruler.x(end.min(ruler.seconds)),
            lane(1).y_range().shrink(4.0),
        );
        painter.rect_filled(bar, 3, theme::NOTE.gamma_multiply(0.6));
    }
    if keys[0].is_empty() {
        let at = lane(0).left_center() + vec2(16.0, 0.0);
        painter.text(
            at,
            Align2::LEFT_CENTER,
            "With no keys it circles the scene.",
            font,
            theme::MUTED.gamma_multiply(0.7),
        );
    }
    let playhead = ruler.x(editor.time.min(ruler.seconds));
    painter.vline(playhead, rect.top() + ROW - 4.0..=rect.bottom(), (1.5, theme::ACCENT));
    painter.circle_filled(pos2(playhead, rect.top() + ROW - 3.0), 3.0, theme::ACCENT);
    for (row, keys) in keys.iter().enumerate() {
        for &time in keys {
            let colour = if time == editor.time { theme::ACCENT } else { theme::TEXT };
            diamond(painter, pos2(ruler.x(time), lane(row).center().y), 6.5, colour);
        }
    }
}
