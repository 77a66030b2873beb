//! Every register, decoded into its fields, all of which can be edited.

use egui::{Align, Button, Color32, DragValue, Layout, RichText, Ui, vec2};
use retrace_machine::Edit;
use retrace_vga::{Field, Meaning, Register, Unit};

use super::hint;
use crate::shell::theme;
use crate::ui::controls::{hex, menu};
use crate::ui::{Intent, Scene};
use crate::{Purpose, WindowCommand};

/// Where a register's name, and its fields under it, begin.
const INDENT: f32 = 24.0;

pub struct RegisterList {
    unit: Unit,
}

impl Default for RegisterList {
    fn default() -> Self {
        Self { unit: Unit::Crtc }
    }
}

fn ink(changed: bool, otherwise: Color32) -> Color32 {
    if changed { theme::ACCENT } else { otherwise }
}

impl RegisterList {
    pub(super) fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>) {
        let cursor = scene.run.cursor();
        let (now, before) = (cursor.card().registers(), cursor.card_at_opening().registers());
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            ui.spacing_mut().button_padding.x = 5.0;
            for unit in Unit::ALL.into_iter().rev() {
                let tab = ui.selectable_value(
                    &mut self.unit,
                    unit,
                    RichText::new(unit.name()).size(12.5),
                );
                if unit.registers().any(|register| now.value(register) != before.value(register)) {
                    ui.painter().circle_filled(
                        tab.rect.right_top() + vec2(-3.0, 3.0),
                        2.5,
                        theme::ACCENT,
                    );
                }
            }
        });
        ui.horizontal(|ui| {
            menu(ui, RichText::new("File").size(12.5), |ui| {
                for (label, purpose) in [
                    ("Load a TWEAK file…", Purpose::LoadTweak),
                    ("Save a TWEAK file…", Purpose::SaveTweak),
                    ("Export a bus script…", Purpose::SaveScript),
                ] {
                    scene.item(ui, label, false, WindowCommand::Ask(purpose));
                }
            });
            hint(ui, "Drag or click to edit. Amber: changed this frame.");
        });
        ui.spacing_mut().item_spacing = vec2(3.0, 2.0);
        ui.spacing_mut().button_padding = vec2(5.0, 1.0);
        ui.spacing_mut().interact_size = vec2(28.0, 18.0);
        ui.style_mut().drag_value_text_style = egui::TextStyle::Monospace;
        for register in self.unit.registers() {
            let mut value = now.value(register);
            ui.push_id(register, |ui| row(ui, register, &mut value, before.value(register)));
            if value != now.value(register) {
                scene.intend(Intent::Edit(Edit::Register(register, value)));
            }
        }
    }
}

fn row(ui: &mut Ui, register: Register, value: &mut u8, before: u8) {
    let changed = *value != before;
    ui.horizontal(|ui| {
        let index = if register.unit() == Unit::General {
            "  ".into()
        } else {
            format!("{:02X}", register.index())
        };
        ui.label(RichText::new(index).monospace().weak());
        ui.add_space(5.0);
        ui.label(RichText::new(register.name()).size(13.0).color(ink(changed, theme::BRIGHT)));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.visuals_mut().override_text_color = Some(ink(changed, theme::BRIGHT));
            ui.add(hex(value, 2).speed(0.15).suffix("h"));
            if register.fields().is_empty() {
                ui.label(RichText::new(format!("{value} ")).monospace().color(theme::MUTED));
            }
        });
    });
    if !register.fields().is_empty() {
        ui.horizontal(|ui| {
            ui.add_space(INDENT);
            ui.horizontal_wrapped(|ui| {
                register.fields().iter().for_each(|&field| chip(ui, field, value, before));
            });
        });
        ui.add_space(3.0);
    }
}

/// A field. A click turns a flag over or takes the next choice; the rest are dragged or typed.
fn chip(ui: &mut Ui, field: Field, value: &mut u8, before: u8) {
    let (mut part, most) = (field.of(*value), field.of(0xFF));
    let changed = part != field.of(before);
    let text =
        |text: String, colour: Color32| RichText::new(text).small().color(ink(changed, colour));
    let described = format!("{} {}", field.name, field.describe(*value));
    let response = match field.meaning {
        Meaning::Flag if part == 0 => ui.add(
            Button::new(text(field.name.into(), theme::MUTED.gamma_multiply(0.7)))
                .fill(theme::BACKDROP),
        ),
        Meaning::Flag => ui.add(Button::new(text(field.name.into(), theme::TEXT))),
        Meaning::Choice(_) => ui.add(Button::new(text(described, theme::TEXT))),
        Meaning::Number | Meaning::Bits | Meaning::Planes => {
            let (style, whole) = (ui.style().clone(), *value);
            ui.style_mut().drag_value_text_style = egui::TextStyle::Small;
            ui.visuals_mut().override_text_color = Some(ink(changed, theme::TEXT));
            let words = move |part: f64, _| field.describe(field.with(whole, part as u8));
            let drag =
                DragValue::new(&mut part).range(0..=most).speed(0.1).update_while_editing(false);
            let drag = drag
                .prefix(format!("{} ", field.name))
                .custom_formatter(words)
                .custom_parser(move |typed| parse(field, typed));
            // A drag value does not wrap by itself.
            let width = ui
                .painter()
                .layout_no_wrap(described, egui::FontId::proportional(12.0), theme::TEXT)
                .size()
                .x;
            if width + 12.0 > ui.available_size_before_wrap().x {
                ui.end_row();
            }
            let response = ui.add(drag);
            ui.set_style(style);
            response
        }
    };
    if response.clicked() && matches!(field.meaning, Meaning::Flag | Meaning::Choice(_)) {
        part = if part == most { 0 } else { part + 1 };
    }
    response.on_hover_ui(|ui| {
        _ = ui.monospace(format!("mask {:02X}h: {}", field.mask, field.describe(*value)))
    });
    *value = field.with(*value, part);
}

/// Reads a field as [`Field::describe`] writes it.
fn parse(field: Field, typed: &str) -> Option<f64> {
    let digits = || typed.chars().filter_map(|letter| letter.to_digit(10));
    match field.meaning {
        Meaning::Planes => digits().try_fold(0, |set, plane| (plane < 4).then(|| set | 1 << plane)),
        Meaning::Bits => u8::from_str_radix(typed.trim().trim_end_matches(['b', 'B']), 2).ok(),
        _ => typed.trim().parse().ok(),
    }
    .map(f64::from)
}
