//! Each cell of the heat map is what a request finds.

use giftgenius_recommender::RecommendRequest;

use crate::support::{SAMPLE, aged, campaign, for_person, seeking};

#[test]
fn every_cell_is_the_count_of_its_request() {
    let shop = SAMPLE.running(campaign(&["word-bridges"]));
    let heat = shop.recommender().heat().unwrap();
    let interests = heat.interests.iter().map(|row| (row, seeking(&[&row.id])));
    let ages = heat.ages.iter().map(|row| (row, for_person(&[], aged(row.id.parse().unwrap()))));
    for (row, request) in interests.chain(ages) {
        let found =
            |budget| shop.recommend(&RecommendRequest { budget: Some(budget), ..request.clone() }).total_candidates;
        assert_eq!(row.counts, heat.bands().into_iter().map(found).collect::<Vec<_>>(), "{}", row.id);
    }
    assert_eq!(heat.band_names(), ["up to 20", "20–50", "50–100", "100–200", "over 200"]);
}
