//! Objects: a generator, a stack of modifiers and a place.

use glam::{Affine3A, EulerRot, Quat, Vec3};

use super::Key;
use crate::limits;
use crate::schema::{Kind, Quantity, choice, record};

record! {
    /// One thing in the world.
    pub struct Object {
        /// What clones, copies and booleans call it.
        name: String = String::new() => Name,
        /// How its surface is generated.
        shape: Shape = Shape::default() => Choice,
        /// Where it stands.
        transform: Transform = Transform::default() => Inline,
        /// Its material. On a clone or a copy, this replaces the originals' materials.
        material: String = String::new() => OptionalLink(Kind::Material),
        /// Not drawn itself, though its clones and copies are.
        hidden: bool = false => Flag,
        /// Edges that bend by more than this many degrees are shaded as sharp.
        crease: f32 = 50.0 => Number(0.0..=180.0),
        /// Changes to the surface, applied in order.
        modifiers: Vec<Modifier> = Vec::new() => List(limits::STACK),
        /// Where it is at given times.
        keys: Vec<Key> = Vec::new() => List(limits::KEYS),
        /// Whether the keys start again after the last one.
        looped: bool = false => Flag,
    }
}

impl Object {
    /// An unmodified object at the origin.
    pub fn new(name: impl Into<String>, shape: Shape) -> Self {
        Self { name: name.into(), shape, ..Self::default() }
    }

    /// The names of the objects that this one is made from: originals, then boolean operands.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        let operands = self.modifiers.iter().filter_map(Modifier::operand);
        self.shape.originals().iter().map(String::as_str).chain(operands)
    }
}

record! {
    /// Scales, then turns about x, y and z in that order, then moves.
    #[derive(Copy)]
    pub struct Transform {
        /// How far it is moved.
        position: Vec3 = Vec3::ZERO => Vector(Quantity::Length),
        /// Degrees about x, then y, then z.
        rotation: Vec3 = Vec3::ZERO => Vector(Quantity::Angle),
        /// How far it is stretched. A negative factor mirrors.
        scale: Vec3 = Vec3::ONE => Vector(Quantity::Factor),
    }
}

impl Transform {
    /// The rotation as a quaternion.
    pub fn orientation(&self) -> Quat {
        let radians = self.rotation.map(f32::to_radians);
        Quat::from_euler(EulerRot::ZYX, radians.z, radians.y, radians.x)
    }

    /// Sets the rotation from a quaternion.
    pub fn set_orientation(&mut self, orientation: Quat) {
        let (z, y, x) = orientation.to_euler(EulerRot::ZYX);
        self.rotation = Vec3::new(x, y, z).map(f32::to_degrees);
    }

    /// The whole transform as a matrix.
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.orientation(), self.position)
    }
}

choice! {
    /// A generator. The first five fill the unit cube about the origin, with their axis along z.
    pub enum Shape {
        /// A cube.
        Box = "box" {
            /// Squares along each edge.
            detail: u32 = 1 => Count(1..=128),
        },
        /// A ball.
        Sphere = "sphere" {
            /// Faces around the equator.
            segments: u32 = 16 => Count(3..=256),
            /// Faces from pole to pole.
            rings: u32 = 8 => Count(2..=256),
        },
        /// A cylinder, solid or hollow.
        Tube = "tube" {
            /// Faces around it.
            segments: u32 = 16 => Count(3..=256),
            /// Faces along it.
            rings: u32 = 1 => Count(1..=256),
            /// The width of the bore, as a share of the whole.
            hole: f32 = 0.0 => Number(0.0..=0.99),
        },
        /// A cone, pointed or cut off.
        Cone = "cone" {
            /// Faces around it.
            segments: u32 = 16 => Count(3..=256),
            /// Faces along it.
            rings: u32 = 1 => Count(1..=256),
            /// The width of the top, as a share of the base.
            top: f32 = 0.0 => Number(0.0..=1.0),
        },
        /// A flat, open sheet facing up.
        Grid = "grid" {
            /// Squares along x.
            columns: u32 = 8 => Count(1..=512),
            /// Squares along y.
            rows: u32 = 8 => Count(1..=512),
        },
        /// A profile carried along a path without twisting. Two circles give a torus.
        Loft = "loft" {
            /// The cross-section, in x and y.
            profile: Curve = Curve::Circle { radius: 0.15, sides: 8 } => Table,
            /// The line that it follows.
            path: Curve = Curve::default() => Table,
            /// The size of the profile at the far end of an open path.
            taper: f32 = 1.0 => Number(0.01..=100.0),
        },
        /// A profile turned about z, like a vase.
        Lathe = "lathe" {
            /// The outline: x is the radius and y the height. Ends at radius 0 close the surface.
            profile: Curve = Curve::vase() => Table,
            /// Faces around it.
            segments: u32 = 16 => Count(3..=256),
        },
        /// Another object's surface, without its place or its keys.
        Copy = "copy" {
            /// The original.
            of: String = String::new() => Link(Kind::Object),
        },
        /// Several objects, each in its place, merged into one.
        Clone = "clone" {
            /// The originals.
            of: Vec<String> = Vec::new() => Links(Kind::Object),
            /// How many times they are repeated.
            count: u32 = 1 => Count(1..=1024),
            /// What takes each repeat to the next.
            step: Transform = Transform::default() => Table,
        },
    }
}

