//! eBay's report of active listings, and its files for revising and uploading them. A listing's row sums up the
//! rows of its variations, which follow it.

use super::attribute;
use crate::row::{Field, Row};
use crate::table::header::{Column, Header, Platform, Recognised, first_given, layout};

pub(super) const PLATFORM: Platform = Platform::new("eBay listings", recognise);

const SITES: [(&str, &str); 8] = [
    ("UK", "co.uk"),
    ("DE", "de"),
    ("FR", "fr"),
    ("IT", "it"),
    ("ES", "es"),
    ("PL", "pl"),
    ("CA", "ca"),
    ("AU", "com.au"),
];

fn recognise(header: &Header) -> Recognised {
    header.has_all(&["title", "startprice"]).then_some(())?;
    let [number, label, title, details, relationship, format, start, current, buy_now, site] = [
        "itemnumber|itemid",
        "customlabelsku|customlabel",
        "title",
        "variationdetails|relationshipdetails",
        "relationship",
        "format",
        "startprice",
        "currentprice",
        "auctionbuyitnowprice|buyitnowprice",
        "listingsite",
    ]
    .map(|names| header.column(names));
    let product = header.fields(&[
        (Field::Title, "title"),
        (Field::Description, "description"),
        (Field::Category, "ebaycategory1name|categoryname"),
        (Field::Category, "ebaycategory2name"),
        (Field::Brand, "cbrand"),
        (Field::Image, "picurl|itemphotourl"),
    ]);
    let offer = header.fields(&[
        (Field::Sku, "customlabelsku|customlabel"),
        (Field::Currency, "currency"),
        (Field::Stock, "availablequantity|quantityavailable|quantity"),
    ]);
    let specific = |(place, name): (usize, &String)| {
        Some((name.trim_start_matches('*').strip_prefix("C:")?.to_owned(), Column(Some(place))))
    };
    let specifics: Vec<(String, Column)> = header.written.iter().enumerate().filter_map(specific).collect();
    // A file for upload has it in its first header, as `Action(SiteID=UK|Currency=GBP|…)`.
    let stated = header.written.first().and_then(|name| name.split_once("Currency=")?.1.get(..3));
    let (currency, mut listing) = (stated.unwrap_or_default().to_owned(), String::new());
    layout(move |line, cells| {
        let id = first_given(&[number.of(cells), label.of(cells), title.of(cells)]);
        let has_own_price = if current.exists() { current.of(cells).is_empty() } else { id == listing };
        let is_variation = relationship.of(cells).eq_ignore_ascii_case("variation")
            || (!details.of(cells).is_empty() && has_own_price && !details.of(cells).contains(';'));
        let mut row = if is_variation {
            let mut row = Row::variant(line, first_given(&[number.of(cells), &listing]), "");
            let options = details.of(cells).split('|').map(|option| option.split_once('=').unwrap_or(("", option)));
            options.for_each(|(name, value)| row.add_option(name, value));
            row.needs_product = true;
            row
        } else {
            id.clone_into(&mut listing);
            let mut row = product.fill(Row::product(line, id), cells);
            specifics.iter().for_each(|(name, value)| attribute::read(&mut row, name, value.of(cells), ""));
            if !number.of(cells).is_empty() {
                let domain = SITES.iter().find(|(own, _)| *own == site.of(cells)).map_or("com", |(_, domain)| domain);
                row.set(Field::Page, &format!("https://www.ebay.{domain}/itm/{}", number.of(cells)));
            }
            row
        };
        // A bid is no price at which a thing can be had.
        let is_auction = format.of(cells).eq_ignore_ascii_case("auction");
        row.set(
            Field::Price,
            if is_auction { buy_now.of(cells) } else { first_given(&[current.of(cells), start.of(cells)]) },
        );
        let mut row = offer.fill(row, cells);
        row.set(Field::Currency, &currency);
        vec![row]
    })
}
