//! From a feed to a published generation, at two sizes, to show that time grows in step.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use giftgenius_benches::catalog::{self, Format};

fn reindex(criterion: &mut Criterion) {
    let (folder, largest) = (tempfile::tempdir().unwrap(), giftgenius_benches::products_or(50_000));
    let mut group = criterion.benchmark_group("reindex");
    group.sample_size(10).sampling_mode(criterion::SamplingMode::Flat);
    for products in [largest / 5, largest] {
        let feed = folder.path().join("feed.csv");
        catalog::write(products, catalog::SEED, Format::Csv, std::fs::File::create(&feed).unwrap()).unwrap();
        group.throughput(Throughput::Elements(products)).bench_function(
            BenchmarkId::from_parameter(products),
            |bencher| {
                bencher.iter(|| giftgenius_benches::reindex(&feed, &folder.path().join("index")).unwrap());
            },
        );
    }
}

criterion_group!(benches, reindex);
criterion_main!(benches);
