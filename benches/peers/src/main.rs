//! Compares graze2d with its peers, on the same inputs in one run, and prints Markdown.
//!
//! `cargo run --release -- [SECTION...] [--chart FILE.svg]`

#[path = "../../common/mod.rs"]
#[allow(dead_code, reason = "`cargo bench` uses the rest")]
mod common;
// The files are listed here because their own `mod.rs` picks them by graze2d's features.
#[path = "../../../tests/support/oracles"]
#[allow(dead_code, reason = "the tests use the rest")]
mod truth {
    pub mod composite;
    pub mod exact;
    pub mod int;
    pub mod model;
    pub mod turning;
}

mod box2d;
mod character;
mod chart;
mod crowds;
mod hot;
mod loops;
mod nearest;
mod one_pair;
mod outlines;
mod packed;
mod parry;
mod resting;
mod rotated;
mod space;
mod table;
mod turning;
mod uniform_grid;
mod unions;

use std::process::ExitCode;
use sysinfo::{CpuRefreshKind, RefreshKind, System};
use table::Table;

const HEAD: &str = "# Benchmarks

`benches/peers` writes this page in one run. [Performance][performance] has the summary and the method. A ratio above 1
is a win, and a loss is in **bold**.

[performance]: performance.md
";

type Section = (&'static str, fn(&mut Table));

const SECTIONS: [Section; 12] = [
    ("hot", hot::run),
    ("queries", one_pair::run),
    ("rotated", rotated::run),
    ("outlines", outlines::run),
    ("turning", turning::run),
    ("unions", unions::run),
    ("character", character::run),
    ("loops", loops::run),
    ("crowds", crowds::run),
    ("space", space::run),
    ("nearest", nearest::run),
    ("resting", resting::run),
];

/// Prints the processor, and the version of each peer in the lock file.
fn print_setting() {
    const PEERS: [&str; 7] = [
        "parry2d",
        "rapier2d",
        "boxdd-sys",
        "bevy_shape",
        "broccoli",
        "static_aabb2d_index",
        "packed_spatial_index",
    ];
    let versions = PEERS.map(|name| {
        let (_, rest) =
            include_str!("../Cargo.lock").split_once(&format!("name = \"{name}\"")).unwrap();
        format!("{name} {}", rest.split('"').nth(1).unwrap())
    });
    let processors = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    let system = System::new_with_specifics(processors);
    let processor = system.cpus().first().map_or("unknown", |cpu| cpu.brand());
    println!("\n- Processor: {processor}.\n- Peers: {}.", versions.join(", "));
}

fn main() -> ExitCode {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    let chart =
        arguments.iter().position(|flag| flag == "--chart").filter(|at| at + 1 < arguments.len());
    let chart = chart.and_then(|at| arguments.drain(at..at + 2).next_back());
    let names = SECTIONS.map(|(name, _)| name);
    if !arguments.iter().all(|argument| names.contains(&argument.as_str())) {
        eprintln!("usage: graze2d-peers [{}]... [--chart FILE.svg]", names.join("|"));
        return ExitCode::from(2);
    }
    if !option_env!("CFLAGS").is_some_and(|flags| flags.contains("-DNDEBUG")) {
        eprintln!("Box2D was built with its asserts on: run cargo from this package's folder");
        return ExitCode::from(2);
    }

    if arguments.is_empty() {
        print!("{HEAD}");
        print_setting();
    }
    let mut table = Table::default();
    for (_, run) in SECTIONS
        .iter()
        .filter(|(name, _)| arguments.is_empty() || arguments.iter().any(|wanted| wanted == name))
    {
        run(&mut table);
    }
    if let Some(Err(error)) = chart.map(|path| std::fs::write(path, chart::svg(&table.headlines))) {
        eprintln!("cannot write the chart: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
