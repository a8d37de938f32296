//! The shop's shipping table.

use std::fmt;
use std::str::FromStr;

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::Deserialize;

use crate::WorkingDays;

/// An ISO 3166-1 alpha-2 country code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Country([u8; 2]);

impl FromStr for Country {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_ascii_uppercase().as_bytes() {
            // People write UK for the country that ISO calls GB.
            b"UK" => Ok(Self(*b"GB")),
            &[first @ b'A'..=b'Z', second @ b'A'..=b'Z'] => Ok(Self([first, second])),
            _ => {
                Err(format!("{:?} is not a country; use a two-letter ISO 3166 code such as US", crate::clip(text, 40)))
            }
        }
    }
}

impl TryFrom<String> for Country {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Country {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", char::from(self.0[0]), char::from(self.0[1]))
    }
}

/// One way to ship to some countries. Amounts are in the catalog currency.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShippingZone {
    pub countries: Vec<Country>,
    pub min_days: u16,
    pub max_days: u16,
    #[serde(default)]
    pub cost: Decimal,
    pub free_from: Option<Decimal>,
    /// The days that count towards dispatch and delivery.
    #[serde(default)]
    pub working_days: WorkingDays,
}

impl ShippingZone {
    /// The earliest and the latest arrival of goods that take `lead_days` to dispatch, counted from `start`.
    pub fn arrival(&self, start: Date, lead_days: u16) -> [Date; 2] {
        [self.min_days, self.max_days].map(|days| self.working_days.after(start, days.saturating_add(lead_days)))
    }

    /// The most days that dispatch may take for goods to arrive within `days` of today.
    pub fn spare_days(&self, today: Date, days: u16) -> Option<u16> {
        self.working_days.count(today, days).checked_sub(self.max_days)
    }

    /// What shipping costs for goods worth `total`.
    pub fn cost_for(&self, total: Decimal) -> Decimal {
        if self.free_from.is_some_and(|threshold| total >= threshold) { Decimal::ZERO } else { self.cost }
    }
}

/// Every way that the shop ships. Empty if it has not said.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<ShippingZone>")]
pub struct Shipping(Vec<ShippingZone>);

impl TryFrom<Vec<ShippingZone>> for Shipping {
    type Error = String;

    fn try_from(zones: Vec<ShippingZone>) -> Result<Self, String> {
        for (number, zone) in (1..).zip(&zones) {
            let fault = if zone.countries.is_empty() {
                "list at least one country"
            } else if zone.min_days > zone.max_days {
                "min_days must not be above max_days"
            } else if zone.cost.min(zone.free_from.unwrap_or_default()) < Decimal::ZERO {
                "cost and free_from must not be negative"
            } else {
                continue;
            };
            return Err(format!("shipping table {number}: {fault}"));
        }
        Ok(Self(zones))
    }
}

impl Shipping {
    pub fn is_configured(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn countries(&self) -> Vec<Country> {
        let mut countries: Vec<Country> = self.0.iter().flat_map(|zone| &zone.countries).copied().collect();
        countries.sort();
        countries.dedup();
        countries
    }

    /// The quickest way to a country. With none named, the slowest country's, so that a promise holds everywhere.
    pub fn zone(&self, country: Option<Country>, today: Date) -> Option<&ShippingZone> {
        let latest = |zone: &&ShippingZone| zone.arrival(today, 0)[1];
        let quickest = |country| self.0.iter().filter(|zone| zone.countries.contains(&country)).min_by_key(latest);
        match country {
            Some(country) => quickest(country),
            None => self.countries().into_iter().filter_map(quickest).max_by_key(latest),
        }
    }
}
