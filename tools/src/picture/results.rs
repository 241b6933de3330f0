//! What is made of a picture's samples: numbers in memory, and image files.

use std::path::Path;

use alhazen_scene::Aov;
use glam::Vec3;

use super::Picture;
use crate::darkroom::{Darkroom, Subject};
use crate::output::passes;
use crate::{Denoiser, Error, ImageFormat, OutputCheck, Stamp};

impl Picture {
    /// Linear Rec. 709 radiance, in rows from the top, after the imagers. Exposure does not touch
    /// it, and the denoiser only if the settings ask for that.
    pub fn radiance(&mut self) -> Result<Vec<Vec3>, Error> {
        self.lower_studio()?;
        self.in_darkroom(Darkroom::radiance)
    }

    /// Exposed and tone mapped 8-bit sRGB with straight alpha, in rows from the top.
    pub fn srgb(&mut self) -> Result<Vec<[u8; 4]>, Error> {
        self.in_darkroom(Darkroom::srgb)
    }

    /// The channels of a pass that the settings ask for, each by its name in an EXR and with its
    /// numbers in rows from the top. Id `n` of a pass stands for element `n - 1` of
    /// [`instances_by_id`](crate::instances_by_id) or [`materials_by_id`](crate::materials_by_id).
    pub fn pass(&mut self, aov: Aov) -> Result<Vec<(String, Vec<f32>)>, Error> {
        self.lower_studio()?;
        self.in_darkroom(|darkroom, subject| darkroom.pass(subject, aov))
    }

    /// The exposure of [`Self::srgb`] in stops, whether it was set or metered.
    pub fn exposure(&mut self) -> Result<f32, Error> {
        Ok(self.look()?.exposure)
    }

    /// The denoiser that has run on this picture, if any has.
    pub fn denoiser(&self) -> Option<Denoiser> {
        self.darkroom.denoised_by
    }

    /// Writes a `.png`, `.jpg` or `.exr`, whole or not at all, and never over a file of the scene.
    pub fn save(&mut self, file: impl AsRef<Path>) -> Result<(), Error> {
        self.save_stamped(file.as_ref(), None)
    }

    /// The same, with a stamp by which the file can be recognised later.
    pub fn save_stamped(&mut self, file: &Path, stamp: Option<&Stamp>) -> Result<(), Error> {
        OutputCheck::new(&self.files).admit(file)?;
        let mut notes = Vec::from_iter(stamp.map(Stamp::note));
        if ImageFormat::of(file)? == ImageFormat::Exr {
            self.lower_studio()?;
            notes.extend(self.id_names());
        }
        self.in_darkroom(|darkroom, subject| darkroom.save(subject, file, notes))
    }

    /// What the numbers of the id passes stand for.
    pub(super) fn id_names(&self) -> Vec<(String, String)> {
        passes::header(self.world(), self.settings.aov.as_deref().unwrap_or_default())
    }

    fn in_darkroom<T>(
        &mut self,
        work: impl FnOnce(&mut Darkroom, &Subject) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.download()?;
        let subject = Subject {
            negative: self.sampling.bands.negative(),
            settings: &self.settings,
            exposer: self.exposer,
            imagers: Some(&self.renderer),
        };
        work(&mut self.darkroom, &subject)
    }
}
