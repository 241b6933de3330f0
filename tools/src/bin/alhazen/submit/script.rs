//! The batch scripts of a job. What the user wrote stands only in quoted words of a command, and
//! never in an `#SBATCH` line, where Slurm would give `%`, quotes and line ends a meaning.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use super::Plan;
use crate::outputs::flag;
use crate::render::Render;

const TASK: &str = r#""$SLURM_ARRAY_TASK_ID""#;

pub struct Scripts {
    pub array: Vec<u8>,
    /// The merge's lines after its first.
    merge: Option<Vec<u8>>,
}

/// Shell source, made of literal code and quoted words.
#[derive(Clone, Default)]
struct Shell(Vec<u8>);

impl Shell {
    fn code(mut self, code: &str) -> Self {
        self.0.extend(code.as_bytes());
        self
    }

    /// Goes on with the current word.
    fn text(mut self, text: impl AsRef<OsStr>) -> Self {
        let quoted = shlex::bytes::try_quote(text.as_ref().as_encoded_bytes());
        self.0.extend(&*quoted.expect("no argument or path holds a zero byte"));
        self
    }

    fn word(self, word: impl AsRef<OsStr>) -> Self {
        self.code(" ").text(word)
    }

    fn words(self, words: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        words.into_iter().fold(self, Self::word)
    }

    /// A word that is the file's name with the task's number before its extension.
    fn task_file(self, file: &Path) -> Self {
        let numbered = self.text(file.with_extension("")).code(".").code(TASK);
        file.extension()
            .into_iter()
            .fold(numbered, |shell, extension| shell.code(".").text(extension))
    }
}

impl Scripts {
    /// `requests` are `#SBATCH` lines for both jobs.
    pub fn new(flags: &Render, plan: &Plan, requests: &str) -> io::Result<Self> {
        let (program, shards) = (env::current_exe()?, plan.folder.join("shards"));
        let enter = Shell::default()
            .code(requests)
            .code("#SBATCH --requeue\n#SBATCH --open-mode=append\n\ncd")
            .word(env::current_dir()?)
            .code(" || exit\n");
        let device = flags.device.selector.iter().map(|device| flag("--device", device));

        let own_checkpoint = plan.folder.join("task.checkpoint");
        let checkpoint = flags.checkpoint.as_ref().map_or(own_checkpoint.clone(), PathBuf::from);
        let mut task = Shell::default()
            .code("#!/bin/sh\n#SBATCH --job-name=alhazen\n")
            .code(&format!("#SBATCH --array=0-{}\n", plan.tasks - 1));
        task.0.extend(&enter.0);
        task = task
            .code("mkdir -p")
            .word(&plan.folder)
            .code("\n# On SIGTERM, wait while the render saves its checkpoint.\ntrap : TERM\n")
            .text(&program)
            .code(" render")
            .words(passed_on(flags))
            .words(device.clone())
            .code(" --checkpoint=")
            .task_file(&checkpoint);
        if let Some(report) = &flags.report {
            task = task.code(" --report=").task_file(report);
        }
        task = match plan.shards_for_display {
            None => task.words(flags.outputs.words()).code(" --task="),
            Some(for_display) => task
                .word(flag("--output-dir", &shards))
                .code(" --output=")
                .task_file(Path::new(if plan.is_sequence { "shard.####.exr" } else { "shard.exr" }))
                .words(for_display.then_some("--for-display"))
                .code(" --shard="),
        };
        task =
            task.code(&format!("{TASK}/{} --", plan.tasks)).words(&flags.scenes).code(" || exit\n");
        if flags.checkpoint.is_none() {
            task = task.code("rm -f ").task_file(&own_checkpoint).code("*\n");
        }

        let merge = plan.shards_for_display.map(|_| {
            let command = enter.code("exec").word(&program).code(" merge");
            command.words(flags.outputs.words()).words(device).word(&shards).code("\n").0
        });
        Ok(Self { array: task.code("exit\n").0, merge })
    }

    /// The script that follows the job `array`, if its tasks are shards.
    pub fn merge(&self, array: &str) -> Option<Vec<u8>> {
        let start = format!(
            "#!/bin/sh\n#SBATCH --job-name=alhazen-merge\n#SBATCH --dependency=afterok:{array}\n"
        );
        Some([start.as_bytes(), self.merge.as_ref()?].concat())
    }
}

/// The flags that are the same for every task.
fn passed_on(flags: &Render) -> impl Iterator<Item = OsString> {
    let interval = flags.checkpoint_every.map(|seconds| format!("--checkpoint-every={seconds}"));
    let switches = [(flags.profile, "--profile"), (flags.overwrite, "--overwrite")];
    let switches = switches.into_iter().filter(|&(on, _)| on).map(|(_, name)| name.into());
    flags.settings.to_flags().into_iter().chain(interval).chain(switches).map(Into::into)
}
