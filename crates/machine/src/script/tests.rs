use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Profile, Session, Status};

fn ops(text: &str) -> Vec<Op> {
    Script::parse("t", text).unwrap().commands.into_iter().map(|command| command.op).collect()
}

fn run(text: &str, frames: u64) -> Session {
    let mut session = Session::new(Profile::Dx386, Script::parse("t", text).unwrap().guest());
    session.run_frames(frames);
    session
}

#[test]
fn spelling_does_not_matter() {
    let clean = ops("out 964 2 15\nin 986 = 8 mask 9\npoke 655376 1");
    for text in [
        "\u{FEFF}OUT 3C4H,2,$f\r\n\r\n\tIn 0X3da=8 MASK 9 ; why\r\npoke a001:0 1\r\n\u{1A}",
        "out\u{A0}$3C4, 02, 0Fh#\rin 3dah =8,mask,9\r  poke 0A000h:0010h 1",
    ] {
        assert_eq!(ops(text), clean);
    }
}

#[test]
fn each_fault_has_its_line_and_column() {
    let cases = [
        ("\n  pok 0 1", 2, 3, "`pok` is not a command"),
        ("out 3C8h", 1, 5, "something is missing after `3C8h`"),
        ("# é\r\ndone é", 2, 6, "`é` is one word too many"),
        ("delay -1", 1, 7, "`-1` is not a number"),
        ("in 3DA", 1, 4, "`3DA` is not a decimal number"),
        ("poke 0 256", 1, 8, "`256` is too big for a byte"),
        ("repeat 99999999999999999999", 1, 8, "`99999999999999999999` is too big for a count"),
        ("peek FFFF:FFFF", 1, 6, "`FFFF:FFFF` is not an address in the first megabyte"),
        ("fill F000:0 65537 0", 1, 13, "this runs past the end of memory"),
        ("mode 8", 1, 6, "the BIOS has no mode `8`"),
        ("forever\nrepeat 2\nend", 1, 1, "this `forever` is never closed"),
        ("end", 1, 1, "this `end` closes nothing"),
        ("m\0o\0d\0e\0", 1, 2, "the file holds a zero byte, so it is UTF-16 or not text at all"),
    ];
    for (text, line, column, cause) in cases {
        assert_eq!(
            Script::parse("t", text).unwrap_err().to_string(),
            format!("t:{line}:{column}: {cause}")
        );
    }
}

#[test]
fn the_limits_are_as_stated() {
    let nested = |depth| "repeat 1\n".repeat(depth) + &"end\n".repeat(depth);
    assert!(Script::parse("t", &nested(MAX_DEPTH)).is_ok());
    assert_eq!(Script::parse("t", &nested(MAX_DEPTH + 1)).unwrap_err().cause, Cause::TooDeep);
    assert_eq!(Script::parse("t", &"\n".repeat(MAX_BYTES + 1)).unwrap_err().cause, Cause::TooLong);
}

#[test]
fn blocks_repeat_as_often_as_they_say() {
    let session = run(
        "out 3C8h 0\nrepeat 3\nrepeat 0\nout 3C8h 9\nend\nrepeat 4\nout 3C9h 1 1 1\nend\nend\nin 3C8h = 12",
        1,
    );
    assert_eq!(*session.status(), Status::Exited(0));
}

#[test]
fn a_loop_in_which_no_time_passes_cannot_hang() {
    let idle = "repeat 4000000000\n".repeat(9) + "done\ndelay 0\nfill 0 0 0\n" + &"end\n".repeat(9);
    assert_eq!(
        *run(&format!("{idle}forever\n{idle}end\nin 3CCh = 0"), 1).status(),
        Status::Exited(0)
    );
    assert_eq!(*run("until 3DAh 1 2", 3).status(), Status::Running);
}

#[test]
fn a_fill_keeps_its_pattern_across_frames() {
    let session =
        run("mode 13h\nfill A000:0 64000 1 2 3\ncopy 1000:0 A000:F9FC 4\npeek 1000:0 = 1 2 3 1", 9);
    assert_eq!(*session.status(), Status::Exited(0));
}

#[test]
fn a_delay_lasts_as_long_as_it_says() {
    assert_eq!(*run("delay 100000", 7).status(), Status::Running);
    assert_eq!(*run("delay 100000", 8).status(), Status::Exited(0));
}

const COMMAND: &str = "mode (3|13h|0Dh|92h)|out 3[CD][0-9A-F]h( [0-9]{1,2}){1,3}|outw 3[CD][4E]h [0-9A-F]{2}[01][0-9]h|\
    in [0-9]{1,3}|fill [9ABF][0-9A-F]00:0 [0-9]{1,4} 1 2|copy [9AB][F0]00:F00 [9ABC][F0]00:0 [0-9]{1,4}|\
    until (3DAh|61h) [189] [018]|delay [0-9]{1,5}|done|(forever|repeat [0-9])\n(done|in 96)\nend";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_script_runs(lines in prop::collection::vec(COMMAND, 0..20)) {
        prop_assert_eq!(run(&lines.join("\n"), 3).machine().frames(), 3);
    }

    #[test]
    fn any_damage_is_a_script_or_an_error_within_it(
        lines in prop::collection::vec(COMMAND, 1..6),
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<char>()), 1..4),
    ) {
        let mut characters: Vec<char> = lines.join("\n").chars().collect();
        damage.into_iter().for_each(|(place, character)| *place.get_mut(&mut characters) = character);
        let text = String::from_iter(characters);
        if let Err(error) = Script::parse("t", &text) {
            let text = words::tidy(&text);
            prop_assert!(text.lines().nth(error.line - 1).unwrap().chars().count() >= error.column);
        }
    }
}
