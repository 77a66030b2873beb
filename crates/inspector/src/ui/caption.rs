//! Words that go with a picture: what to watch for, and why the guest has stopped.

use egui::{Align, Align2, Label, Layout, Rect, RichText, Ui, vec2};
use retrace_machine::Status;
use retrace_vga::reg;

use super::Scene;
use super::controls::{Icon, icon_button};
use crate::shell::theme;
use crate::{Command, Run, Way, keys};

/// The height of a caption of two lines.
pub const HEIGHT: f32 = 48.0;
/// Lines of a guest's output shown when it has ended.
const LAST_LINES: usize = 6;

/// What to watch for.
pub fn about(scene: &Scene<'_>, run: &Run) -> Option<&'static str> {
    let (catalogue, origin) = (scene.inspector.catalogue(), &run.request().origin);
    let variant = catalogue.variant_of(origin).map(|(demo, place)| demo.variants[place].about);
    variant.filter(|about| !about.is_empty()).or(Some(catalogue.demo_of(origin)?.about))
}

/// A demo's keys on one line.
pub fn key_list<'a>(keys: impl IntoIterator<Item = &'a (&'a str, &'a str)>) -> String {
    let keys: Vec<String> = keys.into_iter().map(|(key, what)| format!("{key}: {what}")).collect();
    keys.join("  ·  ")
}

pub fn show(ui: &mut Ui, scene: &Scene<'_>, run: &Run) {
    let Some(demo) = scene.inspector.catalogue().demo_of(&run.request().origin) else { return };
    let (is_alone, has_room) =
        (scene.inspector.runs().len() == 1, ui.available_height() > 1.5 * HEIGHT);
    let variant_key =
        keys::name_of(Command::Variant(Way::Forward)).filter(|_| demo.variants.len() > 1);
    let variant_key = variant_key.as_deref().map(|key| (key, "next variant"));
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.style_mut().wrap_mode = Some(if is_alone && !has_room {
        egui::TextWrapMode::Truncate
    } else {
        egui::TextWrapMode::Wrap
    });
    ui.vertical_centered(|ui| {
        ui.label(about(scene, run).unwrap_or_default());
        if is_alone {
            ui.label(RichText::new(key_list(demo.keys.iter().chain(&variant_key))).small().weak());
        }
    });
}

/// Says that the guest has stopped, and why. Returns true if the user has heard enough.
pub fn ending(ui: &Ui, scene: &mut Scene<'_>, run: &Run, shown: Rect) -> bool {
    // A guest that ends on a picture means it to be looked at.
    let leaves_a_picture = run.cursor().card().registers().is(reg::GRAPHICS);
    let (headline, colour, mut lines) = match run.status() {
        _ if !run.is_live() => return false,
        Status::Running => return false,
        Status::Exited(0) if leaves_a_picture => return false,
        Status::Exited(0) => ("The guest has ended".into(), theme::BRIGHT, Vec::new()),
        Status::Exited(code) => {
            (format!("The guest ended with code {code}"), theme::ACCENT, Vec::new())
        }
        Status::Failed(failure) => {
            let headline = format!("{}: {}", run.describe(failure.site).name, failure.cause);
            (headline, theme::FAULT, failure.remedy.iter().cloned().collect())
        }
    };
    let words = run.last_words();
    lines.extend_from_slice(&words[words.len().saturating_sub(LAST_LINES)..]);
    let area = egui::Area::new(ui.id().with("ending")).pivot(Align2::CENTER_BOTTOM).fade_in(false);
    let contents = |ui: &mut Ui| {
        ui.set_width((shown.width() - 40.0).clamp(200.0, 620.0));
        let top_line = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let close = icon_button(ui, Icon::Close);
            scene.bind(ui.button("Restart"), "Start it again", Command::Restart);
            ui.vertical(|ui| {
                ui.add_space(3.0);
                ui.add(Label::new(RichText::new(headline).color(colour)).wrap());
            });
            close.clicked()
        });
        lines.iter().for_each(|line| _ = ui.monospace(line));
        top_line.inner
    };
    let area = area.fixed_pos(shown.center_bottom() - vec2(0.0, 12.0));
    area.show(ui.ctx(), |ui| egui::Frame::popup(ui.style()).show(ui, contents).inner).inner
}
