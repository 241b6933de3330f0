//! Neutral greys, which leave the judging of colour to the picture, and one warm accent.

use egui::{
    Color32, Context, CornerRadius, FontId, Margin, Shadow, Stroke, TextStyle, Theme, vec2,
};

pub const PANEL: Color32 = Color32::from_gray(32);
/// Around the picture.
pub(super) const WELL: Color32 = Color32::from_gray(18);
pub(super) const CARD: Color32 = Color32::from_gray(41);
pub(super) const FIELD: Color32 = Color32::from_gray(48);
pub(super) const FIELD_FILL: Color32 = Color32::from_gray(76);
pub(super) const LINE: Color32 = Color32::from_gray(52);
pub(super) const BRIGHT: Color32 = Color32::from_gray(245);
pub(super) const TEXT: Color32 = Color32::from_gray(215);
pub(super) const WEAK: Color32 = Color32::from_gray(158);
pub(super) const FAINT: Color32 = Color32::from_gray(105);
pub(super) const ACCENT: Color32 = Color32::from_rgb(245, 176, 80);
pub(super) const SELECTED: Color32 = Color32::from_rgb(82, 62, 34);
pub(super) const ERROR: Color32 = Color32::from_rgb(250, 122, 110);

/// The height of a control, in points.
pub(super) const ROW: f32 = 21.0;
pub(super) const RADIUS: CornerRadius = CornerRadius::same(4);

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        style.text_styles = [
            (TextStyle::Heading, FontId::proportional(17.0)),
            (TextStyle::Body, FontId::proportional(13.0)),
            (TextStyle::Button, FontId::proportional(13.0)),
            (TextStyle::Small, FontId::proportional(11.5)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]
        .into();
        // Each frame of an animation would take its time from the picture's samples.
        style.animation_time = 0.0;
        style.visuals.text_cursor.blink = false;
        style.interaction.selectable_labels = false;

        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 4.0), vec2(8.0, 2.0));
        (spacing.interact_size.y, spacing.combo_height) = (ROW, 480.0);
        spacing.scroll.foreground_color = false;
        spacing.window_margin = Margin::same(14);

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (CARD, CARD, WELL);
        (visuals.weak_text_color, visuals.error_fg_color) = (Some(WEAK), ERROR);
        visuals.window_stroke = Stroke::new(1.0, Color32::from_gray(66));
        visuals.window_corner_radius = CornerRadius::same(8);
        visuals.popup_shadow =
            Shadow { offset: [0, 3], blur: 10, spread: 0, color: Color32::from_black_alpha(70) };
        visuals.window_shadow = visuals.popup_shadow;
        (visuals.selection.bg_fill, visuals.selection.stroke) =
            (SELECTED, Stroke::new(1.0, ACCENT));
        visuals.text_cursor.stroke.color = ACCENT;

        let widgets = &mut visuals.widgets;
        for (look, fill, text) in [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, FIELD, TEXT),
            (&mut widgets.hovered, Color32::from_gray(62), BRIGHT),
            (&mut widgets.active, FIELD_FILL, BRIGHT),
            (&mut widgets.open, Color32::from_gray(62), BRIGHT),
        ] {
            (look.bg_fill, look.weak_bg_fill, look.fg_stroke) =
                (fill, fill, Stroke::new(1.2, text));
            (look.bg_stroke, look.corner_radius, look.expansion) = (Stroke::NONE, RADIUS, 0.0);
        }
        // An empty check box must stand out more than a field.
        widgets.inactive.bg_fill = Color32::from_gray(62);
        widgets.hovered.bg_fill = FIELD_FILL;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    });
}
