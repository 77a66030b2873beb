//! Mistakes in setting and leaving modes.

use std::sync::Arc;

use retrace_lab::Checker;
use retrace_machine::{Action, Event, FarAddress, Mark, Nanos, Trace};

use super::*;

#[test]
fn half_unchained() {
    let text = "mode 13h\n@\nfill A000:0000 65536 0\ndone";
    let slowly = "outw 3C4h 0604h\nfill A000:0000 65536 0\ndelay 200000\noutw 3D4h 0014h 0E317h";
    assert_twins("half-unchained", text, "outw 3C4h 0604h # cause", &[slowly, ""]);
    assert_twins("half-unchained", text, "outw 3C4h 0604h\noutw 3D4h 0014h # cause", &[]);
}

#[test]
fn stale_planes() {
    let text = "@\nmode 13h\noutw 3C4h 0604h # cause\noutw 3D4h 0014h 0E317h";
    assert_twins("stale-planes", text, "mode 12h\nmode 3", &["mode 12h"]);
    let text = format!(
        "mode 13h\noutw 3C4h 0604h # cause\noutw 3D4h 0014h 0E317h\n@\nforever\n{WAIT}\nend"
    );
    assert_twins("stale-planes", &text, "fill A000:0000 15999 0", &["fill A000:0000 16000 0"]);
    assert_twins("stale-planes", &text, "outw 3C4h 0702h\nfill A000:0000 65536 0", &[]);
}

#[test]
fn bad_timing() {
    let text = "mode 13h\noutw 3D4h 0E11h\n@\ndelay 50000";
    let mended = "outw 3D4h 7000h\ndelay 50000\noutw 3D4h 5F00h";
    assert_twins("bad-timing", text, "outw 3D4h 7000h # cause", &["outw 3D4h 6000h", mended]);
    assert_twins("bad-timing", text, "outw 3D4h 0F010h # cause", &["outw 3D4h 0A010h"]);
    assert_twins("bad-timing", text, "outw 3D4h 0F012h # cause", &["outw 3D4h 8012h"]);
}

#[test]
fn no_mode_that_the_library_sets_is_a_mistake_on_any_machine() {
    let tweaked = [
        Mode::Y,
        Mode::X,
        Mode::Unchained320x400,
        Mode::Unchained360x400,
        Mode::Unchained360x480,
        Mode::Unchained256x256,
    ];
    for mode in (0..=7).chain(0x0D..=0x13).map(Mode::Bios).chain(tweaked) {
        for profile in retrace_dos::Profile::ALL {
            assert_eq!(mistakes(rust(profile, move |pc| pc.set_mode(mode))), [], "{mode:?}");
        }
    }
}

#[test]
fn mode_not_restored() {
    let found = |text: &str, site: Site| {
        let mut session = script(Config::default(), text);
        session.run_frames(20);
        let mut checker = Checker::new(session.machine().card(), session.machine().now());
        let time = session.machine().now();
        let events = [Mark::ModeSet(0x13), Mark::Exit(0)].map(|mark| Event {
            time,
            site,
            action: Action::Mark(mark),
        });
        checker.push(Arc::new(Trace {
            events: events.into(),
            bytes: Vec::new(),
            end: time + Nanos(1),
        }));
        checker.report().mistakes
    };
    let program = Site::Code { at: FarAddress::default(), caller: None };
    assert_eq!(names(&found("mode 13h", program)), ["mode-not-restored"].into());
    assert_eq!(found("mode 3", program), []);
    assert_eq!(found("mode 13h", Site::Script(1)), []);
}
