//! The tree of everything in the scene.

use std::collections::HashSet;

use egui::{
    Align2, Button, Color32, FontId, Frame, Rect, Response, ScrollArea, Sense, TextEdit, Ui, vec2,
};
use retrace_inspector::shell::theme;
use retrace_scene::model::Colour;
use retrace_scene::schema::Choice;

use super::commands::{CLONE, COPY, DELETE, DUPLICATE, HIDE};
use super::{Window, preview};
use crate::{Group, Row, Selection, Tree};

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

enum Line {
    Heading(Group),
    Object(Row),
    Member(Group, usize),
}

impl Line {
    fn member(&self) -> Option<(Group, usize)> {
        match *self {
            Self::Heading(_) => None,
            Self::Object(ref row) => Some((Group::Objects, row.object())),
            Self::Member(group, index) => Some((group, index)),
        }
    }
}

impl Window {
    pub(super) fn outliner(&mut self, ui: &mut Ui) {
        Frame::new().inner_margin(6).show(ui, |ui| {
            let (scene, outliner) = (&self.editor.scene, &mut self.outliner);
            if scene.objects.len() > MANY || !outliner.filter.is_empty() {
                ui.add(
                    TextEdit::singleline(&mut outliner.filter)
                        .hint_text("Find an object")
                        .desired_width(f32::INFINITY),
                );
            }
            let mut lines = vec![Line::Member(Group::Scene, 0), Line::Member(Group::Camera, 0)];
            for group in Group::LISTS {
                lines.push(Line::Heading(group));
                if group == Group::Objects {
                    lines.extend(
                        outliner.tree.rows(scene, &outliner.filter).into_iter().map(Line::Object),
                    );
                } else {
                    lines.extend((0..group.len(scene)).map(|index| Line::Member(group, index)));
                }
            }
            let faulty: HashSet<_> =
                self.editor.world().errors().iter().map(Group::blame).collect();

            ui.spacing_mut().item_spacing.y = 0.0;
            let mut area = ScrollArea::vertical().auto_shrink(false);
            if let Some(offset) = outliner.reveal(&lines, &self.editor.selection) {
                area = area.vertical_scroll_offset(offset);
            }
            let shown = area.show_rows(ui, LINE, lines.len(), |ui, rows| {
                for line in &lines[rows] {
                    let (rect, response) =
                        ui.allocate_exact_size(vec2(ui.available_width(), LINE), Sense::click());
                    match (line, line.member()) {
                        (&Line::Heading(group), _) => self.heading(ui, rect, group),
                        (_, Some(member)) => {
                            self.member(ui, &response, line, member, faulty.contains(&member))
                        }
                        (_, None) => {}
                    }
                }
            });
            let top = shown.state.offset.y;
            self.outliner.in_view = Some((top..=top + shown.inner_rect.height()).into());
        });
    }

    fn heading(&mut self, ui: &mut Ui, rect: Rect, group: Group) {
        let title = format!("{}s", group.noun()).to_uppercase();
        let at = rect.left_center() + vec2(6.0, 2.0);
        ui.painter().text(at, Align2::LEFT_CENTER, title, FontId::proportional(11.0), theme::MUTED);
        if group != Group::Objects {
            let room =
                Rect::from_center_size(rect.right_center() - vec2(18.0, 0.0), vec2(20.0, 18.0));
            let add = ui.place(room, Button::new("+").small().frame_when_inactive(false));
            if add.on_hover_text(format!("Adds one {}.", group.noun())).clicked() {
                self.editor.perform(|editor| editor.add(group));
            }
        }
    }

