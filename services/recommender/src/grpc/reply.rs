//! Domain values as wire messages.

use giftgenius_catalog::{Fulfilment, Gender, Money};
use giftgenius_index::Entry;
use giftgenius_proto::v1;
use jiff::Timestamp;

use crate::{Answer, Budget, Delivery, Filters, Item, Recipient, Recommender};

pub(super) fn money(money: Money) -> v1::Money {
    v1::Money { currency: money.currency.code().to_owned(), amount: money.amount.normalize().to_string() }
}

pub(super) fn timestamp(time: Timestamp) -> prost_types::Timestamp {
    std::time::SystemTime::from(time).into()
}

fn kind(fulfilment: Fulfilment) -> i32 {
    match fulfilment {
        Fulfilment::Physical => v1::GiftKind::Physical.into(),
        Fulfilment::Digital => v1::GiftKind::Digital.into(),
        Fulfilment::Experience => v1::GiftKind::Experience.into(),
    }
}

pub(super) fn recipient(recipient: Recipient) -> v1::Recipient {
    v1::Recipient {
        age: recipient.age.map(i32::from),
        relationship: recipient.relationship.map_or("", |relationship| relationship.id()).to_owned(),
        gender: recipient
            .gender
            .map_or("", |gender| if gender == Gender::Female { "female" } else { "male" })
            .to_owned(),
    }
}

fn filters(filters: Filters) -> v1::Filters {
    let delivery = match filters.delivery {
        Delivery::Any => v1::Delivery::Unspecified,
        Delivery::Digital => v1::Delivery::Digital,
        Delivery::Physical => v1::Delivery::Physical,
    };
    v1::Filters {
        recipient: (filters.recipient != Recipient::default()).then(|| recipient(filters.recipient)),
        require: filters.require,
        avoid: filters.avoid,
        exclude_ids: filters.exclude_ids,
        delivery: delivery.into(),
        quantity: filters.quantity.map(|quantity| quantity as i32),
        country: filters.country.map(|country| country.to_string()).unwrap_or_default(),
        arrive_within_days: filters.arrive_within_days.map(i32::from),
    }
}

fn item(item: Item) -> v1::Item {
    v1::Item {
        id: item.id.0,
        score: item.score,
        reason: item.reason,
        title: item.title,
        price: Some(money(item.price)),
        list_price: item.list_price.map(money),
        budget_price: item.budget_price.map(money),
        variant_id: item.variant_id.unwrap_or_default().0,
        url: item.url.unwrap_or_default(),
        image: item.image.unwrap_or_default(),
        kind: kind(item.fulfilment),
        matched_segments: item.matched_segments,
    }
}

pub(super) fn list(answer: Answer, budget: Option<Budget>, shop: Recommender) -> (Vec<v1::Item>, v1::ListMeta) {
    let is_converted = answer.items.iter().any(|item| item.budget_price.is_some());
    let relaxations = answer.relaxations.into_iter().map(|relaxation| v1::Relaxation {
        field: relaxation.field.to_owned(),
        value: relaxation.value.map(|value| value.to_string()),
        candidates: relaxation.candidates as i64,
    });
    let meta = v1::ListMeta {
        total_candidates: answer.total_candidates as i64,
        segments_used: answer.segments_used,
        segments_ignored: answer.segments_ignored,
        life_stages: answer.life_stages,
        budget: budget.map(|Budget { min, max, currency }| v1::Budget {
            currency: currency.to_string(),
            min: min.to_string(),
            max: max.to_string(),
        }),
        occasion: answer.occasion.unwrap_or_default(),
        filters: Some(filters(answer.filters)),
        categories: answer.categories,
        advice: answer.advice,
        relaxations: relaxations.collect(),
        language: answer.language.code().to_owned(),
        rates_date: shop
            .snapshot
            .rates()
            .date()
            .filter(|_| is_converted)
            .map(|date| date.to_string())
            .unwrap_or_default(),
        generation: shop.snapshot.generation() as i64,
    };
    (answer.items.into_iter().map(item).collect(), meta)
}

pub(super) fn gift(Entry { gift, tags }: Entry, locale: &str, shop: Recommender) -> v1::Gift {
    let (language, now) = (shop.settings.language_for(locale), Timestamp::now());
    let link = |url: &Option<String>| url.as_deref().map(|url| shop.settings.link(url)).unwrap_or_default();
    let variants = gift.variants.iter().map(|variant| {
        let offer = variant.offer(now);
        v1::Variant {
            id: variant.id.0.clone(),
            title: if variant.options.is_empty() { gift.title(language).to_owned() } else { variant.option_values() },
            options: variant.options.iter().cloned().map(|(name, value)| v1::VariantOption { name, value }).collect(),
            price: Some(money(offer.price)),
            list_price: offer.list_price.map(money),
            in_stock: variant.has_stock(1),
            url: link(&variant.url),
        }
    });
    v1::Gift {
        title: gift.title(language).to_owned(),
        description: gift.description(language).to_owned(),
        url: link(&gift.url),
        segments: tags.interests.iter().map(|one| shop.snapshot.taxonomy().interest(one.interest).id.clone()).collect(),
        kind: kind(gift.fulfilment),
        variants: variants.collect(),
        category: gift.category.unwrap_or_default(),
        brand: gift.brand.unwrap_or_default(),
        images: gift.images,
        id: gift.id.0,
    }
}
