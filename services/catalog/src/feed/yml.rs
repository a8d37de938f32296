//! YML, as Prom.ua and Rozetka use it.

use foldhash::HashMap;

use super::Sink;
use super::row::{Field, Row};
use super::xml::{Document, Element};
use crate::Language;
use crate::error::Fault;
use crate::value::{age, is_any, squash, words};

/// Also ends a cycle of parents.
const MAX_CATEGORY_DEPTH: usize = 12;

/// Each category's name and parent, by id.
type Categories = HashMap<String, (String, Option<String>)>;

pub(crate) fn read(mut document: Document, sink: &mut Sink) -> Result<&'static str, Fault> {
    let mut categories = Categories::default();
    while let Some(element) = document.next(&["category", "offer"])? {
        if element.name == "offer" {
            sink(offer(&element, &categories))?;
        } else if let Some(id) = element.attribute("id") {
            let name = crate::clip(element.text.trim(), 200).to_owned();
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
    for (field, name) in [(Field::Id, "id"), (Field::GroupId, "group_id"), (Field::InStock, "available")] {
        row.set(field, offer.attribute(name).unwrap_or_default());
    }
    for child in &offer.children {
        let text = child.text.trim();
        let (base, language) = match child.name.rsplit_once('_').map(|(base, code)| (base, Language::of_locale(code))) {
            Some((base, Some(language))) => (base, Some(language)),
            _ => (child.name.as_str(), None),
        };
        match base {
            "name" => row.set_in(Field::Title, language, text),
            "description" => row.set_in(Field::Description, language, text),
            "price" => row.set(Field::Price, text),
            "oldprice" | "price_old" | "old_price" => row.set(Field::ListPrice, text),
            "price_promo" | "promo_price" => row.set(Field::SalePrice, text),
            "currencyid" => row.set(Field::Currency, text),
            "stock_quantity" | "quantity_in_stock" => row.set(Field::Stock, text),
            "available" => row.set(Field::InStock, text),
            "categoryid" => row.set(Field::Category, &category_path(text, categories)),
            "vendor" => row.set(Field::Brand, text),
            "url" => row.set(Field::Url, text),
            "picture" => row.set(Field::Image, text),
            "keywords" => row.set(Field::Tags, text),
            "adult" => row.set(Field::Adult, text),
            "downloadable" if words::yes_or_no(text) == Some(true) => row.set(Field::Kind, "digital"),
            "age" => row.set(Field::Ages, &format!("{text} {}", child.attribute("unit").unwrap_or("year"))),
            "param" => parameter(&mut row, child.attribute("name").unwrap_or_default(), text),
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

/// Parameters are free text, so those that cannot be read are passed over.
fn parameter(row: &mut Row, name: &str, value: &str) {
    const GENDER: &str = "стать|статьдитини|пол|полребенка|полребёнка|длякого|gender";
    const AGE: &str = "вік|дитячийвік|вікдитини|віковагрупа|віковакатегорія|рекомендованийвік|возраст|детскийвозраст|возрастребенка|\
        возрастнаягруппа|age";
    let key = squash(name);
    if is_any(&key, GENDER) && words::gender(value).is_some() {
        row.set(Field::Gender, value);
    } else if is_any(&key, AGE) && age::range(value).is_some() {
        // Marketplaces' lists of children's ages stop at 18, so one that reaches it has no real end.
        let open_ended = age::range(value).is_some_and(|range| range.max_months / 12 == 18);
        row.set(Field::Ages, &format!("{value}{}", if open_ended { "+" } else { "" }));
    } else if row.get(Field::GroupId).is_some() && is_any(&key, "колір|розмір|обєм|цвет|размер|объем|color|size")
    {
        row.add_option(name, value);
    }
}
