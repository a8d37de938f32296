//! Shopware's product export, of version 6 or 5.

use giftgenius_catalog::link_step;

use crate::row::{Field, Row};
use crate::table::header::{Header, Platform, Recognised, first_given, layout};
use crate::value::words::yes_or_no;

pub(super) const PLATFORM: Platform = Platform::new("Shopware CSV", |header| sixth(header).or_else(|| fifth(header)));

/// A variant has only what differs from its parent. Categories and options are given as ids, which say nothing.
fn sixth(header: &Header) -> Recognised {
    let in_own_currency = header.currency.map(|currency| format!("pricegross{}", currency.code().to_lowercase()));
    let price = format!("pricegross|{}|pricegrosseur", in_own_currency.unwrap_or_default());
    header.has_all(&["productnumber", &price]).then_some(())?;
    let [id, parent, number, closeout, digital] =
        ["id", "parentid", "productnumber", "iscloseout", "type|states"].map(|names| header.column(names));
    let currency = header.name(header.column(&price)).trim_start_matches("pricegross").to_owned();
    let fields = header.fields(&[
        (Field::Title, "name"),
        (Field::Description, "description"),
        (Field::Brand, "manufacturername"),
        (Field::Image, "covermediaurl"),
        (Field::Sku, "productnumber"),
        (Field::Price, &price),
        (Field::ListPrice, "listpricegross"),
        (Field::Stock, "availablestock|stock"),
        (Field::MaxQuantity, "maxpurchase"),
        (Field::Published, "active"),
    ]);
    layout(move |line, cells| {
        let own_id = first_given(&[id.of(cells), number.of(cells)]);
        let mut row = match parent.of(cells) {
            "" => Row::product(line, own_id),
            parent => {
                let mut variant = Row::variant(line, parent, own_id);
                (variant.needs_product, variant.shares_price) = (true, true);
                variant.add_option("", number.of(cells));
                variant
            }
        };
        row = fields.fill(row, cells);
        row.set(Field::Currency, &currency);
        row.set(Field::Digital, if matches!(digital.of(cells), "digital" | "is-download") { "yes" } else { "" });
        if yes_or_no(closeout.of(cells)) == Some(false) {
            row.sell_on_backorder();
        }
        if !id.of(cells).is_empty() {
            row.set(Field::Page, &format!("/detail/{}", link_step(id.of(cells))));
        }
        vec![row]
    })
}

/// Every row is a whole variant. `EK` is the group of end customers, and false may be written as a blank.
fn fifth(header: &Header) -> Recognised {
    header.has_all(&["ordernumber", "mainnumber", "name"]).then_some(())?;
    let [number, main, active, last_stock] =
        ["ordernumber", "mainnumber", "active", "laststock"].map(|name| header.column(name));
    let fields = header.fields(&[
        (Field::Title, "name"),
        (Field::Description, "descriptionlong"),
        (Field::Description, "description"),
        (Field::Brand, "supplier"),
        (Field::Tags, "keywords"),
        (Field::Image, "imageurl"),
        (Field::Options, "configuratoroptions|configoptionname|additionaltext"),
        (Field::Price, "priceek|price"),
        (Field::ListPrice, "pseudopriceek|pseudoprice"),
        (Field::Stock, "instock"),
        (Field::MaxQuantity, "maxpurchase"),
    ]);
    layout(move |line, cells| {
        let mut row = fields.fill(Row::variant(line, main.of(cells), number.of(cells)), cells);
        if active.exists() {
            row.set(Field::Published, first_given(&[active.of(cells), "no"]));
        }
        if last_stock.exists() && yes_or_no(last_stock.of(cells)) != Some(true) {
            row.sell_on_backorder();
        }
        vec![row]
    })
}
