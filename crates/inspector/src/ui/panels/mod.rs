//! The panels, and the docks that hold them. Those about the guest go on the left and those about
//! the card on the right, unless the window has room for one dock only.

mod breakpoints;
mod events;
mod findings;
mod memory;
mod palette;
mod ram;
mod registers;
mod source;
mod timing;

use std::collections::BTreeSet;

use egui::{Align, Context, Layout, Margin, RichText, ScrollArea, SidePanel, Ui, panel::Side};

use super::Scene;
use super::controls::{Icon, icon_button};
use crate::shell::theme;
use crate::{Panel, WindowCommand};

const WIDTH: f32 = 370.0;
const LEAST_WIDTH: f32 = 300.0;
/// The window's width from which there are two docks.
const ROOM_FOR_TWO: f32 = 1200.0;

#[derive(Default)]
pub struct Panels {
    open: BTreeSet<Panel>,
    /// The one that has just been opened, to be scrolled to.
    newest: Option<Panel>,
    breakpoints: breakpoints::Breakpoints,
    events: events::Events,
    memory: memory::Memory,
    palette: palette::Palette,
    ram: ram::Ram,
    registers: registers::RegisterList,
    source: source::Source,
}

impl Panels {
    pub fn toggle(&mut self, panel: Panel) {
        if !self.open.remove(&panel) {
            self.open.insert(panel);
            self.newest = Some(panel);
        }
    }

    pub fn is_open(&self, panel: Panel) -> bool {
        self.open.contains(&panel)
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub(super) fn show(&mut self, context: &Context, scene: &mut Scene<'_>) {
        let room = context.content_rect().width();
        let (left, right): (Vec<Panel>, Vec<Panel>) = self.open.iter().partition(|panel| {
            let of_guest = matches!(
                panel,
                Panel::Findings | Panel::Events | Panel::Source | Panel::Breakpoints
            );
            of_guest && room >= ROOM_FOR_TWO
        });
        let widest = room * if left.is_empty() || right.is_empty() { 0.5 } else { 0.35 };
        for (side, id, panels) in [(Side::Left, "left", left), (Side::Right, "right", right)] {
            if !panels.is_empty() {
                let dock = SidePanel::new(side, id).frame(egui::Frame::new().fill(theme::PANEL));
                dock.default_width(WIDTH).width_range(LEAST_WIDTH..=widest.max(LEAST_WIDTH)).show(
                    context,
                    |ui| {
                        // There is often more below, and a hidden scroll bar would not say so.
                        ui.spacing_mut().scroll.dormant_handle_opacity = 0.35;
                        ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, |ui| {
                            panels.into_iter().for_each(|panel| self.panel(ui, scene, panel));
                        });
                    },
                );
            }
        }
    }

    fn panel(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, panel: Panel) {
        let margin = Margin { left: 14, right: 14, top: 10, bottom: 8 };
        // A child of fixed width, so that nothing inside can widen the dock.
        let room = ui.available_rect_before_wrap();
        let mut inside = ui.new_child(egui::UiBuilder::new().id_salt(panel).max_rect(room));
        egui::Frame::new().inner_margin(margin).show(&mut inside, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(panel.name()).size(16.0).color(theme::BRIGHT));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    scene.bind(icon_button(ui, Icon::Close), "Close", WindowCommand::Toggle(panel));
                });
            });
            match panel {
                Panel::Findings => findings::show(ui, scene),
                Panel::Events => self.events.show(ui, scene),
                Panel::Memory => self.memory.show(ui, scene),
                Panel::Palette => self.palette.show(ui, scene),
                Panel::Registers => self.registers.show(ui, scene),
                Panel::Timing => timing::show(ui, scene),
                Panel::Source => self.source.show(ui, scene),
                Panel::Ram => self.ram.show(ui, scene),
                Panel::Breakpoints => self.breakpoints.show(ui, scene),
            }
        });
        let (_, rect) = ui.allocate_space(egui::vec2(room.width(), inside.min_rect().height()));
        ui.painter().hline(rect.x_range(), rect.bottom() + 3.0, (1.0, theme::LINE));
        if self.newest.take_if(|newest| *newest == panel).is_some() {
            ui.scroll_to_rect(
                rect,
                (rect.height() > ui.clip_rect().height()).then_some(Align::Min),
            );
        }
    }
}

/// A line of small print.
fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().weak());
}
