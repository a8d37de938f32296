//! The Agentic Commerce Protocol's product feed. Its flat form is read as a plain table.

use giftgenius_catalog::Currency;
use rust_decimal::Decimal;
use serde_json::Value;

use crate::row::{Field, Row};
use crate::value::json::{items, text};
use crate::value::words;

pub(crate) fn recognises(product: &Value) -> bool {
    product["variants"].is_array()
}

/// Sets what a product and a variant may both have.
fn describe(row: &mut Row, thing: &Value) {
    row.set(Field::Title, &text(&thing["title"]));
    row.set(Field::Url, &text(&thing["url"]));
    let description = &thing["description"];
    for form in [description, &description["plain"], &description["html"], &description["markdown"]] {
        row.set(Field::Description, &text(form));
    }
    let pictures = items(&thing["media"]).filter(|media| media["type"].as_str().is_none_or(|kind| kind == "image"));
    pictures.for_each(|picture| row.set(Field::Image, &text(&picture["url"])));
    items(&thing["categories"]).for_each(|category| row.set(Field::Category, &text(&category["value"])));
}

/// The protocol counts in minor units. Anything else is passed on to be reported as unreadable.
fn price(money: &Value) -> String {
    match (money["amount"].as_i64(), text(&money["currency"]).parse::<Currency>()) {
        (Some(minor), Ok(currency)) => format!("{:.4} {currency}", Decimal::new(minor, currency.decimals())),
        _ if money.is_null() => String::new(),
        _ => format!("{{amount, currency}} in minor units, not {money}"),
    }
}

pub(crate) fn rows(line: u64, product: &Value) -> Vec<Row> {
    let id = text(&product["id"]);
    let mut head = Row::product(line, &id);
    describe(&mut head, product);
    let offers = items(&product["variants"]).map(|variant| {
        let mut offer = Row::variant(line, &id, &text(&variant["id"]));
        offer.set(Field::Digital, &text(variant.get("is_digital").unwrap_or(&product["is_digital"])));
        describe(&mut offer, variant);
        offer.set(Field::Price, &price(&variant["price"]));
        offer.set(Field::ListPrice, &price(&variant["list_price"]));
        let availability = &variant["availability"];
        if availability["available"] == false {
            offer.set(Field::InStock, "false");
        }
        // The list of statuses is open, so one that is not known leaves it to `available`.
        let status = text(&availability["status"]);
        if words::availability(&status).is_some() && !(status == "unknown" && availability["available"] == true) {
            offer.set(Field::InStock, &status);
        }
        items(&variant["variant_options"])
            .for_each(|option| offer.add_option(&text(&option["name"]), &text(&option["value"])));
        offer
    });
    std::iter::once(head).chain(offers).collect()
}
