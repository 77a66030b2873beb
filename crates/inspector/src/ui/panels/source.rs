//! The source or disassembly round a site.

use egui::{Label, RichText, Ui};
use retrace_lab::explain::{meaning, operation};
use retrace_machine::{ListingLine, Site};

use super::hint;
use crate::Run;
use crate::model::{Version, just_before};
use crate::shell::theme;
use crate::ui::{Memo, Scene};

#[derive(Default)]
pub struct Source {
    /// The site of the last access, and that access in words.
    last: Memo<Version, Option<(Site, String)>>,
}

fn last_access(run: &Run) -> Option<(Site, String)> {
    let access = run.last_access()?;
    let (before, ago) =
        (run.replay_at(just_before(access.time)), run.cursor().time() - access.time);
    let when = if ago.0 == 0 { "Now".into() } else { format!("{ago} ago") };
    Some((
        access.site,
        format!("{when}: {}\n{}", operation(&access), meaning(&access, before.card())),
    ))
}

impl Source {
    pub(super) fn show(&mut self, ui: &mut Ui, scene: &Scene<'_>) {
        let (inspector, run) = (scene.inspector, scene.run);
        let blamed = || {
            Some((run.report().artefacts.first()?.site, "The cause of the first finding.".into()))
        };
        let found = match inspector.site {
            Some(site) => Some((site, "The cause of this finding.".into())),
            None if inspector.shows_beam() => {
                self.last.get(inspector.version(), || last_access(run)).clone()
            }
            None => blamed(),
        };
        let Some((site, why)) = found else {
            return hint(ui, "Pause to see the code that made the last access.");
        };
        let info = run.describe(site);
        ui.label(RichText::new(&info.name).monospace().color(theme::ACCENT));
        info.detail.iter().for_each(|detail| _ = ui.monospace(detail));
        listing(ui, info.listing.iter());
        hint(ui, why);
    }
}

/// Lines of code, less the indentation that they share, with the site's own lit.
pub fn listing<'a>(ui: &mut Ui, lines: impl Iterator<Item = &'a ListingLine> + Clone) {
    let Some(label_width) = lines.clone().map(|line| line.label.len()).max() else { return };
    let texts = lines.clone().map(|line| line.text.replace('\t', "    "));
    let written = texts.clone().filter(|text| !text.trim().is_empty());
    let indent =
        written.map(|text| text.len() - text.trim_start_matches(' ').len()).min().unwrap_or(0);
    egui::Frame::new().fill(theme::BACKDROP).corner_radius(5).inner_margin(6).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 14.0;
        for (line, text) in lines.zip(texts) {
            let (number, ink) = if line.is_site {
                (theme::ACCENT, theme::BRIGHT)
            } else {
                (theme::MUTED, theme::MUTED)
            };
            ui.horizontal_top(|ui| {
                ui.label(
                    RichText::new(format!("{:>label_width$}", line.label))
                        .monospace()
                        .size(11.0)
                        .color(number),
                );
                let text = Label::new(
                    RichText::new(text.get(indent..).unwrap_or_default())
                        .monospace()
                        .size(11.0)
                        .color(ink),
                );
                ui.add(if line.is_site { text.wrap() } else { text.truncate() });
            });
        }
    });
}
