//! What can be edited, described so that the window needs to know no component.

use std::hash::{DefaultHasher, Hash, Hasher};

use alhazen_scene::Pose;
use glam::{DAffine3, DQuat, DVec3, EulerRot};

/// Names an entity by the names on the way to it. Unlike its id, that outlasts a reload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Address(u64);

impl Address {
    /// `twin` counts the earlier children of the same name.
    pub fn child(self, name: &str, twin: u32) -> Self {
        let mut hasher = DefaultHasher::new();
        (self, name, twin).hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// One value of one entity.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Target {
    pub address: Address,
    pub key: Key,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Visible,
    Placement,
    Variant,
    /// Of a material, a light or a volume, by its section and label.
    Field(&'static str, &'static str),
    /// Of the entity's shader.
    Param(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Switch(bool),
    Number(f64),
    Vector(Vec<f32>),
    Placement(Box<Placement>),
    /// `None` is the default.
    Choice(Option<String>),
}

/// A value, and how to offer it.
#[derive(Clone, Debug)]
pub(super) struct Control {
    pub target: Target,
    pub label: String,
    pub help: String,
    pub style: Style,
    pub value: Value,
}

/// What a [`Value`]'s own type does not say.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Style {
    Plain,
    Number(Scale),
    /// Linear RGB.
    Color,
    Choice(Vec<String>),
    /// It cannot be edited here, and this says what it is.
    Fixed(&'static str),
}

/// The numbers that a control takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scale {
    /// The useful ones, which a drag covers. Without them, a drag is in proportion to the value.
    pub slider: Option<[f64; 2]>,
    /// Those that may be typed.
    pub limits: [f64; 2],
    pub is_whole: bool,
    pub unit: &'static str,
}

impl Scale {
    pub const ANY: Self = Self { slider: None, limits: [-1e30, 1e30], is_whole: false, unit: "" };
    pub const AMOUNT: Self = Self::ANY.at_least(0.0);
    pub const SHARE: Self = Self::within(0.0, 1.0);

    pub const fn within(least: f64, most: f64) -> Self {
        Self { slider: Some([least, most]), limits: [least, most], ..Self::ANY }
    }

    pub const fn at_least(self, least: f64) -> Self {
        Self { limits: [least, self.limits[1]], ..self }
    }

    pub const fn usually(self, least: f64, most: f64) -> Self {
        Self { slider: Some([least, most]), ..self }
    }

    pub const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub const fn whole(self) -> Self {
        Self { is_whole: true, ..self }
    }
}

pub(super) struct Section {
    pub title: String,
    /// Whether it starts unfolded.
    pub is_in_use: bool,
    pub controls: Vec<Control>,
}

/// A transform, with the parts that a person edits. Undoing gives back the very same matrix, and
/// typed angles stay as they were typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placement {
    pub parent_from_object: DAffine3,
    pub pose: Pose,
    /// About X, then Y, then Z, as in a scene file.
    pub degrees: DVec3,
}

impl Placement {
    /// `pose` is that of an animated node.
    pub fn new(parent_from_object: DAffine3, pose: Option<Pose>) -> Self {
        let pose = pose.unwrap_or_else(|| {
            let matrix = parent_from_object.matrix3;
            let lengths = DVec3::from(DVec3::AXES.map(|axis| (matrix * axis).length()));
            let (scale, rotation, _) = match matrix.determinant().is_normal() {
                true => parent_from_object.to_scale_rotation_translation(),
                false => (lengths, DQuat::IDENTITY, DVec3::ZERO),
            };
            Pose { translation: parent_from_object.translation, rotation, scale }
        });
        let rotation =
            DQuat::from_vec4(glam::DVec4::from(pose.rotation).normalize_or(glam::DVec4::W));
        // Adding zero turns -0 into 0.
        let degrees = DVec3::from(rotation.to_euler(EulerRot::XYZEx)).map(f64::to_degrees) + 0.0;
        Self { parent_from_object, pose, degrees }
    }

    /// A move alone keeps any shear.
    #[must_use]
    pub fn with(self, translation: DVec3, degrees: DVec3, scale: DVec3) -> Self {
        if (degrees, scale) == (self.degrees, self.pose.scale) {
            let parent_from_object = DAffine3 { translation, ..self.parent_from_object };
            return Self { parent_from_object, pose: Pose { translation, ..self.pose }, degrees };
        }
        let [x, y, z] = degrees.to_array().map(f64::to_radians);
        let pose =
            Pose { translation, rotation: DQuat::from_euler(EulerRot::XYZEx, x, y, z), scale };
        Self { parent_from_object: pose.into(), pose, degrees }
    }
}
