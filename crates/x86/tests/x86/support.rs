use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};
use retrace_machine::{Profile, Session, Status};
use retrace_x86::{Options, Program};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1993), failure_persistence: None, ..Config::default() }
}

/// One of the programs in `programs/`.
pub fn program(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/x86/programs").join(name)
}

pub fn load(path: &Path, options: &Options) -> Session {
    Session::new(Profile::Dx386, Box::new(Program::load(path, options).unwrap()))
}

pub fn from_bytes(image: &[u8]) -> Session {
    Session::new(
        Profile::Dx386,
        Box::new(Program::from_bytes("TEST.COM", image, &Options::default()).unwrap()),
    )
}

/// Runs until the program ends, or for 200 frames.
pub fn finish(session: &mut Session) -> Status {
    (0..200).find(|_| session.run_frame() != &Status::Running);
    session.status().clone()
}

/// The registers that go into a call and come out of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers {
    pub ax: u16,
    pub bx: u16,
    pub cx: u16,
    pub dx: u16,
    pub si: u16,
    pub di: u16,
    pub carry: bool,
}

impl Registers {
    /// AX, which after a failure is DOS's error code.
    pub fn result(self) -> Result<u16, u16> {
        if self.carry { Err(self.ax) } else { Ok(self.ax) }
    }
}

/// A program that makes a series of calls and keeps what each returns.
#[derive(Default)]
pub struct Calls {
    code: Vec<u8>,
    data: Vec<u8>,
    /// How many there are so far.
    pub count: usize,
}

const DATA: u16 = 0x2000;
/// Room for the program to read into.
pub const BUFFER: u16 = 0x4000;
/// Where the program copies its segment as it ends, so that a test can find it.
const COPY: usize = 0x8_0000;

impl Calls {
    /// Puts a string in the program, with a zero after it, and gives its offset.
    pub fn text(&mut self, text: impl AsRef<[u8]>) -> u16 {
        let offset = DATA + self.data.len() as u16;
        self.data.extend(text.as_ref().iter().chain(&[0]));
        offset
    }

    pub fn int(&mut self, vector: u8, Registers { ax, bx, cx, dx, si, di, .. }: Registers) {
        for (mov, value) in [(0xB8, ax), (0xBB, bx), (0xB9, cx), (0xBA, dx), (0xBE, si), (0xBF, di)]
        {
            self.code.extend([mov, value as u8, (value >> 8) as u8]);
        }
        // int / pushf / push di / push si / push dx / push cx / push bx / push ax
        self.code.extend([0xCD, vector, 0x9C, 0x57, 0x56, 0x52, 0x51, 0x53, 0x50]);
        self.count += 1;
    }

    pub fn dos(&mut self, ax: u16, bx: u16, cx: u16, dx: u16) {
        self.int(0x21, Registers { ax, bx, cx, dx, ..Registers::default() });
    }

    /// A function whose argument is a path.
    pub fn on_path(&mut self, ax: u16, path: &str) {
        let path = self.text(path);
        self.dos(ax, 0, 0, path);
    }

    /// Runs the program in `folder`, after `prepare` has had its session.
    pub fn run_with(
        &self,
        folder: &Path,
        write: bool,
        prepare: impl FnOnce(Session) -> Session,
    ) -> Outcome {
        // push 8000h / pop es / xor si, si / xor di, di / mov cx, 8000h / rep movsw / int 20h
        let end = [
            0x68, 0x00, 0x80, 0x07, 0x31, 0xF6, 0x31, 0xFF, 0xB9, 0x00, 0x80, 0xF3, 0xA5, 0xCD,
            0x20,
        ];
        let mut image = [&self.code[..], &end].concat();
        image.resize(usize::from(DATA) - 0x100, 0);
        let path = folder.join("calls.com");
        std::fs::write(&path, [image, self.data.clone()].concat()).unwrap();
        let mut session = prepare(load(&path, &Options { write, ..Options::default() }));
        assert_eq!(finish(&mut session), Status::Exited(0));

        let memory = session.machine().ram[COPY..][..0x1_0000].to_vec();
        let results =
            memory[..0xFFFE].as_rchunks::<14>().1.iter().rev().take(self.count).map(|bytes| {
                let [ax, bx, cx, dx, si, di, flags] =
                    std::array::from_fn(|n| u16::from_le_bytes([bytes[2 * n], bytes[2 * n + 1]]));
                Registers { ax, bx, cx, dx, si, di, carry: flags & 1 != 0 }
            });
        Outcome {
            results: results.collect(),
            memory,
            output: session.take_output(),
            notices: session.notices(),
        }
    }

    pub fn run_in(&self, folder: &Path) -> Outcome {
        self.run_with(folder, false, |session| session)
    }

    pub fn run(&self) -> Outcome {
        self.run_in(tempfile::tempdir().unwrap().path())
    }
}

pub struct Outcome {
    pub results: Vec<Registers>,
    memory: Vec<u8>,
    pub output: Vec<u8>,
    pub notices: Vec<String>,
}

impl Outcome {
    /// The bytes at an offset of the program, up to a zero.
    pub fn text(&self, offset: u16) -> &[u8] {
        self.memory[offset.into()..].split(|&byte| byte == 0).next().unwrap()
    }

    pub fn bytes(&self, offset: u16, count: usize) -> &[u8] {
        &self.memory[offset.into()..][..count]
    }

    pub fn errors(&self) -> Vec<Option<u16>> {
        self.results.iter().map(|registers| registers.result().err()).collect()
    }
}
