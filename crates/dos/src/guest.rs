//! A plain blocking function as a guest: it runs on a coroutine, suspended at frame ends.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use retrace_machine::{Config, Failure, Guest, Machine, Site, SiteInfo, Status};

use crate::Pc;

/// Twice a main thread's, since guests keep screens in local arrays. Untouched pages cost nothing.
const STACK_BYTES: usize = 16 << 20;

/// What a suspended guest is woken with.
pub(crate) struct Resume {
    machine: Box<Machine>,
    quit: bool,
}

/// The guest's end of the coroutine.
pub(crate) type Host = Yielder<Resume, Box<Machine>>;

/// Unwinds a guest that is being dropped.
struct Quit;

/// Gives the machine to the host until the next frame is wanted.
pub(crate) fn give_way(host: &Host, slot: &mut Option<Box<Machine>>) {
    let Some(machine) = slot.take() else { return };
    let Resume { machine, quit } = host.suspend(machine);
    *slot = Some(machine);
    if quit {
        resume_unwind(Box::new(Quit));
    }
}

/// A Rust function as a [`Guest`].
///
/// It gives way only inside calls on its [`Pc`], so a loop that makes none never ends.
pub struct RustGuest {
    coroutine: Coroutine<Resume, Box<Machine>, (Box<Machine>, Status)>,
    source_of: fn(&str) -> Option<String>,
}

impl RustGuest {
    /// A guest that calls `main`, and ends when that returns or panics.
    pub fn new(main: impl FnOnce(&mut Pc) + 'static) -> Self {
        let main = Box::new(main); // A coroutine takes no closure over 1 KB.
        let stack =
            DefaultStack::new(STACK_BYTES).expect("there is address space for a guest's stack");
        let coroutine = Coroutine::with_stack(stack, |host: &Host, first: Resume| {
            let mut pc = Pc::new(host, first.machine);
            let status = match catch_unwind(AssertUnwindSafe(|| main(&mut pc))) {
                Ok(()) => Status::Exited(0),
                Err(panic) => Status::Failed(failure(&*panic)),
            };
            (pc.into_machine(), status)
        });
        Self { coroutine, source_of: read_source }
    }

    /// Says how to get the text of a source file, from its path as `file!()` gives it. By default
    /// it is read from there, starting at the current folder or any above it.
    #[must_use]
    pub fn with_sources(mut self, source_of: fn(&str) -> Option<String>) -> Self {
        self.source_of = source_of;
        self
    }
}

/// `file!()` starts at the workspace's root, but cargo runs a member's tests in the member's folder.
fn read_source(path: &str) -> Option<String> {
    let here = std::env::current_dir().ok()?;
    here.ancestors().find_map(|folder| std::fs::read_to_string(folder.join(path)).ok())
}

fn failure(panic: &(dyn Any + Send)) -> Failure {
    let message = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied());
    Failure {
        site: Site::Host,
        cause: format!("the guest panicked: {}", message.unwrap_or("no message")),
        remedy: Some(
            "its place is on standard error; set RUST_BACKTRACE=1 to see the calls that led there"
                .into(),
        ),
        unmet_expectation: false,
    }
}

impl Guest for RustGuest {
    fn run(&mut self, machine: Box<Machine>) -> (Box<Machine>, Status) {
        match self.coroutine.resume(Resume { machine, quit: false }) {
            CoroutineResult::Yield(machine) => (machine, Status::Running),
            CoroutineResult::Return(ended) => ended,
        }
    }

    fn describe(&self, site: Site, _: &Machine) -> SiteInfo {
        let (text, line) = match site {
            Site::Rust(place) => ((self.source_of)(place.file()), place.line()),
            _ => (None, 0),
        };
        SiteInfo::in_text(site.to_string(), &text.unwrap_or_default(), line)
    }
}

/// The guest's destructors may touch the bus, so it unwinds with a machine to spare.
impl Drop for RustGuest {
    fn drop(&mut self) {
        if self.coroutine.started() && !self.coroutine.done() {
            self.coroutine.resume(Resume { machine: Machine::new(Config::default()), quit: true });
        }
    }
}
