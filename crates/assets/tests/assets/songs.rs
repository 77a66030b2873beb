use proptest::prelude::*;
use retrace_assets::{Error, Song};

use crate::seeded;

const RATE: u32 = 8000;
const HEADER_BYTES: usize = 1084;

/// One pattern, which starts a looped square wave of 32 bytes at C-2 on the second channel.
fn module() -> Vec<u8> {
    let mut file = vec![0; HEADER_BYTES + 1024];
    file[..4].copy_from_slice(b"Tune");
    file[42..50].copy_from_slice(&[0, 16, 0, 64, 0, 0, 0, 16]);
    file[950] = 1;
    file[1080..1092].copy_from_slice(b"M.K.\0\0\0\0\x01\xAC\x1C\x30");
    [file, vec![100; 16], vec![156; 16]].concat()
}

#[test]
fn the_score_reads_as_in_a_tracker() {
    let song = Song::decode(&module()).unwrap();
    assert_eq!((song.title(), song.channels(), song.orders()), ("Tune", 4, &[0][..]));
    let cell = song.row(0, 0).nth(1).unwrap();
    assert_eq!(cell.note.unwrap().to_string(), "C-2");
    assert_eq!((cell.sample, cell.effect), (Some(1), 0xC30));
}

#[test]
fn a_note_sounds_on_its_channel_and_rows_keep_time() {
    let song = Song::decode(&module()).unwrap();
    let mut player = song.play(RATE);
    player.nth(RATE as usize);
    assert!(player.levels().map(|level| level != 0).eq([false, true, false, false]));
    assert_eq!(player.position().row, 8); // 0.12 s a row.
}

#[test]
fn notes_have_protrackers_periods_on_a_pal_amiga() {
    const PAULA_HZ: f64 = 3_546_895.0;
    // A sample's finetune, the note's effect, and the period that ProTracker gives C-2 with those.
    for (finetune, effect, expected) in [
        (0, 0x000_u16, 428.0),
        (7, 0x000, 407.0),
        (8, 0x000, 453.0),
        (15, 0x000, 431.0),
        (3, 0xE50, 428.0),
        (0, 0xE57, 407.0),
        (0, 0xE5C, 441.0),
    ] {
        let mut file = module();
        file[44] = finetune;
        file[1090..1092].copy_from_slice(&(0x1000 | effect).to_be_bytes());
        let sound: Vec<_> =
            Song::decode(&file).unwrap().play(RATE).take(5 * RATE as usize).collect();
        let cycles = sound.windows(2).filter(|pair| pair[0][1] < 0 && pair[1][1] >= 0).count();
        let period = 5.0 * PAULA_HZ / (32 * cycles) as f64;
        assert!((period - expected).abs() < 1.5, "{finetune} and {effect:03X} give {period}");
    }
}

#[test]
fn up_to_eight_loud_channels_do_not_clip() {
    let peak = |channels: usize| {
        let mut file = module()[..HEADER_BYTES].to_vec();
        file[1080..].copy_from_slice(format!("{channels}CHN").as_bytes());
        file.extend([0x01, 0xAC, 0x10, 0].repeat(channels));
        file.resize(HEADER_BYTES + 256 * channels, 0);
        file.extend([80; 32]);
        Song::decode(&file).unwrap().play(RATE).take(800).map(|[left, _]| left).max().unwrap()
    };
    assert!((16_000..i16::MAX).contains(&peak(4)), "{}", peak(4));
    assert!(peak(8).abs_diff(peak(4)) < 8 && peak(6) < i16::MAX);
}

#[test]
fn a_song_repeats() {
    let song = Song::decode(&module()).unwrap();
    assert!(song.play(RATE).skip(20 * RATE as usize).take(100).any(|sample| sample != [0, 0]));
}

#[test]
fn a_module_without_a_tag_may_have_control_codes_in_its_names() {
    let tagged = module();
    let mut file = [&tagged[..470], &tagged[950..1080], &tagged[HEADER_BYTES..]].concat();
    file[20] = 0x16;
    assert_eq!(Song::decode(&file).unwrap().row(0, 0).nth(1).unwrap().effect, 0xC30);
}

#[test]
fn a_tag_gives_the_number_of_channels() {
    for (tag, channels) in [("1CHN", 1), ("3CHN", 3), ("4CHN", 4), ("CD61", 6), ("32CH", 32)] {
        let mut file = module();
        file[1080..HEADER_BYTES].copy_from_slice(tag.as_bytes());
        file.resize(HEADER_BYTES + 256 * channels + 32, 0);
        assert_eq!(Song::decode(&file).unwrap().channels(), channels, "{tag}");
    }
}

#[test]
fn faults_are_told_apart() {
    let fault = |bytes: &[u8]| Song::decode(bytes).err().unwrap();
    assert!(matches!(fault(&module()[..1500]), Error::Truncated { .. }));
    assert!(matches!(fault(b"Extended Module: "), Error::Unrecognised { .. }));
    let mut endless = module();
    endless[950] = 200;
    assert!(matches!(fault(&endless), Error::Damaged { .. }));
}

#[test]
fn loops_that_multiply_without_bound_are_refused() {
    let looping = |rows: [usize; 4]| {
        let mut file = module();
        for (channel, row) in rows.into_iter().enumerate() {
            file[HEADER_BYTES + 16 * row + 4 * channel + 2..][..2].copy_from_slice(&[0x0E, 0x6F]);
        }
        Song::decode(&file).err()
    };
    assert!(looping([63; 4]).is_none());
    assert!(matches!(looping([60, 61, 62, 63]), Some(Error::TooLarge { .. })));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_notes_and_sample_headers_play(
        sample in any::<[u8; 8]>(),
        cells in prop::collection::vec(any::<u8>(), 256),
    ) {
        let mut file = module();
        file[42..50].copy_from_slice(&sample);
        file[HEADER_BYTES..][..cells.len()].copy_from_slice(&cells);
        let song = Song::decode(&file).unwrap();
        prop_assert_eq!(song.play(RATE).take(2 * RATE as usize).count(), 2 * RATE as usize);
    }
}
