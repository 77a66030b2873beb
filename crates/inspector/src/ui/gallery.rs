//! The demos, as cards. The chosen one plays; the others show a still.

use std::time::{Duration, Instant};

use egui::{Align, Button, CentralPanel, ColorImage, Context, Key, Layout, Rect, RichText, Sense};
use egui::{TextureHandle, Ui, UiBuilder, Vec2, pos2, vec2};
use retrace_machine::Session;
use retrace_vga::Frame;

use super::Intent;
use super::caption::key_list;
use super::controls::explained;
use crate::shell::{Pictures, Player, theme, widgets};
use crate::{Catalogue, Demo, Inspector, Purpose, WindowCommand};

const LEAST_CARD_WIDTH: f32 = 236.0;
const WIDEST_PAGE: f32 = 1500.0;
const GAP: f32 = 16.0;
/// The height of a card below its picture.
const WORDS_HEIGHT: f32 = 104.0;
/// The frame that is a demo's still: late enough for a fade or a maze to have got going.
const STILL_FRAME: u64 = 140;
/// Time spent on stills before the window is drawn again.
const STILLS_TURN: Duration = Duration::from_millis(25);

#[derive(Default)]
pub struct Gallery {
    chosen: usize,
    /// The demo that is playing, unless it would not start.
    playing: Option<(usize, Option<Player>)>,
    /// A still of each demo so far, and the run that will give the next.
    stills: Vec<Option<TextureHandle>>,
    posing: Option<Session>,
}

impl Gallery {
    pub fn show(
        &mut self,
        context: &Context,
        inspector: &Inspector,
        pictures: &mut Pictures,
        intents: &mut Vec<Intent>,
    ) {
        let catalogue = inspector.catalogue();
        self.take_stills(context, catalogue);
        CentralPanel::default().frame(egui::Frame::new().fill(theme::BACKDROP)).show(
            context,
            |ui| {
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    let margin = ((ui.available_width() - WIDEST_PAGE) / 2.0).max(28.0);
                    let page = ui.available_rect_before_wrap().shrink2(vec2(margin, 24.0));
                    ui.scope_builder(UiBuilder::new().max_rect(page), |ui| {
                        masthead(ui, inspector, intents);
                        self.cards(ui, catalogue, pictures, intents);
                    });
                    ui.add_space(24.0);
                });
            },
        );
    }

    fn cards(
        &mut self,
        ui: &mut Ui,
        catalogue: &Catalogue,
        pictures: &mut Pictures,
        intents: &mut Vec<Intent>,
    ) {
        let columns = (((ui.available_width() + GAP) / (LEAST_CARD_WIDTH + GAP)) as usize).max(1);
        let width = ((ui.available_width() + GAP) / columns as f32 - GAP).floor();
        let numbered: Vec<(usize, &Demo)> = catalogue.demos.iter().enumerate().collect();
        let groups = || numbered.chunk_by(|one, next| one.1.group == next.1.group);
        let rows: Vec<usize> =
            groups().flat_map(|group| group.chunks(columns)).map(|row| row[0].0).collect();
        let has_moved = self.steer(ui, &rows, numbered.len());
        if let Some(demo) = catalogue
            .demos
            .get(self.chosen)
            .filter(|_| ui.input(|input| input.key_pressed(Key::Enter)))
        {
            intents.push(Intent::Open(demo.origin(0).into()));
        }
        for group in groups() {
            ui.add_space(10.0);
            widgets::section(ui, group[0].1.group);
            for row in group.chunks(columns) {
                let size = vec2(width, (width * 0.75).round() + WORDS_HEIGHT);
                let corner =
                    ui.allocate_space(vec2(ui.available_width(), size.y + GAP - 6.0)).1.min;
                for (column, &(number, demo)) in row.iter().enumerate() {
                    let rect = Rect::from_min_size(
                        corner + vec2((width + GAP) * column as f32, 0.0),
                        size,
                    );
                    if has_moved && number == self.chosen {
                        ui.scroll_to_rect(rect.expand(40.0), None);
                    }
                    if ui.is_rect_visible(rect) && self.card(ui, rect, number, catalogue, pictures)
                    {
                        intents.push(Intent::Open(demo.origin(0).into()));
                    }
                }
            }
        }
    }

    /// Follows the arrow keys. `rows` holds the first demo of each row.
    fn steer(&mut self, ui: &Ui, rows: &[usize], count: usize) -> bool {
        let row = rows.partition_point(|&first| first <= self.chosen).saturating_sub(1);
        let in_row = |other: usize| {
            let (&first, &end) = (rows.get(other)?, rows.get(other + 1).unwrap_or(&count));
            Some((first + self.chosen - rows[row]).min(end - 1))
        };
        let moves = [
            (Key::ArrowLeft, self.chosen.checked_sub(1)),
            (Key::ArrowRight, Some(self.chosen + 1).filter(|&next| next < count)),
            (Key::ArrowUp, row.checked_sub(1).and_then(in_row)),
            (Key::ArrowDown, in_row(row + 1)),
        ];
        let pressed = moves.into_iter().find(|&(key, _)| ui.input(|input| input.key_pressed(key)));
        pressed.and_then(|(_, to)| to).map(|to| self.chosen = to).is_some()
    }

    /// Returns whether it was clicked.
    fn card(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        number: usize,
        catalogue: &Catalogue,
        pictures: &mut Pictures,
    ) -> bool {
        let demo = &catalogue.demos[number];
        let response = ui.interact(rect, ui.id().with(number), Sense::CLICK);
        if response.contains_pointer() && ui.input(|input| input.pointer.delta() != Vec2::ZERO) {
            self.chosen = number;
        }
        let edge = if number == self.chosen { theme::ACCENT } else { theme::RAISED };
        ui.painter().rect(rect, 8, theme::PANEL, (1.0, edge), egui::StrokeKind::Outside);

        let picture =
            Rect::from_min_size(rect.min + vec2(8.0, 8.0), vec2(1.0, 0.75) * (rect.width() - 16.0));
        match self.stills.get(number) {
            _ if number == self.chosen => self.play(
                &mut ui.new_child(UiBuilder::new().max_rect(picture)),
                catalogue,
                pictures,
            ),
            Some(Some(still)) => {
                egui::Image::new(still).paint_at(ui, crate::shell::four_by_three(picture))
            }
            _ => _ = ui.painter().rect_filled(picture, 0, theme::BACKDROP),
        }

        let words = Rect::from_min_max(
            pos2(rect.left() + 11.0, picture.bottom() + 7.0),
            rect.max - vec2(11.0, 8.0),
        );
        let ui = &mut ui.new_child(UiBuilder::new().id_salt(number).max_rect(words));
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.horizontal(|ui| {
            ui.label(RichText::new(demo.name).size(17.0).color(theme::BRIGHT));
            if demo.variants.len() > 1 {
                let count =
                    RichText::new(format!("{} variants", demo.variants.len())).small().weak();
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(count));
            }
        });
        let mut paragraph = |text: String, size: f32, colour: egui::Color32, rows: usize| {
            let mut job = egui::text::LayoutJob::simple(
                text,
                egui::FontId::proportional(size),
                colour,
                words.width(),
            );
            job.wrap.max_rows = rows;
            let text = ui.painter().layout_job(job);
            ui.label(text.clone());
            text.rows.len()
        };
        let rows = paragraph(demo.about.into(), 13.0, theme::TEXT, 3);
        paragraph(key_list(demo.keys), 11.5, theme::MUTED, 4 - rows);
        response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
    }

    fn play(&mut self, ui: &mut Ui, catalogue: &Catalogue, pictures: &mut Pictures) {
        self.playing.take_if(|(number, _)| *number != self.chosen);
        let start = || (self.chosen, start(catalogue, self.chosen).map(Player::silent));
        if let (_, Some(player)) = self.playing.get_or_insert_with(start) {
            player.paint(ui, pictures);
        }
    }

    fn take_stills(&mut self, context: &Context, catalogue: &Catalogue) {
        let turn = Instant::now();
        while self.stills.len() < catalogue.demos.len() {
            if turn.elapsed() > STILLS_TURN {
                return context.request_repaint();
            }
            self.posing = self.posing.take().or_else(|| start(catalogue, self.stills.len()));
            match &mut self.posing {
                Some(session) if session.machine().frames() < STILL_FRAME => {
                    _ = session.run_frame()
                }
                _ => {
                    let load = |session: Session| {
                        context.load_texture("still", halved(session.frame()), Default::default())
                    };
                    self.stills.push(self.posing.take().map(load));
                }
            }
        }
    }
}

