//! Mistakes that are a state of the card. Setting a mode by hand passes through many wrong states,
//! so one counts only when the program has settled in it.

use retrace_machine::{Mark, Wait};
use retrace_vga::{Card, PortTarget};

use super::log::Origin;
use super::rule::{Access, Context, Definition, RegisterWrite, Rule};

/// A program has settled after this many frames, which is longer than a 286 takes to fill memory,
const FRAMES: u32 = 48;
/// or this many pictures, or when it waits for a key or ends.
const PICTURES: u32 = 4;

pub(super) trait State: Default {
    const DEFINITION: Definition;

    /// Whether this write is the one to blame, should the card now stay in the state.
    fn answers_for(&mut self, card: &Card, write: RegisterWrite) -> bool;

    /// What is wrong, if the card is in the state.
    fn fault(&self, card: &Card) -> Option<String>;

    fn restart(&mut self, _mode: u8) {
        *self = Self::default();
    }

    fn port(&mut self, _target: PortTarget, _byte: u8) {}
    fn write(&mut self, _card: &Card, _access: &Access) {}
}

#[derive(Default)]
pub(super) struct Lasting<S> {
    state: S,
    culprit: Option<Origin>,
    /// How long the fault has been there, in frames.
    age: u32,
}

impl<S: State> Lasting<S> {
    fn persist(&mut self, cx: &mut Context<'_>, frames: u32) {
        let Some(culprit) = self.culprit else { return };
        match self.state.fault(cx.card) {
            None => self.age = 0,
            Some(cause) if self.age < FRAMES => {
                self.age += frames;
                if self.age >= FRAMES {
                    cx.log.add(culprit, || cause);
                }
            }
            Some(_) => {}
        }
    }
}

impl<S: State> Rule for Lasting<S> {
    const DEFINITION: Definition = S::DEFINITION;

    fn restart(&mut self, mode: u8) {
        (self.culprit, self.age) = (None, 0);
        self.state.restart(mode);
    }

    #[inline]
    fn port(&mut self, _: &mut Context<'_>, target: PortTarget, byte: u8) {
        self.state.port(target, byte);
    }

    #[inline]
    fn register(&mut self, cx: &mut Context<'_>, write: RegisterWrite) {
        if self.state.answers_for(cx.card, write) && self.age == 0 {
            self.culprit = Some(cx.here());
        }
    }

    #[inline]
    fn write(&mut self, cx: &mut Context<'_>, access: &Access) {
        self.state.write(cx.card, access);
    }

    #[inline]
    fn mark(&mut self, cx: &mut Context<'_>, mark: Mark) {
        if matches!(mark, Mark::Wait(Wait::Key) | Mark::Exit(_)) {
            self.persist(cx, FRAMES);
        }
    }

    fn picture(&mut self, cx: &mut Context<'_>) {
        self.persist(cx, FRAMES / PICTURES);
    }

    fn frame(&mut self, cx: &mut Context<'_>) {
        self.persist(cx, 1);
    }
}
