//! A diagnostic laid out for a terminal.

use std::fmt::{self, Display, Formatter};

use anstyle::{AnsiColor, Style};

use super::{Diagnostic, Share};
use crate::Severity;

const WIDTH: usize = 100;
/// Source beyond this many characters is cut.
const LONGEST_LINE: usize = 160;

pub(super) const BOLD: Style = Style::new().bold();
const GUTTER: Style = AnsiColor::BrightBlue.on_default().bold();

/// `text` in `style` if the formatter asks for colour with `{:#}`.
pub(super) fn painted(f: &Formatter<'_>, style: Style, text: impl Display) -> String {
    if f.alternate() { format!("{style}{text}{style:#}") } else { text.to_string() }
}

/// A guest's text, kept from acting on the terminal.
pub(super) fn inert(text: &str) -> String {
    text.replace('\t', "    ").replace(char::is_control, " ")
}

fn cut(text: &str, length: usize) -> String {
    match text.char_indices().nth(length) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let colour = match self.severity {
            Severity::Error => AnsiColor::BrightRed,
            Severity::Warning => AnsiColor::Yellow,
            Severity::Note => AnsiColor::BrightCyan,
        };
        let accent = colour.on_default().bold();
        let name = if self.name.is_empty() { String::new() } else { format!("[{}]", self.name) };
        let title = painted(f, accent, format_args!("{}{name}", self.level()));
        writeln!(f, "{title}: {}", painted(f, BOLD, inert(&self.headline)))?;

        let margin =
            self.site.listing.iter().map(|line| line.label.len()).max().unwrap_or(0).max(2);
        self.write_site(f, margin, accent)?;
        for (heading, fact) in &self.facts {
            write_fact(f, margin, heading, fact)?;
        }
        let names =
            self.shares.iter().map(|share| share.site.name.chars().count()).max().unwrap_or(0);
        for share @ Share { site, time, percent } in &self.shares {
            let lead = format!("{:margin$}   {time:>9} {percent:3}%  ", "");
            let line =
                format!("{lead}{:names$}  {}", inert(&site.name), cut(&inert(share.source()), 48));
            writeln!(f, "{}", line.trim_end())?;
            if let Some(detail) = &site.detail {
                writeln!(f, "{:indent$}{}", "", inert(detail), indent = lead.chars().count())?;
            }
        }
        if self.help.is_empty() { Ok(()) } else { write_fact(f, margin, "help", &self.help) }
    }
}

impl Diagnostic {
    fn write_site(&self, f: &mut Formatter<'_>, margin: usize, accent: Style) -> fmt::Result {
        if self.site.name.is_empty() {
            return Ok(());
        }
        writeln!(f, "{:margin$}{} {}", "", painted(f, GUTTER, "-->"), inert(&self.site.name))?;
        if let Some(detail) = &self.site.detail {
            writeln!(f, "{:margin$}    {}", "", inert(detail))?;
        }
        if self.site.listing.is_empty() {
            return if self.label.is_empty() {
                Ok(())
            } else {
                write_fact(f, margin, "site", &self.label)
            };
        }
        let bar = painted(f, GUTTER, format_args!("{:margin$} |", ""));
        writeln!(f, "{bar}")?;
        let texts: Vec<String> =
            self.site.listing.iter().map(|line| inert(line.text.trim_end())).collect();
        let indent_of = |text: &str| text.len() - text.trim_start_matches(' ').len();
        let shared = texts
            .iter()
            .filter(|text| !text.is_empty())
            .map(|text| indent_of(text))
            .min()
            .unwrap_or(0);
        for (line, text) in self.site.listing.iter().zip(&texts) {
            let text = cut(text.get(shared..).unwrap_or_default(), LONGEST_LINE);
            let numbered =
                format!("{} {text}", painted(f, GUTTER, format_args!("{:>margin$} |", line.label)));
            writeln!(f, "{}", numbered.trim_end())?;
            if line.is_site {
                let (indent, carets) =
                    (indent_of(&text), "^".repeat(text.trim().chars().count().max(1)));
                let pointer = format!("{carets} {}", self.label);
                writeln!(f, "{bar} {:indent$}{}", "", painted(f, accent, pointer.trim_end()))?;
            }
        }
        writeln!(f, "{bar}")
    }
}

fn write_fact(f: &mut Formatter<'_>, margin: usize, heading: &str, fact: &str) -> fmt::Result {
    let indent = margin + heading.len() + 5;
    let fact = inert(fact);
    let lines = textwrap::wrap(&fact, WIDTH.saturating_sub(indent).max(40));
    let (sign, heading) = (painted(f, GUTTER, "="), painted(f, BOLD, heading));
    writeln!(f, "{:margin$} {sign} {heading}: {}", "", lines.join(&format!("\n{:indent$}", "")))
}
