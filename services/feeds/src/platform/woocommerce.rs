//! WooCommerce's product CSV, whose headers follow the shop's language.

use csv::StringRecord;
use foldhash::HashMap;
use giftgenius_catalog::{IdOwner, Language};

use super::attribute;
use crate::row::{Field, Role, Row};
use crate::table::header::{Column, Header, Platform, Recognised, layout};
use crate::value::words::yes_or_no;
use crate::value::{holds, is_any, squash};

pub(super) const PLATFORM: Platform = Platform::new("WooCommerce CSV", recognise);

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
const BACKORDERS: &str = "backordersallowed|дозволенопопереднізамовлення|дозволитипередзамовлення|возможенлипредзаказ|\
    дозволитирезервування|lieferrückständeerlaubt|autoriserlescommandesdeproduitsenrupture|permitirreservasdeproductosagotados";
const SOLD_INDIVIDUALLY: &str = "soldindividually|продаватиокремо|продаєтьсяокремо|проданоиндивидуально|nureinzelnverkaufen|\
    vendreindividuellement|vendidoindividualmente|sprzedawanypojedynczo";
const CATEGORIES: &str = "categories|категорії|категории|kateqoriyalar|kategorien|catégories|categorías|categorie|categorieën|\
    kategorie|categorias";

const DESCRIPTION: &str =
    "description|опис|описание|təsvir|açiqlama|beschreibung|descripción|descrizione|beschrijving|opis|descrição";
const SHORT_DESCRIPTION: &str =
    "shortdescription|короткийопис|краткоеописание|qisatəsvir|kurzbeschreibung|descriptioncourte|descripcióncorta";
const SALE_PRICE: &str = "saleprice|ціназізнижкою|акційнаціна|цінарозпродажу|акционнаяцена|ценараспродажи|endirimliqiymət|angebotspreis|\
    tarifpromo|preciorebajado|prezzoinofferta|actieprijs|cenapromocyjna|preçopromocional";
const SALE_STARTS: &str = "datesalepricestarts|початокакції|датапочаткузнижки|датапочаткудіїзнижки|датастартуакційноїціни|датаначаладействияскидки|\
    datumandemangebotspreisbeginnt|datededébutdepromo|díaenqueempiezaelpreciorebajado";
const SALE_ENDS: &str = "datesalepriceends|завершенняакції|датазакінченнязнижки|датазакінченнядіїзнижки|датакінцяакційноїціни|\
    датаокончаниядействияскидки|datumandemangebotspreisendet|datedefindepromo|díaenqueterminaelpreciorebajado";
const TAGS: &str = "tags|позначки|мітки|теги|метки|etiketlər|teqlər|schlagwörter|étiquettes|etiquetas|tag|tagi";
const IMAGES: &str = "images|зображення|изображения|şəkillər|bilder|imágenes|immagini|afbeeldingen|obrazki|imagens";
const EXTERNAL_URL: &str = "externalurl|зовнішнійurl|зовнішняадреса|внешнийurl|externeurl|urlexterne|urlexterna";

const PLAIN: [(Field, &str); 9] = [
    (Field::Title, NAME),
    (Field::Description, DESCRIPTION),
    (Field::Description, SHORT_DESCRIPTION),
    (Field::Price, REGULAR_PRICE),
    (Field::SalePrice, SALE_PRICE),
    (Field::Tags, TAGS),
    (Field::Image, IMAGES),
    (Field::Url, EXTERNAL_URL),
    (Field::Brand, "brands|бренди|бренды|marken|marques|marcas"),
];

