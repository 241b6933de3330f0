//! Moves the camera: around a pivot as in modelling tools, or flying as in games.

use std::f64::consts::FRAC_PI_2;

use alhazen_scene::{NameOrIndex, ParentFromObject, Settings};
use egui::{InputState, Key, PointerButton, Response, Ui};
use glam::{DQuat, DVec2, DVec3, dvec2};

use super::session::Session;
use crate::view::messages::{Opened, Purpose};

/// For each point that the pointer moves.
const ORBIT_RADIANS: f64 = 0.007;
const LOOK_RADIANS: f64 = 0.003;
/// For each point that the wheel scrolls: the logarithm of a change in distance or speed.
const WHEEL_RATE: f64 = 0.004;
/// Short of the pole, where "up" would say nothing.
const STEEPEST: f64 = FRAC_PI_2 - 0.01;
/// In radii of the scene for each second.
const FLYING_SPEED: f64 = 0.4;
const FLYING_KEYS: [(Key, DVec3); 6] = [
    (Key::W, DVec3::NEG_Z),
    (Key::S, DVec3::Z),
    (Key::A, DVec3::NEG_X),
    (Key::D, DVec3::X),
    (Key::Q, DVec3::NEG_Y),
    (Key::E, DVec3::Y),
];

#[derive(Default)]
pub(super) struct Navigator {
    pub is_flying: bool,
    log_speed: f64,
}

/// Where a camera stands, and the pivot that it looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Rig {
    from: DVec3,
    at: DVec3,
}

impl Navigator {
    /// Follows the input over the viewport, in which the picture is so many points high.
    pub fn follow(&mut self, ui: &Ui, response: &Response, height: f32, session: &mut Session) {
        let Some((before, view)) = Rig::of(session).zip(session.view) else { return };
        let (mut rig, radius) = (before, radius(session));
        let drag = dvec2(response.drag_delta().x.into(), response.drag_delta().y.into());
        let is_typing = ui.egui_wants_keyboard_input();
        let (is_shifted, wheel, flight) = ui.input(|input| {
            let wheel = f64::from(input.smooth_scroll_delta.y) * WHEEL_RATE
                + f64::from(input.zoom_delta().ln());
            (input.modifiers.shift, if response.hovered() { wheel } else { 0.0 }, flight(input))
        });
        if drag != DVec2::ZERO {
            if is_shifted && !self.is_flying || !response.dragged_by(PointerButton::Primary) {
                let fov = session.settings().and_then(|own| own.fov).unwrap_or(view.sight.fov());
                let view_height = 2.0 * rig.distance() * f64::from(fov.to_radians() / 2.0).tan();
                rig.shift((drag * dvec2(-1.0, 1.0) * view_height / f64::from(height)).extend(0.0));
            } else if self.is_flying {
                rig.at = rig.from - turned(rig.from - rig.at, drag * LOOK_RADIANS);
            } else {
                rig.from = rig.at + turned(rig.from - rig.at, drag * ORBIT_RADIANS);
            }
        }
        if self.is_flying {
            self.log_speed = (self.log_speed + wheel).clamp(-8.0, 4.0);
            if flight != DVec3::ZERO && !is_typing {
                let step = flight * FLYING_SPEED * radius * self.log_speed.exp();
                rig.shift(step.with_y(0.0));
                (rig.from.y, rig.at.y) = (rig.from.y + step.y, rig.at.y + step.y);
                ui.request_repaint();
            }
        } else if wheel != 0.0 {
            let distance = (rig.distance() * (-wheel).exp()).clamp(1e-5 * radius, 1e4 * radius);
            rig.from = rig.at + (rig.from - rig.at).normalize() * distance;
        }
        if rig != before {
            aim(session, rig.from, rig.at);
        }
    }
}

impl Rig {
    /// A stored camera has no pivot, and gets one as deep as the middle of the scene.
    fn of(session: &Session) -> Option<Self> {
        let (scene, sight) = (session.scene.as_ref()?, session.view?.sight);
        let Settings { look_from, look_at, .. } = scene.settings;
        let described =
            look_from.zip(look_at).or(sight.viewpoint.look_from.zip(sight.viewpoint.look_at));
        let (from, at) = described.unwrap_or_else(|| {
            let depth = scene.bounds.map_or(1.0, |bounds| sight.depth(bounds.center()));
            let back = sight.world_from_camera.z_axis;
            (sight.position(), sight.position() - back * depth.max(0.25 * radius(session)))
        });
        Some(Self { from, at })
    }

    fn distance(&self) -> f64 {
        self.from.distance(self.at)
    }

