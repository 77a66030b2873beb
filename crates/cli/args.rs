//! The command line's outline and its help. Each command has its own arguments in its own module.

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::guests::Shelf;
use crate::{check, list, render, run, trace};

const EXAMPLES: &str = "\
Examples:
  retrace                                  the gallery, in a window
  retrace run tear:unsynced                watch a tear
  retrace check tear:unsynced              find the line that causes it
  retrace render copper --out copper.png   a picture, with no window
  retrace check GAME.EXE --keys 30:Enter   judge a DOS program";

/// For a user's own guest, whose program may have neither the demos nor DOS.
const OWN_EXAMPLES: &str = "\
Examples:
  GUEST check --machine all
  GUEST render --frames 140 --keys 30:Enter --out GUEST.gif
  GUEST trace --frames 10..12 --kind out";

const EXIT_STATUS: &str = "\
Exit status: 0 fine; 1 `check` found artefacts, or a script's expectation failed;
2 the run could not be made.";

/// An emulated VGA PC that you can stop in mid-scanline. With no command, opens a window.
#[derive(Debug, Parser)]
#[command(name = "retrace", version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// List the demos and their variants
    #[command(after_help = "\
Examples:
  retrace list
  retrace list sprites    with its keys and settings
  retrace list --json")]
    List(list::Args),

    /// Run a guest, in a window or without one
    #[command(after_help = "\
Examples:
  retrace run scroll:jerky --machine 286
  retrace run bars.vga                          reloads when the file changes
  retrace run --headless TOOL.COM -- /q in.txt  passes on its output and exit code")]
    Run(run::Args),

    /// Write a guest's picture or sound to a file
    #[command(after_help = "\
Examples:
  retrace render tear:unsynced --frames 40 --out tear.png
  retrace render copper --frames 140 --out copper.apng
  retrace render GAME.EXE --frames 300 --keys 30:Enter --out shot-%04d.png
  retrace render song.mod --frames 4200 --out song.wav")]
    Render(render::Args),

    /// Find each tear, flicker and snow, and name the line that caused it
    #[command(after_help = "\
Examples:
  retrace check tear:unsynced
  retrace check tear:wait-retrace --machine all
  retrace check GAME.EXE --frames 2000 --keys 30:Enter --report game.html
  retrace check bars.vga --strict --allow dac-8bit --json")]
    Check(check::Args),

    /// Print each access with its time, the beam's place, its site and its meaning
    #[command(after_help = "\
Examples:
  retrace trace tear:page-flip --frames 10..12 --kind out
  retrace trace copper --frames 5..6 --port 3C8-3C9 --scanlines 100..104
  retrace trace GAME.EXE --frames 200..201 --address A7D00-A7E3F --expand --json")]
    Trace(trace::Args),

    /// Edit, pack, unpack, export or measure a procedural scene
    #[cfg(feature = "gallery")]
    #[command(after_help = "\
Examples:
  retrace scene edit town.toml
  retrace scene pack town.toml --out town.rsc
  retrace scene export town.rsc --out town.glb
  retrace run town.rsc                           plays it")]
    Scene(crate::scene::Args),

    /// Print a completion script for a shell
    #[command(after_help = "\
Example:
  retrace completions bash > ~/.local/share/bash-completion/completions/retrace")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

/// The command line of this program. A user's own guest gives it its name, and is the default.
pub(crate) fn command(shelf: &Shelf) -> clap::Command {
    let require_guest =
        |arg: clap::Arg| if arg.get_id() == "guest" { arg.required(true) } else { arg };
    match &shelf.own {
        Some(own) => Cli::command()
            .name(own.name.clone())
            .about(format!("{} on Retrace's VGA PC. With no command, opens a window", own.name))
            .after_help(format!("{}\n\n{EXIT_STATUS}", OWN_EXAMPLES.replace("GUEST", &own.name)))
            .mut_subcommands(|command| command.after_help(None::<&str>)),
        None => Cli::command()
            .after_help(format!("{EXAMPLES}\n\n{EXIT_STATUS}"))
            .mut_subcommands(|command| command.mut_args(require_guest)),
    }
}
