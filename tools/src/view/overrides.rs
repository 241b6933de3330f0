//! Carries a change of settings over to other settings, for undoing and for reloading.

use alhazen_scene::Settings;
use serde_json::{Map, Value};

/// Settings that say one thing in several ways, and so change together.
const GROUPS: [&[&str]; 2] = [&["camera", "look_from", "look_at"], &["time", "frames"]];

/// `onto`, with each setting that differs between `from` and `to` as it is in `to`.
pub(super) fn carry(from: &Settings, to: &Settings, onto: &Settings) -> Settings {
    let (Some(from), Some(to), Some(mut merged)) = (table(from), table(to), table(onto)) else {
        return to.clone();
    };
    let names = from.keys().chain(to.keys()).map(String::as_str);
    for name in names.filter(|&name| from.get(name) != to.get(name)) {
        let alone = [name];
        for &name in GROUPS.into_iter().find(|group| group.contains(&name)).unwrap_or(&alone) {
            merged.insert(name.into(), to.get(name).cloned().unwrap_or_default());
        }
    }
    merged.retain(|_, value| !value.is_null());
    serde_json::from_value(merged.into()).unwrap_or_else(|_| onto.clone())
}

/// Whether flags can turn a scene's `own` settings into these. No flag takes a setting away.
pub(super) fn can_be_flags(settings: &Settings, own: &Settings) -> bool {
    let without_shader_values = |settings: &Settings| Settings { set: None, ..settings.clone() };
    let wanted = without_shader_values(settings);
    wanted.clone().or(without_shader_values(own)) == wanted
}

fn table(settings: &Settings) -> Option<Map<String, Value>> {
    serde_json::to_value(settings).ok()?.as_object().cloned()
}

#[cfg(test)]
mod tests {
    use alhazen_scene::Show;
    use glam::DVec3;

    use super::*;

    #[test]
    fn only_what_changed_is_carried_over() {
        let none = Settings::default;
        let from = Settings { spp: Some(4), show: Some(Show::Uv), ..none() };
        let to = Settings { spp: Some(4), look_from: Some(DVec3::splat(0.1)), ..none() };
        let onto = Settings { spp: Some(9), camera: "side".parse().ok(), ..from.clone() };
        assert_eq!(carry(&from, &to, &onto), Settings { spp: Some(9), ..to.clone() });
        assert!(!can_be_flags(&to, &from) && can_be_flags(&from, &from));
    }
}
