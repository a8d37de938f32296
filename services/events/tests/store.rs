//! Events become totals, each once, and the totals outlive them.

use giftgenius_catalog::{Currency, Money, Rates};
use giftgenius_events::{
    AnswerId, Answered, Asked, Event, EventSettings, Figures, Miss, Ordered, Report, Shown, Store, Voter,
};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use tempfile::TempDir;

/// Already the second of March at the shop.
fn moment() -> Timestamp {
    "2030-03-01T23:30:00Z".parse().unwrap()
}

async fn open(folder: &TempDir) -> Store {
    let settings = EventSettings {
        database: folder.path().join("events.db").display().to_string(),
        owner: None,
        timezone: TimeZone::fixed(jiff::tz::offset(2)),
        keep_for: SignedDuration::from_hours(24),
        index: folder.path().to_owned(),
    };
    Store::open(&settings).await.unwrap()
}

fn answer(id: &AnswerId, gifts: &[&str]) -> Event {
    let asked = Asked { interests: vec!["tea".into()], budget_up_to: Some(50), ..Asked::default() };
    let shown = gifts.iter().map(|gift| Shown((*gift).into(), "tea".into())).collect();
    let unmet = Vec::from_iter(gifts.is_empty().then(|| "tea".to_owned()));
    Event::Answer(id.clone(), Answered { asked, shown, unmet, ..Answered::default() })
}

fn order(answer: &AnswerId, is_paid: Option<bool>) -> Event {
    let total = Money::new("12.10".parse().unwrap(), Currency::USD);
    Event::Order(Ordered {
        id: "one".into(),
        answer: Some(answer.clone()),
        gift_ids: vec!["pot".into()],
        total,
        is_paid,
    })
}

async fn write(store: &Store, events: impl IntoIterator<Item = Event>) -> usize {
    store.write(events.into_iter().map(|event| (moment(), event)).collect()).await.unwrap().len()
}

async fn report(store: &Store) -> Report {
    let day = jiff::civil::date(2030, 3, 2);
    store.report(&(day..=day), &Rates::only(Currency::USD)).await.unwrap()
}

#[tokio::test]
async fn an_answers_id_ties_clicks_and_orders_to_it_and_each_counts_once() {
    let (folder, id, unknown) = (tempfile::tempdir().unwrap(), AnswerId::at(moment()), AnswerId::at(moment()));
    let (store, click) =
        (open(&folder).await, |id: &AnswerId, gift: &str| Event::Click(id.clone(), gift.into(), Voter::of("", gift)));
    write(&store, [answer(&id, &["cup", "pot"]), answer(&AnswerId::at(moment()), &[]), click(&id, "pot")]).await;
    let early = write(&store, [click(&id, "pot"), click(&id, "unshown"), click(&unknown, "pot")]).await;
    write(&store, [order(&id, None), order(&id, Some(true)), order(&id, None), order(&id, Some(true))]).await;

    let (report, total) = (report(&store).await, "12.10".parse().unwrap());
    assert_eq!(report.figures, Figures { requests: 2, empty: 1, clicks: 1, orders: 1, ordered: total, revenue: total });
    assert_eq!(report.days[0].figures, report.figures);
    assert_eq!(
        report.not_found,
        [Miss { segment: "tea".into(), budget_up_to: Some(50), life_stage: None, requests: 1 }]
    );
    let sightings = store.most_shown(report.from, 9).await.unwrap();
    let counts: Vec<_> =
        sightings.iter().map(|one| (one.gift_id.as_str(), one.shown, one.clicks, one.orders)).collect();
    assert_eq!((counts, early), (vec![("cup", 1, 0, 0), ("pot", 1, 1, 1)], 1));
}

#[tokio::test]
async fn cancelling_a_paid_order_takes_its_revenue_back() {
    let (folder, id) = (tempfile::tempdir().unwrap(), AnswerId::at(moment()));
    let store = open(&folder).await;
    write(&store, [order(&id, None), order(&id, Some(true)), order(&id, Some(false))]).await;
    let figures = report(&store).await.figures;
    assert_eq!((figures.orders, figures.revenue), (1, 0.into()));
}

