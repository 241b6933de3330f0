//! Develops the film into frames for the window.

use alhazen_gpu::{Device, GpuError};
use alhazen_render::{Display, Finish, Look};
use alhazen_scene::{Environment, Settings};
use glam::UVec2;

use crate::Error;
use crate::darkroom::denoises_display;
use crate::view::backstage::document::Document;
use crate::view::backstage::line::Reporter;
use crate::view::messages::{Frame, FrameView, Report};
use crate::view::sight::Sight;

/// The greys of the squares behind a transparent picture, and their side in pixels.
const CHECKER_LEVELS: [u8; 2] = [72, 96];
const CHECKER_SIDE: u32 = 12;

pub(super) struct Previewer {
    display: Display,
    /// The look and the size that the device's finished picture was made for, if it is of use.
    finished: Option<(Look, UVec2)>,
}

/// How much of the denoised picture shows at so many samples.
///
/// The denoiser does less by itself as the variance falls. Where a render would not run it at all,
/// it is also faded out, so that nothing jumps at the last sample.
fn denoised_share(settings: &Settings, samples: u32) -> f32 {
    match (settings.denoise, settings.spp) {
        _ if denoises_display(settings) => 1.0,
        (None, Some(last)) if settings.show.is_none() => {
            (1.0 - (samples - 1) as f32 / (last - 1).max(1) as f32).max(0.0)
        }
        _ => 0.0,
    }
}

impl Previewer {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self { display: Display::new(device)?, finished: None })
    }

    /// Shows the film as it is, in place of a picture of size `full`.
    pub fn show(
        &mut self,
        document: &mut Document,
        full: UVec2,
        look: Look,
        may_denoise: bool,
        reporter: &Reporter,
    ) -> Result<(), Error> {
        self.finished = None;
        let samples = document.picture.renderer().samples();
        let denoised_share =
            if may_denoise { denoised_share(document.staged(), samples) } else { 0.0 };
        let mut develop = |denoise| {
            document.picture.finish_film(&Finish { denoise, look })?;
            document.picture.develop_finished(&mut self.display, &look)
        };
        let noisy = (denoised_share < 1.0).then(|| develop(false)).transpose()?;
        let clean = (denoised_share > 0.0).then(|| develop(true)).transpose()?;
        self.finished = Some((look, document.picture.size()));
        let pixels = match (noisy, clean) {
            (Some(noisy), Some(clean)) => {
                let weight = (255.0 * denoised_share) as u8;
                noisy.into_iter().zip(clean).map(|(a, b)| mix(a, b, weight)).collect()
            }
            (noisy, clean) => noisy.or(clean).unwrap_or_default(),
        };
        send(document, full, look, pixels, reporter);
        Ok(())
    }

    /// Shows the last picture under another look, unless the finish depends on the difference.
    pub fn show_again(
        &mut self,
        document: &mut Document,
        look: Look,
        reporter: &Reporter,
    ) -> Result<bool, Error> {
        let balance = |look: Look| {
            [look.exposure, look.backdrop_exposure].map(|stops| stops - look.unlit_exposure)
        };
        let size = document.picture.size();
        let fits =
            self.finished.is_some_and(|(last, at)| at == size && balance(last) == balance(look));
        if fits {
            let pixels = document.picture.develop_finished(&mut self.display, &look)?;
            send(document, size, look, pixels, reporter);
        }
        Ok(fits)
    }

    pub fn show_final(
        &mut self,
        document: &mut Document,
        look: Look,
        reporter: &Reporter,
    ) -> Result<(), Error> {
        let pixels = document.picture.srgb()?;
        self.finished = None;
        send(document, document.picture.size(), look, pixels, reporter);
        Ok(())
    }
}

fn send(
    document: &Document,
    full_size: UVec2,
    look: Look,
    mut pixels: Vec<[u8; 4]>,
    reporter: &Reporter,
) {
    let (world, size) = (document.picture.world(), document.picture.size());
    if document.settings.transparent == Some(true) {
        for (index, pixel) in (0..).zip(&mut pixels) {
            let square =
                UVec2::new(index % size.x, index / size.x) * full_size / size / CHECKER_SIDE;
            *pixel = mix([CHECKER_LEVELS[square.element_sum() as usize % 2]; 4], *pixel, pixel[3]);
            pixel[3] = u8::MAX;
        }
    }
    let environment = world.resource::<Environment>();
    let view = FrameView {
        full_size,
        sight: Sight::of(world),
        exposure: look.exposure,
        env_intensity: environment.intensity,
        env_rotation: environment.rotation.to_degrees(),
    };
    reporter.send(Report::Frame(Frame { size, pixels, view }));
}

fn mix(a: [u8; 4], b: [u8; 4], weight_of_b: u8) -> [u8; 4] {
    let weight = u16::from(weight_of_b);
    std::array::from_fn(|i| {
        ((u16::from(a[i]) * (255 - weight) + u16::from(b[i]) * weight + 127) / 255) as u8
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_denoiser_fades_out_where_a_render_would_not_run_it() {
        let counted = Settings { spp: Some(65), ..Settings::default() };
        assert_eq!([1, 33, 65].map(|samples| denoised_share(&counted, samples)), [1.0, 0.5, 0.0]);
        assert_eq!(denoised_share(&Settings { denoise: Some(true), ..counted.clone() }, 65), 1.0);
        assert_eq!(denoised_share(&Settings { denoise: Some(false), ..counted }, 1), 0.0);
    }
}
