//! The loaders, on small maps that each test writes.

mod command;
mod ldtk;
mod rasterizer;
mod tmx;

use graze2d::{Space, point};
use std::path::PathBuf;

/// A temporary folder of files.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn save(&self, name: &str, text: &str) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    }
}

/// With a byte order mark, and carriage returns.
fn as_windows_saves(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[track_caller]
fn check<T>(level: &Space<T>, solid: &[[f32; 2]], empty: &[[f32; 2]]) {
    let is_solid = |at: &&[f32; 2]| level.intersecting(&point(**at), 1).next().is_some();
    assert_eq!(solid.iter().find(|at| !is_solid(at)), None, "should be solid");
    assert_eq!(empty.iter().find(is_solid), None, "should be empty");
}

#[track_caller]
fn refuses<T>(loaded: Result<Space<T>, Box<dyn std::error::Error>>, words: &[&str]) {
    let message = loaded.err().expect("it loaded").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}
