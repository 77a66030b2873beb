//! What `check` would say, as it is found.

use egui::{Align, Color32, Layout, RichText, Sense, Ui, UiBuilder, vec2};
use retrace_lab::explain::Diagnostic;
use retrace_lab::{Finding, Note, Occurrence};
use retrace_machine::Site;
use retrace_vga::Nanos;

use super::{hint, source};
use crate::Run;
use crate::shell::{theme, widgets};
use crate::ui::controls::finding_colour;
use crate::ui::{Intent, Scene};

/// More cards than this would be noise.
const MOST_CARDS: usize = 24;

/// A finding of any sort, and where to go to see it.
struct Card {
    diagnostic: Diagnostic,
    colour: Color32,
    site: Site,
    time: Option<Nanos>,
    /// When the guilty access was made.
    cause: Option<Nanos>,
}

fn cards(run: &Run) -> impl Iterator<Item = Card> {
    let (report, describe) = (run.report(), |site| (*run.describe(site)).clone());
    let of_finding = move |finding: &Finding, diagnostic: Diagnostic, colour: Color32| {
        let is_it = |it: &&Occurrence| (it.kind, it.site) == (finding.kind, finding.site);
        let seen = run.occurrences().find(is_it);
        let (time, cause) = seen.map(|it| (it.time, it.cause_time)).unzip();
        Card { diagnostic, colour, site: finding.site, time, cause }
    };
    let artefacts = report.artefacts.iter().map(move |finding| {
        of_finding(
            finding,
            Diagnostic::of_finding(finding, describe),
            finding_colour(Some(finding.kind)),
        )
    });
    let mistakes = report.mistakes.iter().map(move |mistake| Card {
        diagnostic: Diagnostic::of_mistake(mistake, describe),
        colour: finding_colour(None),
        site: mistake.site,
        time: run.time_of_scanline(mistake.frame, mistake.scanline),
        cause: None,
    });
    let notes = report.notes.iter().map(move |note| {
        let (diagnostic, colour) = (Diagnostic::of_note(note, describe), theme::MUTED);
        match note {
            Note::Once(finding) => of_finding(finding, diagnostic, colour),
            Note::Progressive { site, frames } => {
                let time = run.time_of_scanline(*frames.end(), 0);
                Card { diagnostic, colour, site: *site, time, cause: None }
            }
        }
    });
    artefacts.chain(mistakes).chain(notes)
}

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>) {
    let report = scene.run.report();
    for (number, card) in cards(scene.run).take(MOST_CARDS).enumerate() {
        let is_picked = scene.inspector.site == Some(card.site);
        let builder = UiBuilder::new().id_salt(number).sense(Sense::click());
        let response = ui.scope_builder(builder, |ui| {
            let edge = if is_picked {
                card.colour
            } else if ui.response().hovered() {
                theme::LINE
            } else {
                theme::RAISED
            };
            theme::card()
                .stroke((1.0, edge))
                .show(ui, |ui| show_card(ui, scene, &card, is_picked || number == 0));
        });
        if response.response.clicked() {
            go(scene, card.time, card.site);
        }
    }
    let count = report.artefacts.len() + report.mistakes.len() + report.notes.len();
    if count == 0 {
        ui.colored_label(theme::GOOD, "Every dot so far was shown as intended.");
    } else if count > MOST_CARDS {
        hint(ui, format!("`retrace check` lists {} more.", count - MOST_CARDS));
    }
    report.summary().lines().for_each(|line| hint(ui, sentence(line)));
}

fn go(scene: &mut Scene<'_>, time: Option<Nanos>, site: Site) {
    scene.intents.extend(time.map(Intent::GoTo));
    scene.intend(Intent::PickSite(site));
}

/// A diagnostic's clause, as a sentence.
fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

fn show_card(ui: &mut Ui, scene: &mut Scene<'_>, card: &Card, is_open: bool) {
    let Diagnostic { name, headline, site, label, facts, shares, help, .. } = &card.diagnostic;
    ui.set_width(ui.available_width());
    ui.horizontal(|ui| {
        widgets::badge(ui, name, card.colour);
        ui.add(
            egui::Label::new(RichText::new(&site.name).monospace().color(theme::BRIGHT)).truncate(),
        );
    });
    ui.colored_label(theme::BRIGHT, sentence(headline));
    if !is_open {
        return;
    }
    source::listing(ui, site.listing.iter().filter(|line| line.is_site));
    if !label.is_empty() {
        hint(ui, format!("↑ {label}"));
    }
    site.detail.iter().for_each(|detail| hint(ui, detail));
    let fact = |ui: &mut Ui, name: &str, text: RichText| {
        ui.horizontal_top(|ui| {
            let name = egui::Label::new(RichText::new(name).size(13.0).weak());
            ui.allocate_ui_with_layout(vec2(44.0, 16.0), Layout::top_down(Align::Min), |ui| {
                ui.set_min_width(44.0);
                ui.add(name.extend());
            });
            ui.add(egui::Label::new(text.size(13.0)).wrap());
        });
    };
    facts.iter().for_each(|(name, text)| fact(ui, name, text.into()));
    for share in shares {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::hover());
        if !share.site.listing.is_empty() {
            response.on_hover_ui(|ui| source::listing(ui, share.site.listing.iter()));
        }
        let rect = rect.with_min_x(rect.left() + 52.0);
        let spent = rect.with_max_x(egui::lerp(rect.x_range(), share.percent as f32 / 100.0));
        let (painter, font) = (ui.painter_at(rect), egui::FontId::monospace(11.0));
        painter.rect_filled(rect, 3, theme::PANEL);
        painter.rect_filled(spent, 3, card.colour.gamma_multiply(0.3));
        let text = format!("{:>3}% {:>9} {}", share.percent, share.time, share.site.name);
        painter.text(
            rect.left_center() + vec2(4.0, 0.0),
            egui::Align2::LEFT_CENTER,
            text,
            font,
            theme::BRIGHT,
        );
    }
    fact(ui, "fix", RichText::new(help).color(theme::GOOD));
    ui.horizontal(|ui| {
        for (label, time) in [("Go there", card.time), ("Go to the access", card.cause)] {
            if time.is_some() && ui.button(label).clicked() {
                go(scene, time, card.site);
            }
        }
        if card.time.is_none() {
            hint(ui, "This is older than the history.");
        }
    });
}
