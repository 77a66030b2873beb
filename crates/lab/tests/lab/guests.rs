//! Ways to run the tests' guests.

use proptest::test_runner::{Config as Cases, RngSeed};
use retrace_dos::{Pc, RustGuest};
use retrace_lab::{Report, check};
use retrace_machine::script::Script;
use retrace_machine::{Config, Session, Site};

pub fn seeded(cases: u32) -> Cases {
    Cases { cases, rng_seed: RngSeed::Fixed(1993), failure_persistence: None, ..Cases::default() }
}

pub fn script(config: impl Into<Config>, text: &str) -> Session {
    Session::new(config, Script::parse("case.vga", text).unwrap().guest())
}

pub fn rust(config: impl Into<Config>, main: impl FnOnce(&mut Pc) + 'static) -> Session {
    Session::new(config, Box::new(RustGuest::new(main)))
}

pub fn verdict(text: &str) -> Report {
    check(&mut script(Config::default(), text), 40)
}

/// The lines of a script that end in `# cause`.
pub fn causes(text: &str) -> Vec<Site> {
    (1..)
        .zip(text.lines())
        .filter(|(_, line)| line.ends_with("# cause"))
        .map(|(number, _)| Site::Script(number))
        .collect()
}

/// Script lines that wait for retrace and then for that many scanlines to be shown.
pub fn after_line(lines: usize) -> String {
    format!("until 3DAh 8 0\nuntil 3DAh 8 8\n{}", lines_pass(lines))
}

pub fn lines_pass(lines: usize) -> String {
    format!("repeat {lines}\nuntil 3DAh 1 0\nuntil 3DAh 1 1\nend")
}

pub const MODE_Y: &str =
    "mode 13h\noutw 3C4h 0604h 0F02h\noutw 3D4h 0014h 0E317h\nfill A000:0000 65536 0";
