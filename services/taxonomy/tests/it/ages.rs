//! The ages that a product's text states.

use giftgenius_catalog::{AgeRange, Gift};
use giftgenius_taxonomy::{AgeSource, Audience, Tagger, Taxonomy};

use crate::support::{assert_none, gift};

const NO_END: u16 = AgeRange::ANY.max_months;

/// A title, a description, and the first and last month that they state.
const STATED: &[(&str, &str, u16, u16)] = &[
    ("Wooden toy train, 3+", "", 36, NO_END),
    ("Board game", "For ages 8 and up.", 96, NO_END),
    ("Jigsaw puzzle, ages 4-8", "", 48, 107),
    ("Science kit", "For children 6 to 10 years.", 72, 131),
    ("Baby bodysuit 0-12 months", "", 0, 12),
    ("Building blocks", "Not suitable for children under 3 years.", 36, NO_END),
    ("Robot kit", "Not for children under 3 years. Ages 10+.", 120, NO_END),
    ("Card game, ages 12+", "Our junior edition is for ages 5+.", 144, NO_END),
    ("Конструктор", "Для дітей від 5 років.", 60, NO_END),
    ("Пазл для дітей 3-6 років", "", 36, 83),
    ("Боді для немовлят 0-6 місяців", "", 0, 6),
    ("Настольная игра", "Для детей от 7 лет.", 84, NO_END),
    ("Konstruktor", "6 yaşdan yuxarı uşaqlar üçün.", 72, NO_END),
    ("Uşaq pazlı 3-5 yaş", "", 36, 71),
];

/// Their numbers are no ages.
const UNSTATED: &[(&str, &str)] = &[
    ("Smartphone Nova 8+", ""),
    ("Single malt whisky, aged 12 years", ""),
    ("Cast iron skillet", "Comes with a 5 year warranty."),
    ("Board game for 2-4 players", ""),
    ("Scented candle", "Burns for 40+ hours."),
    ("Електрочайник", "Гарантія 12 місяців."),
    ("Qəhvədan", "2 il zəmanət."),
];

fn audience(gift: &Gift) -> Audience {
    Tagger::new(Taxonomy::built_in(), Default::default()).tag(gift).tags.audience
}

#[test]
fn stated_ages_are_read_in_every_language() {
    let faults = STATED.iter().filter_map(|&(title, description, min_months, max_months)| {
        let Audience { ages, age_source, .. } = audience(&gift(title, description));
        let is_right = (ages, age_source) == (AgeRange { min_months, max_months }, AgeSource::Text);
        (!is_right).then(|| format!("{title:?} {description:?}: {ages}, from {age_source:?}"))
    });
    assert_none(&faults.collect::<Vec<_>>());
}

#[test]
fn other_numbers_are_not_ages() {
    let faults = UNSTATED.iter().filter_map(|&(title, description)| {
        let Audience { ages, age_source, .. } = audience(&gift(title, description));
        (age_source != AgeSource::Kind).then(|| format!("{title:?} {description:?}: {ages}"))
    });
    assert_none(&faults.collect::<Vec<_>>());
}

#[test]
fn the_feed_overrules_the_text() {
    let ages = AgeRange::years(2, 5);
    let audience = audience(&Gift { ages: Some(ages), ..gift("Jigsaw puzzle, ages 8+", "") });
    assert_eq!((audience.ages, audience.age_source), (ages, AgeSource::Feed));
}

#[test]
fn with_nothing_stated_the_kind_of_thing_tells() {
    let suits = |title: &str, years: u16| audience(&gift(title, "")).ages.overlaps(AgeRange::years(years, years));
    assert_eq!([0, 30].map(|years| suits("Wooden rattle", years)), [true, false]);
    assert_eq!([1, 30].map(|years| suits("Espresso machine", years)), [false, true]);
}

#[test]
fn a_warning_of_small_parts_does_not_make_a_thing_a_childs() {
    let suits_a_child = |title: &str| audience(&gift(title, "Ages 3+")).ages.overlaps(AgeRange::years(7, 7));
    assert_eq!(["Tabletop Roulette Casino Game", "Tabletop Bowling Game"].map(suits_a_child), [false, true]);
}
