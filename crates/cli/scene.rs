//! `retrace scene`: edit, pack, unpack, export and measure scenes.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use miette::Report;
use retrace_lab::export::write_atomically;
use retrace_scene::{Form, Precision, SceneFile, World};

use crate::error::{Error, Result};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Open a scene in the modeller
    #[cfg(feature = "editor")]
    Edit {
        /// The scene; it need not exist yet
        #[arg(default_value = "scene.toml")]
        scene: PathBuf,
    },

    /// Write a scene in the packed form, without its names and comments
    Pack {
        /// The scene
        scene: PathBuf,
        /// The file to write [default: the scene's name, with .rsc]
        #[arg(long, short)]
        out: Option<PathBuf>,
        /// The most bytes in a transform: 48 is exact, 36 and 24 round
        #[arg(long, default_value_t, value_name = "48|36|24")]
        precision: Precision,
    },

    /// Write a packed scene as TOML
    Unpack {
        /// The packed scene
        scene: PathBuf,
        /// The file to write [default: standard output]
        #[arg(long, short)]
        out: Option<PathBuf>,
    },

    /// Write a scene's triangles and materials for other programs
    Export {
        /// The scene
        scene: PathBuf,
        /// A .glb file, or an .obj file, which gets its .mtl and textures beside it
        #[arg(long, short)]
        out: PathBuf,
        /// The moment to export, in seconds
        #[arg(long, default_value_t = 0.0, value_parser = seconds)]
        time: f32,
    },

    /// Count a scene's objects, triangles and packed bytes
    Stats {
        /// The scene
        scene: PathBuf,
        /// The precision to measure [default: a packed scene's own, or else 24]
        #[arg(long, value_name = "48|36|24")]
        precision: Option<Precision>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

fn seconds(text: &str) -> std::result::Result<f32, &'static str> {
    let time = text.parse().ok().filter(|time: &f32| time.is_finite() && *time >= 0.0);
    time.ok_or("give a number of seconds, 0 or more")
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    match &args.command {
        #[cfg(feature = "editor")]
        Command::Edit { scene } => edit(scene)?,
        Command::Pack { scene, out, precision } => {
            pack(scene, out.as_ref().unwrap_or(&scene.with_extension("rsc")), *precision)?;
        }
        Command::Unpack { scene, out } => unpack(scene, out.as_deref())?,
        Command::Export { scene, out, time } => export(scene, out, *time)?,
        Command::Stats { scene, precision, json } => stats(scene, *precision, *json)?,
    }
    Ok(ExitCode::SUCCESS)
}

#[cfg(feature = "editor")]
fn edit(path: &Path) -> Result<()> {
    let play = |scene: &retrace_scene::Scene| {
        let world = World::build(scene).map_err(|error| error.to_string())?;
        let guest = Box::new(retrace_demos::scene_player(world));
        Ok(retrace_machine::Session::new(retrace_machine::Config::default(), guest))
    };
    Ok(retrace_editor::run(path.to_owned(), play)
        .map_err(|error| Report::msg(error.to_string()))?)
}

fn pack(path: &Path, out: &Path, precision: Precision) -> Result<()> {
    if extension(out) == "toml" {
        return Err(Error::new(format!("{} is a name for text", out.display()), "end it in .rsc"));
    }
    // Built first, so that nothing is packed that would not play.
    let (file, _) = build(path)?;
    let bytes = file.scene.pack(precision).map_err(|error| Report::new(file.explain(&error)))?;
    write(path, out, &bytes)
}

fn unpack(path: &Path, out: Option<&Path>) -> Result<()> {
    let file = SceneFile::open(path).map_err(Report::new)?;
    if let Form::Text(_) = file.form {
        return Err(Error::new(format!("{} is text already", path.display()), "give a .rsc file"));
    }
    let text = file.scene.to_toml();
    match out {
        Some(out) if extension(out) == "rsc" => Err(Error::new(
            format!("{} is a name for a packed scene", out.display()),
            "end it in .toml",
        )),
        Some(out) => write(path, out, text.as_bytes()),
        None => Ok(io::stdout().write_all(text.as_bytes())?),
    }
}

