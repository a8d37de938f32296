//! Wire requests become domain requests here, once, or are refused.

use giftgenius_catalog::{AgeRange, Country, Currency, Language};
use giftgenius_proto::v1;
use giftgenius_recommender::limits::{
    MAX_DAYS, MAX_VALUE_CHARS, QUANTITIES, check_count, check_length, check_range, check_values, quoted, refuse,
    unsupported_currency,
};
use giftgenius_recommender::{
    Budget, Delivery, Filters, Recipient, RecommendRequest, Recommender, Result, SimilarRequest,
};
use rust_decimal::Decimal;

const MAX_EXCLUDED: usize = 500;
/// Words that callers send for "not known".
const NO_VALUE: [&str; 9] = ["", "unspecified", "unknown", "any", "none", "other", "unisex", "non-binary", "nonbinary"];

pub(crate) fn amount(field: &str, text: &str) -> Result<Option<Decimal>> {
    let text = text.trim();
    let parsed = || (text.len() <= 40).then(|| text.parse().or_else(|_| Decimal::from_scientific(text)).ok()).flatten();
    let fault = || refuse(field, format!("is {}; give a number such as 49.90", quoted(text)));
    if text.is_empty() { Ok(None) } else { parsed().map(Some).ok_or_else(fault) }
}

pub(crate) fn currency(field: &str, code: &str, shop: Recommender) -> Result<Currency> {
    let rates = shop.snapshot.rates();
    if code.trim().is_empty() {
        return Err(refuse(field, format!("is missing; give an ISO 4217 code such as {}", rates.catalog())));
    }
    let known = code.parse().ok().filter(|currency| rates.currencies().any(|known| known == *currency));
    known.ok_or_else(|| unsupported_currency(field, code, rates))
}

fn budget(budget: Option<v1::Budget>, shop: Recommender) -> Result<Option<Budget>> {
    let Some(budget) = budget else { return Ok(None) };
    let max = amount("budget.max", &budget.max)?;
    let max = max.ok_or_else(|| refuse("budget.max", "is missing; give the most that one gift may cost"))?;
    let min = amount("budget.min", &budget.min)?.unwrap_or_default();
    Budget::new(min, max, currency("budget.currency", &budget.currency, shop)?).map(Some)
}

pub(crate) fn country(field: &str, text: &str) -> Result<Country> {
    text.parse().map_err(|_| refuse(field, format!("is {}; give a two-letter ISO 3166 code such as US", quoted(text))))
}

pub(crate) fn recipient(
    field: &str,
    wire: Option<v1::Recipient>,
    language: Language,
    shop: Recommender,
) -> Result<Recipient> {
    let wire = wire.unwrap_or_default();
    let read = |name: &str, word: &str, choices: &str| {
        let word = word.trim();
        if NO_VALUE.iter().any(|none| none.eq_ignore_ascii_case(word)) {
            return Ok((None, None));
        }
        let field = format!("{field}.{name}");
        check_length(&field, word, MAX_VALUE_CHARS)?;
        let person = shop.snapshot.taxonomy().read_person(word, language);
        person.ok_or_else(|| refuse(&field, format!("is {}; use {choices}, or leave it out", quoted(word))))
    };
    let relationships = "partner, parent, grandparent, sibling, child, family, friend or colleague";
    let (relationship, implied_gender) = read("relationship", &wire.relationship, relationships)?;
    let (_, gender) = read("gender", &wire.gender, "female or male")?;
    let ages = 0..=AgeRange::MAX_YEARS.into();
    let age = wire.age.map(|age| check_range(&format!("{field}.age"), age, ages)).transpose()?;
    Ok(Recipient { age, relationship, gender: gender.or(implied_gender) })
}

fn filters(wire: Option<v1::Filters>, locale: &str, shop: Recommender) -> Result<Filters> {
    let wire = wire.unwrap_or_default();
    check_length("locale", locale, MAX_VALUE_CHARS)?;
    check_values("filters.require", &wire.require)?;
    check_values("filters.avoid", &wire.avoid)?;
    check_count("filters.exclude_ids", wire.exclude_ids.len(), MAX_EXCLUDED)?;
    let mut unknown =
        wire.exclude_ids.iter().filter(|id| id.len() > MAX_VALUE_CHARS && shop.snapshot.locate(id).is_none());
    unknown.try_for_each(|id| check_length("filters.exclude_ids", id, MAX_VALUE_CHARS))?;
    let delivery = match v1::Delivery::try_from(wire.delivery) {
        Ok(v1::Delivery::Unspecified) => Delivery::Any,
        Ok(v1::Delivery::Digital) => Delivery::Digital,
        Ok(v1::Delivery::Physical) => Delivery::Physical,
        Err(_) => return Err(refuse("filters.delivery", format!("is {}; use a value of Delivery", wire.delivery))),
    };
    let days = |days| check_range("filters.arrive_within_days", days, 0..=MAX_DAYS.into());
    Ok(Filters {
        recipient: recipient("filters.recipient", wire.recipient, shop.settings.language_for(locale), shop)?,
        delivery,
        quantity: wire.quantity.map(|quantity| check_range("filters.quantity", quantity, QUANTITIES)).transpose()?,
        country: (!wire.country.is_empty()).then(|| country("filters.country", &wire.country)).transpose()?,
        arrive_within_days: wire.arrive_within_days.map(days).transpose()?,
        require: wire.require,
        avoid: wire.avoid,
        exclude_ids: wire.exclude_ids,
    })
}

fn limit(limit: Option<i32>) -> Result<Option<usize>> {
    limit.map(|limit| check_range("limit", limit, 1..=50)).transpose()
}

/// Checks a wire request against the API's limits and a shop's currencies.
pub fn recommend_request(wire: v1::RecommendGiftsRequest, shop: Recommender) -> Result<RecommendRequest> {
    check_values("segments", &wire.segments)?;
    check_length("occasion", &wire.occasion, MAX_VALUE_CHARS)?;
    Ok(RecommendRequest {
        limit: limit(wire.limit)?,
        filters: filters(wire.filters, &wire.locale, shop)?,
        budget: budget(wire.budget, shop)?,
        segments: wire.segments,
        locale: wire.locale,
        occasion: wire.occasion,
    })
}

pub(crate) fn similar_request(wire: v1::SimilarGiftsRequest, shop: Recommender) -> Result<SimilarRequest> {
    Ok(SimilarRequest {
        limit: limit(wire.limit)?,
        filters: filters(wire.filters, &wire.locale, shop)?,
        budget: budget(wire.budget, shop)?,
        gift_id: wire.gift_id,
        locale: wire.locale,
        cheaper: wire.cheaper,
    })
}
