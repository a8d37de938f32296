//! Shopify's inventory export, which gives the quantities that its product CSV may lack.

use crate::row::{Field, Row};
use crate::table::header::{Column, Header, Platform, Recognised, layout};
use crate::value::price::count;

pub(super) const PLATFORM: Platform = Platform { only_amends: true, ..Platform::new("Shopify inventory", recognise) };

fn recognise(header: &Header) -> Recognised {
    let bare = header.without_hints();
    bare.has_all(&["handle", "option1value"]).then_some(())?;
    // "On hand" also counts what has been sold and not yet sent. The older form has a column for each location.
    let quantities = match (bare.column("available|onhand"), bare.column("coo|hscode|sku")) {
        (available, _) if available.exists() => vec![available],
        (_, Column(Some(last))) if header.has("coo|hscode") => {
            (last + 1..header.written.len()).map(|place| Column(Some(place))).collect()
        }
        _ => return None,
    };
    let (handle, options) = (header.column("handle"), header.numbered("option#name", "option#value"));
    layout(move |line, cells| {
        let mut row = Row::amendment(line, handle.of(cells), "");
        options.iter().for_each(|(name, value)| row.add_option(name.of(cells), value.of(cells)));
        for quantity in quantities.iter().map(|column| column.of(cells)) {
            let none_here = quantity.eq_ignore_ascii_case("not stocked").then_some(0);
            count(quantity).or(none_here).inspect(|count| row.set(Field::Stock, &count.to_string()));
        }
        vec![row]
    })
}
