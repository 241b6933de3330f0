//! The settings of the picture: its camera, light, display and sampling.

use alhazen_scene::{EnvironmentSource, Exposure, RenderSettings, Settings, Show, Size};
use clap::ValueEnum;
use egui::Ui;
use glam::{UVec2, Vec3};

use super::files::Errand;
use super::widgets::{choice, color, flag_choice, number, numbers, row, section, switch, word};
use super::{Interface, inspector, navigation};
use crate::view::controls::Scale;
use crate::view::file_name;
use crate::view::messages::FrameView;

impl Interface {
    pub(super) fn render_panel(&mut self, ui: &mut Ui) {
        let Some((scene, view)) = self.session.scene.as_ref().zip(self.session.view) else {
            return;
        };
        let mut settings = scene.settings.clone();
        let (mut chosen_camera, mut variant, mut wants_map) = (None, None, false);
        ui.add_space(2.0);
        section(ui, "Camera", true, |ui| {
            if !scene.cameras.is_empty() {
                let present =
                    navigation::camera_in_use(scene).map_or("free", |at| &scene.cameras[at]);
                let options = scene.cameras.iter().enumerate();
                chosen_camera = row(ui, "Camera", "", |ui| choice(ui, present, options));
            }
            lens(ui, &mut settings, &view);
        });
        section(ui, "Environment", true, |ui| wants_map = environment(ui, &mut settings, &view));
        section(ui, "Display", true, |ui| display(ui, &mut settings, &view));
        if !scene.variants.is_empty() {
            section(ui, "Material variant", true, |ui| {
                for (index, control) in scene.variants.iter().enumerate() {
                    variant = ui
                        .push_id(index, |ui| inspector::control(ui, control))
                        .inner
                        .or(variant.take());
                }
            });
        }
        section(ui, "Shading", true, |ui| shading(ui, &mut settings));
        section(ui, "Sampling", true, |ui| sampling(ui, &mut settings, self.session.viewport()));
        section(ui, "Product shot", false, |ui| product_shot(ui, &mut settings));

        self.session.configure(|present| *present = settings);
        if let Some(index) = chosen_camera {
            navigation::look_through(&mut self.session, index);
        }
        if let Some((target, before, after)) = variant {
            self.session.edit(target, before, after);
        }
        if wants_map {
            self.ask_for_file(Errand::Environment);
        }
    }
}

/// A row for a setting that shows `present` while it is not set.
fn setting(ui: &mut Ui, label: &str, value: &mut Option<f32>, present: f32, scale: Scale) {
    let edited = row(ui, label, "", |ui| number(ui, value.unwrap_or(present).into(), scale));
    *value = edited.map(|edited| edited as f32).or(*value);
}

fn lens(ui: &mut Ui, settings: &mut Settings, view: &FrameView) {
    let lens = view.sight.camera.lens;
    let degrees = Scale::within(0.1, 179.0).usually(5.0, 120.0).unit("°");
    setting(ui, "Field of view", &mut settings.fov, view.sight.fov(), degrees);
    let (aperture, metres) =
        (lens.map_or(0.0, |lens| 2.0 * lens.aperture_radius), Scale::AMOUNT.unit(" m"));
    setting(ui, "Aperture", &mut settings.aperture, aperture, metres);
    if let Some(focus) = lens.map(|lens| lens.focus_distance).or(settings.focus_distance) {
        setting(ui, "Focus", &mut settings.focus_distance, focus, metres.at_least(1e-4));
    }
}

/// Returns whether a file is wanted.
fn environment(ui: &mut Ui, settings: &mut Settings, view: &FrameView) -> bool {
    use EnvironmentSource::{Constant, File, Sky, Studio};
    let source = settings.env.clone().unwrap_or_default();
    let present = match &source {
        Studio => "studio".into(),
        Sky => "sky".into(),
        Constant(Vec3::ZERO) => "none".into(),
        Constant(_) => "one colour".into(),
        File(map) => file_name(map),
    };
    let options = [
        (Some(Studio), "studio"),
        (Some(Sky), "sky"),
        (Some(Constant(Vec3::ONE)), "one colour"),
        (Some(Constant(Vec3::ZERO)), "none"),
        (None, "a file…"),
    ];
    let chosen = row(ui, "Source", "", |ui| choice(ui, &present, options));
    let wants_file = chosen == Some(None);
    settings.env = chosen.flatten().filter(|chosen| *chosen != source).or(settings.env.take());
    setting(ui, "Intensity", &mut settings.env_intensity, view.env_intensity, Scale::AMOUNT);
    if let Constant(radiance) = source {
        let edited = row(ui, "Colour", "", |ui| color(ui, radiance.into()));
        settings.env = edited.map(|edited| Constant(edited.into())).or(settings.env.take());
        return wants_file;
    }
    let degrees = Scale::ANY.usually(-180.0, 180.0).unit("°");
    setting(ui, "Rotation", &mut settings.env_rotation, view.env_rotation, degrees);
    if source == Studio {
        let help = "The studio's lights turn with the camera";
        if let Some(follows) =
            row(ui, "Follow camera", help, |ui| switch(ui, settings.env_rotation.is_none()))
        {
            settings.env_rotation = (!follows).then_some(view.env_rotation);
        }
    }
    wants_file
}

