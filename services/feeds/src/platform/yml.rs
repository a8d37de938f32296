//! YML, as Prom.ua and Rozetka use it.

use foldhash::HashMap;
use giftgenius_catalog::{Language, clip};

use super::attribute;
use crate::error::Fault;
use crate::format::xml::{Document, Element};
use crate::row::{Field, Row, Sink};
use crate::table::columns::is_nothing;
use crate::value::{is_any, squash, words};

/// Also ends a cycle of parents.
const MAX_CATEGORY_DEPTH: usize = 12;

/// Each category's name and parent, by id.
type Categories = HashMap<String, (String, Option<String>)>;

pub(crate) fn read(mut document: Document, sink: &mut Sink) -> Result<&'static str, Fault> {
    let mut categories = Categories::default();
    let (mut currencies, mut declared) = (0_u64, String::new());
    while let Some(element) = document.next(&["currency", "category", "offer"])? {
        if element.name == "offer" {
            let mut row = offer(&element, &categories);
            if currencies == 1 {
                row.set(Field::Currency, &declared);
            }
            sink(row)?;
        } else if element.name == "currency" {
            currencies += 1;
            declared = element.attribute("id").unwrap_or_default().to_owned();
        } else if let Some(id) = element.attribute("id") {
            let name = clip(element.text.trim(), 200).to_owned();
            categories.insert(id.to_owned(), (name, element.attribute("parentid").map(str::to_owned)));
        }
    }
    Ok("YML")
}

fn category_path(id: &str, categories: &Categories) -> String {
    let ancestors = std::iter::successors(categories.get(id), |(_, parent)| categories.get(parent.as_ref()?));
    let mut names: Vec<&str> = ancestors.take(MAX_CATEGORY_DEPTH).map(|(name, _)| name.as_str()).collect();
    names.reverse();
    names.join(" > ")
}

fn offer(offer: &Element, categories: &Categories) -> Row {
    let mut row = Row::offer(offer.line);
    row.set(Field::Id, offer.attribute("id").unwrap_or_default());
    if let Some(group) = offer.attribute("group_id").filter(|group| !is_nothing(Field::GroupId, group)) {
        row.set(Field::GroupId, group);
    }
    // Prom.ua leaves it blank for what is sold out.
    if let Some(available) = offer.attribute("available") {
        row.set(Field::InStock, if available.is_empty() { "false" } else { available });
    }
    for child in &offer.children {
        let text = child.text.trim();
        let (base, language) = match child.name.rsplit_once('_').map(|(base, code)| (base, Language::of_locale(code))) {
            Some((base, Some(language))) => (base, Some(language)),
            _ => (child.name.as_str(), child.attribute("lang").and_then(Language::of_locale)),
        };
        match base {
            "name" => row.set_in(Field::Title, language, text),
            "description" => row.set_in(Field::Description, language, text),
            "price" => row.set(Field::Price, text),
            "oldprice" | "price_old" | "old_price" => row.set(Field::ListPrice, text),
            "price_promo" | "promo_price" => row.set(Field::SalePrice, text),
            "currencyid" => row.set(Field::Currency, text),
            "stock_quantity" | "quantity_in_stock" | "quantity" | "count" => row.set(Field::Stock, text),
            "available" | "availability" => row.set(Field::InStock, text),
            "categoryid" => row.set(Field::Category, &category_path(text, categories)),
            "vendor" | "brand" => row.set(Field::Brand, text),
            "vendorcode" | "article" => row.set(Field::Sku, text),
            "url" => row.set(Field::Url, text),
            "picture" | "image" => row.set(Field::Image, text),
            "keywords" => row.set(Field::Tags, text),
            "adult" => row.set(Field::Adult, text),
            "downloadable" if words::yes_or_no(text) == Some(true) => row.set(Field::Kind, "digital"),
            "age" if !text.is_empty() => {
                row.set(Field::Ages, &format!("{text} {}", child.attribute("unit").unwrap_or_default()))
            }
            "param" => parameter(&mut row, child),
            _ => {}
        }
    }
    if row.texts.iter().all(|text| text.title.is_empty()) {
        // An offer of the type `vendor.model` has its name in three parts.
        let part =
            |name: &str| offer.children.iter().find(|child| child.name == name).map_or("", |child| child.text.trim());
        if !part("model").is_empty() {
            row.set(Field::Title, &[part("typeprefix"), part("vendor"), part("model")].join(" "));
        }
    }
    row
}

fn parameter(row: &mut Row, element: &Element) {
    // Rozetka gives a value for each language, and one says it all.
    let is_ukrainian = |value: &&Element| value.attribute("lang").and_then(Language::of_locale) == Some(Language::UK);
    let values: Vec<&Element> = element.children.iter().filter(|value| !value.text.trim().is_empty()).collect();
    let language =
        values.iter().copied().find(is_ukrainian).or(values.first().copied()).map(|own| own.attribute("lang"));
    let in_language = values.iter().filter(|value| Some(value.attribute("lang")) == language);
    let value = match language {
        Some(_) => in_language.map(|value| value.text.trim()).collect::<Vec<_>>().join("; ").into(),
        None => std::borrow::Cow::from(element.text.trim()),
    };
    let name = element.attribute("name").unwrap_or_default();
    attribute::read(row, name, &value, element.attribute("unit").unwrap_or_default());
    if row.get(Field::GroupId).is_some() && is_any(&squash(name), "колір|розмір|обєм|цвет|размер|объем|color|size")
    {
        row.add_option(name, &value);
    }
}
