//! Reads a row's price, sale and stock.

use giftgenius_catalog::{Currency, IdOwner, Money, Rates, Sale, Variant, clip};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use rust_decimal::{Decimal, RoundingStrategy};

use super::survey::Survey;
use crate::report::Cause;
use crate::row::{Field, Row};
use crate::value::date::{self, Edge};
use crate::value::html;
use crate::value::price::{self, DecimalMark, Unit, WrittenPrice};
use crate::value::words::{self, Availability};

/// Feeds rarely say when a preorder ships, so no deadline under this many days counts on one.
const PREORDER_LEAD_DAYS: u16 = 14;

/// A problem, before it is given its place.
pub(crate) type Flaw = (Cause, String);

pub(crate) fn unreadable(what: &str, text: &str, fix: &str) -> String {
    format!("{what} {:?} cannot be read; {fix}", clip(text, 60))
}

/// The number in a count such as `12 pcs`.
fn without_unit(text: &str) -> &str {
    let units = ["pcs", "units", "in stock", "шт", "ədəd"];
    units.into_iter().find_map(|unit| text.trim_end_matches('.').strip_suffix(unit)).unwrap_or(text)
}

pub(crate) struct VariantReader<'a> {
    pub(crate) row: &'a Row,
    pub(crate) survey: &'a Survey,
    pub(crate) rates: &'a Rates,
    pub(crate) timezone: &'a TimeZone,
}

