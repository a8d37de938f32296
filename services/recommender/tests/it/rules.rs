//! The seven rules that hold for every answer, by example.

use giftgenius_catalog::Gender;
use giftgenius_recommender::{Delivery, Filters, Recipient, RecommendError, RecommendRequest, Settings};
use giftgenius_taxonomy::Relationship;

use crate::support::{EXAMPLES, aged, filtered, for_person, ids, matches, money, seeking, strings, within};

const COFFEE: [&str; 6] = ["beans", "course", "grinder", "machine", "moka", "press"];
const AGE_RESTRICTED: [&str; 4] = ["whisky", "wine", "cigars", "hunting-knife"];

fn press_variant(request: &RecommendRequest) -> Option<String> {
    EXAMPLES.item(request, "press").map(|item| item.variant_id.unwrap().0)
}

fn related(relationship: Relationship) -> Recipient {
    Recipient { relationship: Some(relationship), ..aged(30) }
}

mod buyable {
    use super::*;

    #[test]
    fn both_ends_of_the_budget_are_included() {
        assert_eq!(matches(&EXAMPLES.recommend(&within(&["coffee"], "35", "40"))), ["course", "grinder"]);
        assert!(matches(&EXAMPLES.recommend(&within(&["coffee"], "35.01", "39.99"))).is_empty());
    }

    #[test]
    fn a_product_appears_once_and_never_when_sold_out() {
        let both = EXAMPLES.recommend(&seeking(&["coffee", "hot_drinks"]));
        assert_eq!(ids(&both).into_iter().filter(|id| *id == "press").count(), 1);
        assert_eq!(matches(&EXAMPLES.recommend(&seeking(&["coffee"]))), COFFEE);
    }

    #[test]
    fn one_and_the_same_variant_is_in_stock_and_in_budget() {
        assert_eq!(press_variant(&within(&["coffee"], "0", "100")).as_deref(), Some("press-m"));
        assert_eq!(press_variant(&within(&["coffee"], "31", "100")).as_deref(), Some("press-l"));
        assert_eq!(press_variant(&within(&["coffee"], "0", "29")), None);
        assert_eq!(press_variant(&within(&["coffee"], "31", "44")), None);
    }

    #[test]
    fn a_quantity_needs_that_many_of_one_variant() {
        let variant =
            |count| press_variant(&filtered(&["coffee"], Filters { quantity: Some(count), ..Filters::default() }));
        assert_eq!(variant(2).as_deref(), Some("press-m"));
        assert_eq!(variant(3).as_deref(), Some("press-l"));
        assert_eq!(variant(11), None);
    }

    #[test]
    fn todays_price_counts() {
        let request = within(&["coffee"], "0", "25");
        let moka = EXAMPLES.item(&request, "moka").unwrap();
        assert_eq!((moka.price, moka.list_price), (money("25", "USD"), Some(money("60", "USD"))));
        assert!(!EXAMPLES.offers(&request, "machine"), "its sale is over");
        assert!(!EXAMPLES.offers(&within(&["coffee"], "60", "60"), "moka"));
    }
}

mod right_for_the_person {
    use super::*;

    #[test]
    fn the_feeds_ages_hold_through_the_last_year() {
        let offered = [2, 3, 6, 7].map(|age| EXAMPLES.offers(&for_person(&["dinosaurs"], aged(age)), "dino-puzzle"));
        assert_eq!(offered, [false, true, true, false]);
    }

    #[test]
    fn ages_in_the_text_hold_where_the_feed_has_none() {
        let offered = [7, 8].map(|age| EXAMPLES.offers(&for_person(&["dinosaurs"], aged(age)), "dino-kit"));
        assert_eq!(offered, [false, true]);
    }

    #[test]
    fn a_life_stage_stands_for_an_age() {
        let answer = EXAMPLES.recommend(&seeking(&["dinosaurs", "toddler"]));
        assert_eq!(matches(&answer), ["dino-plush"]);
        assert_eq!(answer.life_stages, ["toddler"]);
    }

    #[test]
    fn under_three_only_childrens_things_are_offered() {
        let answer = EXAMPLES.recommend(&for_person(&[], aged(1)));
        let mut offered = ids(&answer);
        offered.sort_unstable();
        assert_eq!(offered, ["dino-plush", "rattle"]);
    }

    #[test]
    fn a_babys_things_suit_a_baby_shower_and_a_new_parent() {
        let adult = for_person(&[], aged(30));
        assert!(!EXAMPLES.offers(&adult, "rattle"));
        let shower = RecommendRequest { occasion: "baby_shower".into(), ..adult };
        assert!(EXAMPLES.offers(&shower, "rattle"));
        assert!(!EXAMPLES.offers(&shower, "dino-puzzle"));
        assert!(EXAMPLES.offers(&for_person(&["new_baby", "rattle"], aged(30)), "rattle"));
    }

