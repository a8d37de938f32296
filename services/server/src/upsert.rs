//! Holds products that arrive over gRPC to what a feed's must meet.

use std::collections::HashSet;

use giftgenius_catalog::{
    AgeRange, Fulfilment, Gender, Gift, GiftId, Language, LanguageSet, Money, Rating, Sale, Text, Variant, visible,
    web_link,
};
use giftgenius_proto::v1;
use giftgenius_recommender::limits::{
    MAX_DAYS, MAX_VALUE_CHARS, check_count, check_id, check_length, check_range, quoted, refuse,
};
use giftgenius_recommender::{Recommender, Result};
use jiff::Timestamp;
use rust_decimal::Decimal;

use crate::parse;

const MAX_VARIANTS: usize = 20_000;
const MAX_OPTIONS: usize = 20;

pub(crate) fn time(field: &str, wire: prost_types::Timestamp) -> Result<Timestamp> {
    Timestamp::new(wire.seconds, wire.nanos)
        .map_err(|_| refuse(field, "is not a time between the years -9999 and 9999"))
}

fn optional(field: &str, text: String, most: usize) -> Result<Option<String>> {
    check_length(field, &text, most)?;
    Ok(Some(visible(text.trim())).filter(|text| !text.is_empty()))
}

fn link(field: &str, text: &str) -> Result<Option<String>> {
    let fault = || refuse(field, format!("is {}; give a full HTTP(S) address", quoted(text)));
    (!text.is_empty()).then(|| web_link(text).ok_or_else(fault)).transpose()
}

pub(crate) fn stock(wire: v1::Availability) -> Result<Option<u32>> {
    match wire.level {
        Some(v1::availability::Level::Stock(count)) => check_range("availability.stock", count, 0..=i32::MAX).map(Some),
        Some(v1::availability::Level::InStock(in_stock)) => Ok((!in_stock).then_some(0)),
        None => Err(refuse("availability", "is empty; set stock or inStock")),
    }
}

/// The price, the list price and the sale.
pub(crate) fn pricing(wire: v1::Pricing, shop: Recommender) -> Result<(Money, Option<Decimal>, Option<Sale>)> {
    let wire_price = wire.price.ok_or_else(|| refuse("pricing.price", "is missing; give an amount and a currency"))?;
    let currency = parse::currency("pricing.price.currency", &wire_price.currency, shop)?;
    let positive = |field: &str, text: &str| match parse::amount(field, text)? {
        Some(amount) if amount <= Decimal::ZERO => Err(refuse(field, format!("is {amount}; give a positive price"))),
        Some(amount) => match shop.snapshot.rates().check_price(Money::new(amount, currency)) {
            Ok(()) => Ok(Some(amount)),
            Err(cause) => Err(refuse(field, format!("cannot be used: {cause}"))),
        },
        None => Ok(None),
    };
    let amount = positive("pricing.price.amount", &wire_price.amount)?;
    let amount = amount.ok_or_else(|| refuse("pricing.price.amount", "is missing; give a positive price"))?;
    let starts = wire.sale_start_time.map(|wire| time("pricing.sale_start_time", wire)).transpose()?;
    let ends = wire.sale_end_time.map(|wire| time("pricing.sale_end_time", wire)).transpose()?;
    let sale = positive("pricing.sale_price", &wire.sale_price)?.map(|price| Sale { price, starts, ends });
    if sale.as_ref().is_some_and(|sale| sale.price >= amount) {
        return Err(refuse(
            "pricing.sale_price",
            format!("is not below the price of {amount}; lower it, or leave it out"),
        ));
    } else if sale.is_none() && starts.or(ends).is_some() {
        return Err(refuse("pricing.sale_price", "is missing, though the sale has a time; give one"));
    } else if starts.zip(ends).is_some_and(|(starts, ends)| ends <= starts) {
        return Err(refuse("pricing.sale_end_time", "is not after the sale's start; swap them"));
    }
    Ok((Money::new(amount, currency), positive("pricing.list_price", &wire.list_price)?, sale))
}

fn variant(wire: v1::CatalogVariant, lone_id: Option<&str>, shop: Recommender) -> Result<Variant> {
    let id = lone_id.filter(|_| wire.id.is_empty()).map_or(wire.id.clone(), str::to_owned);
    check_id("variants.id", &id)?;
    check_count("variants.options", wire.options.len(), MAX_OPTIONS)?;
    wire.options
        .iter()
        .flat_map(|option| [&option.name, &option.value])
        .try_for_each(|text| check_length("variants.options", text, MAX_VALUE_CHARS))?;
    let (price, list_price, sale) = pricing(wire.pricing.unwrap_or_default(), shop)?;
    Ok(Variant {
        options: wire.options.into_iter().map(|option| (option.name, option.value)).collect(),
        sku: optional("variants.sku", wire.sku, MAX_VALUE_CHARS)?,
        list_price,
        sale,
        stock: wire.availability.map(stock).transpose()?.flatten(),
        lead_days: check_range("variants.lead_days", wire.lead_days, 0..=MAX_DAYS.into())?,
        url: link("variants.url", &wire.url)?,
        ..Variant::new(id, price)
    })
}

