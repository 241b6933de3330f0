//! A picture's sums on disk: in a checkpoint to go on from, or in a shard to be merged.

use std::path::Path;
use std::time::{Duration, Instant};

use alhazen_render::FilmPlan;

use super::Picture;
use crate::darkroom::exposure::{Exposer, OwnLights, Stops};
use crate::unfinished::checkpoint::{self, Checkpoint, CheckpointFault};
use crate::unfinished::recipe::Source;
use crate::unfinished::shard::{self, CarriedImagers, Finishing};
use crate::{Error, OutputCheck, Recipe, Share, Stamp};

impl Picture {
    /// Saves all samples so far, whole or not at all. `recipe` is that of the picture's scene, and
    /// `frame` its number in a sequence.
    pub fn save_checkpoint(
        &mut self,
        file: &Path,
        recipe: &Recipe,
        frame: Option<u32>,
    ) -> Result<(), Error> {
        let start = Instant::now();
        self.finish_pass()?;
        self.download()?;
        let state = checkpoint::State {
            source: self.source(recipe, frame),
            seconds: (self.sampling.elapsed + start.elapsed()).as_secs_f64(),
            noise_look: self.sampling.noise_look.map(Stops::from),
        };
        let saved = checkpoint::save(file, state, self.sampling.bands.negative());
        self.sampling.elapsed += start.elapsed();
        saved
    }

    /// Takes over a checkpoint's samples, if this very picture would have taken them, and returns
    /// their number. Call it after [`Self::meter_ahead`] and [`Self::set_time`].
    pub fn resume(
        &mut self,
        checkpoint: Checkpoint,
        recipe: &Recipe,
        frame: Option<u32>,
    ) -> Result<u32, Error> {
        let Checkpoint { file, state, negative } = checkpoint;
        let refuse = |fault| Error::Checkpoint { file: file.clone(), fault };
        self.source(recipe, frame).check(&state.source).map_err(|it| refuse(it.into()))?;
        let held = negative.row_samples().iter().copied().max().unwrap_or(0);
        if let Some(wanted) = self.most_samples().filter(|&wanted| wanted < held) {
            return Err(refuse(CheckpointFault::TooManySamples { held, wanted }));
        }
        if self.renderer.plan().guides && !negative.has_guides() {
            return Err(refuse(CheckpointFault::NoGuides));
        }
        if negative.size() != self.size() {
            return Err(refuse(CheckpointFault::Damaged("its size is not the picture's".into())));
        }
        let plan = FilmPlan { guides: negative.has_guides(), ..self.renderer.plan().clone() };
        self.renderer().set_plan(plan);
        self.catch_up()?;
        self.sampling.bands.resume(&mut self.renderer, negative)?;
        self.sampling.elapsed = Duration::try_from_secs_f64(state.seconds).unwrap_or_default();
        self.sampling.noise_look = state.noise_look.map(|stops| stops.look(&self.settings));
        Ok(self.sampling.bands.samples())
    }

    /// Writes the samples so far as an EXR for [`Shards`](crate::Shards) to merge. `name` is the
    /// scene's, for the names of the merged files.
    pub fn save_shard(
        &mut self,
        file: &Path,
        recipe: &Recipe,
        (name, frame): (&str, Option<u32>),
        stamp: Option<&Stamp>,
    ) -> Result<(), Error> {
        OutputCheck::new(&self.files).admit(file)?;
        self.download()?;
        let finishing = Finishing {
            name: name.into(),
            settings: self.settings.clone(),
            lights: OwnLights::of(self.renderer.world_mut()),
            fixed_look: match self.exposer {
                Exposer::Fixed(look) => Some(look.into()),
                Exposer::Metered(_) => None,
            },
            imagers: CarriedImagers::of(self.renderer.world_mut()),
            id_names: self.id_names(),
        };
        let source =
            Source { shard: self.shard.or(Some(Share::WHOLE)), ..self.source(recipe, frame) };
        shard::save(file, source, finishing, self.sampling.bands.negative(), stamp)
    }

    fn source(&self, recipe: &Recipe, frame: Option<u32>) -> Source {
        Source {
            recipe: recipe.clone(),
            frame,
            shard: self.shard,
            shared_spp: self.shard.and(self.settings.spp),
            fill: (self.fill * 10.0).round() as u32,
        }
    }
}
