//! A WooCommerce product or variation as its webhooks give it, which is the form of its REST API.

use giftgenius_catalog::IdOwner;
use serde_json::Value;

use super::attribute;
use crate::row::{Field, Row};
use crate::value::json::{items, text};

/// One offer. That of a variable product has the lowest of its variations' prices.
pub(crate) fn row(product: &Value) -> Row {
    let (mut row, is) = (Row::offer(1), |wanted: &str| product["type"] == wanted);
    for (field, key) in [
        (Field::Id, "id"),
        (Field::Sku, "sku"),
        (Field::Title, "name"),
        (Field::Description, "description"),
        (Field::Description, "short_description"),
        (Field::Price, "regular_price"),
        (Field::Price, "price"),
        (Field::SalePrice, "sale_price"),
        (Field::Url, "external_url"),
        (Field::Url, "permalink"),
        (Field::Rating, "average_rating"),
        (Field::RatingCount, "rating_count"),
        (Field::Digital, "virtual"),
    ] {
        row.set(field, &text(&product[key]));
    }
    for (field, key) in [(Field::SaleStarts, "date_on_sale_from_gmt"), (Field::SaleEnds, "date_on_sale_to_gmt")] {
        product[key].as_str().filter(|time| !time.is_empty()).inspect(|time| row.set(field, &format!("{time}Z")));
    }
    for (field, list, key) in [
        (Field::Category, "categories", "name"),
        (Field::Tags, "tags", "name"),
        (Field::Brand, "brands", "name"),
        (Field::Image, "images", "src"),
    ] {
        items(&product[list]).for_each(|item| row.set(field, &text(&item[key])));
    }
    for one in items(&product["attributes"]) {
        attribute::read(&mut row, &text(&one["name"]), &text(one.get("option").unwrap_or(&one["options"])), "");
        row.add_option(&text(&one["name"]), &text(&one["option"]));
    }
    if product["parent_id"].as_u64().is_some_and(|parent| parent > 0) {
        // Only its offer is used, and it may have no name of its own.
        row.set(Field::Title, "variation");
    }
    row.id_owner = (!is("external") && !is("variable") && !is("grouped")).then_some(IdOwner::WooCommerce);
    let is_shown = product.get("status").is_none_or(|status| status == "publish");
    row.set(Field::Published, if is_shown && product["catalog_visibility"] != "hidden" { "yes" } else { "no" });
    row.set(Field::InStock, if product["stock_status"] == "outofstock" { "no" } else { "yes" });
    if product["manage_stock"] != false {
        row.set(Field::Stock, &text(&product["stock_quantity"]));
    }
    if product["stock_status"] == "onbackorder" {
        row.clear(Field::Stock, None);
        row.set(Field::Stock, "0");
    }
    if product["backorders_allowed"] == true || product["stock_status"] == "onbackorder" {
        row.sell_on_backorder();
    }
    row.set(Field::MaxQuantity, if product["sold_individually"] == true { "1" } else { "" });
    row
}
