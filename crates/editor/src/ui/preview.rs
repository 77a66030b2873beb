//! Small pictures: shapes, textures, materials and the palette.

use egui::{
    Align2, Color32, ColorImage, Context, FontId, Rect, Response, Sense, TextureHandle,
    TextureOptions, Ui, pos2, vec2,
};
use glam::{DVec3, Vec2};
use retrace_inspector::shell::theme;
use retrace_scene::model::{Colour, Object, Shape};
use retrace_scene::{Image, Scene, Stage, World};
use retrace_space::{Camera, Lens};

/// The side of an icon in points. It is drawn with twice as many pixels.
const ICON: f32 = 32.0;

pub(super) fn colour32(Colour([red, green, blue]): Colour) -> Color32 {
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

/// The picture of the texture or material that is on show.
#[derive(Default)]
pub(super) struct Swatches {
    shown: Option<((u64, Option<usize>, Vec<Colour>), TextureHandle)>,
}

impl Swatches {
    /// A texture in a gradient's colours, `height` high and repeating across the panel.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        editor: &crate::Editor,
        texture: Option<usize>,
        stops: &[Colour],
        tile: Vec2,
    ) {
        let subject = (editor.revision(), texture, stops.to_vec());
        self.shown.take_if(|(shown, _)| *shown != subject);
        let (_, picture) = self.shown.get_or_insert_with(|| {
            let tint = |value: f32| {
                colour32(Colour((Colour::blend(stops, value) * 255.0).round().as_u8vec3().into()))
            };
            let image = match texture.and_then(|texture| editor.world().image(texture)) {
                Some(image) => {
                    ColorImage::new([Image::SIDE; 2], image.values().map(tint).collect())
                }
                None => ColorImage::filled([1, 1], tint(1.0)),
            };
            (subject, ui.ctx().load_texture("swatch", image, TextureOptions::LINEAR_REPEAT))
        });
        let size = vec2(ui.available_width(), if texture.is_some() { 128.0 } else { 36.0 });
        let uv = Rect::from_min_max(pos2(0.0, 1.0 - tile.y), pos2(tile.x * size.x / size.y, 1.0));
        ui.add(egui::Image::new((picture.id(), size)).uv(uv).corner_radius(5));
    }
}

/// The 256 colours, 32 to a row.
pub(super) fn palette(ui: &mut Ui, world: &World) {
    let cell = (ui.available_width() / 32.0).floor();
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
