//! The event map, and the events round the cursor as a list.

use egui::{Align2, AtomExt, Button, Label, RichText, Sense, StrokeKind, Ui, vec2};
use retrace_lab::explain::operation;

use super::hint;
use crate::model::Version;
use crate::shell::{theme, widgets};
use crate::ui::controls::{facts, legend, place, rgb};
use crate::ui::marks::{self, Grid};
use crate::ui::{Intent, Memo, Scene};
use crate::views::events::{EventKind, EventMap, Explained, access_near, round_cursor};

/// How many events are listed before the cursor, and after it.
const LISTED: [usize; 2] = [4, 3];

#[derive(Default)]
pub struct Events {
    hidden: Vec<EventKind>,
    map: Memo<(Version, Vec<EventKind>), EventMap>,
    pointed: Memo<(Version, [usize; 2]), Option<Explained>>,
    list: Memo<Version, Vec<Explained>>,
}

impl Events {
    pub(super) fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>) {
        let (run, version) = (scene.run, scene.inspector.version());
        let (rect, response) =
            ui.allocate_exact_size(vec2(1.0, 0.72) * ui.available_width(), Sense::click());
        let map = self.map.get((version, self.hidden.clone()), || EventMap::new(run, &self.hidden));
        let grid = Grid { rect, size: [map.timing.horizontal.total, map.timing.vertical.total] };
        let (painter, [width, height]) = (ui.painter_at(rect), map.timing.displayed_size());
        scene.pictures.paint_shared(&painter, rect, &map.picture);
        painter.rect_stroke(
            grid.rect_of(0..width, 0..height),
            0,
            (1.0, theme::MUTED.gamma_multiply(0.4)),
            StrokeKind::Inside,
        );
        if map.counts.iter().all(|&count| count == 0) {
            widgets::tag(
                &painter,
                rect.center(),
                Align2::CENTER_CENTER,
                "no access in this frame",
                theme::MUTED,
            );
        }
        if scene.inspector.shows_beam() {
            marks::beam(&painter, grid, run.cursor().beam());
        }
        if let Some(pixel) = response.hover_pos().and_then(|pointer| grid.pixel_at(pointer))
            && let Some(pointed) =
                self.pointed.get((version, pixel), || access_near(run, &self.hidden, pixel))
        {
            painter.circle_stroke(
                grid.corner(pointed.beam.dot, pointed.beam.scanline),
                5.0,
                (1.0, theme::BRIGHT),
            );
            marks::tooltip(&response, |ui| explain(ui, scene, pointed));
            if response.clicked() {
                scene.intend(Intent::GoTo(pointed.event.time));
            }
        }

        ui.columns_const(|[left, right]| {
            for (place, kind) in EventKind::ALL.into_iter().enumerate() {
                let ui = if place < EventKind::ALL.len() / 2 { &mut *left } else { &mut *right };
                let colour =
                    if self.hidden.contains(&kind) { theme::PANEL } else { rgb(kind.colour()) };
                let label = match map.counts[kind as usize] {
                    0 => kind.name().into(),
                    count => format!("{} ×{count}", kind.name()),
                };
                ui.spacing_mut().item_spacing.y = 2.0;
                let key = legend(ui, colour, &label).on_hover_text("Click to hide or show");
                if key.clicked() && self.hidden.extract_if(.., |it| *it == kind).count() == 0 {
                    self.hidden.push(kind);
                }
            }
        });
        if scene.inspector.is_running() {
            return hint(ui, "Each access is where the beam was when it was made.");
        }
        let list = self.list.get(version, || round_cursor(run, LISTED[0], LISTED[1]));
        let current = list.iter().rposition(|it| it.event.time <= run.cursor().time());
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().button_padding = vec2(4.0, 1.0);
        ui.spacing_mut().interact_size.y = 18.0;
        for (number, listed) in list.iter().enumerate() {
            let Explained { event, beam, meaning } = listed;
            let colour =
                EventKind::of(event.action).map_or(theme::MUTED, |kind| rgb(kind.colour()));
            let at = RichText::new(format!("{:>3}:{:<3}", beam.scanline, beam.dot))
                .monospace()
                .size(11.0)
                .weak();
            let what = if meaning.is_empty() { operation(event) } else { meaning.clone() };
            let atoms = (
                at,
                RichText::new("●").size(9.0).color(colour),
                RichText::new(what).size(12.5).atom_shrink(true),
            );
            let row = ui.add(Button::selectable(current == Some(number), atoms).truncate());
            if row.on_hover_ui(|ui| explain(ui, scene, listed)).clicked() {
                scene.intend(Intent::GoTo(event.time));
            }
        }
    }
}

fn explain(ui: &mut Ui, scene: &Scene<'_>, Explained { event, beam, meaning }: &Explained) {
    if !meaning.is_empty() {
        ui.set_max_width(380.0);
        ui.add(Label::new(RichText::new(meaning).color(theme::BRIGHT)).wrap());
    }
    let site = scene.run.describe(event.site).name.clone();
    facts(ui, "event", [("What", operation(event)), ("Site", site), ("When", place(*beam))]);
}
