//! Small guests with known behaviour, and an inspector on them.

use std::fs;

use retrace_inspector::{Catalogue, Command, Demo, Inspector, Origin, Request, Step, Variant, Way};
use retrace_machine::script::Script;
use retrace_machine::{Config, Session};
use retrace_vga::Beam;

pub const BLUE: [u8; 3] = [0, 0, 170];
pub const GREEN: [u8; 3] = [0, 170, 0];
const RETRACE: &str = "until 3DAh 8 0\nuntil 3DAh 8 8\n";

/// Rows 150 to 159, on scanlines 300 to 319, turn blue and green by turns. The fill is line 6 or 11.
fn bar(delay: u32) -> String {
    let picture = |colour| format!("{RETRACE}delay {delay}\nfill A000:BB80 3200 {colour}\ndone\n");
    format!("mode 13h\nforever\n{}{}end", picture(1), picture(2))
}

fn source(name: &str) -> String {
    match name {
        "bar" | "bar:torn" => bar(10_200),
        "bar:clean" => bar(0),
        "flip" => format!(
            "mode 0Dh\nfill A000:0000 8000 255\nforever\n\
             outw 3D4h 0x200C\n{RETRACE}outw 3D4h 0x000C\n{RETRACE}end"
        ),
        "keys" => "mode 13h\nuntil 60h 255 0x1E\nfill A000:0000 64000 1\n\
                   until 60h 255 0x9E\nfill A000:0000 64000 2"
            .into(),
        script => script.into(),
    }
}

pub fn session(request: &Request) -> Result<Session, String> {
    let text = match &request.origin {
        Origin::Named(name) => source(name),
        Origin::File(path) => fs::read_to_string(path).map_err(|error| error.to_string())?,
    };
    let config = Config::from(request.machine.unwrap_or_default());
    let script = Script::parse("test.vga", &text).map_err(|error| error.to_string())?;
    Ok(Session::new(request.snow.map_or(config, |snow| config.with_snow(snow)), script.guest()))
}

pub fn catalogue() -> Catalogue {
    let variants = vec![
        Variant { name: "torn", about: "It tears.", expect: &["tear"] },
        Variant { name: "clean", about: "It does not.", expect: &[] },
    ];
    let bar = Demo { group: "Tests", name: "bar", variants, ..Demo::default() };
    let flip = Demo { name: "flip", variants: vec![Variant::default()], ..bar.clone() };
    Catalogue { demos: vec![bar, flip], open: Box::new(session) }
}

/// An inspector that is running one of the guests above, or the script that `name` is.
pub fn running(name: &str) -> Inspector {
    let mut inspector = Inspector::new(catalogue());
    assert!(inspector.open(Origin::Named(name.into()).into()), "{:?}", inspector.error);
    inspector
}

/// The same, paused at the end of a frame.
pub fn paused(name: &str, frame: u64) -> Inspector {
    let mut inspector = running(name);
    inspector.play(0.0);
    inspector.go_to_frame(frame);
    inspector
}

/// Plays on for that many seconds, in ticks of a 60 Hz display.
pub fn play(inspector: &mut Inspector, seconds: f64) {
    (0..=(seconds * 60.0) as u32).for_each(|tick| _ = inspector.play(f64::from(tick) / 60.0));
}

pub fn beam(inspector: &Inspector) -> Beam {
    inspector.run().unwrap().cursor().beam()
}

pub fn step(inspector: &mut Inspector, step: Step, way: Way) -> Beam {
    inspector.apply(Command::Move(step, way));
    beam(inspector)
}

pub fn picture(inspector: &Inspector) -> retrace_vga::Frame {
    inspector.picture(inspector.run().unwrap())
}
