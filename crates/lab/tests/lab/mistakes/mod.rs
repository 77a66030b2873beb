//! Each rule has a guest that breaks it, and twins that do the same thing properly or on purpose.

mod interrupts;
mod memory;
mod modes;
mod pages;
mod palette;
mod ports;
mod scrolling;
mod waits;

use std::collections::BTreeSet;

use retrace_dos::{Mode, Pc, VRAM, Width};
use retrace_lab::{Mistake, check};
use retrace_machine::{Config, Session, Site};

use crate::guests::{MODE_Y, causes, rust, script};

const WAIT: &str = "until 3DAh 8 0\nuntil 3DAh 8 8";
const SPLIT_AT_300: &str = "outw 3D4h 2C18h 0109h";

fn mistakes(mut session: Session) -> Vec<Mistake> {
    check(&mut session, 120).mistakes
}

fn names(mistakes: &[Mistake]) -> BTreeSet<&str> {
    mistakes.iter().map(|mistake| mistake.name).collect()
}

/// `text` with `wrong` in place of `@` makes that mistake alone, on the lines marked `# cause`.
/// With any of `twins` there, it makes none.
#[track_caller]
fn assert_twins(name: &str, text: &str, wrong: &str, twins: &[&str]) {
    let run = |text: &str| mistakes(script(Config::default(), text));
    let guilty = text.replace('@', wrong);
    let found = run(&guilty);
    assert_eq!(names(&found), [name].into(), "{found:#?}");
    let (mut sites, marked) = (found.iter().map(|mistake| mistake.site), causes(&guilty));
    assert!(found.len() == marked.len() && sites.all(|site| marked.contains(&site)), "{found:#?}");
    for twin in twins {
        assert_eq!(run(&text.replace('@', twin)), [], "{twin}");
    }
}

/// The guest makes that mistake alone when it is told to be wrong, and otherwise none.
#[track_caller]
fn assert_rust_twins(name: &str, guest: fn(&mut Pc, bool)) {
    let run = |wrong: bool| mistakes(rust(Config::default(), move |pc| guest(pc, wrong)));
    assert_eq!(names(&run(true)), [name].into());
    assert_eq!(run(false), []);
}

#[test]
fn a_mistake_is_counted_once_a_site_and_its_sites_are_bounded() {
    let text =
        format!("mode 13h\ndelay 500000\nrepeat 2\n{}end", "out 3C9h 64 64 64\n".repeat(100));
    let found = mistakes(script(Config::default(), &text));
    assert_eq!(found.len(), 16);
    assert_eq!((found[0].site, found[0].count), (Site::Script(4), 6));
    assert!(found[0].frame >= 35);
}

#[test]
fn every_rule_is_tested_here_and_documented() {
    let tests = [
        include_str!("interrupts.rs"),
        include_str!("memory.rs"),
        include_str!("modes.rs"),
        include_str!("pages.rs"),
        include_str!("palette.rs"),
        include_str!("ports.rs"),
        include_str!("scrolling.rs"),
        include_str!("waits.rs"),
    ]
    .concat();
    let manual = include_str!("../../../../../docs/mistakes.md");
    for name in Mistake::NAMES {
        assert!(tests.contains(&format!("fn {}()", name.replace('-', "_"))), "{name}");
        assert!(manual.contains(&format!("| `{name}` |")), "{name}");
    }
}
