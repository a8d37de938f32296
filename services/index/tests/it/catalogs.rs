//! Seeded catalogs, each built once and shared, as fed, with live updates, and with lessons and corrections too.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use giftgenius_catalog::{
    AgeRange, Correction, Currency, Fulfilment, Gender, Gift, GiftId, Money, Rating, Sale, Text, Variant,
};
use giftgenius_index::{Change, Edit, IndexError, LiveIndex, Snapshot, Update};
use giftgenius_learning::{Key, Lesson, Order};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rust_decimal::Decimal;

use crate::plain::Product;
use crate::support::{Shop, apply, dollars, hour};

/// The earlier ones are the commoner.
const THINGS: &[&str] = &[
    "coffee mug",
    "soccer ball",
    "board game",
    "coffee grinder",
    "teapot",
    "scented candle",
    "yoga mat",
    "dinosaur puzzle",
    "chess set",
    "camping lantern",
    "necklace",
    "baby rattle",
    "whisky",
    "gasket",
    "blorp",
    "кавоварка",
    "şahmat",
];
const QUALITIES: &[&str] = &["Red", "Blue", "Oak", "Travel", "Handmade", "Wedding", "Christmas", "Kids", "Zorbly"];
const CATEGORIES: &[&str] = &["Home > Kitchen", "Toys", "Sports > Football", "Oak"];
const DESCRIPTIONS: &[&str] = &["For tea or espresso.", "Oak, for travel.", "A birthday gift."];
/// Every price is below this many dollars.
pub(crate) const TOP_PRICE: i64 = 130;

pub(crate) struct Catalog {
    pub(crate) snapshot: Arc<Snapshot>,
    /// What the snapshot should hold, worked out apart from it.
    pub(crate) products: Vec<Product>,
}

pub(crate) struct Catalogs {
    pub(crate) fed: Catalog,
    pub(crate) updated: Catalog,
    pub(crate) taught: Catalog,
}

pub(crate) static SMALL: LazyLock<Catalogs> = LazyLock::new(|| build(300, 40));
/// Two index segments of several windows each.
pub(crate) static LARGE: LazyLock<Catalogs> = LazyLock::new(|| build(20_500, 250));

