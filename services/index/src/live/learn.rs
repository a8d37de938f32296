//! Adds to what an index has learnt. Any process may, and each call returns once its lesson is durable.

use giftgenius_learning::{History, Lesson};

use super::index::{LiveIndex, locked, today};
use crate::error::Result;

impl LiveIndex {
    /// Adds what is new in the lesson that `make` works out from the newest history.
    pub fn learn(&self, mut make: impl FnMut(&History) -> Lesson) -> Result<()> {
        locked(&self.lessons).add(|history| history.news(make(history)))
    }

    /// Notes which products are new, so that they are not taken for ones that nobody buys.
    pub fn note_new_products(&self) -> Result<()> {
        let snapshot = self.snapshot();
        self.learn(|history| {
            let products = snapshot.fed_products().map(|(key, _)| key);
            let listed = if history.has_orders() { history.unlisted(products, today()) } else { Vec::new() };
            Lesson { listed, ..Lesson::default() }
        })
    }

    pub fn forget_lessons(&self) -> Result<()> {
        locked(&self.lessons).forget()
    }

    /// With what other processes have added up to this moment.
    pub fn with_newest_history<T>(&self, read: impl FnOnce(&History) -> T) -> Result<T> {
        let mut lessons = locked(&self.lessons);
        lessons.fetch().map(|()| read(&lessons.history))
    }

    pub fn with_history<T>(&self, read: impl FnOnce(&History) -> T) -> T {
        read(&locked(&self.lessons).history)
    }
}
