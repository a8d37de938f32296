//! WooCommerce's product CSV, whose headers follow the shop's language.

use csv::StringRecord;

use super::row::{Field, Role, Row};
use super::table::{Column, Header, Layout};
use crate::value::{is_any, squash};

const TYPE: &str = "type|тип|növ|tip|typ|tipo";
const NAME: &str = "name|імя|назва|имя|название|ad|nom|nombre|nome|naam|nazwa";
const REGULAR_PRICE: &str = "regularprice|звичайнаціна|базоваціна|базоваяцена|обычнаяцена|normalqiymət|adiqiymət|standartqiymət|\
    regulärerpreis|tarifrégulier|precionormal|prezzodilistino|reguliereprijs|cena|preço";
const ID: &str = "id|ідентифікатор|идентификатор|identyfikator";
const SKU: &str = "sku|артикул|artikelnummer|ugs";
const PARENT: &str = "parent|батьківський|батьківськийелемент|предок|родительский|родитель|valideyn|übergeordnetesprodukt|superior|\
    genitore|hoofd|nadrzędny|ascendente";
const VISIBILITY: &str = "visibilityincatalog|visibilityincatalogue|видимістьукаталозі|видимістьвкаталозі|видимостьвкаталоге|\
    sichtbarkeitimkatalog|visibilitédanslecatalogue|visibilidadenelcatálogo";
const PUBLISHED: &str = "published|опубліковано|опублікований|опубликован|опубликовано|dərcedilib|veröffentlicht|publié|publicado|\
    pubblicato|gepubliceerd|opublikowano";
const IN_STOCK: &str = "instock|внаявності|наявність|вналичии|наличие|stokda|anbarda|vorrätig|enstock|eninventario|existencias|\
    opvoorraad|wmagazynie|emestoque";
const STOCK: &str = "stock|запаси|запас|запасы|stok|bestand|lager|inventario|magazzino|voorraad|stanmagazynowy|estoque";
const BACKORDERS: &str = "backordersallowed|дозволенопопереднізамовлення|дозволитипередзамовлення|возможенлипредзаказ";
const CATEGORIES: &str = "categories|категорії|категории|kateqoriyalar|kategorien|catégories|categorías|categorie|categorieën|\
    kategorie|categorias";

const PLAIN: [(Field, &str); 11] = [
    (Field::Title, NAME),
    (
        Field::Description,
        "description|опис|описание|təsvir|açiqlama|beschreibung|descripción|descrizione|beschrijving|opis|descrição",
    ),
    (
        Field::Description,
        "shortdescription|короткийопис|краткоеописание|qisatəsvir|kurzbeschreibung|descriptioncourte|descripcióncorta",
    ),
    (Field::Price, REGULAR_PRICE),
    (
        Field::SalePrice,
        "saleprice|ціназізнижкою|акційнаціна|цінарозпродажу|акционнаяцена|ценараспродажи|endirimliqiymət|angebotspreis|\
        tarifpromo|preciorebajado|prezzoinofferta|actieprijs|cenapromocyjna|preçopromocional",
    ),
    (
        Field::SaleStarts,
        "datesalepricestarts|датапочаткузнижки|датапочаткудіїзнижки|датаначаладействияскидки|\
        datumandemangebotspreisbeginnt|datededébutdepromo|díaenqueempiezaelpreciorebajado",
    ),
    (
        Field::SaleEnds,
        "datesalepriceends|датазакінченнязнижки|датазакінченнядіїзнижки|датаокончаниядействияскидки|\
        datumandemangebotspreisendet|datedefindepromo|díaenqueterminaelpreciorebajado",
    ),
    (Field::Tags, "tags|позначки|мітки|теги|метки|etiketlər|teqlər|schlagwörter|étiquettes|etiquetas|tag|tagi"),
    (Field::Image, "images|зображення|изображения|şəkillər|bilder|imágenes|immagini|afbeeldingen|obrazki|imagens"),
    (Field::Url, "externalurl|зовнішнійurl|зовнішняадреса|внешнийurl|externeurl|urlexterne|urlexterna"),
    (Field::Brand, "brands|бренди|бренды|marken|marques|marcas"),
];

