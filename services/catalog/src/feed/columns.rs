//! The native feed's columns, the other names that tables give them, and `--map`.

use std::str::FromStr;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::row::{Field, Row};
use super::table::Layout;
use crate::error::Fault;
use crate::value::price::{self, Unit};
use crate::value::{clip, is_any, squash};
use crate::{Currency, Language};

/// Each field's native name, then its other names, squashed. Of two columns for a field, the earlier name wins.
const NAMES: [(Field, &str, &str); 29] = [
    (
        Field::Id,
        "id",
        "itemid|productid|variantid|offerid|uniqid|handleid|sku|itemnumber|itemno|itemcode|productcode|code|article|asin|\
        унікальнийідентифікатор|ідентифікатортовару|ідентифікатор|артикул|кодтовару|код|уникальныйидентификатор|\
        идентификатортовара|идентификатор|кодтовара|məhsulkodu|kod|artikul",
    ),
    (
        Field::GroupId,
        "group_id",
        "itemgroupid|parentid|parentsku|idгрупирізновидів|idгруппыразновидностей|\
        батьківськийартикул|родительскийартикул|qrupid",
    ),
    (
        Field::Title,
        "title",
        "productname|producttitle|name|itemname|product|item|назва|назватовару|назвапозиції|найменування|товар|\
        название|названиетовара|названиепозиции|наименование|наименованиетовара|ad|adi|məhsuladi|məhsulunadi|məhsul|başliq",
    ),
    (
        Field::Description,
        "description",
        "productdescription|longdescription|shortdescription|desc|details|about|опис|опистовару|\
        описание|описаниетовара|təsvir|təsviri|açiqlama|haqqinda",
    ),
    (
        Field::Price,
        "price",
        "sellingprice|currentprice|ourprice|regularprice|retailprice|unitprice|actualprice|priceinclvat|priceincvat|\
        pricetaxincl|pricetaxincluded|цінапродажу|ціназпдв|ціна|\
        роздрібнаціна|вартість|ценапродажи|ценасндс|цена|розничнаяцена|стоимость|satişqiyməti|qiymət|qiyməti|qiymet",
    ),
    (
        Field::ListPrice,
        "list_price",
        "compareatprice|oldprice|priceold|originalprice|wasprice|msrp|mrp|rrp|стараціна|стараяцена|köhnəqiymət",
    ),
    (
        Field::SalePrice,
        "sale_price",
        "discountprice|discountedprice|specialprice|promoprice|акційнаціна|ціназізнижкою|\
        акционнаяцена|ценасоскидкой|endirimliqiymət",
    ),
    (Field::OnSale, "on_sale", ""),
    (
        Field::SaleStarts,
        "sale_starts",
        "salestart|salestartdate|salefrom|salepricestartdate|specialpricefromdate|specialfromdate|dateonsalefrom|\
        початокакції|началоакции",
    ),
    (
        Field::SaleEnds,
        "sale_ends",
        "saleend|saleenddate|saleuntil|salepriceenddate|specialpricetodate|specialtodate|dateonsaleto|\
        кінецьакції|конецакции",
    ),
    (Field::SalePeriod, "sale_period", "salepriceeffectivedate"),
    (Field::Currency, "currency", "currencycode|currencyid|валюта|valyuta"),
    (
        Field::Category,
        "category",
        "producttype|productcategory|subcategory|categories|categoryname|maincategory|googleproductcategory|\
        категорія|назвагрупи|розділ|категория|названиегруппы|раздел|kateqoriya|bölmə",
    ),
    (Field::Brand, "brand", "vendor|manufacturer|бренд|виробник|производитель|brend|marka|istehsalçi"),
    (Field::Url, "url", "link|producturl|productlink|permalink|посилання|продуктнасайті|ссылка|keçid"),
    (
        Field::Image,
        "image",
        "imagelink|imageurl|imagesrc|images|imageurls|additionalimagelink|additionalimageurls|img|photo|picture|\
        productimageurl|hostedimageurls|зображення|посиланнязображення|фото|изображение|ссылкаизображения|картинка|şəkil|foto",
    ),
    (
        Field::Tags,
        "tags",
        "tag|keywords|producttags|теги|мітки|пошуковізапити|метки|ключевыеслова|teqlər|etiketlər|açarsözlər",
    ),
    (Field::Options, "options", "variantdict|опції|опции|seçimlər"),
    (
        Field::InStock,
        "in_stock",
        "availability|available|isinstock|isavailable|stockstatus|наявність|внаявності|наличие|вналичии|\
        mövcudluq|mövcuddur|stokda",
    ),
    (
        Field::Stock,
        "stock",
        "quantity|qty|stockquantity|quantityinstock|inventory|inventoryquantity|stockqty|quantityavailable|onhand|\
        кількість|залишок|залишки|количество|остатки|остаток|miqdar|say|stok|qaliq",
    ),
    (Field::LeadDays, "lead_days", "maxhandlingtime|leadtimedays|handlingdays"),
    (Field::MinAge, "min_age", "agemin|minimumage|agefrom|agerestriction|віквід|возрастот|minimumyaş"),
    (Field::MaxAge, "max_age", "agemax|maximumage|ageto|вікдо|возрастдо|maksimumyaş"),
    (Field::Ages, "ages", "agerange|agegroup|age|вік|возраст|yaş"),
    (Field::Gender, "gender", "sex|стать|пол|cins"),
    (Field::Kind, "kind", ""),
    (Field::Adult, "adult", ""),
    (Field::Boost, "boost", ""),
    (
        Field::Published,
        "published",
        "iseligiblesearch|enablesearch|visible|isvisible|productvisible|visibility|active|isactive|enabled|status|\
        опубліковано|опубликован|відображати|отображать|статус",
    ),
];

