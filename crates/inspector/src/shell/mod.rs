//! A window with egui and sharp pixel pictures in it. The inspector and the scene editor are both
//! an [`App`] in this shell.
//!
//! The window draws only when something asks it to: input, or egui's `request_repaint` and
//! `request_repaint_after`, from any thread. An idle window uses no CPU.
//!
//! ```no_run
//! use retrace_inspector::shell::{self, App, Pictures};
//! use retrace_vga::Frame;
//!
//! struct Viewer(Frame);
//!
//! impl App for Viewer {
//!     fn show(&mut self, context: &egui::Context, pictures: &mut Pictures) {
//!         egui::CentralPanel::default().show(context, |ui| {
//!             pictures.paint(ui.painter(), shell::four_by_three(ui.max_rect()), &self.0);
//!         });
//!     }
//! }
//!
//! shell::run("Viewer", &mut Viewer(Frame::new([320, 200])))?;
//! # Ok::<(), shell::WindowError>(())
//! ```

mod errand;
mod keyboard;
mod pacer;
mod pictures;
mod player;
mod sound;
mod surface;
pub mod theme;
pub mod widgets;

use std::sync::Arc;
use std::time::Instant;

use egui::{ViewportCommand, ViewportId, ViewportInfo};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

pub use egui;
pub use errand::{Errand, FileWatch};
pub use keyboard::Keystroke;
pub(crate) use pacer::{LONGEST_TURN, Pacer};
pub use pictures::{Pictures, four_by_three};
pub use player::Player;
pub(crate) use sound::Speaker;
use surface::Surface;

/// What a window shows.
pub trait App {
    /// Lays out one frame. Dropped files and the pointer are in the context's input; the title,
    /// full screen and closing are its viewport commands.
    fn show(&mut self, context: &egui::Context, pictures: &mut Pictures);

    /// Sees each key before egui does. Returns true to keep it from egui.
    fn key(&mut self, _context: &egui::Context, _stroke: Keystroke) -> bool {
        false
    }

    /// The user has asked to close the window. Returns false to keep it open.
    fn may_close(&mut self) -> bool {
        true
    }
}

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// No display server answered, or one of its libraries is missing.
    #[error(
        "no window can be opened: {0}\n\
         Run Retrace on a desktop; X11 needs the packages libx11-xcb1, libxcursor1, libxi6 and \
         libxkbcommon-x11-0. `retrace render` and `retrace check` need no window."
    )]
    NoDisplay(String),
    /// Neither Vulkan, OpenGL nor the platform's own interface can draw in the window.
    #[error(
        "nothing can draw in the window: {0}\n\
         Install a graphics driver; on Debian and Ubuntu, libvulkan1 and mesa-vulkan-drivers, or \
         libegl1 and libgl1-mesa-dri. `retrace render` and `retrace check` need none."
    )]
    NoAdapter(#[from] pixels::Error),
}

impl WindowError {
    fn no_display(cause: impl ToString) -> Self {
        // winit puts the place in its own source first: "os error at FILE:LINE: CAUSE".
        let cause = cause.to_string();
        let place = cause.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
        Self::NoDisplay(place.map_or(&*cause, |(_, cause)| cause).to_owned())
    }
}

/// Opens a window on `app`, and returns when it closes. A process can do this once.
pub fn run(title: &str, app: &mut dyn App) -> Result<(), WindowError> {
    // winit panics if the keyboard's library is missing.
    let events = std::panic::catch_unwind(|| EventLoop::with_user_event().build())
        .map_err(|_| WindowError::no_display("a library is missing"))?
        .map_err(WindowError::no_display)?;
    let (context, proxy) = (theme::context(), events.create_proxy());
    context.set_request_repaint_callback(move |request| {
        if let Some(due) = Instant::now().checked_add(request.delay) {
            // This fails only once the window has closed.
            let _ = proxy.send_event(Repaint { due, pass: request.current_cumulative_pass_nr });
        }
    });
    let mut shell = Shell { title, app, context, open: None, due: None, result: Ok(()) };
    events.run_app(&mut shell).map_err(WindowError::no_display)?;
    shell.result
}

/// A request to draw, made during or after one of egui's passes.
struct Repaint {
    due: Instant,
    pass: u64,
}

