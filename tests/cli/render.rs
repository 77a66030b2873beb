//! `retrace render`: each format against the frames themselves, and files that cannot be written.

use std::collections::HashSet;
use std::fs;
use std::io::Cursor;

use crate::support::{Desk, Picture};

/// Text for a while, then a bar that grows and changes colour.
const MOVIE: &str = "
    delay 20000
    mode 13h
    fill A000:0000 3200 4
    forever
      until 3DAh 8 0
      until 3DAh 8 8
      fill A000:7D10 50 14
      until 3DAh 8 0
      until 3DAh 8 8
      fill A000:7D10 50 2
      poke A000:F000 9
    end";

fn overlay(canvas: &mut [[u8; 3]], [left, top]: [usize; 2], width: usize, rgba: &[u8]) {
    for (n, &[red, green, blue, alpha]) in rgba.as_chunks().0.iter().enumerate() {
        if alpha != 0 {
            canvas[(top + n / width) * 640 + left + n % width] = [red, green, blue];
        }
    }
}

fn movie_frames(desk: &Desk, frames: usize) -> Vec<Picture> {
    desk.run(&format!("render movie.vga --frames {frames} --out f-%03d.png")).exits(0);
    (0..frames).map(|n| Picture::read(&desk.path(&format!("f-{n:03}.png")))).collect()
}

#[test]
fn a_still_is_the_last_frame_of_the_series() {
    let desk = Desk::new().with("movie.vga", MOVIE);
    let frames = movie_frames(&desk, 20);
    assert_eq!(desk.names().len(), 21);
    assert_eq!((frames[0].width, frames[19].width, frames[19].height), (720, 640, 400));
    assert_ne!(frames[18], frames[19]);
    desk.run("render movie.vga --frames 20 --out LAST.PNG").exits(0);
    assert_eq!(Picture::read(&desk.path("LAST.PNG")), frames[19]);
}

#[test]
fn an_apng_has_every_frame_at_the_rate_of_the_mode() {
    assert_apng_is_exact(MOVIE);
    assert_apng_is_exact(&busy_movie());
}

/// Every colour in uneven stripes, which pan and are recoloured in mid-line, from the third frame.
fn busy_movie() -> String {
    let levels: String =
        (0..256).map(|n| format!(" {} {} {}", n % 64, n / 4, n * n % 61)).collect();
    let stripes: String = (0..509).map(|n| format!(" {}", n * 31 % 256)).collect();
    let recolour: String =
        (0..64).map(|n| format!("delay 131\nout 3C8h 0\nout 3C9h {n} 9 63\n")).collect();
    let pans =
        [0, 2, 6].map(|by| format!("until 3DAh 8 8\nout 3C0h 33h {by}\n{recolour}")).concat();
    format!(
        "mode 13h\nout 3C8h 0\nout 3C9h{levels}\nfill A000:0 65536{stripes}\nforever\n{pans}end"
    )
}

#[test]
fn a_series_is_exact_whatever_its_colours() {
    let desk = Desk::new().with("movie.vga", busy_movie());
    let frames = movie_frames(&desk, 12);
    let colours = |frame: &Picture| frame.pixels.iter().collect::<HashSet<_>>().len();
    assert!(
        frames.iter().any(|it| colours(it) > 256) && frames.iter().any(|it| colours(it) <= 256)
    );
    for (n, frame) in frames.iter().enumerate() {
        desk.run(&format!("render movie.vga --frames {} --out x.png", n + 1)).exits(0);
        assert!(Picture::read(&desk.path("x.png")) == *frame, "frame {n}");
    }
}

#[test]
fn a_series_that_fails_keeps_the_frames_before() {
    let desk = Desk::new().with("bad.vga", "delay 50000\nin 3CCh = 0");
    desk.run("render bad.vga --frames 9 --out %d.png").exits(1);
    assert_eq!(desk.names(), ["0.png", "1.png", "2.png", "bad.vga"]);
    fs::create_dir(desk.path("f1.png")).unwrap();
    desk.run("render bad.vga --frames 2 --out f%d.png").exits(2).saying(&["cannot write f1.png"]);
}

