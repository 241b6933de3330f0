//! Wall and CPU time together.

use std::ops::{AddAssign, Sub};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

/// The time that some work took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spent {
    /// By the clock on the wall.
    pub wall: Duration,
    /// Summed over all threads of the process, a software driver's too.
    pub cpu: Duration,
}

impl AddAssign for Spent {
    fn add_assign(&mut self, other: Self) {
        self.wall += other.wall;
        self.cpu += other.cpu;
    }
}

impl Sub for Spent {
    type Output = Self;

    fn sub(self, part: Self) -> Self {
        Self { wall: self.wall.saturating_sub(part.wall), cpu: self.cpu.saturating_sub(part.cpu) }
    }
}

/// Measures [`Spent`] time.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch(Instant, ProcessTime);

impl Stopwatch {
    /// Starts now.
    pub fn start() -> Self {
        Self(Instant::now(), ProcessTime::now())
    }

    /// The time since the start.
    pub fn elapsed(&self) -> Spent {
        Spent { wall: self.0.elapsed(), cpu: self.1.elapsed() }
    }
}
