//! The menus, the shelf of shapes and the status bar.

use egui::{Align, Button, Label, Layout, MenuBar, RichText, Sides, Ui, vec2};
use retrace_inspector::shell::{theme, widgets};
use retrace_scene::Precision;
use retrace_scene::model::Shape;

use super::commands::{CLONE, COPY, DIFFERENCE, GROUP, INTERSECTION, MENUS, PLAY, UNION};
use super::{Window, preview};

/// The room that the shelf's buttons need beside its shapes. With less, they are in a menu only.
const SHELF_BUTTONS: f32 = 230.0;

impl Window {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui) {
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding = vec2(7.0, 3.0);
            ui.spacing_mut().item_spacing.x = 2.0;
            if self.player.is_some() {
                ui.weak("Playing on the emulated VGA");
            } else {
                self.menus(ui);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let label = if self.player.is_some() {
                    "■ Back to the editor"
                } else {
                    "▶ Play on the VGA"
                };
                let play = Button::new(RichText::new(label).color(theme::ACCENT));
                let key = PLAY.key_name(ui.ctx()).unwrap_or_default();
                self.button_as(ui, PLAY, play.fill(theme::SELECTED).shortcut_text(key));
                ui.add_space(12.0);
                let name = self.editor.path().file_name().unwrap_or_default().to_string_lossy();
                if self.editor.is_modified() {
                    let tip =
                        "These changes are kept beside the file until you save or discard them.";
                    widgets::badge(ui, "unsaved", theme::NOTE).on_hover_text(tip);
                    ui.add_space(6.0);
                }
                ui.add(Label::new(RichText::new(name).weak()).truncate());
            });
        });
    }

    fn menus(&mut self, ui: &mut Ui) {
        for (title, groups) in MENUS {
            ui.menu_button(title, |ui| {
                ui.set_min_width(190.0);
                ui.spacing_mut().item_spacing.y = 2.0;
                for (nth, group) in groups.iter().enumerate() {
                    if nth > 0 {
                        ui.separator();
                    }
                    group.iter().for_each(|&command| self.menu_item(ui, command));
                }
            });
        }
    }

    pub(super) fn shelf(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 3.0);
            self.shape_buttons(ui);
            if ui.available_width() < SHELF_BUTTONS {
                return;
            }
            ui.add(egui::Separator::default().spacing(14.0));
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.spacing_mut().button_padding = vec2(4.0, 2.0);
            ui.vertical(|ui| {
                ui.add_space(2.0);
                for row in [[COPY, CLONE, GROUP], [UNION, DIFFERENCE, INTERSECTION]] {
                    ui.horizontal(|ui| {
                        for (command, width) in row.into_iter().zip([52.0, 72.0, 80.0]) {
                            let button = Button::new(RichText::new(command.label).small());
                            self.button_as(ui, command, button.min_size(vec2(width, 22.0)));
                        }
                    });
                }
            });
        });
    }

    /// A button for each generator, with its picture.
    fn shape_buttons(&mut self, ui: &mut Ui) {
        for ((name, icon), about) in self.icons.iter().zip(Shape::ABOUT) {
            if preview::icon_button(ui, name, icon).on_hover_text(*about).clicked() {
                self.editor.perform(|it| it.add_shape(Shape::named(name).unwrap_or_default()));
            }
        }
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        let (editor, sizes) = (&self.editor, self.editor.sizes());
        let objects = editor.scene.objects.len();
        let figures = |ui: &mut Ui| {
            let packed = format!("{} packed", counted(sizes.total, "byte"));
            ui.label(RichText::new(packed).color(theme::ACCENT)).on_hover_ui(|ui| {
                for precision in Precision::ALL {
                    let bytes = counted(editor.scene.packed_sizes(precision).total, "byte");
                    ui.label(format!("{bytes} with --precision {precision}"));
                }
                if objects > 0 {
                    ui.weak(format!(
                        "{:.1} bytes an object",
                        sizes.objects as f32 / objects as f32
                    ));
                }
            });
            let triangles = counted(editor.world().triangles(), "triangle");
            ui.weak(format!("{}  ·  {triangles}  ·", counted(objects, "object")));
        };
        let message = |ui: &mut Ui| match &editor.notice {
            Some(notice) => {
                let colour = if notice.is_fault { theme::FAULT } else { theme::GOOD };
                ui.add(Label::new(RichText::new(&notice.text).color(colour)).wrap());
            }
            None if self.player.is_some() => {}
            None => {
                let hint = "Drag to orbit  ·  right-drag to pan  ·  wheel to zoom  ·  F1 for help";
                let hint = if ui.available_width() < 420.0 { "F1 for help" } else { hint };
                ui.weak(hint);
            }
        };
        Sides::new().shrink_left().spacing(16.0).show(ui, message, figures);
    }
}

/// "1 byte", "1,024 bytes".
pub(super) fn counted(count: usize, noun: &str) -> String {
    let mut digits = count.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}