#[track_caller]
fn assert_apng_is_exact(movie: &str) {
    let desk = Desk::new().with("movie.vga", movie);
    let frames = movie_frames(&desk, 20);
    desk.run("render movie.vga --frames 20 --out x.apng").exits(0);
    let mut reader =
        png::Decoder::new(Cursor::new(fs::read(desk.path("x.apng")).unwrap())).read_info().unwrap();
    assert_eq!(
        (reader.info().size(), reader.info().animation_control.unwrap().num_frames),
        ((640, 400), 20)
    );
    let mut canvas = vec![[0; 3]; 640 * 400];
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    for (n, frame) in frames.iter().enumerate() {
        let size = reader.next_frame(&mut bytes).unwrap().buffer_size();
        let control = reader.info().frame_control.unwrap();
        let corner = [control.x_offset, control.y_offset].map(|offset| offset as usize);
        overlay(&mut canvas, corner, control.width as usize, &bytes[..size]);
        if n >= 3 {
            assert!(canvas == frame.pixels, "frame {n}");
            let hertz = f64::from(control.delay_den) / f64::from(control.delay_num);
            assert!((hertz - 70.086).abs() < 0.1, "{hertz}");
        }
    }
}

fn gif_frames(desk: &Desk) -> Vec<Vec<[u8; 3]>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(fs::File::open(desk.path("x.gif")).unwrap()).unwrap();
    let (mut canvas, mut frames) = (vec![[1; 3]; 640 * 400], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        overlay(
            &mut canvas,
            [frame.left.into(), frame.top.into()],
            frame.width.into(),
            &frame.buffer,
        );
        frames.push(canvas.clone());
    }
    frames
}

#[test]
fn a_gif_has_every_frame_in_its_exact_colours() {
    let desk = Desk::new().with("movie.vga", MOVIE);
    let frames = movie_frames(&desk, 20);
    desk.run("render movie.vga --frames 20 --out x.gif").exits(0);
    let gif = gif_frames(&desk);
    assert_eq!(gif.len(), 20);
    assert!(gif.iter().zip(&frames).skip(3).all(|(gif, frame)| *gif == frame.pixels));
}

/// They leave no entry to be transparent.
#[test]
fn a_gif_whose_change_has_256_colours_is_exact() {
    let levels: String = (0..256).map(|n| format!(" {} {} 5", n % 64, n / 64)).collect();
    let ramp: String = (0..256).map(|n| format!(" {n}")).collect();
    let retrace = "until 3DAh 8 0\nuntil 3DAh 8 8";
    let movie = format!(
        "mode 13h\nout 3C8h 0\nout 3C9h{levels}\nfill A000:0 640 1\npoke A000:0 7 7\n{retrace}\n{retrace}\n\
         poke A000:0{ramp}\npoke A000:0140 2"
    );
    let desk = Desk::new().with("movie.vga", movie);
    let frames = movie_frames(&desk, 12);
    desk.run("render movie.vga --frames 12 --out x.gif").exits(0);
    assert_eq!(frames[11].pixels.iter().collect::<HashSet<_>>().len(), 256);
    assert!(gif_frames(&desk)[11] == frames[11].pixels);
}

#[test]
fn a_gif_of_more_than_256_colours_stays_close() {
    let line = |n| {
        format!(
            "until 3DAh 1 0\nuntil 3DAh 1 1\nout 3C8h 0\nout 3C9h {} {} 0\n",
            n % 64,
            n / 64 * 9
        )
    };
    let bars: String = (0..399).map(line).collect();
    let desk = Desk::new()
        .with("movie.vga", format!("mode 13h\nuntil 3DAh 8 8\nforever\n{bars}until 3DAh 8 8\nend"));
    let frames = movie_frames(&desk, 5);
    desk.run("render movie.vga --frames 5 --out x.gif").exits(0);
    let gif = gif_frames(&desk).remove(4);
    let errors =
        gif.as_flattened().iter().zip(frames[4].pixels.as_flattened()).map(|(a, b)| a.abs_diff(*b));
    assert!((1..8).contains(&errors.max().unwrap()));
}

