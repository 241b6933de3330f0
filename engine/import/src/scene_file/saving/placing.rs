//! Writes a transform in the plainest keys that hold it.

use alhazen_scene::ParentFromObject;
use glam::{DAffine3, DMat3, DQuat, DVec3, EulerRot};
use toml::Value;

use super::address::Address;
use super::entry::Entry;
use super::state::State;
use crate::scene_file::placement::{join, split};
use crate::scene_file::values::{Point, Rotation, Scale, one_or_three, shortest};

/// Numbers are rounded by this share of the largest in their list: enough to take off the noise of
/// arithmetic, and to keep a model that lies 6,000 km away within a hundredth of a millimetre.
const ROUNDING: f64 = 1e-12;
/// Axes that differ by this share of their length are alike to the renderer's 32-bit floats.
const AXIS_TOLERANCE: f64 = 1e-7;

pub(super) fn is_same_placement(a: &DAffine3, b: &DAffine3) -> bool {
    is_same_point(a.translation, b.translation) && is_same_matrix(a.matrix3, b.matrix3)
}

fn is_same_point(a: DVec3, b: DVec3) -> bool {
    a.abs_diff_eq(b, 2.0 * ROUNDING * a.abs().max_element())
}

fn is_same_matrix(a: DMat3, b: DMat3) -> bool {
    (0..3).all(|axis| a.col(axis).distance(b.col(axis)) <= AXIS_TOLERANCE * a.col(axis).length())
}

pub(super) fn write(entry: &mut Entry, address: &Address, was: &State, now: &State) {
    let is_moved = !is_same_point(was.placement.translation, now.placement.translation);
    let is_turned = !is_same_matrix(was.placement.matrix3, now.placement.matrix3);
    let is_light = matches!(address, Address::Light(_));
    if is_moved {
        let key = if is_light { "position" } else { "translation" };
        entry.put(key, Some(&list(now.placement.translation.to_array())));
    }
    if is_light {
        // A directional light that is not aimed shines toward the origin.
        let may_be_sun = [was, now].iter().any(|s| s.get("type") == Some(&"directional".into()));
        let is_retyped = was.get("type") != now.get("type");
        let is_steady = ["direction", "rotation", "matrix"].iter().any(|key| entry.has(key));
        let would_turn = !is_steady && (entry.has("look_at") || may_be_sun);
        if is_turned || would_turn && (is_moved || is_retyped) {
            aim(entry, was.placement.translation, now.placement);
        }
    } else if let Some(pose) = now.pose.as_deref().filter(|_| is_turned) {
        write_parts(entry, pose.rotation.normalize(), pose.scale);
    } else if is_turned {
        turn(entry, now.placement.matrix3, !matches!(address, Address::Node(..)));
    }
}

/// Changes only `scale` or only `rotation`, if that is enough. With `starts_plain`, the one that
/// the entry lacks is known to do nothing.
fn turn(entry: &mut Entry, matrix: DMat3, starts_plain: bool) {
    let is_plain = starts_plain && !entry.has("matrix");
    let rotation = entry.read("rotation").map(|Rotation(rotation)| rotation);
    if let Some(rotation) = rotation.or(is_plain.then_some(DQuat::IDENTITY)) {
        let scale = (DMat3::from_quat(rotation.inverse()) * matrix).diagonal();
        if is_same_matrix(matrix, join(rotation, scale)) {
            return entry.put("scale", Some(&one_or_three(rounded(scale.to_array()))));
        }
    }
    let scale = entry.read("scale").map(|Scale(scale)| scale);
    if let Some(scale) = scale.or(is_plain.then_some(DVec3::ONE)) {
        let (rotation, _) = split(matrix * DMat3::from_diagonal(scale.recip()));
        if is_same_matrix(matrix, join(rotation.normalize(), scale)) {
            return entry.put("rotation", Some(&spell_rotation(rotation)));
        }
    }
    write_matrix(entry, matrix);
}

fn write_matrix(entry: &mut Entry, matrix: DMat3) {
    let (rotation, scale) = split(matrix);
    if is_same_matrix(matrix, join(rotation.normalize(), scale)) {
        return write_parts(entry, rotation, scale);
    }
    entry.put("matrix", Some(&list(matrix.to_cols_array())));
    entry.put("rotation", None);
    entry.put("scale", None);
}

fn write_parts(entry: &mut Entry, rotation: DQuat, scale: DVec3) {
    entry.put("rotation", Some(&spell_rotation(rotation)));
    entry.put("scale", Some(&one_or_three(rounded(scale.to_array()))));
    entry.put("matrix", None);
}

/// Keeps a light's `look_at` if it has one, and falls back on `rotation` if it is not upright.
fn aim(entry: &mut Entry, stood_at: DVec3, now: DAffine3) {
    let aims = |toward: DVec3| {
        is_same_matrix(now.matrix3, ParentFromObject::looking_at(DVec3::ZERO, toward).0.matrix3)
    };
    let direction = DVec3::from(rounded((-now.z_axis).to_array()));
    let position = entry.read("position").map_or(DVec3::ZERO, |Point(position)| position);
    let targets = entry.read("look_at").into_iter().flat_map(|Point(old)| {
        [old, rounded((position + direction * old.distance(stood_at)).to_array()).into()]
    });
    let mut kept: &[&str] = &["rotation", "scale", "matrix"];
    if let Some(target) = targets.into_iter().find(|&target| aims(target - position)) {
        entry.put("look_at", Some(&target.to_array().to_vec().into()));
        kept = &["look_at"];
    } else if aims(direction) {
        entry.put("direction", Some(&list(direction.to_array())));
        kept = &["direction"];
    } else {
        write_matrix(entry, now.matrix3);
    }
    for key in ["look_at", "direction", "rotation", "scale", "matrix"] {
        if !kept.contains(&key) {
            entry.put(key, None);
        }
    }
}

/// Angles, except near gimbal lock, where they may lose what a quaternion keeps.
fn spell_rotation(rotation: DQuat) -> Value {
    let rotation = rotation.normalize();
    let (x, y, z) = rotation.to_euler(EulerRot::XYZEx);
    let again = DQuat::from_euler(EulerRot::XYZEx, x, y, z);
    if !is_same_matrix(DMat3::from_quat(rotation), DMat3::from_quat(again)) {
        return list(rotation.to_array());
    }
    // Past a quarter turn, a turn about Y alone would come out as one about all three axes.
    let about_y = 2.0 * rotation.y.atan2(rotation.w);
    let is_about_y = rotation.x.hypot(rotation.z) < ROUNDING;
    let radians = if is_about_y { [0.0, about_y, 0.0] } else { [x, y, z] };
    let tidy = |degrees: f64| shortest(degrees, |near| (near - degrees).abs() <= 180.0 * ROUNDING);
    radians.map(|angle| tidy(angle.to_degrees())).to_vec().into()
}

fn rounded<const N: usize>(numbers: [f64; N]) -> [f64; N] {
    let slack = ROUNDING * numbers.iter().fold(0.0, |largest, number| number.abs().max(largest));
    numbers.map(|number| shortest(number, |near| (near - number).abs() <= slack))
}

fn list<const N: usize>(numbers: [f64; N]) -> Value {
    rounded(numbers).to_vec().into()
}
