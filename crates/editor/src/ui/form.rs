//! Widgets for any record of the model, made from the list of fields that it gives of itself.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{
    Align, Button, ComboBox, DragValue, Frame, Label, Layout, Rect, Response, RichText, ScrollArea,
    Sense, Slider, TextEdit, Ui, vec2,
};
use glam::Vec3;
use retrace_inspector::shell::{theme, widgets};
use retrace_scene::model::Colour;
use retrace_scene::schema::{Choice, Field, Kind, List, Quantity, Value};
use retrace_scene::{Scene, limits};

use super::curve;
use super::gizmo::AXES;

/// The width of the labels, and the height of a row.
const LABEL: f32 = 68.0;
const ROW: f32 = 22.0;

/// What a link's widget asks of the editor.
pub(super) enum Wish {
    /// The link now holds the next unused name of this kind: make that thing.
    Create(Kind),
    /// Select what the link leads to.
    Open(Kind, String),
}

pub(super) struct Form<'a> {
    /// Where the names for links come from.
    scene: &'a Scene,
    pub wish: Option<Wish>,
}

impl<'a> Form<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, wish: None }
    }

    pub fn fields<'f>(&mut self, ui: &mut Ui, fields: impl IntoIterator<Item = Field<'f>>) {
        for field in fields {
            ui.push_id(field.key, |ui| self.field(ui, field));
        }
    }

    fn field(&mut self, ui: &mut Ui, Field { key, about, value, .. }: Field<'_>) {
        match value {
            // Renaming changes links too, so it is not the record's own business.
            Value::Name(_) => {}
            Value::Inline(record) => self.fields(ui, record.fields()),
            Value::Table(record) => {
                ui.weak(key).on_hover_text(about);
                ui.spacing_mut().indent = 10.0;
                ui.indent(key, |ui| self.fields(ui, record.fields()));
            }
            Value::Choice(choice) => {
                row(ui, key, about, |ui| variant(ui, choice, ui.available_width()));
                self.fields(ui, choice.parameters());
            }
            Value::List(list, most) => {
                widgets::section(ui, key);
                self.cards(ui, list);
                let add = Button::new(format!("+ Add {}", key.trim_end_matches('s')));
                if ui.add_enabled(list.items().len() < most, add).on_hover_text(about).clicked() {
                    list.add();
                }
            }
            Value::Points(points) => curve::points(ui, points),
            Value::Links(names, kind) => self.links(ui, key, about, names, kind),
            Value::Link(name, kind) => row(ui, key, about, |ui| self.link(ui, name, kind, false)),
            Value::OptionalLink(name, kind) => {
                row(ui, key, about, |ui| self.link(ui, name, kind, true))
            }
            Value::Flag(flag) => row(ui, key, about, |ui| _ = ui.checkbox(flag, "")),
            Value::Count(count, range) => row(ui, key, about, |ui| {
                let speed = (f64::from(*range.end()) / 100.0)
                    .clamp(0.04, 0.15)
                    .max(f64::from(*count).min(4096.0) / 100.0);
                filling(ui, ui.available_width(), number(count, range, speed));
            }),
            Value::Number(value, range) => row(ui, key, about, |ui| real(ui, value, range)),
            Value::Pair(pair) => {
                row(ui, key, about, |ui| vector(ui, pair.as_mut(), Quantity::Factor))
            }
            Value::Vector(value, quantity) => {
                row(ui, key, about, |ui| vector(ui, value.as_mut(), quantity))
            }
            Value::Channel(channel, quantity) => row(ui, key, about, |ui| {
                let mut given = channel.is_some();
                if ui.checkbox(&mut given, "").changed() {
                    *channel = given.then_some(Vec3::splat(quantity.neutral()));
                }
                if let Some(value) = channel {
                    vector(ui, value.as_mut(), quantity);
                }
            }),
            Value::Colour(value) => row(ui, key, about, |ui| colour(ui, value)),
            Value::Gradient(stops) => row(ui, key, about, |ui| gradient(ui, stops)),
            Value::Text(text) => row(ui, key, about, |ui| {
                let field = TextEdit::multiline(text).desired_rows(1).desired_width(f32::INFINITY);
                if ui.add(field).changed() {
                    text.truncate(text.floor_char_boundary(limits::TEXT));
                }
            }),
        }
    }

    /// A card for each record of a stack, headed by its kind.
    pub fn cards(&mut self, ui: &mut Ui, list: &mut dyn List) {
        let (mut deleted, mut lowered) = (None, None);
        let items = list.items();
        let count = items.len();
        for (index, item) in items.into_iter().enumerate() {
            let mut fields = item.fields().into_iter();
            let Some(Field { value: Value::Choice(kind), .. }) = fields.next() else { continue };
            ui.push_id(index, |ui| {
                card().show(ui, |ui| {
                    ui.horizontal(|ui| {
                        variant(
                            ui,
                            kind,
                            ui.available_width() - 3.0 * (ROW + ui.spacing().item_spacing.x),
                        );
                        let mut tool = |sign: &str, tip: &str, enabled: bool| {
                            ui.add_enabled_ui(enabled, |ui| {
                                square(ui, sign).on_hover_text(tip).clicked()
                            })
                            .inner
                        };
                        lowered = tool("↑", "Applies it earlier.", index > 0)
                            .then(|| index - 1)
                            .or(lowered);
                        lowered = tool("↓", "Applies it later.", index + 1 < count)
                            .then_some(index)
                            .or(lowered);
                        deleted = tool("×", "Deletes it.", true).then_some(index).or(deleted);
                    });
                    self.fields(ui, kind.parameters().into_iter().chain(fields));
                });
            });
        }
        if let Some(index) = lowered {
            list.exchange(index, index + 1);
        } else if let Some(index) = deleted {
            list.delete(index);
        }
    }

    fn link(&mut self, ui: &mut Ui, link: &mut String, kind: Kind, optional: bool) {
        let shown = match (link.as_str(), optional) {
            ("", true) => RichText::new("none").weak(),
            ("", false) => RichText::new("choose…").color(theme::FAULT),
            (name, _) => RichText::new(name),
        };
        let width = ui.available_width() - ROW - ui.spacing().item_spacing.x;
        combo(ui, shown, width, |ui| {
            if kind != Kind::Object && ui.button(format!("+ New {}", kind.noun())).clicked() {
                *link = self.scene.unused_name(kind, kind.noun());
                self.wish = Some(Wish::Create(kind));
            }
            if optional && ui.selectable_label(link.is_empty(), "none").clicked() {
                link.clear();
            }
            if let Some(name) = self.choose(ui, kind, link) {
                *link = name;
            }
        });
        let go = ui.add_enabled_ui(!link.is_empty(), |ui| square(ui, "→")).inner;
        if go.on_hover_text(format!("Selects this {}.", kind.noun())).clicked() {
            self.wish = Some(Wish::Open(kind, link.clone()));
        }
    }

    fn choose(&self, ui: &mut Ui, kind: Kind, present: &str) -> Option<String> {
        let names = self.scene.names(kind).into_iter().filter(|name| !name.is_empty());
        let clicked: Vec<&str> =
            names.filter(|&name| ui.selectable_label(name == present, name).clicked()).collect();
        clicked.first().map(|&name| name.to_owned())
    }

    fn links(&mut self, ui: &mut Ui, key: &str, about: &str, names: &mut Vec<String>, kind: Kind) {
        row(ui, key, about, |ui| {
            let add = RichText::new(format!("+ Add an {}", kind.noun()));
            combo(ui, add, ui.available_width(), |ui| names.extend(self.choose(ui, kind, "")));
        });
        let (mut removed, count) = (None, names.len());
        few_rows(ui, count, |ui, index| {
            ui.add_space(LABEL - ROW);
            if ui
                .add_enabled_ui(count > 1, |ui| square(ui, "×"))
                .inner
                .on_hover_text("Takes it out.")
                .clicked()
            {
                removed = Some(index);
            }
            ui.push_id(index, |ui| self.link(ui, &mut names[index], kind, false));
        });
        if let Some(index) = removed {
            names.remove(index);
        }
    }
}

