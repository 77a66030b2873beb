//! Instructions as text, in NASM's syntax.

use iced_x86::{Formatter, Instruction, NasmFormatter};
use retrace_machine::{FarAddress, ListingLine};

use crate::cpu::{Board, decoder};

/// The instructions shown on each side of a site.
const CONTEXT: usize = 3;
/// How far before a site decoding may begin.
const RUN_UP: u16 = 40;

fn fetch(ram: &[u8], at: FarAddress, count: u16) -> Vec<u8> {
    (0..count).map(|n| ram[(at.plus(n).linear() & Board::PC.address_mask) as usize]).collect()
}

fn text(ram: &[u8], at: FarAddress, instruction: &Instruction) -> String {
    if instruction.is_invalid() {
        let bytes: Vec<_> = fetch(ram, at, instruction.len() as u16)
            .iter()
            .map(|byte| format!("0x{byte:02X}"))
            .collect();
        return format!("db {}", bytes.join(", "));
    }
    let mut formatter = NasmFormatter::new();
    formatter.options_mut().set_space_after_operand_separator(true);
    formatter.options_mut().set_show_branch_size(false);
    let mut text = String::new();
    formatter.format(instruction, &mut text);
    text
}

pub fn instruction(ram: &[u8], at: FarAddress) -> String {
    text(ram, at, &decoder(&fetch(ram, at, 15), at.offset).decode())
}

/// The instructions round a site. Code cannot be read backwards, but decoding soon falls into step,
/// so those before it are from the furthest start that arrives at it.
pub fn round(ram: &[u8], site: FarAddress) -> Vec<ListingLine> {
    let lines = (0..=RUN_UP.min(site.offset)).rev().find_map(|back| {
        let start = FarAddress::new(site.segment, site.offset - back);
        let bytes = fetch(ram, start, back + 15 * (CONTEXT as u16 + 1));
        let instructions: Vec<_> = decoder(&bytes, start.offset).into_iter().collect();
        let index =
            instructions.iter().position(|instruction| instruction.ip() == site.offset.into())?;
        let line = |instruction: &Instruction| {
            let at = FarAddress::new(site.segment, instruction.ip() as u16);
            ListingLine {
                label: at.to_string(),
                text: text(ram, at, instruction),
                is_site: at == site,
            }
        };
        Some(
            instructions[index.saturating_sub(CONTEXT)..=index + CONTEXT]
                .iter()
                .map(line)
                .collect(),
        )
    });
    lines.unwrap_or_default()
}
