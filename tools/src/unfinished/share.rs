//! One of several equal parts of some work.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Part I of N, spelled `I/N` and counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Share {
    index: u32,
    count: u32,
}

impl Share {
    /// All of the work.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// `None` unless `index` is below `count`.
    pub fn new(index: u32, count: u32) -> Option<Self> {
        (index < count).then_some(Self { index, count })
    }

    /// Which part it is.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many parts there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Its run of `total` items. The runs of all parts follow each other, and differ in length by
    /// one at most.
    pub fn of(self, total: u32) -> Range<u32> {
        let start = |index| (u64::from(total) * u64::from(index) / u64::from(self.count)) as u32;
        start(self.index)..start(self.index + 1)
    }
}

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse().ok();
        text.split_once('/')
            .and_then(|(index, count)| Self::new(number(index)?, number(count)?))
            .ok_or("expected I/N with I from 0 to N - 1, like 0/4")
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Share {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Share> for String {
    fn from(share: Share) -> Self {
        share.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_hold_everything_once() {
        for (total, count) in [(10, 3), (3, 3), (2, 5), (1 << 24, 999)] {
            let runs: Vec<_> =
                (0..count).map(|i| Share::new(i, count).unwrap().of(total)).collect();
            assert!(runs.windows(2).all(|pair| pair[0].end == pair[1].start), "{runs:?}");
            assert_eq!((runs[0].start, runs[runs.len() - 1].end), (0, total));
        }
        assert!(["4/4", "0/0", "-1/2", "1"].iter().all(|text| text.parse::<Share>().is_err()));
    }
}
