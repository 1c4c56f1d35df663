//! Things that are held until a submission has finished.

use std::collections::VecDeque;

/// Each item with the number of the submission that uses it, oldest first.
pub(crate) struct InFlight<T>(VecDeque<(u64, T)>);

impl<T> Default for InFlight<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> InFlight<T> {
    /// `submission` is no older than that of any earlier item.
    pub fn push(&mut self, submission: u64, item: T) {
        self.0.push_back((submission, item));
    }

    /// The newest item, if it belongs to `submission`.
    pub fn newest_of(&mut self, submission: u64) -> Option<&mut T> {
        self.0.back_mut().filter(|(owner, _)| *owner == submission).map(|(_, item)| item)
    }

    /// Gives up an item of the first `finished` submissions.
    pub fn pop_finished(&mut self, finished: u64) -> Option<T> {
        self.0.pop_front_if(|(owner, _)| *owner <= finished).map(|(_, item)| item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_is_held_until_its_submission_has_finished() {
        let mut held = InFlight::default();
        held.push(1, 'a');
        held.push(3, 'b');
        assert_eq!(held.pop_finished(0), None);
        assert_eq!(held.pop_finished(2), Some('a'));
        assert_eq!(held.pop_finished(2), None);
        assert_eq!(held.newest_of(4), None);
        assert_eq!(held.newest_of(3), Some(&mut 'b'));
    }
}
