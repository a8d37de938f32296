//! Amazon's listings report, whose headers follow the marketplace. Each offer is a product.

use crate::row::{Field, Row};
use crate::table::header::{Header, Platform, Recognised, layout};
use crate::value::{is_any, squash};

pub(super) const PLATFORM: Platform = Platform {
    stock_advice: "the report leaves out what Amazon's warehouses hold, so send that with UpdateInventory",
    ..Platform::new("Amazon listings report", recognise)
};

const TITLE: &str = "itemname|artikelbezeichnung|nomproduit|nomedellarticolo|títulodelproducto|nazwaproduktu|商品名";
const SKU: &str = "sellersku|händlersku|skuvendeur|skuvenditore|skudelvendedor|skusprzedawcy|出品者sku";
const ACTIVE: &str = "|active|aktiv|actif|attivo|activo|aktywny|アクティブ";
/// The report does not name its marketplace, and several have the euro.
const MARKETPLACES: [(&str, &str); 11] = [
    ("USD", "com"),
    ("GBP", "co.uk"),
    ("CAD", "ca"),
    ("AUD", "com.au"),
    ("INR", "in"),
    ("JPY", "co.jp"),
    ("PLN", "pl"),
    ("händlersku", "de"),
    ("skuvendeur", "fr"),
    ("skuvenditore", "it"),
    ("skudelvendedor", "es"),
];

fn recognise(header: &Header) -> Recognised {
    let header = header.without_hints();
    header.has_all(&[TITLE, SKU]).then_some(())?;
    let fields = header.fields(&[
        (Field::Id, SKU),
        (Field::Title, TITLE),
        (
            Field::Description,
            "itemdescription|artikelbeschreibung|descriptionarticle|descrizionedellarticolo|descripcióndelproducto|opisproduktu",
        ),
        (Field::Price, "price|preis|prix|prezzo|precio|cena|価格"),
        (Field::Stock, "quantity|menge|quantité|quantità|cantidad|ilość|数量"),
        (Field::Image, "imageurl"),
    ]);
    let (asin, status) = (header.column("asin1|asin"), header.column("status|état|stato|estado|ステータス"));
    let is_own = |sign: &str| header.currency.is_some_and(|currency| currency.code() == sign) || header.has(sign);
    let domain = MARKETPLACES.into_iter().find(|(sign, _)| is_own(sign)).map(|(_, domain)| domain);
    layout(move |line, cells| {
        let mut row = fields.fill(Row::offer(line), cells);
        row.uncounted = row.get(Field::Stock).is_none();
        if !is_any(&squash(status.of(cells)), ACTIVE) {
            row.set(Field::Published, "no");
        }
        if let Some(domain) = domain.filter(|_| !asin.of(cells).is_empty()) {
            row.set(Field::Page, &format!("https://www.amazon.{domain}/dp/{}", asin.of(cells)));
        }
        vec![row]
    })
}
