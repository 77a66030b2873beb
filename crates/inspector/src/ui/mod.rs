//! The inspector's window. Its parts only read the [`Inspector`] and say what the user intends;
//! that is done once the frame has been laid out.

mod caption;
mod chrome;
mod controls;
mod dialogs;
mod gallery;
mod help;
mod marks;
mod panels;
mod screen;
mod timeline;
mod transport;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{CentralPanel, Context, Frame, ViewportCommand};
use retrace_machine::{Edit, Input, Key, Site};
use retrace_vga::Nanos;

use crate::shell::{App, FileWatch, Keystroke, Pictures, theme};
use crate::{
    Breakpoint, Command, Inspector, Origin, Purpose, Request, Run, View, WindowCommand, files, keys,
};
use dialogs::Dialog;
use gallery::Gallery;
use panels::Panels;
use screen::Screens;

/// How long a notice stays up.
const NOTICE_TIME: Duration = Duration::from_secs(4);

/// Something that the user has asked for with the pointer.
enum Intent {
    Do(Command),
    Open(Request),
    Switch(usize, Request),
    GoTo(Nanos),
    GoToFrame(u64),
    PickSite(Site),
    Slowdown(u32),
    View(View),
    Toggle(Breakpoint),
    Edit(Edit),
    Input(Input),
    DismissError,
}

impl<C: Into<Command>> From<C> for Intent {
    fn from(command: C) -> Self {
        Self::Do(command.into())
    }
}

/// What every part of the window is given.
struct Scene<'a> {
    inspector: &'a Inspector,
    run: &'a Run,
    pictures: &'a mut Pictures,
    intents: &'a mut Vec<Intent>,
}

impl Scene<'_> {
    fn intend(&mut self, intent: impl Into<Intent>) {
        self.intents.push(intent.into());
    }
}

/// A value that is worked out again only when its key changes.
struct Memo<K, V>(Option<(K, V)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    fn get(&mut self, key: K, work: impl FnOnce() -> V) -> &V {
        self.0.take_if(|(known, _)| *known != key);
        &self.0.get_or_insert_with(|| (key, work())).1
    }
}

/// An [`Inspector`] with its gallery, screen, bars and panels.
pub struct Window {
    inspector: Inspector,
    gallery: Gallery,
    screens: Screens,
    panels: Panels,
    in_gallery: bool,
    in_help: bool,
    /// Whether the guest gets the inspector's keys too.
    grabbed: bool,
    dialog: Option<Dialog>,
    watch: Option<(PathBuf, FileWatch)>,
    /// A notice, and the time at which it goes.
    notice: Option<(String, f64)>,
    title: String,
}

impl Window {
    /// A window on the inspector's run; on the gallery, if it has none.
    pub fn new(inspector: Inspector) -> Self {
        Self {
            in_gallery: inspector.run().is_none(),
            inspector,
            gallery: Gallery::default(),
            screens: Screens::default(),
            panels: Panels::default(),
            in_help: false,
            grabbed: false,
            dialog: None,
            watch: None,
            notice: None,
            title: String::new(),
        }
    }

    /// The inspector.
    pub fn inspector(&self) -> &Inspector {
        &self.inspector
    }

    /// Does what a key or a button asks.
    pub fn apply(&mut self, context: &Context, command: Command) {
        let Command::Window(command) = command else {
            if !self.in_gallery {
                self.inspector.apply(command);
            }
            return;
        };
        match command {
            WindowCommand::Gallery => {
                self.in_gallery = !self.in_gallery || self.inspector.run().is_none();
            }
            WindowCommand::Help => self.in_help ^= true,
            WindowCommand::Toggle(panel) => self.panels.toggle(panel),
            WindowCommand::Zoom(way) => self.screens.zoom(way),
            WindowCommand::Fit => self.screens.fit(),
            WindowCommand::FullScreen => {
                let is_entering = !is_full_screen(context);
                context.send_viewport_cmd(ViewportCommand::Fullscreen(is_entering));
                if let Some(key) = keys::name_of(command.into()).filter(|_| is_entering) {
                    self.inspector.say(format!("{key} leaves full screen"));
                }
            }
            WindowCommand::Screenshot if !self.in_gallery => {
                dialogs::screenshot(&mut self.inspector)
            }
            WindowCommand::Ask(purpose) if purpose == Purpose::OpenGuest || !self.in_gallery => {
                self.dialog.get_or_insert_with(|| Dialog::open(context, purpose, &self.inspector));
            }
            WindowCommand::Ask(_) | WindowCommand::Screenshot => {}
            WindowCommand::Grab => self.grabbed ^= true,
        }
    }

    fn act(&mut self, context: &Context, intent: Intent) {
        match intent {
            Intent::Do(command) => self.apply(context, command),
            Intent::Open(request) => self.open(request),
            Intent::Switch(side, request) => self.inspector.switch(side, request),
            Intent::GoTo(time) => self.inspector.go_to(time),
            Intent::GoToFrame(frame) => self.inspector.go_to_frame(frame),
            Intent::PickSite(site) => self.inspector.site = Some(site),
            Intent::Slowdown(slowdown) => self.inspector.set_slowdown(slowdown),
            Intent::View(view) => self.inspector.view = view,
            Intent::Toggle(breakpoint) => self.inspector.toggle(breakpoint),
            Intent::Edit(edit) => self.inspector.edit([edit]),
            Intent::Input(input) => return self.inspector.input(input),
            Intent::DismissError => self.inspector.error = None,
        }
        context.request_repaint();
    }

