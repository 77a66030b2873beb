//! The picture in the middle, and what the pointer does to it.

use std::time::{Duration, Instant};

use egui::{
    Align, Align2, Button, Frame, Layout, PointerButton, Rect, Response, RichText, Sense, Ui,
    UiBuilder, vec2,
};
use glam::DVec2;
use retrace_inspector::shell::{Pictures, four_by_three, theme, widgets};
use retrace_space::{Camera, Lens};

use super::Window;
use super::commands::{CAMERA, MOVE, SCALE, TURN, WIRES};
use super::gizmo::Gizmo;
use super::markers::Markers;
use crate::{Editor, Group, Guides, Picture, Selection};

/// The player's picture.
const VGA: [usize; 2] = [320, 240];
/// While things move, pixels grow until a picture takes about this long.
const BUDGET: Duration = Duration::from_millis(16);
/// How long the picture must be still before it is drawn in full.
const REST: Duration = Duration::from_millis(150);
/// Radians of orbit for a point of drag.
const ORBIT: f64 = 0.008;
/// Points of scrolling that double the distance.
const ZOOM: f64 = 250.0;
/// How many faults are listed at once.
const FAULTS: usize = 3;

pub(super) struct Viewport {
    pub gizmo: Gizmo,
    pub guides: Guides,
    picture: Picture,
    /// What the picture shows.
    shown: Option<Subject>,
    changed_at: Instant,
    /// How long the last full picture took.
    cost: Duration,
}

/// All that a picture depends on, but for its size.
#[derive(PartialEq)]
struct Subject {
    revision: u64,
    viewpoint: (Camera, Lens),
    time: f32,
    selection: Selection,
    guides: Guides,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            gizmo: Gizmo::default(),
            guides: Guides { floor: true, selection: true, wires: false },
            picture: Picture::new([1, 1]),
            shown: None,
            changed_at: Instant::now(),
            cost: Duration::ZERO,
        }
    }
}

impl Viewport {
    /// Draws the picture again if it is out of date, coarsely if things are on the move.
    fn refresh(&mut self, ui: &Ui, editor: &Editor, rect: Rect, previewing: bool) {
        let wires = self.guides.wires;
        let subject = Subject {
            revision: editor.revision(),
            viewpoint: editor.viewpoint(),
            time: editor.time,
            selection: editor.selection.clone(),
            guides: if editor.through_camera {
                Guides { floor: false, selection: wires, wires }
            } else {
                self.guides
            },
        };
        let changed = self.shown.as_ref() != Some(&subject);
        let is_driven =
            previewing || ui.input(|it| it.pointer.any_down() || it.smooth_scroll_delta.y != 0.0);
        let was_coarse = self.picture.size()[0] < rect.width() as usize;
        let is_moving =
            if changed { is_driven } else { was_coarse && self.changed_at.elapsed() < REST };
        let pixel = if is_moving {
            self.cost.div_duration_f32(BUDGET).sqrt().round().clamp(1.0, 4.0)
        } else {
            1.0
        };
        let size =
            [rect.width(), rect.height()].map(|side| ((side / pixel).round() as usize).max(1));
        let size = if editor.through_camera { VGA } else { size };
        if changed || size != self.picture.size() {
            let began = Instant::now();
            if size != self.picture.size() {
                self.picture = Picture::new(size);
            }
            self.picture.draw(editor, subject.guides);
            if pixel == 1.0 && !editor.through_camera {
                self.cost = began.elapsed();
            }
            (self.shown, self.changed_at) = (Some(subject), Instant::now());
        }
        if pixel > 1.0 {
            ui.ctx().request_repaint_after(REST);
        }
    }

    fn pick(&self, editor: &mut Editor, response: &Response, rect: Rect) {
        let Some(at) = response.interact_pointer_pos() else { return };
        let object = rect
            .contains(at)
            .then(|| self.picture.object_at(((at - rect.min) / rect.size()).into()));
        let more = response.ctx.input(|input| input.modifiers.shift || input.modifiers.command);
        match (Markers::new(editor, rect).at(at), object.flatten()) {
            (_, Some(object)) if more => editor.selection.toggle(object),
            _ if more => {}
            (Some(marker), _) => marker.select(editor),
            (None, object) => editor.selection = Selection::of_objects(object),
        }
        editor.notice = None;
        response.ctx.request_repaint();
    }
}

