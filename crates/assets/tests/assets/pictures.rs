use proptest::prelude::*;
use proptest::sample::Index;
use retrace_assets::{Cycle, Error, MAX_FILE_BYTES, Picture, read_file};

use crate::seeded;
use crate::writers::{Art, art, bmhd, bmp_file, bmp_header, iff};

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn indexed_files_keep_their_indices_and_palette(art in art(&[1, 2, 4, 8])) {
        for file in art.files() {
            let picture = Picture::decode(&file).unwrap();
            prop_assert_eq!((picture.width, picture.height), (art.width, art.height));
            prop_assert_eq!(&picture.pixels, &art.pixels);
            prop_assert_eq!(picture.palette.colours(), &art.palette);
        }
    }

    #[test]
    fn padding_after_a_file_is_ignored(art in art(&[8])) {
        for file in art.files() {
            let padded = [&file[..], &[0x1A; 99]].concat();
            prop_assert_eq!(Picture::decode(&padded).unwrap(), Picture::decode(&file).unwrap());
        }
    }

    #[test]
    fn bit_planes_come_in_any_number(art in art(&[3, 5, 6, 7]), packed: bool) {
        prop_assert_eq!(Picture::decode(&art.lbm(false, packed, false)).unwrap().pixels, art.pixels);
    }

    #[test]
    fn few_true_colours_are_kept_exactly(art in art(&[8])) {
        let picture = Picture::decode(&art.true_colour_bmp()).unwrap();
        prop_assert!(picture.colours().eq(art.pixels.iter().map(|&i| art.palette[usize::from(i)])));
    }

    #[test]
    fn a_cut_file_is_refused_or_lacks_only_padding(art in art(&[1, 4, 8]), cut: Index) {
        for file in art.files() {
            if let Ok(picture) = Picture::decode(&file[..cut.index(file.len())]) {
                prop_assert_eq!(&picture.pixels, &art.pixels);
            }
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_whole(
        art in art(&[1, 4, 8]),
        damage in prop::collection::vec((0..130usize, any::<u8>()), 1..4),
    ) {
        for mut file in art.files().into_iter().chain([art.true_colour_bmp()]) {
            let length = file.len();
            damage.iter().for_each(|&(at, value)| file[at % length] = value);
            if let Ok(picture) = Picture::decode(&file) {
                prop_assert_eq!(picture.pixels.len(), picture.width * picture.height);
            }
        }
    }
}

#[test]
fn half_a_file_is_called_cut_short() {
    let pixels = (0..6000u32).map(|i| (i * i / 7) as u8).collect();
    let art = Art { width: 60, height: 100, bits: 8, pixels, palette: vec![[1, 2, 3]; 256] };
    for file in art.files() {
        let error = Picture::decode(&file[..file.len() / 2]).unwrap_err();
        assert!(matches!(error, Error::Truncated { .. }), "{error}");
    }
}

#[test]
fn an_oversized_picture_is_refused_from_its_header() {
    let error = Picture::decode(&bmp_file(&bmp_header(20_000, 300, 8, 1), &[], &[])).unwrap_err();
    assert!(error.to_string().starts_with("a picture of 20000x300 is over the limit of 16384"));
}

#[test]
fn other_files_are_told_what_would_do() {
    let error = Picture::decode(b"\xFF\xD8\xFF\xE0 a JPEG").unwrap_err();
    assert!(error.to_string().contains("PCX, LBM, BMP, GIF or PNG"));
}

#[test]
fn many_colours_are_quantised_closely_and_holes_stay_holes() {
    let shade =
        |i: usize| [(i % 64 * 4) as u8, (i / 64 * 4) as u8, 90, if i < 9 { 0 } else { 255 }];
    let rgba: Vec<[u8; 4]> = (0..64 * 64).map(shade).collect();
    let picture = Picture::from_rgba(64, 64, &rgba);
    assert_eq!(picture.transparent, Some(0));
    assert_eq!(picture.pixels.iter().filter(|&&index| index == 0).count(), 9);
    let errors = picture.colours().zip(&rgba).skip(9).flat_map(|(got, wanted)| {
        (0..3).map(move |primary| usize::from(got[primary].abs_diff(wanted[primary])))
    });
    assert!(errors.sum::<usize>() < 4 * 3 * rgba.len());
}

#[test]
fn bit_fields_are_scaled_to_eight_bits() {
    let masks = [0xF800u32, 0x07E0, 0x001F].map(u32::to_le_bytes);
    let file = bmp_file(&bmp_header(2, 1, 16, 3), masks.as_flattened(), &[0, 0xF8, 0xF0, 0x07]);
    assert!(Picture::decode(&file).unwrap().colours().eq([[255, 0, 0], [0, 255, 132]]));
}

/// A row of six-plane pixels over a palette of `[32, 64, 96]`.
fn amiga(pixels: &[u8], chunk: (&[u8; 4], &[u8])) -> Picture {
    let bit =
        |plane: u8| pixels.iter().zip((0..8u8).rev()).map(move |(p, x)| (p >> plane & 1) << x);
    let body: Vec<u8> = (0..6).flat_map(|plane| [bit(plane).sum(), 0]).collect();
    let header = bmhd(pixels.len(), 1, 6, 0, false);
    let chunks = [(b"BMHD", &header[..]), (b"CMAP", &[32, 64, 96]), chunk, (b"BODY", &body)];
    Picture::decode(&iff(b"ILBM", &chunks)).unwrap()
}

#[test]
fn amiga_display_modes_are_applied() {
    let ham = amiga(&[0, 0x2F, 0x11], (b"CAMG", &[0, 0, 8, 0]));
    assert!(ham.colours().eq([[32, 64, 96], [255, 64, 96], [255, 64, 17]]));
    let half_brite = amiga(&[0, 32], (b"CAMG", &[0, 0, 0, 0x80]));
    assert!(half_brite.colours().eq([[32, 64, 96], [16, 32, 48]]));
}

#[test]
fn only_moving_colour_ranges_are_cycles() {
    let backwards = amiga(&[0], (b"CRNG", &[0, 0, 0x20, 0, 0, 3, 4, 9]));
    assert_eq!(backwards.cycles, [Cycle { entries: 4..=9, millihertz: -30_000 }]);
    assert_eq!(amiga(&[0], (b"CRNG", &[0, 0, 0x20, 0, 0, 0, 4, 9])).cycles, []);
}

#[test]
fn a_cga_pcx_names_its_palette_by_the_cards_settings() {
    let mut file = vec![0; 128 + 80 * 200];
    file[..12].copy_from_slice(&[10, 5, 0, 2, 0, 0, 0, 0, 0x3F, 1, 199, 0]);
    (file[16], file[19], file[65], file[66]) = (0x10, 0b0010_0000, 1, 80);
    let bright_on_blue = [[0, 0, 0xAA], [0x55, 0xFF, 0x55], [0xFF, 0x55, 0x55], [0xFF, 0xFF, 0x55]];
    assert_eq!(Picture::decode(&file).unwrap().palette.colours(), bright_on_blue);

    // Paintbrush IV sets PaletteInfo, and gives the first ink's colour in place of the flags.
    file[68] = 1;
    file[19..22].copy_from_slice(&[0xE0, 0xFF, 0x60]);
    assert_eq!(Picture::decode(&file).unwrap().palette.colours(), bright_on_blue);

    // At 640x200 the one setting is the ink.
    file[3..10].copy_from_slice(&[1, 0, 0, 0, 0, 0x7F, 2]);
    file[16..22].copy_from_slice(&[0xE0, 0, 0, 0, 0, 0]);
    assert_eq!(Picture::decode(&file).unwrap().palette.colours(), [[0; 3], bright_on_blue[3]]);
}

#[test]
fn an_empty_or_huge_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(matches!(read_file(file.path()), Err(Error::NoBytes)));
    file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert!(matches!(read_file(file.path()), Err(Error::TooLarge { .. })));
}