/// A label, and a value in the rest of the width.
pub(super) fn row(ui: &mut Ui, label: &str, about: &str, value: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(vec2(LABEL, ROW), Layout::left_to_right(Align::Center), |ui| {
            ui.set_width(LABEL);
            ui.add(Label::new(RichText::new(label).weak()).truncate()).on_hover_text(about);
        });
        value(ui);
    });
}

/// Rows that scroll among themselves once there are many.
pub(super) fn few_rows(ui: &mut Ui, count: usize, mut each: impl FnMut(&mut Ui, usize)) {
    let height = count.min(8) as f32 * (ROW + ui.spacing().item_spacing.y);
    let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    area.show_rows(ui, ROW, count, |ui, rows| {
        for index in rows {
            ui.horizontal(|ui| each(ui, index));
        }
    });
}

fn square(ui: &mut Ui, sign: &str) -> Response {
    ui.spacing_mut().button_padding.x = 2.0;
    ui.add_sized([ROW, ROW], Button::new(sign))
}

fn combo(ui: &mut Ui, shown: RichText, width: f32, entries: impl FnOnce(&mut Ui)) {
    ui.allocate_ui(vec2(width, ROW), |ui| {
        ui.spacing_mut().button_padding = vec2(7.0, 2.0);
        ComboBox::from_id_salt("combo")
            .selected_text(shown)
            .width(width)
            .height(320.0)
            .truncate()
            .show_ui(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                entries(ui);
            });
    });
}

