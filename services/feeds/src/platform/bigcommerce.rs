//! BigCommerce's product export: the current one, and the older bulk-edit and default ones. Rows of variants, rules and
//! pictures belong to the product above them.

use crate::row::{Field, Row};
use crate::table::header::{Header, Platform, Recognised, first_given, layout};
use crate::value::words::yes_or_no;
use crate::value::{is_any, squash};

pub(super) const PLATFORM: Platform = Platform::new("BigCommerce CSV", recognise);

const TRACKING: &str = "inventorytracking|trackinventory|productinventoried";

/// Reads `Type=Swatch|Name=Colour|Value=Red[#f00]Type=…`, or the older `[CS]Colour=Red:#f00,[RB]Size=S`.
fn add_options(row: &mut Row, text: &str) {
    for option in text.split("Type=").filter_map(|option| option.split_once("|Name=")?.1.split_once("|Value=")) {
        row.add_option(option.0, option.1.split('[').next().unwrap_or_default());
    }
    for (style, option) in
        text.strip_prefix('[').into_iter().flat_map(|rest| rest.split(",[")).filter_map(|one| one.split_once(']'))
    {
        let (name, value) = option.split_once('=').unwrap_or(("", option));
        row.add_option(name, if style == "CS" { value.split(':').next().unwrap_or_default() } else { value });
    }
}

/// The values in a cell such as `Name: a, Path: b|Name: c, Path: d`.
fn labelled<'a>(cell: &'a str, label: &'a str) -> impl Iterator<Item = &'a str> {
    cell.split('|').filter_map(move |block| block.split_once(label)?.1.split(", ").next())
}

fn recognise(header: &Header) -> Recognised {
    let has_row_types = header.has_all(&["item|itemtype", "productcodesku|options|isvisible|productvisible"]);
    (header.has_all(&[TRACKING, "productname|name"]) && (has_row_types || header.has("calculatedprice")))
        .then_some(())?;
    let [row_type, id, sku, name, options, kind, tracking, stock, price, categories, link] = [
        "item|itemtype",
        "productid|id",
        "productcodesku|sku|code",
        "productname|name",
        "options|productname",
        "producttype|type",
        TRACKING,
        "currentstocklevel|currentstock|stocklevel",
        "price|calculatedprice",
        "category|categories",
        "producturl",
    ]
    .map(|names| header.column(names));
    let [category_details, picture_details] = ["categorydetails", "images"].map(|name| header.column(name));
    let is_picture = |name: &str| {
        let starts = [
            "productimageurl",
            "productimagefile",
            "productimagepath",
            "internalimageurl",
            "imageurl",
            "variantimageurl",
        ];
        starts.iter().any(|start| name.starts_with(start))
    };
    let pictures = header.columns(is_picture);
    let product = header.fields(&[
        (Field::Title, "productname|name"),
        (Field::Description, "productdescription|description"),
        (Field::Brand, "brandname|brand"),
        (Field::Tags, "searchkeywords"),
        (Field::Published, "productvisible|isvisible"),
        (Field::Hidden, "productnotvisible"),
    ]);
    let offer = header.fields(&[
        (Field::Sku, "productcodesku|sku|code"),
        (Field::SalePrice, "saleprice"),
        (Field::ListPrice, "retailprice"),
        (Field::Published, "allowpurchases"),
    ]);
    let (mut product_id, mut tracked_by) = (String::new(), String::new());
    layout(move |line, cells| {
        let row_type = squash(row_type.of(cells));
        let mut row = match &*row_type {
            "" | "product" => {
                product_id = first_given(&[id.of(cells), sku.of(cells), name.of(cells)]).to_owned();
                tracked_by = squash(tracking.of(cells));
                let mut row = product.fill(Row::product(line, &product_id), cells);
                if yes_or_no(&tracked_by).unwrap_or(is_any(&tracked_by, "product|byproduct")) {
                    row.set(Field::Stock, first_given(&[stock.of(cells), "0"]));
                }
                row.set(Field::Kind, if is_any(&squash(kind.of(cells)), "d|digital") { "digital" } else { "" });
                row.set(if link.of(cells).contains("://") { Field::Url } else { Field::Page }, link.of(cells));
                for path in
                    categories.of(cells).split(';').chain(labelled(category_details.of(cells), "Category Name: "))
                {
                    row.add_category_path(path);
                }
                row
            }
            "variant" | "sku" => {
                // Its number may also be some product's.
                let mut row = Row::variant(line, &product_id, sku.of(cells));
                (row.shares_price, row.shares_stock) = (true, true);
                if is_any(&tracked_by, "variant|byoption|bysku") {
                    row.set(Field::Stock, first_given(&[stock.of(cells), "0"]));
                }
                add_options(&mut row, options.of(cells));
                row
            }
            "rule" => {
                let mut row = Row::amendment(line, &product_id, sku.of(cells));
                add_options(&mut row, options.of(cells));
                row
            }
            _ => Row::product(line, &product_id),
        };
        if !is_any(&row_type, "image|video") {
            row = offer.fill(row, cells);
            match price.of(cells).split_once(']') {
                Some(("[ADD", amount)) => row.set(Field::Surcharge, amount),
                Some(("[REMOVE", amount)) => row.set(Field::Surcharge, &format!("-{amount}")),
                Some(("[FIXED", amount)) => row.set(Field::Price, amount),
                _ => row.set(Field::Price, price.of(cells)),
            }
        }
        // Other names are of files that only the shop's own WebDAV serves.
        let links =
            pictures.iter().map(|picture| picture.of(cells)).chain(labelled(picture_details.of(cells), "Image URL: "));
        links.filter(|link| link.contains("://")).for_each(|link| row.set(Field::Image, link));
        vec![row]
    })
}
