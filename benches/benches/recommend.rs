//! Whole recommendations in process, beside tantivy's stock query on the same data.

use std::hint::black_box;
use std::ops::Bound;
use std::path::Path;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};
use giftgenius_benches::answer;
use giftgenius_benches::workload::{Kind, Request, requests};
use giftgenius_index::Snapshot;
use giftgenius_recommender::{Recommender, Settings};
use tantivy::collector::{Count, TopDocs};
use tantivy::query::{BooleanQuery, Occur, Query, RangeQuery, TermQuery};
use tantivy::schema::{FAST, Field, IndexRecordOption, STRING, Schema};
use tantivy::{Index, Searcher, TantivyDocument, Term};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const INTEREST: Field = Field::from_field_id(0);
const CENTS: Field = Field::from_field_id(1);

/// One document for each product in stock, with our tags and its lowest price, in one index segment.
fn stock_index(snapshot: &Snapshot) -> Searcher {
    let mut schema = Schema::builder();
    schema.add_text_field("interest", STRING);
    schema.add_u64_field("cents", FAST);
    let directory = tantivy::directory::RamDirectory::create();
    let mut writer = Index::builder().schema(schema.build()).single_segment_index_writer(directory, 1 << 26).unwrap();
    for entry in snapshot.products().map(|at| snapshot.entry(at).unwrap()) {
        let in_stock = entry.gift.variants.iter().filter(|variant| variant.has_stock(1));
        let Some(price) =
            in_stock.filter_map(|variant| snapshot.rates().key(variant.offer(snapshot.priced_at()).price)).min()
        else {
            continue;
        };
        let mut document = TantivyDocument::new();
        entry
            .tags
            .interests
            .iter()
            .for_each(|one| document.add_text(INTEREST, &snapshot.taxonomy().interest(one.interest).id));
        document.add_u64(CENTS, price.0 / 1_000_000);
        writer.add_document(document).unwrap();
    }
    writer.finalize().unwrap().reader().unwrap().searcher()
}

fn stock_query(request: &Request) -> BooleanQuery {
    let term = |id: &String| {
        Box::new(TermQuery::new(Term::from_field_text(INTEREST, id), IndexRecordOption::Basic)) as Box<dyn Query>
    };
    let bound = |dollars: u32| Bound::Included(Term::from_field_u64(CENTS, u64::from(dollars) * 100));
    BooleanQuery::new(vec![
        (Occur::Must, Box::new(BooleanQuery::union(request.segments.iter().map(term).collect()))),
        (Occur::Must, Box::new(RangeQuery::new(bound(request.budget.0), bound(request.budget.1)))),
    ])
}

fn answer_all(group: &mut BenchmarkGroup<WallTime>, shop: Recommender, requests: &[Request]) {
    group.sample_size(20).throughput(Throughput::Elements(requests.len() as u64));
    group.bench_function("giftgenius", |bencher| {
        bencher.iter(|| requests.iter().for_each(|request| drop(black_box(answer(shop, request).unwrap()))))
    });
}

fn recommend(criterion: &mut Criterion) {
    let index = giftgenius_benches::generated_index(
        Path::new(env!("CARGO_TARGET_TMPDIR")),
        giftgenius_benches::products_or(1_000_000),
    );
    let (snapshot, settings) = (giftgenius_benches::open(&index.unwrap()).unwrap(), Settings::default());
    let (shop, all) = (Recommender { snapshot: &snapshot, settings: &settings }, requests(&snapshot, 350, 1).unwrap());
    let of = |kinds: &[Kind]| -> Vec<Request> {
        all.iter().filter(|request| kinds.contains(&request.kind)).cloned().collect()
    };
    let with_segments = of(&[Kind::OneSegment, Kind::SeveralSegments, Kind::NarrowBudget, Kind::Recipient]);
    let mut group = criterion.benchmark_group("segments");
    answer_all(&mut group, shop, &with_segments);
    let searcher = std::cell::LazyCell::new(|| stock_index(&snapshot));
    group.bench_function("stock tantivy query", |bencher| {
        let (searcher, collector) = (&*searcher, (TopDocs::with_limit(7).order_by_score(), Count));
        bencher.iter(|| {
            with_segments
                .iter()
                .for_each(|request| drop(black_box(searcher.search(&stock_query(request), &collector).unwrap())))
        });
    });
    group.finish();
    for kind in [Kind::SeveralSegments, Kind::OtherWords, Kind::NoSegments, Kind::Similar] {
        answer_all(&mut criterion.benchmark_group(kind.name()), shop, &of(&[kind]));
    }
}

criterion_group!(benches, recommend);
criterion_main!(benches);
