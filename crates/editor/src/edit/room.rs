//! Finding room for a new object, so that it does not appear inside another.

use glam::{DVec2, DVec3, Vec3Swizzles};
use retrace_space::Bounds;

use super::Editor;

/// The space left between a new object and its neighbour.
const GAP: f64 = 0.5;
/// Anything this many times as wide and as deep as a new object is ground for it, not a neighbour.
const GROUND: f64 = 3.0;

fn is_ground(bounds: &Bounds, under: &Bounds) -> bool {
    (bounds.max - bounds.min).xy().cmpge((under.max - under.min).xy() * GROUND).all()
}

/// From one of a row of such boxes to the next, in whole quarters of a unit.
pub(super) fn pitch(bounds: &Bounds) -> DVec3 {
    ((bounds.max - bounds.min + GAP) * 4.0).round() / 4.0
}

/// A box of one unit.
pub(super) fn unit_box(centre: DVec3) -> Bounds {
    Bounds { min: centre - 0.5, max: centre + 0.5 }
}

impl Editor {
    fn shown_bounds(&self) -> impl Iterator<Item = (usize, Bounds)> {
        self.world
            .shown()
            .filter_map(|object| Some((object, self.world.bounds(object, self.time)?)))
    }

    /// The shortest level move that clears a box of its neighbours; if none near does, one along x.
    pub(super) fn step_clear(&self, bounds: &Bounds, may_stay: bool) -> DVec3 {
        let taken: Vec<Bounds> =
            self.shown_bounds().map(|(_, it)| it).filter(|it| !is_ground(it, bounds)).collect();
        let is_free = |step: &DVec3| {
            let (min, max) = (bounds.min + step + 0.01, bounds.max + step - 0.01);
            !taken.iter().any(|it| (it.min.cmplt(max) & it.max.cmpgt(min)).all())
        };
        let sides = [0.0, 1.0, -1.0, 2.0, -2.0];
        let mut cells: Vec<DVec3> =
            sides.iter().flat_map(|&y| sides.map(|x| DVec3::new(x, y, 0.0))).collect();
        cells.sort_by(|a, b| a.length().total_cmp(&b.length()));
        let mut steps =
            cells.into_iter().skip(usize::from(!may_stay)).map(|cell| cell * pitch(bounds));
        steps.find(is_free).unwrap_or(DVec3::X * pitch(bounds))
    }

    /// Where a new shape of one unit stands on the ground, near what the viewport looks at.
    pub(super) fn free_spot(&self) -> DVec3 {
        let stand = |at: DVec2| at.extend(self.ground_level(at) + 0.5);
        let middle = stand(self.viewpoint().0.interest.xy().round());
        stand((middle + self.step_clear(&unit_box(middle), true)).xy())
    }

    /// The height of the highest ground at a point that is below the eye; with none, the floor's.
    fn ground_level(&self, at: DVec2) -> f64 {
        let (unit, ceiling) = (unit_box(at.extend(0.0)), self.viewpoint().0.location.z);
        let is_under = |it: &Bounds| {
            is_ground(it, &unit) && (it.min.xy().cmple(at) & it.max.xy().cmpge(at)).all()
        };
        let ground = self.shown_bounds().filter(|(_, bounds)| is_under(bounds));
        let mut highest = None;
        for surface in ground.flat_map(|(object, _)| self.world.surfaces(object, self.time)) {
            let corners = |face: &retrace_scene::Face| {
                face.corners.map(|it| surface.positions[it as usize].as_dvec3())
            };
            let levels = surface.faces.iter().filter_map(|face| level_within(corners(face), at));
            highest = levels.filter(|&level| level < ceiling).chain(highest).reduce(f64::max);
        }
        highest.map_or(0.0, |level| (level * 100.0).round() / 100.0)
    }
}

/// The height of a triangle over a point, if it lies over it and faces up.
fn level_within(corners: [DVec3; 3], at: DVec2) -> Option<f64> {
    let [a, b, c] = corners.map(|corner| corner.xy() - at);
    let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let (area, heights) = (weights.element_sum(), DVec3::from(corners.map(|corner| corner.z)));
    (weights.min_element() >= 0.0 && area > 0.0).then(|| weights.dot(heights) / area)
}
