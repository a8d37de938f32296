//! Bounds what calls may take together: memory for their bodies, places, and time in line for a core.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use giftgenius_proto::{ErrorCode, Failure, MAX_REQUEST_BYTES};
use http_body_util::{BodyExt, Full};
use tokio::sync::Semaphore;
use tonic::Status;
use tonic::body::Body;

/// For all requests that are arriving or under way. A small one needs no room, so large ones cannot shut it out.
const BODY_BYTES: usize = 4 * MAX_REQUEST_BYTES;
const SMALL_BODY_BYTES: usize = 16 << 10;
const ARRIVES_WITHIN: Duration = Duration::from_secs(30);
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// The usual time of a call is a running mean over about this many.
const REMEMBERED_CALLS: u64 = 16;

pub(crate) struct Load {
    in_flight: AtomicUsize,
    most: usize,
    body_bytes: AtomicUsize,
    cores: usize,
    /// One for each core.
    turns: Semaphore,
    in_line: AtomicUsize,
    usual_nanoseconds: AtomicU64,
}

/// A part of a count, which is given back when it is dropped.
pub(crate) struct Share<'a> {
    count: &'a AtomicUsize,
    own: usize,
}

impl<'a> Share<'a> {
    fn of(count: &'a AtomicUsize) -> Self {
        Self { count, own: 0 }
    }

    /// Returns the whole count.
    fn grow(&mut self, more: usize) -> usize {
        self.own += more;
        self.count.fetch_add(more, Ordering::Relaxed) + more
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        self.count.fetch_sub(self.own, Ordering::Relaxed);
    }
}

fn require_room(has_room: bool) -> Result<(), Failure> {
    if has_room {
        Ok(())
    } else {
        Err(Failure::new(ErrorCode::ServiceUnavailable, "the service is busy; try again shortly"))
    }
}

impl Load {
    pub(crate) fn new(most: usize) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let (in_flight, body_bytes, in_line, usual_nanoseconds) = Default::default();
        Self { in_flight, most, body_bytes, cores, turns: Semaphore::new(cores), in_line, usual_nanoseconds }
    }

    /// Reads a request's body. Of one that is too large it reads only enough for tonic to refuse it.
    pub(crate) async fn receive(&self, mut body: Body) -> Result<(Body, Share<'_>), Status> {
        let (mut bytes, mut room) = (Vec::new(), Share::of(&self.body_bytes));
        let read = async {
            while let Some(frame) = body.frame().await {
                let data = frame?.into_data().unwrap_or_default();
                bytes.extend_from_slice(&data);
                require_room(bytes.len() <= SMALL_BODY_BYTES || room.grow(data.len()) <= BODY_BYTES)?;
                if bytes.len() > MAX_REQUEST_BYTES + SMALL_BODY_BYTES {
                    break;
                }
            }
            Ok::<_, Status>(())
        };
        let late = |_| Status::deadline_exceeded("the request did not arrive whole within 30 seconds");
        tokio::time::timeout(ARRIVES_WITHIN, read).await.map_err(late)??;
        Ok((Body::new(Full::new(tonic::codegen::Bytes::from(bytes))), room))
    }

    /// One place among the calls that have arrived and have no answer yet.
    pub(crate) fn take_place(&self) -> Result<Share<'_>, Failure> {
        let mut place = Share::of(&self.in_flight);
        require_room(place.grow(1) <= self.most).map(|()| place)
    }

    /// Runs work that holds its thread. Calls wait here, and the sockets are read before each, so that a backlog is
    /// counted and refused instead of growing unseen in the runtime's queues.
    pub(crate) async fn in_turn<T>(&self, work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
        let (arrived, usual, mut place) =
            (Instant::now(), self.usual_nanoseconds.load(Ordering::Relaxed), Share::of(&self.in_line));
        let rounds_ahead = (place.grow(1) - 1) / self.cores;
        require_room(Duration::from_nanos(usual * rounds_ahead.saturating_sub(1) as u64) <= LONGEST_WAIT)?;
        let _turn = self.turns.acquire().await;
        // While a turn is free so is a thread, which reads them.
        if self.turns.available_permits() == 0 {
            tokio::task::yield_now().await;
        }
        let started = Instant::now();
        require_room(started - arrived <= 2 * LONGEST_WAIT)?;
        let outcome = work();
        let learn =
            |usual| Some((usual * (REMEMBERED_CALLS - 1) + started.elapsed().as_nanos() as u64) / REMEMBERED_CALLS);
        let _ = self.usual_nanoseconds.try_update(Ordering::Relaxed, Ordering::Relaxed, learn);
        outcome
    }

    pub(crate) fn in_flight(&self) -> usize {
        self.in_flight.load(Ordering::Relaxed)
    }
}