fn display(ui: &mut Ui, settings: &mut Settings, view: &FrameView) {
    let (stops, present) = match settings.exposure {
        Some(Exposure::Stops(stops)) => (stops, "off"),
        Some(Exposure::Auto) => (view.exposure, "always"),
        None => (view.exposure, "if needed"),
    };
    let scale = Scale::within(-64.0, 64.0).usually(-8.0, 8.0).unit(" EV");
    let dragged = row(ui, "Exposure", "", |ui| number(ui, stops.into(), scale));
    let manual = Some(Exposure::Stops(dragged.map_or(stops, |stops| stops as f32)));
    let options = [(None, "if needed"), (Some(Exposure::Auto), "always"), (manual, "off")];
    let chosen = row(ui, "Metering", "", |ui| choice(ui, present, options));
    if let Some(exposure) = chosen.or(dragged.map(|_| manual)) {
        // Metering may have raised the studio. It stays so, and with it the samples.
        if exposure.is_some() && settings.exposure.is_none() && view.env_intensity != 1.0 {
            settings.env_intensity.get_or_insert(view.env_intensity);
        }
        settings.exposure = exposure;
    }
    let tone_map =
        row(ui, "Tone map", "", |ui| flag_choice(ui, settings.tonemap.unwrap_or_default()));
    settings.tonemap = tone_map.or(settings.tonemap);
}

fn shading(ui: &mut Ui, settings: &mut Settings) {
    const LIGHT: &str = "light";
    let integrator =
        row(ui, "Integrator", "", |ui| flag_choice(ui, settings.integrator.unwrap_or_default()));
    settings.integrator = integrator.or(settings.integrator);
    let states = Show::value_variants().iter().map(|show| (Some(*show), word(show)));
    let options = [(None, LIGHT.into())].into_iter().chain(states);
    let present = settings.show.as_ref().map_or(LIGHT.into(), word);
    settings.show =
        row(ui, "Show", "", |ui| choice(ui, &present, options)).unwrap_or(settings.show);
    let bounces = settings.max_bounces.unwrap_or(RenderSettings::default().max_bounces);
    let scale = Scale::within(0.0, 10_000.0).usually(0.0, 64.0).whole();
    let edited = row(ui, "Bounces", "", |ui| number(ui, bounces.into(), scale));
    settings.max_bounces = edited.map(|bounces| bounces as u32).or(settings.max_bounces);
}

fn sampling(ui: &mut Ui, settings: &mut Settings, viewport: UVec2) {
    const FIRST_COUNT: u32 = 256;
    let count = |most: u32| Scale { slider: None, ..Scale::within(1.0, most.into()).whole() };
    if let Some(fits) = row(ui, "Fit window", "", |ui| switch(ui, settings.size.is_none())) {
        settings.size = (!fits).then_some(Size(viewport));
    }
    if let Some(Size(size)) = &mut settings.size {
        let sides = size.as_dvec2().to_array();
        let edited = row(ui, "Size", "", |ui| numbers(ui, &sides, count(16_384)));
        *size = edited.map_or(*size, |sides| UVec2::new(sides[0] as u32, sides[1] as u32));
    }
    if let Some(until_clean) = row(ui, "Until clean", "", |ui| switch(ui, settings.spp.is_none())) {
        settings.spp = (!until_clean).then_some(FIRST_COUNT);
    }
    if let Some(spp) = &mut settings.spp {
        let edited = row(ui, "Samples", "", |ui| {
            number(ui, (*spp).into(), count(alhazen_scene::MAX_SAMPLES))
        });
        *spp = edited.map_or(*spp, |edited| edited as u32);
    }
    let options = [(None, "as a render"), (Some(true), "on"), (Some(false), "off")];
    let present = options.iter().find(|(own, _)| *own == settings.denoise).map_or("", |own| own.1);
    let help = "A render denoises unless its samples are set. Then the denoiser fades out here";
    settings.denoise =
        row(ui, "Denoise", help, |ui| choice(ui, present, options)).unwrap_or(settings.denoise);
}

fn product_shot(ui: &mut Ui, settings: &mut Settings) {
    for (label, flag) in
        [("Ground", &mut settings.ground), ("Transparent", &mut settings.transparent)]
    {
        *flag = row(ui, label, "", |ui| switch(ui, *flag == Some(true))).or(*flag);
    }
}