struct Shell<'a> {
    title: &'a str,
    app: &'a mut dyn App,
    context: egui::Context,
    open: Option<OpenWindow>,
    due: Option<Instant>,
    result: Result<(), WindowError>,
}

struct OpenWindow {
    window: Arc<Window>,
    input: egui_winit::State,
    surface: Surface,
    pictures: Pictures,
}

impl Shell<'_> {
    fn open_window(&self, events: &ActiveEventLoop) -> Result<OpenWindow, WindowError> {
        let mut size = LogicalSize::new(1280.0_f64, 860.0);
        if let Some(monitor) = events.primary_monitor().filter(|monitor| monitor.size().width > 0) {
            let room = monitor.size().to_logical::<f64>(monitor.scale_factor());
            size = (size.width.min(room.width * 0.9), size.height.min(room.height * 0.9)).into();
        }
        let attributes = Window::default_attributes()
            .with_title(self.title)
            .with_theme(Some(winit::window::Theme::Dark))
            .with_inner_size(size)
            .with_min_inner_size(LogicalSize::new(640, 480));
        let window = Arc::new(events.create_window(attributes).map_err(WindowError::no_display)?);
        let surface = Surface::new(Arc::clone(&window))?;
        let (context, scale) = (self.context.clone(), Some(window.scale_factor() as f32));
        let input = egui_winit::State::new(context, ViewportId::ROOT, &window, scale, None, None);
        Ok(OpenWindow { window, input, surface, pictures: Pictures::default() })
    }

    fn draw(&mut self, events: &ActiveEventLoop) -> Result<(), WindowError> {
        let Some(OpenWindow { window, input, surface, pictures }) = &mut self.open else {
            return Ok(());
        };
        self.due = None;
        let mut raw = input.take_egui_input(window);
        // egui would wake this much early, and a guest's frames would come unevenly.
        raw.predicted_dt = 0.0;
        raw.viewports.entry(ViewportId::ROOT).or_default().fullscreen =
            Some(window.fullscreen().is_some());
        let output = self.context.run(raw, |context| {
            pictures.clear();
            self.app.show(context, pictures);
        });
        input.handle_platform_output(window, output.platform_output);
        for viewport in output.viewport_output.into_values() {
            if viewport.commands.contains(&ViewportCommand::Close) {
                events.exit();
            }
            let (info, actions) = (&mut ViewportInfo::default(), &mut Default::default());
            let commands = viewport.commands;
            egui_winit::process_viewport_commands(&self.context, info, commands, window, actions);
        }
        let scale = output.pixels_per_point;
        let primitives = self.context.tessellate(output.shapes, scale);
        surface.draw(window, &primitives, &output.textures_delta, scale, pictures)
    }

    fn stop_on_error(&mut self, events: &ActiveEventLoop, result: Result<(), WindowError>) {
        if result.is_err() {
            self.result = result;
            events.exit();
        }
    }
}

impl ApplicationHandler<Repaint> for Shell<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() {
            let opened = self.open_window(events).map(|open| self.open = Some(open));
            self.stop_on_error(events, opened);
        }
    }

    fn new_events(&mut self, _: &ActiveEventLoop, _: StartCause) {
        if let Some(open) = &self.open
            && self.due.take_if(|due| *due <= Instant::now()).is_some()
        {
            open.window.request_redraw();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Repaint { due, pass }: Repaint) {
        // A request from before the last pass has been served by it.
        if pass + 1 >= self.context.cumulative_pass_nr() {
            self.due = Some(self.due.map_or(due, |earlier| earlier.min(due)));
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(OpenWindow { window, input, .. }) = &mut self.open else { return };
        match &event {
            WindowEvent::RedrawRequested => {
                let drawn = self.draw(events);
                return self.stop_on_error(events, drawn);
            }
            WindowEvent::CloseRequested if self.app.may_close() => events.exit(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                let stroke = Keystroke::new(event, input.egui_input().modifiers);
                if stroke.is_some_and(|stroke| self.app.key(&self.context, stroke)) {
                    return window.request_redraw();
                }
            }
            _ => {}
        }
        if input.on_window_event(window, &event).repaint {
            window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(self.due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while its display is still connected.
        self.open = None;
    }
}
