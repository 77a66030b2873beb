//! A copy at descending addresses, which meets the beam head on.

use retrace_lab::{Kind, check};
use retrace_machine::{Guest, Machine, Mark, Nanos, Profile, Session, Site, Status, Width, bios};

const SCREEN: u32 = 0xA_0000;
const ROW: u32 = 320;
const SITE: Site = Site::Script(1);

/// Moves stripes down a row for each picture, from the bottom up.
#[derive(Default)]
struct Scroller {
    /// The words of this picture that are still to be copied.
    left: Option<u32>,
}

impl Guest for Scroller {
    fn run(&mut self, mut machine: Box<Machine>) -> (Box<Machine>, Status) {
        if self.left.is_none() {
            bios::set_mode(&mut machine, Site::Host, 0x13);
            machine.at_once(|machine| {
                for row in 0..200 {
                    let stripe = [row as u8 % 15 + 1];
                    machine.fill_run(Site::Host, SCREEN + row * ROW, Width::Byte, 320, &stripe, 0);
                }
            });
        }
        let left = self.left.get_or_insert(0);
        while !machine.attend() {
            if *left == 0 {
                machine.mark(SITE, Mark::Done);
                *left = 199 * ROW / 2;
            }
            let from = SCREEN + 2 * (*left - 1);
            *left -=
                machine.copy_run_down(SITE, from + ROW, from, Width::Word, *left as usize) as u32;
        }
        (machine, Status::Running)
    }
}

#[test]
fn the_tear_is_put_down_to_the_access_that_met_the_beam() {
    let report = check(&mut Session::new(Profile::Dx486, Box::new(Scroller::default())), 30);
    let [tear] = &report.artefacts[..] else { panic!("{:#?}", report.artefacts) };
    assert_eq!((tear.kind, tear.site), (Kind::Tear, SITE));
    // A row takes three scanlines to copy, and is shown on two.
    let apart = Nanos(tear.first.cause_time.0.abs_diff(tear.first.time.0));
    assert!(apart < Nanos::from_micros(160), "{:#?}", tear.first);
}
