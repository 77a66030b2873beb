//! Runs the SingleStepTests suites, which were recorded from real chips, on Retrace's CPU.
//!
//! `cargo xtask cpu-suites FOLDER...` calls this with checkouts of SingleStepTests/80286 and /8086.

mod differences;
mod moo;

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use moo::Case;
use retrace_x86::{BareCpu, State};

/// The flags that all these chips have.
const COMMON_FLAGS: u16 = 0x0FD5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Chip {
    I8086,
    I80286,
}

/// The flags that the suite says are defined after the instructions of a file such as `F6.4`.
fn defined_flags(metadata: &serde_json::Value, stem: &str) -> u16 {
    let entry = match stem.split_once('.') {
        Some((opcode, extension)) => &metadata["opcodes"][opcode]["reg"][extension],
        None => &metadata["opcodes"][stem],
    };
    entry["flags-mask"].as_u64().map_or(u16::MAX, |mask| mask as u16) & COMMON_FLAGS
}

/// The 286's cases end in a HLT, so they run as blocks. The 8086's are stepped.
fn run(cpu: &mut BareCpu, chip: Chip, case: &Case) -> State {
    case.before.memory.iter().for_each(|&(address, byte)| cpu.write(address, &[byte]));
    let start = State { flags: case.before.state.flags & COMMON_FLAGS, ..case.before.state };
    if chip == Chip::I80286 {
        return cpu.run(start, 300).unwrap_or(start);
    }
    let repeats = case.name.contains("rep");
    let mut state = cpu.step(start);
    while repeats && (state.ip, state.segments) == (start.ip, start.segments) {
        state = cpu.step(state);
    }
    state
}

/// Where the case pushed FLAGS, if it did. Only the defined ones are compared there too.
fn pushed_flags(case: &Case) -> Option<u32> {
    let State { general, segments, .. } = case.after.state;
    let above_sp = match case.name.split_whitespace().find(|word| word.len() > 2)? {
        "pushf" => 0,
        "int" | "int3" | "into" => 4,
        _ => case.exception.map(|_| 4)?,
    };
    Some((u32::from(segments[2]) << 4) + (general[4] + above_sp) % 0x1_0000)
}

/// How the outcome differs from the chip's.
fn mismatch(cpu: &BareCpu, chip: Chip, ours: State, case: &Case, flags: u16) -> Option<String> {
    let [ours, theirs] =
        [ours, case.after.state].map(|state| State { flags: state.flags & flags, ..state });
    if ours != theirs {
        return Some(format!("from {:X?}\n  got {ours:X?}\n  not {theirs:X?}", case.before.state));
    }
    let pushed = pushed_flags(case).map(|at| if chip == Chip::I8086 { at % 0x10_0000 } else { at });
    let memory: BTreeMap<_, _> =
        case.before.memory.iter().chain(&case.after.memory).copied().collect();
    memory.into_iter().find_map(|(address, byte)| {
        let within_flags = pushed
            .and_then(|at| flags.to_le_bytes().get(address.wrapping_sub(at) as usize).copied());
        let found = cpu.memory()[address as usize];
        ((found ^ byte) & within_flags.unwrap_or(0xFF) != 0)
            .then(|| format!("{address:X} holds {found:02X}, not {byte:02X}"))
    })
}

/// Runs one suite, prints its tally and says whether it passed.
fn suite(folder: &Path) -> Result<bool> {
    let (chip, cases, metadata) = match (folder.join("v1_real_mode"), folder.join("v1_binary")) {
        (cases, _) if cases.is_dir() => (Chip::I80286, cases, "v1_real_mode/metadata.json"),
        (_, cases) if cases.is_dir() => (Chip::I8086, cases, "metadata.json"),
        _ => bail!("it has neither v1_real_mode/ nor v1_binary/"),
    };
    let metadata = serde_json::from_slice(&fs::read(folder.join(metadata)).context(metadata)?)?;
    let revoked = fs::read_to_string(folder.join("revocation_list.txt")).unwrap_or_default();
    let mut files =
        fs::read_dir(cases)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();

    let mut tally = BTreeMap::<&str, u32>::new();
    for path in files {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(stem) = name.strip_suffix(".MOO.gz") else { continue };
        let mut file = Vec::new();
        flate2::read::GzDecoder::new(fs::File::open(&path)?)
            .read_to_end(&mut file)
            .with_context(|| name.to_string())?;
        let (flags, mut failures) = (defined_flags(&metadata, stem), 0);
        let mut cpu = BareCpu::new(if chip == Chip::I8086 { 20 } else { 24 });
        for case in moo::cases(&file).with_context(|| name.to_string())? {
            differences::clear_vectors(&mut cpu);
            let ours = run(&mut cpu, chip, &case);
            let verdict = match mismatch(&cpu, chip, ours, &case, flags) {
                None => "pass",
                Some(_) if !case.hash.is_empty() && revoked.contains(&case.hash) => {
                    "revoked by the suite"
                }
                Some(how) => {
                    differences::excuse(chip, &case, differences::raised(&cpu, ours, chip))
                        .unwrap_or_else(|| {
                            failures += 1;
                            if failures <= 2 {
                                println!(
                                    "{stem}: {} {:02X?} {:?}\n {how}",
                                    case.name, case.bytes, case.exception
                                );
                            }
                            "FAIL"
                        })
                }
            };
            *tally.entry(verdict).or_default() += 1;
        }
        if failures > 0 {
            println!("{stem}: {failures} failed");
        }
    }
    println!("{}", folder.display());
    tally.iter().for_each(|(verdict, count)| println!("{count:9}  {verdict}"));
    Ok(tally.contains_key("pass") && !tally.contains_key("FAIL"))
}

fn main() -> Result<ExitCode> {
    let mut passed = true;
    for folder in std::env::args_os().skip(1).map(PathBuf::from) {
        passed &= suite(&folder)
            .with_context(|| format!("cannot run the suite in {}", folder.display()))?;
    }
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