fn skewed(random: &mut ChaCha8Rng, choices: &[&'static str]) -> &'static str {
    let reach = random.random_range(1..=choices.len());
    choices[random.random_range(0..reach)]
}

/// Mostly whole dollars, so that many are equal.
fn price(random: &mut ChaCha8Rng) -> Money {
    match random.random_range(0..10) {
        0 => Money::new(Decimal::new(random.random_range(100..10_000), 2), Currency::USD),
        1 => Money::new(Decimal::new(random.random_range(1..100), 0), Currency::EUR),
        _ => dollars(random.random_range(1..100)),
    }
}

fn stock(random: &mut ChaCha8Rng) -> Option<u32> {
    random.random_bool(0.5).then(|| random.random_range(0..6))
}

/// It is running, over or still to come.
fn sale(random: &mut ChaCha8Rng) -> Option<Sale> {
    let periods = [(Some(hour(0)), None), (None, Some(hour(0))), (Some(hour(1_000_000)), None)];
    let (starts, ends) = periods[random.random_range(0..periods.len())];
    random.random_bool(0.1).then(|| Sale { price: Decimal::new(random.random_range(1..50), 0), starts, ends })
}

fn gift(random: &mut ChaCha8Rng, id: &str) -> Gift {
    let usual_price = price(random);
    let count = if random.random_bool(0.7) { 1 } else { random.random_range(2..6) };
    let variants = (0..count).map(|number| {
        let own_price = if number == 0 || random.random_bool(0.3) { usual_price } else { price(random) };
        Variant {
            stock: stock(random),
            lead_days: if random.random_bool(0.3) { random.random_range(1..6) } else { 0 },
            sale: sale(random),
            ..Variant::new(format!("{id}-{number}"), own_price)
        }
    });
    let variants: Vec<Variant> = variants.collect();
    // Some things are found at only a few prices, which leaves whole windows without them.
    let thing = match usual_price {
        one if one == dollars(3) || one == dollars(97) => "telescope",
        one if one == dollars(50) => "guitar",
        _ => skewed(random, THINGS),
    };
    let title = format!("{} {thing}", skewed(random, QUALITIES));
    let description = if random.random_bool(0.15) { skewed(random, DESCRIPTIONS) } else { "" };
    Gift {
        id: GiftId(id.into()),
        texts: vec![Text { title, description: description.into(), ..Text::default() }],
        category: random.random_bool(0.2).then(|| skewed(random, CATEGORIES).to_owned()),
        ages: random.random_bool(0.1).then(|| AgeRange::years(random.random_range(0..10), 12)),
        gender: random.random_bool(0.1).then_some(Gender::Female),
        fulfilment: if random.random_bool(0.1) { Fulfilment::Digital } else { Fulfilment::Physical },
        // Rare, so that a few products stand far above their neighbours.
        boost: random.random_bool(0.01).then(|| random.random_range(Gift::BOOST_RANGE)),
        rating: random
            .random_bool(0.2)
            .then(|| Rating { stars: random.random_range(1.0..=5.0), count: random.random_range(1..80) }),
        variants,
        ..Gift::default()
    }
}

/// Changes a product in `gifts`, and returns the change that tells an index the same.
fn change(random: &mut ChaCha8Rng, gifts: &mut BTreeMap<String, Gift>, id: &str) -> Change {
    let sort = random.random_range(0..8);
    if sort == 0 {
        gifts.remove(id);
        return Change::Delete;
    } else if sort == 1 || !gifts.contains_key(id) {
        let new = gift(random, id);
        gifts.insert(id.to_owned(), new.clone());
        return Change::Upsert(Box::new(new));
    }
    let variants = &mut gifts.get_mut(id).unwrap().variants;
    let place = random.random_range(0..variants.len());
    let variant = &mut variants[place];
    if sort < 5 {
        variant.stock = stock(random);
        return Change::Stock { variant_id: variant.id.clone(), stock: variant.stock };
    }
    (variant.price, variant.sale) = (price(random), sale(random));
    Change::Price { variant_id: variant.id.clone(), price: variant.price, list_price: None, sale: variant.sale.clone() }
}

fn catalog(snapshot: Arc<Snapshot>, gifts: &BTreeMap<String, Gift>) -> Catalog {
    assert_eq!(snapshot.product_count(), gifts.len());
    Catalog { products: gifts.values().map(|gift| Product::of(gift, &snapshot)).collect(), snapshot }
}

/// The first products sell most, often with their neighbours, and clicks raise or lower some for their interests.
fn teach(random: &mut ChaCha8Rng, index: &LiveIndex, catalog: &Catalog) {
    let (count, mut lesson) = (catalog.products.len(), Lesson::default());
    for number in 0..count as u64 * 2 + 2_000 {
        let reach = if random.random_bool(0.5) { 50 } else { count };
        let first = random.random_range(0..reach);
        let lines = (first..first + random.random_range(1..4)).map(|own| (Key::of(&format!("p{own}")), 1)).collect();
        lesson.orders.push(Order {
            number: Key(number),
            day: random.random_range(20_000..20_100),
            lines,
            ..Order::default()
        });
    }
    for product in catalog.products.iter().step_by(count / 150) {
        for affinity in &product.tagged.tags.interests {
            let interest = catalog.snapshot.taxonomy().interest(affinity.interest).id.clone();
            let factors = lesson.favours.get_or_insert_default().entry(interest).or_default();
            factors.push((Key::of(&product.gift.id.0), random.random_range(0.7..1.4)));
        }
    }
    index.learn(|_| lesson.clone()).unwrap();
    index.maintain().unwrap();
}

fn correct(random: &mut ChaCha8Rng, index: &LiveIndex, catalog: &Catalog) {
    let corrections = catalog.products.iter().step_by(catalog.products.len() / 60).map(|product| {
        let correction = match random.random_range(0..4) {
            0 => Correction { hide: true, ..Correction::default() },
            1 => Correction { interests: [("coffee".to_owned(), random.random())].into(), ..Correction::default() },
            _ => Correction { boost: Some(random.random_range(Gift::BOOST_RANGE)), ..Correction::default() },
        };
        catalog.snapshot.corrections().gifts.amendment(product.gift.id.clone(), Some(correction.into())).unwrap()
    });
    let edit = Edit { gifts: corrections.collect(), ..Edit::default() };
    index.edit(|_, _| Ok::<_, IndexError>(edit.clone())).unwrap();
}

/// The directory is removed at once, since a snapshot keeps its files open.
fn build(products: usize, updates_a_round: usize) -> Catalogs {
    let random = &mut ChaCha8Rng::seed_from_u64(products as u64);
    let ids = (0..products).map(|number| format!("p{number}"));
    let mut gifts: BTreeMap<String, Gift> = ids.map(|id| (id.clone(), gift(random, &id))).collect();
    let shop = Shop::of(gifts.values().cloned().collect());
    let index = shop.open();
    let fed = catalog(index.snapshot(), &gifts);
    for round in 1..=5 {
        let updates = (0..updates_a_round).map(|_| {
            // Half fall on the same few products, which masks products of the overlay too. Some are new.
            let reach = if random.random_bool(0.5) { updates_a_round } else { products + products / 10 };
            let id = format!("p{}", random.random_range(0..reach));
            Update {
                time: hour(round),
                change: change(random, &mut gifts, &id),
                gift_id: GiftId(id),
                stands_alone: false,
            }
        });
        apply(&index, updates.collect());
        if round == 3 {
            index.maintain().unwrap();
        }
    }
    let updated = catalog(index.snapshot(), &gifts);
    teach(random, &index, &updated);
    correct(random, &index, &updated);
    Catalogs { fed, updated, taught: catalog(index.snapshot(), &gifts) }
}