fn navigate(editor: &mut Editor, response: &Response) {
    let (shift, scroll, pinch) =
        response.ctx.input(|it| (it.modifiers.shift, it.smooth_scroll_delta.y, it.zoom_delta()));
    // The scene follows the pointer, so the eye goes the other way.
    let step = DVec2::new(-f64::from(response.drag_delta().x), f64::from(response.drag_delta().y));
    if step != DVec2::ZERO {
        if response.dragged_by(PointerButton::Primary) && !shift {
            editor.orbit(step * ORBIT);
        } else {
            editor.pan(step / f64::from(response.rect.height()));
        }
    }
    let factor = (-f64::from(scroll) / ZOOM).exp2() / f64::from(pinch);
    if response.hovered() && factor != 1.0 {
        editor.zoom(factor);
    }
}

impl Window {
    pub(super) fn viewport(&mut self, ui: &mut Ui, pictures: &mut Pictures) {
        let (room, editor, viewport) = (ui.max_rect(), &mut self.editor, &mut self.viewport);
        if room.width().min(room.height()) < 8.0 {
            return;
        }
        let response = ui.allocate_rect(room, Sense::click_and_drag());
        let fit = |editor: &Editor| if editor.through_camera { four_by_three(room) } else { room };
        editor.rebuild();
        let is_eye = editor.through_camera && editor.selection.last().0 == Group::Camera;
        let has_gizmo = !self.previewing && !is_eye;
        if response.clicked() {
            viewport.pick(editor, &response, fit(editor));
        }
        if !(has_gizmo && viewport.gizmo.update(editor, &response, fit(editor))) {
            navigate(editor, &response);
        }
        editor.rebuild();

        let rect = fit(editor);
        viewport.refresh(ui, editor, rect, self.previewing);
        let painter = ui.painter_at(rect);
        pictures.paint(&painter, rect, viewport.picture.frame());
        Markers::new(editor, rect).paint(&painter);
        if has_gizmo {
            viewport.gizmo.paint(&painter);
        }
        if editor.scene.objects.is_empty() {
            let at = rect.center_top() + vec2(0.0, rect.height() / 4.0);
            widgets::tag(
                &painter,
                at,
                Align2::CENTER_CENTER,
                "Click a shape above to begin",
                theme::BRIGHT,
            );
        }
        self.overlays(ui, room.shrink(8.0));
    }

    fn overlays(&mut self, ui: &mut Ui, room: Rect) {
        let mut corner =
            |layout: Layout| ui.new_child(UiBuilder::new().max_rect(room).layout(layout));
        let rows = [
            (Layout::left_to_right(Align::Min), &[MOVE, TURN, SCALE][..]),
            (Layout::right_to_left(Align::Min), &[CAMERA, WIRES]),
        ];
        for (layout, commands) in rows {
            let mut ui = corner(layout);
            ui.spacing_mut().item_spacing.x = 3.0;
            for &command in commands {
                self.button_as(&mut ui, command, Button::new(RichText::new(command.label).small()));
            }
        }

        let mut ui = corner(Layout::bottom_up(Align::Min));
        let errors = self.editor.world().errors();
        let more = errors.len().saturating_sub(FAULTS);
        let mut blamed = None;
        for (nth, error) in errors.iter().enumerate().take(FAULTS).rev() {
            let tail = if more > 0 && nth + 1 == FAULTS {
                format!(" (and {more} more)")
            } else {
                String::new()
            };
            let text = RichText::new(format!("⚠ {error}{tail}")).small().color(theme::FAULT);
            let patch =
                Frame::new().fill(theme::BACKDROP).corner_radius(5).inner_margin(vec2(8.0, 2.0));
            if patch
                .show(&mut ui, |ui| ui.add(Button::new(text).frame(false).wrap()))
                .inner
                .clicked()
            {
                blamed = Some(Group::blame(error));
            }
        }
        if let Some((group, index)) = blamed {
            self.editor.selection = Selection::one(group, index);
        }
    }
}
