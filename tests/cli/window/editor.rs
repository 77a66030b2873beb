//! The scene editor in its real window.

use std::fs;

use super::desktop::{Desktop, wait_for};
use super::{expect, render, retrace};
use crate::support::Desk;

const SIZE: [u32; 2] = [1280, 860];

/// Does something in the window, and waits for the draft to hold `words`.
fn act(desk: &Desk, desktop: &Desktop, commands: &str, words: &str) {
    desktop.xdotool(commands).unwrap();
    let draft = || fs::read_to_string(desk.path("hut.toml.unsaved")).ok();
    wait_for(words, || Ok(draft().filter(|text| text.contains(words)))).unwrap();
}

#[test]
#[ignore = "needs Xvfb"]
fn a_scene_is_built_survives_a_crash_plays_on_the_vga_and_is_saved() {
    let desk = Desk::new();
    let edit = || {
        let desktop = Desktop::open(&mut retrace(&desk, "scene edit hut.toml"), SIZE).unwrap();
        desktop.await_title("hut.toml").unwrap();
        desktop
    };
    let desktop = edit();
    // The shelf's box and cone, and then the cone's height in the properties.
    act(&desk, &desktop, "mousemove 231 62 sleep 1 click 1", "\"box\"");
    act(&desk, &desktop, "mousemove 375 62 sleep 1 click 1", "\"cone\"");
    act(&desk, &desktop, "mousemove 1234 128 sleep 1 click 1 sleep 1 key 2 Return", "[1.5, 0, 2]");
    act(&desk, &desktop, "sleep 1 key c", "camera");
    // This kills it.
    drop(desktop);
    assert!(!desk.path("hut.toml").exists());

    let desktop = edit();
    desktop.await_title("hut.toml*").unwrap();
    desktop.xdotool("key ctrl+s").unwrap();
    desktop.await_title("hut.toml - ").unwrap();
    assert_eq!(desk.names(), ["hut.toml"]);
    assert_eq!(desk.run("scene stats hut.toml --json").exits(0).json()["objects"], 2);

    desktop.xdotool("key F5").unwrap();
    expect(&desk, &desktop, SIZE, &render(&desk, "hut.toml", 30), 0..480, |level| level);
    act(&desk, &desktop, "key Escape sleep 1 key ctrl+a sleep 1 key h", "hidden");
}
