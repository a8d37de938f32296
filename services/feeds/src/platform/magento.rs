//! Magento's product export. A configurable product lists its children, whose rows may stand anywhere.

use csv::StringRecord;
use giftgenius_catalog::{Language, link_step};
use rust_decimal::Decimal;

use super::attribute;
use crate::row::{Field, Role, Row};
use crate::table::header::{Column, Header, Platform, Recognised, first_given, layout};
use crate::value::price::count;
use crate::value::{is_any, squash};

pub(super) const PLATFORM: Platform = Platform::new("Magento CSV", recognise);

const NOT_VISIBLE: &str = "1|notvisibleindividually|einzelnnichtsichtbar|nichteinzelnsichtbar|nonvisibleindividuellement|\
    novisibleindividualmente";

/// Reads `a=1,b=2`. Values are not escaped, so a comma separates only before another `code=`.
fn pairs(list: &str) -> Vec<(&str, &str)> {
    let is_code = |code: &str| !code.is_empty() && code.chars().all(|sign| sign.is_ascii_alphanumeric() || sign == '_');
    let begins_pair = |place: &usize| {
        list[place + 1..].split(',').next().and_then(|next| next.split_once('=')).is_some_and(|(code, _)| is_code(code))
    };
    let ends = list.match_indices(',').map(|(place, _)| place).filter(begins_pair).chain([list.len()]);
    let mut start = 0;
    let pairs = ends.filter_map(|end| list[std::mem::replace(&mut start, end + 1)..end].split_once('='));
    pairs.map(|(code, value)| (code.trim(), value.trim_matches('"'))).collect()
}

fn value_of<'a>(pairs: &[(&str, &'a str)], wanted: &str) -> &'a str {
    pairs.iter().find(|(code, _)| *code == wanted).map_or("", |(_, value)| value)
}

/// What the cheapest choices of a bundle's required options add to its own price.
fn least_surcharge(selections: &str, price: &str) -> Decimal {
    let mut cheapest = std::collections::BTreeMap::<&str, Decimal>::new();
    for selection in selections.split('|').map(pairs).filter(|own| value_of(own, "required") == "1") {
        let number = |text: &str| text.parse::<Decimal>().unwrap_or_default();
        let own = match number(value_of(&selection, "price")) {
            share if value_of(&selection, "price_type") == "percent" => {
                share.saturating_mul(number(price)) / Decimal::ONE_HUNDRED
            }
            amount => amount,
        };
        cheapest.entry(value_of(&selection, "name")).and_modify(|least| *least = own.min(*least)).or_insert(own);
    }
    cheapest.into_values().fold(Decimal::ZERO, Decimal::saturating_add)
}

struct Stock([Column; 7]);

impl Stock {
    fn of(header: &Header) -> Self {
        let names = [
            "qty",
            "isinstock",
            "managestock",
            "useconfigmanagestock",
            "allowbackorders|backorders",
            "useconfigbackorders",
            "outofstockqty|minqty",
        ];
        Self(names.map(|names| header.column(names)))
    }

    /// A value that gives way to the shop's setting is taken to be Magento's default.
    fn read(&self, row: &mut Row, cells: &StringRecord, has_own_count: bool) {
        let [quantity, in_stock, managed, managed_by_shop, backorders, backorders_by_shop, reserve] =
            self.0.map(|column| column.of(cells));
        if count(managed) == Some(0) && count(managed_by_shop) != Some(1) {
            return;
        }
        row.set(Field::InStock, in_stock);
        if has_own_count {
            let left = count(quantity).map(|left| left.saturating_sub(count(reserve).unwrap_or(0).max(0)).to_string());
            row.set(Field::Stock, left.as_deref().unwrap_or(quantity));
        }
        if count(backorders) > Some(0) && count(backorders_by_shop) != Some(1) && count(in_stock) != Some(0) {
            row.sell_on_backorder();
        }
    }
}

