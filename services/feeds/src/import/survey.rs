//! Learns how a feed writes its numbers, dates and currencies from all of its rows together.

use std::collections::BTreeMap;

use giftgenius_catalog::Currency;

use crate::error::Fault;
use crate::options::FeedOptions;
use crate::platform::shopify_json;
use crate::row::{Field, Notes, Row};
use crate::source::is_url;
use crate::value::date::{self, DateOrder};
use crate::value::price::{self, DecimalMark, Spelling, Unit, WrittenPrice};

const PRICES: [Field; 3] = [Field::Price, Field::SalePrice, Field::ListPrice];
const DATES: [Field; 5] = [Field::SaleStarts, Field::SaleEnds, Field::Released, Field::Expires, Field::OtherDate];

/// What the values seen so far agree on.
#[derive(Clone, Copy)]
enum Consensus<T> {
    Silent,
    Agreed(T),
    Split,
}

impl<T: Copy + PartialEq> Consensus<T> {
    fn hear(&mut self, voice: T) {
        *self = match *self {
            Self::Silent => Self::Agreed(voice),
            Self::Agreed(so_far) if so_far == voice => *self,
            _ => Self::Split,
        };
    }

    fn agreed(self) -> Option<T> {
        if let Self::Agreed(value) = self { Some(value) } else { None }
    }
}

pub(crate) struct Survey {
    pub(crate) notes: Notes,
    /// Where the feed was downloaded from.
    origin: Option<String>,
    given_currency: Option<Currency>,
    given_mark: Option<DecimalMark>,
    marks: [Consensus<DecimalMark>; PRICES.len()],
    any_mark: Consensus<DecimalMark>,
    first_ambiguous: Option<(u64, String)>,
    date_order: Consensus<DateOrder>,
    currencies: BTreeMap<Currency, u64>,
    assumed_dollars: bool,
    /// The availability column holds counts, so 1 means "one left".
    pub(crate) in_stock_counts: bool,
    /// The first line with an id such as `8.80609E+12`.
    first_rounded_id: Option<u64>,
    rows: u64,
}

/// Whether an id is a long number as a spreadsheet shortens it.
fn is_rounded(id: &str) -> bool {
    id.contains("E+") && price::fraction(id).is_some()
}

impl Survey {
    pub(crate) fn new(source: &str, options: &FeedOptions) -> Self {
        Self {
            notes: Notes::default(),
            origin: url::Url::parse(source)
                .ok()
                .filter(|_| is_url(source))
                .map(|url| url.origin().ascii_serialization()),
            given_currency: options.currency,
            given_mark: options.decimal_mark,
            marks: [Consensus::Silent; PRICES.len()],
            any_mark: Consensus::Silent,
            first_ambiguous: None,
            date_order: Consensus::Silent,
            currencies: BTreeMap::new(),
            assumed_dollars: false,
            in_stock_counts: false,
            first_rounded_id: None,
            rows: 0,
        }
    }

    pub(crate) fn observe(&mut self, row: &Row) {
        self.rows += 1;
        if self.first_rounded_id.is_none() && (is_rounded(row.id()) || is_rounded(row.product_id())) {
            self.first_rounded_id = Some(row.line);
        }
        for (column, field) in PRICES.into_iter().enumerate() {
            let Some((text, written)) = row.get(field).and_then(|text| Some((text, WrittenPrice::read(text)?))) else {
                continue;
            };
            match written.spelling() {
                Spelling::Shows(mark) if written.amount(None).is_ok() => {
                    self.marks[column].hear(mark);
                    self.any_mark.hear(mark);
                }
                Spelling::Ambiguous if self.first_ambiguous.is_none() => {
                    self.first_ambiguous = Some((row.line, text.into()))
                }
                _ => {}
            }
            if field == Field::Price
                && let Ok(Some(currency)) = self.currency(row, written.unit)
            {
                *self.currencies.entry(currency).or_default() += 1;
                self.assumed_dollars |= written.unit == Unit::Shared("$")
                    && self.given_currency.is_none()
                    && row.get(Field::Currency).is_none();
            }
        }
        let dates = DATES.into_iter().filter_map(|field| row.get(field));
        dates.filter_map(date::order_shown).for_each(|order| self.date_order.hear(order));
        // A row of totals has no title, and sums even a column of ones.
        let is_product = !row.texts.is_empty() || row.get(Field::GroupId).is_some_and(|group| group != row.id());
        self.in_stock_counts |=
            is_product && row.get(Field::InStock).and_then(price::count).is_some_and(|count| count > 1);
    }

    /// Refuses a feed that is empty, or whose prices could be read two ways.
    pub(crate) fn check(&self) -> Result<(), Fault> {
        match (&self.first_ambiguous, self.given_mark, self.any_mark) {
            _ if self.rows == 0 => Err(Fault::new("it holds no products; export them again")),
            (Some((line, text)), None, Consensus::Silent) => Err(Fault::at(*line, price::ambiguity(text))),
            _ => Ok(()),
        }
    }

    /// The decimal mark of a price column: the one given, else its own, else the other price columns'.
    pub(crate) fn mark(&self, field: Field) -> Option<DecimalMark> {
        let own = PRICES.iter().position(|price| *price == field).and_then(|column| self.marks[column].agreed());
        self.given_mark.or(own).or(self.any_mark.agreed())
    }

    /// A Shopify shop serves its own feed.
    pub(crate) fn shop_url(&self) -> Option<&str> {
        self.origin.as_deref().filter(|_| self.notes.format == shopify_json::NAME)
    }

    pub(crate) fn date_order(&self) -> Option<DateOrder> {
        self.date_order.agreed()
    }

    /// A row's currency: its price's, else its currency column's, else the one given.
    pub(crate) fn currency(&self, row: &Row, in_price: Unit) -> Result<Option<Currency>, String> {
        let (column, sign) = match row.get(Field::Currency).map(|text| (text, price::unit(text))) {
            Some((_, Some(Unit::Known(currency)))) => (Some(currency), in_price),
            Some((_, Some(sign))) if in_price == Unit::None => (None, sign),
            Some((text, None)) => (Some(text.parse()?), in_price),
            _ => (None, in_price),
        };
        match (sign, column, column.or(self.given_currency)) {
            (Unit::Known(own), Some(other), _) if own != other => {
                Err(format!("the price is in {own}, but the currency is {other}"))
            }
            (Unit::Known(own), ..) => Ok(Some(own)),
            (Unit::Shared(shared), _, Some(other)) if !other.uses_symbol(shared) => {
                Err(format!("the price is in {shared}, but the currency is {other}"))
            }
            (Unit::Shared("$"), _, None) => Ok(Some(Currency::USD)),
            (.., stated) => Ok(stated),
        }
    }

    pub(crate) fn main_currency(&self) -> Option<Currency> {
        self.currencies.iter().max_by_key(|(_, count)| **count).map(|(currency, _)| *currency)
    }

    /// `uncounted` is how many of its products have a stock that no feed gives.
    pub(crate) fn warnings(&self, uncounted: u64) -> Vec<String> {
        let mut warnings = self.notes.warnings.clone();
        if uncounted > 0 {
            let advice = self.notes.stock_advice;
            warnings
                .push(format!("it gives no quantities for {uncounted} products, so they count as in stock; {advice}"));
        }
        if self.assumed_dollars {
            warnings.push("$ was read as USD; for another dollar, name it, as in --currency CAD".to_owned());
        }
        if let Some(line) = self.first_rounded_id {
            warnings.push(format!("a spreadsheet has rounded the id on line {line}; format the ids as text"));
        }
        warnings
    }
}