fn text(wire: v1::GiftText) -> Result<Text> {
    let unknown = || {
        refuse(
            "texts.language",
            format!(
                "is {}; use one of {}, or leave it out",
                quoted(&wire.language),
                LanguageSet::from_iter(Language::all())
            ),
        )
    };
    let language =
        (!wire.language.is_empty()).then(|| Language::of_locale(&wire.language).ok_or_else(unknown)).transpose()?;
    let title = optional("texts.title", wire.title, Gift::MAX_TITLE_CHARS)?;
    let description = optional("texts.description", wire.description, Gift::MAX_DESCRIPTION_CHARS)?.unwrap_or_default();
    Ok(Text { language, title: title.ok_or_else(|| refuse("texts.title", "is missing; give one"))?, description })
}

fn ages(min: Option<f64>, max: Option<f64>) -> Result<Option<AgeRange>> {
    let read = |field: &str, years: Option<f64>| match years {
        Some(years) if !(0.0..=120.0).contains(&years) => {
            Err(refuse(field, format!("is {years}; give years from 0 to 120")))
        }
        years => Ok(years.map(AgeRange::of_age)),
    };
    let (youngest, oldest) =
        (read("min_age", min)?.unwrap_or(AgeRange::ANY), read("max_age", max)?.unwrap_or(AgeRange::ANY));
    if youngest.min_months > oldest.max_months {
        return Err(refuse("min_age", "is above maxAge; swap them"));
    }
    Ok(min.or(max).map(|_| AgeRange { min_months: youngest.min_months, max_months: oldest.max_months }))
}

pub(crate) fn gift(wire: v1::CatalogGift, shop: Recommender) -> Result<Gift> {
    check_id("id", &wire.id)?;
    for (field, count, most) in
        [("texts", wire.texts.len(), Language::COUNT), ("variants", wire.variants.len(), MAX_VARIANTS)]
    {
        check_count(field, count, most)?;
        if count == 0 {
            return Err(refuse(field, "is empty; give at least one"));
        }
    }
    check_count("images", wire.images.len(), Gift::MAX_IMAGES)?;
    check_count("tags", wire.tags.len(), Gift::MAX_TAGS)?;
    let lone_id = (wire.variants.len() == 1).then_some(wire.id.as_str());
    let variants: Vec<Variant> =
        wire.variants.into_iter().map(|one| variant(one, lone_id, shop)).collect::<Result<_>>()?;
    let mut seen = HashSet::new();
    if let Some(repeated) = variants.iter().find(|variant| !seen.insert(&variant.id)) {
        return Err(refuse("variants.id", format!("{} is there twice; give each its own", quoted(&repeated.id.0))));
    }
    let boost = wire.boost.map(|boost| boost as f32);
    if let Some(boost) = boost.filter(|boost| !Gift::BOOST_RANGE.contains(boost)) {
        return Err(refuse("boost", format!("is {boost}; give a factor from 0.5 to 2")));
    }
    if let Some(stars) = wire.rating.filter(|stars| !(1.0..=5.0).contains(stars)) {
        return Err(refuse("rating", format!("is {stars}; give 1 to 5 stars, or leave it out")));
    }
    Ok(Gift {
        rating: wire.rating.map(|stars| Rating { stars: stars as f32, count: wire.rating_count.unwrap_or(1) }),
        texts: wire.texts.into_iter().map(text).collect::<Result<_>>()?,
        standard_category: None,
        feed: 0,
        category: optional("category", wire.category, Gift::MAX_TITLE_CHARS)?,
        brand: optional("brand", wire.brand, Gift::MAX_TITLE_CHARS)?,
        url: link("url", &wire.url)?,
        images: wire.images.iter().filter_map(|image| link("images", image).transpose()).collect::<Result<_>>()?,
        tags: wire
            .tags
            .into_iter()
            .filter_map(|tag| optional("tags", tag, MAX_VALUE_CHARS).transpose())
            .collect::<Result<_>>()?,
        ages: ages(wire.min_age, wire.max_age)?,
        gender: match wire.gender.to_lowercase().as_str() {
            "" | "unisex" => None,
            "female" => Some(Gender::Female),
            "male" => Some(Gender::Male),
            other => {
                return Err(refuse("gender", format!("is {}; use female or male, or leave it out", quoted(other))));
            }
        },
        fulfilment: match v1::GiftKind::try_from(wire.kind) {
            Ok(v1::GiftKind::Unspecified | v1::GiftKind::Physical) => Fulfilment::Physical,
            Ok(v1::GiftKind::Digital) => Fulfilment::Digital,
            Ok(v1::GiftKind::Experience) => Fulfilment::Experience,
            Err(_) => return Err(refuse("kind", format!("is {}; use a value of GiftKind", wire.kind))),
        },
        adult: wire.adult,
        boost,
        variants,
        id: GiftId(wire.id),
    })
}
