//! Wix's product CSV, in its first form and in that of Catalog V3.

use crate::row::{Field, Row};
use crate::table::header::{Header, Platform, Recognised, first_given, layout};
use crate::value::words::yes_or_no;

pub(super) const PLATFORM: Platform = Platform::new("Wix CSV", recognise);

const MEDIA: &str = "https://static.wixstatic.com/media/";

/// A colour is written as `#83cc83:green`.
fn label(choice: &str) -> &str {
    choice
        .split_once(':')
        .filter(|(swatch, _)| swatch.starts_with('#') || swatch.starts_with("rgb"))
        .map_or(choice, |it| it.1)
}

fn recognise(header: &Header) -> Recognised {
    header.has_all(&["handleid|handle", "fieldtype", "name"]).then_some(())?;
    let [handle, row_type, pictures, collections, surcharge, discount_mode, discount, preorder] = [
        "handleid|handle",
        "fieldtype",
        "productimageurl|media",
        "collection|categoryslugs",
        "surcharge",
        "discountmode",
        "discountvalue",
        "preorderenabled",
    ]
    .map(|names| header.column(names));
    let fields = header.fields(&[
        (Field::Title, "name"),
        (Field::Description, "description|plaindescription"),
        (Field::Brand, "brand"),
        (Field::Sku, "sku"),
        (Field::Price, "price"),
        (Field::ListPrice, "strikethroughprice"),
        (Field::Stock, "inventory"),
        (Field::Published, "visible"),
    ]);
    let options = header.numbered("productoptionname#", "productoptiondescription#|productoptionchoices#");
    let gap_in_categories = if header.has("categoryslugs") { "-" } else { " " };
    // Only the product's row need name its options.
    let mut option_names: Vec<String> = Vec::new();
    layout(move |line, cells| {
        let (id, row_type) = (handle.of(cells), row_type.of(cells).to_lowercase());
        let is_variant = row_type == "variant";
        let mut row = fields.fill(if is_variant { Row::variant(line, id, "") } else { Row::product(line, id) }, cells);
        if is_variant {
            (row.needs_product, row.shares_price) = (true, true);
            row.set(Field::Surcharge, surcharge.of(cells));
            for (place, (name, value)) in options.iter().enumerate() {
                let inherited = option_names.get(place).map_or("", String::as_str);
                row.add_option(first_given(&[name.of(cells), inherited]), label(value.of(cells)));
            }
        } else if row_type != "media" {
            option_names = options.iter().map(|(name, _)| name.of(cells).to_owned()).collect();
        }
        if !discount.of(cells).is_empty() {
            let is_share = !discount_mode.of(cells).eq_ignore_ascii_case("amount");
            row.set(
                Field::Discount,
                &format!("{}{}", discount.of(cells).trim_end_matches('%'), if is_share { "%" } else { "" }),
            );
        }
        if yes_or_no(preorder.of(cells)) == Some(true) && !row.has_some_stock() {
            row.sell_on_backorder();
        }
        for name in pictures.of(cells).split(';').map(str::trim).filter(|name| !name.is_empty()) {
            row.set(Field::Image, &if name.contains("://") { name.to_owned() } else { format!("{MEDIA}{name}") });
        }
        collections
            .of(cells)
            .split(';')
            .for_each(|name| row.set(Field::Category, &name.replace(gap_in_categories, " ")));
        vec![row]
    })
}