impl VariantReader<'_> {
    /// Builds the variant. What it can do without is passed to `note`.
    pub(crate) fn read(&self, mut note: impl FnMut(Flaw)) -> Result<Variant, Flaw> {
        let mut variant = Variant::new(self.row.id(), self.price()?);
        let (price, now) = (variant.price, Timestamp::now());
        let date = |field, edge| self.moment(field, edge).map_err(|why| (Cause::BadValue, why));
        variant.released = date(Field::Released, Edge::Start)?.filter(|moment| *moment > now);
        variant.expires = date(Field::Expires, Edge::Start)?;
        if let Some(moment) = variant.expires.filter(|moment| *moment <= now) {
            return Err((Cause::Unpublished, format!("the offer expired at {moment}")));
        }
        (variant.stock, variant.lead_days) = self.stock(variant.released.is_some())?;
        variant.max_quantity = self
            .row
            .get(Field::MaxQuantity)
            .and_then(price::count)
            .and_then(|most| most.try_into().ok())
            .filter(|most| *most > 0);
        variant.sku = self.row.get(Field::Sku).filter(|sku| *sku != variant.id.0).map(|sku| clip(sku, 200).to_owned());
        variant.aliases = self.row.all(Field::Alias).map(|alias| clip(alias, 200).to_owned()).collect();
        if variant.cart_number().is_some() {
            variant.id_owner = self.row.id_owner.unwrap_or(IdOwner::Nobody);
        }
        let mut ignored = |message| note((Cause::IgnoredValue, message));
        let list_price = self.other_price(Field::ListPrice, price.currency).map_err(&mut ignored).unwrap_or_default();
        variant.list_price = list_price.filter(|listed| *listed > price.amount);
        variant.sale =
            self.sale(price).map_err(|why| ignored(format!("the sale is ignored: {why}"))).unwrap_or_default();
        let written = self.row.all(Field::Options).flat_map(|options| options.split([';', '|']));
        let written = written.map(|option| option.split_once([':', '=']).unwrap_or(("", option)));
        let options = self.row.options.iter().map(|(name, value)| (name.as_str(), value.as_str())).chain(written);
        let clean = |text| html::plain(clip(text, 200), ' ');
        variant.options = options
            .map(|(name, value)| (clean(name), clean(value)))
            .filter(|(_, value)| !value.is_empty())
            .take(20)
            .collect();
        Ok(variant)
    }

    fn amount(&self, field: Field, text: &str) -> Result<(Decimal, Unit), String> {
        let written = WrittenPrice::read(text).ok_or_else(|| unreadable("the price", text, "write one number"))?;
        let amount = written.amount(self.survey.mark(field))?;
        if amount > Money::MAX_PRICE.into() {
            return Err(format!("the price {amount} is over the limit of {}", Money::MAX_PRICE));
        }
        Ok((amount, written.unit))
    }

    /// The amount of a surcharge or a discount, which may be written as a percentage of `base`.
    fn adjustment(&self, field: Field, base: Decimal) -> Result<Decimal, String> {
        let Some(text) = self.row.get(field) else { return Ok(Decimal::ZERO) };
        let Some(share) = text.strip_suffix('%') else { return Ok(self.amount(field, text)?.0) };
        // No percentage is in the thousands.
        let mark = if share.contains(',') { DecimalMark::Comma } else { DecimalMark::Point };
        let percent = WrittenPrice::read(share).and_then(|written| written.amount(Some(mark)).ok());
        let amount = percent.and_then(|percent| base.checked_mul(percent)).map(|amount| amount / Decimal::ONE_HUNDRED);
        amount.ok_or_else(|| unreadable("the percentage", text, "write one number"))
    }

    /// A price with its surcharge.
    fn raised(&self, price: Decimal) -> Result<Decimal, String> {
        Ok(price.saturating_add(self.adjustment(Field::Surcharge, price)?))
    }

    /// A price that was worked out here is rounded as a till would.
    fn money(&self, amount: Decimal, currency: Currency) -> Money {
        let money = Money::new(amount, currency);
        if self.row.get(Field::Surcharge).or(self.row.get(Field::Discount)).is_none() {
            return money;
        }
        Money::new(money.rounded(RoundingStrategy::MidpointAwayFromZero).amount.normalize(), currency)
    }

    fn moment(&self, field: Field, edge: Edge) -> Result<Option<Timestamp>, String> {
        self.row.get(field).map(|text| date::moment(text, edge, self.survey.date_order(), self.timezone)).transpose()
    }

    fn price(&self) -> Result<Money, Flaw> {
        let text = self.row.get(Field::Price).ok_or_else(|| (Cause::MissingPrice, "there is no price".to_owned()))?;
        let (amount, unit) = self.amount(Field::Price, text).map_err(|why| (Cause::BadPrice, why))?;
        let amount = self.raised(amount).map_err(|why| (Cause::BadPrice, why))?;
        // Some feeds list unreleased variants at 0, which would fit every budget.
        if amount <= Decimal::ZERO {
            return Err((Cause::MissingPrice, format!("the price is {amount}, which is not positive")));
        }
        let currency = self.survey.currency(self.row, unit).map_err(|why| (Cause::BadPrice, why))?;
        let currency =
            currency.ok_or_else(|| (Cause::MissingCurrency, format!("the price {text:?} names no currency")))?;
        let price = self.money(amount, currency);
        self.rates.check_price(price).map_err(|why| (Cause::MissingRate, why))?;
        Ok(price)
    }

    /// A sale or list price. Exports write 0 or a dash for none.
    fn other_price(&self, field: Field, currency: Currency) -> Result<Option<Decimal>, String> {
        let Some(text) = self.row.get(field).filter(|text| *text != "-") else { return Ok(None) };
        match self.amount(field, text)? {
            (_, Unit::Known(own)) if own != currency => Err(format!("{text:?} is not in {currency}, as the price is")),
            (amount, _) if amount > Decimal::ZERO => Ok(Some(self.money(self.raised(amount)?, currency).amount)),
            _ => Ok(None),
        }
    }

    fn sale(&self, regular: Money) -> Result<Option<Sale>, String> {
        // A sale that is yet to start is not on either, but its dates say when it will be.
        let turned_off = self.row.get(Field::OnSale).and_then(words::yes_or_no) == Some(false);
        if turned_off && self.row.get(Field::SaleStarts).is_none() {
            return Ok(None);
        }
        let price = match self.other_price(Field::SalePrice, regular.currency)? {
            Some(price) => price,
            None => {
                let discount = self.adjustment(Field::Discount, regular.amount)?;
                self.money(regular.amount.saturating_sub(discount), regular.currency).amount
            }
        };
        if price >= regular.amount {
            return Ok(None);
        } else if price <= Decimal::ZERO {
            return Err("the discount leaves nothing to pay".into());
        }
        match (self.moment(Field::SaleStarts, Edge::Start)?, self.moment(Field::SaleEnds, Edge::End)?) {
            (Some(starts), Some(ends)) if starts >= ends => Err("it ends before it starts".into()),
            (starts, ends) => Ok(Some(Sale { price, starts, ends })),
        }
    }

    /// How many can be sold, and the days until dispatch.
    fn stock(&self, has_release_date: bool) -> Result<(Option<u32>, u16), Flaw> {
        let bad = |what, text, fix| (Cause::BadValue, unreadable(what, text, fix));
        let count = |text| price::count(text).map(|count| count.clamp(0, u32::MAX.into()) as u32);
        let (mut stock, mut lead_days, mut later, mut sold_out) = (None, 0, false, false);
        // Either column may hold a count or a word, and `10+` or `>5` is a count of at least that.
        for (field, text) in
            [Field::Stock, Field::InStock].into_iter().filter_map(|field| Some((field, self.row.get(field)?)))
        {
            if let Some(count) = count(without_unit(text).trim_matches(['>', '+', ' ']))
                .filter(|_| field == Field::Stock || self.survey.in_stock_counts)
            {
                stock = stock.or(Some(count));
                continue;
            }
            match words::availability(text).ok_or_else(|| bad("the stock", text, "write yes, no or a count"))? {
                Availability::InStock => {}
                Availability::Later => later = true,
                Availability::SoldOut => sold_out = true,
            }
        }
        // A status column may tell of stock as well as of drafts.
        for status in self.row.all(Field::Published).filter_map(words::availability) {
            later |= status == Availability::Later;
            sold_out |= status == Availability::SoldOut;
        }
        sold_out |= self.row.all(Field::SoldOut).any(|text| words::yes_or_no(text) == Some(true));
        if later {
            (stock, lead_days) =
                (stock.filter(|count| *count > 0), if has_release_date { 0 } else { PREORDER_LEAD_DAYS });
        }
        if let Some(text) = self.row.get(Field::LeadDays) {
            let days = price::count(text).and_then(|days| u16::try_from(days).ok());
            lead_days = days.ok_or_else(|| bad("lead_days", text, "write a number of days"))?;
        }
        Ok((if sold_out { Some(0) } else { stock }, lead_days))
    }
}
