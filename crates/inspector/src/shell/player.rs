//! A guest that simply plays.

use std::time::Instant;

use retrace_machine::Session;

use super::{LONGEST_TURN, Pacer, Pictures, Speaker, four_by_three};

/// A widget that runs a guest at its own rate, with its sound.
pub struct Player {
    session: Session,
    pacer: Pacer,
    speaker: Speaker,
}

impl Player {
    /// A player that starts when it is first shown.
    pub fn new(mut session: Session) -> Self {
        let machine = session.machine_mut();
        machine.chipset.sound.listen(machine.now());
        Self::silent(session)
    }

    /// The same, with no sound.
    pub fn silent(session: Session) -> Self {
        Self { session, pacer: Pacer::default(), speaker: Speaker::default() }
    }

    /// The guest and its machine.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Runs the frames that are due, and draws the last at 4:3 in the room that `ui` has left.
    pub fn show(&mut self, ui: &mut egui::Ui, pictures: &mut Pictures) -> egui::Response {
        let rect = self.paint(ui, pictures);
        ui.allocate_rect(rect, egui::Sense::click())
    }

    /// As [`show`](Self::show), taking neither room nor clicks. Returns where the picture is.
    pub fn paint(&mut self, ui: &egui::Ui, pictures: &mut Pictures) -> egui::Rect {
        let due = self.pacer.due(ui.input(|input| input.time), 1, self.session.machine().now());
        let turn = Instant::now();
        while self.session.machine().now() <= due {
            self.session.run_frame();
            if turn.elapsed() > LONGEST_TURN {
                self.pacer.reset();
                break;
            }
        }
        let machine = self.session.machine_mut();
        self.speaker.play(&machine.chipset.sound.take(machine.now()));
        ui.ctx().request_repaint_after(self.pacer.wait_for(machine.now(), 1));

        let rect = four_by_three(ui.available_rect_before_wrap());
        pictures.paint(ui.painter(), rect, self.session.frame());
        rect
    }
}
