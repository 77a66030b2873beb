//! The window's own work for each frame of a running demo: the guest, its history and analysis, the
//! replay, the layout and egui's triangles. Handing those and the pictures to the GPU is left out.
//!
//! An argument picks the demos whose names contain it.

use std::time::Instant;

use retrace_demos::{Entry, Setup};
use retrace_inspector::shell::egui::{Pos2, RawInput, Rect, vec2};
use retrace_inspector::shell::{App, Pictures, theme};
use retrace_inspector::{Catalogue, Inspector, Origin, Panel, Window, WindowCommand};
use retrace_machine::Session;

const WARM_UP: usize = 40;
const FRAMES: usize = 160;

/// The median and the 95th percentile of a frame's time, in milliseconds.
fn measure(entry: Entry, panels: &[Panel]) -> [f64; 2] {
    let open = Box::new(move |_: &_| {
        let guest = entry.start(&Setup::default()).map_err(|error| error.to_string())?;
        Ok(Session::new(entry.config(), Box::new(guest)))
    });
    let mut inspector = Inspector::new(Catalogue { demos: Vec::new(), open });
    assert!(inspector.open(Origin::Named(entry.name()).into()));
    inspector.muted = true;
    let (mut window, context) = (Window::new(inspector), theme::context());
    panels.iter().for_each(|&panel| window.apply(&context, WindowCommand::Toggle(panel).into()));

    // So tall that no panel is scrolled out of sight.
    let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 3600.0)));
    let (mut pictures, mut wall) = (Pictures::default(), 0.0);
    let frame = |_| {
        let card = window.inspector().run().expect("it was opened").cursor().card();
        wall += card.timing().frame_period().as_secs_f64();
        let (input, began) =
            (RawInput { screen_rect, time: Some(wall), ..RawInput::default() }, Instant::now());
        pictures.clear();
        let output = context.run(input, |context| window.show(context, &mut pictures));
        std::hint::black_box(context.tessellate(output.shapes, output.pixels_per_point));
        began.elapsed().as_secs_f64() * 1e3
    };
    let mut times = (0..WARM_UP + FRAMES).map(frame).collect::<Vec<f64>>().split_off(WARM_UP);
    times.sort_by(f64::total_cmp);
    [times[FRAMES / 2], times[FRAMES * 95 / 100]]
}

fn main() {
    let wanted =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("{:<26}{:>16}{:>16}", "ms a frame: median, 95%", "no panel", "every panel");
    for entry in retrace_demos::entries().filter(|entry| entry.name().contains(&wanted)) {
        let [[bare, bare_95], [full, full_95]] =
            [&[][..], &Panel::ALL].map(|panels| measure(entry, panels));
        println!("{:<26}{bare:>10.2}{bare_95:>6.2}{full:>10.2}{full_95:>6.2}", entry.name());
    }
}