/// Whether a cell is one of the headers that mark this format.
pub(crate) fn knows(name: &str) -> bool {
    let name = squash(name);
    [TYPE, NAME, REGULAR_PRICE].iter().any(|names| is_any(&name, names))
}

struct WooCommerce {
    plain: Vec<(Field, Column)>,
    attributes: Vec<(Column, Column)>,
    /// In the order of the constants above.
    columns: [Column; 10],
}

pub(crate) fn layout(header: &Header) -> Option<Box<dyn Layout>> {
    let is_woocommerce =
        [TYPE, NAME, REGULAR_PRICE].iter().all(|names| header.has(names)) && (header.has(ID) || header.has(SKU));
    let attribute = |n| {
        let name = format!(
            "attribute{n}name|назваатрибуту{n}|назва{n}атрибуту|названиеатрибута{n}|имяатрибута{n}|attribut{n}name"
        );
        let values =
            format!("attribute{n}values|значенняатрибуту{n}|{n}значенняатрибуту|значенияатрибутов{n}|attribut{n}werte");
        (header.column(&name), header.column(&values))
    };
    // A plain Polish price list also has "Typ", "Nazwa" and "Cena", but none of these.
    (is_woocommerce && [PUBLISHED, PARENT, IN_STOCK, CATEGORIES, "regularprice"].iter().any(|names| header.has(names)))
        .then(|| {
            Box::new(WooCommerce {
                plain: PLAIN.iter().map(|(field, names)| (*field, header.column(names))).collect(),
                attributes: (1..=10).map(attribute).collect(),
                columns: [TYPE, ID, SKU, PARENT, VISIBILITY, PUBLISHED, IN_STOCK, STOCK, BACKORDERS, CATEGORIES]
                    .map(|names| header.column(names)),
            }) as Box<dyn Layout>
        })
}

/// The exporter puts an apostrophe before what a spreadsheet would run as a formula.
fn unescape(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}

impl Layout for WooCommerce {
    fn format(&self) -> &'static str {
        "WooCommerce CSV"
    }

    fn rows(&mut self, line: u64, cells: &StringRecord) -> Vec<Row> {
        let [types, id, sku, parent, visibility, published, in_stock, stock, backorders, categories] =
            self.columns.map(|column| unescape(column.of(cells)));
        let is = |wanted: &str| types.split(',').any(|own| own.trim().eq_ignore_ascii_case(wanted));
        let mut row = Row::offer(line);
        row.set(Field::Id, id);
        row.set(Field::Id, sku);
        for &(field, column) in &self.plain {
            // It also writes a description's line breaks as `\n`.
            row.set(field, &unescape(column.of(cells)).replace("\\n", "\n"));
        }
        if is("variation") {
            row.set(Field::GroupId, parent);
            self.attributes.iter().for_each(|(name, value)| row.add_option(name.of(cells), value.of(cells)));
        } else if is("variable") || is("grouped") {
            row.role = Role::Product { aliases: vec![format!("id:{id}"), sku.to_owned()] };
        }
        if is("virtual") || is("downloadable") {
            row.set(Field::Kind, "digital");
        }
        // Commas inside a name are escaped.
        let categories = categories.replace("\\,", "\u{1}");
        let deepest = categories.rsplit(',').max_by_key(|path| path.matches('>').count());
        deepest
            .into_iter()
            .chain(categories.split(','))
            .for_each(|path| row.set(Field::Category, &path.replace('\u{1}', ",")));
        // 0 is private and -1 a draft; 2, where it appears, awaits review.
        row.set(
            Field::Published,
            if published == "2" || visibility.eq_ignore_ascii_case("hidden") { "0" } else { published },
        );
        row.set(Field::InStock, in_stock);
        if !is_any(backorders, "1|notify") && !is_any(&in_stock.to_lowercase(), "backorder") && stock != "parent" {
            row.set(Field::Stock, stock);
        }
        vec![row]
    }
}
