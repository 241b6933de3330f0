//! Reads the numbers of a material, light or camera by their JSON pointers, and cleans them.

use alhazen_scene::Field;
use serde_json::Value;

use super::asset::Asset;

/// A value that only its last digits put out of range is clamped in silence.
const ROUNDING: f32 = 1e-4;

/// The JSON of one object, and what had to be repaired in it.
pub struct Fields<'a> {
    json: &'a Value,
    repairs: Vec<String>,
}

impl<'a> Fields<'a> {
    pub fn new(json: &'a Value) -> Self {
        Self { json, repairs: Vec::new() }
    }

    pub fn get(&self, pointer: &str) -> Option<&'a Value> {
        self.json.pointer(pointer).filter(|value| !value.is_null())
    }

    /// Copies the numbers at `pointer`, if the JSON and the component both have them.
    pub fn read<F: Field>(&mut self, pointer: &str, field: F, component: &mut F::Of) {
        let Some(value) = self.get(pointer) else { return };
        let Some((numbers, range)) = field.access(component) else { return };
        let given = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let mut intact = given.len() == numbers.len();
        for (number, given) in numbers.iter_mut().zip(given) {
            let given = given.as_f64().map(|given| given as f32);
            *number = given.unwrap_or(*number).clamp(*range.start(), *range.end());
            intact &=
                given.is_some_and(|given| given == *number || (given - *number).abs() <= ROUNDING);
        }
        if !intact {
            match numbers {
                [number] => self.repaired(pointer, &number.to_string()),
                _ => self.repaired(pointer, &format!("{numbers:?}")),
            }
        }
    }

    /// Whether an optional limit is there and above `least`. One that is not counts as absent.
    pub fn has_above(&mut self, pointer: &str, least: f32) -> bool {
        let Some(value) = self.get(pointer) else { return false };
        let usable = value.as_f64().is_some_and(|number| number as f32 > least);
        if !usable {
            self.repaired(pointer, "absent");
        }
        usable
    }

    pub fn repaired(&mut self, pointer: &str, taken_as: &str) {
        const MOST_CHARACTERS: usize = 60;
        let name = pointer.rsplit('/').next().unwrap_or(pointer);
        let given = self.get(pointer).map_or("missing".into(), Value::to_string);
        self.repairs.push(format!("{name} {given:.MOST_CHARACTERS$} is taken as {taken_as}"));
    }

    /// One warning for all repairs.
    pub fn report(self, asset: &Asset, object: &str) {
        if !self.repairs.is_empty() {
            asset.warn(format!("{object}: not valid in glTF: {}", self.repairs.join("; ")));
        }
    }
}

/// An index, which may be written as `3.0`.
pub fn as_index(value: &Value) -> Option<usize> {
    value.as_f64().filter(|x| *x >= 0.0 && x.fract() == 0.0).map(|index| index as usize)
}

/// The field at `pointer` in one of the tables that list an object's fields.
pub fn field_at<F: Copy>(table: &[(&str, F)], pointer: &str) -> Option<F> {
    table.iter().find(|(candidate, _)| *candidate == pointer).map(|&(_, field)| field)
}
