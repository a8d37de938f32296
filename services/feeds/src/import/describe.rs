//! Reads what a product's rows say about the product itself: its words, its labels and whom it is for.

use giftgenius_catalog::{AgeRange, Fulfilment, Gender, Gift, GiftId, Language, Rating, Text, clip};
use google_taxonomy::ProductCategory;

use super::spool::Spooled;
use super::variant::{Flaw, unreadable};
use crate::report::Cause;
use crate::row::{Field, Row, UNSHIPPED};
use crate::value::shortcodes::without_shortcodes;
use crate::value::{age, html, is_any, price, squash, words};

const NO_BRAND: &str = "безбренду|безбренда|nobrand|noname|unbranded|generic|brendsiz|other|unknown|інше|другое";
const NO_CATEGORY: &str = "uncategorized|uncategorised|безкатегорії|безкатегории|безрубрики";
/// With one of these in its title, category or tags, a product that needs no shipping is believed to be digital.
const DIGITAL_WORDS: &str = "digital|download|downloadable|ebook|egift|pdf|printable|online|virtual|card|voucher|certificate|subscription|\
    membership|course|class|workshop|ticket|licence|license|software|audiobook|цифровий|онлайн|сертифікат|сертификат|курс|onlayn|sertifikat";

pub(crate) type Note<'a> = &'a mut dyn FnMut(&Row, Flaw);

pub(crate) struct Description<'a> {
    id: &'a str,
    heads: &'a [Spooled],
    offers: &'a [Spooled],
}

fn line(text: &str, max_chars: usize) -> String {
    clip(&html::plain(text, ' '), max_chars).to_owned()
}

/// The path that a number stands for in Google's product taxonomy, written alone or as "NUMBER - PATH".
fn google_path(text: &str) -> Option<&'static str> {
    Some(ProductCategory::from_id(text.split(" - ").next()?.trim().parse().ok()?).ok()?.name())
}

/// Shopify's list begins its paths as Google's does.
fn is_standard(steps: &[&str]) -> bool {
    steps.first().is_some_and(|first| ProductCategory::from_name(first).is_ok())
}

pub(crate) fn add_new(list: &mut Vec<String>, item: String, limit: usize) {
    if list.len() < limit && !item.is_empty() && !list.contains(&item) {
        list.push(item);
    }
}

impl<'a> Description<'a> {
    pub(crate) fn new(id: &'a str, heads: &'a [Spooled], offers: &'a [Spooled]) -> Self {
        Self { id, heads, offers }
    }

    fn rows(&self) -> impl Iterator<Item = &'a Row> + use<'a> {
        self.heads.iter().chain(self.offers).map(|spooled| &spooled.row)
    }

