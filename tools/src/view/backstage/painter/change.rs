//! What a change of settings calls for.

use alhazen_scene::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::view::backstage) enum Change {
    /// The same samples and exposure under another curve.
    ToneMap,
    /// The same samples, exposed or denoised otherwise, or more of them.
    Development,
    /// New samples, under the exposure of the last ones until things come to rest.
    View,
    /// New samples and a new exposure.
    Light,
}

impl Change {
    /// `intensity` is that of the world's environment, which metering may have raised.
    pub fn between(before: &Settings, after: &Settings, intensity: f32) -> Self {
        let Settings { tonemap, exposure, denoise, spp, .. } = *after;
        let Settings { look_from, look_at, fov, aperture, focus_distance, .. } = *after;
        let Settings { env_rotation, time, .. } = *after;
        let env_intensity = after.env_intensity.filter(|&set| set == intensity);
        let env_intensity = env_intensity.or(before.env_intensity);
        let rest = || before.clone();
        let developed = Settings { tonemap, exposure, denoise, spp, env_intensity, ..rest() };
        let moved = Settings { look_from, look_at, fov, aperture, focus_distance, ..rest() };
        if *after == (Settings { tonemap, ..rest() }) {
            Self::ToneMap
        } else if *after == developed {
            Self::Development
        } else if *after == (Settings { env_rotation, time, ..moved }) {
            Self::View
        } else {
            Self::Light
        }
    }
}

#[cfg(test)]
mod tests {
    use alhazen_scene::{Exposure, ToneMap};

    use super::*;

    #[test]
    fn exposure_and_tone_map_keep_the_samples_and_light_does_not() {
        let none = Settings::default;
        let change = |after| Change::between(&none(), &after, 8.0);
        let exposed = Settings { exposure: Some(Exposure::Stops(1.0)), ..none() };
        assert_eq!(change(Settings { tonemap: Some(ToneMap::Agx), ..none() }), Change::ToneMap);
        assert_eq!(
            change(Settings { env_intensity: Some(8.0), ..exposed.clone() }),
            Change::Development
        );
        assert_eq!(change(Settings { env_intensity: Some(2.0), ..exposed }), Change::Light);
        assert_eq!(change(Settings { fov: Some(20.0), ..none() }), Change::View);
    }
}
