//! The real window, on a private X display. The ignored tests need Xvfb, xdotool, ImageMagick and a
//! software renderer; `cargo xtask ci window` runs them.

#[path = "../../xtask/src/desktop.rs"]
mod desktop;
#[cfg(feature = "editor")]
mod editor;

use std::ops::Range;
use std::process::Command;

use crate::support::{Desk, Picture};
use desktop::{Desktop, wait_for};

/// What surrounds the picture.
const BACKDROP: [u8; 3] = [0x0E, 0x10, 0x14];

fn retrace(desk: &Desk, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_retrace"));
    command.current_dir(desk.path("")).args(arguments.split_whitespace());
    command
}

fn render(desk: &Desk, guest: &str, frame: u64) -> Picture {
    desk.run(&format!("render {guest} --frames {} --out frame.png", frame + 1)).exits(0);
    Picture::read(&desk.path("frame.png"))
}

/// The longest stretch of a line of pixels that has backdrop at both ends, less its outline.
fn framed(pixels: Vec<[u8; 3]>) -> Option<Range<usize>> {
    let gaps: Vec<usize> = (0..pixels.len()).filter(|&at| pixels[at] == BACKDROP).collect();
    let widest = gaps.windows(2).max_by_key(|pair| pair[1] - pair[0])?;
    Some(widest[0] + 2..widest[1] - 1)
}

/// The share of some scanlines of `wanted` that the window has right, if its picture is 4:3.
fn likeness(
    window: &Picture,
    wanted: &Picture,
    scanlines: Range<usize>,
    shade: fn(u8) -> u8,
) -> Option<f64> {
    let across = framed((0..window.width).map(|x| window.at(x, window.height / 3)).collect())?;
    let down = framed(
        (0..window.height).map(|y| window.at(across.start + across.len() / 5, y)).collect(),
    )?;
    let middle = |range: &Range<usize>, at: usize, of: usize| {
        range.start + (2 * at + 1) * range.len() / (2 * of)
    };
    // The guests here have pixels of two dots by two scanlines, whose middles must be exact.
    let (width, height) = (wanted.width / 2, wanted.height / 2);
    let pixels = (scanlines.start.div_ceil(2)..scanlines.end / 2)
        .flat_map(|y| (0..width).map(move |x| (x, y)));
    let is_right = |&(x, y): &(usize, usize)| {
        let shown = window.at(middle(&across, x, width), middle(&down, y, height));
        [0, 1].iter().any(|half| shown == wanted.at(2 * x, 2 * y + half).map(shade))
    };
    let right = pixels.clone().filter(is_right).count();
    (across.len() * 3 == down.len() * 4).then(|| right as f64 / pixels.count() as f64)
}

/// Waits for a window of this size to show these scanlines, apart from a few marks over them.
#[track_caller]
fn expect(
    desk: &Desk,
    desktop: &Desktop,
    size: [u32; 2],
    wanted: &Picture,
    scanlines: Range<usize>,
    shade: fn(u8) -> u8,
) {
    let mut last = None;
    let shows = || {
        desktop.photograph(&desk.path("window.png"))?;
        let window = Picture::read(&desk.path("window.png"));
        last = likeness(&window, wanted, scanlines.clone(), shade);
        Ok(last.filter(|&share| {
            share > 0.98 && [window.width, window.height] == size.map(|side| side as usize)
        }))
    };
    let shown = wait_for("the picture", shows);
    assert!(shown.is_ok(), "{shown:?}; its likeness was {last:?}");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_tear_is_found_stepped_through_and_fixed() {
    let (desk, guest, size) = (Desk::new(), "tear:wait-retrace", [1100, 800]);
    let finding =
        &desk.run(&format!("check {guest} --frames 30 --json")).exits(1).json()["artefacts"][0];
    let [frame, scanline] = ["frame", "scanline"].map(|name| finding[name].as_u64().unwrap());

    let desktop =
        Desktop::open(&mut retrace(&desk, &format!("run {guest} --frames 1")), size).unwrap();
    desktop.await_title("frame 0,").unwrap();
    desktop.xdotool("key F8").unwrap();
    desktop.await_title(&format!("frame {frame}, scanline {scanline} ")).unwrap();
    desktop.xdotool("key Up").unwrap();
    desktop.await_title(&format!("frame {frame}, scanline {} ", scanline - 1)).unwrap();
    let beam = scanline as usize - 1;
    expect(&desk, &desktop, size, &render(&desk, guest, frame), 0..beam, |level| level);
    expect(&desk, &desktop, size, &render(&desk, guest, frame - 1), beam + 2..400, |level| {
        level / 2
    });

    desktop.xdotool("key F3").unwrap();
    desktop.await_title(&format!("tear:trail-beam, frame {frame},")).unwrap();
    expect(&desk, &desktop, size, &render(&desk, "tear:trail-beam", frame), 0..beam, |level| level);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_gallery_opens_a_demo_that_runs_through_a_hundred_resizes() {
    let desk = Desk::new();
    let desktop = Desktop::open(&mut retrace(&desk, ""), [900, 700]).unwrap();
    desktop.xdotool("key Return").unwrap();
    desktop.await_title("tear:unsynced - ").unwrap();
    (0..100).for_each(|n| desktop.resize([640 + n * 37 % 700, 480 + n * 53 % 500]).unwrap());
    desktop.xdotool("key F5").unwrap();
    let title = desktop.await_title("frame ").unwrap();
    let frame = title.split([' ', ',']).find_map(|word| word.parse().ok()).unwrap();
    assert!(frame > 0);
    let wanted = render(&desk, "tear:unsynced", frame);
    for size in [[777, 731], [1500, 1000]] {
        desktop.resize(size).unwrap();
        expect(&desk, &desktop, size, &wanted, 0..400, |level| level);
    }
    desktop.xdotool("key F12").unwrap();
    let screenshot = desk.path("tear-unsynced-001.png");
    wait_for("the screenshot", || Ok(screenshot.exists().then_some(()))).unwrap();
    assert!(Picture::read(&screenshot) == wanted);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_saved_script_is_reloaded_in_its_new_mode() {
    let stripes = "fill A000:0000 64000 1 2 3 4 5 6 7";
    let (desk, size) = (Desk::new().with("live.vga", format!("mode 13h\n{stripes}")), [1000, 800]);
    let desktop = Desktop::open(&mut retrace(&desk, "run live.vga --frames 12"), size).unwrap();
    expect(&desk, &desktop, size, &render(&desk, "live.vga", 11), 0..400, |level| level);
    let desk = desk.with("live.vga", "mode 12h\nfill A000:0000 38400 0xF0 0x3C");
    expect(&desk, &desktop, size, &render(&desk, "live.vga", 11), 0..480, |level| level);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_message_names_render() {
    let desk = Desk::new();
    let mut command = retrace(&desk, "");
    let output = command
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2));
    assert!(said.contains("no window can be opened") && said.contains("render"), "{said}");
}
