//! Small pictures: shapes, textures, materials and the palette.

use egui::{
    Align2, Color32, ColorImage, Context, FontId, Mesh, Painter, Rect, Response, Sense,
    TextureHandle, TextureOptions, Ui, pos2, vec2,
};
use glam::{DVec3, Vec2};
use retrace_inspector::shell::theme;
use retrace_scene::model::{Colour, Object, Shape};
use retrace_scene::{Image, Scene, Stage, World};
use retrace_space::{Camera, Lens};

use crate::Editor;

/// The side of an icon in points. It is drawn with twice as many pixels.
const ICON: f32 = 32.0;

/// The colours of a texture that is shown by itself.
pub(super) const GREYS: [Colour; 2] = [Colour::hex(0), Colour::hex(0xFFFFFF)];

fn colour32(Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

fn palette_colour(entry: [u8; 3]) -> Color32 {
    let [red, green, blue, _] = retrace_vga::colour(entry).to_ne_bytes();
    Color32::from_rgb(red, green, blue)
}

/// Each generator's name and picture, drawn by the scene's own renderer.
pub(super) fn shape_icons(context: &Context) -> Vec<(&'static str, TextureHandle)> {
    let side = 2 * ICON as usize;
    let (mut world, mut stage, mut scene) =
        (World::default(), Stage::new(side, side), Scene::default());
    scene.environment.shadows = false;
    scene.environment.sunlight = Colour::hex(0xFFFFFF);
    let lens = Lens { field_of_view: 0.3, ..Lens::default() };
    let camera = Camera::new(DVec3::new(2.3, -3.9, 2.6), DVec3::ZERO);
    let icon = |&name: &&'static str| {
        let shape = Shape::named(name).filter(|shape| !shape.is_derived())?;
        scene.objects = vec![Object::new(name, shape)];
        world.update(&scene);
        stage.draw(&world, &camera, &lens, 0.0);
        let pixel = |(at, &index): (usize, &u8)| match stage.object_at(at % side, at / side) {
            Some(_) => palette_colour(world.palette()[usize::from(index)]),
            None => Color32::TRANSPARENT,
        };
        let image =
            ColorImage::new([side; 2], stage.pixels().iter().enumerate().map(pixel).collect());
        Some((name, context.load_texture(name, image, TextureOptions::LINEAR)))
    };
    Shape::NAMES.iter().filter_map(icon).collect()
}

/// A picture over a name.
pub(super) fn icon_button(ui: &mut Ui, name: &str, icon: &TextureHandle) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(46.0, ICON + 18.0), Sense::click());
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 5, theme::LINE);
    }
    let picture =
        Align2::CENTER_TOP.anchor_size(rect.center_top() + vec2(0.0, 2.0), vec2(ICON, ICON));
    egui::Image::new(icon).paint_at(ui, picture);
    let font = FontId::proportional(12.0);
    ui.painter().text(
        rect.center_bottom() - vec2(0.0, 1.0),
        Align2::CENTER_BOTTOM,
        name,
        font,
        theme::TEXT,
    );
    response
}

fn tint(stops: &[Colour], value: f32) -> Color32 {
    colour32(Colour((Colour::blend(stops, value) * 255.0).round().as_u8vec3().into()))
}

/// A sample of a texture in a gradient's colours, or with no texture, of the gradient.
pub(super) fn chip(painter: &Painter, rect: Rect, image: Option<&Image>, stops: &[Colour]) {
    let (side, mut mesh) = (rect.width() as u8, Mesh::default());
    for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (f32::from(x), f32::from(y)))) {
        let uv = Vec2::new(x, -y) / f32::from(side);
        let value = image.map_or(uv.x, |image| image.sample(uv / 2.0));
        mesh.add_colored_rect(
            Rect::from_min_size(rect.min + vec2(x, y), vec2(1.0, 1.0)),
            tint(stops, value),
        );
    }
    painter.add(mesh);
}

/// The picture of the texture or material that is on show.
#[derive(Default)]
pub(super) struct Swatch(Option<(Subject, TextureHandle)>);

/// The editor's revision, a texture and its colours.
type Subject = (u64, usize, Vec<Colour>);

impl Swatch {
    /// A texture in a gradient's colours, `tile` times in each square across the panel.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        editor: &Editor,
        texture: usize,
        stops: &[Colour],
        tile: Vec2,
    ) {
        let Some(image) = editor.world().image(texture) else { return };
        let subject = (editor.revision(), texture, stops.to_vec());
        self.0.take_if(|(shown, _)| *shown != subject);
        let (_, picture) = self.0.get_or_insert_with(|| {
            let pixels = image.values().map(|value| tint(stops, value)).collect();
            let image = ColorImage::new([Image::SIDE; 2], pixels);
            (subject, ui.ctx().load_texture("swatch", image, TextureOptions::LINEAR_REPEAT))
        });
        let size = vec2(ui.available_width(), Image::SIDE as f32);
        let uv = Rect::from_min_max(pos2(0.0, 1.0 - tile.y), pos2(tile.x * size.x / size.y, 1.0));
        ui.add(egui::Image::new((picture.id(), size)).uv(uv).corner_radius(5));
    }
}

/// The 256 colours, 32 to a row.
pub(super) fn palette(ui: &mut Ui, world: &World) {
    let cell = ui.available_width() / 32.0;
    let (rect, response) = ui.allocate_exact_size(vec2(32.0, 8.0) * cell, Sense::hover());
    for (index, &entry) in (0..=u8::MAX).zip(world.palette()) {
        let corner = rect.min + vec2(f32::from(index % 32), f32::from(index / 32)) * cell;
        ui.painter().rect_filled(
            Rect::from_min_size(corner, vec2(cell, cell)),
            0,
            palette_colour(entry),
        );
    }
    response
        .on_hover_text("The VGA's 256 colours, chosen for this scene's sky, light and materials.");
}
