//! Frames as PNG files, and files that are replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use retrace_vga::{Colour, Frame};

/// Makes a file with `fill`. If that or anything after it fails, an earlier file at `path` is left
/// as it was.
///
/// ```
/// use std::io::Write;
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("note.txt");
/// retrace_lab::export::write_atomically(&path, |file| file.write_all(b"whole"))?;
/// assert_eq!(std::fs::read(&path)?, b"whole");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_atomically<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> Result<(), E>,
) -> Result<(), E> {
    // Write through a symbolic link, not over it.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let earlier = fs::metadata(&path).ok();
    if let Some(earlier) = &earlier {
        if !earlier.is_file() {
            return Err(io::Error::other("it is a folder or a device, not a file").into());
        }
        if earlier.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only").into());
        }
    }
    let draft = tempfile::Builder::new()
        .prefix(".retrace")
        .make_in(folder_of(&path), |draft| File::create_new(draft))?;
    if let Some(earlier) = earlier {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    let mut file = BufWriter::with_capacity(1 << 16, draft.as_file());
    fill(&mut file)?;
    file.into_inner().map_err(io::IntoInnerError::into_error)?;
    draft.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes a frame as an RGB PNG, one pixel a dot.
pub fn write_png(frame: &Frame, out: impl Write) -> io::Result<()> {
    let encoder = png_encoder([frame.width, frame.height], out);
    let mut writer = encoder.write_header().map_err(png_error)?;
    writer.write_image_data(&rgb_bytes(&frame.pixels)).map_err(png_error)?;
    writer.finish().map_err(png_error)
}

/// Keeps the kind of an I/O error, such as a full disk, which the `png` crate's conversion loses.
pub fn png_error(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        other => other.into(),
    }
}

/// An encoder of RGB pictures, set for speed.
pub fn png_encoder<W: Write>([width, height]: [usize; 2], out: W) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder
}

/// Red, green and blue of each pixel.
pub fn rgb_bytes(pixels: &[Colour]) -> Vec<u8> {
    let rgb = |pixel: &Colour| {
        let [red, green, blue, _] = pixel.to_ne_bytes();
        [red, green, blue]
    };
    pixels.iter().map(rgb).collect::<Vec<_>>().into_flattened()
}
