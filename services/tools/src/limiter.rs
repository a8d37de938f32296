//! Limits tool calls, in all, for each shopper whom a host names and for each browser's address, and orders more closely.

use std::hash::{BuildHasher, RandomState};
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

use giftgenius_proto::{ErrorCode, Failure};
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::{Audience, Caller};

/// Shoppers who have gone quiet are forgotten after this many calls.
const FORGET_EVERY: u32 = 10_000;
/// A host speaks for many named shoppers from one address, but anyone can make names up.
const SHOPPERS_PER_ADDRESS: NonZeroU32 = NonZeroU32::new(20).unwrap();
/// How many calls a costly one counts for.
const COSTLY: NonZeroU32 = NonZeroU32::new(10).unwrap();

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub calls_per_second: NonZeroU32,
    pub shopper_calls_per_minute: NonZeroU32,
    /// Over the JSON API only, since an MCP host speaks for all its shoppers from a few addresses.
    pub address_calls_per_minute: NonZeroU32,
    pub orders_per_minute: NonZeroU32,
}

fn too_many_calls() -> Failure {
    Failure::new(ErrorCode::RateLimited, "there have been too many calls; wait a few seconds and try again")
}

pub(crate) struct Limiter {
    all: DefaultDirectRateLimiter,
    shoppers: DefaultKeyedRateLimiter<u64>,
    orderers: DefaultKeyedRateLimiter<u64>,
    hosts: DefaultKeyedRateLimiter<IpAddr>,
    addresses: DefaultKeyedRateLimiter<IpAddr>,
    costly: NonZeroU32,
    hasher: RandomState,
    calls: AtomicU32,
}

impl Limiter {
    pub(crate) fn new(limits: Limits) -> Self {
        let Limits { calls_per_second, shopper_calls_per_minute, address_calls_per_minute, orders_per_minute } = limits;
        Self {
            all: RateLimiter::direct(Quota::per_second(calls_per_second)),
            shoppers: RateLimiter::keyed(Quota::per_minute(shopper_calls_per_minute)),
            orderers: RateLimiter::keyed(Quota::per_minute(orders_per_minute)),
            hosts: RateLimiter::keyed(Quota::per_minute(orders_per_minute.saturating_mul(SHOPPERS_PER_ADDRESS))),
            addresses: RateLimiter::keyed(Quota::per_minute(address_calls_per_minute)),
            costly: COSTLY.min(address_calls_per_minute.div_ceil(COSTLY)),
            hasher: RandomState::new(),
            calls: AtomicU32::new(0),
        }
    }

    pub(crate) fn admit(&self, Caller { audience, shopper, address, .. }: Caller) -> Result<(), Failure> {
        if self.calls.fetch_add(1, Ordering::Relaxed).is_multiple_of(FORGET_EVERY) {
            self.shoppers.retain_recent();
            self.orderers.retain_recent();
            self.hosts.retain_recent();
            self.addresses.retain_recent();
        }
        // The shopper's own limit comes first, so that one who is over it uses up nobody else's.
        let is_within = shopper.is_none_or(|shopper| self.shoppers.check_key(&self.hasher.hash_one(shopper)).is_ok())
            && address.is_none_or(|own| audience == Audience::Model || self.addresses.check_key(&own).is_ok());
        if is_within && self.all.check().is_ok() {
            return Ok(());
        }
        Err(too_many_calls())
    }

    pub(crate) fn admit_costly(&self, caller: Caller) -> Result<(), Failure> {
        let is_within = |address| matches!(self.addresses.check_key_n(&address, self.costly), Ok(Ok(())));
        if caller.address.is_none_or(is_within) { Ok(()) } else { Err(too_many_calls()) }
    }

    /// Each order takes room on the disk. A call with neither a name nor an address comes from this machine's own user.
    pub(crate) fn admit_order(&self, Caller { shopper, address, .. }: Caller) -> Result<(), Failure> {
        let orderer =
            shopper.map(|shopper| self.hasher.hash_one(shopper)).or(address.map(|own| self.hasher.hash_one(own)));
        let is_within = orderer.is_none_or(|orderer| self.orderers.check_key(&orderer).is_ok());
        if is_within && address.is_none_or(|address| self.hosts.check_key(&address).is_ok()) {
            return Ok(());
        }
        Err(Failure::new(ErrorCode::RateLimited, "there have been too many orders; wait a minute and try again"))
    }
}
