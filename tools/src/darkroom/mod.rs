//! From a picture's sums to its files: the denoiser, the imagers, the tone map and the format. A
//! render and a merge share it, so they give the same.

pub(crate) mod exposure;
pub(crate) mod oidn;

use std::fmt;
use std::path::Path;
use std::time::Duration;

use alhazen_gpu::Device;
use alhazen_render::{Display, Finish, Finisher, Look, Negative, Print, Renderer};
use alhazen_scene::{Aov, Backdrop, RenderSettings, Settings};
use glam::Vec3;

use self::exposure::{Exposer, is_black};
use crate::output::{image_file, passes};
use crate::{Error, ImageFormat, staging, write_atomically};

/// What takes the noise out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denoiser {
    /// Intel Open Image Denoise, of this version.
    Oidn(&'static str),
    /// alhazen's own, in GLSL.
    Builtin,
}

impl Denoiser {
    /// The one that these settings would run on this machine, if they ask for any.
    pub fn of(settings: &Settings) -> Option<Self> {
        let installed = || oidn::find().map_or(Self::Builtin, |oidn| Self::Oidn(&oidn.version));
        denoises_display(settings).then(installed)
    }
}

impl fmt::Display for Denoiser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Oidn(version) => write!(f, "Open Image Denoise {version}"),
            Self::Builtin => f.write_str("the built-in GLSL denoiser"),
        }
    }
}

/// Whether PNG and JPEG are denoised. An EXR only is if the settings say so outright.
pub(crate) fn denoises_display(settings: &Settings) -> bool {
    settings.denoise.unwrap_or(settings.spp.is_none() && settings.show.is_none())
}

/// What is to be finished, and how.
pub(crate) struct Subject<'a> {
    pub negative: &'a Negative,
    pub settings: &'a Settings,
    pub exposer: Exposer,
    /// A renderer in sync, whose world has the imagers.
    pub imagers: Option<&'a Renderer>,
}

impl Subject<'_> {
    fn backdrop(&self) -> Backdrop {
        staging::render_settings(self.settings, self.negative.size()).backdrop
    }
}

pub(crate) struct Darkroom {
    device: Device,
    pub finisher: Finisher,
    /// Made when first needed: an EXR of so many samples never does.
    display: Option<Display>,
    /// The last one made, since a second format needs the same again.
    print: Option<(Finish, Print)>,
    pub denoised_by: Option<Denoiser>,
    has_warned_of_black: bool,
}

impl Darkroom {
    pub fn new(device: &Device) -> Result<Self, Error> {
        Ok(Self {
            device: device.clone(),
            finisher: Finisher::new(device)?,
            display: None,
            print: None,
            denoised_by: None,
            has_warned_of_black: false,
        })
    }

    pub fn display(&mut self) -> Result<&mut Display, Error> {
        let display = self.display.take().map_or_else(|| Display::new(&self.device), Ok)?;
        Ok(self.display.insert(display))
    }

    /// Compiles what finishing needs, so that a fault shows before the render. If `timed`, the
    /// result is an estimate of how long finishing will take.
    pub fn rehearse(
        &mut self,
        renderer: &Renderer,
        denoise: bool,
        timed: bool,
    ) -> Result<Duration, Error> {
        let size = renderer.world().resource::<RenderSettings>().size;
        let oidn = denoise.then(oidn::find).flatten();
        let finish = Finish { denoise: denoise && oidn.is_none(), ..Finish::default() };
        let bands = f64::from(size.y) / f64::from(renderer.film().size().y);
        let on_device = self.finisher.rehearse(renderer, &finish)?.mul_f64(bands);
        let on_host = oidn.filter(|_| timed).map(|oidn| oidn.rehearse(size)).transpose();
        Ok(on_device + on_host.map_err(Error::Denoiser)?.unwrap_or_default())
    }

    /// For when the sums or the imagers may change.
    pub fn forget_print(&mut self) {
        self.print = None;
    }

    pub fn look(&mut self, exposer: Exposer, negative: &Negative) -> Result<Look, Error> {
        Ok(match exposer {
            Exposer::Fixed(look) => look,
            Exposer::Metered(meter) => {
                meter.look(&self.display()?.survey_negative(negative, &Look::default())?)
            }
        })
    }

    pub fn radiance(&mut self, subject: &Subject) -> Result<Vec<Vec3>, Error> {
        self.with_print(subject, linear(subject), |_, print| Ok(print.radiance()))
    }

    pub fn pass(&mut self, subject: &Subject, aov: Aov) -> Result<Vec<(String, Vec<f32>)>, Error> {
        self.with_print(subject, linear(subject), |_, print| {
            let pixels = || 0..print.pixels.len();
            let channels = passes::pass(print, subject.negative, aov)?.into_iter();
            Ok(channels
                .map(|it| (it.name.clone(), pixels().map(|at| it.at(at)).collect()))
                .collect())
        })
    }

