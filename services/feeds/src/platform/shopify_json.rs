//! Shopify's products as its Admin API and a shop's `/products.json` give them.

use giftgenius_catalog::IdOwner;
use rust_decimal::Decimal;
use serde_json::Value;

use super::shopify_csv::{counts_stock, page};
use crate::row::{Field, Row, UNLIMITED, UNSHIPPED};
use crate::value::json::{items, text};

pub(crate) const NAME: &str = "Shopify JSON";

pub(crate) fn recognises(product: &Value) -> bool {
    product["handle"].is_string() && product["variants"].is_array()
}

/// What webhooks call a product.
pub fn product_alias(id: &Value) -> Option<String> {
    id.as_u64().map(|id| format!("shopify:product:{id}"))
}

/// What webhooks call a variant's stock.
pub fn item_alias(id: &Value) -> Option<String> {
    id.as_u64().map(|id| format!("shopify:item:{id}"))
}

pub(crate) fn rows(line: u64, product: &Value) -> Vec<Row> {
    let handle = text(&product["handle"]);
    let mut head = Row::product(line, &handle);
    for (field, key) in [
        (Field::Title, "title"),
        (Field::Description, "body_html"),
        (Field::Description, "description"),
        (Field::Brand, "vendor"),
        (Field::Category, "product_type"),
        (Field::Category, "type"),
        (Field::Tags, "tags"),
        (Field::Published, "status"),
    ] {
        head.set(field, &text(&product[key]));
    }
    head.set(Field::Page, &page(&handle));
    if product.get("published_at").is_some_and(Value::is_null) {
        head.set(Field::Published, "false");
    }
    items(&product["images"]).for_each(|image| head.set(Field::Image, &text(image.get("src").unwrap_or(image))));
    // The form that themes use, which alone has this key, counts in hundredths.
    let in_cents = product["price_min"].is_i64();
    let offers = items(&product["variants"]).map(|variant| {
        let mut offer = Row::variant(line, &handle, &text(&variant["id"]));
        offer.id_owner = Some(IdOwner::Shopify);
        for (field, key) in [(Field::Sku, "sku"), (Field::Currency, "price_currency"), (Field::InStock, "available")] {
            offer.set(field, &text(&variant[key]));
        }
        for (field, key) in [(Field::Price, "price"), (Field::ListPrice, "compare_at_price")] {
            match variant[key].as_i64() {
                Some(cents) if in_cents => offer.set(field, &Decimal::new(cents, 2).to_string()),
                _ => offer.set(field, &text(&variant[key])),
            }
        }
        for (place, key) in ["option1", "option2", "option3"].into_iter().enumerate() {
            offer.add_option(&text(&product["options"][place]["name"]), &text(&variant[key]));
        }
        if counts_stock(&text(&variant["inventory_management"]), &text(&variant["inventory_policy"])) {
            offer.set(Field::Stock, &text(&variant["inventory_quantity"]));
        } else if variant.get("inventory_management").is_some() {
            offer.set(Field::Stock, UNLIMITED);
        }
        let counted = item_alias(&variant["inventory_item_id"]).filter(|_| variant["inventory_policy"] != "continue");
        product_alias(&product["id"]).into_iter().chain(counted).for_each(|alias| offer.set(Field::Alias, &alias));
        if variant["requires_shipping"] == false {
            offer.set(Field::Kind, UNSHIPPED);
        }
        offer
    });
    std::iter::once(head).chain(offers).collect()
}