#[test]
fn a_wav_has_the_speakers_pitch_for_as_long_as_the_frames_last() {
    let desk = Desk::new().with("a.vga", "out 43h B6h\nout 42h 98h 0Ah  # 2712 ticks\nout 61h 3");
    desk.run("render a.vga --frames 70 --out a.wav").exits(0);
    let mut wav = hound::WavReader::open(desk.path("a.wav")).unwrap();
    assert_eq!((wav.spec().channels, wav.spec().sample_rate), (2, 44_100));
    assert!(wav.duration().abs_diff(44_045) < 40, "{}", wav.duration());
    let left: Vec<i16> = wav.samples().step_by(2).map(Result::unwrap).collect();
    let rises = left.windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count();
    assert!((438..=441).contains(&rises), "{rises}");
}

#[test]
fn a_run_that_fails_leaves_the_earlier_file_whole() {
    for name in ["x.png", "x.gif", "x.apng", "x.wav"] {
        let desk = Desk::new().with("bad.vga", "delay 50000\nin 3CCh = 0").with(name, "earlier");
        desk.run(&format!("render bad.vga --frames 9 --out {name}")).exits(1);
        assert_eq!(fs::read(desk.path(name)).unwrap(), b"earlier");
        assert_eq!(desk.names(), ["bad.vga", name]);
    }
}

/// A limit on the size of files makes writes fail halfway, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_earlier_file_whole() {
    for name in ["x.png", "x.gif", "x.apng", "x.wav"] {
        let desk = Desk::new()
            .with("a.vga", "mode 13h\nfill A000:0 64000 1 2 3 5 8 13 21")
            .with(name, "earlier");
        let limited = r#"trap "" XFSZ; ulimit -f 2; exec "$0" render a.vga --frames 9 --out "$1""#;
        let mut shell = assert_cmd::Command::new("sh");
        shell.current_dir(desk.path("")).args(["-c", limited, env!("CARGO_BIN_EXE_retrace"), name]);
        let output = shell.assert().code(2).get_output().clone();
        assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("cannot write {name}")));
        assert_eq!(fs::read(desk.path(name)).unwrap(), b"earlier");
        assert_eq!(desk.names(), ["a.vga", name]);
    }
}

#[test]
fn a_path_that_cannot_be_written_is_explained() {
    let desk = Desk::new().with("a.vga", "");
    fs::create_dir(desk.path("folder.png")).unwrap();
    desk.run("render a.vga --frames 4000000000 --out nowhere/x.png")
        .exits(2)
        .saying(&["nowhere/x.png", "make its folder"]);
    desk.run("render a.vga --out folder.png").exits(2).saying(&["it is a folder"]);
    desk.run("render a.vga --frames 1 --out x.gif").exits(0);
    desk.run("render x.gif --out ./x.gif").exits(2).saying(&["would replace it"]);
    desk.run("render a.vga --out x.jpg").exits(2).saying(&["x.jpg", ".png, .apng, .gif or .wav"]);
    desk.run("render a.vga --frames 0 --out x.png").exits(2).saying(&["--frames"]);
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let desk = Desk::new().with("a.vga", "").with("real.png", "earlier");
    std::os::unix::fs::symlink("real.png", desk.path("link.png")).unwrap();
    desk.run("render a.vga --frames 1 --out link.png").exits(0);
    assert!(desk.path("link.png").is_symlink());
    assert_eq!(Picture::read(&desk.path("real.png")).width, 720);
}
