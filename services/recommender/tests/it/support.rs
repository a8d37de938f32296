//! Shops that are built once and shared, and short ways to ask them.

use std::sync::{Arc, LazyLock};

use giftgenius_catalog::{Campaign, Curation, Currency, Gift, GiftId, Money, Rates, Shipping, ShippingZone, Silent};
use giftgenius_feeds::{FeedError, FeedOptions, Import};
use giftgenius_index::{Entry, IndexDirectory, LiveIndex, Recipe, Role, Snapshot};
use giftgenius_recommender::{Answer, Budget, Filters, Item, Recipient, RecommendRequest, Recommender, Settings};
use jiff::Timestamp;
use rust_decimal::Decimal;

/// A product or two for each rule.
pub(crate) static EXAMPLES: LazyLock<Shop> =
    LazyLock::new(|| Shop::of_feed("examples.jsonl", include_str!("examples.jsonl")));
pub(crate) static SAMPLE: LazyLock<Shop> =
    LazyLock::new(|| Shop::of_feed("catalog.csv", giftgenius_index_data::SAMPLE_CATALOG));

/// Where every shop here ships, and the most days that it takes.
pub(crate) const SHIPPING_DAYS: [(&str, u16); 2] = [("US", 5), ("UA", 10)];

pub(crate) struct Shop {
    pub(crate) snapshot: Arc<Snapshot>,
    pub(crate) settings: Settings,
}

fn rates() -> Rates {
    let per_unit = [("EUR", "0.9"), ("UAH", "42"), ("JPY", "147.3")];
    let per_unit = per_unit.map(|(code, rate)| (currency(code), decimal(rate))).into();
    Rates::fixed(Currency::USD, &per_unit, false).unwrap()
}

fn shipping() -> Shipping {
    let zones = SHIPPING_DAYS.map(|(country, max_days)| ShippingZone {
        countries: vec![country.parse().unwrap()],
        min_days: 2,
        max_days,
        cost: Decimal::ONE,
        free_from: None,
        working_days: Default::default(),
    });
    Shipping::try_from(zones.to_vec()).unwrap()
}

impl Shop {
    /// The directory is removed at once, since a snapshot keeps its files open.
    pub(crate) fn of(gifts: Vec<Gift>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let directory = IndexDirectory::new(folder.path());
        let writer = directory.lock().unwrap();
        let mut build = writer.begin(Recipe::new(Timestamp::now(), rates())).unwrap();
        build.add(gifts).unwrap();
        build.publish(false, &Silent).unwrap();
        let snapshot = LiveIndex::open(directory, Role::Follower).unwrap().snapshot();
        Self { snapshot, settings: Settings { shipping: shipping(), ..Settings::default() } }
    }

    pub(crate) fn of_feed(name: &str, text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let feed = folder.path().join(name);
        std::fs::write(&feed, text).unwrap();
        let options = FeedOptions { currency: Some(Currency::USD), ..FeedOptions::default() };
        let import = Import::read(&[(feed.display().to_string(), options)], folder.path(), &Silent).unwrap();
        let mut gifts = Vec::new();
        let report = import.gifts(&Curation::default(), &rates(), &Silent, |batch| {
            gifts.extend(batch);
            Ok::<(), FeedError>(())
        });
        assert_eq!(report.unwrap().skipped, 0, "{name} has bad rows");
        Self::of(gifts)
    }

    /// The same catalog under other settings.
    pub(crate) fn with(&self, settings: Settings) -> Self {
        Self { snapshot: self.snapshot.clone(), settings }
    }

    pub(crate) fn running(&self, campaign: Campaign) -> Self {
        Self { snapshot: Arc::new(self.snapshot.with_campaign(1, Some(campaign))), settings: self.settings.clone() }
    }

    pub(crate) fn recommender(&self) -> Recommender<'_> {
        Recommender { snapshot: &self.snapshot, settings: &self.settings }
    }

    pub(crate) fn recommend(&self, request: &RecommendRequest) -> Answer {
        self.recommender().recommend(request).unwrap()
    }

    pub(crate) fn item(&self, request: &RecommendRequest, id: &str) -> Option<Item> {
        self.recommend(request).items.into_iter().find(|item| item.id.0 == id)
    }

    pub(crate) fn offers(&self, request: &RecommendRequest, id: &str) -> bool {
        self.item(request, id).is_some()
    }

    pub(crate) fn entry(&self, id: &str) -> Entry {
        self.snapshot.entry(self.snapshot.locate(id).unwrap()).unwrap()
    }
}

pub(crate) fn decimal(text: &str) -> Decimal {
    text.parse().unwrap()
}

pub(crate) fn currency(code: &str) -> Currency {
    code.parse().unwrap()
}

pub(crate) fn money(amount: &str, code: &str) -> Money {
    Money::new(decimal(amount), currency(code))
}

pub(crate) fn budget(min: &str, max: &str, code: &str) -> Option<Budget> {
    Some(Budget::new(decimal(min), decimal(max), currency(code)).unwrap())
}

pub(crate) fn strings(values: &[&str]) -> Vec<String> {
    values.iter().map(ToString::to_string).collect()
}

/// Asks for so many that all of [`EXAMPLES`] that the rules allow is in the answer.
pub(crate) fn seeking(segments: &[&str]) -> RecommendRequest {
    RecommendRequest { segments: strings(segments), limit: Some(50), ..RecommendRequest::default() }
}

/// With a budget in dollars.
pub(crate) fn within(segments: &[&str], min: &str, max: &str) -> RecommendRequest {
    RecommendRequest { budget: budget(min, max, "USD"), ..seeking(segments) }
}

pub(crate) fn filtered(segments: &[&str], filters: Filters) -> RecommendRequest {
    RecommendRequest { filters, ..seeking(segments) }
}

pub(crate) fn for_person(segments: &[&str], recipient: Recipient) -> RecommendRequest {
    filtered(segments, Filters { recipient, ..Filters::default() })
}

pub(crate) fn aged(years: u16) -> Recipient {
    Recipient { age: Some(years), ..Recipient::default() }
}

/// In the answer's order.
pub(crate) fn ids(answer: &Answer) -> Vec<&str> {
    answer.items.iter().map(|item| item.id.0.as_str()).collect()
}

/// In order of id.
pub(crate) fn matches(answer: &Answer) -> Vec<&str> {
    let mut ids = ids(answer);
    ids.sort_unstable();
    ids
}

/// It pins these for coffee, and runs whenever the test does.
pub(crate) fn campaign(gift_ids: &[&str]) -> Campaign {
    Campaign {
        name: "Test".into(),
        gift_ids: gift_ids.iter().map(|id| GiftId((*id).into())).collect(),
        interest: Some("coffee".into()),
        occasion: None,
        boost: None,
        first_day: jiff::civil::Date::MIN,
        last_day: jiff::civil::Date::MAX,
    }
}
