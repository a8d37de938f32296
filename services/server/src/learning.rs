//! Passes what shoppers did on to the index's lessons.

use std::sync::Arc;
use std::time::Duration;

use giftgenius_events::{DatabaseError, EventSettings, Store};
use giftgenius_index::{IndexError, LiveIndex};
use giftgenius_learning::{Lesson, favours};
use jiff::Timestamp;
use tokio::task::block_in_place;

const PAUSE: Duration = Duration::from_secs(10 * 60);

#[derive(Debug, thiserror::Error)]
pub enum LearningError {
    #[error("cannot use the events: {0}")]
    Events(#[from] DatabaseError),
    #[error(transparent)]
    Index(#[from] IndexError),
}

/// Takes in the clicks and orders so far, and notes which products are new.
pub async fn catch_up(index: &LiveIndex, events: Option<&EventSettings>) -> Result<(), LearningError> {
    block_in_place(|| index.note_new_products())?;
    let Some(events) = events.filter(|events| events.may_hold_events()) else { return Ok(()) };
    let store = Store::open(events).await?;
    let responses = store.responses(Timestamp::now()).await;
    store.close().await;
    let responses = responses?;
    // A machine that has none of the shop's events knows nothing against those that another has taken in.
    let lesson = || (!responses.is_empty()).then(|| Lesson { favours: Some(favours(&responses)), ..Lesson::default() });
    Ok(block_in_place(|| index.learn(|_| lesson().unwrap_or_default()))?)
}

pub async fn start_afresh(index: &LiveIndex, events: &EventSettings) -> Result<(), LearningError> {
    if events.may_hold_events() {
        let store = Store::open(events).await?;
        store.forget_responses().await?;
        store.close().await;
    }
    Ok(block_in_place(|| index.forget_lessons())?)
}

/// For the one server that owns the journal.
pub async fn keep_learning(index: Arc<LiveIndex>, events: Option<EventSettings>) {
    loop {
        tokio::time::sleep(PAUSE).await;
        if let Err(error) = catch_up(&index, events.as_ref()).await {
            tracing::warn!(%error, "cannot learn from clicks, so the ranking stays as it is");
        }
    }
}
