//! Plays and scrubs animation.

use std::time::{Duration, Instant};

use egui::{Align, Layout, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, pos2, vec2};

use super::navigation::name_or_index;
use super::session::Session;
use super::theme::{self, RADIUS, ROW};
use super::widgets;
use crate::view::controls::Scale;
use crate::view::messages::{Opened, Request};

/// In seconds, where only shaders read the time.
const OPEN_ENDED_DURATION: f64 = 10.0;
const ALL: &str = "all animations";

#[derive(Default)]
pub(super) struct Timeline {
    /// While it plays: when it was started, and from which time.
    playing: Option<(Instant, f64)>,
}

impl Timeline {
    pub fn is_needed(session: &Session) -> bool {
        session.scene.as_ref().is_some_and(|scene| scene.has_clock || !scene.animations.is_empty())
    }

    pub fn toggle(&mut self, session: &Session) {
        let time = session.settings().and_then(|settings| settings.time).unwrap_or(0.0);
        match self.playing {
            None if Self::is_needed(session) => self.playing = Some((Instant::now(), time)),
            _ => self.pause(session),
        }
    }

    /// Keeps to the clock, and skips the moments that there is no time to show.
    pub fn advance(&self, ui: &Ui, session: &mut Session) {
        let Some(((start, from), scene)) = self.playing.zip(session.scene.as_ref()) else { return };
        if session.waiting_since().is_none() {
            let time = (from + start.elapsed().as_secs_f64()).rem_euclid(duration(scene));
            go_to(session, Some(time));
        }
        ui.request_repaint_after(Duration::from_millis(100));
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| {
            if transport_button(ui, if self.playing.is_some() { pause_icon } else { play_icon })
                .clicked()
            {
                self.toggle(session);
            }
            if transport_button(ui, stop_icon)
                .on_hover_text("Show the scene as it is stored")
                .clicked()
            {
                self.pause(session);
                session.steer(|own| (own.time, own.frames, own.animation) = (None, None, None));
            }
            ui.allocate_ui(vec2(140.0, ROW), |ui| choose_animation(ui, session));
            let Some(scene) = &session.scene else { return };
            let (time, duration) = (scene.settings.time.unwrap_or(0.0), duration(scene));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let seconds = Scale::AMOUNT.unit(" s");
                let typed =
                    ui.allocate_ui(vec2(70.0, ROW), |ui| widgets::number(ui, time, seconds)).inner;
                let (track, scrubbed) = track(ui, time / duration);
                if let Some(time) = scrubbed.map(|share| share * duration).or(typed) {
                    self.playing = None;
                    go_to(session, Some(time));
                }
                if track.drag_stopped() {
                    self.pause(session);
                }
            });
        });
    }

    /// Also has the inspector catch up with what the animation drives.
    fn pause(&mut self, session: &Session) {
        self.playing = None;
        session.send(Request::Select(session.selection()));
    }
}

fn go_to(session: &mut Session, time: Option<f64>) {
    // In milliseconds, as a command spells it.
    let time = time.map(|time| (time * 1e3).round() / 1e3);
    session.steer(|settings| (settings.time, settings.frames) = (time, None));
}

fn names(scene: &Opened) -> Vec<&str> {
    scene.animations.iter().map(|(name, _)| name.as_str()).collect()
}

fn chosen(scene: &Opened) -> Option<usize> {
    scene.settings.animation.as_ref()?.find(&names(scene))
}

fn duration(scene: &Opened) -> f64 {
    let playing =
        chosen(scene).map_or(&scene.animations[..], |index| &scene.animations[index..=index]);
    let longest = playing.iter().map(|(_, duration)| *duration).fold(0.0, f64::max);
    if longest > 0.0 { longest } else { OPEN_ENDED_DURATION }
}

fn choose_animation(ui: &mut Ui, session: &mut Session) {
    let Some(scene) = session.scene.as_ref().filter(|scene| scene.animations.len() > 1) else {
        return;
    };
    let names = names(scene);
    let named = (0..names.len()).map(|index| (name_or_index(&names, index), names[index]));
    let present = chosen(scene).map_or(ALL, |index| names[index]);
    if let Some(animation) = widgets::choice(ui, present, [(None, ALL)].into_iter().chain(named)) {
        session.steer(|settings| settings.animation = animation);
    }
}

/// Returns the share of the way at which it is held, if it is.
fn track(ui: &mut Ui, share: f64) -> (Response, Option<f64>) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::drag());
    let rail = Rect::from_center_size(rect.center(), vec2(rect.width() - 16.0, 4.0));
    let head = pos2(rail.left() + rail.width() * share.clamp(0.0, 1.0) as f32, rail.center().y);
    ui.painter().rect_filled(rail, 2, theme::FIELD_FILL);
    ui.painter().rect_filled(rail.with_max_x(head.x), 2, theme::ACCENT);
    ui.painter().circle_filled(head, 5.5, theme::BRIGHT);
    let held =
        response.interact_pointer_pos().map(|pointer| (pointer.x - rail.left()) / rail.width());
    (response, held.map(|share| share.clamp(0.0, 1.0).into()))
}

fn transport_button(ui: &mut Ui, icon: fn(Rect) -> Shape) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(28.0, ROW), Sense::click());
    ui.painter().rect_filled(rect, RADIUS, ui.style().interact(&response).weak_bg_fill);
    ui.painter().add(icon(Rect::from_center_size(rect.center(), Vec2::splat(9.0))));
    response
}

fn play_icon(rect: Rect) -> Shape {
    let corners = vec![rect.left_top(), rect.right_center(), rect.left_bottom()];
    Shape::convex_polygon(corners, theme::TEXT, Stroke::NONE)
}

fn pause_icon(rect: Rect) -> Shape {
    let bars = [rect.with_max_x(rect.left() + 3.0), rect.with_min_x(rect.right() - 3.0)];
    Shape::Vec(bars.map(stop_icon).into())
}

fn stop_icon(rect: Rect) -> Shape {
    Shape::rect_filled(rect, 1, theme::TEXT)
}