/// Columns that tell a product's variants apart.
const OPTIONS: [(&str, &str); 4] = [
    ("Colour", "color|colour|колір|цвет|rəng"),
    ("Size", "size|розмір|размер|ölçü"),
    ("Material", "material"),
    ("Pattern", "pattern"),
];

static BY_NAME: LazyLock<HashMap<String, (Field, usize)>> = LazyLock::new(|| {
    let ranked = |&(field, native, others): &(Field, &'static str, &'static str)| {
        let names = std::iter::once(native).chain(others.split('|')).filter(|name| !name.is_empty());
        names.enumerate().map(move |(rank, name)| (squash(name), (field, rank)))
    };
    NAMES.iter().flat_map(ranked).collect()
});

fn native_name(field: Field) -> &'static str {
    NAMES.iter().find(|(known, ..)| *known == field).map_or("", |(_, name, _)| name)
}

/// `FIELD=COLUMN`: the column that holds a field of the native feed.
#[derive(Clone, Debug)]
pub struct ColumnMap {
    field: Field,
    language: Option<Language>,
    column: String,
}

impl FromStr for ColumnMap {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, column) = text.split_once('=').ok_or("write FIELD=COLUMN, as in title=Name")?;
        let Some(Meaning { field, language, .. }) = meaning(name) else {
            let fields: Vec<&str> = NAMES.iter().map(|(_, name, _)| *name).collect();
            return Err(format!("{name:?} is not a field; use one of {}", fields.join(", ")));
        };
        Ok(Self { field, language, column: column.trim().to_owned() })
    }
}

