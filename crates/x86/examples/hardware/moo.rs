//! The suites' MOO files: chunks, each a four-letter tag, a length and a body.

use anyhow::{Context, Result};
use retrace_x86::State;

/// The registers and memory before or after an instruction. After it, only what changed is given.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub state: State,
    pub memory: Vec<(u32, u8)>,
}

#[derive(Default)]
pub struct Case {
    pub name: String,
    pub bytes: Vec<u8>,
    pub before: Snapshot,
    pub after: Snapshot,
    /// The exception that was raised. Only the 286's suite says.
    pub exception: Option<u8>,
    pub hash: String,
}

fn chunks(mut bytes: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> {
    std::iter::from_fn(move || {
        let (tag, rest) = bytes.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let body;
        (body, bytes) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some((tag, body))
    })
}

/// A body without the count or index that it begins with.
fn counted(body: &[u8]) -> Option<&[u8]> {
    body.get(4..)
}

fn snapshot(body: &[u8], mut state: State) -> Option<Snapshot> {
    let mut memory = Vec::new();
    for (tag, body) in chunks(body) {
        match tag {
            b"REGS" => {
                let mut words = body.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word));
                let present = words.next()?;
                for (register, value) in (0..14).filter(|bit| present >> bit & 1 != 0).zip(words) {
                    match register {
                        0..4 => state.general[[0, 3, 1, 2][register]] = value.into(),
                        4..8 => state.segments[[1, 2, 3, 0][register - 4]] = value,
                        8..12 => state.general[register - 4] = value.into(),
                        12 => state.ip = value,
                        _ => state.flags = value,
                    }
                }
            }
            b"RAM " => {
                memory = counted(body)?
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&[a, b, c, d, byte]| (u32::from_le_bytes([a, b, c, d]), byte))
                    .collect()
            }
            _ => {}
        }
    }
    Some(Snapshot { state, memory })
}

fn case(body: &[u8]) -> Option<Case> {
    let mut case = Case::default();
    for (tag, body) in chunks(counted(body)?) {
        match tag {
            b"NAME" => case.name = String::from_utf8_lossy(counted(body)?).into(),
            b"BYTS" => case.bytes = counted(body)?.into(),
            b"INIT" => case.before = snapshot(body, State::default())?,
            b"FINA" => case.after = snapshot(body, case.before.state)?,
            b"EXCP" => case.exception = body.first().copied(),
            b"HASH" => case.hash = body.iter().map(|byte| format!("{byte:02x}")).collect(),
            _ => {}
        }
    }
    Some(case)
}

pub fn cases(file: &[u8]) -> Result<Vec<Case>> {
    anyhow::ensure!(file.starts_with(b"MOO "), "it is not a MOO file");
    chunks(file)
        .filter(|(tag, _)| *tag == b"TEST")
        .map(|(_, body)| case(body).context("a case is cut short"))
        .collect()
}
