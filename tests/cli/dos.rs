//! The DOS programs in `roms/programs/`.

use std::fs;

use crate::support::{Desk, root};

fn desk_with(program: &str) -> Desk {
    [".com", ".lst"].iter().fold(Desk::new(), |desk, extension| {
        let name = format!("{program}{extension}");
        desk.with(&name, fs::read(root().join("roms/programs").join(&name)).unwrap())
    })
}

#[test]
fn each_fault_is_found_at_its_line_and_each_fix_is_clean() {
    for (program, findings) in [
        ("bar", &["[tear]", "in move_bar+", ": rep stosw"][..]),
        ("flip", &["[flicker]", "[flip-not-awaited]", "in clear_page+"]),
        ("ramp", &["[dac-8bit]", "in load_greys+"]),
    ] {
        let check =
            |name: &str| desk_with(name).run(&format!("check {name}.com --frames 20 --strict"));
        let faulty = check(program).exits(1);
        assert!(
            findings.iter().all(|finding| faulty.stdout.contains(finding)),
            "{}",
            faulty.stdout
        );
        check(&format!("{program}fix")).exits(0);
    }
}

#[test]
fn a_headless_run_passes_on_the_output_and_the_exit_code() {
    // mov dl, '!' / mov ah, 2 / int 21h / mov ax, 4C07h / int 21h
    let desk = Desk::new().with("BANG.COM", b"\xB2!\xB4\x02\xCD\x21\xB8\x07\x4C\xCD\x21");
    assert_eq!(desk.run("run --headless BANG.COM").exits(7).stdout, "!");
}
