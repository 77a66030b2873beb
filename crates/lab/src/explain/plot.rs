//! The writes of a picture racing the beam: time across, scanline down.

use std::ops::Range;

use retrace_machine::Site;
use retrace_vga::Nanos;

use crate::{Exhibit, Finding};

/// The plot's own area, in the units of the page's SVG.
const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 400.0;
/// Sites with a colour of their own; the rest share one.
const NAMED_SITES: usize = 5;
/// A longer picture is plotted only around its fault.
const MOST_FRAMES: u64 = 4;

/// Coordinates, rounded so that the page stays small.
pub(super) struct Plot {
    /// The beam's path, as SVG path data.
    pub(super) beam: String,
    /// Where the displayed area ends.
    pub(super) display_end: f64,
    /// Each site's writes as SVG path data, the guilty site's first; `None` is all the others.
    pub(super) series: Vec<(Option<Site>, String)>,
    pub(super) fault: [f64; 2],
    pub(super) time_ticks: Vec<(f64, String)>,
    pub(super) scanline_ticks: Vec<(f64, usize)>,
}

struct Scale {
    times: Range<Nanos>,
    scanlines: usize,
}

impl Scale {
    fn x(&self, time: Nanos) -> f64 {
        let share = (time.0 as f64 - self.times.start.0 as f64)
            / (self.times.end - self.times.start).0.max(1) as f64;
        (share * WIDTH * 10.0).round() / 10.0
    }

    fn y(&self, scanline: usize) -> f64 {
        (scanline as f64 / self.scanlines.max(1) as f64 * HEIGHT * 10.0).round() / 10.0
    }
}

impl Plot {
    pub(super) fn new(finding: &Finding, exhibit: &Exhibit) -> Plot {
        let frame = &exhibit.times;
        let period = (frame.end - frame.start).max(Nanos(1));
        let reach = period * MOST_FRAMES;
        let written = || exhibit.writes.iter().map(|write| write.time);
        let start =
            written().fold(frame.start, Nanos::min).max(frame.start - reach) - Nanos(period.0 / 20);
        let end = written().fold(frame.end, Nanos::max).min(frame.end + reach);
        let scale = Scale { times: start..end, scanlines: exhibit.timing.vertical.total };

        let sweep = scale.x(frame.end) - scale.x(frame.start);
        let sweeps = -(MOST_FRAMES as i32) - 1..=MOST_FRAMES as i32;
        let beam = sweeps.map(|n| {
            format!("M{:.1} 0l{sweep:.1} {HEIGHT}", scale.x(frame.start) + f64::from(n) * sweep)
        });

        let mut series = vec![(Some(finding.site), String::new())];
        for write in exhibit.writes.iter().filter(|write| scale.times.contains(&write.time)) {
            let known =
                series.iter().position(|(site, _)| site.is_none_or(|site| site == write.site));
            let index = known.unwrap_or_else(|| {
                series.push(((series.len() < NAMED_SITES).then_some(write.site), String::new()));
                series.len() - 1
            });
            series[index].1 += &format!("M{} {}h0", scale.x(write.time), scale.y(write.scanline));
        }

        Plot {
            beam: beam.collect(),
            display_end: scale.y(exhibit.timing.vertical.displayed),
            series,
            fault: [scale.x(finding.first.time), scale.y(finding.first.beam.scanline)],
            time_ticks: time_ticks(&scale, frame.start),
            scanline_ticks: (0..scale.scanlines)
                .step_by(100)
                .map(|line| (scale.y(line), line))
                .collect(),
        }
    }
}

/// Round numbers of milliseconds from `origin`.
fn time_ticks(scale: &Scale, origin: Nanos) -> Vec<(f64, String)> {
    let millis = |time: Nanos| (time.0 as i64 - origin.0 as i64) / 1_000_000;
    let (first, last) = (millis(scale.times.start), millis(scale.times.end));
    let step =
        [1, 2, 5, 10, 20, 50].into_iter().find(|step| (last - first) / step < 10).unwrap_or(500);
    let ticks = (first..=last).filter(|tick| tick % step == 0);
    ticks
        .map(|tick| {
            (scale.x(Nanos(origin.0.saturating_add_signed(tick * 1_000_000))), tick.to_string())
        })
        .collect()
}