impl ColumnMap {
    pub(crate) fn names(&self, column: &str) -> bool {
        self.column == column.trim() || (squash(&self.column) == squash(column) && !squash(column).is_empty())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Meaning {
    field: Field,
    language: Option<Language>,
    currency: Option<Currency>,
    rank: usize,
}

/// What a column's name says it holds: `Price`, but also `Ціна, грн`, `title_uk` and `IMAGE2`.
pub(crate) fn meaning(name: &str) -> Option<Meaning> {
    let name = name.trim().trim_start_matches("g:");
    let plain = |name: &str| {
        BY_NAME.get(&squash(name)).map(|&(field, rank)| Meaning { field, language: None, currency: None, rank })
    };
    let qualified = || {
        let (base, suffix) = name.trim_end_matches([')', ']', '.']).rsplit_once([' ', '_', '-', ',', '(', '['])?;
        let base = plain(base)?;
        match (base.field, price::unit(suffix)) {
            (Field::Title | Field::Description, _) => {
                let suffix = match &*suffix.to_lowercase() {
                    "укр" => Language::Uk,
                    "рус" | "рос" => Language::Ru,
                    code => Language::of_locale(code)?,
                };
                Some(Meaning { language: Some(suffix), ..base })
            }
            (Field::Price | Field::ListPrice | Field::SalePrice, Some(Unit::Known(currency))) => {
                Some(Meaning { currency: Some(currency), ..base })
            }
            (Field::Price | Field::ListPrice | Field::SalePrice, Some(Unit::Shared(_))) => Some(base),
            _ => None,
        }
    };
    let numbered =
        || plain(name.trim_end_matches(|sign: char| !sign.is_alphabetic())).filter(|base| repeats(base.field));
    let qualified = qualified().filter(|meaning| meaning.currency.is_some() || meaning.language.is_some());
    let found = qualified.or_else(|| plain(name)).or_else(numbered)?;
    // `Item #` and `Stock №` number the products, and are no title or count.
    let numbers = name.ends_with(['#', '№']) && matches!(found.field, Field::Title | Field::Stock);
    Some(if numbers { Meaning { field: Field::Id, rank: usize::MAX, ..found } } else { found })
}

fn repeats(field: Field) -> bool {
    matches!(field, Field::Image | Field::Tags)
}

/// Whether a value is what people, databases and scripts write for "nothing".
pub(crate) fn is_nothing(field: Field, value: &str) -> bool {
    let null = || is_any(value, "NULL|null|\\N|N/A|n/a|NaN|nan|#N/A|None");
    let dash = || matches!(value, "-" | "–" | "—");
    match field {
        Field::Id | Field::Title => false,
        // Here a dash says no.
        Field::InStock | Field::Stock | Field::Published | Field::OnSale => null(),
        // Taken for a group, it would make one product of all that have none.
        Field::GroupId if matches!(value, "0" | "0.0") => true,
        Field::SaleStarts | Field::SaleEnds if value.starts_with("0000-00-00") => true,
        _ => null() || dash(),
    }
}

fn listed<'a>(names: impl Iterator<Item = &'a String>) -> String {
    names.take(60).map(|name| clip(name, 40)).collect::<Vec<_>>().join(", ")
}

/// Where each field is in a plain table, or among the keys of a JSON object or the children of an XML item.
pub(crate) struct Columns {
    fields: Vec<(usize, Meaning)>,
    options: Vec<(usize, &'static str)>,
}

impl Columns {
    pub(crate) fn find<'a>(names: impl Iterator<Item = &'a str>, maps: &[ColumnMap]) -> Self {
        let (mut fields, mut options) = (Vec::new(), Vec::new());
        let mut unknown_price = false;
        for (column, name) in names.enumerate() {
            let own = meaning(name);
            let before = fields.len();
            fields.extend(maps.iter().filter(|map| map.names(name)).map(|map| {
                let currency = own.and_then(|own| own.currency);
                (column, Meaning { field: map.field, language: map.language, currency, rank: 0 })
            }));
            let remapped =
                |own: &Meaning| maps.iter().any(|map| map.field == own.field && map.language == own.language);
            // A title may serve as the id too, but a price that is mapped elsewhere is no longer the price.
            let free = fields[before..].iter().all(|(_, mapped)| mapped.field == Field::Id);
            fields.extend(own.filter(|own| free && !remapped(own)).map(|own| (column, own)));
            if own.is_none() && free {
                let name = squash(name.trim_start_matches("g:"));
                unknown_price |= ["price", "ціна", "цена", "qiymət"].into_iter().any(|word| name.starts_with(word));
                options
                    .extend(OPTIONS.iter().find(|(_, names)| is_any(&name, names)).map(|(label, _)| (column, *label)));
            }
        }
        fields.sort_by_key(|(_, meaning)| meaning.rank);
        let mut columns = Self { fields, options };
        // With no other price, a list price is the regular one, and failing that so is a sale price.
        for stand_in in [Field::ListPrice, Field::SalePrice] {
            if !columns.has(Field::Price) && !unknown_price {
                columns
                    .fields
                    .iter_mut()
                    .filter(|(_, it)| it.field == stand_in)
                    .for_each(|(_, it)| it.field = Field::Price);
            }
        }
        columns
    }

    fn has(&self, field: Field) -> bool {
        self.fields.iter().any(|(_, meaning)| meaning.field == field)
    }

