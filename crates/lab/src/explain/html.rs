//! Reports as one web page that needs no other file and runs no script.

use std::io::{self, Write};

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use retrace_vga::{Colour, Frame, colour};

use super::diagnostic::full_name;
use super::plot::Plot;
use super::review::{Entry, machine_name};
use super::{Diagnostic, Review};
use crate::export::write_png;
use crate::{Exhibit, Finding, Report};

const FAULT: Colour = colour([63, 8, 50]);
const HALO: Colour = colour([32, 4, 26]);
/// Dots round a fault that are tinted, so that a lone speck can be found.
const HALO_REACH: usize = 3;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    review: &'a Review,
    runs: Vec<(String, &'a Report)>,
    sections: Vec<Section>,
}

struct Section {
    diagnostic: Diagnostic,
    found_on: Vec<bool>,
    figures: Option<Figures>,
}

/// Pictures are PNG files in base 64.
struct Figures {
    frame: u64,
    shown: String,
    intended: String,
    marked: String,
    faulty_dots: usize,
    plot: Plot,
    legend: Vec<String>,
}

impl Review {
    /// Writes the page. Findings have pictures if they came from
    /// [`check_with_exhibits`](crate::check_with_exhibits).
    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        let section = |Entry { diagnostic, evidence, found_on }: Entry<'_>| {
            let report = &self.runs[found_on.iter().position(|&found| found).unwrap_or(0)].1;
            let figures = evidence
                .map(|(finding, exhibit)| Figures::new(finding, exhibit, report))
                .transpose()?;
            Ok(Section { diagnostic, found_on, figures })
        };
        let sections = self.entries().into_iter().map(section).collect::<io::Result<_>>()?;
        let runs =
            self.runs.iter().map(|(config, report)| (machine_name(config), report)).collect();
        Page { review: self, runs, sections }.write_into(out)
    }
}

impl Figures {
    fn new(finding: &Finding, exhibit: &Exhibit, report: &Report) -> io::Result<Figures> {
        let plot = Plot::new(finding, exhibit);
        let names = plot.series.iter().map(|(site, _)| {
            site.map_or("other sites".into(), |site| full_name(&report.describe(site)))
        });
        Ok(Figures {
            frame: finding.first.beam.frame,
            shown: encoded(&exhibit.shown)?,
            intended: encoded(&exhibit.intended)?,
            marked: encoded(&marked(exhibit))?,
            faulty_dots: exhibit.faults.iter().flatten().count(),
            legend: names.collect(),
            plot,
        })
    }
}

fn encoded(frame: &Frame) -> io::Result<String> {
    let mut png = Vec::new();
    write_png(frame, &mut png)?;
    Ok(BASE64_STANDARD.encode(png))
}

/// The frame in dim grey, with its faulty dots lit.
fn marked(Exhibit { shown, faults, .. }: &Exhibit) -> Frame {
    let mut frame = shown.clone();
    for pixel in &mut frame.pixels {
        let [red, green, blue, _] = pixel.to_ne_bytes().map(u16::from);
        *pixel = colour([((red + 2 * green + blue) / 40) as u8; 3]);
    }
    let faulty = || (0..faults.len()).filter(|&index| faults[index].is_some());
    for (x, y) in faulty().map(|index| (index % shown.width, index / shown.width)) {
        let around =
            |at: usize, size: usize| at.saturating_sub(HALO_REACH)..size.min(at + HALO_REACH + 1);
        for row in around(y, shown.height) {
            frame.pixels[row * shown.width..][around(x, shown.width)].fill(HALO);
        }
    }
    faulty().for_each(|index| frame.pixels[index] = FAULT);
    frame
}