    fn values(&self, field: Field) -> impl Iterator<Item = (&'a Row, &'a str)> + use<'a> {
        self.rows().flat_map(move |row| row.all(field).map(move |text| (row, text)))
    }

    /// The gift, still without its links and variants.
    pub(crate) fn read(&self, note: Note) -> Result<Gift, Flaw> {
        let mut gift =
            Gift { id: GiftId(self.id.to_owned()), texts: self.texts()?, ages: self.ages(note)?, ..Gift::default() };
        self.label(&mut gift);
        gift.gender = self.gender(note);
        gift.fulfilment = self.fulfilment(&gift, note);
        gift.adult = self.values(Field::Adult).any(|(_, text)| text == "18+" || words::yes_or_no(text) == Some(true));
        gift.boost = self.values(Field::Boost).next().and_then(|(row, text)| {
            let boost = price::fraction(text).filter(|boost| *boost > 0.0);
            if boost.is_none() {
                note(row, (Cause::IgnoredValue, unreadable("the boost", text, "write a number from 0.5 to 2")));
            }
            boost.map(|boost| boost as f32)
        });
        gift.rating = self.rating(note);
        Ok(gift)
    }

    /// Exports write 0 for none. With no count it stands for one review.
    fn rating(&self, note: Note) -> Option<Rating> {
        let (row, text) = self.values(Field::Rating).next()?;
        let stars = price::fraction(text.split([' ', '/']).next()?).filter(|stars| (0.0..=5.0).contains(stars));
        if stars.is_none() {
            note(row, (Cause::IgnoredValue, unreadable("the rating", text, "write a number from 1 to 5")));
        }
        let count = row.get(Field::RatingCount).and_then(price::count).unwrap_or(1).clamp(0, u32::MAX.into()) as u32;
        stars.filter(|stars| *stars >= 1.0 && count > 0).map(|stars| Rating { stars: stars as f32, count })
    }

    /// What titles such as `Tee - Red / S` share, so that the product is not named after its first variant.
    fn shared_title(&self, titles: &[&'a str]) -> Option<&'a str> {
        let first: &'a str = titles.first().copied()?;
        let (stem, tail) = [" - ", " – ", " — ", " (", ", "].into_iter().find_map(|gap| first.rsplit_once(gap))?;
        let names_option = self.offers.first()?.row.options.iter().any(|(_, value)| tail.contains(value.as_str()));
        let varies = titles.iter().any(|title| *title != first) && titles.iter().all(|title| title.starts_with(stem));
        (self.heads.is_empty() && names_option && varies).then_some(stem)
    }

    /// Those of its rows' texts. The first is shown to shoppers whose own is missing, so it is one that they are answered in.
    fn languages(&self) -> Vec<Option<Language>> {
        let mut languages: Vec<_> = self.rows().flat_map(|row| &row.texts).map(|text| text.language).collect();
        languages.push(None);
        languages.sort_by_key(|language| {
            language.map(|own| (!own.is_spoken(), own != Language::EN, own != Language::UK, own))
        });
        languages.dedup();
        languages
    }

    fn texts(&self) -> Result<Vec<Text>, Flaw> {
        let mut texts: Vec<Text> = Vec::new();
        for language in self.languages() {
            let written = || self.rows().flat_map(|row| &row.texts).filter(move |text| text.language == language);
            let titles: Vec<&str> =
                written().map(|text| text.title.as_str()).filter(|title| !title.is_empty()).collect();
            let of_group = self.values(Field::GroupTitle).map(|(_, title)| title).filter(|_| language.is_none());
            let title = of_group.chain(self.shared_title(&titles)).chain(titles.iter().copied());
            let title = title.map(|title| line(title, Gift::MAX_TITLE_CHARS)).find(|title| !title.is_empty());
            let description = written()
                .map(|text| html::plain(&without_shortcodes(&text.description), '\n'))
                .find(|text| !text.is_empty());
            if title.is_some() || description.is_some() {
                let description = clip(&description.unwrap_or_default(), Gift::MAX_DESCRIPTION_CHARS).to_owned();
                texts.push(Text { language, title: title.unwrap_or_default(), description });
            }
        }
        let titled = texts.iter().any(|text| !text.title.is_empty());
        titled.then_some(texts).ok_or_else(|| (Cause::MissingTitle, "there is no title".into()))
    }

    /// The first category is the product's; further ones become tags, and a standard one is kept whole.
    fn label(&self, gift: &mut Gift) {
        let named =
            |text: &&str| !text.bytes().all(|byte| byte.is_ascii_digit()) && !is_any(&squash(text), NO_CATEGORY);
        let standard = self.values(Field::StandardCategory).map(|(_, text)| google_path(text).unwrap_or(text));
        for text in self.values(Field::Category).map(|(_, text)| text).chain(standard).filter(named) {
            let path = line(text, 500);
            let steps: Vec<&str> = path.split(['>', '|']).map(str::trim).filter(|step| !step.is_empty()).collect();
            match &gift.category {
                None => gift.category = Some(steps.join(" > ")).filter(|path| !path.is_empty()),
                Some(first) => {
                    let whole = Some(steps.join(" > ")).filter(|path| is_standard(&steps) && path != first);
                    gift.standard_category = gift.standard_category.take().or(whole);
                    let leaf = steps.last().filter(|leaf| !first.contains(**leaf));
                    add_new(&mut gift.tags, leaf.map(|leaf| (*leaf).to_owned()).unwrap_or_default(), Gift::MAX_TAGS);
                }
            }
        }
        for (_, list) in self.values(Field::Tags) {
            // Cleaned first, since `&amp;` ends in a separator.
            for tag in html::plain(list, '\n').split([',', ';', '|', '\n']) {
                add_new(&mut gift.tags, clip(tag.trim(), 200).to_owned(), Gift::MAX_TAGS);
            }
        }
        let brand = self.values(Field::Brand).next().map(|(_, text)| line(text, 200));
        gift.brand = brand.filter(|brand| !brand.is_empty() && !is_any(&squash(brand), NO_BRAND));
    }

    /// The widest range that any row states, since a product suits whom any of its variants suits.
    fn ages(&self, note: Note) -> Result<Option<AgeRange>, Flaw> {
        let mut widest: Option<AgeRange> = None;
        for row in self.rows() {
            let read = |field, what, parse: fn(&str) -> Option<AgeRange>| {
                let bad = |text| (Cause::BadValue, unreadable(what, text, "write years, as in 3, 0.5 or 3-6"));
                row.get(field).map(|text| parse(text).ok_or_else(|| bad(text))).transpose()
            };
            let mut groups = Vec::new();
            for text in row.all(Field::Ages) {
                match age::range(text) {
                    Some(group) => groups.push(group),
                    None => {
                        note(row, (Cause::IgnoredValue, unreadable("the age", text, "write years, as in 3+ or 3-6")))
                    }
                }
            }
            let group = age::widest(&groups).filter(|group| *group != AgeRange::ANY);
            let min = read(Field::MinAge, "min_age", |text| age::years(text).or_else(|| age::range(text)))?.or(group);
            let max =
                read(Field::MaxAge, "max_age", |text| age::years(text).or_else(|| age::range(&format!("0-{text}"))))?
                    .or(group);
            if min.is_none() && max.is_none() {
                continue;
            }
            let (min_months, max_months) =
                (min.unwrap_or(AgeRange::ANY).min_months, max.unwrap_or(AgeRange::ANY).max_months);
            if min_months > max_months {
                return Err((Cause::BadValue, "min_age is above max_age; swap them".into()));
            }
            let so_far = widest.get_or_insert(AgeRange { min_months, max_months });
            *so_far = AgeRange {
                min_months: so_far.min_months.min(min_months),
                max_months: so_far.max_months.max(max_months),
            };
        }
        Ok(widest)
    }

    /// A gender only if every row that states one agrees.
    fn gender(&self, note: Note) -> Option<Gender> {
        let mut stated = Vec::new();
        for (row, text) in self.values(Field::Gender) {
            match words::gender(text) {
                Some(gender) => stated.push(gender),
                None => {
                    note(row, (Cause::IgnoredValue, unreadable("the gender", text, "write female, male or unisex")))
                }
            }
        }
        stated.dedup();
        if let [only] = stated[..] { only } else { None }
    }

    fn fulfilment(&self, gift: &Gift, note: Note) -> Fulfilment {
        let all_offers = |kind| self.offers.iter().all(|offer| offer.row.get(Field::Kind) == Some(kind));
        if self.offers.iter().all(|offer| offer.row.get(Field::Digital).and_then(words::yes_or_no) == Some(true)) {
            return Fulfilment::Digital;
        } else if all_offers(UNSHIPPED) {
            let labels = gift.texts.iter().map(|text| &text.title).chain(&gift.category).chain(&gift.tags);
            let mut words = labels.flat_map(|label| label.split([' ', ',', '/'])).map(squash);
            if words.any(|word| is_any(word.trim_end_matches('s'), DIGITAL_WORDS) || is_any(&word, DIGITAL_WORDS)) {
                return Fulfilment::Digital;
            }
        }
        // One variant that ships makes the product one that does.
        if self.values(Field::Kind).any(|(_, text)| words::fulfilment(text) == Some(Fulfilment::Physical)) {
            return Fulfilment::Physical;
        }
        let Some((row, text)) = self.values(Field::Kind).find(|(_, text)| *text != UNSHIPPED) else {
            return Fulfilment::Physical;
        };
        words::fulfilment(text).unwrap_or_else(|| {
            note(row, (Cause::IgnoredValue, unreadable("the kind", text, "write physical, digital or experience")));
            Fulfilment::Physical
        })
    }
}
