//! The gallery, through the command line.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::Value;

use crate::support::{Desk, Picture};

fn names(list: &Value, name: impl Fn(&Value) -> &Value) -> BTreeSet<String> {
    list.as_array().unwrap().iter().map(|entry| name(entry).as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_variant_shows_exactly_what_it_says_it_does() {
    let list = Desk::new().run("list --json").exits(0).json();
    let complaint = |variant: &Value| {
        let outcome =
            Desk::new().run(&format!("check {} --json", variant["name"].as_str().unwrap()));
        let report = outcome.json();
        let said = [names(&variant["expect"], |it| it), names(&variant["mistakes"], |it| it)];
        let found = [
            names(&report["artefacts"], |it| &it["kind"]),
            names(&report["mistakes"], |it| &it["name"]),
        ];
        let is_as_listed = ["machine", "snow"].iter().all(|key| report[key] == variant[key]);
        (said != found || !is_as_listed || outcome.status != i32::from(!said[0].is_empty())).then(
            || {
                format!(
                    "{} says {said:?}; check found {found:?}, status {}",
                    variant["name"], outcome.status
                )
            },
        )
    };
    let complaints: Vec<String> =
        list.as_array().unwrap().par_iter().filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

#[test]
fn a_finding_shows_the_demos_source_with_no_checkout() {
    Desk::new().run("check TEAR:Unsynced --frames 40").exits(1).printing(&[
        "--> tear.rs:",
        "pc.poke_block(",
        "^^^",
    ]);
}

#[test]
fn a_misspelt_name_gets_the_near_ones() {
    Desk::new().run("check tear:flip").exits(2).saying(&["tear:page-flip"]);
    Desk::new().run("list coper").exits(2).saying(&["try copper"]);
}

#[test]
fn a_setting_reaches_its_demo_or_is_refused() {
    let desk = Desk::new();
    desk.run("list sprites").exits(0).printing(&["sprites:page-flip", "Settings", "seed"]);
    let picture = |seed: u32| {
        desk.run(&format!("render sprites:page-flip --set SEED={seed} --frames 30 --out x.png"))
            .exits(0);
        Picture::read(&desk.path("x.png"))
    };
    assert!(picture(1) == picture(1) && picture(1) != picture(2));
    desk.run("check sprites --set sped=1").exits(2).saying(&["no setting `sped`", "seed"]);
    desk.run("check sprites --set seed").exits(2).saying(&["NAME=VALUE"]);
}
