//! The picture, or two side by side: zooming it, pointing at it, and the guest's mouse.

use std::rc::Rc;

use egui::{Align, Align2, Layout, PointerButton, Rect, Response, RichText, Sense, Ui, UiBuilder};
use egui::{Vec2, vec2};
use retrace_machine::{Button, Input};
use retrace_vga::Frame;

use super::controls::{facts, place, rgb};
use super::marks::{self, Grid};
use super::{Intent, Memo, Scene, caption, chrome};
use crate::model::Version;
use crate::shell::{four_by_three, theme, widgets};
use crate::views::probe::Probe;
use crate::{Command, Panel, Run, View, Way, WindowCommand};

const MOST_ZOOM: f32 = 32.0;
/// The height kept for a side's menus.
const HEADER: f32 = 36.0;
const GAP: f32 = 16.0;

/// What a picture depends on: the run, the view, the whole raster, and whether the beam shows.
type Look = (Version, View, bool, bool);

pub struct Screens {
    zoom: f32,
    /// The point of the picture that is in the middle, from 0 to 1 each way.
    centre: Vec2,
    pictures: [Memo<Look, Rc<Frame>>; 2],
    probe: Memo<(Look, usize, [usize; 2]), Option<Probe>>,
    /// The run whose ending the user has dismissed, on each side.
    heard_ending: [Option<u64>; 2],
}

impl Default for Screens {
    fn default() -> Self {
        Self {
            zoom: 1.0,
            centre: Vec2::splat(0.5),
            pictures: Default::default(),
            probe: Memo::default(),
            heard_ending: [None; 2],
        }
    }
}

impl Screens {
    pub fn zoom(&mut self, way: Way) {
        self.zoom = (self.zoom * if way == Way::Back { 0.5 } else { 2.0 }).clamp(1.0, MOST_ZOOM);
    }

    pub fn fit(&mut self) {
        self.zoom = 1.0;
    }

    /// `is_bare` leaves out everything but the pictures.
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, is_bare: bool) {
        let (runs, room) = (scene.inspector.runs(), ui.max_rect());
        let sides = runs.len() as f32;
        let header = if is_bare || runs.len() == 1 { 0.0 } else { HEADER };
        let has_caption = !is_bare
            && room.height() > 300.0
            && runs.iter().any(|run| caption::about(scene, run).is_some());
        let caption = if has_caption { caption::HEIGHT } else { 0.0 };
        let width = ((room.width() - GAP * (sides - 1.0)) / sides).max(1.0);
        for (side, run) in runs.iter().enumerate() {
            let corner = room.min + vec2((width + GAP) * side as f32, header);
            let space = Rect::from_min_size(
                corner,
                vec2(width, (room.height() - header - caption).max(1.0)),
            );
            let ui = &mut ui.new_child(UiBuilder::new().id_salt(side).max_rect(space));
            let shown = self.picture(ui, scene, side, space);
            if header > 0.0 {
                let rect = Rect::from_x_y_ranges(
                    shown.x_range(),
                    shown.top() - HEADER..=shown.top() - 8.0,
                );
                let builder =
                    UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center));
                side_header(&mut ui.new_child(builder), scene, side);
            }
            if has_caption {
                let rect =
                    Rect::from_x_y_ranges(space.x_range(), shown.bottom() + 10.0..=room.bottom());
                caption::show(&mut ui.new_child(UiBuilder::new().max_rect(rect)), scene, run);
            }
            let generation = Some(scene.inspector.version().0);
            if self.heard_ending[side] != generation && caption::ending(ui, scene, run, shown) {
                self.heard_ending[side] = generation;
            }
        }
    }

    /// Returns the part of `space` that the picture fills.
    fn picture(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, side: usize, space: Rect) -> Rect {
        let (inspector, run) = (scene.inspector, &scene.inspector.runs()[side]);
        let look =
            (inspector.version(), inspector.view, inspector.whole_raster, inspector.shows_beam());
        let frame = self.pictures[side].get(look, || inspector.picture(run).into());
        let (size, displayed) = ([frame.width, frame.height], frame.displayed);

        // The displayed area is 4:3; border and blanking add to it.
        let share = |axis: usize| size[axis].max(1) as f32 / displayed[axis].max(1) as f32;
        let shape = vec2(4.0 * share(0), 3.0 * share(1));
        let fitted = if size == displayed {
            four_by_three(space).size()
        } else {
            shape * (space.size() / shape).min_elem()
        };
        let whole = (fitted * self.zoom).round();
        let shown = Rect::from_min_size(
            (space.center() - whole.min(space.size()) / 2.0).round(),
            whole.min(space.size()),
        );
        let half = shown.size() / whole / 2.0;
        self.centre = self.centre.max(half).min(Vec2::splat(1.0) - half);
        let rect = Rect::from_min_size((shown.center() - self.centre * whole).round(), whole);

        let (painter, grid) = (ui.painter_at(shown), Grid { rect, size });
        ui.painter().rect(
            shown,
            0,
            egui::Color32::BLACK,
            (1.0, theme::RAISED),
            egui::StrokeKind::Outside,
        );
        scene.pictures.paint_shared(&painter, rect, frame);
        marks::on_screen(&ui.painter_at(shown.expand(8.0)), shown, grid, inspector, run);
        let mut tags: Vec<String> = Vec::new();
        tags.extend((inspector.view != View::Shown).then(|| inspector.view.name().into()));
        tags.extend((self.zoom > 1.0).then(|| format!("{:.1}×", self.zoom)));
        if !tags.is_empty() {
            widgets::tag(
                &painter,
                shown.left_top() + vec2(8.0, 8.0),
                Align2::LEFT_TOP,
                &tags.join("  "),
                theme::ACCENT,
            );
        }

        let response = ui.interact(shown, ui.id().with("picture"), Sense::click_and_drag());
        self.steer(ui, &response, rect, inspector.is_running());
        if inspector.is_running() {
            guest_mouse(ui, scene, &response, grid.rect_of(0..displayed[0], 0..displayed[1]));
        } else if let Some(pixel) = response.hover_pos().and_then(|pointer| grid.pixel_at(pointer))
            && !response.dragged()
            && let Some(probe) = self.probe.get((look, side, pixel), || inspector.probe(run, pixel))
        {
            let outline = grid.rect_of(pixel[0]..pixel[0] + 1, pixel[1]..pixel[1] + 1);
            painter.rect_stroke(outline, 0, (1.0, theme::BRIGHT), egui::StrokeKind::Outside);
            if let (true, Some((write, _))) = (response.clicked(), probe.writer) {
                scene.intents.extend((side == 1).then(|| Command::Swap.into()));
                scene.intend(Intent::GoTo(write.time));
            }
            marks::tooltip(&response, |ui| show_probe(ui, run, pixel, probe));
        }
        shown
    }

    /// The wheel zooms about the pointer. Dragging pans, with any button that the guest is not using.
    fn steer(&mut self, ui: &Ui, response: &Response, rect: Rect, is_running: bool) {
        if response.dragged_by(PointerButton::Middle) || (response.dragged() && !is_running) {
            self.centre -= response.drag_delta() / rect.size();
        }
        let factor =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 150.0).exp());
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            let (under, zoom) =
                ((pointer - rect.min) / rect.size(), (self.zoom * factor).clamp(1.0, MOST_ZOOM));
            self.centre = under + (self.centre - under) * self.zoom / zoom;
            self.zoom = zoom;
            ui.ctx().request_repaint();
        }
    }
}

