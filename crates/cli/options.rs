//! The options of every command that takes a guest.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use retrace_machine::{Config, InputScript, Profile, Snow};
use retrace_vga::{PanLatch, Speck, StartLatch};

use crate::error::{Error, Result};

#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct GuestOptions {
    /// A demo (`tear`, `tear:page-flip`), or a file: a bus script, a DOS program, a picture, a
    /// module, a model or a scene
    #[arg(value_hint = clap::ValueHint::FilePath)]
    pub(crate) guest: Option<PathBuf>,

    /// Keys to press at a frame or hold over frames: 30:Enter,60-90:Right,99:Ctrl+C
    #[arg(long, value_name = "LIST", value_parser = InputScript::keys, help_heading = "Guest")]
    pub(crate) keys: Vec<InputScript>,

    /// Buttons, places on a 320x200 grid, and movements: 10:160x100,20-50:Left,60:+8x-2
    #[arg(long, value_name = "LIST", value_parser = InputScript::mouse, help_heading = "Guest")]
    pub(crate) mouse: Vec<InputScript>,

    /// A setting of a demo; `retrace list DEMO` names them
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting, help_heading = "Guest")]
    pub(crate) settings: Vec<(String, String)>,

    /// Let a DOS program change the files in its folder
    #[arg(long, help_heading = "Guest")]
    pub(crate) write: bool,

    /// A resident DOS program to run first
    #[arg(long = "resident", value_name = "FILE", help_heading = "Guest")]
    pub(crate) residents: Vec<PathBuf>,

    /// A DOS program's arguments
    #[arg(last = true, value_name = "ARGS")]
    pub(crate) arguments: Vec<String>,

    #[command(flatten)]
    pub(crate) machine: MachineOptions,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Machine")]
pub(crate) struct MachineOptions {
    /// The PC; `check` also takes `all` [default: 386, or the demo's own]
    #[arg(long = "machine", value_name = "MACHINE", ignore_case = true, value_parser = one_of(&[
        ("286", &[Profile::At286] as &[Profile]),
        ("386", &[Profile::Dx386]),
        ("486", &[Profile::Dx486]),
        ("all", &Profile::ALL),
    ]))]
    pub(crate) profiles: Option<&'static [Profile]>,

    /// The CPU's clock [default: 8, 33 or 66]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32)
        .range(i64::from(*Config::MHZ.start())..=i64::from(*Config::MHZ.end())))]
    mhz: Option<u32>,

    /// The card's fault; `cga` is borrowed from the CGA [default: dac on the 286, else none]
    #[arg(long, value_name = "KIND", ignore_case = true, value_parser = one_of(&Snow::ALL.map(|snow| (snow.name(), snow))))]
    pub(crate) snow: Option<Snow>,

    /// What a speck of DAC snow shows [default: transferred]
    #[arg(long, value_name = "COLOUR", hide_short_help = true, ignore_case = true, value_parser = one_of(&[
        ("transferred", Speck::Transferred),
        ("hold", Speck::Hold),
    ]))]
    speck: Option<Speck>,

    /// When the card takes a new start address [default: sync-start]
    #[arg(long, value_name = "WHEN", hide_short_help = true, ignore_case = true, value_parser = one_of(&[
        ("sync-start", StartLatch::SyncStart),
        ("sync-end", StartLatch::SyncEnd),
    ]))]
    start_latch: Option<StartLatch>,

    /// When the card takes a new pel panning value [default: sync-end]
    #[arg(long, value_name = "WHEN", hide_short_help = true, ignore_case = true, value_parser = one_of(&[
        ("sync-end", PanLatch::SyncEnd),
        ("frame-start", PanLatch::FrameStart),
        ("each-line", PanLatch::EachLine),
    ]))]
    pan_latch: Option<PanLatch>,

    /// Leave the retrace interrupt unconnected, as many ISA cards do
    #[arg(long, hide_short_help = true)]
    no_retrace_irq: bool,
}

impl GuestOptions {
    /// These options once for each machine that they name.
    pub(crate) fn for_each_machine(&self) -> impl Iterator<Item = GuestOptions> {
        let profiles = self.machine.profiles.unwrap_or_default();
        (0..profiles.len().max(1)).map(|n| {
            let mut options = self.clone();
            profiles.get(n).into_iter().for_each(|&profile| options.machine.choose(profile));
            options
        })
    }
}

impl MachineOptions {
    /// Makes `profile` the only machine.
    pub(crate) fn choose(&mut self, profile: Profile) {
        self.profiles = Some(std::slice::from_ref(&Profile::ALL[profile as usize]));
    }

    /// The machine that these options make of the one that the guest names, if it names one.
    pub(crate) fn config(&self, own_profile: Profile, own_snow: Option<Snow>) -> Result<Config> {
        let profile = match self.profiles {
            None => own_profile,
            Some(&[profile]) => profile,
            Some(_) => {
                return Err(Error::new(
                    "only `check` takes `--machine all`",
                    "give 286, 386 or 486",
                ));
            }
        };
        let card = retrace_vga::Config {
            snow: self.snow.or(own_snow).unwrap_or(profile.snow()),
            speck: self.speck.unwrap_or_default(),
            start_latch: self.start_latch.unwrap_or_default(),
            pan_latch: self.pan_latch.unwrap_or_default(),
            interrupt_unwired: self.no_retrace_irq,
        };
        Ok(Config { profile, mhz: self.mhz.unwrap_or(profile.mhz()), card })
    }
}

/// Parses one of some names, which help and completions then list.
pub(crate) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &[(&'static str, T)],
) -> impl TypedValueParser<Value = T> + use<T> {
    let choices = choices.to_vec();
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).map(move |given| {
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        choice.expect("clap passes only the names that it was given").1
    })
}

fn setting(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, such as seed=7")?;
    Ok((name.trim().to_ascii_lowercase(), value.to_owned()))
}
