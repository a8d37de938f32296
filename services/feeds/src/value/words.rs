//! Yes and no, availability, gender and kind, in the words that feeds use.

use giftgenius_catalog::{Fulfilment, Gender};

use super::names::{is_any, squash};
use super::price;

const YES: &str = "true|yes|y|t|x|on|так|да|истина|істина|bəli|hə|ja|wahr|oui|vrai|si|sí";
const NO: &str = "false|no|n|f|off|ні|нет|ложь|хибність|xeyr|yox|nein|falsch|non|faux";

pub fn yes_or_no(text: &str) -> Option<bool> {
    match (text.trim(), squash(text)) {
        ("+" | "✓" | "✔", _) => Some(true),
        ("-" | "–" | "—", _) => Some(false),
        (_, word) if is_any(&word, YES) => Some(true),
        (_, word) if is_any(&word, NO) => Some(false),
        _ => price::count(text).map(|count| count > 0),
    }
}

pub(crate) fn is_hidden_status(text: &str) -> bool {
    const HIDDEN: &str = "draft|archived|unlisted|unpublished|notpublished|hidden|private|inactive|disabled|staging|deleted|trash|\
        pending|expired|чернетка|прихований|приховано|видалений|архів|черновик|скрыт|удален|архив|qaralama|gizli";
    is_any(&squash(text), HIDDEN)
}

pub(crate) fn is_published(text: &str) -> bool {
    yes_or_no(text) != Some(false) && !is_hidden_status(text)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Availability {
    InStock,
    /// On sale, but shipped late.
    Later,
    SoldOut,
}

pub(crate) fn availability(text: &str) -> Option<Availability> {
    const IN_STOCK: &str = "instock|available|limitedavailability|limitedstock|lowstock|внаявності|єнаскладі|є|євнаявності|\
        unlimited|склад|наскладі|закінчується|готоводовідправки|наскладе|заканчивается|\
        вналичии|есть|естьвналичии|var|mövcuddur|mövcud|stokdavar|anbardavar";
    const LATER: &str = "preorder|backorder|onbackorder|availablefororder|madetoorder|підзамовлення|передзамовлення|подзаказ|предзаказ|sifarişlə";
    const SOLD_OUT: &str = "outofstock|soldout|unavailable|notavailable|notinstock|discontinued|немає|немаєвнаявності|\
        sold|comingsoon|unknown|невнаявності|невналичии|закінчився|відсутній|продано|очікується|отсутствует|ожидается|\
        нетвналичии|yoxdur|bitib|mövcuddeyil|stokdayoxdur";
    match squash(text.rsplit("schema.org/").next().unwrap_or(text)) {
        // Prom.ua's sign for "ready to ship".
        _ if text == "!" => Some(Availability::InStock),
        word if is_any(&word, IN_STOCK) => Some(Availability::InStock),
        word if is_any(&word, LATER) => Some(Availability::Later),
        word if is_any(&word, SOLD_OUT) => Some(Availability::SoldOut),
        _ => yes_or_no(text).map(|yes| if yes { Availability::InStock } else { Availability::SoldOut }),
    }
}

/// `Some(None)` is for both genders, and `None` is unreadable.
pub fn gender(text: &str) -> Option<Option<Gender>> {
    let text = text.to_lowercase();
    let words = || text.split(|sign: char| !sign.is_alphabetic());
    let names = |whole: &str, starts: &[&str]| {
        words().any(|word| is_any(word, whole) || starts.iter().any(|start| word.starts_with(start)))
    };
    let female = names(
        "f|w|her|ж|qız",
        &[
            "female",
            "wom",
            "girl",
            "lad",
            "жін",
            "жен",
            "дівч",
            "девоч",
            "qad",
            "qızl",
            "femme",
            "fille",
            "dam",
            "mädchen",
            "mujer",
            "kobie",
        ],
    );
    let male = names(
        "m|man|men|mens|him|ч|м",
        &[
            "male",
            "boy",
            "чолов",
            "муж",
            "хлоп",
            "мальч",
            "kişi",
            "oğlan",
            "homme",
            "garçon",
            "herren",
            "junge",
            "hombre",
            "męsk",
        ],
    );
    let both = names("u|all|any|both", &["uni", "уніс", "унис", "універс", "универс"]);
    match (female, male, both) {
        (true, false, false) => Some(Some(Gender::Female)),
        (false, true, false) => Some(Some(Gender::Male)),
        (false, false, false) => None,
        _ => Some(None),
    }
}

pub(crate) fn fulfilment(text: &str) -> Option<Fulfilment> {
    match squash(text) {
        word if is_any(&word, "physical|фізичний|физический|fiziki") => Some(Fulfilment::Physical),
        word if is_any(&word, "digital|virtual|downloadable|цифровий|цифровой|rəqəmsal") => {
            Some(Fulfilment::Digital)
        }
        word if is_any(&word, "experience|враження|впечатление|təcrübə") => {
            Some(Fulfilment::Experience)
        }
        _ => None,
    }
}
