//! Squarespace's product CSV. A product is named on its first row, and the untitled rows below are its other variants.

use giftgenius_catalog::link_step;

use crate::row::{Field, Row};
use crate::table::header::{Header, Platform, Recognised, first_given, layout};

pub(super) const PLATFORM: Platform = Platform::new("Squarespace CSV", recognise);

fn recognise(header: &Header) -> Recognised {
    let header = header.without_hints();
    header
        .has_all(&["productid|variantid", "productpage|hostedimageurls", "title", "price", "optionvalue1|variantid"])
        .then_some(())?;
    let [product_id, variant_id, title, kind, page, slug, categories] =
        ["productid", "variantid", "title", "producttype", "productpage", "producturl", "categories"]
            .map(|name| header.column(name));
    let product = header.fields(&[
        (Field::Title, "title"),
        (Field::Description, "description"),
        (Field::Tags, "tags"),
        (Field::Published, "visible"),
        (Field::Image, "hostedimageurls"),
    ]);
    let variant = header.fields(&[
        (Field::Sku, "sku"),
        (Field::Price, "price"),
        (Field::SalePrice, "saleprice"),
        (Field::OnSale, "onsale"),
        (Field::Stock, "stock"),
    ]);
    let (options, mut id) = (header.numbered("optionname#", "optionvalue#"), String::new());
    layout(move |line, cells| {
        let mut rows = Vec::new();
        // A file that is meant for import has no ids.
        let own_id = first_given(&[product_id.of(cells), slug.of(cells), title.of(cells)]);
        if !own_id.is_empty() {
            own_id.clone_into(&mut id);
            let mut head = product.fill(Row::product(line, &id), cells);
            for path in categories.of(cells).split(',') {
                head.set(Field::Category, &path.replace('/', ">").replace('-', " "));
            }
            match (page.of(cells).trim_matches('/'), slug.of(cells)) {
                (_, link) if link.contains("://") => head.set(Field::Url, link),
                ("", _) | (_, "") => {}
                (page, slug) => head.set(Field::Page, &format!("/{page}/p/{}", link_step(slug))),
            }
            match &*kind.of(cells).to_lowercase() {
                "service" => head.set(Field::Kind, "experience"),
                "digital" | "gift_card" => head.set(Field::Kind, "digital"),
                _ => {}
            }
            rows.push(head);
        }
        let mut offer = variant.fill(Row::variant(line, &id, variant_id.of(cells)), cells);
        options.iter().for_each(|(name, value)| offer.add_option(name.of(cells), value.of(cells)));
        rows.push(offer);
        rows
    })
}
