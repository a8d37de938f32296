//! Exchange rates, fixed or from a bank.

use std::collections::BTreeMap;

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{Currency, Money, PriceKey};

/// `foreign` units of a currency are worth `home` units of another. A fraction keeps cross rates exact.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Rate {
    foreign: Decimal,
    home: Decimal,
}

const PAR: Rate = Rate { foreign: Decimal::ONE, home: Decimal::ONE };

/// The currencies that a catalog can be compared in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rates {
    catalog: Currency,
    rates: BTreeMap<Currency, Rate>,
    date: Option<Date>,
    indicative: bool,
}

impl Rates {
    /// Rates older than this draw a warning. Banks skip weekends and holidays.
    pub const FRESH_DAYS: i32 = 7;

    pub fn only(catalog: Currency) -> Self {
        Self { catalog, rates: BTreeMap::from([(catalog, PAR)]), date: None, indicative: false }
    }

    /// From what one unit of the catalog currency buys. `indicative` says that they are only an illustration.
    pub fn fixed(catalog: Currency, per_unit: &BTreeMap<Currency, Decimal>, indicative: bool) -> Result<Self, String> {
        let mut rates = Self { indicative, ..Self::only(catalog) };
        for (&currency, &foreign) in per_unit.iter().filter(|(currency, _)| **currency != catalog) {
            let fault = || format!("currency.per_unit.{currency} is {foreign}; give a positive rate");
            rates.rates.insert(currency, Rate { foreign: plausible(foreign).ok_or_else(fault)?, home: Decimal::ONE });
        }
        Ok(rates)
    }

    /// Joins a bank's table to the catalog currency, through a fixed rate if the bank does not quote it.
    pub fn add(&mut self, table: BankRates) -> Result<(), String> {
        let known = std::iter::once((&self.catalog, &PAR)).chain(&self.rates);
        let mut bridges = known.filter_map(|(currency, ours)| Some((*ours, *table.rates.get(currency)?)));
        let (ours, theirs) = bridges.next().ok_or_else(|| {
            format!(
                "it has no rate for the catalog currency {}; add one of its currencies to currency.per_unit",
                self.catalog
            )
        })?;
        for (currency, rate) in table.rates {
            self.rates.entry(currency).or_insert(Rate {
                foreign: rate.foreign * theirs.home * ours.foreign,
                home: rate.home * theirs.foreign * ours.home,
            });
        }
        self.date = Some(table.date);
        Ok(())
    }

    pub fn catalog(&self) -> Currency {
        self.catalog
    }

    pub fn currencies(&self) -> impl Iterator<Item = Currency> {
        self.rates.keys().copied()
    }

    /// The day that the rates file is for.
    pub fn date(&self) -> Option<Date> {
        self.date
    }

    pub fn is_indicative(&self) -> bool {
        self.indicative
    }

    /// A warning if the rates file is too old to trust.
    pub fn staleness(&self, today: Date) -> Option<String> {
        let date = self.date?;
        let days = (today - date).get_days();
        (days > Self::FRESH_DAYS)
            .then(|| format!("the exchange rates are old: they date from {date}, {days} days ago; download a new file"))
    }

    /// Converts without rounding. `None` if a rate is missing.
    pub fn convert(&self, money: Money, currency: Currency) -> Option<Money> {
        let (from, to) = (self.rates.get(&money.currency)?, self.rates.get(&currency)?);
        if money.currency == currency {
            return Some(money);
        }
        let scaled = money.amount.checked_mul(from.home).and_then(|amount| amount.checked_mul(to.foreign));
        let amount = scaled.and_then(|amount| amount.checked_div(from.foreign.checked_mul(to.home)?));
        Some(Money::new(amount.unwrap_or(Decimal::MAX), currency))
    }

    /// Says why a price cannot be compared with others, if it cannot.
    pub fn check_price(&self, price: Money) -> Result<(), String> {
        match self.convert(price, self.catalog) {
            None => Err(format!("there is no rate from {} to {}", price.currency, self.catalog)),
            Some(converted) if converted.amount.max(price.amount) > Money::MAX_PRICE.into() => {
                Err(format!("{price} is over the limit of {} {}", Money::MAX_PRICE, self.catalog))
            }
            Some(_) => Ok(()),
        }
    }

    pub fn key(&self, money: Money) -> Option<PriceKey> {
        self.convert(money, self.catalog).map(|money| PriceKey::of(money.amount))
    }
}

/// Bounded, so that a product of three rates cannot overflow.
fn plausible(rate: Decimal) -> Option<Decimal> {
    (Decimal::new(1, 9)..=Decimal::from(1_000_000_000)).contains(&rate).then_some(rate)
}

/// A bank's rates against its own currency.
pub struct BankRates {
    date: Date,
    rates: BTreeMap<Currency, Rate>,
}

impl BankRates {
    pub fn new(date: Date, own: Currency) -> Self {
        Self { date, rates: BTreeMap::from([(own, PAR)]) }
    }

    /// Adds that `foreign` units of a currency are worth `home` of the bank's. `None` if that cannot be so.
    pub fn quote(&mut self, currency: Currency, foreign: Decimal, home: Decimal) -> Option<()> {
        self.rates.insert(currency, Rate { foreign: plausible(foreign)?, home: plausible(home)? });
        Some(())
    }
}
