//! From a script's lines to its commands.

use super::error::{Cause, Fault};
use super::words::{self, MEMORY_END, Word};
use super::{Command, MAX_DEPTH, Op};
use crate::bios;

/// How each command is written.
pub(super) const USAGE: [&str; 14] = [
    "mode N",
    "out PORT BYTE...",
    "outw PORT WORD...",
    "in PORT [= BYTE [mask M]]",
    "poke ADDR BYTE...",
    "fill ADDR COUNT BYTE...",
    "peek ADDR [= BYTE...]",
    "copy DST SRC COUNT",
    "until PORT MASK VALUE",
    "delay MICROSECONDS",
    "done",
    "repeat N",
    "forever",
    "end",
];

pub(super) fn keyword(usage: &'static str) -> &'static str {
    usage.split(' ').next().unwrap_or(usage)
}

pub(super) fn commands(text: &str) -> Result<Vec<Command>, Fault> {
    if let Some(at) = text.find('\0') {
        return Err(Fault { span: at..at, cause: Cause::NotText });
    }
    let mut commands: Vec<Command> = Vec::new();
    let mut open_loops: Vec<(usize, Word)> = Vec::new();
    let mut offset = 0;
    for (line, content) in (1..).zip(text.split_inclusive('\n')) {
        let words = words::split(content, offset);
        offset += content.len();
        let Some((&name, rest)) = words.split_first() else { continue };
        let usage = USAGE.into_iter().find(|usage| name.is(keyword(usage)));
        let usage = usage.ok_or_else(|| name.fault(Cause::UnknownCommand))?;
        let op = Arguments { usage, previous: name, rest }.op()?;
        let index = commands.len();
        match op {
            Op::Loop { .. } if open_loops.len() == MAX_DEPTH => {
                return Err(name.fault(|_| Cause::TooDeep));
            }
            Op::Loop { .. } => open_loops.push((index, name)),
            Op::End => {
                let (start, _) = open_loops.pop().ok_or_else(|| name.fault(|_| Cause::StrayEnd))?;
                if let Op::Loop { end, .. } = &mut commands[start].op {
                    *end = index;
                }
            }
            _ => {}
        }
        commands.push(Command { line, op });
    }
    open_loops.pop().map_or(Ok(commands), |(_, name)| Err(name.fault(Cause::Unclosed)))
}

/// What is left of a line.
struct Arguments<'a> {
    usage: &'static str,
    previous: Word<'a>,
    rest: &'a [Word<'a>],
}

impl<'a> Arguments<'a> {
    fn op(mut self) -> Result<Op, Fault> {
        let op = match keyword(self.usage) {
            "mode" => Op::Mode(self.mode()?),
            "out" => Op::Out { port: self.port()?, bytes: self.list(Self::port_byte)? },
            "outw" => Op::OutWords { port: self.port()?, words: self.list(Self::word)? },
            "in" => self.input()?,
            "poke" => {
                let (address, pattern) = (self.address()?, self.list(Self::byte)?);
                let count = self.fitting(address, pattern.len() as u32)?;
                Op::Fill { address, count, pattern }
            }
            "fill" => {
                let (address, count) = (self.address()?, self.count()?);
                let count = self.fitting(address, count)?;
                Op::Fill { address, count, pattern: self.list(Self::byte)? }
            }
            "peek" => {
                let address = self.address()?;
                let expected = if self.skip("=") { self.list(Self::byte)? } else { Vec::new() };
                self.fitting(address, expected.len() as u32)?;
                Op::Peek { address, expected }
            }
            "copy" => {
                let (to, from, count) = (self.address()?, self.address()?, self.count()?);
                Op::Copy { to, from, count: self.fitting(to.max(from), count)? }
            }
            "until" => Op::Until { port: self.port()?, mask: self.byte()?, value: self.byte()? },
            "delay" => Op::Delay { micros: self.next()?.number("a delay")? },
            "done" => Op::Done,
            "repeat" => Op::Loop { count: Some(self.count()?), end: 0 },
            "forever" => Op::Loop { count: None, end: 0 },
            _ => Op::End,
        };
        match self.rest.first() {
            Some(word) => Err(word.fault(|word| Cause::Surplus { word, usage: self.usage })),
            None => Ok(op),
        }
    }

    fn input(&mut self) -> Result<Op, Fault> {
        let port = self.port()?;
        if !self.skip("=") {
            return Ok(Op::In { port, mask: 0, expected: 0 });
        }
        let expected = self.byte()?;
        let mask = if self.skip("mask") { self.byte()? } else { 0xFF };
        Ok(Op::In { port, mask, expected })
    }

    fn next(&mut self) -> Result<Word<'a>, Fault> {
        let missing = || self.previous.fault(|after| Cause::Missing { after, usage: self.usage });
        let (&word, rest) = self.rest.split_first().ok_or_else(missing)?;
        (self.previous, self.rest) = (word, rest);
        Ok(word)
    }

    fn skip(&mut self, keyword: &str) -> bool {
        self.rest.first().is_some_and(|word| word.is(keyword)) && self.next().is_ok()
    }

    /// One or more items, to the end of the line.
    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        let mut items = vec![item(self)?];
        while !self.rest.is_empty() {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn mode(&mut self) -> Result<u8, Fault> {
        let mode = self.next()?.number("a mode")?;
        if bios::has_mode(mode) { Ok(mode) } else { Err(self.previous.fault(Cause::UnknownMode)) }
    }

    fn port(&mut self) -> Result<u16, Fault> {
        self.next()?.number("a port")
    }

    fn byte(&mut self) -> Result<u8, Fault> {
        self.next()?.number("a byte")
    }

    fn port_byte(&mut self) -> Result<u8, Fault> {
        let word = self.next()?;
        word.number("a byte").map_err(|fault| match word.number::<u16>("a word") {
            Ok(_) => word.fault(Cause::WordForOut),
            Err(_) => fault,
        })
    }

    fn word(&mut self) -> Result<u16, Fault> {
        self.next()?.number("a word")
    }

    fn count(&mut self) -> Result<u32, Fault> {
        self.next()?.number("a count")
    }

    fn address(&mut self) -> Result<u32, Fault> {
        self.next()?.address()
    }

    /// Passes `count` on if that many bytes from `address` lie in memory.
    fn fitting(&self, address: u32, count: u32) -> Result<u32, Fault> {
        let room = MEMORY_END - address;
        if count <= room {
            Ok(count)
        } else {
            Err(self.previous.fault(|_| Cause::PastMemory { room }))
        }
    }
}
