//! The benchmarks' workloads draw what DOSBox draws, at one picture a frame.

use std::path::Path;
use std::process::Command;

use retrace_machine::{Profile, Session, Status};
use retrace_x86::{Options, Program};

#[test]
#[ignore = "needs nasm"]
fn the_workloads_are_right_and_paced() {
    let scratch = tempfile::tempdir().unwrap();
    let program = scratch.path().join("work.com");
    for (name, checksum, is_paced) in [
        ("blit13", "15E91991", true),
        ("copper", "7E108822", true),
        ("cpu", "A30D67E0", false),
        ("flipx", "205E5372", true),
        ("idle13", "1CC55266", true),
        ("planar12", "F14D0558", true),
        ("plasma", "CC762AD1", true),
        ("idioms/biospix", "E94C895F", false),
        ("idioms/delay", "E6D4CAD6", false),
        ("idioms/fade", "DE424133", true),
        ("idioms/fire", "4AE43DC5", false),
        ("idioms/putpixel", "3C90ADB4", false),
        ("idioms/rare", "408BDEDE", false),
        ("idioms/scroll", "1A527BB2", false),
        ("idioms/spin", "E6D4CAD6", true),
        ("idioms/strings", "8B2AA114", true),
        ("idioms/teletype", "6FEB7226", false),
        ("idioms/textmode", "7808FE13", true),
        ("idioms/compiled", "456B1286", true),
        ("idioms/intro", "E5D0F2D4", false),
        ("idioms/patched", "43DFB11B", true),
        ("idioms/ticker", "3A46005B", true),
        ("idioms/zoom", "541D07E9", true),
    ] {
        let source =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../xtask/bench/{name}.asm"));
        let assembled = Command::new("nasm")
            .current_dir(source.parent().unwrap())
            .arg("-o")
            .args([&program, &source])
            .status();
        assert!(assembled.unwrap().success());

        let mut session = Session::new(
            Profile::Dx486,
            Box::new(Program::load(&program, &Options::default()).unwrap()),
        );
        let frames = (1..2000).find(|_| session.run_frame() != &Status::Running).unwrap();
        assert_eq!(session.take_output(), format!("{checksum}\r\n").as_bytes(), "{name}");
        // There are 350 pictures, and a few frames of setting up and summing.
        assert!(!is_paced || (350..370).contains(&frames), "{name} took {frames} frames");
    }
}
