//! How well each product sells: by orders and not by pieces, the newer and those of the coming season first.

use foldhash::HashMap;

use crate::history::{ALWAYS, History};
use crate::lesson::{Day, Key};

const HALF_LIFE_DAYS: f32 = 60.0;
/// One day's orders count as their number to this power, since they may be one buyer's.
const ONE_DAYS_POWER: f32 = 0.75;
const YEAR_DAYS: f32 = 365.25;
/// The season is from a week before today to five weeks after it, in earlier years.
const SEASON_DAYS: std::ops::Range<f32> = -7.0..35.0;
const SEASON_SHARE: f32 = 0.4;
/// A product's own sales are weighed against this many at its kind's rate, and a kind's against the shop's.
const TRUST_IN_KIND: f32 = 1.0;
const TRUST_IN_SHOP: f32 = 10.0;
/// Sales ten times the average give a factor of ten to this power.
const POWER: f32 = 0.22;
const FACTORS: std::ops::RangeInclusive<f32> = 0.65..=1.5;

const BESTSELLER_DAYS: Day = 90;
const BESTSELLER_SHARE: usize = 20;
const BESTSELLER_ORDERS: i32 = 10;
const BESTSELLER_SELLING_DAYS: u32 = 5;

#[derive(Clone, Copy, Default)]
struct Sold {
    first_day: Day,
    faded: f32,
    in_season: f32,
    /// Of the last [`BESTSELLER_DAYS`].
    orders: i32,
    selling_days: u32,
}

impl Sold {
    fn is_steady(&self) -> bool {
        self.orders >= BESTSELLER_ORDERS && self.selling_days >= BESTSELLER_SELLING_DAYS
    }
}

pub(crate) struct Sales {
    sold: HashMap<Key, Sold>,
    first_day: Day,
    last_day: Day,
    /// What turns the season's sales into as many as the faded ones, if the history has seen this season.
    season_scale: Option<f32>,
}

fn fade(days: Day) -> f32 {
    (-days as f32 / HALF_LIFE_DAYS).exp2()
}

fn is_in_season(day: Day, today: Day) -> bool {
    let into_season = ((day - today) as f32 - SEASON_DAYS.start).rem_euclid(YEAR_DAYS);
    today - day > 180 && into_season < SEASON_DAYS.end - SEASON_DAYS.start
}

impl Sales {
    /// `None` if nothing has been sold.
    pub(crate) fn of(baskets: &[(Day, Vec<(Key, i32)>)], today: Day) -> Option<Self> {
        let lines =
            baskets.iter().flat_map(|(day, lines)| lines.iter().map(|(key, count)| (*key, *day, count.signum())));
        let mut lines: Vec<(Key, Day, i32)> = lines.collect();
        lines.sort_unstable();
        let days = || lines.iter().filter(|(.., sign)| *sign > 0).map(|(_, day, _)| *day);
        let (first_day, last_day) = (days().min()?, days().max()?);
        let (mut sold, mut all_faded, mut all_in_season) = (HashMap::<Key, Sold>::default(), 0.0, 0.0);
        for one_days in lines.chunk_by(|one, next| (one.0, one.1) == (next.0, next.1)) {
            let ((key, day, _), orders) = (one_days[0], one_days.iter().map(|(.., sign)| sign).sum::<i32>());
            let own = sold.entry(key).or_insert(Sold { first_day: day, ..Sold::default() });
            let weight = (orders.abs() as f32).powf(ONE_DAYS_POWER) * orders.signum() as f32;
            let (faded, in_season) =
                (weight * fade((last_day - day).max(0)), weight * f32::from(is_in_season(day, today)));
            (own.faded, own.in_season) = (own.faded + faded, own.in_season + in_season);
            (all_faded, all_in_season) = (all_faded + f64::from(faded), all_in_season + f64::from(in_season));
            if last_day - day < BESTSELLER_DAYS {
                (own.orders, own.selling_days) = (own.orders + orders, own.selling_days + u32::from(orders > 0));
            }
        }
        let has_seasons = last_day - first_day > 300 && all_in_season >= f64::from(TRUST_IN_SHOP);
        Some(Self { sold, first_day, last_day, season_scale: has_seasons.then(|| (all_faded / all_in_season) as f32) })
    }