fn variant(ui: &mut Ui, choice: &mut dyn Choice, width: f32) {
    let present = choice.variant();
    combo(ui, RichText::new(present), width, |ui| {
        for &name in choice.variants() {
            if ui.selectable_label(name == present, name).clicked() && name != present {
                choice.select(name);
            }
        }
    });
}

/// A number to drag or type. One that is out of range is left so until the user changes it.
fn number<T: Numeric>(value: &mut T, range: RangeInclusive<T>, speed: f64) -> DragValue<'_> {
    // Five figures. Adding zero turns -0 into 0.
    let short = |value: f64| match format!("{value:.4e}").parse::<f64>() {
        Ok(rounded) if !T::INTEGRAL => (rounded + 0.0).to_string(),
        _ => value.to_string(),
    };
    // Merely passing through a field must not round what it holds.
    let shown = short(value.to_f64());
    let typed = move |text: &str| {
        let number = text.trim().replace(',', ".").parse().ok();
        number.filter(|it: &f64| it.is_finite() && text != shown)
    };
    let field = DragValue::new(value).range(range).clamp_existing_to_range(false).speed(speed);
    field.custom_formatter(move |value, _| short(value)).custom_parser(typed)
}

/// A number in a given width, which no long value can stretch.
fn filling(ui: &mut Ui, width: f32, number: DragValue<'_>) -> Rect {
    ui.spacing_mut().button_padding.x = 2.0;
    ui.spacing_mut().interact_size.x = 20.0;
    let (rect, _) = ui.allocate_exact_size(vec2(width.max(0.0), ROW), Sense::hover());
    ui.place(rect, number);
    rect
}

/// The frame of one entry of a stack.
pub(super) fn card() -> Frame {
    theme::card().fill(theme::BACKDROP).stroke((1.0, theme::LINE)).inner_margin(6)
}

fn real(ui: &mut Ui, value: &mut f32, range: RangeInclusive<f32>) {
    const FIGURES: f32 = 46.0;
    let span = range.end() - range.start();
    if span <= 1.0 {
        ui.spacing_mut().slider_width =
            ui.available_width() - FIGURES - ui.spacing().item_spacing.x;
        let mut slid = *value;
        if ui.add(Slider::new(&mut slid, range.clone()).max_decimals(2).show_value(false)).dragged()
        {
            *value = slid;
        }
    }
    let speed = if span <= 1.0 { 0.005 } else { f64::from(value.abs() / 100.0).clamp(0.01, 0.5) };
    filling(ui, ui.available_width(), number(value, range, speed));
}

/// Two or three numbers side by side.
pub(super) fn vector(ui: &mut Ui, components: &mut [f32], quantity: Quantity) {
    let speed = if quantity == Quantity::Angle { 1.0 } else { 0.01 };
    let count = components.len() as f32;
    let width =
        ((ui.available_width() - (count - 1.0) * ui.spacing().item_spacing.x) / count).floor();
    for (component, axis) in components.iter_mut().zip(AXES) {
        let rect = filling(ui, width, number(component, Quantity::RANGE, speed));
        ui.painter().vline(
            rect.left() + 1.0,
            rect.y_range().shrink(5.0),
            (2.0, axis.gamma_multiply(0.8)),
        );
    }
}

fn colour(ui: &mut Ui, value: &mut Colour) {
    ui.spacing_mut().interact_size.x = 30.0;
    let mut picked = value.0;
    if ui.color_edit_button_srgb(&mut picked).on_hover_text(value.to_string()).changed() {
        value.0 = picked;
    }
}

fn gradient(ui: &mut Ui, stops: &mut Vec<Colour>) {
    ui.horizontal_wrapped(|ui| {
        stops.iter_mut().for_each(|stop| colour(ui, stop));
        if stops.len() < limits::STACK && square(ui, "+").on_hover_text("Adds a colour.").clicked()
        {
            stops.push(stops.last().copied().unwrap_or(Colour::hex(0xFFFFFF)));
        }
        if stops.len() > 1 && square(ui, "−").on_hover_text("Takes off the last colour.").clicked()
        {
            stops.pop();
        }
    });
}
