//! The tree of everything in the scene.

use std::collections::HashSet;

use egui::{
    Align2, Button, Color32, FontId, Frame, Painter, Pos2, Rect, Response, ScrollArea, Sense,
    TextEdit, Ui, pos2, vec2,
};
use retrace_inspector::shell::theme;
use retrace_scene::schema::{Choice, Kind};

use super::commands::{CLONE, COPY, DELETE, DUPLICATE, HIDE};
use super::{Window, preview};
use crate::{Editor, Group, Row, Selection, Tree};

const LINE: f32 = 22.0;
const INDENT: f32 = 14.0;
/// With more objects than this, there is a field to find them by name.
const MANY: usize = 12;

#[derive(Default)]
pub(super) struct Outliner {
    tree: Tree,
    filter: String,
    /// The selection that was last scrolled to, and the part of the list that was then in view.
    followed: Selection,
    in_view: Option<egui::Rangef>,
}

/// A member of a group or, with no index, the group's heading.
struct Line {
    group: Group,
    index: Option<usize>,
    /// An object's place in the tree.
    row: Option<Row>,
}

impl Window {
    pub(super) fn outliner(&mut self, ui: &mut Ui) {
        Frame::new().inner_margin(6).show(ui, |ui| {
            let (editor, outliner) = (&self.editor, &mut self.outliner);
            if editor.scene.objects.len() > MANY || !outliner.filter.is_empty() {
                let field = TextEdit::singleline(&mut outliner.filter).hint_text("Find an object");
                ui.add(field.desired_width(f32::INFINITY));
            }
            let lines = outliner.lines(editor);
            let faulty: HashSet<_> = editor.world().errors().iter().map(Group::blame).collect();

            ui.spacing_mut().item_spacing.y = 0.0;
            let mut area = ScrollArea::vertical().auto_shrink(false);
            if let Some(offset) = outliner.reveal(&lines, &editor.selection) {
                area = area.vertical_scroll_offset(offset);
            }
            let shown = area.show_rows(ui, LINE, lines.len(), |ui, rows| {
                for line in &lines[rows] {
                    let (rect, response) =
                        ui.allocate_exact_size(vec2(ui.available_width(), LINE), Sense::click());
                    match line.index {
                        Some(index) => self.member(
                            ui,
                            &response,
                            line,
                            index,
                            faulty.contains(&(line.group, index)),
                        ),
                        None => self.heading(ui, rect, line.group),
                    }
                }
            });
            let top = shown.state.offset.y;
            self.outliner.in_view = Some((top..=top + shown.inner_rect.height()).into());
        });
    }

    fn heading(&mut self, ui: &mut Ui, rect: Rect, group: Group) {
        let (title, at) = (format!("{}s", group.noun()), rect.left_center() + vec2(6.0, 2.0));
        text(ui.painter(), at, Align2::LEFT_CENTER, &title.to_uppercase(), 11.0, theme::MUTED);
        if group != Group::Objects {
            let room = Rect::from_center_size(pos2(rect.right() - 18.0, at.y), vec2(20.0, 18.0));
            ui.spacing_mut().button_padding.x = 2.0;
            let add = ui.place(room, Button::new("+").small().frame_when_inactive(false));
            if add.on_hover_text(format!("Adds one {}.", group.noun())).clicked() {
                self.editor.perform(|editor| editor.add(group));
                ui.ctx().request_repaint();
            }
        }
    }

