use proptest::prelude::*;
use retrace_assets::Palette;

use crate::seeded;

fn colours() -> impl Strategy<Value = Vec<[u8; 3]>> {
    prop::collection::vec(any::<[u8; 3]>(), 1..=256)
}

fn message(file: &str) -> String {
    Palette::decode(file.as_bytes()).unwrap_err().to_string()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn text_palettes_survive_any_editor(
        colours in colours(),
        newline in prop::sample::select(&["\n", "\r\n", "\r", " \n\n"][..]),
        gap in prop::sample::select(&[" ", "\t", "  ", ", "][..]),
        upper_case: bool,
    ) {
        let lines = |name: &str| -> String {
            colours.iter().map(|[r, g, b]| format!("{r}{gap}{g}{gap}{b}{name}\n")).collect()
        };
        let jasc = format!("JASC-PAL\n0100\n{}\n{}", colours.len(), lines(""));
        let gimp = format!("GIMP Palette\nName: Ours\n# A note\n{}", lines("\tSky: blue"));
        for text in [jasc, gimp] {
            let text = if upper_case { text.to_uppercase() } else { text }.replace('\n', newline);
            let marked = format!("\u{FEFF}{text}");
            let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            for file in [text.into_bytes(), marked.into_bytes(), utf16] {
                prop_assert_eq!(&Palette::decode(&file).unwrap().colours().to_vec(), &colours);
            }
        }
    }

    #[test]
    fn six_bit_triples_reach_the_dac_unchanged(colours in colours()) {
        let mut dac = [[0; 3]; 256];
        dac.iter_mut().zip(colours).for_each(|(entry, colour)| *entry = colour.map(|l| l >> 2));
        prop_assert_eq!(Palette::decode(dac.as_flattened()).unwrap().to_dac(), dac);
    }

    #[test]
    fn an_act_file_says_how_many_colours_it_uses(colours in colours()) {
        let mut file = colours.concat();
        file.resize(768, 0);
        file.extend([colours.len() as u16, 0xFFFF].map(u16::to_be_bytes).concat());
        prop_assert_eq!(Palette::decode(&file).unwrap().colours().to_vec(), colours);
    }

    #[test]
    fn any_text_is_refused_or_has_colours(text in "(JASC-PAL|GIMP Palette)\n[0-9 \n#:é-]{0,60}") {
        if let Ok(palette) = Palette::decode(text.as_bytes()) {
            prop_assert!(!palette.colours().is_empty());
        }
    }
}

#[test]
fn eight_bit_triples_are_kept_even_if_they_begin_like_a_picture() {
    let file = [b'B', b'M', 0, 200, 100, 0];
    assert_eq!(Palette::decode(&file).unwrap().colours().as_flattened(), file);
}

#[test]
fn mistakes_name_their_line() {
    assert!(message("GIMP Palette\n\n1 2 300").starts_with("line 3: blue is `300`"));
    assert!(message("JASC-PAL\n0100\n2\n1 2 3").starts_with("line 3: 2 colours are promised"));
    assert!(message(&format!("GIMP Palette\n{}", "1 2 3\n".repeat(300))).starts_with("line 258"));
    assert!(message("some notes..").starts_with("this is not a JASC"));
}
