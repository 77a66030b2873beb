//! The window's contents, laid out and clicked with no window.

use std::time::Duration;

use egui::{
    Context, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, ViewportId, vec2,
};
use retrace_inspector::shell::{App, Keystroke, Pictures, theme};
use retrace_inspector::{Command, Inspector, Origin, Panel, View, Window, WindowCommand};
use retrace_machine::{Edit, Key};
use retrace_vga::{Register, reg};

use crate::guests::*;

struct Desk {
    window: Window,
    context: Context,
    size: egui::Vec2,
    time: f64,
    /// Each piece of text in the last frame, and its middle.
    texts: Vec<(String, Pos2)>,
    next_frame_in: Duration,
}

impl Desk {
    fn new(inspector: Inspector, panels: &[Panel]) -> Self {
        let (mut window, context) = (Window::new(inspector), theme::context());
        panels
            .iter()
            .for_each(|&panel| window.apply(&context, WindowCommand::Toggle(panel).into()));
        let size = vec2(1400.0, 1800.0);
        let mut desk = Self {
            window,
            context,
            size,
            time: 0.0,
            texts: Vec::new(),
            next_frame_in: Duration::ZERO,
        };
        desk.settle();
        desk
    }

    fn frame(&mut self, input: RawInput) {
        self.time += 0.03;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size));
        let input = RawInput { screen_rect, time: Some(self.time), ..input };
        let output =
            self.context.run(input, |context| self.window.show(context, &mut Pictures::default()));
        self.next_frame_in = output.viewport_output[&ViewportId::ROOT].repaint_delay;
        let texts = output.shapes.into_iter().filter_map(|clipped| match clipped.shape {
            Shape::Text(text) => {
                Some((text.galley.text().into(), text.visual_bounding_rect().center()))
            }
            _ => None,
        });
        self.texts = texts.collect();
    }

    fn settle(&mut self) {
        (0..6).for_each(|_| self.frame(RawInput::default()));
    }

    fn event(&mut self, event: Event) {
        self.frame(RawInput { events: vec![event], ..RawInput::default() });
    }

    #[track_caller]
    fn find(&self, text: &str) -> Pos2 {
        let found = self.texts.iter().find(|(shown, _)| shown.starts_with(text));
        found.unwrap_or_else(|| panic!("no `{text}` in {:?}", self.texts)).1
    }

    #[track_caller]
    fn click(&mut self, text: &str) {
        let pos = self.find(text);
        self.event(Event::PointerMoved(pos));
        for pressed in [true, false] {
            self.event(Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
        self.settle();
    }

    fn press(&mut self, key: Key, modifiers: Modifiers) {
        self.window.key(
            &self.context,
            Keystroke { key, label: key, pressed: true, repeat: false, modifiers },
        );
        self.settle();
    }
}

#[test]
fn a_newcomer_goes_from_the_gallery_to_a_finding_and_its_fix() {
    let mut desk = Desk::new(Inspector::new(catalogue()), &[]);
    desk.click("2 variants");
    desk.click("tear");
    desk.find("One frame shows part of the old picture");
    desk.click("Go there");
    assert!(!desk.window.inspector().is_running());
    assert!((300..320).contains(&beam(desk.window.inspector()).scanline));
    desk.click("torn");
    desk.click("clean");
    desk.find("Every dot so far was shown as intended.");
}

#[test]
fn a_click_on_a_field_edits_the_register() {
    let mut desk = Desk::new(paused("mode 13h", 10), &[Panel::Registers]);
    desk.click("Sequencer");
    desk.click("chain-4");
    assert!(!desk.window.inspector().run().unwrap().cursor().card().registers().is(reg::CHAIN_4));
}

#[test]
fn looking_at_a_paused_card_changes_nothing_and_asks_for_no_more_frames() {
    let mut desk = Desk::new(paused("bar", 10), &Panel::ALL);
    let before = desk.window.inspector().run().unwrap().history().times();
    ["General", "Sequencer", "Graphics", "Attribute"].into_iter().for_each(|tab| desk.click(tab));
    desk.event(Event::PointerGone);
    (0..10).for_each(|_| desk.settle());
    assert_eq!(desk.window.inspector().run().unwrap().history().times(), before);
    assert_eq!(desk.next_frame_in, Duration::MAX);
}

#[test]
fn a_grab_gives_the_function_keys_to_the_guest() {
    let mut desk = Desk::new(running("mode 13h\nuntil 60h 255 0x3F\nfill A000:0000 320 1"), &[]);
    desk.press(Key::G, Modifiers::CTRL);
    desk.press(Key::F5, Modifiers::NONE);
    assert_eq!(picture(desk.window.inspector()).rgb(0, 0), BLUE);
    desk.press(Key::G, Modifiers::CTRL);
    desk.press(Key::F5, Modifiers::NONE);
    assert!(!desk.window.inspector().is_running());
}

#[test]
fn a_dropped_file_opens_or_says_why_not() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = Desk::new(Inspector::new(catalogue()), &[]);
    let drop = |desk: &mut Desk, name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        let dropped_files =
            vec![egui::DroppedFile { path: Some(path.clone()), ..Default::default() }];
        desk.frame(RawInput { dropped_files, ..RawInput::default() });
        desk.settle();
        path
    };
    drop(&mut desk, "bad.vga", b"mood 13h");
    desk.find(desk.window.inspector().error.as_ref().unwrap().trim_end());
    let path = drop(&mut desk, "good.vga", b"mode 13h");
    assert_eq!(desk.window.inspector().run().unwrap().request().origin, Origin::File(path));
    drop(&mut desk, "NARROW.TWK", &[0xD4, 3, 1, 0x3F]);
    assert_eq!(picture(desk.window.inspector()).width, 512);
}

#[test]
fn no_register_values_upset_any_panel_or_view_at_any_size() {
    let mut seed = 1_u32;
    let mut random = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 24) as u8
    };
    for case in 0..12 {
        let mut inspector = paused(["bar", "flip", "mode 3"][case % 3], 6);
        let values = Register::all().filter_map(|register| match case {
            0 | 1 => Some(Edit::Register(register, 0xFF * case as u8)),
            _ => (random() < 90).then(|| Edit::Register(register, random())),
        });
        inspector.edit(values.collect::<Vec<_>>());
        inspector.view = [View::Shown, View::InMemory, View::Intended, View::Faults][case % 4];
        inspector.whole_raster = case % 5 < 2;
        let mut desk = Desk::new(inspector, &Panel::ALL);
        for _ in 0..8 {
            let [x, y] = [random(), random()].map(|part| f32::from(part) / 255.0);
            desk.event(Event::PointerMoved((desk.size * vec2(x, y)).to_pos2()));
        }
        desk.size = vec2(f32::from(random()) * 3.0 + 1.0, f32::from(random()) * 2.0 + 1.0);
        [Key::DOWN, Key::UP, Key::LEFT, Key::F1]
            .into_iter()
            .for_each(|key| desk.press(key, Modifiers::NONE));
        desk.window.apply(&desk.context, Command::Compare);
        desk.settle();
        assert_eq!(desk.window.inspector().runs().len(), 2);
    }
}
