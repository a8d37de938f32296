//! What orders teach.

use giftgenius_learning::{Day, History, Key, Learnt, Lesson, Order, Refund};

const TODAY: Day = 20_000;

fn order(number: u64, days_ago: Day, lines: &[(u64, i32)]) -> Order {
    let lines = lines.iter().map(|(product, quantity)| (Key(*product), *quantity)).collect();
    Order { number: Key(number), day: TODAY - days_ago, platform_id: Some(Key(number)), lines, ..Order::default() }
}

/// One order of a product on each of these days.
fn daily(product: u64, days_ago: std::ops::Range<Day>) -> impl Iterator<Item = Order> {
    days_ago.map(move |ago| order(product * 10_000 + ago as u64, ago, &[(product, 1)]))
}

/// Products 0 to 39, of which the even ones are of one kind and the odd ones of another.
fn catalog() -> Vec<(Key, u16)> {
    (0..40).map(|number| (Key(number), number as u16 % 2)).collect()
}

fn history(orders: impl IntoIterator<Item = Order>) -> History {
    let mut history = History::default();
    let listed = history.unlisted(catalog().into_iter().map(|(key, _)| key), TODAY);
    let usual = (20..40).flat_map(|product| daily(product, 0..3));
    history.add(Lesson { orders: usual.chain(orders).collect(), listed, ..Lesson::default() });
    history
}

fn factor(history: &History, product: u64, today: Day) -> f32 {
    Learnt::of(history, catalog, today).sales_factor(Key(product), product as u16 % 2)
}

#[test]
fn many_orders_make_a_bestseller_and_many_pieces_or_one_days_orders_do_not() {
    let one_day = (0..30).map(|number| order(number, 1, &[(4, 1)]));
    let history = history(daily(0, 0..20).chain([order(99, 1, &[(2, 5_000)])]).chain(one_day));
    let learnt = Learnt::of(&history, catalog, TODAY);
    assert_eq!([0, 2, 4].map(|product| learnt.is_bestseller(Key(product))), [true, false, false]);
    assert!(factor(&history, 0, TODAY) > factor(&history, 4, TODAY) && factor(&history, 2, TODAY) < 1.0);
}

#[test]
fn old_sales_fade_by_their_age_at_the_newest_order() {
    let history = history(daily(0, 0..10).chain(daily(2, 200..210)));
    assert!(factor(&history, 0, TODAY) > 1.2 * factor(&history, 2, TODAY));
    assert_eq!(factor(&history, 0, TODAY), factor(&history, 0, TODAY + 3_000));
}

#[test]
fn what_sold_at_this_time_last_year_rises() {
    let history = history(daily(0, 340..360).chain(daily(2, 290..310)));
    assert!(factor(&history, 0, TODAY) > factor(&history, 2, TODAY));
    assert!(factor(&history, 0, TODAY + 50) < factor(&history, 2, TODAY + 50));
}

#[test]
fn a_new_product_starts_from_its_kind_and_above_one_that_never_sold() {
    let history = history((0..10).step_by(2).flat_map(|product| daily(product, 0..30)));
    assert!(factor(&history, 100, TODAY) > factor(&history, 101, TODAY));
    assert!(factor(&history, 100, TODAY) > factor(&history, 10, TODAY));
}

#[test]
fn lessons_add_up_alike_twice_and_in_any_order() {
    let paid = |number| Order { as_of: 1, ..order(number, 1, &[(0, 2), (2, 1)]) };
    let lessons = [
        Lesson { orders: vec![paid(1), paid(2)], ..Lesson::default() },
        Lesson { orders: vec![Order { as_of: 2, is_void: true, ..paid(1) }], ..Lesson::default() },
        Lesson { refunds: vec![Refund { id: Key(7), order: Key(2), lines: vec![(Key(0), 2)] }], ..Lesson::default() },
    ];
    let expected = history([order(2, 1, &[(2, 1)])]);
    for places in [&[0, 1, 2][..], &[2, 1, 0], &[1, 0, 2, 0, 2, 1]] {
        let mut history = history([]);
        places.iter().for_each(|place| history.add(lessons[*place].clone()));
        history.add(history.whole());
        assert_eq!([0, 2].map(|own| factor(&history, own, TODAY)), [0, 2].map(|own| factor(&expected, own, TODAY)));
        assert_eq!(history.order_count(), expected.order_count());
    }
}

#[test]
fn companions_are_bought_together_on_several_days() {
    let together = (0..4).map(|day| order(day, day as Day, &[(0, 1), (1, 1)]));
    let on_one_day = (10..14).map(|number| order(number, 1, &[(0, 1), (3, 1)]));
    let learnt = Learnt::of(&history(together.chain(on_one_day)), catalog, TODAY);
    assert_eq!(Vec::from_iter(learnt.companions(Key(0)).iter().map(|(key, _)| *key)), [Key(1)]);
}
