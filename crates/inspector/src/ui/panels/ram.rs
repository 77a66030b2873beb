//! Any RAM as a picture in the card's palette, for back buffers and sprites.

use egui::{DragValue, Sense, Ui, vec2};

use super::hint;
use crate::ui::Scene;
use crate::ui::controls::hex;
use crate::ui::marks::{self, Grid};
use crate::views::memory::{find_back_buffer, indexed};

const MOST_SIDE: usize = 1024;

pub struct Ram {
    address: usize,
    size: [usize; 2],
    search_failed: bool,
}

impl Default for Ram {
    fn default() -> Self {
        Self { address: 0x1_0000, size: [320, 200], search_failed: false }
    }
}

impl Ram {
    pub(super) fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>) {
        let (card, ram) = (scene.run.cursor().card(), &scene.run.machine().ram[..]);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            // Dragging moves by whole rows, so that the picture does not shear.
            let address =
                hex(&mut self.address, 5).range(0..=ram.len() - 1).speed(self.size[0] as f64);
            ui.add(address.suffix("h"))
                .on_hover_text("The physical address: segment × 16 + offset");
            ui.add(DragValue::new(&mut self.size[0]).range(1..=MOST_SIDE).speed(0.2));
            ui.weak("×");
            ui.add(DragValue::new(&mut self.size[1]).range(1..=MOST_SIDE));
            if ui.button("Find").on_hover_text("Look for a copy of the page on show").clicked() {
                let found = find_back_buffer(card, ram);
                (self.address, self.search_failed) =
                    (found.unwrap_or(self.address), found.is_none());
            }
        });
        let shape = vec2(self.size[0] as f32, self.size[1] as f32);
        let scale = (vec2(1.0, 1.2) * ui.available_width() / shape).min_elem();
        let (rect, response) = ui.allocate_exact_size(shape * scale, Sense::hover());
        if ui.is_rect_visible(rect) {
            let bytes = ram[self.address..].iter().copied();
            scene.pictures.paint_shared(
                ui.painter(),
                rect,
                &indexed(card, self.size, bytes).into(),
            );
        }
        let pixel = response
            .hover_pos()
            .and_then(|pointer| Grid { rect, size: self.size }.pixel_at(pointer));
        let address = pixel.map(|[x, y]| self.address + y * self.size[0] + x);
        if let Some((address, byte)) =
            address.and_then(|address| Some((address, ram.get(address)?)))
        {
            marks::tooltip(&response, |ui| {
                _ = ui.monospace(format!("{address:05X}h = {byte} ({byte:02X}h)"))
            });
        }
        if self.search_failed {
            hint(ui, "No copy of the page was found. A Rust guest's buffers are not in this RAM.");
        }
        hint(ui, "A byte a pixel. RAM is not recorded: this is it as the guest last left it.");
    }
}
