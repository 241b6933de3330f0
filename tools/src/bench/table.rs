//! Results and comparisons as text.

use std::fmt::{self, Display, Formatter};

use clap::ValueEnum;

use super::comparison::Change;
use super::{Check, Comparison, Rate, Results, SceneResult, Setup};
use crate::Size;

const ABSENT: &str = "-";
/// The table of kernels is continued below after this many scenes.
const MOST_COLUMNS: usize = 7;
/// Of a scene's name, at the head of a column.
const MOST_LETTERS: usize = 10;

impl Display for Setup {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let traversal = self.traversal.to_possible_value().ok_or(fmt::Error)?;
        let Self { device, driver, size, .. } = self;
        write!(f, "{device}, {driver}; {} traversal; {}", traversal.get_name(), Size(*size))
    }
}

impl Display for Results {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "{}; alhazen {}\n", self.setup, self.version)?;
        let head = [
            [
                "",
                "Samples",
                "Camera rays",
                "Bounce rays",
                "Shadow rays",
                "Load",
                "BVH",
                "Memory",
                "",
                "",
            ],
            ["Scene", "M/s", "M/s", "M/s", "M/s", "s", "s", "MiB", "Runs", "Picture"],
        ];
        let head = head.map(|row| row.map(String::from).into());
        write_table(f, head.into_iter().chain(self.scenes.iter().map(figures)).collect())?;
        write_kernels(
            f,
            "Kernel, ns per sample",
            &Vec::from_iter(&self.scenes),
            |scene, kernel| nanoseconds(scene, kernel).map(three_digits),
        )?;
        match self.score {
            Some(Rate { median, spread }) => {
                writeln!(f, "\nScore: {} ±{:.1}%", three_digits(median), 100.0 * spread)
            }
            None => writeln!(f, "\nNo score: a picture is wrong"),
        }
    }
}

impl Display for Comparison<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let baseline = self.baseline;
        writeln!(f, "Baseline: {}; alhazen {}\n", baseline.setup, baseline.version)?;
        let head = [
            "Change",
            "Samples/s",
            "Noise",
            "Camera",
            "Bounce",
            "Shadow",
            "Load",
            "BVH",
            "Memory",
            "Verdict",
        ];
        let head = [head.map(String::from).into()];
        write_table(f, head.into_iter().chain(self.changes.iter().map(changes)).collect())?;
        let scenes: Vec<_> = self.changes.iter().map(|change| change.after).collect();
        write_kernels(f, "Kernel, change in time", &scenes, |scene, kernel| {
            let before = nanoseconds(baseline.scene(&scene.name)?, kernel)?;
            Some(per_cent(nanoseconds(scene, kernel)? / before))
        })?;
        for scene in self.results.scenes.iter().filter(|it| baseline.scene(&it.name).is_none()) {
            writeln!(f, "\n{} is not in the baseline", scene.name)?;
        }
        match self.score_ratio() {
            Some(ratio) => writeln!(f, "\nChange in score: {}", per_cent(ratio)),
            None => writeln!(f, "\nThe scores cannot be compared: a picture is wrong"),
        }
    }
}

fn figures(scene: &SceneResult) -> Vec<String> {
    let millions = |rate: Option<Rate>| {
        rate.map_or(ABSENT.into(), |Rate { median, spread }| {
            format!("{} {:>4}", three_digits(median / 1e6), format!("±{:.0}%", 100.0 * spread))
        })
    };
    let check = match scene.check {
        Check::Right => "right",
        Check::Unchanged => "unchanged",
        Check::Plausible => "plausible",
        Check::Wrong(_) => "WRONG",
    };
    let mut row = vec![scene.name.clone(), millions(Some(scene.samples_per_second))];
    row.extend(scene.ray_rates().map(millions));
    row.extend([scene.load_seconds, scene.bvh_seconds].map(|seconds| format!("{seconds:.2}")));
    row.extend([(scene.device_bytes >> 20).to_string(), scene.runs.to_string(), check.into()]);
    row
}

fn changes(change: &Change) -> Vec<String> {
    let Change { before, after, noise } = change;
    let of_rates = |(before, after): (Option<Rate>, Option<Rate>)| {
        before
            .zip(after)
            .map_or(ABSENT.into(), |(before, after)| per_cent(after.median / before.median))
    };
    let verdict = match change.ratio() {
        None => "wrong picture",
        Some(_) if change.is_regression() => "SLOWER",
        Some(_) if change.is_gain() => "faster",
        Some(_) => "within noise",
    };
    let speed = change.ratio().map_or(ABSENT.into(), per_cent);
    // A loss by some factor is a smaller percentage than a gain by it.
    let noise = if change.ratio() < Some(1.0) { noise / (1.0 + noise) } else { *noise };
    let mut row = vec![after.name.clone(), speed, format!("±{:.0}%", 100.0 * noise)];
    row.extend(before.ray_rates().into_iter().zip(after.ray_rates()).map(of_rates));
    row.push(per_cent(after.load_seconds / before.load_seconds));
    row.push(per_cent(after.bvh_seconds / before.bvh_seconds));
    row.push(per_cent(after.device_bytes as f64 / before.device_bytes as f64));
    row.push(verdict.into());
    row
}

fn nanoseconds(scene: &SceneResult, kernel: &str) -> Option<f64> {
    scene.kernels.iter().find(|time| time.name == kernel).map(|time| time.nanoseconds_per_sample)
}

/// A row for each kernel, and a column for each scene.
fn write_kernels(
    f: &mut Formatter,
    title: &str,
    scenes: &[&SceneResult],
    cell: impl Fn(&SceneResult, &str) -> Option<String>,
) -> fmt::Result {
    for scenes in scenes.chunks(MOST_COLUMNS) {
        let headings = scenes.iter().map(|scene| heading(&scene.name));
        let mut rows = vec![Vec::from_iter([title.into()].into_iter().chain(headings))];
        for kernel in scenes.iter().flat_map(|scene| &scene.kernels).map(|time| &time.name) {
            if rows.iter().all(|row| row[0] != *kernel) {
                let cells = scenes.iter().map(|scene| cell(scene, kernel).unwrap_or(ABSENT.into()));
                rows.push([kernel.clone()].into_iter().chain(cells).collect());
            }
        }
        writeln!(f)?;
        write_table(f, rows)?;
    }
    Ok(())
}

/// The part of a scene's name that tells it from others: no flags, folder or suite's prefix.
fn heading(name: &str) -> String {
    let path = name.split_once(" --").map_or(name, |(path, _)| path);
    let file = path.rsplit_once(['/', '\\']).map_or(path, |(_, file)| file);
    file.trim_start_matches("bench-").chars().take(MOST_LETTERS).collect()
}

/// The first column is set left, and the others right.
fn write_table(f: &mut Formatter, rows: Vec<Vec<String>>) -> fmt::Result {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    for row in &rows {
        let mut line = format!("{:<1$}", row[0], width(0));
        for (column, cell) in row.iter().enumerate().skip(1) {
            line += &format!("  {cell:>0$}", width(column));
        }
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}

fn three_digits(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{value:.decimals$}")
}

fn per_cent(ratio: f64) -> String {
    if ratio.is_finite() { format!("{:+.1}%", 100.0 * (ratio - 1.0)) } else { ABSENT.into() }
}
