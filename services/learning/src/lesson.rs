//! What is stored. It is JSON, so a field may be added, with a default, but never renamed. It has nothing of a buyer.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

/// The hash of a product's id, or of an order's number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(pub u64);

impl Key {
    pub fn of(id: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(id.as_bytes()))
    }

    /// The same for `#1001`, `1001` and what a spreadsheet makes of them.
    pub fn of_order(number: &str) -> Self {
        let number = number.trim().trim_start_matches(['#', '\'']);
        let groups: Vec<&str> =
            number.strip_suffix(".0").unwrap_or(number).split([',', '.', ' ', '\u{a0}', '\u{202f}']).collect();
        let is_grouped = groups[1..].iter().all(|group| group.len() == 3) && groups.concat().parse::<u64>().is_ok();
        Self::of(&groups.join(if is_grouped { "" } else { "." }).to_lowercase())
    }
}

/// Days since 1970.
pub type Day = i32;

pub fn day_of(date: Date) -> Day {
    (date.duration_since(jiff::civil::date(1970, 1, 1)).as_hours() / 24) as Day
}

/// An order as it stood at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Order {
    pub number: Key,
    pub day: Day,
    /// Seconds since 1970. The later state counts.
    pub as_of: i64,
    /// What its refunds know it by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub platform_id: Option<Key>,
    /// It is cancelled, refunded or unpaid.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_void: bool,
    /// Each product once, with its quantity. One below zero is a return.
    pub lines: Vec<(Key, i32)>,
}

impl Order {
    /// Leaves each product once, in the order of their keys.
    pub fn add_up_lines(&mut self) {
        self.lines.sort_unstable();
        self.lines.dedup_by(|next, one| {
            one.1 = one.1.saturating_add(if next.0 == one.0 { next.1 } else { 0 });
            next.0 == one.0
        });
        self.lines.shrink_to_fit();
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refund {
    pub id: Key,
    /// An order's `platform_id`.
    pub order: Key,
    pub lines: Vec<(Key, i32)>,
}

/// By interest, products with the factors that shoppers' clicks and orders give them.
pub type Favours = BTreeMap<String, Vec<(Key, f32)>>;

/// One addition to a history.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lesson {
    /// It holds all that still matters, and nothing before it counts.
    pub is_whole: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_off: Option<bool>,
    pub orders: Vec<Order>,
    pub refunds: Vec<Refund>,
    /// Products by the day on which they were first seen in the catalog.
    pub listed: Vec<(Day, Vec<Key>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub favours: Option<Favours>,
}

impl Lesson {
    /// About how many values it holds.
    pub fn size(&self) -> usize {
        let lines = self.orders.iter().map(|order| order.lines.len() + 1);
        let favours = self.favours.iter().flat_map(Favours::values).map(Vec::len);
        lines.chain(favours).chain(self.listed.iter().map(|(_, keys)| keys.len())).sum::<usize>() + self.refunds.len()
    }
}
