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
fn a_note_sounds_at_its_pitch_on_its_channel_and_rows_keep_time() {
    let song = Song::decode(&module()).unwrap();
    let mut player = song.play(RATE);
    let second: Vec<[i16; 2]> = player.by_ref().take(RATE as usize).collect();
    let cycles = second.windows(2).filter(|pair| pair[0][1] < 0 && pair[1][1] >= 0).count();
    assert!(cycles.abs_diff(8363 / 32) <= 1, "{cycles} Hz");
    assert!(player.levels().map(|level| level != 0).eq([false, true, false, false]));
    assert_eq!(player.position().row, 8); // 0.12 s a row.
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
