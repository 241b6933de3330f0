//! What can be undone, and whether it has been saved.

use alhazen_scene::Settings;

use crate::view::controls::{Target, Value};

/// One step, from what there was to what there is.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Step {
    Edit(Target, [Value; 2]),
    Configure(Box<[Settings; 2]>),
}

/// Names a state of the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Mark(u64);

#[derive(Default)]
pub(super) struct History {
    done: Vec<(Mark, Step)>,
    undone: Vec<(Mark, Step)>,
    /// Whether the last step is still being made.
    is_open: bool,
    newest: Mark,
    pub saved: Mark,
}

impl History {
    /// Extends the last step if that changes the same thing, and has not been sealed.
    pub fn record(&mut self, step: Step) {
        self.undone.clear();
        self.newest.0 += 1;
        let open = self.done.pop_if(|(_, last)| self.is_open && last.is_like(&step));
        let step = match (open, step) {
            (Some((_, Step::Edit(_, [before, _]))), Step::Edit(target, [_, after])) => {
                Step::Edit(target, [before, after])
            }
            (Some((_, Step::Configure(first))), Step::Configure(last)) => {
                let ([before, _], [_, after]) = (*first, *last);
                Step::Configure(Box::new([before, after]))
            }
            (_, step) => step,
        };
        self.done.push((self.newest, step));
        self.is_open = true;
    }

    pub fn seal(&mut self) {
        self.is_open = false;
    }

    /// Drops the last step, if it has turned out to be none.
    pub fn forget_if(&mut self, is_void: impl FnOnce(&Step) -> bool) {
        self.seal();
        self.done.pop_if(|(_, step)| is_void(step));
    }

    /// The step that takes the last one back.
    pub fn undo(&mut self) -> Option<Step> {
        self.seal();
        let (_, step) = self.undone.push_mut(self.done.pop()?);
        Some(step.clone().reversed())
    }

    pub fn redo(&mut self) -> Option<Step> {
        self.seal();
        Some(self.done.push_mut(self.undone.pop()?).1.clone())
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn mark(&self) -> Mark {
        self.done.last().map_or(Mark::default(), |(mark, _)| *mark)
    }

    pub fn is_saved(&self) -> bool {
        self.mark() == self.saved
    }

    /// Whether more than settings has changed since the scene was opened.
    pub fn has_edits(&self) -> bool {
        self.done.iter().any(|(_, step)| matches!(step, Step::Edit(..)))
    }
}

impl Step {
    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Edit(own, _), Self::Edit(other, _)) => own == other,
            (own, other) => matches!((own, other), (Self::Configure(_), Self::Configure(_))),
        }
    }

    fn reversed(mut self) -> Self {
        match &mut self {
            Self::Edit(_, values) => values.reverse(),
            Self::Configure(settings) => settings.reverse(),
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::controls::{Address, Key};

    fn step(values: [f64; 2]) -> Step {
        let target = Target { address: Address::default(), key: Key::Param("scale".into()) };
        Step::Edit(target, values.map(Value::Number))
    }

    #[test]
    fn a_drag_is_one_step_and_only_the_saved_state_is_saved() {
        let mut history = History::default();
        history.record(step([0.0, 1.0]));
        history.record(step([1.0, 2.0]));
        history.seal();
        history.saved = history.mark();
        history.record(step([2.0, 3.0]));
        assert!(!history.is_saved());
        assert_eq!(history.undo(), Some(step([3.0, 2.0])));
        assert!(history.is_saved());
        assert_eq!((history.undo(), history.undo()), (Some(step([2.0, 0.0])), None));
        assert_eq!(history.redo(), Some(step([0.0, 2.0])));

        history.undo();
        history.record(step([0.0, 5.0]));
        assert!(!history.is_saved() && !history.can_redo());
    }
}
