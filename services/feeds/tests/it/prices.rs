//! Decimal marks, currencies and sales, which a column decides as a whole.

use giftgenius_catalog::Currency;
use giftgenius_feeds::{Cause, DecimalMark};
use jiff::tz::{self, TimeZone};

use crate::support::{Shop, assert_says, read};

fn price_list(prices: &[&str]) -> String {
    let rows: Vec<String> = prices.iter().enumerate().map(|(id, price)| format!("{id};Mug;{price}\n")).collect();
    format!("id;title;price\n{}", rows.concat())
}

fn in_currency(currency: Option<Currency>) -> Shop {
    Shop::with(|shop| shop.options.currency = currency)
}

#[test]
fn the_column_settles_an_ambiguous_mark() {
    assert_eq!(read(price_list(&["1.299", "12,50"])).offers(), ["0: 1299.00 USD", "1: 12.50 USD"]);
    assert_eq!(read(price_list(&["1.299", "12.50"])).offers(), ["0: 1.299 USD", "1: 12.50 USD"]);
    assert_eq!(read(price_list(&["₹1,299", "₹1,10,990"])).offers(), ["0: 1299.00 INR", "1: 110990.00 INR"]);
}

#[test]
fn a_mark_that_stays_ambiguous_needs_the_flag() {
    let feed = price_list(&["15", "1.299"]);
    let message = Shop::default().read(&feed).unwrap_err();
    assert_says(&message, "line 3: the mark in \"1.299\"");
    assert_says(&message, "--decimal-mark");
    let shop = Shop::with(|shop| shop.options.decimal_mark = Some(DecimalMark::Comma));
    assert_eq!(shop.read(&feed).unwrap().offers(), ["0: 15.00 USD", "1: 1299.00 USD"]);
}

#[test]
fn a_column_with_both_marks_skips_only_what_is_ambiguous() {
    let catalog = read(price_list(&["12.50", "12,50", "1,299"]));
    assert_eq!(catalog.offers(), ["0: 12.50 USD", "1: 12.50 USD"]);
    assert_eq!(catalog.problems(), [(4, Cause::BadPrice)]);
}

#[test]
fn a_json_number_is_never_ambiguous() {
    assert_eq!(read("{\"id\":1,\"title\":\"Mug\",\"price\":1.299}\n").offers(), ["1: 1.299 USD"]);
}

#[test]
fn prices_without_a_currency_need_the_flag() {
    assert_says(&in_currency(None).read(price_list(&["10"])).unwrap_err(), "--currency");
}

#[test]
fn a_dollar_sign_is_the_named_dollar_or_draws_a_warning() {
    let assumed = in_currency(None).read(price_list(&["$10"])).unwrap();
    assert_eq!(assumed.offers(), ["0: 10.00 USD"]);
    assert_says(&assumed.report.warnings[0], "$ was read as USD");
    assert_eq!(in_currency("CAD".parse().ok()).read(price_list(&["$10"])).unwrap().offers(), ["0: 10.00 CAD"]);
}

#[test]
fn a_sign_that_contradicts_the_currency_is_reported() {
    let catalog = in_currency("SEK".parse().ok()).read(price_list(&["99 kr", "$10", "¥500"])).unwrap();
    assert_eq!(catalog.offers(), ["0: 99.00 SEK"]);
    assert_eq!(catalog.problems(), [(3, Cause::BadPrice), (4, Cause::BadPrice)]);
    let catalog = read("id,title,price,currency\n1,Mug,10,USD\n2,Jug,€10,USD\n");
    assert_eq!(catalog.problems(), [(3, Cause::BadPrice)]);
}

#[test]
fn a_sale_runs_through_its_last_day_in_the_shops_time_zone() {
    let shop = Shop::with(|shop| shop.curation.timezone = TimeZone::fixed(tz::offset(2)));
    let feed = "id,title,price,sale_price,sale_starts,sale_ends\n1,Mug,10,8,2030-12-01,2030-12-24\n";
    let catalog = shop.read(feed).unwrap();
    for (moment, price) in [
        ("2030-11-30T21:59:59Z", "10.00 USD"),
        ("2030-11-30T22:00:00Z", "8.00 USD"),
        ("2030-12-24T21:59:59Z", "8.00 USD"),
        ("2030-12-24T22:00:00Z", "10.00 USD"),
    ] {
        assert_eq!(catalog.gifts[0].variants[0].offer(moment.parse().unwrap()).price.to_string(), price, "{moment}");
    }
}

#[test]
fn the_column_settles_the_order_of_day_and_month() {
    let feed = "id,title,price,sale_price,sale_ends\n1,Mug,10,8,03/04/2030\n";
    let alone = read(feed);
    assert_eq!(alone.gifts[0].variants[0].sale, None);
    assert_eq!(alone.problems(), [(2, Cause::IgnoredValue)]);
    let settled = read(format!("{feed}2,Jug,10,8,25/04/2030\n"));
    let sale = settled.gifts[0].variants[0].sale.as_ref().unwrap();
    assert_eq!(sale.ends.unwrap().to_string(), "2030-04-04T00:00:00Z");
}
