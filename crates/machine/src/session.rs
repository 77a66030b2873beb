//! A guest on a machine, run a frame at a time.

use retrace_vga::Frame;

use crate::{Config, Guest, InputScript, Machine, Mark, Site, SiteInfo, Status};

/// A guest on a machine. The same guest, machine and input give the same frames on every host.
pub struct Session {
    /// Absent only while the guest has it.
    machine: Option<Box<Machine>>,
    guest: Box<dyn Guest>,
    status: Status,
    inputs: Vec<InputScript>,
}

const LENT: &str = "a guest always gives the machine back";

impl Session {
    /// A guest that is about to start.
    pub fn new(config: impl Into<Config>, guest: Box<dyn Guest>) -> Self {
        Self {
            machine: Some(Machine::new(config.into())),
            guest,
            status: Status::Running,
            inputs: Vec::new(),
        }
    }

    /// Adds keys or mouse movements, which are applied as their frames begin.
    #[must_use]
    pub fn with_input(mut self, input: InputScript) -> Self {
        self.inputs.push(input);
        self
    }

    /// Runs one frame. Once the guest has ended the card goes on scanning its last picture.
    pub fn run_frame(&mut self) -> &Status {
        let mut machine = self.machine.take().expect(LENT);
        let frame = machine.frames();
        self.inputs
            .iter()
            .flat_map(|script| script.at(frame))
            .for_each(|input| machine.input(input));
        if self.status == Status::Running {
            (machine, self.status) = self.guest.run(machine);
            if let Status::Exited(code) = self.status {
                machine.mark(Site::Host, Mark::Exit(code));
            }
        }
        machine.take_frame();
        self.machine = Some(machine);
        &self.status
    }

    /// Runs that many frames, and gives the last.
    pub fn run_frames(&mut self, frames: u64) -> &Frame {
        for _ in 0..frames {
            self.run_frame();
        }
        self.frame()
    }

    /// The last complete frame; empty if there is none yet, or the machine has no monitor.
    pub fn frame(&self) -> &Frame {
        static NONE: Frame = Frame { width: 0, height: 0, displayed: [0, 0], pixels: Vec::new() };
        self.machine().monitor.as_ref().map_or(&NONE, |monitor| monitor.frame())
    }

    /// How the guest stands.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The machine.
    pub fn machine(&self) -> &Machine {
        self.machine.as_ref().expect(LENT)
    }

    /// The machine, for input, edits, sound and the trace.
    pub fn machine_mut(&mut self) -> &mut Machine {
        self.machine.as_mut().expect(LENT)
    }

    /// A site's name and source.
    pub fn describe(&self, site: Site) -> SiteInfo {
        self.guest.describe(site, self.machine())
    }

    /// What the guest has printed since the last call.
    pub fn take_output(&mut self) -> Vec<u8> {
        self.guest.take_output()
    }

    /// Things that a person should hear once, at the end.
    pub fn notices(&self) -> Vec<String> {
        self.guest.notices()
    }
}
