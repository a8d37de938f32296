//! Reads the ECB's and the NBU's files of exchange rates.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use giftgenius_catalog::{BankRates, Currency, Rates};
use jiff::civil::Date;
use quick_xml::events::Event;
use rust_decimal::Decimal;
use serde::Deserialize;

use crate::error::{Fault, FeedError};
use crate::source::{display_name, download, is_url};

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

impl RateSources {
    pub fn load(&self, catalog: Currency) -> Result<Rates, FeedError> {
        let mut rates = Rates::fixed(catalog, &self.per_unit, self.indicative).map_err(FeedError::Setting)?;
        if let Some(path) = &self.file {
            let added = read(path).and_then(|table| rates.add(table).map_err(Fault::new));
            added.map_err(|fault| fault.in_file(&display_name(&path.to_string_lossy())))?;
        }
        Ok(rates)
    }
}

fn read(path: &Path) -> Result<BankRates, Fault> {
    let mut text = String::new();
    let address = path.to_str().filter(|address| is_url(address));
    DecodeReaderBytes::new(address.map_or_else(|| Ok(std::fs::File::open(path)?), download::whole)?)
        .take(MAX_FILE_BYTES)
        .read_to_string(&mut text)?;
    let text = text.trim_start_matches('\u{feff}').trim();
    let table = if text.starts_with('[') { read_nbu(text)? } else { read_ecb(text)? };
    table.ok_or_else(|| Fault::new("it holds no rates; give the ECB's eurofxref-daily.xml or the NBU's JSON"))
}

fn quote(table: &mut BankRates, currency: Currency, foreign: &str, home: &str) -> Result<(), Fault> {
    let numbers = foreign.trim().parse().ok().zip(home.trim().parse().ok());
    numbers.and_then(|(foreign, home)| table.quote(currency, foreign, home)).ok_or_else(|| {
        Fault::new(format!("the rate of {currency} is {foreign:?} for {home:?}, which is not a positive number"))
    })
}

fn read_ecb(text: &str) -> Result<Option<BankRates>, Fault> {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut table: Option<BankRates> = None;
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
            table = Some(BankRates::new(date, Currency::EUR));
        } else if let (Some(table), Some(code), Some(value)) = (&mut table, attribute("currency"), attribute("rate"))
            && let Ok(currency) = code.parse()
        {
            quote(table, currency, &value, "1")?;
        }
    }
}

fn read_nbu(text: &str) -> Result<Option<BankRates>, Fault> {
    #[derive(Deserialize)]
    struct Quote {
        cc: String,
        rate: f64,
        units: Option<f64>,
        exchangedate: String,
    }
    let quotes: Vec<Quote> =
        serde_json::from_str(text).map_err(|error| Fault::new(format!("it is not the NBU's JSON: {error}")))?;
    let dated = |quote: Quote| match Date::strptime("%d.%m.%Y", &quote.exchangedate) {
        Ok(date) => Ok((date, quote)),
        Err(_) => Err(Fault::new(format!("the date {:?} is not DD.MM.YYYY", quote.exchangedate))),
    };
    let mut quotes = quotes.into_iter().map(dated).collect::<Result<Vec<_>, _>>()?;
    // A file for a range of days has each currency many times, and the newest counts.
    quotes.sort_by_key(|(date, _)| *date);
    let Some(mut table) = quotes.last().map(|(date, _)| BankRates::new(*date, Currency::UAH)) else { return Ok(None) };
    for (_, Quote { cc, rate, units, .. }) in quotes {
        if let Ok(currency) = cc.parse() {
            quote(&mut table, currency, &units.unwrap_or(1.0).to_string(), &rate.to_string())?;
        }
    }
    Ok(Some(table))
}
