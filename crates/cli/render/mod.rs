//! `retrace render`.

mod apng;
mod deflate;
mod film;
mod format;
mod gif;
mod lzw;
mod patch;
mod rows;
mod still;

use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use retrace_lab::export::{folder_of, write_atomically, write_png};
use retrace_machine::Session;
use retrace_machine::chipset::SAMPLE_RATE;

use crate::error::{self, Error, Result};
use crate::guests::Shelf;
use crate::options::GuestOptions;
use crate::{pipeline, progress};
use film::Film;
use format::{Format, Numbered};
use still::Still;

/// A WAV file counts its bytes in 32 bits.
const MOST_WAV_SAMPLES: usize = (u32::MAX as usize - 64) / 4;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// How many frames to run, even past the guest's end
    #[arg(long, value_name = "N", default_value_t = 70, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,

    /// x.png for the last frame, x-%04d.png for each, x.apng or x.gif for an animation, x.wav for
    /// the sound
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    options: GuestOptions,
}

/// Why a render stopped. Most causes are the file's, and get its name at the end.
enum Stop {
    File(io::Error),
    Other(Error),
}

impl From<io::Error> for Stop {
    fn from(cause: io::Error) -> Stop {
        Stop::File(cause)
    }
}

type Step<T = ()> = std::result::Result<T, Stop>;

pub(crate) fn run(args: &Args, shelf: &Shelf) -> Result<ExitCode> {
    let format = Format::of(&args.out)?;
    if let (Some(guest), Ok(out)) = (&args.options.guest, args.out.canonicalize())
        && guest.canonicalize().is_ok_and(|guest| guest == out)
    {
        let cause = format!("{} is the guest, and the output would replace it", guest.display());
        return Err(Error::new(cause, "give `--out` another name"));
    }
    let mut render = Render { session: shelf.open(&args.options)?, frames: args.frames };
    let outcome = render.write(format, &args.out);
    error::print_notices(&render.session);
    match outcome {
        Ok(()) => Ok(ExitCode::SUCCESS),
        Err(Stop::File(cause)) => Err(Error::writing(&args.out, &cause)),
        Err(Stop::Other(error)) => Err(error),
    }
}

struct Render {
    session: Session,
    frames: u32,
}

impl Render {
    fn write(&mut self, format: Format, path: &Path) -> Step {
        // A folder that cannot be written should be heard of before a long run, not after it.
        let scratch = tempfile::tempfile_in(folder_of(path))?;
        match format {
            Format::Still => {
                self.each_frame(|_| Ok(()))?;
                Ok(write_atomically(path, |file| write_png(self.session.frame(), file))?)
            }
            Format::Series(names) => self.write_series(&names),
            Format::Apng | Format::Gif => {
                let mut film = Film::new(scratch);
                let mut began = self.session.machine().card().frame_start();
                self.each_frame(|session| {
                    let ended = session.machine().card().frame_start();
                    film.add(session.frame(), ended - std::mem::replace(&mut began, ended))
                })?;
                let size = film.size();
                let patches = progress::shown("Encoding", self.frames.into(), film.patches()?);
                Ok(write_atomically(path, |file| match format {
                    Format::Apng => apng::write(size, self.frames, patches, file),
                    _ => gif::write(size, patches, file),
                })?)
            }
            Format::Wav => write_atomically(path, |file| self.write_wav(file)),
        }
    }

    /// Runs the frames, and gives what `take` makes of each.
    fn frames<T>(
        &mut self,
        mut take: impl FnMut(&mut Session) -> io::Result<T>,
    ) -> impl Iterator<Item = Step<T>> {
        progress::shown("Running", self.frames.into(), 0..self.frames).map(move |_| {
            self.session.run_frame();
            self.session.take_output(); // It is on the screen too.
            error::ensure_unfailed(&self.session).map_err(Stop::Other)?;
            Ok(take(&mut self.session)?)
        })
    }

    fn each_frame(&mut self, take: impl FnMut(&mut Session) -> io::Result<()>) -> Step {
        self.frames(take).collect()
    }

    fn write_series(&mut self, names: &Numbered) -> Step {
        let mut last: Option<Arc<Still>> = None;
        let stills = self.frames(|session| {
            let new = Still::of(session.frame());
            last.take_if(|last| !last.looks_like(&new));
            let still = Arc::clone(last.get_or_insert_with(|| new.into()));
            Ok((names.path(session.machine().frames() - 1), still))
        });
        let write = |(path, still): (PathBuf, Arc<Still>)| {
            write_atomically(&path, |file| file.write_all(still.png()))
                .map_err(|cause| Stop::Other(Error::writing(&path, &cause)))
        };
        pipeline::in_order(stills, write, |written| written)
    }

    fn write_wav(&mut self, file: impl Write + Seek) -> Step {
        let io_error = |error| match error {
            hound::Error::IoError(error) => error,
            other => io::Error::other(other),
        };
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut wav = hound::WavWriter::new(file, spec).map_err(io_error)?;
        let machine = self.session.machine_mut();
        machine.monitor = None;
        machine.chipset.sound.listen(machine.now());
        self.each_frame(|session| {
            let machine = session.machine_mut();
            let samples = machine.chipset.sound.take(machine.now());
            if wav.duration() as usize + samples.len() > MOST_WAV_SAMPLES {
                return Err(io::Error::other(
                    "a WAV file holds at most six and three-quarter hours",
                ));
            }
            let mut block = wav.get_i16_writer(2 * samples.len() as u32);
            samples.as_flattened().iter().for_each(|&sample| block.write_sample(sample));
            block.flush().map_err(io_error)
        })?;
        Ok(wav.finalize().map_err(io_error)?)
    }
}
