//! Pictures in several bands, which the command line only has past 4K.

use alhazen_scene::{Aov, Size};

use super::*;
use crate::{Checkpoint, DeviceOptions, Recipe, Stop};

const SIZE: UVec2 = UVec2::new(4, 384);
const WHOLE: u32 = SIZE.x * SIZE.y;

fn cornell(device: &Device, settings: &Settings, band_pixels: u32) -> (Picture, Recipe) {
    let settings = Settings { size: Some(Size(SIZE)), denoise: Some(false), ..settings.clone() };
    let scene = Scene::load("cornell", settings).unwrap();
    let recipe = Recipe::of("cornell".as_ref(), &scene).unwrap();
    let mut picture = Picture::new(device, scene).unwrap();
    picture.sampling = Sampling::new(&mut picture.renderer, band_pixels).unwrap();
    assert_eq!(picture.sampling.bands.are_several(), band_pixels < WHOLE);
    (picture, recipe)
}

#[test]
fn bands_give_the_picture_of_one_film_and_follow_a_change() {
    let device = Device::open(&DeviceOptions::default()).unwrap();
    let settings = Settings { spp: Some(6), aov: Some(vec![Aov::Depth]), ..Settings::default() };
    let [whole, banded] = [WHOLE, WHOLE / 3].map(|band_pixels| {
        let (mut picture, _) = cornell(&device, &settings, band_pixels);
        picture.sample(|_| {}).unwrap();
        picture.world_mut().resource_mut::<RenderSettings>().seed = 1;
        assert_eq!(picture.sample(|_| {}).unwrap().samples, 6);
        (picture.radiance().unwrap(), picture.pass(Aov::Depth).unwrap())
    });
    assert!(whole == banded);
}

#[test]
fn adaptive_bands_resume_bit_for_bit_after_any_step() {
    let device = Device::open(&DeviceOptions::default()).unwrap();
    let settings = Settings { spp: Some(200), noise_target: Some(0.03), ..Settings::default() };
    let folder = tempfile::tempdir().unwrap();
    let (mut picture, recipe) = cornell(&device, &settings, WHOLE / 3);
    let mut files = Vec::new();
    while picture.step().unwrap().is_continue() {
        files.push(folder.path().join(files.len().to_string()));
        picture.save_checkpoint(&files[files.len() - 1], &recipe, None).unwrap();
    }
    let (sampled, unbroken) = (picture.sample(|_| {}).unwrap(), picture.radiance().unwrap());
    assert!(sampled.mean_samples > 32.0 && sampled.mean_samples < 190.0, "{sampled:?}");

    for file in &files {
        picture.sampling = Sampling::new(&mut picture.renderer, WHOLE / 3).unwrap();
        picture.resume(Checkpoint::open(file).unwrap().unwrap(), &recipe, None).unwrap();
        assert_ne!(picture.sample(|_| {}).unwrap().stop, Stop::Interrupted);
        assert!(picture.radiance().unwrap() == unbroken, "after step {}", file.display());
    }
}
