//! Checks the 32-bit and x87 instructions, which no hardware suite covers, against the host's CPU.
//!
//! The cases in `xtask/differential/` are assembled twice: as a DOS program for Retrace, and as a
//! 32-bit Linux program. It needs nasm, ld, and an x86 Linux that runs 32-bit programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::shell;

#[derive(clap::Args)]
pub struct Args {
    /// A binary to check, instead of building one
    #[arg(long)]
    binary: Option<PathBuf>,
}

const INPUTS: usize = 500;

/// The registers and memory that a case works on, laid out as in `harness.asm`.
type Record = [u8; 64];
const FLAGS: usize = 16;
const CONTROL: usize = 18;
const STATUS: usize = 20;
const DOUBLES: [usize; 2] = [24, 32];
const SINGLE: usize = 56;

struct Case {
    /// Which results count.
    compare: String,
    code: String,
}

/// Every text that can be made by choosing one alternative from each `{a|b}`.
fn expand(text: &str) -> Vec<String> {
    let Some((before, (choices, after))) =
        text.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    else {
        return vec![text.into()];
    };
    choices.split('|').flat_map(|choice| expand(&format!("{before}{choice}{after}"))).collect()
}

impl Case {
    fn is_x87(&self) -> bool {
        matches!(&*self.compare, "exact" | "close" | "codes")
    }

    fn source(&self, number: usize) -> String {
        let (begin, end) = if self.is_x87() { ("X87_BEGIN", "X87_END") } else { ("", "") };
        format!("case{number}:\n{begin}\n{}\n{end}\nret\n", self.code.replace(';', "\n"))
    }

    fn agrees(&self, mut ours: Record, mut theirs: Record) -> bool {
        let flag = |(letter, bit): (char, u16)| {
            u16::from(!self.is_x87() && self.compare.contains(letter)) << bit
        };
        let flags: u16 = "oszapc".chars().zip([11, 7, 6, 4, 2, 0]).map(flag).sum();
        let status: u16 = if self.compare == "codes" { 0x7D00 } else { 0x3800 };
        for at in DOUBLES {
            let [a, b] = [ours, theirs]
                .map(|record| f64::from_le_bytes(std::array::from_fn(|n| record[at + n])));
            if a.is_nan() && b.is_nan()
                || self.compare == "close" && (a - b).abs() <= 1e-13 * b.abs()
            {
                ours[at..at + 8].copy_from_slice(&theirs[at..at + 8]);
            }
        }
        for record in [&mut ours, &mut theirs] {
            for (at, mask) in [(FLAGS, flags), (STATUS, status)] {
                record[at] &= mask as u8;
                record[at + 1] &= (mask >> 8) as u8;
            }
        }
        ours == theirs
    }
}

/// Random values, of which many are at the edges where flags and rounding change.
fn input(random: &mut Pcg32) -> Record {
    const EDGES: [u32; 10] =
        [0, 1, 0x7F, 0x80, 0xFF, 0x8000, 0xFFFF, 0x7FFF_FFFF, 0x8000_0000, u32::MAX];
    const SPECIAL: [f64; 10] =
        [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 32767.5, -32768.5, 1e18, f64::INFINITY];
    let mut next = || random.next_u32();
    let mut record = [0; 64];
    for dword in record.as_chunks_mut().0 {
        *dword = EDGES.get(next() as usize % 30).copied().unwrap_or_else(&mut next).to_le_bytes();
    }
    let mut put = |at: usize, bytes: &[u8]| record[at..at + bytes.len()].copy_from_slice(bytes);
    put(FLAGS, &(next() as u16 & 0x08D5).to_le_bytes());
    put(CONTROL, &(next() as u16 & 0x0C00 | 0x027F).to_le_bytes());
    put(SINGLE, &(next() as i32 as f32 / 1e8).to_le_bytes());
    for at in DOUBLES {
        let ordinary = f64::from(next() as i32) / 7.0 / f64::from(1 << (next() % 31));
        put(at, &SPECIAL.get(next() as usize % 40).unwrap_or(&ordinary).to_le_bytes());
    }
    record
}

/// The results from Retrace and from the host.
fn run_both(binary: &Path, folder: &Path) -> Result<[Vec<u8>; 2]> {
    let harness = shell::root().join("xtask/differential/harness.asm");
    let tool = |program: &Path, arguments: &str| {
        let mut command = Command::new(program);
        command.current_dir(folder).args(arguments.split_whitespace());
        command
    };
    shell::run(tool("nasm".as_ref(), "-o dos.com").arg(&harness))?;
    shell::run(tool("nasm".as_ref(), "-DNATIVE -f elf32 -o native.o").arg(&harness))?;
    shell::run(&mut tool("ld".as_ref(), "-m elf_i386 -o native native.o"))?;
    shell::run(&mut tool(binary, "run --headless --write dos.com"))?;
    Ok([fs::read(folder.join("RESULTS"))?, shell::output(&mut tool(&folder.join("native"), ""))?])
}

pub fn run(args: &Args) -> Result<()> {
    let binary = args
        .binary
        .clone()
        .map_or_else(shell::build_binary, Ok)?
        .canonicalize()
        .context("there is no such binary")?;
    let lines =
        include_str!("../differential/cases.txt").lines().filter(|line| !line.starts_with('#'));
    let cases: Vec<_> = lines
        .filter_map(|line| line.split_once(' '))
        .flat_map(|(compare, code)| {
            expand(code.trim()).into_iter().map(|code| Case { compare: compare.into(), code })
        })
        .collect();
    let mut random = Pcg32::new(1993, 0);
    let inputs: Vec<_> = (0..INPUTS).map(|_| input(&mut random)).collect();

    let folder = tempfile::tempdir()?;
    let code: String = cases.iter().enumerate().map(|(number, case)| case.source(number)).collect();
    let table: String = (0..cases.len()).map(|number| format!("POINTER case{number}\n")).collect();
    fs::write(folder.path().join("cases.inc"), format!("{code}cases:\n{table}.end:\n"))?;
    fs::write(folder.path().join("inputs.bin"), inputs.as_flattened())?;
    let results = run_both(&binary, folder.path())?;
    let [ours, theirs] = results.each_ref().map(|bytes| bytes.as_chunks().0);
    ensure!([ours.len(), theirs.len()] == [cases.len() * INPUTS; 2], "a run did not finish");

    let mut failed = 0;
    for (case, (ours, theirs)) in cases.iter().zip(ours.chunks(INPUTS).zip(theirs.chunks(INPUTS))) {
        let wrong: Vec<_> = (0..INPUTS).filter(|&n| !case.agrees(ours[n], theirs[n])).collect();
        if let Some(&n) = wrong.first() {
            failed += 1;
            println!("{}: {} of {INPUTS} differ", case.code, wrong.len());
            for (label, record) in [("from", inputs[n]), ("got", ours[n]), ("not", theirs[n])] {
                let dwords: Vec<_> = record
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&dword| format!("{:08X}", u32::from_le_bytes(dword)))
                    .collect();
                println!("{label:>5} {}", dwords.join(" "));
            }
        }
    }
    println!(
        "{} of {} cases agree with the host, each on {INPUTS} inputs",
        cases.len() - failed,
        cases.len()
    );
    ensure!(failed == 0, "Retrace's CPU differs from the host's");
    Ok(())
}
