//! Buttons, menus and small displays that several parts of the window use.

use egui::{Button, Color32, DragValue, Pos2, Response, RichText, Sense, Shape, Stroke, Ui};
use egui::{emath::Numeric, vec2};
use retrace_lab::Kind;
use retrace_vga::Beam;

use super::Scene;
use crate::shell::{theme, widgets};
use crate::views::screen::colour_of;
use crate::{Command, keys};

pub fn rgb([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// The colour of an artefact; with none, of a mistake.
pub fn finding_colour(kind: Option<Kind>) -> Color32 {
    kind.map_or(theme::NOTE, |kind| rgb(colour_of(kind)))
}

pub fn place(beam: Beam) -> String {
    format!("frame {}, scanline {}, dot {}", beam.frame, beam.scanline, beam.dot)
}

/// Gives a button a tooltip that names its command's key.
pub fn explained(response: Response, about: &str, command: Command) -> Response {
    response.on_hover_ui(|ui| {
        ui.horizontal(|ui| {
            ui.label(about);
            keys::name_of(command).map(|key| widgets::key_cap(ui, &key));
        });
    })
}

impl Scene<'_> {
    /// Makes a button do a command.
    pub(super) fn bind(&mut self, response: Response, about: &str, command: impl Into<Command>) {
        let command = command.into();
        if explained(response, about, command).clicked() {
            self.intend(command);
        }
    }

    /// A line of a menu, lit if it is `on`, with its key at the right.
    pub(super) fn item(&mut self, ui: &mut Ui, label: &str, on: bool, command: impl Into<Command>) {
        let command = command.into();
        let key = RichText::new(keys::name_of(command).unwrap_or_default()).small().weak();
        if ui.add(Button::selectable(on, label).right_text(key)).clicked() {
            self.intend(command);
        }
    }
}

/// A button that opens a menu.
pub fn menu(ui: &mut Ui, label: impl Into<RichText>, contents: impl FnOnce(&mut Ui)) -> Response {
    let arrow = RichText::new("▾").weak();
    let button =
        egui::containers::menu::MenuButton::from_button(Button::new((label.into(), arrow)));
    let contents = |ui: &mut Ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().button_padding = vec2(8.0, 3.0);
        contents(ui);
    };
    button.ui(ui, contents).0
}

/// A number that can be dragged or typed, in hexadecimal.
pub fn hex<T: Numeric>(value: &mut T, digits: usize) -> DragValue<'_> {
    let parse = |text: &str| {
        let text = text.trim().to_ascii_lowercase();
        let digits = text.trim_start_matches("0x").trim_start_matches('$').trim_end_matches('h');
        u32::from_str_radix(digits, 16).ok().map(f64::from)
    };
    DragValue::new(value)
        .hexadecimal(digits, false, true)
        .custom_parser(parse)
        .update_while_editing(false)
}

/// A table of names and values.
pub fn facts<N: Into<RichText>>(
    ui: &mut Ui,
    id: &str,
    rows: impl IntoIterator<Item = (N, String)>,
) {
    egui::Grid::new(id).spacing([14.0, 3.0]).min_row_height(16.0).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(name.into().size(13.0).weak());
            ui.label(RichText::new(value).monospace().color(theme::BRIGHT));
            ui.end_row();
        }
    });
}

/// A square of colour, and what it stands for.
pub fn legend(ui: &mut Ui, colour: Color32, label: &str) -> Response {
    let text =
        ui.painter().layout_no_wrap(label.into(), egui::FontId::proportional(12.0), theme::TEXT);
    let (rect, response) = ui.allocate_exact_size(text.size() + vec2(16.0, 0.0), Sense::click());
    let square = egui::Rect::from_center_size(rect.left_center() + vec2(4.5, 0.0), vec2(9.0, 9.0));
    ui.painter().rect_filled(square, 2, colour);
    ui.painter().galley(rect.min + vec2(13.0, 0.0), text, theme::TEXT);
    response
}

/// A drawing on a button. The fonts have too few.
#[derive(Clone, Copy)]
pub enum Icon {
    Play,
    Pause,
    Close,
    /// One or two arrowheads, pointing this way.
    Chevrons(usize, egui::Vec2),
}

pub fn icon_button(ui: &mut Ui, icon: Icon) -> Response {
    let is_main = matches!(icon, Icon::Play | Icon::Pause);
    let size = match icon {
        Icon::Close => vec2(20.0, 20.0),
        _ => vec2(if is_main { 42.0 } else { 28.0 }, 26.0),
    };
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let (look, centre, painter) = (ui.style().interact(&response), rect.center(), ui.painter());
    if is_main {
        painter.rect_filled(
            rect,
            6,
            theme::ACCENT.lerp_to_gamma(theme::BRIGHT, 0.3 * f32::from(response.hovered())),
        );
    } else if response.hovered() {
        painter.rect_filled(rect, 5, look.weak_bg_fill);
    }
    let at = |points: &[[f32; 2]]| {
        points.iter().map(|&[x, y]| centre + vec2(x, y)).collect::<Vec<Pos2>>()
    };
    match icon {
        Icon::Play => {
            let corners = at(&[[-4.0, -6.5], [7.0, 0.0], [-4.0, 6.5]]);
            painter.add(Shape::convex_polygon(corners, theme::BACKDROP, Stroke::NONE));
        }
        Icon::Pause => {
            for x in [-3.5, 3.5] {
                painter.line(at(&[[x, -6.0], [x, 6.0]]), Stroke::new(3.5, theme::BACKDROP));
            }
        }
        Icon::Close => {
            for x in [-4.0, 4.0] {
                painter.line(at(&[[x, -4.0], [-x, 4.0]]), Stroke::new(1.3, theme::MUTED));
            }
        }
        Icon::Chevrons(count, way) => {
            for n in 0..count {
                let tip = centre + way * (2.5 + 5.0 * n as f32 - 2.5 * (count - 1) as f32);
                let arm = |side: f32| tip - 5.0 * way + side * way.rot90();
                painter.line(vec![arm(5.0), tip, arm(-5.0)], Stroke::new(1.6, look.text_color()));
            }
        }
    }
    response
}