    pub fn srgb(&mut self, subject: &Subject) -> Result<Vec<[u8; 4]>, Error> {
        let look = self.look(subject.exposer, subject.negative)?;
        let finish = Finish { denoise: denoises_display(subject.settings), look };
        self.with_print(subject, finish, |this, print| Ok(this.display()?.develop_print(print)?))
    }

    /// Writes an image with `notes` in its header; an EXR has the settings there too.
    pub fn save(
        &mut self,
        subject: &Subject,
        file: &Path,
        mut notes: Vec<(String, String)>,
    ) -> Result<(), Error> {
        let Subject { negative, settings, .. } = *subject;
        let size = negative.size();
        let encoded = match ImageFormat::of(file)? {
            ImageFormat::Exr => self.with_print(subject, linear(subject), |_, print| {
                notes.extend(settings_notes(settings));
                let aovs = settings.aov.as_deref().unwrap_or_default();
                Ok(image_file::exr(size, passes::channels(print, negative, aovs)?, &notes))
            })?,
            ImageFormat::Png => {
                let has_alpha = settings.transparent == Some(true);
                image_file::png(size, &self.srgb_for(subject, file)?, has_alpha, &notes)
            }
            ImageFormat::Jpeg => image_file::jpeg(size, &self.srgb_for(subject, file)?, &notes),
        };
        write_atomically(file, &encoded.map_err(|cause| Error::Write { file: file.into(), cause })?)
    }

    /// Warns of the first file that comes out black.
    fn srgb_for(&mut self, subject: &Subject, file: &Path) -> Result<Vec<[u8; 4]>, Error> {
        let pixels = self.srgb(subject)?;
        if !self.has_warned_of_black && subject.settings.show.is_none() && is_black(&pixels) {
            self.has_warned_of_black = true;
            tracing::warn!(
                "{} is black: next to no light reaches the picture. The environment cannot light \
                 a closed room: add a [[light]] in a scene file, or stand outside with \
                 --look-from. If the light is only dim, use --exposure auto",
                file.display()
            );
        }
        Ok(pixels)
    }

    fn with_print<T>(
        &mut self,
        subject: &Subject,
        finish: Finish,
        work: impl FnOnce(&mut Self, &Print) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let print = match self.print.take().filter(|(last, _)| *last == finish) {
            Some((_, print)) => print,
            None => self.make_print(subject, finish)?,
        };
        let result = work(self, &print);
        self.print = Some((finish, print));
        result
    }

    fn make_print(&mut self, subject: &Subject, finish: Finish) -> Result<Print, Error> {
        let negative = subject.negative;
        let mut print = Print::new(negative, &finish.look, subject.backdrop());
        if finish.denoise {
            self.denoised_by = Some(self.denoise(subject, &mut print)?);
        }
        if let Some(renderer) = subject.imagers {
            self.finisher.run_imagers(renderer, negative, &mut print)?;
        }
        Ok(print)
    }

    /// A failure of the library, as for lack of memory, must not cost the render.
    fn denoise(&mut self, subject: &Subject, print: &mut Print) -> Result<Denoiser, Error> {
        if let Some(oidn) = oidn::find() {
            let cancel = subject.imagers.map(|renderer| renderer.pace().interrupt.clone());
            let is_shadowed =
                subject.settings.ground == Some(true) && print.backdrop() == Backdrop::Environment;
            match oidn.denoise_print(
                subject.negative,
                print,
                is_shadowed,
                &cancel.unwrap_or_default(),
            ) {
                Err(error @ Error::Denoiser(_)) => tracing::warn!("{error}"),
                outcome => {
                    outcome?;
                    self.finisher.denoise_alpha(subject.negative, print)?;
                    return Ok(Denoiser::Oidn(&oidn.version));
                }
            }
        }
        self.finisher.denoise(subject.negative, print)?;
        Ok(Denoiser::Builtin)
    }
}

/// What an EXR says of its making: the release, and the settings as flags for a shell.
pub(crate) fn settings_notes(settings: &Settings) -> [(String, String); 2] {
    let quoted = |flag: &String| {
        let (name, value) = flag.split_once('=')?;
        Some(format!("{name}={}", shlex::try_quote(value).ok()?))
    };
    let flags: Vec<_> = settings.to_flags().iter().filter_map(quoted).collect();
    [
        ("alhazen/version".into(), env!("CARGO_PKG_VERSION").into()),
        ("alhazen/settings".into(), flags.join(" ")),
    ]
}

/// The finish of an EXR.
fn linear(subject: &Subject) -> Finish {
    Finish { denoise: subject.settings.denoise == Some(true), ..Finish::default() }
}
