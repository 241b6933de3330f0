//! Motion blur: while the shutter is open, the scene is moved between passes, and the film goes on.

use alhazen_scene::{Playback, RenderSettings};
use bevy_ecs::prelude::*;

use super::Renderer;
use crate::RenderError;

/// So many moments share each doubling of the samples, so a long render moves the scene seldom.
const MOMENTS_PER_OCTAVE: u32 = 64;
/// Flips every other bit of a moment, which puts the mean of the first few near the middle.
const SCRAMBLE: u32 = 0x5555_5555;

/// Where the scene stands within a picture's exposure.
#[derive(Default)]
pub(super) struct Shutter {
    /// The seconds from the playback's time to the moment that is to be uploaded.
    pub offset: f64,
    /// The offset that the world's animations were last played at.
    played: f64,
    /// The playback and the seconds of the exposure, if anything is blurred.
    blurred: Option<(Playback, f64)>,
}

impl Shutter {
    /// Follows the world, and tells whether its picture differs where the tables may not.
    pub fn follow(&mut self, world: &World) -> bool {
        let (playback, settings) =
            (*world.resource::<Playback>(), world.resource::<RenderSettings>());
        let opens = settings.shutter > 0.0 && playback.time.is_some();
        let blurred = opens.then_some((playback, settings.shutter));
        std::mem::replace(&mut self.blurred, blurred) != blurred
    }

    /// Does `work` with the world's playback moved by the offset. Others see it unmoved.
    pub fn at_offset<T>(&mut self, world: &mut World, work: impl FnOnce(&mut World) -> T) -> T {
        if self.offset == 0.0 && self.played == 0.0 {
            return work(world);
        }
        let time = world.resource::<Playback>().time;
        world.resource_mut::<Playback>().time = time.map(|time| time + self.offset);
        self.played = self.offset;
        let outcome = work(world);
        world.resource_mut::<Playback>().bypass_change_detection().time = time;
        outcome
    }
}

impl Renderer {
    /// Moves the scene to the moment of one sample. Returns how many samples, from it on, share that.
    pub(super) fn follow_shutter(&mut self, sample: u32) -> Result<u32, RenderError> {
        let Some((_, shutter)) = self.shutter.blurred else { return Ok(u32::MAX) };
        let (moment, samples) = moment_of(sample);
        self.move_scene(shutter * moment)?;
        Ok(samples)
    }

    /// Uploads the scene as it is `offset` seconds from the playback's time, and keeps the film.
    pub(super) fn move_scene(&mut self, offset: f64) -> Result<(), RenderError> {
        if offset == self.shutter.offset {
            return Ok(());
        }
        // If this fails, the next sync starts over.
        (self.shutter.offset, self.needs_sync) = (offset, true);
        let (view, scene_changed) = self.upload_world()?;
        if scene_changed || self.wavefront.view() != Some(&view) {
            self.aim(view)?;
        }
        self.needs_sync = false;
        Ok(())
    }
}

/// When a sample is taken, from -0.5 to 0.5 of the exposure, and how many from it on are taken then.
///
/// That depends on its number alone, so shards and resumed renders agree. Moments follow van der
/// Corput's sequence, so a render that stops anywhere has them well spread.
fn moment_of(sample: u32) -> (f64, u32) {
    let octave = (sample / MOMENTS_PER_OCTAVE).checked_ilog2().unwrap_or(0);
    let nth = octave * MOMENTS_PER_OCTAVE + (sample >> octave);
    let moment = f64::from(nth.reverse_bits() ^ SCRAMBLE) / 2f64.powi(32) - 0.5;
    (moment, (1 << octave) - sample % (1 << octave))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_power_of_two_of_samples_covers_the_exposure_evenly() {
        for samples in [16, 64, 128, 4096] {
            let mut bins = [0; 16];
            (0..samples)
                .for_each(|sample| bins[((moment_of(sample).0 + 0.5) * 16.0) as usize] += 1);
            assert_eq!(bins, [samples / 16; 16]);
        }
    }

    #[test]
    fn a_moment_lasts_for_as_many_samples_as_it_says() {
        for sample in 0..1000 {
            let (moment, samples) = moment_of(sample);
            assert_eq!(moment_of(sample + samples - 1).0, moment);
            assert_ne!(moment_of(sample + samples).0, moment);
        }
    }
}
