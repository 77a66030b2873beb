//! The cases in `tests/artefacts`, whose README gives the rules.

use std::fs;

use serde_json::Value;

use crate::support::{Desk, assert_all, files, header};

#[test]
fn each_case_gets_its_known_verdict() {
    assert_all(&files("tests/artefacts", "vga"), |case| {
        let text = fs::read_to_string(case).unwrap();
        let desk = Desk::new().with("case.vga", &text);
        let outcome = desk.run(&format!(
            "check case.vga --frames 60 --json {}",
            header(&text, "args").unwrap_or("")
        ));
        let report = outcome.json();
        match complaint(&text, outcome.status, &report) {
            Some(complaint) => Err(format!("{complaint} in {report:#}")),
            None => Ok(()),
        }
    });
}

fn complaint(case: &str, status: i32, report: &Value) -> Option<&'static str> {
    let expected = header(case, "expect").unwrap();
    let artefacts = report["artefacts"].as_array().unwrap();
    let (findings, others): (Vec<_>, Vec<_>) =
        artefacts.iter().partition(|it| it["kind"] == expected);
    let is_clean = expected == "clean";

    let bounds = header(case, "scanlines").unwrap_or("0-9999").split_once('-').unwrap();
    let scanlines = bounds.0.parse().unwrap()..=bounds.1.parse().unwrap();
    let marked = (1..).zip(case.lines()).filter(|(_, line)| line.ends_with("# cause"));
    let causes: Vec<Value> =
        marked.map(|(number, _)| format!("case.vga:{number}").into()).collect();
    let is_made =
        |name: &str| report["mistakes"].as_array().unwrap().iter().any(|it| it["name"] == name);

    let rules = [
        (status == i32::from(!is_clean), "wrong exit status"),
        (findings.is_empty() == is_clean, "the artefact is missing"),
        (others.iter().all(|it| !is_clean && it["kind"] == "tear"), "a false alarm"),
        (
            findings.iter().all(|it| scanlines.contains(&it["scanline"].as_u64().unwrap())),
            "wrong scanline",
        ),
        (causes.is_empty() || findings.iter().all(|it| causes.contains(&it["site"])), "wrong site"),
        (
            header(case, "mistake").is_none_or(|names| names.split(" or ").any(is_made)),
            "the mistake is missing",
        ),
    ];
    rules.into_iter().find(|&(holds, _)| !holds).map(|(_, complaint)| complaint)
}
