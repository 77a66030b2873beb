//! The bar under the picture: timeline, steps, speed and the beam's position.

use egui::{Align, Context, Layout, RichText, TopBottomPanel, Ui, Vec2};

use super::controls::{Icon, explained, icon_button, menu};
use super::{Intent, Scene, chrome, timeline};
use crate::model::SLOWDOWNS;
use crate::shell::{theme, widgets};
use crate::{Command, Step, View, Way};

/// The width from which the views have buttons of their own.
const ROOMY: f32 = 1150.0;

pub fn show(context: &Context, scene: &mut Scene<'_>) {
    TopBottomPanel::bottom("transport").frame(theme::bar()).show(context, |ui| {
        let is_roomy = ui.available_width() > ROOMY;
        timeline::show(ui, scene);
        ui.horizontal(|ui| {
            steps(ui, scene);
            speed(ui, scene);
            let next = Command::Finding(Way::Forward);
            scene.bind(ui.button("Next finding"), "Pause at the next artefact or mistake", next);
            if is_roomy {
                ui.add_space(20.0);
                ui.spacing_mut().item_spacing.x = 2.0;
                View::ALL.into_iter().for_each(|view| chrome::view_item(ui, scene, view));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| position(ui, scene));
        });
    });
}

fn steps(ui: &mut Ui, scene: &mut Scene<'_>) {
    let chevrons = |count: usize, way: Vec2| Icon::Chevrons(count, way);
    let (play, about) = match scene.inspector.is_running() {
        true => (Icon::Pause, "Pause"),
        false => (Icon::Play, "Run"),
    };
    let buttons = [
        (chevrons(2, Vec2::LEFT), "Back a frame", Command::Move(Step::Frame, Way::Back)),
        (chevrons(1, Vec2::UP), "Back a scanline", Command::Move(Step::Scanline, Way::Back)),
        (chevrons(1, Vec2::LEFT), "Back an access", Command::Move(Step::Access, Way::Back)),
        (play, about, Command::RunOrPause),
        (chevrons(1, Vec2::RIGHT), "On an access", Command::Move(Step::Access, Way::Forward)),
        (chevrons(1, Vec2::DOWN), "On a scanline", Command::Move(Step::Scanline, Way::Forward)),
        (chevrons(2, Vec2::RIGHT), "On a frame", Command::Move(Step::Frame, Way::Forward)),
    ];
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        for (icon, about, command) in buttons {
            scene.bind(icon_button(ui, icon), about, command);
        }
    });
}

fn speed(ui: &mut Ui, scene: &mut Scene<'_>) {
    let name = |slowdown: u32| if slowdown == 1 { "1×".into() } else { format!("1/{slowdown}") };
    let (current, timing) = (scene.inspector.slowdown(), scene.run.cursor().card().timing());
    let button = menu(ui, name(current), |ui| {
        for slowdown in SLOWDOWNS.into_iter().rev() {
            let (what, time) = match slowdown {
                ..10_000 => ("frame", timing.frame_period()),
                _ => ("scanline", timing.time_of_lines(1)),
            };
            let pace =
                RichText::new(format!("a {what} in {}", time * slowdown.into())).small().weak();
            let item =
                egui::Button::selectable(slowdown == current, name(slowdown)).right_text(pace);
            if ui.add(item).clicked() {
                scene.intend(Intent::Slowdown(slowdown));
            }
        }
    });
    explained(button, "Slow down, to watch the beam", Command::Speed(Way::Back));
}

/// Laid out from the right.
fn position(ui: &mut Ui, scene: &Scene<'_>) {
    let (cursor, is_wide) = (scene.run.cursor(), ui.available_width() > 290.0);
    let (beam, timing) = (cursor.beam(), cursor.card().timing());
    ui.spacing_mut().item_spacing.x = 5.0;
    let reading = |ui: &mut Ui, name: &str, value: String| {
        ui.label(RichText::new(value).monospace().size(13.0).color(theme::BRIGHT));
        ui.label(RichText::new(name).small().weak());
        ui.add_space(5.0);
    };
    if scene.inspector.shows_beam() {
        reading(ui, "dot", format!("{:<3}", beam.dot));
        reading(ui, if is_wide { "scanline" } else { "line" }, format!("{:<3}", beam.scanline));
    } else {
        let [width, height] = timing.displayed_size();
        reading(ui, "", format!("{width}×{height} {:.1} Hz", timing.frame_hz()));
    }
    reading(ui, "frame", beam.frame.to_string());
    if scene.inspector.is_running() && !scene.run.is_live() && ui.available_width() > 70.0 {
        widgets::badge(ui, "replay", theme::NOTE).on_hover_text(
            "This is the past. The guest hears keys again at the end of the timeline.",
        );
    }
}
