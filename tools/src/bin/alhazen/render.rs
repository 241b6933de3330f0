//! `alhazen render`

use std::path::PathBuf;
use std::{panic, thread};

use alhazen::{
    Device, DeviceOptions, Exposure, OutputCheck, Picture, Scene, Settings, Size, Stop, Stopwatch,
    write_atomically,
};

use crate::check_flags;
use crate::outputs::{Outputs, parse_image_path};
use crate::report::{KernelReport, PictureReport, Report, Times};
use crate::terminal::{SamplingBar, print};

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Render {
    /// A glTF file, a .toml scene file or a built-in scene
    #[arg(value_name = "SCENE", default_value = "showcase")]
    path: PathBuf,
    /// A .png, .jpg or .exr to write; may be repeated (default: SCENE.render.png)
    #[arg(short, long = "output", value_name = "OUT", value_parser = parse_image_path)]
    outputs: Vec<PathBuf>,
    /// One of `alhazen devices`, by index or part of its name (default: the fastest)
    #[arg(long, value_name = "NAME|INDEX", env = "ALHAZEN_DEVICE")]
    device: Option<String>,
    /// Write the samples, the device and the times as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Time each kernel on the device, for standard error and the report
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    settings: Settings,
}

impl Render {
    pub fn run(self) -> anyhow::Result<()> {
        let stopwatch = Stopwatch::start();
        check_flags(&self.settings)?;
        let (device, mut scene, outputs) = self.open()?;
        outputs.leave_out_unseen(&mut scene.settings);
        let settings = scene.settings.clone();
        let mut picture = Picture::new(&device, scene)?;
        let mut times = Times { load: stopwatch.elapsed(), ..Times::default() };
        // What has run so far is loading, and no part of the profile.
        device.take_timings();
        if outputs.are_displayed() {
            times.render = picture.meter_ahead(!outputs.hold_radiance())?;
            times.load = stopwatch.elapsed() - times.render;
        }

        let mut pictures = Vec::new();
        for frame in outputs.frames() {
            pictures.push(render_one(&mut picture, &settings, &outputs, frame, &mut times)?);
        }

        let kernels = KernelReport::take_all(&device);
        for KernelReport { name, dispatches, seconds } in &kernels {
            tracing::info!("{seconds:>10.4} s {dispatches:>8} dispatches  {name}");
        }
        if let Some(file) = &self.report {
            times.total = stopwatch.elapsed();
            let report = Report::new(&device, picture.size().into(), &pictures, times, &kernels);
            write_atomically(file, (serde_json::to_string_pretty(&report)? + "\n").as_bytes())?;
        }
        Ok(())
    }

    /// Reads the scene while the driver starts, and makes sure that the results can be written.
    fn open(&self) -> anyhow::Result<(Device, Scene, Outputs)> {
        let selector = self.device.clone();
        let options = DeviceOptions { selector, timing: self.profile, ..DeviceOptions::default() };
        thread::scope(|scope| {
            let device = scope.spawn(|| Device::open(&options));
            let scene = Scene::load(&self.path, self.settings.clone())?;
            let outputs =
                Outputs::new(self.outputs.clone(), &self.path, scene.settings.frames.clone())?;
            let images = outputs.frames().into_iter().flat_map(|frame| outputs.files(frame));
            let mut check = OutputCheck::new(&scene.files);
            images.chain(self.report.clone()).try_for_each(|file| check.admit(&file))?;
            Ok((device.join().unwrap_or_else(|bug| panic::resume_unwind(bug))?, scene, outputs))
        })
    }
}

/// Samples and saves a still, or one frame of a sequence.
fn render_one(
    picture: &mut Picture,
    settings: &Settings,
    outputs: &Outputs,
    frame: Option<u32>,
    times: &mut Times,
) -> anyhow::Result<PictureReport> {
    let (mut frames_before, mut frames_after) = (0, 0);
    if let Some((frame, frames)) = frame.zip(settings.frames.as_ref()) {
        (frames_before, frames_after) = (frame - frames.0.start(), frames.0.end() - frame);
        let stopwatch = Stopwatch::start();
        picture.set_time(settings.time_of_frame(frame))?;
        times.load += stopwatch.elapsed();
    }
    let bar = SamplingBar::new(frames_after);
    let sampled = picture.sample(move |progress| bar.show(progress))?;
    times.render += sampled.tracing;

    let exposure = outputs.are_displayed().then(|| picture.exposure()).transpose()?;
    let metered = exposure.filter(|&stops| match settings.exposure {
        None => stops != 0.0,
        Some(set) => set == Exposure::Auto,
    });
    if let Some(stops) = metered.filter(|_| frames_before == 0) {
        tracing::info!("Metered an exposure of {stops:+.1} EV; --exposure sets another");
    }
    let ending = match sampled.stop {
        Stop::Spp => "",
        Stop::NoiseTarget => ", until clean",
        Stop::TimeLimit => ", until the time was up",
    };
    tracing::info!(
        "Rendered {} at {} spp in {:.1} s on {}{ending}",
        Size(picture.size()),
        sampled.samples,
        sampled.tracing.wall.as_secs_f64(),
        picture.renderer().device().info().name,
    );
    let files = outputs.files(frame);
    for file in &files {
        picture.save(file)?;
        print(format_args!("{}\n", file.display()))?;
    }
    Ok(PictureReport::new(frame, &sampled, exposure, &files))
}
