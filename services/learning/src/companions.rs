//! What is bought together.

use foldhash::HashMap;

use crate::lesson::{Day, Key};

/// A larger order is a wholesaler's, and says little of any two things in it.
const LARGEST_BASKET: usize = 30;
/// On this many different days, so that one buyer's orders do not make a pair.
const LEAST_DAYS: u32 = 3;
/// How many times as often as chance would have it.
const LEAST_LIFT: f32 = 2.0;
const KEPT: usize = 8;
const MOST_GAIN: f32 = 0.4;

/// For each product, those that are bought with it most, each with its factor.
pub(crate) fn of(baskets: &[(Day, Vec<(Key, i32)>)]) -> HashMap<Key, Vec<(Key, f32)>> {
    let (mut numbers, mut products) = (HashMap::<Key, u32>::default(), Vec::<(Key, Vec<u32>)>::new());
    let mut small: Vec<_> = baskets.iter().filter(|(_, lines)| lines.len() <= LARGEST_BASKET).collect();
    small.sort_by_key(|(day, _)| *day);
    let mut numbered: Vec<(Day, Vec<u32>)> = Vec::with_capacity(small.len());
    for (basket, (day, lines)) in (0..).zip(small) {
        let mut number = |key: Key| {
            let own = *numbers.entry(key).or_insert(products.len() as u32);
            products.extend((own as usize == products.len()).then(|| (key, Vec::new())));
            products[own as usize].1.push(basket);
            own
        };
        numbered
            .push((*day, lines.iter().filter(|(_, quantity)| *quantity > 0).map(|(key, _)| number(*key)).collect()));
    }
    // By product: the orders and the days that it shares with the one at hand, and the last of those days.
    let (mut shared, mut met) = (vec![(0_u32, 0_u32, Day::MIN); products.len()], Vec::new());
    let mut companions = |(own, (key, baskets)): (usize, &(Key, Vec<u32>))| {
        for (day, others) in baskets.iter().map(|basket| &numbered[*basket as usize]) {
            for other in others.iter().map(|other| *other as usize).filter(|other| *other != own) {
                let (orders, days, last) = &mut shared[other];
                met.extend((*orders == 0).then_some(other));
                (*orders, *days, *last) = (*orders + 1, *days + u32::from(last != day), *day);
            }
        }
        let weigh = |other: usize| {
            let (orders, days, _) = std::mem::replace(&mut shared[other], (0, 0, Day::MIN));
            let (orders, both) = (orders as f32, baskets.len() as f32 * products[other].1.len() as f32);
            let is_telling = days >= LEAST_DAYS && orders * numbered.len() as f32 >= both * LEAST_LIFT;
            is_telling.then(|| (products[other].0, 1.0 + MOST_GAIN * (2.0 * orders / both.sqrt()).min(1.0)))
        };
        let mut best: Vec<(Key, f32)> = met.drain(..).filter_map(weigh).collect();
        best.sort_unstable_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(&other.0)));
        (!best.is_empty()).then(|| (*key, best[..best.len().min(KEPT)].to_vec()))
    };
    products.iter().enumerate().filter_map(&mut companions).collect()
}