#[tokio::test]
async fn old_events_go_and_their_totals_stay() {
    let (folder, id) = (tempfile::tempdir().unwrap(), AnswerId::at(moment()));
    let store = open(&folder).await;
    write(&store, [answer(&id, &["cup"])]).await;
    for (hours, unknown_clicks) in [(23, 0), (25, 1)] {
        while store.tidy(moment() + SignedDuration::from_hours(hours)).await.unwrap() {}
        assert_eq!(write(&store, [Event::Click(id.clone(), "cup".into(), Voter::of("", "cup"))]).await, unknown_clicks);
    }
    assert_eq!(report(&store).await.figures.requests, 1);
}

#[tokio::test]
async fn the_first_releases_counts_carry_over_once() {
    let folder = tempfile::tempdir().unwrap();
    let counts = r#"{"format":1,"misses":[{"segment":"golf","budgetUpTo":20,"requests":7},{"segment":"tea","budgetUpTo":null,"requests":2}]}"#;
    for _ in 0..2 {
        std::fs::write(folder.path().join("unmet.json"), counts).unwrap();
        let misses = open(&folder).await.unmet().await.unwrap();
        let miss = |segment: &str, budget_up_to, requests| Miss {
            segment: segment.into(),
            budget_up_to,
            life_stage: None,
            requests,
        };
        assert_eq!(misses, [miss("golf", Some(20), 7), miss("tea", None, 2)]);
        assert!(!folder.path().join("unmet.json").exists());
    }
}

#[tokio::test]
async fn a_callers_clicks_and_lists_count_once_and_only_paid_orders_count() {
    let (folder, ids) = (tempfile::tempdir().unwrap(), [(); 10].map(|()| AnswerId::at(moment())));
    let store = open(&folder).await;
    let seen = async |days: i64| {
        let responses = store.responses(moment() + SignedDuration::from_hours(24 * days)).await.unwrap();
        Vec::from_iter(responses.iter().map(|one| format!("{} {:.1} {:.1}", one.gift_id, one.looks, one.votes)))
    };
    for (id, caller) in ids.iter().zip(["one", "other"].into_iter().cycle()) {
        write(&store, [answer(id, &["cup", "pot"]), Event::Click(id.clone(), "pot".into(), Voter::of(caller, "pot"))])
            .await;
    }
    write(&store, [order(&ids[0], None)]).await;
    assert_eq!(seen(0).await, ["cup 2.0 0.0", "pot 1.2 2.0"]);
    write(&store, [order(&ids[0], Some(true))]).await;
    assert_eq!(seen(90).await, ["cup 1.0 0.0", "pot 0.6 2.5"]);
    write(&store, [order(&ids[0], Some(false))]).await;
    assert_eq!(seen(0).await[1], "pot 1.2 2.0");

    store.forget_responses().await.unwrap();
    assert_eq!((seen(0).await.len(), report(&store).await.figures.clicks), (0, 10));
}

#[tokio::test]
async fn a_database_of_format_1_keeps_its_figures_and_learns_from_then_on() {
    let (folder, id) = (tempfile::tempdir().unwrap(), AnswerId::at(moment()));
    let store = open(&folder).await;
    write(&store, [answer(&id, &["cup"])]).await;
    store.close().await;
    let path = folder.path().join("events.db").display().to_string();
    let database = giftgenius_database::Database::open(&path, "events");
    let back_to_1 = "ALTER TABLE giftgenius_sightings DROP looks; ALTER TABLE giftgenius_sightings DROP votes;
                     DROP TABLE giftgenius_voters; UPDATE giftgenius_events_format SET format = 1";
    sqlx::raw_sql(back_to_1).execute(&database.await.unwrap().pool).await.unwrap();

    let store = open(&folder).await;
    let click = Event::Click(id, "cup".into(), Voter::of("", "cup"));
    write(&store, [answer(&AnswerId::at(moment()), &["cup"]), click]).await;
    assert_eq!(store.most_shown(report(&store).await.from, 9).await.unwrap()[0].shown, 2);
    assert_eq!(store.responses(moment()).await.unwrap()[0].looks.round(), 1.0);
}
