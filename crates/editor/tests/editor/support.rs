//! Editors on scratch files, and a user who finds things by the words on the screen.

use std::fs;
use std::path::PathBuf;

use egui::{
    Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, Vec2,
    ViewportCommand,
};
use retrace_editor::{Editor, Selection, Window};
use retrace_inspector::shell::{App, Pictures, theme};
use retrace_scene::model::Object;
use retrace_scene::schema::Kind;
use retrace_scene::{Scene, SceneFile};
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    /// A folder with `a.toml`, which is `text` after the version.
    pub fn with(text: &str) -> Folder {
        let folder = Folder::new();
        folder.write("a.toml", text);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), format!("version = 1\n{text}\n")).unwrap();
    }

    pub fn scene(&self, name: &str) -> Scene {
        SceneFile::open(&self.path(name)).unwrap().scene
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn edit(&self) -> Editor {
        Editor::open(&self.path("a.toml")).unwrap()
    }
}

pub fn editing(text: &str) -> (Editor, Folder) {
    let folder = Folder::with(text);
    (folder.edit(), folder)
}

pub fn select(editor: &mut Editor, names: &[&str]) {
    editor.selection =
        Selection::of_objects(names.iter().map(|name| editor.find(Kind::Object, name).unwrap()));
}

pub fn object<'a>(editor: &'a Editor, name: &str) -> &'a Object {
    &editor.scene.objects[editor.find(Kind::Object, name).unwrap_or_else(|| panic!("no {name}"))]
}

pub fn volume(editor: &Editor, name: &str) -> f64 {
    let surfaces = editor.world().surfaces(editor.find(Kind::Object, name).unwrap(), editor.time);
    surfaces.iter().map(|surface| surface.volume()).sum()
}

pub fn notice(editor: &Editor) -> &str {
    editor.notice.as_ref().map_or("", |notice| &notice.text)
}

pub struct User {
    pub window: Window,
    pub closed: bool,
    /// Where the viewport's picture is.
    pub picture: Rect,
    context: Context,
    size: Vec2,
    time: f64,
    modifiers: Modifiers,
    words: Vec<(String, Rect)>,
}

impl User {
    pub fn new(editor: Editor, size: [f32; 2]) -> User {
        User::of(
            Window::new(editor, |scene| Err(format!("no PC for {} objects", scene.objects.len()))),
            size,
        )
    }

    pub fn of(window: Window, size: [f32; 2]) -> User {
        let context = theme::context();
        context.style_mut(|style| style.animation_time = 0.0);
        context.options_mut(|options| options.warn_on_id_clash = true);
        let (picture, modifiers) = (Rect::NOTHING, Modifiers::NONE);
        let mut user = User {
            window,
            closed: false,
            picture,
            context,
            size: size.into(),
            time: 0.0,
            modifiers,
            words: vec![],
        };
        user.wait();
        user
    }

    pub fn editor(&self) -> &Editor {
        self.window.editor()
    }

    fn frame(&mut self, events: Vec<Event>) {
        self.time += 0.05;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size));
        let input = RawInput {
            events,
            screen_rect,
            time: Some(self.time),
            modifiers: self.modifiers,
            ..RawInput::default()
        };
        let output =
            self.context.run(input, |context| self.window.show(context, &mut Pictures::default()));
        self.closed |=
            output.viewport_output.values().any(|it| it.commands.contains(&ViewportCommand::Close));
        self.words.clear();
        for clipped in output.shapes {
            match clipped.shape {
                Shape::Text(text)
                    if clipped.clip_rect.contains(text.visual_bounding_rect().center()) =>
                {
                    self.words.push((text.galley.text().to_owned(), text.visual_bounding_rect()));
                }
                Shape::Callback(picture) => self.picture = picture.rect,
                _ => {}
            }
        }
        assert!(!self.sees("🔥"), "two widgets share an id: {:?}", self.words);
    }

    /// Lets the window settle, for too long for the next click to be a double one.
    pub fn wait(&mut self) {
        self.time += 1.0;
        (0..3).for_each(|_| self.frame(vec![]));
    }

    pub fn sees(&self, words: &str) -> bool {
        self.words.iter().any(|(shown, _)| shown.contains(words))
    }

    /// The places where exactly these words are, in the order of painting.
    pub fn places(&self, words: &str) -> Vec<Pos2> {
        self.words
            .iter()
            .filter(|(shown, _)| shown == words)
            .map(|(_, rect)| rect.center())
            .collect()
    }

    #[track_caller]
    pub fn find(&self, words: &str) -> Pos2 {
        let shown: Vec<_> = self.words.iter().map(|(shown, _)| shown).collect();
        *self.places(words).last().unwrap_or_else(|| panic!("no `{words}` among {shown:?}"))
    }

    pub fn holding(&mut self, modifiers: Modifiers, act: impl FnOnce(&mut User)) {
        self.modifiers = modifiers;
        act(self);
        self.modifiers = Modifiers::NONE;
    }

    /// Presses at the first point, moves through the others and lets go.
    pub fn drag(&mut self, points: &[Pos2]) {
        let modifiers = self.modifiers;
        let button = |pos, pressed| {
            vec![Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers }]
        };
        self.frame(vec![Event::PointerMoved(points[0])]);
        self.frame(button(points[0], true));
        points[1..].iter().for_each(|&at| self.frame(vec![Event::PointerMoved(at)]));
        self.frame(button(points[points.len() - 1], false));
        self.wait();
    }

    #[track_caller]
    pub fn click(&mut self, words: &str) {
        self.drag(&[self.find(words)]);
    }

    /// Clicks the value to the right of a label in the properties.
    #[track_caller]
    pub fn click_beside(&mut self, label: &str) {
        self.drag(&[self.find(label) + Vec2::X * 80.0]);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        let stroke =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![stroke(true), stroke(false)]);
        self.wait();
    }

    /// Types all within one frame, as happens while the window is busy. A tab is the Tab key.
    pub fn type_ahead(&mut self, text: &str) {
        let modifiers = Modifiers::NONE;
        let tab = |pressed| Event::Key {
            key: Key::Tab,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        };
        let events = |letter| match letter {
            '\t' => vec![tab(true), tab(false)],
            _ => vec![Event::Text(String::from(letter))],
        };
        self.frame(text.chars().flat_map(events).collect());
        (0..text.len()).for_each(|_| self.frame(vec![]));
    }

    /// Replaces the text of the field that has the keyboard.
    pub fn type_text(&mut self, text: &str) {
        self.press(Modifiers::COMMAND, Key::A);
        text.chars().for_each(|letter| self.frame(vec![Event::Text(letter.into())]));
    }
}