    fn member(&mut self, ui: &Ui, response: &Response, line: &Line, index: usize, faulty: bool) {
        let (editor, group, painter) = (&mut self.editor, line.group, ui.painter());
        let selected = editor.selection.last() == (group, index)
            || editor.selection.within(group).contains(&index);
        if selected || response.hovered() {
            painter.rect_filled(
                response.rect,
                4,
                if selected { theme::SELECTED } else { theme::RAISED },
            );
        }
        let room = response.rect.shrink2(vec2(6.0, 0.0));
        let room = match &line.row {
            Some(row) => object_marks(painter, room, editor, row),
            None => chip(painter, room, editor, group, index),
        };
        let ink = match (faulty, selected) {
            (true, _) => theme::FAULT,
            (_, true) => theme::ACCENT,
            _ if line.row.is_some() && editor.scene.objects[index].hidden => theme::MUTED,
            _ => theme::TEXT,
        };
        let label = group.label(&editor.scene, index);
        text(
            &painter.with_clip_rect(room),
            room.left_center(),
            Align2::LEFT_CENTER,
            &label,
            14.0,
            ink,
        );

        let is_before_name = response.interact_pointer_pos().is_some_and(|at| at.x < room.left());
        let arrow = line.row.as_ref().filter(|row| row.open.is_some() && is_before_name);
        if let (Some(row), true) = (arrow, response.clicked()) {
            self.outliner.tree.toggle(row);
        } else if response.double_clicked() {
            editor.frame_selection();
        } else if response.clicked() || response.secondary_clicked() && !selected {
            if group == Group::Objects && ui.input(|it| it.modifiers.shift || it.modifiers.command)
            {
                editor.selection.toggle(index);
            } else {
                editor.selection = Selection::one(group, index);
            }
            (editor.notice, self.outliner.followed) = (None, editor.selection.clone());
        }
        let commands: &[_] = match group {
            Group::Scene | Group::Camera => return,
            Group::Objects => &[DUPLICATE, COPY, CLONE, HIDE, DELETE],
            _ => &[DELETE],
        };
        response
            .context_menu(|ui| commands.iter().for_each(|&command| self.menu_item(ui, command)));
    }
}

fn text(painter: &Painter, at: Pos2, anchor: Align2, text: &str, size: f32, ink: Color32) -> Rect {
    painter.text(at, anchor, text, FontId::proportional(size), ink)
}

/// Paints an object's arrow and its kind, and gives the room that is left for its name.
fn object_marks(painter: &Painter, mut room: Rect, editor: &Editor, row: &Row) -> Rect {
    let object = &editor.scene.objects[row.object()];
    room.min.x += INDENT * (row.depth() + 1) as f32;
    if let Some(open) = row.open {
        let (at, arrow) = (room.left_center() - vec2(9.0, 0.0), if open { "⏷" } else { "⏵" });
        text(painter, at, Align2::CENTER_CENTER, arrow, 13.0, theme::MUTED);
    }
    let note = if object.hidden { "hidden" } else { object.shape.variant() };
    if !object.name.starts_with(note) {
        let at = room.right_center() - vec2(6.0, 0.0);
        room.max.x = text(painter, at, Align2::RIGHT_CENTER, note, 11.0, theme::MUTED).left() - 4.0;
    }
    room
}

/// Paints a sample of a member's colours, and gives the room that is left for its name.
fn chip(painter: &Painter, room: Rect, editor: &Editor, group: Group, index: usize) -> Rect {
    let (texture, stops) = match group {
        Group::Materials => {
            let material = &editor.scene.materials[index];
            (editor.find(Kind::Texture, &material.texture), &material.colour[..])
        }
        Group::Textures => (Some(index), &preview::GREYS[..]),
        Group::Emitters => (None, &editor.scene.emitters[index].colour[..]),
        Group::Captions => return room.with_min_x(room.left() + INDENT),
        _ => return room,
    };
    let rect = Align2::LEFT_CENTER.anchor_size(room.left_center(), vec2(14.0, 14.0));
    preview::chip(painter, rect, texture.and_then(|texture| editor.world().image(texture)), stops);
    room.with_min_x(rect.right() + 6.0)
}

impl Outliner {
    fn lines(&self, editor: &Editor) -> Vec<Line> {
        let line = |group: Group, index: Option<usize>| Line { group, index, row: None };
        let mut lines = vec![line(Group::Scene, Some(0)), line(Group::Camera, Some(0))];
        for group in Group::LISTS {
            lines.push(line(group, None));
            if group == Group::Objects {
                let rows = self.tree.rows(&editor.scene, &self.filter).into_iter();
                lines.extend(rows.map(|row| Line {
                    group,
                    index: Some(row.object()),
                    row: Some(row),
                }));
            } else {
                lines.extend((0..group.len(&editor.scene)).map(|index| line(group, Some(index))));
            }
        }
        lines
    }

    /// Where to scroll to, if something that is out of view has been selected elsewhere.
    fn reveal(&mut self, lines: &[Line], selection: &Selection) -> Option<f32> {
        if self.followed == *selection {
            return None;
        }
        self.followed = selection.clone();
        let is_it =
            |line: &Line| line.index.is_some_and(|index| (line.group, index) == selection.last());
        let middle = (lines.iter().position(is_it).filter(|&line| line > 0)? as f32 + 0.5) * LINE;
        let in_view = self.in_view?;
        (!in_view.shrink(LINE / 2.0).contains(middle))
            .then(|| (middle - in_view.span() / 2.0).max(0.0))
    }
}
