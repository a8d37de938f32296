//! A temporary shop, the processes that run on it, and clients for them.

pub(crate) mod grpc;
mod http;
pub(crate) mod model;
mod process;
mod proxy;
mod receiver;
mod shop;
pub(crate) mod webhooks;

use std::sync::Barrier;
use std::thread;
use std::time::{Duration, Instant};

pub(crate) use self::grpc::Client;
pub(crate) use self::http::Http;
pub(crate) use self::process::{Process, Run, Server};
pub(crate) use self::proxy::Proxy;
pub(crate) use self::receiver::Receiver;
pub(crate) use self::shop::{ADMIN_TOKEN, CATALOG, Shop, uniform_catalog};

/// Long enough for a debug build on a busy machine. Only a failing test waits it out.
const PATIENCE: Duration = Duration::from_secs(90);

/// Polls until there is a value.
#[track_caller]
pub(crate) fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for: {what}");
        thread::sleep(Duration::from_millis(25));
    }
}

#[track_caller]
pub(crate) fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

/// Runs `work` on `count` threads that start together, and gives each its number.
pub(crate) fn at_once<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let (start, work) = (&Barrier::new(count), &work);
    thread::scope(|scope| {
        let spawn = |number| {
            scope.spawn(move || {
                start.wait();
                work(number)
            })
        };
        let threads: Vec<_> = (0..count).map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[track_caller]
pub(crate) fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is missing from:\n{text}");
    }
}

#[track_caller]
pub(crate) fn assert_omits(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} should not be in:\n{text}");
    }
}

/// The ids of a JSON answer's items, sorted.
#[track_caller]
pub(crate) fn item_ids(answer: &serde_json::Value) -> Vec<&str> {
    let items = answer["items"].as_array().unwrap_or_else(|| panic!("no items in {answer}"));
    let mut ids: Vec<&str> = items.iter().map(|item| item["id"].as_str().unwrap()).collect();
    ids.sort_unstable();
    ids
}