/// A full export has its columns in one order in every language, around four with a unit: weight and dimensions.
fn with_places_named(header: &Header) -> Header {
    let (names, mut named) = (&header.written, header.clone());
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
            (weight - 1, SOLD_INDIVIDUALLY),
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

/// The columns of each attribute's name and values. Every language puts their number in another place.
fn attributes(header: &Header) -> Vec<(Column, Column)> {
    let with = |words: &str| {
        header.columns(|name| holds(name, "attribu|atribu|atrybu|атрибут|eigenschap") && holds(name, words))
    };
    let number = |column: Column| header.name(column).matches(|sign: char| sign.is_ascii_digit()).collect::<String>();
    let values = with("valu|valeur|valor|wert|warto|waarde|значен");
    let pair = |name| Some((name, values.iter().copied().find(|value| number(*value) == number(name))?));
    with("name|nom|nazwa|naam|назв|имя|імя").into_iter().filter_map(pair).collect()
}

/// A sale's date under a name that is not known would let the sale run for ever, so its words are looked for too.
fn sale_date(header: &Header, names: &str, edge: &str) -> Column {
    let by_words = header.columns(|name| {
        holds(name, "sale|promo|angebot|rebaj|offert|акці|акци|знижк|скидк|розпрод") && holds(name, edge)
    });
    [header.column(names)].into_iter().chain(by_words).find(|column| column.exists()).unwrap_or_default()
}

/// The exporter puts an apostrophe before what a spreadsheet would run as a formula.
fn unescape(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}

/// WPML and Polylang export a product once for each language. The first stands for all.
struct Translations {
    language: Column,
    group: Column,
    /// Each group's first row: its parent and its id.
    firsts: HashMap<String, (String, String)>,
}

impl Translations {
    fn of(header: &Header) -> Self {
        let ending = |ends: [&str; 2]| {
            header.columns(|name| name.ends_with(ends[0]) || name == ends[1]).pop().unwrap_or_default()
        };
        let (language, group) =
            (ending(["wpmlimportlanguagecode", "language"]), ending(["translationgroup", "groupedetraductions"]));
        Self { language, group, firsts: HashMap::default() }
    }

    fn join(&mut self, mut row: Row, cells: &StringRecord) -> Row {
        let language = Language::of_locale(self.language.of(cells));
        row.texts.iter_mut().for_each(|text| text.language = language);
        // A product and its variations may have one number.
        let group = format!("{}/{}", self.group.of(cells), row.needs_product);
        let Some((parent, id)) = self.firsts.get(&group) else {
            let first = (row.get(Field::GroupId).unwrap_or_default().to_owned(), row.id().to_owned());
            self.firsts.extend((!self.group.of(cells).is_empty()).then_some((group, first)));
            return row;
        };
        let mut translation = Row::amendment(row.line, parent, id);
        translation.texts = row.texts;
        translation
    }
}

fn recognise(header: &Header) -> Recognised {
    let header = with_places_named(header);
    // A plain Polish price list also has "Typ", "Nazwa" and "Cena", but none of these.
    let marks = format!("{PUBLISHED}|{PARENT}|{IN_STOCK}|{CATEGORIES}|regularprice");
    (header.has_all(&[TYPE, NAME, REGULAR_PRICE, &marks]) && (header.has(ID) || header.has(SKU))).then_some(())?;
    let dates = [
        (
            Field::SaleStarts,
            sale_date(&header, SALE_STARTS, "start|begin|début|empieza|inici|inizi|rozpocz|почат|начал|старт"),
        ),
        (
            Field::SaleEnds,
            sale_date(&header, SALE_ENDS, "end|fin|termina|zakończ|заверш|закінч|кінц|кінець|оконч|конец"),
        ),
    ];
    let plain: Vec<_> = PLAIN.iter().map(|(field, names)| (*field, header.column(names))).chain(dates).collect();
    let columns =
        [TYPE, ID, SKU, PARENT, VISIBILITY, PUBLISHED, IN_STOCK, STOCK, BACKORDERS, SOLD_INDIVIDUALLY, CATEGORIES]
            .map(|names| header.column(names));
    let (attributes, mut translations) = (attributes(&header), Translations::of(&header));
    layout(move |line, cells| {
        let [types, id, sku, parent, visibility, published, in_stock, stock, backorders, individually, categories] =
            columns.map(|column| unescape(column.of(cells)));
        // Scripts that edit an export turn its whole numbers into fractions.
        let id = id.strip_suffix(".0").unwrap_or(id);
        let is = |wanted: &str| types.split(',').any(|own| own.trim().eq_ignore_ascii_case(wanted));
        let mut row = Row::offer(line);
        row.set(Field::Id, id);
        row.set(Field::Id, sku);
        row.set(Field::Sku, sku);
        for &(field, column) in &plain {
            // It also writes a description's line breaks as `\n`.
            row.set(field, &unescape(column.of(cells)).replace("\\n", "\n"));
        }
        let attributes = attributes.iter().map(|(name, value)| (name.of(cells), unescape(value.of(cells))));
        attributes.clone().for_each(|(name, value)| attribute::read(&mut row, name, value, ""));
        // A cart cannot take what another site sells, nor a variation for which the shopper has still to choose.
        let leaves_choice =
            is("variation") && attributes.clone().any(|(name, value)| !name.is_empty() && value.is_empty());
        row.id_owner = (!id.is_empty() && !is("external") && !leaves_choice).then_some(IdOwner::WooCommerce);
        if is("variation") {
            row.set(Field::GroupId, parent);
            row.needs_product = true;
            attributes.for_each(|(name, value)| row.add_option(name, &value.replace("\\,", ",")));
            // Where the attributes' headers are not known, the name still ends in their values.
            let title = row.texts.first().map(|text| text.title.clone()).unwrap_or_default();
            if let Some((_, values)) = title.rsplit_once(" - ").filter(|_| row.options.is_empty()) {
                row.add_option("", values);
            }
        } else if id.parse::<u64>().is_ok() {
            row.set(Field::Page, &format!("/?p={id}"));
        }
        if is("variable") || is("grouped") {
            row.role = Role::Product { aliases: vec![format!("id:{id}"), sku.to_owned()] };
            row.clear(Field::Price, None);
        }
        row.set(Field::Digital, if is("virtual") { "yes" } else { "" });
        // Commas inside a name are escaped.
        let categories = categories.replace("\\,", "\u{1}");
        let deepest = categories.rsplit(',').max_by_key(|path| path.matches('>').count());
        for path in deepest.into_iter().chain(categories.split(',')) {
            row.set(Field::Category, &path.replace('\u{1}', ","));
        }
        // 0 is private and -1 a draft; 2, where it appears, awaits review.
        row.set(
            Field::Published,
            if published == "2" || visibility.eq_ignore_ascii_case("hidden") { "0" } else { published },
        );
        row.set(Field::InStock, in_stock);
        row.shares_stock = is_any(&squash(stock), "parent|");
        row.set(Field::Stock, if row.shares_stock { "" } else { stock });
        if is_any(backorders, "1|notify") && yes_or_no(in_stock) != Some(false)
            || in_stock.eq_ignore_ascii_case("backorder")
        {
            row.sell_on_backorder();
        }
        row.set(Field::MaxQuantity, if yes_or_no(individually) == Some(true) { "1" } else { "" });
        vec![if translations.group.exists() { translations.join(row, cells) } else { row }]
    })
}
