//! The overlay that lists every key.

use egui::{Align, Context, Layout, RichText, Ui};

use crate::shell::{theme, widgets};
use crate::{Inspector, keys};

const COLUMN: f32 = 330.0;
const LEAST_COLUMN: f32 = 280.0;
const POINTER: &str = "While paused: point at a pixel to see who wrote it, click to go there, \
                       scroll to zoom, drag to pan.";

/// Returns false once the user has closed it.
pub fn show(context: &Context, inspector: &Inspector) -> bool {
    let room = context.content_rect().size();
    let count = (((room.x - 70.0) / LEAST_COLUMN) as usize).clamp(1, 3);
    let frame = egui::Frame::window(&context.style()).inner_margin(20);
    let modal = egui::Modal::new("help".into()).frame(frame).show(context, |ui| {
        ui.set_width((COLUMN * count as f32).min(room.x - 70.0));
        ui.label(RichText::new("Keys").heading().color(theme::BRIGHT));
        ui.weak("While the guest runs, it gets every key that is not listed here, and the mouse.");
        let height = room.y - 150.0;
        let scrolled = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
        scrolled.show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 28.0;
            ui.set_width(ui.available_width() - 10.0); // Clear of the scroll bar.
            ui.columns(count, |columns| lists(columns, inspector));
            ui.add_space(8.0);
            ui.weak(POINTER);
        });
    });
    !modal.should_close()
}

/// The inspector's keys, two groups to a column, and then the demo's.
fn lists(columns: &mut [Ui], inspector: &Inspector) {
    let last = columns.len() - 1;
    for (place, (title, bindings)) in keys::GROUPS.into_iter().enumerate() {
        let ui = &mut columns[(place / 2).min(last)];
        ui.add_space(6.0);
        widgets::section(ui, title);
        for binding in bindings {
            row(
                ui,
                binding.label,
                binding.keys.iter().map(|&(with, key, _)| keys::name(with, key)),
            );
        }
    }
    let demo = inspector.run().and_then(|run| inspector.catalogue().demo_of(&run.request().origin));
    if let Some(demo) = demo.filter(|demo| !demo.keys.is_empty()) {
        let ui = &mut columns[last];
        widgets::section(ui, demo.name);
        demo.keys.iter().for_each(|&(key, what)| row(ui, what, [key.into()].into_iter()));
    }
}

fn row(ui: &mut Ui, label: &str, keys: impl DoubleEndedIterator<Item = String>) {
    ui.spacing_mut().item_spacing = egui::vec2(4.0, 2.0);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            keys.rev().for_each(|key| _ = widgets::key_cap(ui, &key));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(label).truncate())
            });
        });
    });
}
