//! Results on standard output; progress, warnings and errors on standard error.

use std::fmt;
use std::io::{self, Write};

use alhazen::{Denoiser, Progress};
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;

/// Prints a result. A reader that has left, as `head` does, is no error.
pub fn print(text: impl fmt::Display) -> io::Result<()> {
    print_bytes(text.to_string().as_bytes())
}

/// The same, for what need not be UTF-8.
pub fn print_bytes(bytes: &[u8]) -> io::Result<()> {
    match io::stdout().write_all(bytes) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Says which denoiser has run.
pub fn tell_denoiser(denoiser: Option<Denoiser>) {
    match denoiser {
        Some(builtin @ Denoiser::Builtin) => tracing::info!(
            "Denoised with {builtin}. Open Image Denoise does better: tools/setup installs it, \
             or ALHAZEN_OIDN names it"
        ),
        Some(oidn) => tracing::info!("Denoised with {oidn}"),
        None => {}
    }
}

/// Sends what is logged to standard error, as compilers do: `warning: ...`.
pub fn show_warnings() {
    tracing_subscriber::fmt()
        .with_max_level(Level::INFO)
        .with_writer(io::stderr)
        .event_format(Plain)
        .init();
}

struct Plain;

impl<S, N> FormatEvent<S, N> for Plain
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<S, N>,
        mut writer: Writer,
        event: &Event,
    ) -> fmt::Result {
        // The window's libraries log what is of no use to our users.
        if !event.metadata().target().starts_with("alhazen") {
            return Ok(());
        }
        let mut message = String::new();
        context.format_fields(Writer::new(&mut message), event)?;
        // A compiler's `file:LINE: error:` starts the line, where editors look for it.
        let is_labelled = message.lines().next().is_some_and(|line| line.contains(": error: "));
        let label = match *event.metadata().level() {
            Level::ERROR if !is_labelled => "error: ",
            Level::WARN => "warning: ",
            _ => "",
        };
        writeln!(writer, "{label}{message}")
    }
}

/// The progress of one picture in a sequence, with the time that all of it has left. It is drawn
/// only on a terminal, and is cleared when dropped.
pub struct SamplingBar(ProgressBar);

impl SamplingBar {
    const STEPS: u64 = 10_000;

    pub fn new(pictures_after: u32) -> Self {
        let time_left = move |state: &ProgressState, text: &mut dyn fmt::Write| {
            let done = f64::from(state.fraction());
            if done > 0.0 {
                let left = state.elapsed().mul_f64((1.0 - done + f64::from(pictures_after)) / done);
                // A bar that cannot be drawn is no reason to stop.
                _ = write!(text, "{} left", HumanDuration(left));
            }
        };
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {msg:>10}  {left:<16}")
            .expect("the template is valid")
            .with_key("left", time_left);
        Self(ProgressBar::new(Self::STEPS).with_style(style).with_finish(ProgressFinish::AndClear))
    }

    pub fn show(&self, progress: Progress) {
        self.0.set_message(format!("{:.0} spp", progress.samples.floor()));
        self.0.set_position((progress.done * Self::STEPS as f64) as u64);
    }
}
