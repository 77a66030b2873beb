//! What changes with time: keys, particles and captions.

use glam::Vec3;

use super::Colour;
use crate::limits;
use crate::schema::{Kind, Quantity, choice, record};

choice! {
    /// How a value travels from one key to the next.
    #[derive(Copy)]
    pub enum Ease {
        /// On a spline through the keys on either side.
        Smooth = "smooth",
        /// In a straight line, at a steady speed.
        Linear = "linear",
        /// In a straight line, starting and ending at rest.
        Gentle = "gentle",
        /// Not at all until the next key, and then at once: a cut.
        Hold = "hold",
    }
}

record! {
    /// An object's place at one time. Each channel moves between the keys that give it.
    #[derive(Copy)]
    pub struct Key {
        /// Seconds from the start.
        time: f32 = 0.0 => Number(0.0..=limits::SECONDS),
        /// Where it is.
        position: Option<Vec3> = None => Channel(Quantity::Length),
        /// Degrees about x, then y, then z. From 0 to 720 is two full turns.
        rotation: Option<Vec3> = None => Channel(Quantity::Angle),
        /// How far it is stretched.
        scale: Option<Vec3> = None => Channel(Quantity::Factor),
        /// How it travels to the next key.
        ease: Ease = Ease::Smooth => Choice,
    }
}

record! {
    /// The camera at one time.
    #[derive(Copy)]
    pub struct CameraKey {
        /// Seconds from the start.
        time: f32 = 0.0 => Number(0.0..=limits::SECONDS),
        /// Where it is.
        position: Vec3 = Vec3::new(0.0, -5.0, 2.0) => Vector(Quantity::Length),
        /// The point that it looks at.
        target: Vec3 = Vec3::ZERO => Vector(Quantity::Length),
        /// Degrees from the top of the picture to the bottom.
        fov: f32 = 50.0 => Number(1.0..=150.0),
        /// Degrees that it leans to the right.
        roll: f32 = 0.0 => Number(Quantity::RANGE),
        /// How it travels to the next key.
        ease: Ease = Ease::Smooth => Choice,
    }
}

record! {
    /// A source of particles.
    pub struct Emitter {
        /// An object that carries it. The position, area and velocity are then that object's own.
        parent: String = String::new() => OptionalLink(Kind::Object),
        /// Where particles are born.
        position: Vec3 = Vec3::ZERO => Vector(Quantity::Length),
        /// The size of the box about that point in which they are born.
        area: Vec3 = Vec3::ZERO => Vector(Quantity::Length),
        /// How far they go in a second.
        velocity: Vec3 = Vec3::Z => Vector(Quantity::Length),
        /// The most speed that is added in a random direction.
        scatter: f32 = 0.5 => Number(0.0..=limits::NUMBER),
        /// What is added to their velocity each second.
        gravity: Vec3 = Vec3::ZERO => Vector(Quantity::Length),
        /// How many are alive at once.
        count: u32 = 100 => Count(1..=4096),
        /// How many seconds each lives.
        life: f32 = 2.0 => Number(0.01..=limits::SECONDS),
        /// Their width at birth.
        size: f32 = 0.1 => Number(0.0..=limits::NUMBER),
        /// Their width at death, as a multiple of that.
        growth: f32 = 1.0 => Number(0.0..=100.0),
        /// Their colour, or its gradient from birth to death.
        colour: Vec<Colour> = vec![Colour::hex(0xFFE080), Colour::hex(0xC03010)] => Gradient,
        /// Whether they cover what is behind them, like smoke, instead of adding light.
        smoke: bool = false => Flag,
        /// Whether they are all born together, like a firework, instead of in a stream.
        burst: bool = false => Flag,
        /// When the first is born. A stream that starts at 0 is already in full flow.
        start: f32 = 0.0 => Number(0.0..=limits::SECONDS),
        /// When births stop.
        end: f32 = limits::SECONDS => Number(0.0..=limits::SECONDS),
    }
}

record! {
    /// Words that the player shows over the picture, centred.
    pub struct Caption {
        /// The words; there may be several lines.
        text: String = String::new() => Text,
        /// When they appear.
        start: f32 = 0.0 => Number(0.0..=limits::SECONDS),
        /// When they are gone.
        end: f32 = limits::SECONDS => Number(0.0..=limits::SECONDS),
        /// Where their middle is, from 0 at the top of the picture to 1 at the bottom.
        level: f32 = 0.9 => Number(0.0..=1.0),
        /// How many times the font is enlarged.
        size: u32 = 1 => Count(1..=8),
    }
}
