//! Prom.ua's table of products, with Ukrainian or Russian headers.

use giftgenius_catalog::Language;

use super::attribute;
use crate::row::{Field, Row};
use crate::table::header::{Column, Header, Platform, Recognised, first_given, layout};
use crate::value::price::count;

pub(super) const PLATFORM: Platform = Platform::new("Prom.ua table", recognise);

const TITLE: &str = "назвапозиції|названиепозиции";
const TITLE_UK: &str = "назвапозиціїукр|названиепозицииукр";

fn recognise(header: &Header) -> Recognised {
    header.has_all(&[&format!("{TITLE}|{TITLE_UK}"), "ціна|цена"]).then_some(())?;
    let ids = [
        "унікальнийідентифікатор|уникальныйидентификатор",
        "ідентифікатортовару|идентификатортовара",
        "кодтовару|кодтовара",
    ]
    .map(|names| header.column(names));
    let [availability, group] = ["наявність|наличие", "назвагрупи|названиегруппы"].map(|names| header.column(names));
    let fields = header.fields(&[
        (Field::GroupId, "idгрупирізновидів|idгруппыразновидностей"),
        (Field::Sku, "кодтовару|кодтовара"),
        (Field::Title, TITLE),
        (Field::Description, "опис|описание"),
        (Field::Tags, "пошуковізапити|поисковыезапросы|ключевыеслова|ключовіслова"),
        (Field::Tags, "пошуковізапитиукр|поисковыезапросыукр"),
        (Field::Brand, "виробник|производитель"),
        (Field::Url, "продуктнасайті|продуктнасайте|ссылканатоварнасайте"),
        (Field::Image, "посиланнязображення|ссылкаизображения"),
        (Field::Price, "ціна|цена"),
        (Field::Currency, "валюта"),
        (Field::Discount, "знижка|скидка"),
        // Prom's own header begins with a Latin C.
        (Field::SaleStarts, "терміндіїзнижкивід|cрокдействияскидкиот|срокдействияскидкиот"),
        (Field::SaleEnds, "терміндіїзнижкидо|cрокдействияскидкидо|срокдействияскидкидо"),
        (Field::Stock, "кількість|количество"),
    ]);
    let fields = fields.with(
        header,
        Some(Language::UK),
        &[(Field::Title, TITLE_UK), (Field::Description, "описукр|описаниеукр")],
    );
    // Each has three columns, under the same headers as all the others.
    let starting =
        |starts: [&'static str; 2]| header.columns(move |name| starts.iter().any(|start| name.starts_with(start)));
    let units = starting(["одиницявимірухарактеристики", "измерениехарактеристики"])
        .into_iter()
        .chain(std::iter::repeat(Column(None)));
    let values = starting(["значенняхарактеристики", "значениехарактеристики"]).into_iter().zip(units);
    let characteristics: Vec<_> =
        starting(["назвахарактеристики", "названиехарактеристики"]).into_iter().zip(values).collect();
    layout(move |line, cells| {
        let mut row = fields.fill(Row::offer(line), cells);
        row.set(Field::Id, first_given(&ids.map(|id| id.of(cells))));
        if !matches!(group.of(cells), "Корневая группа" | "Коренева група") {
            row.set(Field::Category, group.of(cells));
        }
        match availability.of(cells).trim_start_matches('\'') {
            _ if !availability.exists() => {}
            // `&` is expected, and `@` a service.
            "" | "&" => row.set(Field::InStock, "no"),
            "@" => row.set(Field::Kind, "experience"),
            days if count(days) > Some(0) => {
                row.set(Field::InStock, "made to order");
                row.set(Field::LeadDays, days);
            }
            sign => row.set(Field::InStock, sign),
        }
        row.has_spare_options = row.get(Field::GroupId).is_some();
        for (name, (value, unit)) in characteristics.iter().filter(|(_, (value, _))| !value.of(cells).is_empty()) {
            attribute::read(&mut row, name.of(cells), value.of(cells), unit.of(cells));
            if row.has_spare_options {
                row.add_option(name.of(cells), &format!("{} {}", value.of(cells), unit.of(cells)));
            }
        }
        vec![row]
    })
}
