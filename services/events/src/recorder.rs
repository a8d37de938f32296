//! Takes events without waiting, and writes them on a thread of its own.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use giftgenius_database::DatabaseError;
use jiff::{SignedDuration, Timestamp};
use tokio::sync::{Notify, watch};

use crate::{Event, EventSettings, Store};

const PAUSE: Duration = Duration::from_secs(2);
/// About 60 MB.
const MAX_WAITING: usize = 100_000;
const CLICK_WAITS: SignedDuration = SignedDuration::from_secs(5);
const TIDY_EVERY: Duration = Duration::from_secs(60 * 60);
const CLOSES_WITHIN: Duration = Duration::from_secs(10);

pub struct Recorder {
    settings: EventSettings,
    waiting: Mutex<Vec<(Timestamp, Event)>>,
    lost: AtomicU64,
    is_failing: AtomicBool,
    closing: Notify,
    is_closed: watch::Sender<bool>,
}

impl Recorder {
    /// The store is opened once there is something to write, and again after a failure.
    pub fn start(settings: EventSettings) -> std::io::Result<Arc<Self>> {
        let (waiting, lost, is_failing, closing, is_closed) = Default::default();
        let recorder = Arc::new(Self { settings, waiting, lost, is_failing, closing, is_closed });
        let (runtime, own) = (tokio::runtime::Builder::new_current_thread().enable_all().build()?, recorder.clone());
        std::thread::Builder::new().name("events".into()).spawn(move || runtime.block_on(own.keep_writing()))?;
        Ok(recorder)
    }

    pub fn settings(&self) -> &EventSettings {
        &self.settings
    }

    /// An order's time is that of its making.
    pub fn record(&self, time: Timestamp, event: Event) {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        // Clicks cost a statement each, so a flood of them must leave room for the rest.
        let room = if matches!(event, Event::Click(..)) { MAX_WAITING / 5 } else { MAX_WAITING };
        if waiting.len() < room {
            waiting.push((time, event));
        } else {
            self.lost.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// How many events this process could not store.
    pub fn lost(&self) -> u64 {
        self.lost.load(Ordering::Relaxed)
    }

    pub fn is_failing(&self) -> bool {
        self.is_failing.load(Ordering::Relaxed)
    }

    /// Writes what is waiting.
    pub async fn close(&self) {
        self.closing.notify_one();
        let _ = tokio::time::timeout(CLOSES_WITHIN, self.is_closed.subscribe().wait_for(|is_closed| *is_closed)).await;
    }

    async fn write(&self, store: &mut Option<Store>, events: Vec<(Timestamp, Event)>) -> Result<(), DatabaseError> {
        let open = match store.take() {
            Some(open) => open,
            None => Store::open_to_write(&self.settings).await?,
        };
        let early = open.write(events).await?.into_iter().filter(|(time, _)| Timestamp::now() < *time + CLICK_WAITS);
        early.for_each(|(time, click)| self.record(time, click));
        *store = Some(open);
        Ok(())
    }

    async fn keep_writing(&self) {
        let (mut store, mut next_tidying, mut is_last_round) = (None, Instant::now(), false);
        while !is_last_round {
            is_last_round = tokio::time::timeout(PAUSE, self.closing.notified()).await.is_ok();
            let events = std::mem::take(&mut *self.waiting.lock().unwrap_or_else(PoisonError::into_inner));
            let count = events.len() as u64;
            if count > 0 {
                let error = self.write(&mut store, events).await.err();
                let was_failing = self.is_failing.swap(error.is_some(), Ordering::Relaxed);
                self.lost.fetch_add(if error.is_some() { count } else { 0 }, Ordering::Relaxed);
                if let Some(error) = error.filter(|_| !was_failing) {
                    tracing::error!(%error, "cannot store events, so they are lost and counted; answers go on");
                }
            }
            if let Some(store) = store.as_ref().filter(|_| Instant::now() >= next_tidying && !is_last_round) {
                let tidied = store
                    .tidy(Timestamp::now())
                    .await
                    .inspect_err(|error| tracing::warn!(%error, "cannot delete old events"));
                next_tidying = Instant::now() + if tidied.unwrap_or(false) { Duration::ZERO } else { TIDY_EVERY };
            }
        }
        if let Some(store) = store {
            store.close().await;
        }
        self.is_closed.send_replace(true);
    }
}