    fn shift(&mut self, offset_camera: DVec3) {
        let offset = ParentFromObject::looking_at(self.from, self.at).0.matrix3 * offset_camera;
        (self.from, self.at) = (self.from + offset, self.at + offset);
    }
}

/// Frees the camera and puts it there. What was sharp at the pivot stays so.
pub(super) fn aim(session: &mut Session, from: DVec3, at: DVec3) {
    let Some((before, view)) = Rig::of(session).zip(session.view) else { return };
    // Far less than a pixel, and it keeps scene files and commands short.
    let steps = 10_f64.powf(5.0 - from.distance(at).log10().floor());
    let [from, at] = [from, at].map(|point| (point * steps).round() / steps);
    let farther = (from.distance(at) - before.distance()) as f32;
    session.steer(|settings| {
        view.sight.describe(settings, from, at);
        let focus = settings.focus_distance.map(|focus| focus + farther);
        settings.focus_distance =
            focus.map(|focus| if focus > 0.0 { focus } else { from.distance(at) as f32 });
    });
}

/// Focuses on a point that was clicked, or turns to it.
pub(super) fn use_point(session: &mut Session, point: DVec3, purpose: Purpose) {
    let Some(sight) = session.view.map(|view| view.sight) else { return };
    match purpose {
        Purpose::Focus => {
            session.configure(|own| own.focus_distance = Some(sight.depth(point) as f32))
        }
        Purpose::Pivot => aim(session, sight.position(), point),
        Purpose::Select => {}
    }
}

/// Takes the picture with one of the scene's own cameras, as it is stored.
pub(super) fn look_through(session: &mut Session, index: usize) {
    let Some(cameras) = session.scene.as_ref().map(|scene| &scene.cameras) else { return };
    let Some(camera) = name_or_index(cameras, index) else { return };
    session.steer(|settings| {
        let (look_from, look_at, fov, aperture, focus_distance) = Default::default();
        let camera = Some(camera);
        *settings = Settings {
            camera,
            look_from,
            look_at,
            fov,
            aperture,
            focus_distance,
            ..settings.clone()
        };
    });
}

pub(super) fn camera_in_use(scene: &Opened) -> Option<usize> {
    let index =
        scene.settings.camera.as_ref().map_or(Some(0), |camera| camera.find(&scene.cameras));
    index.filter(|_| scene.settings.look_from.is_none())
}

/// The word by which a setting finds one of these: its name, unless an earlier one has that too.
pub(super) fn name_or_index(names: &[impl AsRef<str>], index: usize) -> Option<NameOrIndex> {
    let words = [names.get(index)?.as_ref().into(), index.to_string()];
    words.into_iter().map(NameOrIndex).find(|word| word.find(names) == Some(index))
}

/// The way that the held keys lead, times the seconds since the last frame.
fn flight(input: &InputState) -> DVec3 {
    let held =
        FLYING_KEYS.into_iter().filter(|(key, _)| input.key_down(*key) && !input.modifiers.command);
    let haste = if input.modifiers.shift { 4.0 } else { 1.0 };
    held.map(|(_, way)| way).sum::<DVec3>().normalize_or_zero()
        * haste
        * f64::from(input.stable_dt.min(0.1))
}

fn radius(session: &Session) -> f64 {
    let bounds = session.scene.as_ref().and_then(|scene| scene.bounds);
    bounds.map(|bounds| bounds.radius()).filter(|&radius| radius > 0.0).unwrap_or(1.0)
}

/// Turns about the vertical by `-angles.x`, and rises by `angles.y`.
fn turned(offset: DVec3, angles: DVec2) -> DVec3 {
    let azimuth = offset.x.atan2(offset.z) - angles.x;
    let elevation =
        (offset.normalize().y.clamp(-1.0, 1.0).asin() + angles.y).clamp(-STEEPEST, STEEPEST);
    DQuat::from_rotation_y(azimuth)
        * DQuat::from_rotation_x(-elevation)
        * DVec3::Z
        * offset.length()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_orbit_keeps_its_distance_and_never_crosses_the_pole() {
        let quarter = turned(DVec3::Z * 3.0, dvec2(FRAC_PI_2, 0.0));
        assert!(quarter.abs_diff_eq(DVec3::NEG_X * 3.0, 1e-12), "{quarter}");
        let top = turned(DVec3::Z * 3.0, dvec2(0.0, 9.0));
        assert!(top.z > 0.0 && top.y > 2.99 && (top.length() - 3.0).abs() < 1e-12, "{top}");
    }
}
