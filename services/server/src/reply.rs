//! Domain values as wire messages.

use giftgenius_catalog::{Country, Fulfilment, Gender, Money};
use giftgenius_index::Entry;
use giftgenius_proto::v1;
use giftgenius_recommender::{Answer, Budget, Delivery, Filters, Item, Recipient, Recommender};
use jiff::Timestamp;

pub(crate) fn money(money: Money) -> v1::Money {
    v1::Money { currency: money.currency.code().to_owned(), amount: money.amount.normalize().to_string() }
}

pub(crate) fn timestamp(time: Timestamp) -> prost_types::Timestamp {
    std::time::SystemTime::from(time).into()
}

fn kind(fulfilment: Fulfilment) -> i32 {
    match fulfilment {
        Fulfilment::Physical => v1::GiftKind::Physical.into(),
        Fulfilment::Digital => v1::GiftKind::Digital.into(),
        Fulfilment::Experience => v1::GiftKind::Experience.into(),
    }
}

pub(crate) fn recipient(recipient: Recipient) -> v1::Recipient {
    v1::Recipient {
        age: recipient.age.map(i32::from),
        relationship: recipient.relationship.map_or("", |relationship| relationship.id()).to_owned(),
        gender: recipient
            .gender
            .map_or("", |gender| if gender == Gender::Female { "female" } else { "male" })
            .to_owned(),
    }
}

pub(crate) fn budget(budget: Budget) -> v1::Budget {
    let (min, max) = (money(budget.min()), money(budget.max()));
    v1::Budget { currency: max.currency, min: min.amount, max: max.amount }
}

/// What the ids in an answer are called in its language.
fn names(answer: &Answer, shop: Recommender) -> Vec<v1::Name> {
    let (taxonomy, Filters { require, avoid, .. }) = (shop.snapshot.taxonomy(), &answer.filters);
    let interests = answer.segments_used.iter().chain(require).chain(avoid);
    let interests = interests.filter_map(|id| Some((id, &taxonomy.interest(taxonomy.interest_by_id(id)?).name)));
    let occasion =
        answer.occasion.iter().filter_map(|id| Some((id, &taxonomy.occasion(taxonomy.occasion_by_id(id)?).name)));
    interests
        .chain(occasion)
        .map(|(id, name)| v1::Name { id: id.clone(), name: name.get(answer.language).to_owned() })
        .collect()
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

pub(crate) fn list(answer: Answer, budget: Option<Budget>, shop: Recommender) -> (Vec<v1::Item>, v1::ListMeta) {
    let names = names(&answer, shop);
    let is_converted = answer.items.iter().any(|item| item.budget_price.is_some());
    let relaxations = answer.relaxations.into_iter().map(|relaxation| v1::Relaxation {
        field: relaxation.field.to_owned(),
        value: relaxation.value.map(|value| value.to_string()),
        segment: relaxation.segment.as_ref().map(|(id, _)| id.clone()),
        segment_name: relaxation.segment.map(|(_, name)| name),
        candidates: relaxation.candidates as i64,
    });
    let meta = v1::ListMeta {
        total_candidates: answer.total_candidates as i64,
        segments_used: answer.segments_used,
        segments_ignored: answer.segments_ignored,
        life_stages: answer.life_stages,
        budget: budget.map(self::budget),
        occasion: answer.occasion.unwrap_or_default(),
        filters: Some(filters(answer.filters)),
        names,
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
        answer_id: String::new(),
    };
    (answer.items.into_iter().map(item).collect(), meta)
}

pub(crate) fn gift(Entry { gift, tags }: Entry, locale: &str, country: Option<Country>, shop: Recommender) -> v1::Gift {
    let (language, now) = (shop.settings.language_for(locale), Timestamp::now());
    let link = |url: &Option<String>| url.as_deref().map(|url| shop.settings.link(url)).unwrap_or_default();
    let (arrivals, today) = (shop.latest_arrivals(&gift, country), shop.settings.today());
    let variants = gift.variants.iter().enumerate().map(|(place, variant)| {
        let offer = variant.offer(now);
        v1::Variant {
            id: variant.id.0.clone(),
            title: if variant.options.is_empty() { gift.title(language).to_owned() } else { variant.option_values() },
            options: variant.options.iter().cloned().map(|(name, value)| v1::VariantOption { name, value }).collect(),
            price: Some(money(offer.price)),
            list_price: offer.list_price.map(money),
            in_stock: variant.has_stock(1),
            url: link(&variant.url),
            max_days: arrivals.get(place).map(|latest| (*latest - today).get_days()),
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
