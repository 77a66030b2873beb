//! The breakpoints that are set, and a row for each kind to set another.

use egui::{DragValue, Ui};
use retrace_machine::VIDEO_MEMORY;
use retrace_vga::{Register, Unit, port, reg};

use super::hint;
use crate::Breakpoint;
use crate::shell::{theme, widgets};
use crate::ui::controls::{Icon, hex, icon_button, menu};
use crate::ui::{Intent, Scene};

/// What the rows hold.
pub struct Breakpoints {
    scanline: usize,
    port: u16,
    register: Register,
    memory: [u32; 2],
}

impl Default for Breakpoints {
    fn default() -> Self {
        let memory = [VIDEO_MEMORY.start, VIDEO_MEMORY.start + 319];
        Self { scanline: 200, port: port::DAC_DATA, register: reg::START_ADDRESS_HIGH, memory }
    }
}

impl Breakpoints {
    pub(super) fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>) {
        for breakpoint in &scene.inspector.breakpoints {
            ui.horizontal(|ui| {
                if icon_button(ui, Icon::Close).on_hover_text("Clear").clicked() {
                    scene.intend(Intent::Toggle(breakpoint.clone()));
                }
                ui.colored_label(theme::ACCENT, format!("Stop at {breakpoint}"));
            });
        }
        if scene.inspector.breakpoints.is_empty() {
            hint(ui, "None is set. They work in a replay too.");
        }
        widgets::section(ui, "Stop at");
        let mut row = |ui: &mut Ui, name: &str, fields: &mut dyn FnMut(&mut Ui) -> Breakpoint| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 5.0;
                let add = ui
                    .add_sized([80.0, 22.0], egui::Button::new(name))
                    .on_hover_text("Set this breakpoint");
                let breakpoint = fields(ui);
                if add.clicked() && !scene.inspector.breakpoints.contains(&breakpoint) {
                    scene.intend(Intent::Toggle(breakpoint));
                }
            });
        };
        row(ui, "+ Scanline", &mut |ui| {
            ui.add(DragValue::new(&mut self.scanline).range(0..=2049));
            Breakpoint::Scanline(self.scanline)
        });
        row(ui, "+ Port", &mut |ui| {
            ui.add(hex(&mut self.port, 3).suffix("h").speed(0.1));
            Breakpoint::Port(self.port)
        });
        row(ui, "+ Register", &mut |ui| {
            menu(ui, self.register.name(), |ui| self.register_menu(ui));
            Breakpoint::Register(self.register)
        });
        row(ui, "+ Memory", &mut |ui| {
            let ([first, last], most) = (&mut self.memory, VIDEO_MEMORY.end - 1);
            ui.add(hex(first, 5).range(VIDEO_MEMORY.start..=most).suffix("h"));
            ui.weak("to");
            ui.add(hex(last, 5).range(*first..=most).suffix("h"));
            Breakpoint::Memory(*first..=*last)
        });
        row(ui, "+ Artefact", &mut |_| Breakpoint::Finding);
    }

    fn register_menu(&mut self, ui: &mut Ui) {
        for unit in Unit::ALL {
            ui.menu_button(unit.name(), |ui| {
                egui::ScrollArea::vertical().show(ui, |ui| {
                    for register in unit.registers() {
                        ui.selectable_value(&mut self.register, register, register.name());
                    }
                });
            });
        }
    }
}
