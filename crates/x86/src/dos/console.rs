//! The console: the keyboard and the screen as DOS's character functions see them.

use std::collections::VecDeque;

use retrace_machine::bios::{self, data_area, keyboard};
use retrace_machine::{Machine, Site};

use crate::bios::as_old_key;

const BACKSPACE: u8 = 8;
const TAB_STOP: u8 = 8;
const LIGHT_GREY: u16 = 7;

#[derive(Default)]
pub struct Console {
    /// What has been printed, for the host.
    pub output: Vec<u8>,
    /// What has been printed and is not yet on the screen. Drawing takes time, so it is done a
    /// character at a time.
    undrawn: VecDeque<u8>,
    /// The second byte of a key that has no character.
    scan_code: Option<u8>,
    /// The line that is being typed.
    line: Vec<u8>,
    /// What a program has not yet read of the last line.
    typed: VecDeque<u8>,
}

impl Console {
    pub fn print(&mut self, bytes: &[u8]) {
        self.output.extend(bytes);
        self.undrawn.extend(bytes);
    }

    pub fn is_drawing(&self) -> bool {
        !self.undrawn.is_empty()
    }

    pub fn draw_character(&mut self, machine: &mut Machine, site: Site) {
        let Some(character) = self.undrawn.pop_front() else { return };
        let page = machine.ram[data_area::PAGE as usize] & 7;
        let column = machine.ram[data_area::CURSORS as usize + 2 * usize::from(page)];
        let (character, count) =
            if character == b'\t' { (b' ', TAB_STOP - column % TAB_STOP) } else { (character, 1) };
        for _ in 0..count {
            bios::int10(
                machine,
                site,
                &mut bios::Registers {
                    ax: u16::from_be_bytes([0x0E, character]),
                    bx: LIGHT_GREY,
                    ..Default::default()
                },
            );
        }
    }

    pub fn has_character(&self, machine: &Machine) -> bool {
        self.scan_code.is_some() || keyboard::peek(machine).is_some()
    }

    /// A key with no character comes as 0, then its scan code.
    pub fn character(&mut self, machine: &mut Machine) -> Option<u8> {
        self.scan_code.take().or_else(|| {
            let [scan_code, character] = as_old_key(keyboard::take(machine)?).to_be_bytes();
            self.scan_code = (character == 0).then_some(scan_code);
            Some(character)
        })
    }

    pub fn discard_keys(&mut self, machine: &mut Machine) {
        // A program can point the queue's tail where its head will never come.
        (0..=u8::MAX).map_while(|_| self.character(machine)).for_each(drop);
    }

    /// Takes and echoes keys, and gives the line once Enter has ended it.
    pub fn line(&mut self, machine: &mut Machine, longest: usize) -> Option<Vec<u8>> {
        for _ in 0..=u8::MAX {
            match self.character(machine)? {
                b'\r' => {
                    self.print(b"\r");
                    return Some(std::mem::take(&mut self.line));
                }
                0 => self.scan_code = None,
                BACKSPACE if self.line.pop().is_some() => self.print(&[BACKSPACE, b' ', BACKSPACE]),
                character if character != BACKSPACE && self.line.len() < longest => {
                    self.line.push(character);
                    self.print(&[character]);
                }
                _ => {}
            }
        }
        None
    }

    /// Goes on with the line for a read by handle, and says whether it can now be taken.
    pub fn has_typed(&mut self, machine: &mut Machine) -> bool {
        if self.typed.is_empty()
            && let Some(line) = self.line(machine, 127)
        {
            self.typed.extend(line.iter().chain(b"\r\n"));
            self.print(b"\n");
        }
        !self.typed.is_empty()
    }

    pub fn take_typed(&mut self, most: usize) -> Vec<u8> {
        self.typed.drain(..most.min(self.typed.len())).collect()
    }
}