fn start(catalogue: &Catalogue, number: usize) -> Option<Session> {
    (catalogue.open)(&catalogue.demos[number].origin(0).into()).ok()
}

/// Every other dot of every other scanline, which in most modes loses nothing.
fn halved(frame: &Frame) -> ColorImage {
    let rows = (0..frame.height).step_by(2);
    let pixels: Vec<u32> = rows.flat_map(|y| frame.row(y).iter().step_by(2).copied()).collect();
    let size = [frame.width.div_ceil(2), frame.height.div_ceil(2)];
    ColorImage::from_rgba_premultiplied(size, bytemuck::cast_slice(&pixels))
}

fn masthead(ui: &mut Ui, inspector: &Inspector, intents: &mut Vec<Intent>) {
    ui.horizontal(|ui| {
        let name = ui.label(RichText::new("Retrace").size(30.0).color(theme::BRIGHT)).rect;
        // The beam, two thirds of the way along a scanline.
        let spot = pos2(egui::lerp(name.x_range(), 0.68), name.bottom() + 1.0);
        ui.painter().hline(name.left()..=spot.x, spot.y, (1.5, theme::ACCENT));
        ui.painter().hline(spot.x..=name.right(), spot.y, (1.5, theme::LINE));
        ui.painter().circle_filled(spot, 3.0, theme::ACCENT);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let mut button = |label: &str, about: &str, command: WindowCommand| {
                if explained(ui.add(Button::new(label)), about, command.into()).clicked() {
                    intents.push(command.into());
                }
            };
            button("Keys", "Every key", WindowCommand::Help);
            button(
                "Open a file…",
                "A DOS program, bus script, picture, module, model or scene",
                WindowCommand::Ask(Purpose::OpenGuest),
            );
            if let Some(run) = inspector.run() {
                button(
                    &format!("Back to {}", run.request().origin),
                    "Leave the gallery",
                    WindowCommand::Gallery,
                );
            }
        });
    });
    ui.add_space(4.0);
    ui.weak("A VGA that you can stop in mid-scanline. Pick a demo, or drop a file of your own on this window.");
    if inspector.run().is_some() && ui.input(|input| input.key_pressed(Key::Escape)) {
        intents.push(WindowCommand::Gallery.into());
    }
}
