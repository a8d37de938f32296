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

const DESCRIPTION: &str =
    "description|опис|описание|təsvir|açiqlama|beschreibung|descripción|descrizione|beschrijving|opis|descrição";
const SHORT_DESCRIPTION: &str =
    "shortdescription|короткийопис|краткоеописание|qisatəsvir|kurzbeschreibung|descriptioncourte|descripcióncorta";
const SALE_PRICE: &str = "saleprice|ціназізнижкою|акційнаціна|цінарозпродажу|акционнаяцена|ценараспродажи|endirimliqiymət|angebotspreis|\
    tarifpromo|preciorebajado|prezzoinofferta|actieprijs|cenapromocyjna|preçopromocional";
const SALE_STARTS: &str = "datesalepricestarts|датапочаткузнижки|датапочаткудіїзнижки|датастартуакційноїціни|датаначаладействияскидки|\
    datumandemangebotspreisbeginnt|datededébutdepromo|díaenqueempiezaelpreciorebajado";
const SALE_ENDS: &str = "datesalepriceends|датазакінченнязнижки|датазакінченнядіїзнижки|датакінцяакційноїціни|\
    датаокончаниядействияскидки|datumandemangebotspreisendet|datedefindepromo|díaenqueterminaelpreciorebajado";
const TAGS: &str = "tags|позначки|мітки|теги|метки|etiketlər|teqlər|schlagwörter|étiquettes|etiquetas|tag|tagi";
const IMAGES: &str = "images|зображення|изображения|şəkillər|bilder|imágenes|immagini|afbeeldingen|obrazki|imagens";
const EXTERNAL_URL: &str = "externalurl|зовнішнійurl|зовнішняадреса|внешнийurl|externeurl|urlexterne|urlexterna";

const PLAIN: [(Field, &str); 11] = [
    (Field::Title, NAME),
    (Field::Description, DESCRIPTION),
    (Field::Description, SHORT_DESCRIPTION),
    (Field::Price, REGULAR_PRICE),
    (Field::SalePrice, SALE_PRICE),
    (Field::SaleStarts, SALE_STARTS),
    (Field::SaleEnds, SALE_ENDS),
    (Field::Tags, TAGS),
    (Field::Image, IMAGES),
    (Field::Url, EXTERNAL_URL),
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

/// A full export has its columns in one order in every language, around four with a unit: weight and dimensions.
fn with_places_named(names: &[String], header: &Header) -> Header {
    let mut named = header.clone();
    // Later versions add a barcode before the name, and a low stock amount before the weight.
    let name: usize = if names.get(3).is_some_and(|own| own.contains("GTIN")) { 4 } else { 3 };
    let have_units = |first: usize| names.iter().skip(first).take(4).filter(|own| own.ends_with(')')).count() == 4;
    if let Some(weight) = [name + 14, name + 15].into_iter().find(|first| have_units(*first))
        && !header.has("regularprice")
    {
        named.name_places(&[
            (0, ID),
            (1, TYPE),
            (2, SKU),
            (name, NAME),
            (name + 1, PUBLISHED),
            (name + 3, VISIBILITY),
            (name + 4, SHORT_DESCRIPTION),
            (name + 5, DESCRIPTION),
            (name + 6, SALE_STARTS),
            (name + 7, SALE_ENDS),
            (name + 10, IN_STOCK),
            (name + 11, STOCK),
            (weight - 2, BACKORDERS),
            (weight + 6, SALE_PRICE),
            (weight + 7, REGULAR_PRICE),
            (weight + 8, CATEGORIES),
            (weight + 9, TAGS),
            (weight + 11, IMAGES),
            (weight + 14, PARENT),
            (weight + 18, EXTERNAL_URL),
        ]);
    }
    named
}

pub(crate) fn layout(names: &[String], header: &Header) -> Option<Box<dyn Layout>> {
    let header = with_places_named(names, header);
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
        // Scripts that edit an export turn its whole numbers into fractions.
        let id = id.strip_suffix(".0").unwrap_or(id);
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
            // Where the attributes' headers are not known, the name still ends in their values.
            let title = row.texts.first().map(|text| text.title.clone()).unwrap_or_default();
            if let Some((_, values)) = title.rsplit_once(" - ")
                && row.options.is_empty()
            {
                row.add_option("", values);
            }
        } else if is("variable") || is("grouped") {
            row.role = Role::Product { aliases: vec![format!("id:{id}"), sku.to_owned()] };
        }
        if is("virtual") || is("downloadable") {
            row.set(Field::Kind, "digital");
        } else if is("variation") {
            row.set(Field::Kind, "physical");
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
