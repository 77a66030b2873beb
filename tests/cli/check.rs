//! What `retrace check` prints, writes and exits with.

use std::fs;

use crate::support::Desk;

/// Two copies a loop, each begun at retrace. Only a 486 stays ahead of the beam.
const RACE: &str = "\
mode 13h
forever
  until 3DAh 8 0
  until 3DAh 8 8
  fill A000:0 64000 1 # <script>alert(1)</script> \u{1B}[2J
  done
  until 3DAh 8 0
  until 3DAh 8 8
  fill A000:0 64000 2
  done
end";

const WIDE_COLOUR: &str = "mode 13h\nout 3C8h 1\nout 3C9h 255 128 0";

#[test]
fn a_finding_reads_like_a_compilers() {
    let outcome = Desk::new().with("race.vga", RACE).run("check race.vga").exits(1).printing(&[
        "error[tear]: ",
        "--> race.vga:5",
        " 5 | fill A000:0 64000 1",
        "= budget: the work took ",
        "= help: ",
        "race.vga on a 386 at 33 MHz: tear",
    ]);
    assert!(!outcome.stdout.contains('\u{1B}'));
}

#[test]
fn a_clean_run_gives_its_margin() {
    let desk = Desk::new().with("race.vga", RACE);
    desk.run("check race.vga --machine 486").exits(0).printing(&[
        "clean",
        "margin to the beam was 1.1",
        "(declared)",
    ]);
}

#[test]
fn the_budget_in_json_adds_up() {
    let report = Desk::new().with("race.vga", RACE).run("check race.vga --json").exits(1).json();
    assert_eq!(report["pictures"], "declared");
    let budget = &report["artefacts"][0]["budget"];
    let nanos = |value: &serde_json::Value| value.as_u64().unwrap();
    assert!(
        (23_040_000..=30_720_000).contains(&nanos(&budget["took_ns"])),
        "64000 writes of 360 to 480 ns"
    );
    assert!(nanos(&budget["allowed_ns"]) < nanos(&budget["took_ns"]));
    assert_eq!(budget["spenders"][0]["site"], report["artefacts"][0]["site"]);
}

#[test]
fn all_machines_show_where_the_verdict_depends_on_speed() {
    let desk = Desk::new().with("race.vga", RACE);
    desk.run("check race.vga --machine all")
        .exits(1)
        .printing(&["tear at race.vga:5  yes  yes  -", "depends on"]);
    let report = desk.run("check race.vga --machine all --json").exits(1).json();
    assert_eq!(report["artefacts"].as_array().unwrap().len(), 2);
    assert_eq!(report["artefacts"][0]["machines"], serde_json::json!(["286", "386"]));
    assert_eq!(report["machines"][2]["clean"], true);
}

#[test]
fn mistakes_fail_only_a_strict_check_and_can_be_allowed() {
    let desk = Desk::new().with("a.vga", WIDE_COLOUR).with("race.vga", RACE);
    desk.run("check a.vga").exits(0).printing(&["warning[dac-8bit]", "a.vga:3"]);
    desk.run("check a.vga --strict").exits(1);
    assert!(
        !desk.run("check a.vga --strict --allow DAC-8bit").exits(0).stdout.contains("dac-8bit")
    );
    desk.run("check a.vga --strict --allow dac8bit")
        .exits(1)
        .saying(&["the nearest is `dac-8bit`"]);
    desk.run("check race.vga --allow tear,flicker").exits(0);
}

#[test]
fn a_failed_expectation_is_reported_with_the_rest() {
    let desk = Desk::new().with("a.vga", format!("{WIDE_COLOUR}\nin 3CCh = 0"));
    desk.run("check a.vga").exits(1).printing(&["dac-8bit", "port 3CCh read 63h", "failed"]);
    assert_eq!(desk.run("check a.vga --json").exits(1).json()["failure"]["site"], "a.vga:4");
}

#[test]
fn the_report_is_self_contained_and_guest_text_stays_text() {
    let desk = Desk::new().with("a&b.vga", RACE);
    desk.run("check a&b.vga --report r.html").exits(1);
    let page = fs::read_to_string(desk.path("r.html")).unwrap();
    assert_eq!(page.matches("src=\"data:image/png;base64,").count(), 6);
    assert_eq!(page.matches("src=").count(), 6);
    assert!(page.contains("<svg") && page.contains("alert(1)"));
    assert!(!page.contains("<script") && !page.contains("a&b") && !page.contains("http:"));
}

#[test]
fn the_report_never_replaces_a_file_of_another_kind() {
    let desk = Desk::new().with("race.vga", RACE);
    desk.run("check race.vga --report race.vga").exits(2).saying(&["not a web page"]);
    assert_eq!(fs::read_to_string(desk.path("race.vga")).unwrap(), RACE);
    desk.run("check race.vga --report nowhere/r.html")
        .exits(2)
        .saying(&["cannot write nowhere/r.html"]);
}
