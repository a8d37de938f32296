//! Etsy's listings for sale. It has no ids, and one price and quantity for all of a listing's variations.

use crate::row::{Field, Row};
use crate::table::header::{Header, Platform, Recognised, first_given, layout};

pub(super) const PLATFORM: Platform = Platform::new("Etsy listings", recognise);

const TITLE: &str = "title|titre|titel";
const PRICE: &str = "price|prix|preis";
const CURRENCY: &str = "currencycode|codedevise|währungscode";
const MATERIALS: &str = "materials|matériaux|materialien";

fn recognise(header: &Header) -> Recognised {
    (header.has_all(&[TITLE, PRICE, CURRENCY, MATERIALS]) && !header.has("id")).then_some(())?;
    let [id, title, tags, materials, skus] =
        ["listingid", TITLE, "tags", MATERIALS, "sku|référence|bestandseinheit"].map(|names| header.column(names));
    let fields = header.fields(&[
        (Field::Title, TITLE),
        (Field::Description, "description|beschreibung"),
        (Field::Price, PRICE),
        (Field::Currency, CURRENCY),
        (Field::Stock, "quantity|quantité|stückzahl"),
    ]);
    let pictures = header.numbered("", "image#|bild#");
    layout(move |line, cells| {
        let mut row = fields.fill(Row::offer(line), cells);
        // Every listing has a currency, and a row of totals has none.
        let stand_in = if row.get(Field::Currency).is_some() { title.of(cells) } else { "" };
        row.set(Field::Id, first_given(&[id.of(cells), stand_in]));
        // A list is of its variations, none of which stands for the whole.
        if !skus.of(cells).contains(',') {
            row.set(Field::Sku, skus.of(cells));
        }
        if !id.of(cells).is_empty() {
            row.set(Field::Page, &format!("https://www.etsy.com/listing/{}", id.of(cells)));
        }
        [tags, materials].iter().for_each(|list| row.set(Field::Tags, &list.of(cells).replace('_', " ")));
        pictures.iter().for_each(|(_, picture)| row.set(Field::Image, picture.of(cells)));
        vec![row]
    })
}