fn recognise(header: &Header) -> Recognised {
    header
        .has_all(&[
            "sku",
            "name",
            "attributesetcode|productonline|storeviewcode|attributeset",
            "producttype|type|productonline",
        ])
        .then_some(())?;
    let [sku, store, kind, online, visibility, categories, slug, variations, attributes] = [
        "sku",
        "storeviewcode|store",
        "producttype|type",
        "productonline|status",
        "visibility",
        "categories|category",
        "urlkey",
        "configurablevariations",
        "additionalattributes",
    ]
    .map(|names| header.column(names));
    let [name, description, price, bundle_pricing, selections, amounts] =
        ["name", "description", "price", "bundlepricetype", "bundlevalues", "giftcardamount"]
            .map(|name| header.column(name));
    let pictures = ["baseimage|image", "additionalimages"].map(|names| header.column(names));
    let product = header.fields(&[
        (Field::Title, "name"),
        (Field::Description, "description"),
        (Field::Description, "shortdescription"),
        (Field::Brand, "manufacturer|brand"),
        (Field::OtherDate, "createdat"),
    ]);
    let pricing = header.fields(&[
        (Field::Price, "price"),
        (Field::SalePrice, "specialprice"),
        (Field::SaleStarts, "specialpricefromdate|specialfromdate"),
        (Field::SaleEnds, "specialpricetodate|specialtodate"),
    ]);
    let (stock, mut last_sku) = (Stock::of(header), String::new());
    layout(move |line, cells| {
        let (sku, kind) = (sku.of(cells), kind.of(cells).to_lowercase());
        let is_repeat = std::mem::replace(&mut last_sku, sku.to_owned()) == sku;
        if sku.is_empty() && name.of(cells).is_empty() {
            return Vec::new();
        } else if !store.of(cells).is_empty()
            && (is_repeat || first_given(&[price.of(cells), variations.of(cells)]).is_empty())
        {
            // A store view's row has only what differs there, of which a translation is of use.
            let Some(language) = Language::of_locale(store.of(cells)) else { return Vec::new() };
            let mut translation = Row::amendment(line, sku, sku);
            translation.set_in(Field::Title, Some(language), name.of(cells));
            translation.set_in(Field::Description, Some(language), description.of(cells));
            return vec![translation];
        }
        // Each is a group of its own, until a configurable claims it.
        let mut row = product.fill(Row::variant(line, sku, sku), cells);
        row.needs_product = is_any(&squash(visibility.of(cells)), NOT_VISIBLE);
        row.set(Field::Published, if count(online.of(cells)) == Some(2) { "no" } else { online.of(cells) });
        for path in categories.of(cells).split([',', '|']) {
            // The first step is the store's root.
            let below_root = path.split_once('/').map_or(path.trim_start_matches("Default Category"), |(_, rest)| rest);
            row.add_category_path(below_root);
        }
        for picture in pictures.iter().flat_map(|list| list.of(cells).split(',')).map(str::trim) {
            match picture {
                "" | "no_selection" => {}
                link if link.contains("://") => row.set(Field::Image, link),
                path => row.set(Field::ImagePath, &format!("/media/catalog/product/{}", path.trim_start_matches('/'))),
            }
        }
        if !slug.of(cells).is_empty() {
            row.set(Field::Page, &format!("/{}.html", link_step(slug.of(cells))));
        }
        for (code, value) in pairs(attributes.of(cells)) {
            attribute::read(&mut row, code, value, "");
            row.set(Field::Brand, if is_any(code, "manufacturer|brand") { value } else { "" });
        }
        if kind == "configurable" && !variations.of(cells).is_empty() {
            return with_children(row, variations.of(cells));
        }
        row.set(Field::Digital, if is_any(&kind, "virtual|downloadable") { "yes" } else { "" });
        stock.read(&mut row, cells, !is_any(&kind, "bundle|configurable"));
        // These cost what their parts do.
        if kind != "grouped" && bundle_pricing.of(cells) != "dynamic" {
            row = pricing.fill(row, cells);
            row.set(Field::Price, amounts.of(cells).split(',').next().unwrap_or_default());
        }
        if kind == "bundle" {
            row.set(Field::Surcharge, &format!("{:.4}", least_surcharge(selections.of(cells), price.of(cells))));
            // A bundle's special price is the percentage that is paid.
            if let Some(paid) = row.get(Field::SalePrice).and_then(|share| share.parse::<Decimal>().ok()) {
                row.set(Field::Discount, &format!("{}%", Decimal::ONE_HUNDRED.saturating_sub(paid)));
            }
            row.clear(Field::SalePrice, None);
        }
        vec![row]
    })
}

/// A configurable's row as a product's, and the options that it gives its children.
fn with_children(mut parent: Row, variations: &str) -> Vec<Row> {
    let child = |pairs: Vec<(&str, &str)>| {
        let mut child = Row::amendment(parent.line, parent.id(), value_of(&pairs, "sku"));
        let options = pairs.iter().filter(|(code, _)| !is_any(code, "sku|price|display|image|default"));
        options.for_each(|(code, value)| child.add_option(code, value));
        child
    };
    let children: Vec<Row> = variations.split('|').map(pairs).map(child).collect();
    parent.role = Role::Product { aliases: children.iter().map(|child| child.id().to_owned()).collect() };
    parent.clear(Field::GroupId, None);
    if parent.needs_product {
        parent.set(Field::Published, "no");
    }
    std::iter::once(parent).chain(children).collect()
}