    fn member(
        &mut self,
        ui: &mut Ui,
        response: &Response,
        line: &Line,
        (group, index): (Group, usize),
        faulty: bool,
    ) {
        let (editor, rect, painter) = (&mut self.editor, response.rect, ui.painter());
        let selected = editor.selection.within(group).contains(&index)
            || editor.selection.last() == (group, index);
        if selected || response.hovered() {
            painter.rect_filled(rect, 4, if selected { theme::SELECTED } else { theme::RAISED });
        }
        let font = |size: f32| FontId::proportional(size);
        let (mut left, mut right, mut ink) = (rect.left() + 6.0, rect.right() - 12.0, theme::TEXT);
        let mut on_arrow = false;
        if let Line::Object(row) = line {
            let object = &editor.scene.objects[index];
            left += INDENT * (row.depth() + 1) as f32;
            if let Some(open) = row.open {
                let (at, arrow) =
                    (egui::pos2(left - 9.0, rect.center().y), if open { "⏷" } else { "⏵" });
                painter.text(at, Align2::CENTER_CENTER, arrow, font(13.0), theme::MUTED);
                on_arrow = response.interact_pointer_pos().is_some_and(|it| it.x < left);
                if on_arrow && response.clicked() {
                    self.outliner.tree.toggle(row);
                }
            }
            let note = if object.hidden { "hidden" } else { object.shape.variant() };
            if !object.name.starts_with(note) {
                let at = egui::pos2(right, rect.center().y);
                right =
                    painter.text(at, Align2::RIGHT_CENTER, note, font(11.0), theme::MUTED).left()
                        - 4.0;
            }
            if object.hidden {
                ink = theme::MUTED;
            }
        } else if group.kind().is_some() || matches!(group, Group::Emitters | Group::Captions) {
            let chip =
                Rect::from_center_size(egui::pos2(left + 6.0, rect.center().y), vec2(12.0, 12.0));
            let tint =
                |stops: &[Colour]| stops.last().map_or(Color32::BLACK, |&it| preview::colour32(it));
            let colour = match group {
                Group::Materials => tint(&editor.scene.materials[index].colour),
                Group::Emitters => tint(&editor.scene.emitters[index].colour),
                _ => theme::LINE,
            };
            painter.rect_filled(chip, 3, colour);
            left += INDENT + 4.0;
        }
        let ink = if faulty {
            theme::FAULT
        } else if selected {
            theme::ACCENT
        } else {
            ink
        };
        let room = Rect::from_x_y_ranges(left..=right, rect.y_range());
        let label = group.label(&editor.scene, index);
        painter.with_clip_rect(room).text(
            room.left_center(),
            Align2::LEFT_CENTER,
            label,
            font(14.0),
            ink,
        );

        if response.clicked() && !on_arrow || response.secondary_clicked() && !selected {
            if group == Group::Objects && ui.input(|it| it.modifiers.shift || it.modifiers.command)
            {
                editor.selection.toggle(index);
            } else {
                editor.selection = Selection::one(group, index);
            }
            (editor.notice, self.outliner.followed) = (None, editor.selection.clone());
            ui.ctx().request_repaint();
        }
        if response.double_clicked() && !on_arrow {
            editor.frame_selection();
        }
        if Group::LISTS.contains(&group) {
            let commands: &[_] = if group == Group::Objects {
                &[DUPLICATE, COPY, CLONE, HIDE, DELETE]
            } else {
                &[DELETE]
            };
            response.context_menu(|ui| {
                commands.iter().for_each(|&command| self.menu_item(ui, command))
            });
        }
    }
}

impl Outliner {
    /// Where to scroll to, if something that is out of view has been selected elsewhere.
    fn reveal(&mut self, lines: &[Line], selection: &Selection) -> Option<f32> {
        if self.followed == *selection {
            return None;
        }
        self.followed = selection.clone();
        let is_it = |line: &Line| line.member() == Some(selection.last());
        let middle = (lines.iter().position(is_it).filter(|&line| line > 0)? as f32 + 0.5) * LINE;
        let in_view = self.in_view?;
        (!in_view.shrink(LINE / 2.0).contains(middle))
            .then(|| (middle - in_view.span() / 2.0).max(0.0))
    }
}
