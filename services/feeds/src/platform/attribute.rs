//! Finds whom a product is for among its free attributes. Those that cannot be read are passed over.

use crate::row::{Field, Row};
use crate::value::{age, is_any, squash, words};

const GENDER: &str =
    "gender|sex|стать|статьдитини|пол|полребенка|полребёнка|длякого|cins|sexe|geschlecht|género|sexo|płeć";
const AGE: &str = "age|ages|agegroup|agerange|recommendedage|вік|дитячийвік|вікдитини|віковагрупа|віковакатегорія|\
    рекомендованийвік|возраст|детскийвозраст|возрастребенка|возрастнаягруппа|yaş|âge|alter|altersempfehlung|edad|wiek";
const MIN_AGE: &str = "minage|minimumage|мінімальнийвік|віквід|минимальныйвозраст|возрастот";
const MAX_AGE: &str = "maxage|maximumage|максимальнийвік|вікдо|максимальныйвозраст|возрастдо";

pub(super) fn read(row: &mut Row, name: &str, value: &str, unit: &str) {
    let (key, with_unit) = (squash(name), || format!("{value} {unit}"));
    if is_any(&key, GENDER) && words::gender(value).is_some() {
        row.set(Field::Gender, value);
    } else if is_any(&key, AGE) && age::range(value).is_some() {
        let value = if value.contains(|sign: char| sign.is_ascii_digit()) { with_unit() } else { value.to_owned() };
        // Marketplaces' lists of children's ages stop at 18, so one that reaches it has no real end.
        let open_ended = age::range(&value).is_some_and(|range| range.max_months / 12 == 18);
        row.set(Field::Ages, &format!("{value}{}", if open_ended { "+" } else { "" }));
    } else if is_any(&key, MIN_AGE) && age::years(value).is_some() {
        row.set(Field::MinAge, &with_unit());
    } else if is_any(&key, MAX_AGE) && age::years(value).is_some_and(|age| age.min_months > 0) {
        row.set(Field::MaxAge, &with_unit());
    }
}