    fn open(&mut self, request: Request) {
        if self.inspector.open(request) {
            self.in_gallery = false;
            self.screens.fit();
        }
    }

    fn open_file(&mut self, path: PathBuf) {
        if files::is_tweak(&path) {
            dialogs::load_tweak(&mut self.inspector, &path);
        } else {
            self.open(Origin::File(path).into());
        }
    }

    /// Sees to dropped files, dialogs that have closed and files that have changed.
    fn attend_to_files(&mut self, context: &Context) {
        let dropped = context.input(|input| input.raw.dropped_files.clone());
        let picked = self.dialog.as_ref().and_then(|dialog| dialog.finish(&mut self.inspector));
        self.dialog.take_if(|_| picked.is_some());
        for path in dropped.into_iter().filter_map(|file| file.path).chain(picked.flatten()) {
            self.open_file(path);
        }

        let file = self.inspector.file();
        if self.watch.as_ref().map(|(watched, _)| &**watched) != file {
            self.watch = file.map(|path| (path.into(), FileWatch::start(context, path.into())));
        }
        if self.watch.as_ref().is_some_and(|(_, watch)| watch.changed()) {
            self.inspector.reload();
        }
    }

    fn show_run(&mut self, context: &Context, pictures: &mut Pictures, intents: &mut Vec<Intent>) {
        let Self { inspector, screens, panels, .. } = self;
        let Some(run) = inspector.run() else { return };
        let scene = &mut Scene { inspector, run, pictures, intents };
        let is_bare = is_full_screen(context) && inspector.is_running() && panels.is_empty();
        if !is_bare {
            chrome::top_bar(context, scene, panels, self.grabbed);
            transport::show(context, scene);
        }
        chrome::error(context, inspector, scene.intents);
        panels.show(context, scene);
        let backdrop = if is_bare { egui::Color32::BLACK } else { theme::BACKDROP };
        CentralPanel::default()
            .frame(Frame::new().fill(backdrop).inner_margin(if is_bare { 0 } else { 14 }))
            .show(context, |ui| screens.show(ui, scene, is_bare));
    }

    fn show_notice(&mut self, context: &Context) {
        let now = context.input(|input| input.time);
        if let Some(notice) = self.inspector.take_notice() {
            self.notice = Some((notice, now + NOTICE_TIME.as_secs_f64()));
        }
        self.notice.take_if(|(_, end)| *end <= now);
        if let Some((notice, end)) = &self.notice {
            chrome::notice(context, notice);
            context.request_repaint_after_secs((end - now) as f32);
        }
    }

    fn show_title(&mut self, context: &Context) {
        let title = match self.inspector.run().filter(|_| !self.in_gallery) {
            None => "Retrace".into(),
            Some(run) if self.inspector.is_running() => {
                format!("{} - Retrace", run.request().origin)
            }
            Some(run) => {
                let (origin, beam) = (&run.request().origin, run.cursor().beam());
                format!("{origin}, frame {}, scanline {} - Retrace", beam.frame, beam.scanline)
            }
        };
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

fn is_full_screen(context: &Context) -> bool {
    context.input(|input| input.viewport().fullscreen == Some(true))
}

impl App for Window {
    fn show(&mut self, context: &Context, pictures: &mut Pictures) {
        self.attend_to_files(context);
        if context.input(|input| input.events.contains(&egui::Event::WindowFocused(false))) {
            self.inspector.let_go();
        }
        // First, so that it is the help that Escape closes.
        self.in_help = self.in_help && help::show(context, &self.inspector);
        let mut intents = Vec::new();
        if self.in_gallery {
            self.inspector.hush();
            chrome::error(context, &self.inspector, &mut intents);
            self.gallery.show(context, &self.inspector, pictures, &mut intents);
        } else {
            let began = Instant::now();
            let wait = self.inspector.play(context.input(|input| input.time));
            self.show_run(context, pictures, &mut intents);
            if let Some(wait) = wait {
                context.request_repaint_after(wait.saturating_sub(began.elapsed()));
            }
        }

        intents.into_iter().for_each(|intent| self.act(context, intent));
        self.show_notice(context);
        self.show_title(context);
    }

    fn key(&mut self, context: &Context, stroke: Keystroke) -> bool {
        if !stroke.pressed {
            self.inspector.input(Input::KeyUp(stroke.key));
            return false;
        }
        let is_for_egui = self.in_gallery
            || self.in_help
            || context.wants_keyboard_input()
            || (stroke.key == Key::ESCAPE && egui::Popup::is_any_open(context));
        let command = keys::command(stroke, !self.inspector.is_running() && !is_for_egui)
            .filter(|&command| !self.grabbed || command == WindowCommand::Grab.into());
        match command {
            Some(command) if stroke.repeat && !command.repeats() => {}
            Some(command) => self.apply(context, command),
            None if is_for_egui => return false,
            None => self.inspector.input(Input::KeyDown(stroke.key)),
        }
        true
    }
}
