//! What the scene's picture does not show: paths, keys, emitters and captions.

use egui::text::LayoutJob;
use egui::{Align, Color32, FontId, Painter, Pos2, Rect, Stroke, vec2};
use glam::Vec3;
use retrace_inspector::shell::theme;
use retrace_space::{Projected, View};

use super::timeline::diamond;
use crate::{Editor, Group, Selection, Track};

/// How near, in points, a click must be.
const REACH: f32 = 9.0;
/// Straight pieces in a drawn path.
const PIECES: u16 = 240;

/// A point in the viewport that can be clicked.
#[derive(Clone, Copy)]
pub(super) enum Marker {
    Emitter(usize),
    /// The key of a track at a time.
    Key(Track, f32),
}

impl Marker {
    pub fn select(self, editor: &mut Editor) {
        match self {
            Self::Emitter(index) => editor.selection = Selection::one(Group::Emitters, index),
            Self::Key(track, time) => (editor.selection, editor.time) = (track.selection(), time),
        }
    }
}

pub(super) struct Markers<'a> {
    editor: &'a Editor,
    view: View,
    rect: Rect,
}

impl<'a> Markers<'a> {
    /// The markers over a picture that fills `rect`.
    pub fn new(editor: &'a Editor, rect: Rect) -> Self {
        let (camera, lens) = editor.viewpoint();
        let view = View::new(&camera, &lens, rect.width() as usize, rect.height() as usize);
        Self { editor, view, rect }
    }

    /// The marker under the pointer.
    pub fn at(&self, pointer: Pos2) -> Option<Marker> {
        self.all().into_iter().find(|(at, _)| at.distance(pointer) <= REACH).map(|(_, it)| it)
    }

    pub fn paint(&self, painter: &Painter) {
        let (editor, scene) = (self.editor, self.editor.world().scene());
        if editor.through_camera {
            let showing =
                scene.captions.iter().filter(|it| (it.start..it.end).contains(&editor.time));
            for caption in showing {
                // As wide as the player's font: 40 letters to a line.
                let font =
                    FontId::monospace((self.rect.width() / 24.0 * caption.size as f32).min(300.0));
                let job = LayoutJob::simple(
                    caption.text.clone(),
                    font,
                    Color32::WHITE,
                    self.rect.width(),
                );
                let words = painter.layout_job(LayoutJob { halign: Align::Center, ..job });
                let middle = self.rect.lerp_inside(vec2(0.5, caption.level));
                painter.galley(middle - vec2(0.0, words.size().y / 2.0), words, Color32::WHITE);
            }
            return;
        }
        if let Some(track) = self.track() {
            let last = track.times(scene).into_iter().fold(0.0, f32::max);
            let times = (0..=PIECES).map(|piece| last * f32::from(piece) / f32::from(PIECES));
            let path: Vec<Vec3> = times.filter_map(|time| self.position(track, time)).collect();
            path.array_windows().for_each(|&ends| self.line(painter, ends, theme::ACCENT));
            if let (Track::Camera, Some(key)) = (track, scene.camera_at(editor.time)) {
                self.line(painter, [key.position, key.target], theme::BRIGHT);
            }
        }
        for (at, marker) in self.all() {
            match marker {
                Marker::Key(..) => diamond(painter, at, 5.0, theme::ACCENT),
                Marker::Emitter(_) => {
                    painter.circle(
                        at,
                        5.0,
                        theme::BACKDROP.gamma_multiply(0.5),
                        (1.5, theme::BRIGHT),
                    );
                }
            }
        }
    }

    /// The selection's track, if it has keys.
    fn track(&self) -> Option<Track> {
        let (track, scene) = (self.editor.track(), &self.editor.scene);
        let is_selected = matches!(self.editor.selection.last().0, Group::Camera | Group::Objects);
        (is_selected && !track.times(scene).is_empty()).then_some(track)
    }

    fn position(&self, track: Track, time: f32) -> Option<Vec3> {
        let scene = self.editor.world().scene();
        match track {
            Track::Camera => Some(scene.camera_at(time)?.position),
            Track::Object(index) => Some(scene.objects[index].transform_at(time).position),
        }
    }

    fn all(&self) -> Vec<(Pos2, Marker)> {
        let editor = self.editor;
        if editor.through_camera {
            return Vec::new();
        }
        let emitters = 0..editor.world().scene().emitters.len();
        let mut all: Vec<_> =
            emitters.map(|it| (editor.emitter_position(it), Marker::Emitter(it))).collect();
        if let Some(track) = self.track() {
            // Finding a place sorts every key, so a key that gives its own is taken at its word.
            let scene = editor.world().scene();
            let keys: Vec<(f32, Option<Vec3>)> = match track {
                Track::Camera => {
                    scene.camera.iter().map(|it| (it.time, Some(it.position))).collect()
                }
                Track::Object(index) => {
                    scene.objects[index].keys.iter().map(|it| (it.time, it.position)).collect()
                }
            };
            all.extend(keys.into_iter().filter_map(|(time, given)| {
                Some((given.or_else(|| self.position(track, time))?, Marker::Key(track, time)))
            }));
        }
        let seen = |(at, marker): (Vec3, Marker)| {
            Some((self.point(self.view.project(at.as_dvec3())?), marker))
        };
        all.into_iter().filter_map(seen).collect()
    }

    fn line(&self, painter: &Painter, [from, to]: [Vec3; 2], colour: Color32) {
        if let Some(ends) = self.view.project_line(from.as_dvec3(), to.as_dvec3()) {
            let stroke = Stroke::new(1.2, colour.gamma_multiply(0.8));
            painter.line_segment(ends.map(|end| self.point(end)), stroke);
        }
    }

    fn point(&self, Projected { pixel, .. }: Projected) -> Pos2 {
        self.rect.min + vec2(pixel.x as f32, pixel.y as f32)
    }
}
