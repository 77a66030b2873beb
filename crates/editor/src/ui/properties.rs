//! The panel of whatever is selected.

use egui::{Frame, RichText, ScrollArea, TextEdit, Ui, vec2};
use glam::Vec2;
use retrace_inspector::shell::{theme, widgets};
use retrace_scene::limits;
use retrace_scene::model::Modifier;
use retrace_scene::schema::{Field, Kind, Record};

use super::bars::counted;
use super::commands::{KEY_CAMERA, KEY_OBJECT};
use super::form::{Form, Wish, card};
use super::{Window, preview};
use crate::{Group, Selection, Track};

/// The fields of a record that have these keys, in the record's order.
fn only<'a>(record: &'a mut dyn Record, keys: &[&str]) -> Vec<Field<'a>> {
    record.fields().into_iter().filter(|field| keys.contains(&field.key)).collect()
}

/// A key's fields, but for its time: that is set by dragging it along the timeline.
fn timeless(key: &mut dyn Record) -> Vec<Field<'_>> {
    key.fields().into_iter().filter(|field| field.key != "time").collect()
}

impl Window {
    pub(super) fn properties(&mut self, ui: &mut Ui) {
        let (group, index) = self.editor.selection.last();
        let mut wish = None;
        ScrollArea::vertical().id_salt(group).auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(vec2(12.0, 10.0)).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
                ui.spacing_mut().button_padding.y = 2.0;
                ui.push_id((group, index), |ui| {
                    self.title(ui, group, index);
                    self.contents(ui, group, index, &mut wish);
                });
            });
        });
        let editor = &mut self.editor;
        match wish {
            Some(Wish::Create(kind)) => {
                let (selection, outcome) = (editor.selection.clone(), editor.add(kind.into()));
                editor.report(outcome);
                // A material is edited in its object's own panel.
                if kind == Kind::Material {
                    editor.selection = selection;
                }
            }
            Some(Wish::Open(kind, name)) => {
                if let Some(index) = editor.find(kind, &name) {
                    editor.selection = Selection::one(kind.into(), index);
                }
            }
            None => {}
        }
        editor.rebuild();
    }

    /// The name, which is changed when the user leaves its field.
    fn title(&mut self, ui: &mut Ui, group: Group, index: usize) {
        let editor = &mut self.editor;
        let Some(kind) = group.kind() else {
            let title = if group == Group::Captions {
                "caption".to_owned()
            } else {
                group.label(&editor.scene, index)
            };
            ui.label(RichText::new(title).heading().color(theme::BRIGHT));
            return;
        };
        let id = ui.id().with("name");
        let typed: Option<String> = ui.data_mut(|data| data.remove_temp(id));
        let mut name = typed.clone().unwrap_or_else(|| editor.scene.names(kind)[index].to_owned());
        let field = TextEdit::singleline(&mut name)
            .id(id)
            .font(egui::TextStyle::Heading)
            .hint_text("no name");
        let field = ui.add(field.desired_width(f32::INFINITY)).on_hover_text("Click to rename.");
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, name));
        } else if typed.is_some() && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            editor.perform(|editor| editor.rename(kind, index, &name));
        }
    }

    /// Lays out part of the panel, with the scene to change and a form that knows its names.
    fn form(
        &mut self,
        wish: &mut Option<Wish>,
        show: impl FnOnce(&mut Form<'_>, &mut retrace_scene::Scene),
    ) {
        let (scene, world) = self.editor.split();
        let mut form = Form::new(world.scene());
        show(&mut form, scene);
        *wish = form.wish.or(wish.take());
    }

    fn contents(&mut self, ui: &mut Ui, group: Group, index: usize, wish: &mut Option<Wish>) {
        match group {
            Group::Scene => {
                self.form(wish, |form, scene| {
                    form.fields(ui, only(scene, &["title", "duration", "fade"]));
                    widgets::section(ui, "Sky and light");
                    form.fields(ui, scene.environment.fields());
                });
                widgets::section(ui, "Palette");
                preview::palette(ui, self.editor.world());
            }
            Group::Camera => {
                ui.weak(
                    "Move the playhead, find a view, and key the camera. It flies from key to key.",
                );
                self.key(ui, Track::Camera, wish);
            }
            Group::Objects => self.object(ui, index, wish),
            Group::Materials => self.material(ui, index, wish),
            Group::Textures => {
                self.swatch.show(ui, &self.editor, index, &preview::GREYS, Vec2::ONE);
                self.form(wish, |form, scene| form.fields(ui, scene.textures[index].fields()));
            }
            Group::Emitters => {
                self.form(wish, |form, scene| form.fields(ui, scene.emitters[index].fields()))
            }
            Group::Captions => {
                ui.weak("Captions show in the camera view and on the VGA.");
                self.form(wish, |form, scene| form.fields(ui, scene.captions[index].fields()));
            }
        }
    }

    fn material(&mut self, ui: &mut Ui, index: usize, wish: &mut Option<Wish>) {
        let material = &self.editor.scene.materials[index];
        let was_plain = material.texture.is_empty();
        let texture = self.editor.find(Kind::Texture, &material.texture);
        if let Some(texture) = texture {
            self.swatch.show(ui, &self.editor, texture, &material.colour, material.tile);
        }
        self.form(wish, |form, scene| form.fields(ui, scene.materials[index].fields()));
        if was_plain && !self.editor.scene.materials[index].texture.is_empty() {
            self.editor.spread_colour(index);
        }
    }

    fn object(&mut self, ui: &mut Ui, index: usize, wish: &mut Option<Wish>) {
        let triangles = counted(self.editor.world().triangles_in(index), "triangle");
        let others = self.editor.selection.objects().len() - 1;
        let others = if others > 0 {
            format!("  ·  {} selected", counted(others, "other"))
        } else {
            String::new()
        };
        ui.label(RichText::new(format!("{triangles}{others}")).small().weak());

        widgets::section(ui, "Place");
        let now = self.editor.scene.objects[index].transform_at(self.editor.time);
        let mut place = now;
        self.form(wish, |form, _| form.fields(ui, place.fields()));
        if place != now {
            let outcome = self.editor.place(&[(index, place)]);
            self.editor.report(outcome);
        }

        widgets::section(ui, "Generator");
        self.form(wish, |form, scene| {
            let object = &mut scene.objects[index];
            form.fields(ui, only(object, &["shape", "hidden"]));
            widgets::section(ui, "Modifiers");
            ui.push_id("modifiers", |ui| form.cards(ui, &mut object.modifiers));
        });
        self.add_modifier(ui, index);

        widgets::section(ui, "Surface");
        self.form(wish, |form, scene| {
            form.fields(ui, only(&mut scene.objects[index], &["material", "crease"]))
        });
        if let Some(material) =
            self.editor.find(Kind::Material, &self.editor.scene.objects[index].material)
        {
            card().show(ui, |ui| self.material(ui, material, wish));
        }
        self.key(ui, Track::Object(index), wish);
    }

    fn add_modifier(&mut self, ui: &mut Ui, index: usize) {
        let mut chosen = None;
        ui.add_enabled_ui(self.editor.scene.objects[index].modifiers.len() < limits::STACK, |ui| {
            ui.menu_button("+ Add modifier", |ui| {
                for (name, about) in Modifier::NAMES.iter().zip(Modifier::ABOUT) {
                    if ui.button(*name).on_hover_text(*about).clicked() {
                        chosen = Modifier::named(name);
                    }
                }
            });
        });
        if let Some(modifier) = chosen {
            self.editor.perform(|editor| editor.add_modifier(index, modifier));
        }
    }

    /// The track's key under the playhead.
    fn key(&mut self, ui: &mut Ui, track: Track, wish: &mut Option<Wish>) {
        let (time, count) = (self.editor.time, track.times(&self.editor.scene).len());
        widgets::section(ui, &counted(count, "key"));
        if let (Track::Object(index), 1..) = (track, count) {
            self.form(wish, |form, scene| {
                form.fields(ui, only(&mut scene.objects[index], &["looped"]))
            });
        }
        let Some(key) = track.key_at(&self.editor.scene, time) else {
            let command = if track == Track::Camera { KEY_CAMERA } else { KEY_OBJECT };
            self.button_as(ui, command, egui::Button::new(format!("+ Add a key at {time:.2} s")));
            return;
        };
        card().show(ui, |ui| {
            ui.label(RichText::new(format!("The key at {time:.2} s")).color(theme::ACCENT));
            self.form(wish, |form, scene| match track {
                Track::Camera => form.fields(ui, timeless(&mut scene.camera[key])),
                Track::Object(index) => {
                    form.fields(ui, timeless(&mut scene.objects[index].keys[key]))
                }
            });
        });
    }
}