impl Shape {
    /// Whether it is made from other objects: a copy or a clone.
    pub fn is_derived(&self) -> bool {
        matches!(self, Self::Copy { .. } | Self::Clone { .. })
    }

    /// The names of the objects that a copy or a clone shows.
    pub fn originals(&self) -> &[String] {
        match self {
            Self::Copy { of } => std::slice::from_ref(of),
            Self::Clone { of, .. } => of,
            _ => &[],
        }
    }
}

choice! {
    /// A line for a loft or a lathe.
    pub enum Curve {
        /// A circle about z.
        Circle = "circle" {
            /// Its radius.
            radius: f32 = 0.5 => Number(0.001..=limits::NUMBER),
            /// Straight pieces in it.
            sides: u32 = 16 => Count(3..=256),
        },
        /// A line through given points.
        Points = "points" {
            /// The points, as x and y, or x, y and z.
            points: Vec<Vec3> = vec![Vec3::ZERO, Vec3::Z] => Points,
            /// Whether the last point joins the first.
            closed: bool = false => Flag,
            /// Pieces between two points. More than 1 makes a smooth spline.
            steps: u32 = 1 => Count(1..=64),
        },
        /// A spiral that climbs z.
        Helix = "helix" {
            /// Its radius.
            radius: f32 = 0.5 => Number(0.001..=limits::NUMBER),
            /// How far it climbs in all.
            height: f32 = 1.0 => Number(Quantity::RANGE),
            /// How many times it goes round.
            turns: f32 = 2.0 => Number(0.01..=100.0),
            /// Straight pieces in each turn.
            sides: u32 = 16 => Count(3..=256),
        },
    }
}

impl Curve {
    fn vase() -> Self {
        let outline =
            [(0.0, -0.5), (0.25, -0.5), (0.4, -0.1), (0.15, 0.3), (0.25, 0.5), (0.0, 0.5)];
        let points = outline.map(|(radius, height)| Vec3::new(radius, height, 0.0)).to_vec();
        Self::Points { points, closed: false, steps: 1 }
    }
}

choice! {
    /// A change to an object's surface, made before the object is put in its place.
    pub enum Modifier {
        /// Splits each triangle into four and rounds the surface, keeping every vertex.
        Butterfly = "butterfly" {
            /// How many times.
            levels: u32 = 1 => Count(1..=10),
        },
        /// Splits each triangle into four, keeping the shape.
        Linear = "linear" {
            /// How many times.
            levels: u32 = 1 => Count(1..=10),
        },
        /// Draws each vertex towards its neighbours.
        Blur = "blur" {
            /// How many times.
            passes: u32 = 1 => Count(1..=64),
            /// How far, as a share of the way to their mean.
            amount: f32 = 0.5 => Number(0.0..=1.0),
        },
        /// Transforms each vertex by as much as a texture says: none where black, all where white.
        Map = "map" {
            /// The texture that gives the weights.
            texture: String = String::new() => Link(Kind::Texture),
            /// How the texture is laid on the surface.
            projection: Projection = Projection::Surface => Choice,
            /// The transform at full weight.
            transform: Transform = Transform::default() => Inline,
            /// A move along the vertex's normal, at full weight.
            inflate: f32 = 0.0 => Number(Quantity::RANGE),
        },
        /// Adds another solid.
        Union = "union" {
            /// The other object, where it stands in the world.
            with: String = String::new() => Link(Kind::Object),
        },
        /// Cuts another solid away.
        Difference = "difference" {
            /// The other object, where it stands in the world.
            with: String = String::new() => Link(Kind::Object),
        },
        /// Keeps what is inside another solid too.
        Intersection = "intersection" {
            /// The other object, where it stands in the world.
            with: String = String::new() => Link(Kind::Object),
        },
    }
}

impl Modifier {
    /// The name of a boolean's other object.
    pub fn operand(&self) -> Option<&str> {
        match self {
            Self::Union { with } | Self::Difference { with } | Self::Intersection { with } => {
                Some(with)
            }
            _ => None,
        }
    }
}

choice! {
    /// How a transformation map lies on a surface. The flat ones span the object's bounds.
    #[derive(Copy)]
    pub enum Projection {
        /// As a material's texture would.
        Surface = "surface",
        /// Flat, over x and y.
        Top = "top",
        /// Flat, over x and z.
        Front = "front",
        /// Flat, over y and z.
        Side = "side",
    }
}
