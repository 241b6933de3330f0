//! What the window asks of a picture: new settings as it goes, and quick looks at its film.

use alhazen_gpu::Device;
use alhazen_render::{Display, FilmPlan, Finish, Look};
use alhazen_scene::{Settings, ToneMap};

use super::{Picture, film_plan};
use crate::darkroom::exposure::{Exposer, Stops};
use crate::{Error, Scene};

impl Picture {
    /// A picture with all that its previews need compiled, the guides of their denoiser included.
    pub(crate) fn live(device: &Device, mut scene: Scene) -> Result<Self, Error> {
        let denoise = scene.settings.show.is_none();
        let own = scene.settings.denoise.replace(denoise);
        let mut picture = Self::new(device, scene)?;
        picture.settings.denoise = own;
        let finish = Finish { denoise, ..Finish::default() };
        picture.darkroom.finisher.rehearse(&picture.renderer, &finish)?;
        Ok(picture)
    }

    /// Goes on as if it had been made under these settings, and metered for a display. The world
    /// must have been staged for them. Samples are kept if it would have taken the same.
    pub(crate) fn adopt(&mut self, settings: Settings) -> Result<(), Error> {
        self.exposer = Exposer::new(&settings, self.world_mut());
        let mut plan = film_plan(&settings, None);
        plan.guides |= settings.show.is_none();
        if settings.spp < self.settings.spp {
            // Any other plan empties the film, which may have too many samples by now.
            self.renderer.set_plan(FilmPlan { adaptive: !plan.adaptive, ..plan.clone() });
        }
        self.renderer.set_plan(plan);
        (self.settings, self.fill, self.unraised_intensity) = (settings, 0.0, None);
        self.meter_ahead(true).map(drop)
    }

    /// Unlike [`Self::adopt`], this keeps what has been metered ahead.
    pub(crate) fn set_tone_map(&mut self, tone_map: Option<ToneMap>) {
        self.settings.tonemap = tone_map;
        self.exposer = match self.exposer {
            Exposer::Fixed(look) => Exposer::Fixed(Stops::from(look).look(&self.settings)),
            Exposer::Metered(_) => Exposer::new(&self.settings, self.renderer.world_mut()),
        };
    }

    /// The factor by which metering has raised the studio.
    pub(crate) fn studio_gain(&self) -> f32 {
        self.fill.exp2()
    }

    /// The look for the film as it is, without fetching it from the device.
    pub(crate) fn look_of_film(&mut self) -> Result<Look, Error> {
        Ok(match self.exposer {
            Exposer::Fixed(look) => look,
            Exposer::Metered(meter) => {
                let film = self.renderer.film().into();
                meter.look(&self.darkroom.display()?.survey(film, &Look::default())?)
            }
        })
    }

    /// Runs the GLSL denoiser and the imagers on the device, for [`Self::develop_finished`].
    pub(crate) fn finish_film(&mut self, finish: &Finish) -> Result<(), Error> {
        Ok(self.darkroom.finisher.finish(&self.renderer, finish)?)
    }

    /// 8-bit sRGB with straight alpha.
    pub(crate) fn develop_finished(
        &self,
        display: &mut Display,
        look: &Look,
    ) -> Result<Vec<[u8; 4]>, Error> {
        let (finished, look) = self.darkroom.finisher.picture(&self.renderer, look);
        Ok(display.develop(finished, &look)?)
    }
}