    #[test]
    fn what_the_feed_marks_for_one_gender_is_not_offered_for_the_other() {
        let answer = |gender| EXAMPLES.recommend(&for_person(&["watches"], Recipient { gender, ..aged(30) }));
        assert_eq!(matches(&answer(Some(Gender::Female))), ["her-watch"]);
        assert_eq!(matches(&answer(Some(Gender::Male))), ["his-watch"]);
        assert_eq!(matches(&answer(None)), ["her-watch", "his-watch"]);
    }
}

mod safe {
    use super::*;

    #[test]
    fn restricted_goods_are_never_offered_under_the_legal_age() {
        let segments = ["whiskey", "wine", "cigars", "knives"];
        for id in AGE_RESTRICTED {
            assert!(!EXAMPLES.offers(&for_person(&segments, aged(20)), id), "{id}");
            assert!(EXAMPLES.offers(&for_person(&segments, aged(21)), id), "{id}");
        }
        assert!(!EXAMPLES.offers(&seeking(&["whiskey", "teenager"]), "whisky"));
    }

    #[test]
    fn a_shop_sets_the_legal_age() {
        let shop = EXAMPLES.with(Settings { legal_age: 18, ..Settings::default() });
        assert_eq!([17, 18].map(|age| shop.offers(&for_person(&["whiskey"], aged(age)), "whisky")), [false, true]);
    }

    #[test]
    fn with_no_age_only_the_very_kind_that_is_asked_for_is_offered() {
        for id in AGE_RESTRICTED {
            assert!(!EXAMPLES.offers(&seeking(&[]), id), "{id}");
        }
        assert!(EXAMPLES.offers(&seeking(&["whiskey"]), "whisky"));
        assert!(!EXAMPLES.offers(&seeking(&["whiskey"]), "cigars"));
        assert!(!EXAMPLES.offers(&seeking(&["camping"]), "hunting-knife"));
        assert!(EXAMPLES.offers(&for_person(&["camping"], aged(30)), "hunting-knife"));
    }

    #[test]
    fn wine_glasses_and_kitchen_knives_are_not_restricted() {
        for id in ["glasses", "chefs-knife"] {
            assert!(EXAMPLES.offers(&for_person(&[], aged(19)), id), "{id}");
        }
    }

    #[test]
    fn intimate_goods_are_for_a_partner_or_on_request() {
        let offered = |segments: &[&str], recipient| EXAMPLES.offers(&for_person(segments, recipient), "lingerie");
        assert!(offered(&[], related(Relationship::Partner)));
        assert!(offered(&["lingerie"], aged(30)));
        assert!(!offered(&[], aged(30)));
        assert!(!offered(&[], related(Relationship::Friend)));
        assert!(!offered(&["lingerie"], Recipient { age: Some(17), ..related(Relationship::Partner) }));
        for other in Relationship::ALL.iter().filter(|one| !matches!(one, Relationship::Partner | Relationship::Friend))
        {
            assert!(!offered(&["lingerie"], related(*other)), "{other:?}");
        }
    }

    #[test]
    fn a_romantic_gift_ranks_last_for_a_colleague() {
        let answer = EXAMPLES.recommend(&for_person(&[], related(Relationship::Colleague)));
        assert_eq!(ids(&answer).last(), Some(&"locket"));
    }
}

mod wanted {
    use super::*;

    fn avoiding(segments: &[&str], avoid: &str) -> RecommendRequest {
        filtered(segments, Filters { avoid: strings(&[avoid]), recipient: aged(30), ..Filters::default() })
    }

    #[test]
    fn everything_in_require_holds() {
        let filters = Filters { require: strings(&["coffee", "burr"]), ..Filters::default() };
        assert_eq!(ids(&EXAMPLES.recommend(&filtered(&[], filters))), ["grinder"]);
    }

    #[test]
    fn avoiding_a_segment_avoids_its_children() {
        let answer = EXAMPLES.recommend(&avoiding(&[], "hot_drinks"));
        let offered = ids(&answer);
        assert!(offered.contains(&"chess"));
        assert!(COFFEE.iter().chain(&["teapot"]).all(|id| !offered.contains(id)), "{offered:?}");
    }

    #[test]
    fn avoiding_a_kind_of_thing_avoids_only_that_thing() {
        let answer = EXAMPLES.recommend(&avoiding(&["coffee"], "grinder"));
        assert_eq!(matches(&answer), ["beans", "course", "machine", "moka", "press"]);
    }

