//! The raster that the registers give, and the state that no register shows.

use std::ops::Range;

use egui::{RichText, Ui};
use retrace_vga::{Axis, Card, Nanos, Unit, port};

use crate::shell::{theme, widgets};
use crate::ui::Scene;
use crate::ui::controls::facts;

pub fn show(ui: &mut Ui, scene: &Scene<'_>) {
    let cursor = scene.run.cursor();
    let timing = cursor.card().timing();
    facts(
        ui,
        "rates",
        [
            ("Dot clock", format!("{:.3} MHz", f64::from(timing.dot_clock_hz) / 1e6)),
            ("Scanline", format!("{:.3} kHz, {}", timing.line_hz() / 1e3, timing.time_of_lines(1))),
            ("Frame", format!("{:.3} Hz, {}", timing.frame_hz(), timing.frame_period())),
        ],
    );
    ui.add_space(2.0);
    let span = |range: &Option<Range<usize>>| {
        range.as_ref().map_or("never".into(), |it| format!("{}-{}", it.start, it.end - 1))
    };
    let column = |axis: &Axis| {
        [
            span(&Some(0..axis.displayed)),
            span(&axis.blank),
            span(&axis.sync),
            axis.total.to_string(),
        ]
    };
    let rows = column(&timing.horizontal).into_iter().zip(column(&timing.vertical));
    egui::Grid::new("axes").spacing([22.0, 3.0]).min_row_height(16.0).show(ui, |ui| {
        let name = |ui: &mut Ui, name: &str| _ = ui.label(RichText::new(name).size(13.0).weak());
        ["", "dots", "scanlines"].into_iter().for_each(|heading| name(ui, heading));
        for (label, (across, down)) in
            ["Displayed", "Blanking", "Retrace", "Total"].into_iter().zip(rows)
        {
            ui.end_row();
            name(ui, label);
            [across, down].into_iter().for_each(|text| {
                _ = ui.label(RichText::new(text).monospace().color(theme::BRIGHT))
            });
        }
    });
    widgets::section(ui, "Latches and counters");
    facts(ui, "state", state(cursor.card(), cursor.time()));
}

fn state(card: &Card, now: Nanos) -> [(&'static str, String); 8] {
    let (vertical, indices, dac, status) =
        (card.vertical(), card.indices(), &card.dac().port, card.status(now));
    let beam = match (status & port::VERTICAL_RETRACE, status & port::NOT_DISPLAYING) {
        (0, 0) => "displaying",
        (0, _) => "not displaying",
        _ => "vertical retrace",
    };
    let [sequencer, graphics, crtc] =
        [Unit::Sequencer, Unit::Graphics, Unit::Crtc].map(|unit| indices.of(unit));
    let next = if indices.attribute_data_next { "data" } else { "index" };
    let (way, level) = (
        if dac.reading { "read" } else { "write" },
        ["red", "green", "blue"][usize::from(dac.phase) % 3],
    );
    [
        ("Status 1", format!("{status:02X}h, {beam}")),
        ("Latches 0-3", card.latches().to_le_bytes().map(|byte| format!("{byte:02X}")).join(" ")),
        ("Row", format!("{:04X}h, row scan {}", vertical.row_address, vertical.row_scan)),
        (
            "Latched",
            format!("start {:04X}h, panning {}", vertical.latched_start, vertical.latched_panning),
        ),
        ("Indices", format!("SR {sequencer:02X}, GR {graphics:02X}, CR {crtc:02X}")),
        ("Attribute", format!("index {:02X}h, {next} next", indices.attribute)),
        ("DAC", format!("{way} {level} of {}", dac.address)),
        ("Interrupt", if vertical.interrupt { "pending" } else { "clear" }.into()),
    ]
}
