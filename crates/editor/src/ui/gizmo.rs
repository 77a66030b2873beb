//! The move, turn and scale gizmo. Its library has its own `glam`, so numbers cross as arrays.

use egui::epaint::Vertex;
use egui::{Color32, Mesh, Painter, Rect, Response, Rgba, Vec2};
use glam::{DMat3, DMat4, DQuat, DVec3};
use retrace_inspector::shell::theme;
use transform_gizmo_egui::math::{self, Transform};
use transform_gizmo_egui::{
    GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoVisuals,
};

use crate::{Editor, Handle, Motion};

/// The colours of x, y and z, here and in the forms.
pub(super) const AXES: [Color32; 3] = [
    Color32::from_rgb(0xFF, 0x45, 0x55),
    Color32::from_rgb(0x50, 0xE0, 0x60),
    Color32::from_rgb(0x38, 0x90, 0xFF),
];

/// What dragging the gizmo does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Move,
    Turn,
    Scale,
}

#[derive(Default)]
pub(super) struct Gizmo {
    pub tool: Tool,
    /// Whether it follows the selection's axes.
    pub local: bool,
    inner: transform_gizmo_egui::Gizmo,
    /// During a drag: the handle that it began with, and where that is now.
    held: Option<(Handle, Transform)>,
}

impl Gizmo {
    /// Follows the pointer over a picture that fills `rect`. Returns true while it is held.
    pub fn update(&mut self, editor: &mut Editor, response: &Response, rect: Rect) -> bool {
        let (pointer, snapping) =
            response.ctx.input(|it| (it.pointer.clone(), it.modifiers.command));
        let dragging = pointer.primary_down() || pointer.primary_released();
        self.held = self.held.filter(|_| dragging && !pointer.primary_pressed());
        let Some((handle, now)) = self.held.or_else(|| editor.handle().map(|it| (it, at_rest(it))))
        else {
            self.inner = transform_gizmo_egui::Gizmo::default();
            return false;
        };
        let tool = if editor.selection.objects().is_empty() { Tool::Move } else { self.tool };
        let pixels_per_point = response.ctx.pixels_per_point();
        self.inner.update_config(GizmoConfig {
            snapping,
            pixels_per_point,
            ..self.config(editor, tool, rect)
        });

        // On a slow frame the pointer has already left the place where it was pressed.
        let pressed_at = pointer.press_origin().filter(|_| pointer.primary_pressed());
        let interaction = GizmoInteraction {
            cursor_pos: pressed_at.or(pointer.latest_pos()).unwrap_or_default().into(),
            hovered: response.hovered(),
            drag_started: pointer.primary_pressed(),
            dragging,
        };
        if let Some((_, moved)) = self.inner.update(interaction, &[now]) {
            self.held = Some((handle, moved[0]));
            if response.dragged() || response.drag_stopped() {
                let outcome =
                    motion(tool, handle, moved[0]).map_or(Ok(()), |it| editor.drag(handle, it));
                editor.report(outcome);
            }
        }
        if pointer.primary_released() {
            response.ctx.request_repaint();
        }
        self.held.is_some()
    }

    fn config(&self, editor: &Editor, tool: Tool, viewport: Rect) -> GizmoConfig {
        let (camera, lens) = editor.viewpoint();
        let (axes, aspect) = (camera.axes(), f64::from(viewport.aspect_ratio()));
        // OpenGL's eye has y up and looks down -z.
        let turn = DMat3::from_cols(axes.x_axis, axes.z_axis, -axes.y_axis).transpose();
        let view = DMat4::from_mat3(turn) * DMat4::from_translation(-camera.location);
        let projection =
            math::DMat4::perspective_rh_gl(lens.field_of_view, aspect, lens.near, lens.near * 1e6);
        let is_local = self.local || tool == Tool::Scale;
        let [x_color, y_color, z_color] = AXES;
        GizmoConfig {
            view_matrix: math::DMat4::from_cols_array(&view.to_cols_array()).into(),
            projection_matrix: projection.into(),
            viewport,
            modes: match tool {
                Tool::Move => GizmoMode::all_translate(),
                Tool::Turn => GizmoMode::all_rotate(),
                // Objects that are turned differently cannot be stretched along one axis.
                Tool::Scale if editor.selection.objects().len() > 1 => {
                    GizmoMode::ScaleUniform.into()
                }
                Tool::Scale => {
                    GizmoMode::ScaleX
                        | GizmoMode::ScaleY
                        | GizmoMode::ScaleZ
                        | GizmoMode::ScaleUniform
                }
            },
            orientation: if is_local { GizmoOrientation::Local } else { GizmoOrientation::Global },
            snap_angle: 15_f32.to_radians(),
            snap_distance: 0.25,
            snap_scale: 0.25,
            visuals: GizmoVisuals {
                x_color,
                y_color,
                z_color,
                inactive_alpha: 1.0,
                highlight_color: Some(theme::BRIGHT),
                stroke_width: 3.0,
                gizmo_size: (viewport.height() / 4.0).clamp(56.0, 90.0),
                ..GizmoVisuals::default()
            },
            ..GizmoConfig::default()
        }
    }

    pub fn paint(&self, painter: &Painter) {
        let shape = self.inner.draw();
        let vertex = |(at, [r, g, b, a]): ([f32; 2], [f32; 4])| Vertex {
            pos: at.into(),
            uv: egui::epaint::WHITE_UV,
            color: Rgba::from_rgba_premultiplied(r, g, b, a).into(),
        };
        let vertices = shape.vertices.into_iter().zip(shape.colors).map(vertex).collect();
        let mesh = Mesh { indices: shape.indices, vertices, ..Mesh::default() };
        // A dark rim sets it off from a scene of any colour.
        for offset in [Vec2::LEFT, Vec2::RIGHT, Vec2::UP, Vec2::DOWN] {
            let mut rim = mesh.clone();
            rim.translate(offset);
            rim.vertices
                .iter_mut()
                .for_each(|it| it.color = Color32::from_black_alpha(it.color.a() / 2));
            painter.add(rim);
        }
        painter.add(mesh);
    }
}

fn at_rest(handle: Handle) -> Transform {
    let (axes, pivot) = (handle.axes.as_dquat().to_array(), handle.pivot.as_dvec3().to_array());
    Transform::from_scale_rotation_translation([1.0; 3], axes, pivot)
}

/// What has been done to the handle, unless the pointer's ray ran parallel to what it holds.
fn motion(tool: Tool, handle: Handle, now: Transform) -> Option<Motion> {
    let [pivot, factors] =
        [now.translation, now.scale].map(|it| DVec3::from_array(it.into()).as_vec3());
    let axes = DQuat::from_array(now.rotation.into()).as_quat();
    (pivot.is_finite() && factors.is_finite() && axes.is_finite()).then(|| match tool {
        Tool::Move => Motion::Move(pivot - handle.pivot),
        Tool::Turn => Motion::Turn(axes * handle.axes.inverse()),
        Tool::Scale => Motion::Scale(factors),
    })
}