    #[test]
    fn avoiding_alcohol_avoids_every_drink() {
        let offered = ["whisky", "wine", "cigars"].map(|id| EXAMPLES.offers(&avoiding(&[], "alcohol"), id));
        assert_eq!(offered, [false, false, true]);
    }

    #[test]
    fn an_excluded_variant_excludes_its_product() {
        let filters = Filters { exclude_ids: strings(&["press-s", "beans", "unknown"]), ..Filters::default() };
        let answer = EXAMPLES.recommend(&filtered(&["coffee"], filters));
        assert_eq!(matches(&answer), ["course", "grinder", "machine", "moka"]);
    }
}

mod no_filler {
    use super::*;

    #[test]
    fn fewer_items_is_the_answer_when_few_match() {
        let answer = EXAMPLES.recommend(&seeking(&["walnut"]));
        assert_eq!((ids(&answer), answer.total_candidates), (vec!["chess"], 1));
    }

    #[test]
    fn a_related_interest_fills_no_place() {
        let answer = EXAMPLES.recommend(&seeking(&["coffee"]));
        assert_eq!((matches(&answer), answer.total_candidates), (COFFEE.to_vec(), 6));
    }

    #[test]
    fn words_that_mean_nothing_find_nothing_and_are_named() {
        let answer = EXAMPLES.recommend(&seeking(&["xqzwvk"]));
        assert!(answer.items.is_empty());
        assert_eq!(answer.segments_ignored, ["xqzwvk"]);
        assert!(answer.advice.contains("xqzwvk"), "{}", answer.advice);
    }
}

mod true_reasons {
    use super::*;

    #[test]
    fn a_reason_names_the_interest_that_the_gift_matches_and_no_other() {
        let answer = EXAMPLES.recommend(&RecommendRequest { limit: Some(5), ..seeking(&["coffee", "chess"]) });
        assert!(ids(&answer).contains(&"chess"));
        for item in &answer.items {
            let (own, other) = if item.id.0 == "chess" { ("chess", "coffee") } else { ("coffee", "chess") };
            assert_eq!(item.matched_segments, [own]);
            assert!(item.reason.to_lowercase().contains(own), "{}", item.reason);
            assert!(!item.reason.to_lowercase().contains(other), "{}", item.reason);
        }
    }

    #[test]
    fn a_reason_says_nothing_of_what_was_not_asked() {
        for item in EXAMPLES.recommend(&seeking(&[])).items {
            let claims = ["budget", "birthday", "colleague", "ages", "you picked"];
            assert!(claims.iter().all(|claim| !item.reason.contains(claim)), "{}", item.reason);
        }
    }
}

mod deliverable {
    use super::*;

    fn to(country: &str, arrive_within_days: Option<u16>) -> RecommendRequest {
        filtered(&["coffee"], Filters { country: country.parse().ok(), arrive_within_days, ..Filters::default() })
    }

    #[test]
    fn what_does_not_ship_arrives_anywhere_at_once() {
        assert_eq!(ids(&EXAMPLES.recommend(&to("JP", None))), ["course"]);
        assert_eq!(ids(&EXAMPLES.recommend(&to("US", Some(0)))), ["course"]);
    }

    #[test]
    fn each_country_has_its_own_days() {
        for (country, days) in [("US", 5), ("UA", 10)] {
            assert!(EXAMPLES.offers(&to(country, Some(days)), "grinder"), "{country}");
            assert!(!EXAMPLES.offers(&to(country, Some(days - 1)), "grinder"), "{country}");
        }
    }

    #[test]
    fn a_variants_lead_days_add_to_shipping() {
        let variant = |days| {
            let mut request = to("US", Some(days));
            request.filters.quantity = Some(3);
            press_variant(&request)
        };
        assert_eq!((variant(8), variant(9)), (None, Some("press-l".to_owned())));
    }

    #[test]
    fn delivery_chooses_between_what_ships_and_what_does_not() {
        let answer = |delivery| EXAMPLES.recommend(&filtered(&["coffee"], Filters { delivery, ..Filters::default() }));
        assert_eq!(matches(&answer(Delivery::Digital)), ["course"]);
        assert_eq!(matches(&answer(Delivery::Physical)), ["beans", "grinder", "machine", "moka", "press"]);
    }

    #[test]
    fn a_shop_with_no_shipping_table_promises_nothing() {
        let failure = EXAMPLES.with(Settings::default()).recommender().recommend(&to("US", None)).unwrap_err();
        assert!(matches!(failure, RecommendError::Invalid { field, .. } if field == "filters.country"));
    }
}
