//! A script as a guest. It pays for its accesses and for nothing else.

use std::path::Path;

use retrace_vga::Nanos;

use super::{Op, Script};
use crate::{Failure, Guest, Machine, Mark, Site, SiteInfo, Status, Width, bios};

/// A [`Script`] that is running.
#[derive(Clone, Debug)]
pub struct ScriptGuest {
    script: Script,
    line_starts: Vec<u32>,
    /// The command to run next.
    next: usize,
    /// How many of its accesses have been made, if a frame ended in the middle of it.
    made: usize,
    loops: Vec<Loop>,
}

#[derive(Clone, Copy, Debug)]
struct Loop {
    body: usize,
    /// Passes still to come after this one; no end of them for `forever`.
    left: Option<u32>,
    pass_began: Nanos,
}

impl Guest for ScriptGuest {
    fn run(&mut self, mut machine: Box<Machine>) -> (Box<Machine>, Status) {
        let status = loop {
            if machine.at_horizon() && machine.attend() {
                break Status::Running;
            }
            if self.next >= self.script.commands.len() {
                break Status::Exited(0);
            }
            if let Err(failure) = self.step(&mut machine) {
                break Status::Failed(failure);
            }
        };
        (machine, status)
    }

    fn describe(&self, site: Site, _: &Machine) -> SiteInfo {
        let Script { name, text, .. } = &self.script;
        let Site::Script(line) = site else {
            return SiteInfo { name: site.to_string(), ..SiteInfo::default() };
        };
        // Starting near the line keeps a trace of a long script from taking quadratic time.
        let skipped = line.saturating_sub(3);
        let rest =
            self.line_starts.get(skipped as usize).map_or("", |&start| &text[start as usize..]);
        let file = Path::new(name).file_name().unwrap_or_default().display();
        let mut info = SiteInfo::in_text(format!("{file}:{line}"), rest, line - skipped);
        for (number, listed) in (skipped + 1..).zip(&mut info.listing) {
            listed.label = number.to_string();
        }
        info
    }
}

impl ScriptGuest {
    pub(super) fn new(script: Script) -> ScriptGuest {
        let later_lines = script.text.match_indices('\n').map(|(end, _)| end as u32 + 1);
        let line_starts = [0].into_iter().chain(later_lines).collect();
        ScriptGuest { script, line_starts, next: 0, made: 0, loops: Vec::new() }
    }

    /// Runs the next command, or as much of it as comes before the horizon.
    fn step(&mut self, machine: &mut Machine) -> Result<(), Failure> {
        let command = &self.script.commands[self.next];
        let (site, made) = (Site::Script(command.line), self.made);
        let at = |address: u32| address + made as u32;
        // How many accesses this step made, and how many the command has in all.
        let (now_made, total) = match command.op {
            Op::Out { port, ref bytes } => {
                machine.outp(site, port, Width::Byte, bytes[made].into());
                (1, bytes.len())
            }
            Op::OutWords { port, ref words } => {
                machine.outp(site, port, Width::Word, words[made].into());
                (1, words.len())
            }
            Op::In { port, mask, expected } => {
                let value = machine.inp(site, port, Width::Byte) as u8 & mask;
                if value != expected {
                    let masked =
                        if mask == 0xFF { String::new() } else { format!(" & {mask:02X}h") };
                    return Err(unmet(site, &format!("port {port:X}h{masked}"), value, expected));
                }
                (1, 1)
            }
            Op::Peek { address, ref expected } => {
                let value = machine.read(site, at(address), Width::Byte) as u8;
                if let Some(&wanted) = expected.get(made).filter(|&&wanted| wanted != value) {
                    return Err(unmet(
                        site,
                        &format!("address {:05X}h", at(address)),
                        value,
                        wanted,
                    ));
                }
                (1, expected.len())
            }
            Op::Fill { count: 0, .. } | Op::Copy { count: 0, .. } => (0, 0),
            Op::Fill { address, count, ref pattern } => {
                let left = count as usize - made;
                (
                    machine.fill_run(site, at(address), Width::Byte, left, pattern, made),
                    count as usize,
                )
            }
            Op::Copy { to, from, count } => {
                let left = count as usize - made;
                (machine.copy_run(site, at(to), at(from), Width::Byte, left), count as usize)
            }
            Op::Until { port, mask, value } => {
                let last = machine.poll(site, port, mask, 0, |bits| bits == value);
                (usize::from(last & mask == value), 1)
            }
            Op::Mode(mode) => {
                bios::set_mode(machine, site, mode);
                (0, 0)
            }
            Op::Delay { micros } => {
                machine.mark(site, Mark::Spend);
                machine.stall(Nanos::from_micros(micros.into()));
                (0, 0)
            }
            Op::Done => {
                machine.mark(site, Mark::Done);
                (0, 0)
            }
            Op::Loop { count: Some(0), end } => {
                self.next = end;
                (0, 0)
            }
            Op::Loop { count, .. } => {
                let left = count.map(|count| count - 1);
                self.loops.push(Loop { body: self.next + 1, left, pass_began: machine.now() });
                (0, 0)
            }
            Op::End => {
                self.end_pass(machine.now());
                return Ok(());
            }
        };
        self.made += now_made;
        if self.made >= total {
            (self.next, self.made) = (self.next + 1, 0);
        }
        Ok(())
    }

    /// A pass in which no time passed made no access, and neither would any more of them.
    fn end_pass(&mut self, now: Nanos) {
        let pass = self.loops.pop().expect("the parser pairs each `end` with its block");
        self.next = match (pass.left, now > pass.pass_began) {
            (None, false) => self.script.commands.len(),
            (Some(0), _) | (Some(_), false) => self.next + 1,
            (left, true) => {
                self.loops.push(Loop { left: left.map(|left| left - 1), pass_began: now, ..pass });
                pass.body
            }
        };
    }
}

fn unmet(site: Site, source: &str, value: u8, expected: u8) -> Failure {
    let cause = format!("{source} read {value:02X}h, and the script expects {expected:02X}h");
    Failure { site, cause, remedy: None, unmet_expectation: true }
}
