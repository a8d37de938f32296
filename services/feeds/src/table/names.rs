//! The native feed's columns, the other names that tables give them, and `--map`.

use std::str::FromStr;
use std::sync::LazyLock;

use foldhash::HashMap;
use giftgenius_catalog::{Currency, Language};

use crate::row::Field;
use crate::value::price::{self, Unit};
use crate::value::{is_any, squash};

/// Each field's native name, then its other names, squashed. Of two columns for a field, the earlier name wins.
const NAMES: [(Field, &str, &str); 39] = [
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
        название|названиетовара|названиепозиции|наименование|наименованиетовара|ad|adi|məhsuladi|məhsulunadi|məhsul|başliq|\
        structuredtitle|structuredtitledigitalsourcetypecontent",
    ),
    (Field::Sku, "sku", "variantsku|vendorcode"),
    (Field::GroupTitle, "group_title", "itemgrouptitle"),
    (
        Field::Description,
        "description",
        "productdescription|longdescription|shortdescription|desc|details|about|опис|опистовару|\
        описание|описаниетовара|təsvir|təsviri|açiqlama|haqqinda|\
        structureddescription|structureddescriptiondigitalsourcetypecontent",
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
        "producttype|productcategory|subcategory|categories|categoryname|maincategory|\
        категорія|назвагрупи|розділ|категория|названиегруппы|раздел|kateqoriya|bölmə|fbproductcategory",
    ),
    (Field::StandardCategory, "google_product_category", "googlecategory"),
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
        availablequantity|stocklevel|currentstock|stockcount|unitsinstock|quantitytosellonfacebook|\
        кількість|залишок|залишки|количество|остатки|остаток|miqdar|say|stok|qaliq",
    ),
    (Field::SoldOut, "sold_out", "issoldout|outofstock|discontinued"),
    (Field::Released, "availability_date", ""),
    (Field::Expires, "expiration_date", ""),
    (Field::LeadDays, "lead_days", "maxhandlingtime|leadtimedays|handlingdays"),
    (Field::MinAge, "min_age", "agemin|minimumage|agefrom|agerestriction|віквід|возрастот|minimumyaş"),
    (Field::MaxAge, "max_age", "agemax|maximumage|ageto|вікдо|возрастдо|maksimumyaş"),
    (Field::Ages, "ages", "agerange|agegroup|age|вік|возраст|yaş"),
    (Field::Gender, "gender", "sex|стать|пол|cins"),
    (Field::Kind, "kind", ""),
    (Field::Digital, "is_digital", ""),
    (Field::Hidden, "hidden", "ishidden|archived|isarchived|disabled|deleted|draft"),
    (Field::Adult, "adult", ""),
    (Field::Boost, "boost", ""),
    (
        Field::Rating,
        "rating",
        "averagerating|avgrating|starrating|stars|reviewrating|productreviewrating|productrating|ratingvalue|рейтинг",
    ),
    (
        Field::RatingCount,
        "rating_count",
        "ratingscount|numberofratings|noofratings|reviewcount|reviewscount|productreviewcount|numberofreviews|numreviews|\
        кількістьвідгуків|количествоотзывов",
    ),
    (
        Field::Published,
        "published",
        "enablesearch|iseligiblesearch|visible|isvisible|productvisible|visibility|active|isactive|enabled|status|\
        опубліковано|опубликован|відображати|отображать|статус",
    ),
];

const SKUS: &str = "sku|itemnumber|itemno|itemcode|productcode|code|article|артикул|кодтовару|код|кодтовара|məhsulkodu|kod|\
    artikul";

/// Columns that tell a product's variants apart.
pub(crate) const OPTIONS: [(&str, &str); 4] = [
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
    // Of two fields with one name the first has it, so that a column of SKUs can be the id.
    NAMES.iter().rev().flat_map(ranked).collect()
});

pub(crate) fn native_name(field: Field) -> &'static str {
    NAMES.iter().find(|(known, ..)| *known == field).map_or("", |(_, name, _)| name)
}

/// `FIELD=COLUMN`: the column that holds a field of the native feed.
#[derive(Clone, Debug)]
pub struct ColumnMap {
    /// `None` for a column that is to be ignored.
    pub(crate) field: Option<Field>,
    pub(crate) language: Option<Language>,
    pub(crate) column: String,
}

impl FromStr for ColumnMap {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, column) = text.split_once('=').ok_or("write FIELD=COLUMN, as in title=Name")?;
        let (field, language) = match (&*squash(name), meaning(name)) {
            ("ignore", _) => (None, None),
            ("sku", _) => (Some(Field::Sku), None),
            (_, Some(Meaning { field, language, .. })) => (Some(field), language),
            (_, None) => {
                let fields: Vec<&str> = NAMES.iter().map(|(_, name, _)| *name).collect();
                return Err(format!("{name:?} is not a field; use one of {}, or ignore", fields.join(", ")));
            }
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
    pub(crate) field: Field,
    pub(crate) language: Option<Language>,
    pub(crate) currency: Option<Currency>,
    pub(crate) rank: usize,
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
                    "укр" => Language::UK,
                    "рус" | "рос" => Language::RU,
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

/// Whether a column holds a warehouse's code, which may serve as an id but which no cart knows.
pub(crate) fn is_sku(name: &str) -> bool {
    let name = squash(name);
    name.contains("sku") || is_any(&name, SKUS) || is_any(&name, "asin|ean|upc|gtin|barcode|isbn|mpn")
}
