//! What the lessons add up to. Any of them may come twice, and in any order.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::lesson::{Day, Favours, Key, Lesson, Order, Refund};

/// Older orders have faded, and have had their say on two seasons.
const KEPT_DAYS: Day = 800;
const DAYS_TO_PAY: Day = 21;
/// The day of the products that were there when learning began.
pub(crate) const ALWAYS: Day = 0;

#[derive(Clone, Default)]
pub struct History {
    /// A till may use a number again, so the day is part of the key.
    orders: BTreeMap<(Key, Day), Order>,
    refunds: BTreeMap<Key, Refund>,
    pub(crate) listed: HashMap<Key, Day>,
    pub(crate) favours: Favours,
    is_off: bool,
}

impl History {
    pub fn is_off(&self) -> bool {
        self.is_off
    }

    pub fn has_orders(&self) -> bool {
        !self.orders.is_empty()
    }

    /// The orders that count.
    pub fn order_count(&self) -> usize {
        self.baskets().iter().filter(|(_, lines)| lines.iter().any(|(_, quantity)| *quantity > 0)).count()
    }

    /// Time zones may put one order on two days. An export may date it by its payment, and a webhook by its making.
    fn known(&self, order: &Order) -> Option<&Order> {
        let near = self.orders.range((order.number, order.day - DAYS_TO_PAY)..=(order.number, order.day + DAYS_TO_PAY));
        let apart = |own: &&Order| (own.day - order.day).abs();
        let is_dated_otherwise = |own: &Order| [own, order].iter().any(|one| one.as_of > 0 && !one.lines.is_empty());
        near.map(|(_, own)| own).filter(|own| apart(own) <= 1 || is_dated_otherwise(own)).min_by_key(apart)
    }

    /// Whether it tells anything new. Of two states of one moment, the void one is the later.
    pub fn is_news(&self, order: &Order) -> bool {
        self.known(order).is_none_or(|known| {
            let is_same = (known.is_void, &known.lines) == (order.is_void, &order.lines);
            let adds_id = known.platform_id.is_none() && order.platform_id.is_some();
            (order.as_of, order.is_void) >= (known.as_of, known.is_void) && (!is_same || adds_id)
        })
    }

    /// An order of a file, with its known lines of other products, which another file or catalog gave.
    pub fn completed(&self, mut order: Order) -> Order {
        let known = self.known(&order).filter(|_| !order.is_void).into_iter().flat_map(|known| &known.lines);
        let is_other = |(product, _): &&(Key, i32)| order.lines.binary_search_by_key(product, |line| line.0).is_err();
        let others: Vec<_> = known.filter(is_other).copied().collect();
        order.lines.extend(others);
        order.add_up_lines();
        order
    }

    /// How many of a product were refunded of the order with this `platform_id`.
    pub fn refunded(&self, order: Key, product: Key) -> i64 {
        let lines = self.refunds.values().filter(|refund| refund.order == order).flat_map(|refund| &refund.lines);
        lines.filter(|(own, _)| *own == product).map(|(_, quantity)| i64::from(*quantity)).sum()
    }

    /// A lesson without what is known already.
    pub fn news(&self, mut lesson: Lesson) -> Lesson {
        lesson.is_off.take_if(|is_off| *is_off == self.is_off);
        lesson.orders.retain(|order| self.is_news(order));
        lesson.refunds.retain(|refund| !self.refunds.contains_key(&refund.id));
        lesson.favours.take_if(|favours| *favours == self.favours);
        lesson
    }

    /// Those of a catalog's products that are new to it, as a lesson lists them.
    pub fn unlisted(&self, products: impl Iterator<Item = Key>, today: Day) -> Vec<(Day, Vec<Key>)> {
        let new: Vec<Key> = products.filter(|key| !self.listed.contains_key(key)).collect();
        Vec::from_iter((!new.is_empty()).then_some((if self.listed.is_empty() { ALWAYS } else { today }, new)))
    }

    pub fn add(&mut self, lesson: Lesson) {
        if lesson.is_whole {
            *self = Self::default();
        }
        for mut order in lesson.orders {
            if self.is_news(&order) {
                let known = self.known(&order).map(|known| (known.day, known.platform_id));
                (order.day, order.platform_id) =
                    known.map_or((order.day, order.platform_id), |(day, id)| (day, order.platform_id.or(id)));
                self.orders.insert((order.number, order.day), order);
            }
        }
        self.refunds.extend(lesson.refunds.into_iter().map(|refund| (refund.id, refund)));
        for (day, keys) in lesson.listed {
            keys.into_iter().for_each(|key| _ = self.listed.entry(key).or_insert(day));
        }
        self.favours = lesson.favours.unwrap_or(std::mem::take(&mut self.favours));
        self.is_off = lesson.is_off.unwrap_or(self.is_off);
    }

    fn oldest_kept(&self) -> Day {
        self.orders.values().filter(|order| !order.is_void).map(|order| order.day - KEPT_DAYS).max().unwrap_or_default()
    }

    /// All of it that still matters, as one lesson.
    pub fn whole(&self) -> Lesson {
        let (oldest, mut listed) = (self.oldest_kept(), BTreeMap::<Day, Vec<Key>>::new());
        self.listed.iter().for_each(|(key, day)| listed.entry(*day).or_default().push(*key));
        Lesson {
            is_whole: true,
            is_off: Some(self.is_off),
            orders: self.orders.values().filter(|order| order.day >= oldest).cloned().collect(),
            refunds: self.refunds.values().cloned().collect(),
            listed: listed.into_iter().collect(),
            favours: Some(self.favours.clone()),
        }
    }

    /// Each order that counts: its day, and its products with what is left of their quantities after refunds.
    pub(crate) fn baskets(&self) -> Vec<(Day, Vec<(Key, i32)>)> {
        let (oldest, mut refunded) = (self.oldest_kept(), HashMap::<(Key, Key), i32>::default());
        for (order, (product, quantity)) in
            self.refunds.values().flat_map(|own| own.lines.iter().map(|line| (own.order, line)))
        {
            let total = refunded.entry((order, *product)).or_default();
            *total = total.saturating_add(*quantity);
        }
        let basket = |order: &Order| {
            let left =
                |&(product, quantity): &(Key, i32)| match order.platform_id.and_then(|id| refunded.get(&(id, product)))
                {
                    Some(refunded) => (product, quantity.saturating_sub(*refunded).max(0)),
                    None => (product, quantity),
                };
            (order.day, order.lines.iter().map(left).filter(|(_, quantity)| *quantity != 0).collect())
        };
        self.orders.values().filter(|order| !order.is_void && order.day >= oldest).map(basket).collect()
    }
}
