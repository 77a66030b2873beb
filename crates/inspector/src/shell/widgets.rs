//! Small parts that give every panel the same look.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Response, RichText, Sense, Ui};
use egui::{Vec2, vec2};

use super::theme;

/// A small capital heading above a group of rows.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(title.to_uppercase()).size(11.0).extra_letter_spacing(1.0).weak());
}

/// Text on a rounded patch.
fn patch(ui: &mut Ui, text: &str, font: FontId, ink: Color32, fill: Color32) -> Response {
    let (text, padding) = (ui.painter().layout_no_wrap(text.into(), font, ink), vec2(6.0, 2.0));
    let (rect, response) = ui.allocate_exact_size(text.size() + 2.0 * padding, Sense::hover());
    ui.painter().rect_filled(rect, 4, fill);
    ui.painter().galley(rect.min + padding, text, ink);
    response
}

/// A word on a patch of its own colour.
pub fn badge(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    patch(ui, text, FontId::proportional(12.0), colour, colour.gamma_multiply(0.16))
}

/// The name of a key, drawn as its cap.
pub fn key_cap(ui: &mut Ui, name: &str) -> Response {
    patch(ui, name, FontId::monospace(11.5), theme::BRIGHT, theme::LINE)
}

/// A label that can be read over any picture.
pub fn tag(painter: &Painter, at: Pos2, anchor: Align2, text: &str, colour: Color32) -> Rect {
    let text = painter.layout_no_wrap(text.into(), FontId::monospace(11.0), colour);
    let padding = Vec2::new(5.0, 2.0);
    let rect = anchor.anchor_size(at, text.size() + 2.0 * padding);
    painter.rect_filled(rect, 3, theme::BACKDROP.gamma_multiply(0.85));
    painter.galley(rect.min + padding, text, colour);
    rect
}
