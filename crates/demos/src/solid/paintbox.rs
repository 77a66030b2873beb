//! Sharing out the palette: a few colours for captions, and ramps for everything that is lit.

use glam::Vec3;
use retrace_space::Ramp;

/// An 8-bit colour.
pub type Rgb = [u8; 3];

pub const BLACK: u8 = 0;
pub const WHITE: u8 = 1;
pub const GREY: u8 = 2;
/// The colours of x, y and z.
pub const AXIS_COLOURS: [u8; 3] = [3, 4, 5];
pub const YELLOW: u8 = 6;
const FIXED: [Rgb; 7] = [
    [0; 3],
    [255; 3],
    [150, 155, 175],
    [255, 95, 85],
    [110, 235, 110],
    [110, 170, 255],
    [255, 220, 90],
];

/// The fewest and the most shades that [`Paintbox::mix`] gives a hue.
const SHADES: std::ops::RangeInclusive<usize> = 9..=64;

/// A palette that is being filled from the bottom up.
pub struct Paintbox {
    colours: [Rgb; 256],
    used: usize,
}

impl Paintbox {
    pub fn new() -> Self {
        let mut colours = [[0; 3]; 256];
        colours[..FIXED.len()].copy_from_slice(&FIXED);
        Self { colours, used: FIXED.len() }
    }

    /// The next `shades` entries, as a gradient through `stops`.
    pub fn ramp(&mut self, shades: usize, stops: &[Rgb]) -> Ramp {
        assert!(self.used + shades <= self.colours.len(), "the palette is full");
        let ramp = Ramp::new(self.used as u8, (self.used + shades - 1) as u8);
        ramp.paint(&mut self.colours, stops);
        self.used += shades;
        ramp
    }

    /// Spends the rest of the palette on a ramp from black up to each of a file's colours, given
    /// with how much each is used. Colours of nearly one hue share entries.
    pub fn mix(&mut self, wanted: &[(Rgb, usize)]) -> Vec<Ramp> {
        let room = self.colours.len() - self.used;
        // Black is raised to a dark grey, so that its shape can still be seen.
        let colours: Vec<Vec3> = wanted
            .iter()
            .map(|(colour, _)| Vec3::from(colour.map(f32::from)).max(Vec3::ONE))
            .collect();
        let colours: Vec<Vec3> =
            colours.iter().map(|colour| colour * (40.0 / colour.max_element()).max(1.0)).collect();
        let weights = wanted.iter().map(|&(_, uses)| (uses as f32).sqrt());
        let hues = choose_hues(&colours, &weights.collect::<Vec<_>>(), room / SHADES.start());
        let hue_of = |colour: Vec3| {
            (0..hues.len()).min_by(|&a, &b| miss(colour, hues[a]).total_cmp(&miss(colour, hues[b])))
        };
        let matches: Vec<(usize, f32)> =
            colours.iter().map(|&colour| (hue_of(colour).unwrap_or(0), colour.length())).collect();

        let shades = (room / hues.len()).min(*SHADES.end());
        let ramps: Vec<(Ramp, f32)> = (0..hues.len())
            .map(|hue| {
                let members = matches.iter().filter(|&&(matched, _)| matched == hue);
                let brightest = members.map(|&(_, length)| length).fold(1.0, f32::max);
                let top = (hues[hue] * brightest).round().as_u8vec3().to_array();
                (self.ramp(shades, &[[0; 3], top]), brightest)
            })
            .collect();
        let part = |&(hue, length): &(usize, f32)| {
            let (ramp, brightest) = ramps[hue];
            Ramp::new(ramp.first, ramp.shade(length / brightest))
        };
        matches.iter().map(part).collect()
    }

    /// The palette in the DAC's six bits.
    pub fn to_dac(&self) -> [Rgb; 256] {
        self.colours.map(|colour| colour.map(|level| level >> 2))
    }
}

/// How far a colour is from the nearest shade of a hue, which is a unit vector.
fn miss(colour: Vec3, hue: Vec3) -> f32 {
    colour.reject_from_normalized(hue).length()
}

/// From one to `most` hues, each that of the colour which the others serve worst.
fn choose_hues(colours: &[Vec3], weights: &[f32], most: usize) -> Vec<Vec3> {
    /// A miss that the DAC's steps would hide.
    const CLOSE_ENOUGH: f32 = 4.0;
    let mut hues = Vec::new();
    let mut misses = vec![255.0; colours.len()];
    while hues.len() < most {
        let unserved =
            (0..colours.len()).filter(|&it| misses[it] > CLOSE_ENOUGH && weights[it] > 0.0);
        let harm = |index: usize| misses[index] * weights[index];
        let Some(worst) = unserved.max_by(|&a, &b| harm(a).total_cmp(&harm(b))) else { break };
        let hue = colours[worst].normalize();
        misses
            .iter_mut()
            .zip(colours)
            .for_each(|(least, &colour)| *least = least.min(miss(colour, hue)));
        hues.push(hue);
    }
    if hues.is_empty() { vec![Vec3::ONE.normalize()] } else { hues }
}