fn side_header(ui: &mut Ui, scene: &mut Scene<'_>, side: usize) {
    ui.set_clip_rect(ui.max_rect().expand(2.0));
    chrome::pickers(ui, scene, side);
    if ui.available_width() > 70.0 {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let button = chrome::verdict(ui, &scene.inspector.runs()[side]);
            match side {
                0 => scene.bind(
                    button,
                    "What has been found",
                    WindowCommand::Toggle(Panel::Findings),
                ),
                _ => scene.bind(button, "Inspect this side", Command::Swap),
            }
        });
    }
}

fn guest_mouse(ui: &Ui, scene: &mut Scene<'_>, response: &Response, displayed: Rect) {
    let is_over = response.hovered() || response.dragged();
    for event in ui.input(|input| input.events.clone()) {
        let input = match event {
            egui::Event::PointerMoved(pointer) if is_over => {
                let place = (pointer - displayed.min) / displayed.size() * 65535.0;
                Input::MouseTo { x: place.x as u16, y: place.y as u16 }
            }
            egui::Event::PointerButton { button, pressed, .. } => {
                let button = match button {
                    PointerButton::Primary => Button::Left,
                    PointerButton::Secondary => Button::Right,
                    _ => continue,
                };
                match pressed {
                    true if is_over => Input::ButtonDown(button),
                    false => Input::ButtonUp(button),
                    true => continue,
                }
            }
            _ => continue,
        };
        scene.intend(Intent::Input(input));
    }
}

fn show_probe(ui: &mut Ui, run: &Run, [dot, scanline]: [usize; 2], probe: &Probe) {
    let (source, [red, green, blue, _]) = (&probe.source, probe.source.colour.to_ne_bytes());
    ui.horizontal(|ui| {
        egui::color_picker::show_color(ui, rgb([red, green, blue]), vec2(16.0, 16.0));
        ui.colored_label(theme::BRIGHT, format!("Dot {dot}, scanline {scanline}"));
    });
    let planes: Vec<String> = probe.planes().map(|plane| plane.to_string()).collect();
    let address = |address: u32| format!("{:04X}:{:04X}", address >> 4 & 0xF000, address & 0xFFFF);
    let mut rows = vec![
        ("Address", probe.address.map_or("not mapped".into(), address)),
        ("Plane", format!("{} at offset {:04X}h", planes.join(", "), source.offset)),
        ("Value", format!("{0} ({0:02X}h)", source.value)),
        ("Colour", format!("{} = {}, {}, {}", source.dac_index, red >> 2, green >> 2, blue >> 2)),
    ];
    rows.extend(source.glyph_offset.map(|offset| ("Glyph", format!("plane 2 at {offset:04X}h"))));
    rows.extend(probe.writer.iter().flat_map(|(write, beam)| {
        [("Written by", run.describe(write.site).name.clone()), ("When", place(*beam))]
    }));
    facts(ui, "probe", rows);
    ui.label(
        RichText::new(match probe.writer {
            Some(_) => "Click to go to that write",
            None => "Not written in the frames that are kept",
        })
        .small()
        .weak(),
    );
}
