//! What surrounds the picture at the top: the bar with its menus, errors and notices.

use egui::{Align, Align2, Button, Context, Layout, RichText, TopBottomPanel, Ui};
use retrace_machine::{Profile, Snow, Status};

use super::controls::{Icon, explained, finding_colour, icon_button, menu};
use super::panels::Panels;
use super::{Intent, Scene};
use crate::shell::{theme, widgets};
use crate::{Command, Inspector, Panel, Request, Run, View, Way, WindowCommand, keys};

/// Below this width the bar keeps only what its menus lack.
const ROOMY: f32 = 860.0;

pub fn top_bar(context: &Context, scene: &mut Scene<'_>, panels: &Panels, grabbed: bool) {
    let is_comparing = scene.inspector.runs().len() > 1;
    TopBottomPanel::top("top").frame(theme::bar()).show(context, |ui| {
        let is_roomy = ui.available_width() > ROOMY;
        ui.horizontal(|ui| {
            ui.set_height(26.0);
            scene.bind(ui.button("Gallery"), "All the demos", WindowCommand::Gallery);
            if !is_comparing {
                ui.add_space(4.0);
                pickers(ui, scene, 0);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                scene.bind(ui.button("?"), "The keys", WindowCommand::Help);
                menu(ui, "Panels", |ui| {
                    for panel in Panel::ALL {
                        scene.item(
                            ui,
                            panel.name(),
                            panels.is_open(panel),
                            WindowCommand::Toggle(panel),
                        );
                    }
                });
                menu(ui, "View", |ui| view_menu(ui, scene, grabbed));
                if is_roomy || is_comparing {
                    let button = ui.add(Button::new("Compare").selected(is_comparing));
                    scene.bind(
                        button,
                        "Another variant or machine, side by side",
                        Command::Compare,
                    );
                }
                if !is_comparing {
                    let button = verdict(ui, scene.run);
                    scene.bind(
                        button,
                        "What has been found",
                        WindowCommand::Toggle(Panel::Findings),
                    );
                }
                if matches!(scene.run.status(), Status::Exited(_)) && is_roomy {
                    widgets::badge(ui, "ended", theme::MUTED)
                        .on_hover_text("The card goes on scanning its last picture");
                }
                if grabbed {
                    let key = keys::name_of(WindowCommand::Grab.into()).unwrap_or_default();
                    widgets::badge(ui, &format!("Keys held: {key}"), theme::ACCENT)
                        .on_hover_text(format!("The guest gets every key until {key}"));
                }
            });
        });
    });
}

/// What has been found in a run, in a word or two.
pub fn verdict(ui: &mut Ui, run: &Run) -> egui::Response {
    let report = run.report();
    let mut kinds: Vec<_> = report.artefacts.iter().map(|finding| finding.kind).collect();
    kinds.sort();
    kinds.dedup();
    let names: Vec<&str> = kinds.iter().map(|kind| kind.name()).collect();
    let (text, colour) = match (kinds.first(), report.mistakes.len()) {
        _ if matches!(run.status(), Status::Failed(_)) => ("failed".into(), theme::FAULT),
        (Some(&kind), _) => (names.join(", "), finding_colour(Some(kind))),
        (None, 0) => ("clean".into(), theme::GOOD),
        (None, 1) => ("1 mistake".into(), finding_colour(None)),
        (None, count) => (format!("{count} mistakes"), finding_colour(None)),
    };
    let dot = RichText::new("●").color(colour).size(10.0);
    ui.add(Button::new((dot, RichText::new(text).color(colour))).fill(colour.gamma_multiply(0.13)))
}

