//! Meters small renders ahead of the real one, for what a finished film comes too late to decide:
//! how bright the studio must be, and one exposure for a whole sequence.

use alhazen_render::{Display, FilmPlan, Look, Renderer};
use alhazen_scene::{Environment, Material, Playback, RenderSettings, Settings, Workflow, update};
use bevy_ecs::prelude::*;
use glam::UVec2;

use crate::darkroom::exposure::Exposer;
use crate::{Error, Spent, Stopwatch};

/// With [`SAMPLES`], a fiftieth of the work of one sample at the default size.
const LONGEST_SIDE: u32 = 64;
const SAMPLES: u32 = 8;
/// The same for every picture, so that the exposure does not depend on the picture's seed.
const SEED: u64 = 0x7069_6c6f;
/// A sequence is metered at so many moments, its first and its last among them.
const MOST_MOMENTS: u32 = 9;
/// How far the studio is kept below the scene's own highlights: a portrait's lighting ratio of 3:1.
const FILL_STOPS: f32 = 1.5;

/// What the pilot has decided.
pub(crate) struct Metering {
    pub look: Look,
    /// The stops by which the world's environment has been raised.
    pub fill: f32,
}

/// Borrows a renderer for small pictures.
pub(crate) struct Pilot<'a> {
    pub renderer: &'a mut Renderer,
    pub display: &'a mut Display,
    pub settings: &'a Settings,
    /// The time in which it has traced rays.
    pub tracing: Spent,
}

/// Whether the studio may be raised: nobody has chosen the light or the exposure.
pub(crate) fn can_fill(settings: &Settings, world: &mut World) -> bool {
    // The film cannot tell an unlit colour from the backdrop where they share a pixel, so dimming
    // a raised backdrop again would draw a dark line around such a surface.
    let has_unlit =
        world.query::<&Material>().iter(world).any(|material| material.workflow == Workflow::Unlit);
    let Settings { exposure, env, env_intensity, .. } = settings;
    exposure.is_none() && env.is_none() && env_intensity.is_none() && !has_unlit
}

impl Pilot<'_> {
    /// `None` if nothing needs metering. The renderer is left at its own size, time and plan.
    pub fn run(&mut self, fills: bool) -> Result<Option<Metering>, Error> {
        let plan = self.renderer.plan().clone();
        // The same samples for every shard, so that all decide alike.
        self.renderer.set_plan(FilmPlan { rows: None, first_sample: 0, ..plan.clone() });
        let world = self.renderer.world_mut();
        let full = world.resource::<RenderSettings>().clone();
        let playback = *world.resource::<Playback>();
        let scale = (LONGEST_SIDE as f32 / full.size.max_element() as f32).min(1.0);
        let size = (full.size.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE);
        // Never the picture's own seed, or a small picture would start with the pilot's samples.
        let seed = SEED + u64::from(full.seed == SEED);
        world.insert_resource(RenderSettings { size, seed, ..full.clone() });

        let metering = self.meter(&moments(self.settings, playback), fills);

        let world = self.renderer.world_mut();
        world.insert_resource(full);
        world.insert_resource(playback);
        self.renderer.set_plan(plan);
        self.renderer.sync()?;
        metering
    }

    fn meter(&mut self, moments: &[Playback], fills: bool) -> Result<Option<Metering>, Error> {
        let Some(look) = self.darkest_look(moments)? else { return Ok(None) };
        let fill = -look.exposure - FILL_STOPS;
        if !fills || fill <= 0.0 {
            return Ok(Some(Metering { look, fill: 0.0 }));
        }
        self.renderer.world_mut().resource_mut::<Environment>().intensity *= fill.exp2();
        // The studio adds to the highlights, by as much of it as reaches them.
        let filled = self.darkest_look(moments)?.unwrap_or(look);
        Ok(Some(Metering { look: Look { backdrop_exposure: -fill, ..filled }, fill }))
    }

    /// The look for the brightest of the moments that need metering.
    fn darkest_look(&mut self, moments: &[Playback]) -> Result<Option<Look>, Error> {
        let mut looks = Vec::new();
        for &moment in moments {
            let world = self.renderer.world_mut();
            world.insert_resource(moment);
            update(world);
            // Lamps may be off at one moment and on at the next.
            let Exposer::Metered(meter) = Exposer::new(self.settings, world) else { continue };
            self.renderer.sync()?;
            let stopwatch = Stopwatch::start();
            self.renderer.render(SAMPLES)?;
            self.tracing += stopwatch.elapsed();
            let survey = self.display.survey(self.renderer.film().into(), &Look::default())?;
            looks.extend(meter.reading(&survey));
        }
        Ok(looks.into_iter().min_by(|a, b| a.exposure.total_cmp(&b.exposure)))
    }
}

/// Frames spread evenly over the sequence, or the one moment of a still.
fn moments(settings: &Settings, now: Playback) -> Vec<Playback> {
    let Some(frames) = &settings.frames else { return vec![now] };
    let (first, span) = (*frames.0.start(), frames.0.end() - frames.0.start());
    let steps = span.min(MOST_MOMENTS - 1);
    let frame = |step| first + (u64::from(span) * step / u64::from(steps.max(1))) as u32;
    (0..=steps.into())
        .map(|step| Playback { time: Some(settings.time_of_frame(frame(step))), ..now })
        .collect()
}
