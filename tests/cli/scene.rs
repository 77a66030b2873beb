//! `retrace scene`, and scenes as guests.

use std::fs;

use crate::support::{Desk, Picture};

const CHEESE: &str = "version = 1
environment.sky = '#0000ff'
materials = [{ name = 'rind', colour = '#ff0000', glow = 1 }]

[[objects]]
name = 'bite'
shape = 'sphere'
position = [0.4123456, -0.4, 0.4]
hidden = true

[[objects]]
material = 'rind'
modifiers = [{ kind = 'difference', with = 'bite' }]
";

fn desk() -> Desk {
    Desk::new().with("cheese.toml", CHEESE)
}

#[test]
fn pack_unpack_and_stats_agree() {
    let desk = desk();
    let mut sizes = Vec::new();
    for precision in [48, 36, 24] {
        desk.run(&format!("scene pack cheese.toml --precision {precision}")).exits(0);
        let packed = fs::read(desk.path("cheese.rsc")).unwrap();
        let stats = desk.run("scene stats cheese.rsc --json").exits(0).json();
        assert_eq!((&stats["objects"], &stats["packed_bytes"]), (&2.into(), &packed.len().into()));

        desk.run("scene unpack cheese.rsc --out again.toml").exits(0);
        desk.run(&format!("scene pack again.toml --out again.rsc --precision {precision}"))
            .exits(0);
        assert_eq!(fs::read(desk.path("again.rsc")).unwrap(), packed);
        sizes.push(packed.len());
    }
    assert!(sizes.is_sorted_by(|finer, coarser| finer >= coarser) && sizes[0] > sizes[2]);
    desk.run("scene unpack cheese.rsc").exits(0).printing(&["with = \"sphere-1\""]);
}

#[test]
fn export_writes_the_triangles_that_stats_counts() {
    let desk = desk();
    desk.run("scene export cheese.toml --out cheese.OBJ").exits(0);
    desk.run("scene export cheese.toml --out cheese.glb").exits(0);
    desk.run("scene export cheese.toml --out cheese.fbx").exits(2).saying(&[".obj", ".glb"]);
    assert_eq!(desk.names(), ["cheese.OBJ", "cheese.glb", "cheese.mtl", "cheese.toml"]);
    let obj = fs::read_to_string(desk.path("cheese.OBJ")).unwrap();
    let faces = obj.lines().filter(|line| line.starts_with("f ")).count();
    assert_eq!(desk.run("scene stats cheese.toml --json").json()["triangles"], faces);
}

#[test]
fn both_forms_play_on_the_card() {
    let desk = desk();
    desk.run("scene pack cheese.toml").exits(0);
    for guest in ["cheese.toml", "cheese.rsc"] {
        desk.run(&format!("render {guest} --frames 10 --out x.png")).exits(0);
        let picture = Picture::read(&desk.path("x.png"));
        assert_eq!((picture.width, picture.height), (640, 480));
        assert_eq!([picture.at(320, 300), picture.at(4, 476)], [[255, 0, 0], [0, 0, 255]]);
    }
}

#[test]
fn a_bad_scene_is_refused_at_its_line_and_nothing_is_written() {
    let desk = Desk::new().with("bad.toml", CHEESE.replace("with = 'bite'", "with = 'bit'"));
    for command in
        ["scene pack", "scene export --out x.obj", "scene stats", "run --headless --frames 1"]
    {
        desk.run(&format!("{command} bad.toml"))
            .exits(2)
            .saying(&["bad.toml:13", "did you mean `bite`?"]);
    }
    assert_eq!(desk.names(), ["bad.toml"]);
    desk.with("cut.rsc", b"RSC\x1A\x01").run("scene stats cut.rsc").exits(2).saying(&["truncated"]);
}

#[test]
fn no_command_writes_over_its_source() {
    let desk = desk();
    desk.run("scene pack cheese.toml --out cheese.toml").exits(2);
    desk.run("scene unpack cheese.toml --out cheese.toml").exits(2);
    assert_eq!(fs::read_to_string(desk.path("cheese.toml")).unwrap(), CHEESE);
    desk.run("scene pack cheese.toml").exits(0);
    desk.run("scene pack cheese.rsc").exits(2).saying(&["over itself"]);
}

#[test]
fn the_intro_is_clean_from_one_scene_to_the_next_on_every_machine() {
    Desk::new().run("check intro --set start=7.2 --frames 70 --strict --machine all").exits(0);
}