/// A run's name, and the menus of its variant and machine.
pub fn pickers(ui: &mut Ui, scene: &mut Scene<'_>, side: usize) {
    let run = &scene.inspector.runs()[side];
    let (request, config) = (run.request(), run.machine().config());
    let variant = scene.inspector.catalogue().variant_of(&request.origin);
    let name = variant.map_or_else(|| request.origin.to_string(), |(demo, _)| demo.name.into());
    ui.scope(|ui| {
        ui.set_max_width(ui.available_width() * 0.4);
        ui.add(egui::Label::new(RichText::new(name).size(17.0).color(theme::BRIGHT)).truncate());
    });
    let mut switch = |chosen: bool, request: Request| {
        if chosen {
            scene.intend(Intent::Switch(side, request));
        }
    };
    if let Some((demo, current)) = variant.filter(|(demo, _)| demo.variants.len() > 1) {
        let button = menu(ui, demo.variants[current].name, |ui| {
            for (place, variant) in demo.variants.iter().enumerate() {
                let expect = RichText::new(variant.expect.join(", ")).small().color(theme::FAULT);
                let item =
                    ui.add(Button::selectable(place == current, variant.name).right_text(expect));
                let origin = demo.origin(place);
                switch(
                    item.on_hover_text(variant.about).clicked(),
                    Request { origin, ..request.clone() },
                );
            }
        });
        explained(button, "Variant", Command::Variant(Way::Forward));
    }
    let snow_name = |snow: Snow| match snow {
        Snow::None => "No snow",
        Snow::Dac => "DAC snow",
        Snow::Cga => "CGA snow",
    };
    let label = match config.card.snow {
        Snow::None => config.profile.to_string(),
        snow => format!("{}, {}", config.profile, snow_name(snow)),
    };
    let button = menu(ui, label, |ui| {
        for profile in Profile::ALL {
            let item = ui.selectable_label(
                profile == config.profile,
                format!("{profile} at {} MHz", profile.mhz()),
            );
            switch(item.clicked(), Request { machine: Some(profile), ..request.clone() });
        }
        ui.separator();
        for snow in Snow::ALL {
            let item = ui.selectable_label(snow == config.card.snow, snow_name(snow));
            switch(item.clicked(), Request { snow: Some(snow), ..request.clone() });
        }
    });
    explained(button, "Machine", Command::NextMachine);
}

fn view_menu(ui: &mut Ui, scene: &mut Scene<'_>, grabbed: bool) {
    let inspector = scene.inspector;
    View::ALL.into_iter().for_each(|view| view_item(ui, scene, view));
    ui.separator();
    scene.item(ui, "Border and blanking", inspector.whole_raster, Command::WholeRaster);
    scene.item(ui, "Phosphor persistence", inspector.persistence, Command::Persistence);
    scene.item(ui, "Show every guest frame", inspector.every_frame, Command::EveryFrame);
    scene.item(ui, "Compare", inspector.runs().len() > 1, Command::Compare);
    ui.separator();
    scene.item(ui, "Zoom in", false, WindowCommand::Zoom(Way::Forward));
    scene.item(ui, "Whole picture", false, WindowCommand::Fit);
    scene.item(ui, "Full screen", false, WindowCommand::FullScreen);
    scene.item(ui, "Screenshot", false, WindowCommand::Screenshot);
    ui.separator();
    scene.item(ui, "Mute", inspector.muted, Command::Mute);
    scene.item(ui, "Give the guest every key", grabbed, WindowCommand::Grab);
}

pub fn view_item(ui: &mut Ui, scene: &mut Scene<'_>, view: View) {
    let item = ui.selectable_label(scene.inspector.view == view, view.name());
    if explained(item, view.about(), Command::View(Way::Forward)).clicked() {
        scene.intend(Intent::View(view));
    }
}

/// Why the last thing asked for could not be done, until it is dismissed or put right.
pub fn error(context: &Context, inspector: &Inspector, intents: &mut Vec<Intent>) {
    let Some(error) = &inspector.error else { return };
    let frame = theme::bar().fill(theme::PANEL.lerp_to_gamma(theme::FAULT, 0.16));
    TopBottomPanel::top("error").frame(frame).show(context, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if icon_button(ui, Icon::Close).clicked() {
                intents.push(Intent::DismissError);
            }
            ui.vertical(|ui| {
                egui::ScrollArea::vertical().max_height(160.0).show(ui, |ui| {
                    ui.label(RichText::new(error.trim_end()).monospace().color(theme::BRIGHT));
                });
            });
        });
    });
}

pub fn notice(context: &Context, text: &str) {
    let painter = context.layer_painter(egui::LayerId::new(egui::Order::Tooltip, "notice".into()));
    let (room, font) = (context.content_rect(), egui::TextStyle::Body.resolve(&context.style()));
    let text = painter.layout(text.into(), font, theme::BRIGHT, room.width() - 80.0);
    let rect =
        Align2::CENTER_TOP.anchor_size(room.center_top() + egui::vec2(0.0, 72.0), text.size());
    painter.add(egui::Frame::popup(&context.style()).fill(theme::RAISED).paint(rect));
    painter.galley(rect.min, text, theme::BRIGHT);
}
