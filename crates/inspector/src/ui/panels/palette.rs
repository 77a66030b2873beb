//! The DAC's 256 colours, to look at, edit and export.

use egui::{Sense, Slider, StrokeKind, Ui, vec2};
use retrace_machine::Edit;
use retrace_vga::colour;

use super::hint;
use crate::shell::theme;
use crate::ui::controls::rgb;
use crate::ui::marks::{self, Grid};
use crate::ui::{Intent, Scene};
use crate::{Purpose, WindowCommand};

#[derive(Default)]
pub struct Palette {
    picked: u8,
}

impl Palette {
    pub(super) fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>) {
        let cursor = scene.run.cursor();
        let (entries, before) =
            (&cursor.card().dac().entries, &cursor.card_at_opening().dac().entries);
        let cell = vec2((ui.available_width() / 16.0).floor(), 12.0);
        let (rect, response) = ui.allocate_exact_size(cell * 16.0, Sense::click());
        let grid = Grid { rect, size: [16, 16] };
        let swatch =
            |entry: usize| grid.rect_of(entry % 16..entry % 16 + 1, entry / 16..entry / 16 + 1);
        let mut swatches = egui::Mesh::default();
        for (entry, &levels) in entries.iter().enumerate() {
            let ([red, green, blue, _], rect) = (colour(levels).to_ne_bytes(), swatch(entry));
            swatches.add_colored_rect(
                rect.with_max_x(rect.right() - 1.0).with_max_y(rect.bottom() - 1.0),
                rgb([red, green, blue]),
            );
            if levels != before[entry] {
                swatches.add_colored_rect(
                    egui::Rect::from_min_size(rect.min, vec2(4.0, 4.0)),
                    theme::ACCENT,
                );
            }
        }
        ui.painter().add(swatches);
        ui.painter().rect_stroke(
            swatch(self.picked.into()),
            1,
            (1.5, theme::BRIGHT),
            StrokeKind::Middle,
        );
        if let Some([x, y]) = response.hover_pos().and_then(|pointer| grid.pixel_at(pointer)) {
            let (entry, [red, green, blue]) = (16 * y + x, entries[16 * y + x]);
            marks::tooltip(&response, |ui| {
                _ = ui.monospace(format!("{entry} ({entry:02X}h) = {red}, {green}, {blue}"))
            });
            if response.clicked() {
                self.picked = entry as u8;
            }
        }

        let mut levels = entries[usize::from(self.picked)];
        ui.horizontal(|ui| {
            ui.weak("Entry");
            ui.add(egui::DragValue::new(&mut self.picked));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                scene.bind(
                    ui.button("Export…"),
                    "As a JASC .pal or GIMP .gpl file",
                    WindowCommand::Ask(Purpose::SavePalette),
                );
            });
        });
        ui.spacing_mut().slider_width = ui.available_width() - 104.0;
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut changed = false;
        for (level, name) in levels.iter_mut().zip(["red", "green", "blue"]) {
            changed |= ui.add(Slider::new(level, 0..=63).text(name)).changed();
        }
        if changed {
            scene.intend(Intent::Edit(Edit::Colour(self.picked, levels)));
        }
        hint(ui, "A marked corner means that the entry has changed in this frame.");
    }
}
