//! YML, as Prom.ua and Rozetka use it.

use foldhash::HashMap;

use super::Sink;
use super::columns::is_nothing;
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
            "url" => row.set(Field::Url, text),
            "picture" | "image" => row.set(Field::Image, text),
            "keywords" => row.set(Field::Tags, text),
            "adult" => row.set(Field::Adult, text),
            "downloadable" if words::yes_or_no(text) == Some(true) => row.set(Field::Kind, "digital"),
            "age" if !text.is_empty() => row.set(Field::Ages, &with_unit(child)),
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

fn with_unit(element: &Element) -> String {
    format!("{} {}", element.text.trim(), element.attribute("unit").unwrap_or_default())
}

/// Parameters are free text, so those that cannot be read are passed over.
fn parameter(row: &mut Row, element: &Element) {
    const GENDER: &str = "стать|статьдитини|пол|полребенка|полребёнка|длякого|gender";
    const AGE: &str = "вік|дитячийвік|вікдитини|віковагрупа|віковакатегорія|рекомендованийвік|возраст|детскийвозраст|возрастребенка|\
        возрастнаягруппа|age";
    const MIN_AGE: &str = "мінімальнийвік|віквід|минимальныйвозраст|возрастот";
    const MAX_AGE: &str = "максимальнийвік|вікдо|максимальныйвозраст|возрастдо";
    let (name, value) = (element.attribute("name").unwrap_or_default(), element.text.trim());
    let key = squash(name);
    if is_any(&key, GENDER) && words::gender(value).is_some() {
        row.set(Field::Gender, value);
    } else if is_any(&key, AGE) && age::range(value).is_some() {
        let value =
            if value.contains(|sign: char| sign.is_ascii_digit()) { with_unit(element) } else { value.to_owned() };
        // Marketplaces' lists of children's ages stop at 18, so one that reaches it has no real end.
        let open_ended = age::range(&value).is_some_and(|range| range.max_months / 12 == 18);
        row.set(Field::Ages, &format!("{value}{}", if open_ended { "+" } else { "" }));
    } else if is_any(&key, MIN_AGE) && age::years(value).is_some() {
        row.set(Field::MinAge, &with_unit(element));
    } else if is_any(&key, MAX_AGE) && age::years(value).is_some_and(|age| age.min_months > 0) {
        row.set(Field::MaxAge, &with_unit(element));
    } else if row.get(Field::GroupId).is_some() && is_any(&key, "колір|розмір|обєм|цвет|размер|объем|color|size")
    {
        row.add_option(name, value);
    }
}
