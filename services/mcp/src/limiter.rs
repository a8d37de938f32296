//! Limits tool calls, in all and for each shopper whom the host names.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

use giftgenius_proto::{ErrorCode, Failure};
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};

/// Shoppers who have gone quiet are forgotten after this many calls.
const FORGET_EVERY: u32 = 10_000;

pub(crate) struct Limiter {
    all: DefaultDirectRateLimiter,
    shoppers: DefaultKeyedRateLimiter<u64>,
    hasher: RandomState,
    calls: AtomicU32,
}

impl Limiter {
    pub(crate) fn new(calls_per_second: NonZeroU32, shopper_calls_per_minute: NonZeroU32) -> Self {
        Self {
            all: RateLimiter::direct(Quota::per_second(calls_per_second)),
            shoppers: RateLimiter::keyed(Quota::per_minute(shopper_calls_per_minute)),
            hasher: RandomState::new(),
            calls: AtomicU32::new(0),
        }
    }

    pub(crate) fn admit(&self, shopper: Option<&str>) -> Result<(), Failure> {
        if self.calls.fetch_add(1, Ordering::Relaxed).is_multiple_of(FORGET_EVERY) {
            self.shoppers.retain_recent();
        }
        // The shopper's own limit comes first, so that one who is over it uses up nobody else's.
        let is_within = shopper.is_none_or(|shopper| self.shoppers.check_key(&self.hasher.hash_one(shopper)).is_ok());
        if is_within && self.all.check().is_ok() {
            return Ok(());
        }
        Err(Failure::new(ErrorCode::RateLimited, "there have been too many calls; wait a few seconds and try again"))
    }
}
