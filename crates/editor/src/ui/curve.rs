//! The points of a loft's or a lathe's curve: a plot to drag them in, and their numbers.

use egui::{Align2, Button, FontId, Pos2, Sense, Shape, Stroke, Ui, vec2};
use glam::Vec3;
use retrace_inspector::shell::theme;
use retrace_scene::limits;
use retrace_scene::schema::Quantity;

use super::form::{few_rows, vector};
use super::gizmo::AXES;
use crate::edit::tidy;

const HEIGHT: f32 = 150.0;

/// What the plot shows. It holds still while a point is dragged.
#[derive(Clone, Copy)]
struct Plot {
    /// The axes that run across and up.
    axes: [usize; 2],
    middle: Vec3,
    /// Points of the window for a unit of the curve.
    zoom: f32,
}

impl Plot {
    /// The plane in which the points spread most, with the origin in view.
    fn fit(points: &[Vec3], room: egui::Vec2) -> Self {
        let (least, most) =
            points.iter().fold((Vec3::ZERO, Vec3::ZERO), |(a, b), &it| (a.min(it), b.max(it)));
        let size = most - least;
        let axes =
            if size.z <= size.x.min(size.y) { [0, 1] } else { [usize::from(size.y > size.x), 2] };
        let zoom = (room.x / size[axes[0]].max(0.5)).min(room.y / size[axes[1]].max(0.5)) * 0.75;
        Self { axes, middle: least.midpoint(most), zoom }
    }

    fn offset(self, point: Vec3) -> egui::Vec2 {
        let point = (point - self.middle) * self.zoom;
        vec2(point[self.axes[0]], -point[self.axes[1]])
    }

    fn drag(self, point: &mut Vec3, offset: egui::Vec2) {
        for (axis, offset) in self.axes.into_iter().zip([offset.x, -offset.y]) {
            let along = self.middle[axis] + offset / self.zoom;
            // A lathe closes only where its outline is exactly on the axis.
            point[axis] =
                if (along * self.zoom).abs() < 4.0 { 0.0 } else { (along * 100.0).round() / 100.0 };
        }
        *point = tidy(*point);
    }
}

pub(super) fn points(ui: &mut Ui, points: &mut Vec<Vec3>) {
    plot(ui, points);
    let (mut added, mut removed, count) = (None, None, points.len());
    few_rows(ui, count, |ui, index| {
        ui.spacing_mut().button_padding.x = 5.0;
        if ui
            .add_enabled(count < limits::POINTS, Button::new("+"))
            .on_hover_text("Adds a point after this one.")
            .clicked()
        {
            added = Some(index);
        }
        if ui
            .add_enabled(count > 2, Button::new("×"))
            .on_hover_text("Deletes this point.")
            .clicked()
        {
            removed = Some(index);
        }
        vector(ui, points[index].as_mut(), Quantity::Length);
    });
    if let Some(index) = added {
        let (here, before) = (points[index], points[index.saturating_sub(1)]);
        let new = points.get(index + 1).map_or(2.0 * here - before, |&next| here.midpoint(next));
        points.insert(index + 1, tidy(new));
    } else if let Some(index) = removed {
        points.remove(index);
    }
}

fn plot(ui: &mut Ui, points: &mut [Vec3]) {
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let (rect, id) = (response.rect, ui.id().with("plot"));
    let held = ui.data(|data| data.get_temp(id)).filter(|_| ui.input(|it| it.pointer.any_down()));
    let plot = held.unwrap_or_else(|| Plot::fit(points, rect.size()));
    ui.data_mut(|data| data.insert_temp(id, plot));
    let place = |point: Vec3| rect.center() + plot.offset(point);

    painter.rect_filled(rect, 5, theme::BACKDROP);
    let (origin, [across, up]) = (place(Vec3::ZERO), plot.axes);
    painter.hline(rect.x_range(), origin.y, (1.0, AXES[across].gamma_multiply(0.4)));
    painter.vline(origin.x, rect.y_range(), (1.0, AXES[up].gamma_multiply(0.4)));
    let ends = [
        (across, Pos2::new(rect.right() - 8.0, origin.y - 8.0)),
        (up, Pos2::new(origin.x - 8.0, rect.top() + 9.0)),
    ];
    for (axis, at) in ends {
        painter.text(
            at,
            Align2::CENTER_CENTER,
            ["x", "y", "z"][axis],
            FontId::proportional(12.0),
            AXES[axis],
        );
    }
    painter.add(Shape::line(
        points.iter().map(|&it| place(it)).collect(),
        Stroke::new(1.5, theme::TEXT),
    ));
    for (index, point) in points.iter_mut().enumerate() {
        let grip = egui::Rect::from_center_size(place(*point), vec2(14.0, 14.0)).intersect(rect);
        let grip = ui.interact(grip, id.with(index), Sense::DRAG);
        if let Some(pointer) =
            grip.interact_pointer_pos().filter(|_| grip.drag_delta() != egui::Vec2::ZERO)
        {
            plot.drag(point, pointer - rect.center());
        }
        let radius = if grip.hovered() || grip.dragged() { 5.5 } else { 3.5 };
        painter.circle_filled(place(*point), radius, theme::ACCENT);
    }
}
