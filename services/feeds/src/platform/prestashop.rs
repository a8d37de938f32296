//! PrestaShop's import file, and the export of its back office. Both follow the shop's language.

use giftgenius_catalog::link_step;

use super::attribute;
use crate::error::Fault;
use crate::row::{Field, Row};
use crate::table::header::{Header, Platform, Recognised, first_given, layout};
use crate::value::price::{count, fraction};

pub(super) const PLATFORM: Platform = Platform::new("PrestaShop CSV", recognise);

const NAME: &str = "name|nom|nombre|nazwa";
const ACTIVE: &str = "active|actif|activo|aktywny|aktiv";
const REFERENCE: &str = "reference|référence|referencia|referencianº|referencian|indeks|artikelnr";
/// These two are looked up with what their brackets say.
const GROSS: &str = "pricetaxincluded|pricetaxincl|finalprice|prixttc|montantttc|precioconiva|precioimpuestosincluidos|\
    precioimpincl|cenazawierapodatekbrutto|cenabrutto|preisinklmwst";
const NET: &str = "pricetaxexcluded|pricetaxexcl|pricetaxexcludedorpricetaxincluded|baseprice|prixht|prixhorstaxe|montantht|\
    preciosiniva|precioimpuestosexcluidos|precioimpexcl|cenabezpodatkunetto|cenanetto|preiszzglmwst";
const TAX_RULE: &str = "taxrulesid|taxruleid|idrègledetaxes|idregladeimpuestos|idregułypodatku|idsteuersatz";

fn recognise(whole: &Header) -> Recognised {
    let header = whole.without_hints();
    let (gross, net) = (whole.column(GROSS), whole.column(NET));
    let is_import_file = header.has(ACTIVE) && !whole.has(ACTIVE) || header.has(TAX_RULE);
    let is_listing = gross.exists() && net.exists() && header.has(REFERENCE) && header.has("productid|id");
    (header.has(NAME) && (gross.exists() || net.exists()) && (is_import_file || is_listing)).then_some(())?;
    // There, a shelf's prices are without tax too.
    let adds_tax_later = header.currency.is_some_and(|currency| matches!(currency.code(), "USD" | "CAD"));
    if !gross.exists() && !adds_tax_later && !header.maps(Field::Price) {
        let net = &header.written[net.0?];
        return Some(Err(Fault::new(format!(
            "this PrestaShop file has only prices without tax, which is not what a shopper pays; add the column \
             \"Price tax included\" or, if no tax is added, --map \"price={net}\""
        ))));
    }
    let [id, reference, visibility, categories, off, share, action, features] = [
        "productid|id|produktid",
        REFERENCE,
        "visibility|visibilité|visibleen|widoczność|sichtbarkeit",
        "categories|category|catégories|catégorie|categorías|categoría|kategorie|kategoria|kategorien",
        "discountamount|montantdelaremise|valordeldescuento|wartośćrabatu|rabattbetrag",
        "discountpercent|pourcentagederéduction|porcentajededescuento|porcentajedeldescuento|procentrabatu|ermäßigunginprozent",
        "actionwhenoutofstock|outofstockaction|outofstock|actionencasderupturedestock|akcjakiedybraknastanie|\
         aktionwennnichtauflager",
        "feature|features|caractéristique|característica|cecha",
    ]
    .map(|names| header.column(names));
    let fields = header.fields(&[
        (Field::Title, NAME),
        (Field::Description, "description|descripción|opis|beschreibung"),
        (
            Field::Description,
            "summary|shortdescription|récapitulatif|résumé|resumen|descripcióncorta|podsumowanie|kurzbeschreibung",
        ),
        (Field::Sku, REFERENCE),
        (Field::Brand, "brand|manufacturer|marque|marca|fabricante|marka|hersteller"),
        (Field::Tags, "tags|motclés|etiquetas|tagi"),
        (
            Field::Image,
            "imageurls|image|urldesimages|urlsdelasimágenes|imagen|adresyurlzdjęcia|obraz|urlsderbilder|bild",
        ),
        (Field::Stock, "quantity|quantité|cantidad|ilość|menge"),
        (Field::SaleStarts, "discountfrom|réductionde|descuentodesde|rabatoddnia|ermäßigungvom"),
        (Field::SaleEnds, "discountto|réductionà|descuentohasta|rabatdodnia|ermäßigungbiszum"),
        (Field::Digital, "virtualproduct|produitdématérialisé|wirtualnyprodukt"),
        (Field::Published, ACTIVE),
        (
            Field::Published,
            "availablefororder|disponibleàlacommande|disponibleparapedidos|dostępnedozamówienia|bestellbar",
        ),
        // Where the first column is "Product ID", as from 1.7 on, the status is 1 for what is sold out.
        (Field::Published, if header.has("productid") { "" } else { "status|état|estado" }),
    ]);
    let price = if gross.exists() { gross } else { net };
    layout(move |line, cells| {
        let mut row = fields.fill(Row::offer(line), cells);
        row.set(Field::Id, first_given(&[id.of(cells), reference.of(cells)]));
        row.set(Field::Price, price.of(cells));
        if fraction(off.of(cells)).is_some_and(|amount| amount > 0.0) {
            row.set(Field::Discount, off.of(cells));
        } else if !share.of(cells).is_empty() {
            row.set(Field::Discount, &format!("{}%", share.of(cells).trim_end_matches('%')));
        }
        if visibility.of(cells).eq_ignore_ascii_case("none") {
            row.set(Field::Published, "no");
        }
        // 0 denies orders, and so does the shop's default of 2.
        if count(action.of(cells)) == Some(1) {
            row.sell_on_backorder();
        }
        // "Home" is every shop's root.
        let named = categories
            .of(cells)
            .rsplit([',', '|'])
            .filter(|name| !matches!(name.trim(), "Home" | "Accueil" | "Inicio"));
        named.for_each(|name| row.set(Field::Category, &name.replace('/', ">")));
        for mut feature in features.of(cells).split(',').map(|feature| feature.split(':')) {
            attribute::read(&mut row, feature.next().unwrap_or_default(), feature.next().unwrap_or_default(), "");
        }
        if !id.of(cells).is_empty() {
            row.set(Field::Page, &format!("/index.php?controller=product&id_product={}", link_step(id.of(cells))));
        }
        vec![row]
    })
}
