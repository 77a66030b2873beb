//! The look: quiet greys that leave colour to the picture, and one amber accent for the beam.

use egui::{
    Color32, Context, CornerRadius, FontFamily, FontId, Frame, Margin, Shadow, Stroke, TextStyle,
    Theme, Visuals, style::WidgetVisuals, vec2,
};

/// Behind the picture.
pub const BACKDROP: Color32 = Color32::from_rgb(0x0E, 0x10, 0x14);
/// Bars and panels.
pub const PANEL: Color32 = Color32::from_rgb(0x17, 0x1A, 0x20);
/// Cards, buttons and pop-ups.
pub const RAISED: Color32 = Color32::from_rgb(0x22, 0x26, 0x2F);
/// Hairlines, and what the pointer is over.
pub const LINE: Color32 = Color32::from_rgb(0x30, 0x35, 0x41);
/// Headings and values.
pub const BRIGHT: Color32 = Color32::from_rgb(0xF4, 0xF6, 0xFA);
/// Ordinary text.
pub const TEXT: Color32 = Color32::from_rgb(0xD2, 0xD7, 0xE0);
/// Labels and hints.
pub const MUTED: Color32 = Color32::from_rgb(0x93, 0x9C, 0xAD);
/// The beam, and whatever is selected.
pub const ACCENT: Color32 = Color32::from_rgb(0xFF, 0xBE, 0x4D);
/// Behind what is selected.
pub const SELECTED: Color32 = Color32::from_rgb(0x41, 0x35, 0x20);
/// Artefacts and errors.
pub const FAULT: Color32 = Color32::from_rgb(0xFF, 0x6B, 0x7A);
/// All is well.
pub const GOOD: Color32 = Color32::from_rgb(0x6F, 0xDB, 0x9A);
/// Notes and links.
pub const NOTE: Color32 = Color32::from_rgb(0x74, 0xB9, 0xFF);

/// The frame of a bar along the top or bottom of the window.
pub fn bar() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(12, 7))
}

/// The frame of a card within a panel.
pub fn card() -> Frame {
    Frame::new().fill(RAISED).corner_radius(6).inner_margin(10)
}

/// An egui context with this look. It needs no window, so tests can lay out with it.
pub fn context() -> Context {
    let context = Context::default();
    let mut fonts = egui::FontDefinitions::default();
    // Only the monospace font has arrows.
    fonts.families.entry(FontFamily::Proportional).or_default().insert(1, "Hack".into());
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    context.style_mut(|style| {
        style.text_styles = [
            (TextStyle::Heading, FontId::proportional(19.0)),
            (TextStyle::Body, FontId::proportional(14.0)),
            (TextStyle::Button, FontId::proportional(14.0)),
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]
        .into();
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(9.0, 4.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.menu_margin = Margin::same(8);
        style.spacing.window_margin = Margin::same(16);
        style.spacing.tooltip_width = 380.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        style.visuals = visuals();
    });
    context
}

fn visuals() -> Visuals {
    let widget = |fill: Color32, text: Color32| WidgetVisuals {
        bg_fill: fill.lerp_to_gamma(MUTED, 0.12),
        weak_bg_fill: fill,
        bg_stroke: Stroke::NONE,
        corner_radius: CornerRadius::same(5),
        fg_stroke: Stroke::new(1.2, text),
        expansion: 0.0,
    };
    let shadow =
        Shadow { offset: [0, 6], blur: 20, spread: 0, color: Color32::from_black_alpha(120) };
    let (hairline, mut visuals) = (Stroke::new(1.0, LINE), Visuals::dark());
    visuals.widgets.noninteractive = WidgetVisuals { bg_stroke: hairline, ..widget(PANEL, TEXT) };
    visuals.widgets.inactive = widget(RAISED.lerp_to_gamma(LINE, 0.4), TEXT);
    visuals.widgets.hovered = widget(LINE.lerp_to_gamma(MUTED, 0.1), BRIGHT);
    visuals.widgets.active = widget(LINE.lerp_to_gamma(MUTED, 0.25), BRIGHT);
    visuals.widgets.open = widget(LINE, BRIGHT);
    visuals.selection.bg_fill = SELECTED;
    visuals.selection.stroke = Stroke::new(1.0, ACCENT);
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    Visuals {
        weak_text_color: Some(MUTED),
        hyperlink_color: NOTE,
        warn_fg_color: ACCENT,
        error_fg_color: FAULT,
        panel_fill: PANEL,
        window_fill: PANEL,
        window_stroke: hairline,
        window_corner_radius: CornerRadius::same(10),
        menu_corner_radius: CornerRadius::same(7),
        window_shadow: shadow,
        popup_shadow: shadow,
        faint_bg_color: PANEL.lerp_to_gamma(RAISED, 0.5),
        extreme_bg_color: BACKDROP,
        code_bg_color: BACKDROP,
        slider_trailing_fill: true,
        ..visuals
    }
}
