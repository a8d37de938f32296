//! Exchange rates from ECB and NBU files and from fixed settings.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use jiff::civil::Date;
use quick_xml::events::Event;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::error::Fault;
use crate::{CatalogError, Currency, Money, PriceKey, feed};

const MAX_FILE_BYTES: u64 = 16 << 20;

/// Where a shop's rates come from.
#[derive(Clone, Debug, Default)]
pub struct RateSources {
    /// An ECB XML or NBU JSON file, or its HTTP(S) URL.
    pub file: Option<PathBuf>,
    /// What one unit of the catalog currency buys. These win over the file's.
    pub per_unit: BTreeMap<Currency, Decimal>,
    /// The fixed rates are only an illustration.
    pub indicative: bool,
}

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

    pub fn load(catalog: Currency, sources: &RateSources) -> Result<Self, CatalogError> {
        let mut rates = Self { indicative: sources.indicative, ..Self::only(catalog) };
        for (&currency, &foreign) in sources.per_unit.iter().filter(|(currency, _)| **currency != catalog) {
            let foreign = plausible(foreign).ok_or_else(|| {
                CatalogError::Setting(format!("currency.per_unit.{currency} is {foreign}; give a positive rate"))
            })?;
            rates.rates.insert(currency, Rate { foreign, home: Decimal::ONE });
        }
        if let Some(path) = &sources.file {
            read(path)
                .and_then(|table| rates.add(table))
                .map_err(|fault| fault.in_file(&feed::display_name(&path.to_string_lossy())))?;
        }
        Ok(rates)
    }

    /// Joins a bank's table to the catalog currency, through a fixed rate if the bank does not quote it.
    fn add(&mut self, table: Table) -> Result<(), Fault> {
        let known = std::iter::once((&self.catalog, &PAR)).chain(&self.rates);
        let mut bridges = known.filter_map(|(currency, ours)| Some((*ours, *table.rates.get(currency)?)));
        let (ours, theirs) = bridges.next().ok_or_else(|| {
            Fault::new(format!(
                "it has no rate for the catalog currency {}; add one of its currencies to currency.per_unit",
                self.catalog
            ))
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
struct Table {
    date: Date,
    rates: BTreeMap<Currency, Rate>,
}

fn read(path: &Path) -> Result<Table, Fault> {
    let mut text = String::new();
    let address = path.to_str().filter(|address| feed::is_url(address));
    DecodeReaderBytes::new(address.map_or_else(|| Ok(std::fs::File::open(path)?), feed::download::whole)?)
        .take(MAX_FILE_BYTES)
        .read_to_string(&mut text)?;
    let text = text.trim_start_matches('\u{feff}').trim();
    let table = if text.starts_with('[') { read_nbu(text)? } else { read_ecb(text)? };
    table.ok_or_else(|| Fault::new("it holds no rates; give the ECB's eurofxref-daily.xml or the NBU's JSON"))
}

fn rate(currency: &str, text: &str) -> Result<Decimal, Fault> {
    let value = text.trim().parse().ok().and_then(plausible);
    value.ok_or_else(|| Fault::new(format!("the rate of {currency} is {text:?}, which is not a positive number")))
}

fn read_ecb(text: &str) -> Result<Option<Table>, Fault> {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut table: Option<Table> = None;
    loop {
        let tag = match reader.read_event().map_err(Fault::new)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::End(tag) if table.is_some() && tag.local_name().as_ref() == b"Envelope" => return Ok(table),
            Event::Eof if table.is_some() => return Err(Fault::cut_short(text.lines().count() as u64)),
            Event::Eof => return Ok(None),
            _ => continue,
        };
        let attribute = |name| Some(String::from_utf8_lossy(&tag.try_get_attribute(name).ok()??.value).into_owned());
        if let Some(day) = attribute("time") {
            // The history files list the newest day first.
            if table.is_some() {
                return Ok(table);
            }
            let date = day.parse().map_err(|_| Fault::new(format!("the date {day:?} is not YYYY-MM-DD")))?;
            table = Some(Table { date, rates: BTreeMap::from([(Currency::EUR, PAR)]) });
        } else if let (Some(table), Some(code), Some(value)) = (&mut table, attribute("currency"), attribute("rate"))
            && let Ok(currency) = code.parse()
        {
            table.rates.insert(currency, Rate { foreign: rate(&code, &value)?, home: Decimal::ONE });
        }
    }
}

fn read_nbu(text: &str) -> Result<Option<Table>, Fault> {
    #[derive(Deserialize)]
    struct Quote {
        cc: String,
        rate: serde_json::Number,
        exchangedate: String,
    }
    let quotes: Vec<Quote> =
        serde_json::from_str(text).map_err(|error| Fault::new(format!("it is not the NBU's JSON: {error}")))?;
    let Some(day) = quotes.first().map(|quote| &quote.exchangedate) else { return Ok(None) };
    let date =
        Date::strptime("%d.%m.%Y", day).map_err(|_| Fault::new(format!("the date {day:?} is not DD.MM.YYYY")))?;
    let mut rates = BTreeMap::from([(Currency::UAH, PAR)]);
    for quote in &quotes {
        if let Ok(currency) = quote.cc.parse() {
            let plain = quote.rate.as_f64().unwrap_or_default().to_string();
            rates.insert(currency, Rate { foreign: Decimal::ONE, home: rate(&quote.cc, &plain)? });
        }
    }
    Ok(Some(Table { date, rates }))
}
