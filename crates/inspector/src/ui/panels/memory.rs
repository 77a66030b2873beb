//! All of display memory, with the pages that the CRTC shows outlined.

use std::ops::Range;
use std::rc::Rc;

use egui::{Align2, Color32, Rect, ScrollArea, Sense, StrokeKind, Ui, vec2};
use retrace_vga::{Frame, reg};

use crate::model::Version;
use crate::shell::{theme, widgets};
use crate::ui::controls::{facts, legend};
use crate::ui::marks::{self, Grid};
use crate::ui::{Memo, Scene};
use crate::views::memory::Layout;

/// The share of the window's height that the picture may take.
const MOST_HEIGHT: f32 = 0.62;
/// Lines of pixels in view: all of memory in the usual graphics modes, and two pages of text.
const MOST_LINES: f32 = 830.0;
/// A narrow layout is not blown up to the dock's width.
const MOST_SCALE: f32 = 4.0;
const LATCHED: Color32 = theme::NOTE;
const PENDING: Color32 = Color32::from_rgb(0xE0, 0x8C, 0xFF);

#[derive(Default)]
pub struct Memory {
    /// One plane, or all four together.
    plane: Option<usize>,
    is_magnified: bool,
    picture: Memo<(Version, Option<usize>, Range<usize>), Rc<Frame>>,
}

impl Memory {
    pub(super) fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>) {
        let card = scene.run.cursor().card();
        let (layout, registers, vertical) = (Layout::of(card), card.registers(), card.vertical());
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.selectable_value(&mut self.plane, None, "All planes");
            (0..4).for_each(|plane| {
                _ = ui.selectable_value(&mut self.plane, Some(plane), plane.to_string())
            });
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.toggle_value(&mut self.is_magnified, "Magnify")
            });
        });

        let outlines = layout.outlines(card);
        let parts = [
            ("split", &outlines.split, theme::GOOD, 0),
            ("pending", &outlines.pending, PENDING, registers.start_address()),
            ("latched", &outlines.latched, LATCHED, vertical.latched_start),
            ("shown", &outlines.shown, theme::ACCENT, vertical.frame_start_address),
        ];
        let [cell_width, cell_height] = layout.cell.map(|side| side as f32);
        let fitted = (ui.available_width() / (layout.pitch as f32 * cell_width)).min(MOST_SCALE);
        let scale = if self.is_magnified { (2.0 * fitted).ceil() } else { fitted };
        let size =
            vec2(layout.pitch as f32 * cell_width, layout.rows() as f32 * cell_height) * scale;
        let height =
            size.y.min(MOST_LINES * scale).min(ui.ctx().content_rect().height() * MOST_HEIGHT);
        ScrollArea::new([self.is_magnified, true])
            .min_scrolled_height(height)
            .max_height(height)
            .show(ui, |ui| {
                let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
                let (grid, visible) = (
                    Grid { rect, size: [layout.pitch, layout.rows()] },
                    ui.clip_rect().intersect(rect),
                );
                if !visible.is_positive() {
                    return;
                }
                let row_at = |y: f32| ((y - rect.top()) / (cell_height * scale)) as usize;
                let rows = row_at(visible.top())..layout.rows().min(row_at(visible.bottom()) + 1);
                let picture =
                    self.picture.get((scene.inspector.version(), self.plane, rows.clone()), || {
                        Rc::new(match self.plane {
                            Some(plane) => layout.plane(card, plane, rows.clone()),
                            None => layout.picture(card, rows.clone()),
                        })
                    });
                let painter = ui.painter_at(rect);
                scene.pictures.paint_shared(&painter, grid.rect_of(0..layout.pitch, rows), picture);
                for (name, blocks, colour, _) in parts {
                    let rects: Vec<Rect> = blocks
                        .iter()
                        .map(|it| grid.rect_of(it.cells.clone(), it.rows.clone()))
                        .collect();
                    rects.iter().for_each(|&rect| {
                        _ = painter.rect_stroke(rect, 0, (1.5, colour), StrokeKind::Inside)
                    });
                    if let Some(first) = rects.first() {
                        // Pages a step apart would hide each other's names in one corner.
                        let corner = match name {
                            "pending" => Align2::RIGHT_BOTTOM,
                            "latched" => Align2::RIGHT_TOP,
                            _ => Align2::LEFT_TOP,
                        };
                        widgets::tag(
                            &painter,
                            corner.pos_in_rect(&first.shrink(3.0)),
                            corner,
                            name,
                            colour,
                        );
                    }
                }
                if let Some([cell, row]) =
                    response.hover_pos().and_then(|pointer| grid.pixel_at(pointer))
                {
                    let counter = (row * layout.pitch + cell) as u16;
                    let offset = registers.fetch_offset(counter, 0);
                    let bytes = card.planes()[usize::from(offset)]
                        .to_le_bytes()
                        .map(|byte| format!("{byte:02X}"));
                    let rows = [
                        ("CRTC address", format!("{counter:04X}h")),
                        ("Plane offset", format!("{offset:04X}h")),
                        ("Planes 0-3", bytes.join(" ")),
                    ];
                    marks::tooltip(&response, |ui| facts(ui, "cell", rows));
                }
            });
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().interact_size.y = 14.0;
            for (name, _, colour, start) in parts[1..].iter().rev() {
                legend(ui, *colour, &format!("{name} {start:04X}h"));
            }
            if !outlines.split.is_empty() {
                legend(
                    ui,
                    theme::GOOD,
                    &format!("split after scanline {}", registers.line_compare()),
                );
            }
        });
        if registers.is(reg::CHAIN_4) {
            super::hint(
                ui,
                "Chain-4 uses the first quarter; the rest lies in the gaps between its bytes.",
            );
        }
    }
}