    /// Refuses columns that lack a required one.
    pub(crate) fn check(&self, names: &[String]) -> Result<(), Fault> {
        let missing: Vec<&str> = [Field::Id, Field::Title, Field::Price]
            .into_iter()
            .filter(|field| !self.has(*field))
            .map(native_name)
            .collect();
        if missing.is_empty() {
            return Ok(());
        }
        let flags: Vec<String> = missing.iter().map(|name| format!("--map {name}=COLUMN")).collect();
        let (missing, flags, found) = (missing.join(", "), flags.join(" "), listed(names.iter()));
        Err(Fault::new(format!("no column for {missing}. The columns are: {found}. Add {flags}")))
    }

    /// A warning that names the columns with no meaning, since one of them may hold the stock or a discount.
    pub(crate) fn unread(&self, names: &[String]) -> Option<String> {
        let is_read = |column: usize| {
            self.fields.iter().any(|(own, _)| *own == column) || self.options.iter().any(|(own, _)| *own == column)
        };
        let unread = names.iter().enumerate().filter(|(column, name)| !name.is_empty() && !is_read(*column));
        let unread = listed(unread.map(|(_, name)| name));
        if unread.is_empty() {
            return None;
        }
        Some(format!("these columns were not read: {unread}; to use one, add --map FIELD=COLUMN"))
    }

    /// Reads a table's header, and refuses one that lacks a required column or leaves one in doubt.
    pub(crate) fn of_header(names: &[String], maps: &[ColumnMap]) -> Result<Self, Fault> {
        if let [only] = names {
            return Err(Fault::new(format!(
                "this is not a table, and may be a server's error message: it reads {:?}. Separate columns by commas, \
                 semicolons or tabs",
                clip(only, 80)
            )));
        }
        if let Some(map) = maps.iter().find(|map| !names.iter().any(|name| map.names(name))) {
            return Err(Fault::new(format!(
                "--map names the column {:?}, but the columns are: {}",
                map.column,
                listed(names.iter())
            )));
        }
        let mut columns = Self::find(names.iter().map(String::as_str), maps);
        columns.check(names)?;
        // A blank id or price must not be filled from a lesser column, which would mix two meanings.
        for field in [Field::Id, Field::GroupId, Field::Price, Field::SalePrice, Field::Stock, Field::InStock] {
            let mut candidates = columns.fields.iter().filter(|(_, meaning)| meaning.field == field);
            let Some(&(best, Meaning { rank, .. })) = candidates.next() else { continue };
            if let Some((other, _)) = candidates.find(|(_, meaning)| meaning.rank == rank) {
                let (field, best, other) = (native_name(field), &names[best], &names[*other]);
                return Err(Fault::new(format!(
                    "both {best:?} and {other:?} could be the {field}; rename one, or choose with --map {field}=COLUMN"
                )));
            }
            columns.fields.retain(|(column, meaning)| meaning.field != field || *column == best);
        }
        Ok(columns)
    }

    pub(crate) fn row<'a>(&self, line: u64, cell: impl Fn(usize) -> &'a str) -> Row {
        let mut row = Row::offer(line);
        for &(column, Meaning { field, language, currency, .. }) in &self.fields {
            let value = cell(column).trim();
            // Exports write `="007"` to keep a spreadsheet from dropping the zeros.
            let value = value.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(value);
            match (field, currency) {
                _ if is_nothing(field, value) => {}
                (Field::Category, _) if value.bytes().all(|byte| byte.is_ascii_digit()) => {}
                (Field::SalePeriod, _) => super::google::set_sale_period(&mut row, value),
                (_, Some(currency)) if value.ends_with(|sign: char| sign.is_ascii_digit()) => {
                    row.set(field, &format!("{value} {currency}"));
                }
                _ => row.set_in(field, language, value),
            }
        }
        if row.get(Field::GroupId).is_some() {
            self.options.iter().for_each(|&(column, name)| row.add_option(name, cell(column)));
        }
        row
    }
}

impl Layout for Columns {
    fn format(&self) -> &'static str {
        "table"
    }

    fn rows(&mut self, line: u64, cells: &csv::StringRecord) -> Vec<Row> {
        vec![self.row(line, |column| cells.get(column).unwrap_or_default())]
    }
}