    /// A product's sales, and for what share of the history it could have had them.
    fn record(&self, key: Key, history: &History) -> (f32, f32) {
        let (sold, listed) = (self.sold.get(&key), history.listed.get(&key).copied());
        let first_day = match (sold, listed) {
            // Many orders, and none before a day, show when it came.
            (Some(sold), Some(ALWAYS)) if sold.is_steady() => sold.first_day - 14,
            (Some(sold), listed) => listed.map_or(ALWAYS, |listed| listed.min(sold.first_day)),
            (None, listed) => listed.unwrap_or(Day::MAX),
        };
        let exposure = |from: Day| 1.0 - fade(self.last_day.saturating_sub(from).max(-1) + 1);
        let sales = sold.map_or(0.0, |sold| match self.season_scale.filter(|_| self.last_day - first_day > 300) {
            Some(scale) => sold.faded * (1.0 - SEASON_SHARE) + sold.in_season * scale * SEASON_SHARE,
            None => sold.faded,
        });
        (sales.max(0.0), exposure(first_day.max(self.first_day)) / exposure(self.first_day))
    }

    /// The factors of a catalog's products, and by kind those of products that it does not have yet.
    pub(crate) fn factors(&self, products: &[(Key, u16)], history: &History) -> (HashMap<Key, f32>, Vec<f32>) {
        let records: Vec<(f32, f32)> = products.iter().map(|(key, _)| self.record(*key, history)).collect();
        // Whole numbers add up alike in any order, so every server gets the same factors.
        let (parts, whole) = (|value: f32| (value * 1_024.0) as u64, |parts: u64| parts as f32 / 1_024.0);
        let mut kinds = vec![(0, 0); products.iter().map(|(_, kind)| usize::from(*kind) + 1).max().unwrap_or(0)];
        for ((_, kind), (sales, exposure)) in products.iter().zip(&records) {
            let (all_sales, all_exposure) = &mut kinds[usize::from(*kind)];
            (*all_sales, *all_exposure) = (*all_sales + parts(*sales), *all_exposure + parts(*exposure));
        }
        let (sales, exposure) = kinds.iter().fold((0, 0), |(one, other), own| (one + own.0, other + own.1));
        if sales == 0 || exposure == 0 {
            return Default::default();
        }
        let against =
            |(sales, exposure): (f32, f32), usual: f32, trust: f32| (sales + trust) / (exposure * usual + trust);
        let usual = whole(sales) / whole(exposure);
        let kinds: Vec<f32> =
            kinds.iter().map(|own| against((whole(own.0), whole(own.1)), usual, TRUST_IN_SHOP)).collect();
        // In steps, so that products which sell alike stay alike to the index.
        let factor = |ratio: f32| (ratio.powf(POWER).clamp(*FACTORS.start(), *FACTORS.end()) * 64.0).round() / 64.0;
        let of_product = |(&(key, kind), record): (&(Key, u16), (f32, f32))| {
            let kind = kinds[usize::from(kind)];
            (key, factor(kind * against(record, usual * kind, TRUST_IN_KIND)))
        };
        (products.iter().zip(records).map(of_product).collect(), kinds.iter().copied().map(factor).collect())
    }

    /// The twentieth of the products sold that had the most orders lately, if those were many and on several days.
    pub(crate) fn bestsellers(&self) -> impl Iterator<Item = Key> {
        let mut counts: Vec<i32> = self.sold.values().map(|sold| sold.orders).filter(|orders| *orders > 0).collect();
        counts.sort_unstable_by_key(|orders| std::cmp::Reverse(*orders));
        let beaten = counts.get(counts.len().div_ceil(BESTSELLER_SHARE)).copied().unwrap_or(0);
        let is_best = move |sold: &Sold| sold.orders > beaten && sold.is_steady();
        self.sold.iter().filter(move |(_, sold)| is_best(sold)).map(|(key, _)| *key)
    }
}
