use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn every_key_is_found_by_its_name_in_any_case() {
    for key in Key::all() {
        assert_eq!(key.to_string().to_uppercase().parse(), Ok(key));
        assert_eq!(Key::new(key.code(), key.is_extended()), key);
    }
    assert_eq!(
        ["esc", "page_up", "-", "/"].map(|name| name.parse::<Key>().unwrap()),
        [Key::ESCAPE, Key::PAGE_UP, Key::MINUS, Key::SLASH]
    );
}

#[test]
fn keys_type_what_the_bios_tables_say() {
    let none = Modifiers::default();
    let (shift, ctrl, alt) = (
        Modifiers { shift: true, ..none },
        Modifiers { ctrl: true, ..none },
        Modifiers { alt: true, ..none },
    );
    let expected = [
        (Key::A, [0x1E61, 0x1E41, 0x1E01, 0x1E00]),
        (Key::DIGIT_2, [0x0332, 0x0340, 0x0300, 0x7900]),
        (Key::F1, [0x3B00, 0x5400, 0x5E00, 0x6800]),
        (Key::F12, [0x8600, 0x8800, 0x8A00, 0x8C00]),
        (Key::LEFT, [0x4B00, 0x4B00, 0x7300, 0x4B00]),
        (Key::SPACE, [0x3920; 4]),
    ];
    for (key, words) in expected {
        assert_eq!(
            [none, shift, ctrl, alt].map(|held| key.bios_word(held).unwrap()),
            words,
            "{key}"
        );
    }
    assert_eq!(Key::A.bios_word(Modifiers { caps_lock: true, ..shift }), Some(0x1E61));
    assert_eq!(Key::PAD_4.bios_word(Modifiers { num_lock: true, ..none }), Some(0x4B34));
    assert_eq!(Key::SHIFT.bios_word(none), None);
}

#[test]
fn a_chord_is_released_in_reverse_and_before_the_next_press() {
    let script = InputScript::keys(" 3: ctrl+c , 4:C,").unwrap();
    assert!(script.at(3).eq([Input::KeyDown(Key::CTRL), Input::KeyDown(Key::C)]));
    assert!(script.at(4).eq([
        Input::KeyUp(Key::C),
        Input::KeyUp(Key::CTRL),
        Input::KeyDown(Key::C)
    ]));
}

#[test]
fn the_pointer_glides_from_its_last_place() {
    let script = InputScript::mouse("2-3:160X100,1:0x0,3:left,9:+8x-2").unwrap();
    assert!(script.at(2).eq([Input::MouseTo { x: 0x4000, y: 0x4000 }]));
    assert!(
        script.at(3).eq([Input::MouseTo { x: 0x8000, y: 0x8000 }, Input::ButtonDown(Button::Left)])
    );
    assert!(script.at(9).eq([Input::MouseMove { dx: 8, dy: -2 }]));
}

#[test]
fn a_bad_entry_is_named() {
    assert_eq!(InputScript::keys("1:A,Enter"), Err(InputScriptError::When("Enter".into())));
    assert_eq!(InputScript::keys("9-3:A"), Err(InputScriptError::Backwards("9-3:A".into())));
    assert_eq!(InputScript::mouse("1:320x0"), Err(InputScriptError::Mouse("320x0".into())));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(42), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_list_makes_a_panic(list in "(([0-9]|4294967295)(-([0-9]|4294967295))?:(Left|a\\+b|[-+]?[0-9]{1,6}x[-+]?[0-9]{1,3}|.{0,3}),){0,3}") {
        for script in [InputScript::keys(&list), InputScript::mouse(&list)].into_iter().flatten() {
            (0..11).chain([u32::MAX.into()]).for_each(|frame| script.at(frame).for_each(drop));
        }
    }
}
