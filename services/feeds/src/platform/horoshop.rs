//! Horoshop's export. Its headers are the shop's own names for its fields, so they mix Ukrainian and Russian.

use giftgenius_catalog::Language;

use super::attribute;
use crate::row::{Field, Row};
use crate::table::header::{Column, Header, Platform, Recognised, first_given, layout};
use crate::value::words::{Availability, availability};

pub(super) const PLATFORM: Platform = Platform::new("Horoshop table", recognise);

const PARENT: &str = "родительскийартикул|батьківськийартикул";
const SHOWN: &str = "отображать|відображати";
const SECTION: &str = "раздел|розділ";

fn recognise(header: &Header) -> Recognised {
    let bare = header.without_hints();
    let signs = [PARENT, SHOWN, SECTION, "галерея", "алиас|аліас", "названиемодификации|назвамодифікації"];
    let is_own = signs.iter().filter(|names| bare.has(names)).count() > 1 && bare.has(&format!("{PARENT}|{SHOWN}"));
    (is_own && bare.has_all(&["артикул", "название|назва"]) && header.has("цена|ціна")).then_some(())?;
    let [id, parent, shown] = ["артикул", PARENT, SHOWN].map(|names| header.column(names));
    let modification = bare.column("назвамодифікації|названиемодификации");
    let sections = [SECTION, "дополнительныеразделы|додатковірозділи"].map(|names| header.column(names));
    let mut fields = header.fields(&[
        (Field::Brand, "бренд"),
        (Field::Url, "ссылка|посилання"),
        (Field::Image, "фото"),
        (Field::Image, "галерея"),
        (Field::Price, "цена|ціна"),
        (Field::ListPrice, "стараяцена|стараціна"),
        (Field::Currency, "валюта"),
        (Field::InStock, "наличие|наявність"),
        (Field::Stock, "количество|кількість"),
        (Field::Adult, "толькодлявзрослых|тількидлядорослих"),
        (Field::Digital, "электронныйтовар|електроннийтовар"),
    ]);
    for (language, code) in
        [(None, ""), (Some(Language::UK), "ua"), (Some(Language::RU), "ru"), (Some(Language::EN), "en")]
    {
        let names = [
            (Field::Title, "название#|назва#"),
            (Field::Description, "описаниетовара#|опистовару#|описание#|опис#"),
            (Field::Description, "короткоеописание#|короткийопис#"),
        ];
        for (field, names) in names {
            fields = fields.with(header, language, &[(field, &names.replace('#', code))]);
        }
    }
    let named = |column: Column| Some((header.written[column.0?].clone(), column));
    let options: Vec<_> =
        ["цвет|колір", "размер|розмір"].into_iter().filter_map(|names| named(bare.column(names))).collect();
    let attributes: Vec<_> =
        ["возраст|вік", "пол|стать"].into_iter().filter_map(|names| named(bare.column(names))).collect();
    layout(move |line, cells| {
        let mut row = fields.fill(Row::variant(line, parent.of(cells), id.of(cells)), cells);
        if shown.exists() {
            row.set(Field::Published, first_given(&[shown.of(cells), "no"]));
        }
        // A shop that keeps no count has 0 beside everything.
        if row.get(Field::InStock).and_then(availability) == Some(Availability::InStock) && !row.has_some_stock() {
            row.clear(Field::Stock, None);
        }
        sections
            .iter()
            .flat_map(|list| list.of(cells).split(';'))
            .for_each(|path| row.set(Field::Category, &path.replace('/', ">")));
        attributes.iter().for_each(|(name, value)| attribute::read(&mut row, name, value.of(cells), ""));
        options.iter().for_each(|(name, value)| row.add_option(name, value.of(cells)));
        if row.options.is_empty() {
            row.add_option("", modification.of(cells));
        }
        row.has_spare_options = true;
        vec![row]
    })
}
