//! The factors that a history gives one catalog on one day.

use foldhash::{HashMap, HashSet};
use giftgenius_catalog::Rating;

use crate::companions;
use crate::history::History;
use crate::lesson::{Day, Favours, Key};
use crate::sales::Sales;

/// What most products get, and how many reviews it takes to be half believed against that.
const USUAL_STARS: f32 = 4.3;
const TRUST_IN_USUAL: f32 = 10.0;
const PER_STAR: f32 = 0.12;

pub fn rating_factor(Rating { stars, count }: Rating) -> f32 {
    let believed = count as f32 / (count as f32 + TRUST_IN_USUAL);
    (1.0 + PER_STAR * (stars - USUAL_STARS) * believed).max(0.8)
}

#[derive(Default)]
pub struct Learnt {
    /// The shop has turned learning off, so not even ratings count.
    pub is_off: bool,
    pub favours: Favours,
    products: HashMap<Key, f32>,
    kinds: Vec<f32>,
    bestsellers: HashSet<Key>,
    companions: HashMap<Key, Vec<(Key, f32)>>,
}

impl Learnt {
    /// `catalog` gives each product with a number for its kind.
    pub fn of(history: &History, catalog: impl FnOnce() -> Vec<(Key, u16)>, today: Day) -> Self {
        if history.is_off() {
            return Self { is_off: true, ..Self::default() };
        }
        let baskets = history.baskets();
        let mut learnt = Self { favours: history.favours.clone(), ..Self::default() };
        if let Some(sales) = Sales::of(&baskets, today) {
            (learnt.products, learnt.kinds) = sales.factors(&catalog(), history);
            (learnt.bestsellers, learnt.companions) = (sales.bestsellers().collect(), companions::of(&baskets));
        }
        learnt
    }

    pub fn has_sales(&self) -> bool {
        !self.products.is_empty()
    }

    /// A product that is new has its kind's.
    pub fn sales_factor(&self, product: Key, kind: u16) -> f32 {
        self.products.get(&product).or(self.kinds.get(usize::from(kind))).copied().unwrap_or(1.0)
    }

    pub fn is_bestseller(&self, product: Key) -> bool {
        self.bestsellers.contains(&product)
    }

    /// What is often bought with a product, each with its factor.
    pub fn companions(&self, product: Key) -> &[(Key, f32)] {
        self.companions.get(&product).map_or(&[], Vec::as_slice)
    }
}
