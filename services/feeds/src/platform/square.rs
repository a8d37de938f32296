//! Square's item library. A row is a variation, and only their name tells that several are one item.

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::row::{Field, Row};
use crate::table::header::{Column, Header, Platform, Recognised, first_given, layout};
use crate::value::price::count;
use crate::value::words::yes_or_no;

pub(super) const PLATFORM: Platform = Platform::new("Square item library", recognise);

/// An item's id is the token of its first variation.
#[derive(Default)]
struct Items {
    ids: HashMap<u64, String>,
    variations: HashSet<u64>,
}

impl Items {
    fn id_of(&mut self, name: &str, variation: &str, token: &str) -> &str {
        let words = name.split_whitespace().fold(0, |hash, word| xxh3_64_with_seed(word.as_bytes(), hash));
        let id = self.ids.entry(words).or_insert_with(|| token.to_owned());
        let key = |id: &str| xxh3_64_with_seed(variation.as_bytes(), xxh3_64(id.as_bytes()));
        // A variation that comes again belongs to another item of the same name.
        if !self.variations.insert(key(id)) {
            token.clone_into(id);
            self.variations.insert(key(id));
        }
        id
    }
}

fn recognise(header: &Header) -> Recognised {
    header.has_all(&["token", "itemname", "variationname"]).then_some(())?;
    let [token, name, variation, sku, visibility, kind, alcohol, link] = [
        "token",
        "itemname",
        "variationname",
        "sku",
        "squareonlineitemvisibility",
        "itemtype",
        "containsalcohol",
        "permalink",
    ]
    .map(|name| header.column(name));
    let categories =
        ["categories|category", "reportingcategory", "additionalcategories"].map(|names| header.column(names));
    let product = header.fields(&[
        (Field::Title, "customerfacingname"),
        (Field::Title, "itemname"),
        (Field::Description, "description"),
        (Field::Hidden, "archived"),
    ]);
    let variant = header.fields(&[
        (Field::Sku, "sku"),
        (Field::Price, "price"),
        (Field::SalePrice, "onlinesaleprice"),
        (Field::Published, "sellable"),
    ]);
    let location = |column: Column| {
        let place = header.name(column).trim_start_matches("currentquantity");
        (column, header.column(&format!("enabled{place}")))
    };
    let locations: Vec<_> =
        header.columns(|name| name.starts_with("currentquantity")).into_iter().map(location).collect();
    let (options, mut items) = (header.numbered("optionname#", "optionvalue#"), Items::default());
    layout(move |line, cells| {
        let own_id = first_given(&[token.of(cells), sku.of(cells)]);
        let id = items.id_of(name.of(cells), variation.of(cells), first_given(&[own_id, name.of(cells)]));
        let mut head = product.fill(Row::product(line, id), cells);
        if !matches!(&*visibility.of(cells).to_lowercase(), "" | "visible") {
            head.set(Field::Published, "no");
        }
        categories.iter().flat_map(|list| list.of(cells).split(',')).for_each(|name| head.set(Field::Category, name));
        if yes_or_no(alcohol.of(cells)) == Some(true) {
            head.set(Field::Tags, "Contains alcohol");
        }
        if link.of(cells).contains("://") {
            head.set(Field::Url, link.of(cells));
        }
        match &*kind.of(cells).to_lowercase() {
            "digital" | "donation" => head.set(Field::Kind, "digital"),
            "event" | "service" | "membership" => head.set(Field::Kind, "experience"),
            _ => {}
        }
        let mut offer = variant.fill(Row::variant(line, id, own_id), cells);
        // The till asks for such a price at each sale.
        if offer.get(Field::Price).is_some_and(|price| price.eq_ignore_ascii_case("variable")) {
            offer.clear(Field::Price, None);
        }
        options.iter().for_each(|(name, value)| offer.add_option(name.of(cells), value.of(cells)));
        if offer.options.is_empty() {
            offer.add_option("", variation.of(cells));
            offer.has_spare_options = true;
        }
        // A blank is not tracked.
        let open = locations.iter().filter(|(_, enabled)| yes_or_no(enabled.of(cells)) != Some(false));
        let quantities = open.map(|(quantity, _)| quantity.of(cells));
        let total = quantities.clone().filter_map(count).map(|count| count.max(0)).reduce(i64::saturating_add);
        // What is no count is passed on, to be reported.
        let unread = || first_given(&quantities.collect::<Vec<_>>()).to_owned();
        offer.set(Field::Stock, &total.map_or_else(unread, |total| total.to_string()));
        vec![head, offer]
    })
}
