//! Each game's rules, replay and game object, without HTTP or storage: `cargo bench`.

use criterion::{Criterion, Throughput};
use turnkeep::benchmarks::Sample;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for sample in Sample::all() {
        let mut group = criterion.benchmark_group(sample.kind());
        group.bench_function("game object", |timer| timer.iter(|| sample.write()));
        group.throughput(Throughput::Elements(sample.entries()));
        group.bench_function("rules", |timer| timer.iter(|| sample.play()));
        group.bench_function("replay", |timer| timer.iter(|| sample.replay()));
        group.finish();
    }
    criterion.final_summary();
}