fn export(path: &Path, out: &Path, time: f32) -> Result<()> {
    match extension(out).as_str() {
        "glb" => write(path, out, &build(path)?.1.to_glb(time)),
        "obj" => {
            let obj =
                build(path)?.1.to_obj(&out.file_stem().unwrap_or_default().to_string_lossy(), time);
            write(path, out, obj.model.as_bytes())?;
            let mut companions = obj.companions.iter();
            companions.try_for_each(|(name, bytes)| write(path, &out.with_file_name(name), bytes))
        }
        _ => Err(Error::new(
            format!("cannot tell what format {} should have", out.display()),
            "end it in .obj, or in .glb for glTF",
        )),
    }
}

#[derive(serde::Serialize)]
struct Stats {
    objects: usize,
    triangles: usize,
    textures: usize,
    materials: usize,
    emitters: usize,
    seconds: f32,
    precision: u8,
    packed_bytes: usize,
    /// The part of `packed_bytes` that holds the objects.
    object_bytes: usize,
    article_first_bytes: usize,
    article_optimised_bytes: usize,
}

fn stats(path: &Path, precision: Option<Precision>, json: bool) -> Result<()> {
    let (SceneFile { scene, form, .. }, world) = build(path)?;
    let precision = precision.unwrap_or(match form {
        Form::Packed(own) => own,
        Form::Text(_) => Precision::default(),
    });
    let (sizes, article) = (scene.packed_sizes(precision), scene.article_sizes());
    let stats = Stats {
        objects: scene.objects.len(),
        triangles: world.triangles(),
        textures: scene.textures.len(),
        materials: scene.materials.len(),
        emitters: scene.emitters.len(),
        seconds: scene.duration,
        precision: precision as u8,
        packed_bytes: sizes.total,
        object_bytes: sizes.objects,
        article_first_bytes: article.first,
        article_optimised_bytes: article.optimised,
    };
    let out = &mut io::stdout().lock();
    if json {
        serde_json::to_writer_pretty(&mut *out, &stats).map_err(io::Error::from)?;
        return Ok(writeln!(out)?);
    }
    let Stats { objects, triangles, textures, materials, emitters, seconds, .. } = stats;
    writeln!(out, "objects    {objects} ({} shown)", world.shown().count())?;
    writeln!(out, "triangles  {triangles}")?;
    writeln!(out, "textures   {textures}\nmaterials  {materials}\nemitters   {emitters}")?;
    writeln!(
        out,
        "seconds    {seconds}\npacked     {} bytes at precision {precision}",
        sizes.total
    )?;
    writeln!(out, "\n{:<30}{:>9}{:>11}", "the objects alone", "bytes", "an object")?;
    for (layout, bytes) in [
        ("packed", sizes.objects),
        ("a.D.D.i.c.t., first layout", article.first),
        ("a.D.D.i.c.t., optimised", article.optimised),
    ] {
        writeln!(out, "{layout:<30}{bytes:>9}{:>11.1}", bytes as f64 / objects.max(1) as f64)?;
    }
    Ok(())
}

fn build(path: &Path) -> Result<(SceneFile, World)> {
    let file = SceneFile::open(path).map_err(Report::new)?;
    let world = file.build().map_err(Report::new)?;
    Ok((file, world))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Writes `out`, unless that is the `source` that it was made from.
fn write(source: &Path, out: &Path, bytes: &[u8]) -> Result<()> {
    if fs::canonicalize(out).is_ok_and(|out| fs::canonicalize(source).is_ok_and(|it| it == out)) {
        let cause = format!("{} would be written over itself", source.display());
        return Err(Error::new(cause, "give another name with --out"));
    }
    write_atomically(out, |file| file.write_all(bytes)).map_err(|cause| Error::writing(out, &cause))
}
