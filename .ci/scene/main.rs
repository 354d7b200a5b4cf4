//! Exits with 0 if the scene has its pinned hash at every SIMD level.

#[path = "../../tests/determinism/scene.rs"]
mod scene;

fn main() -> std::process::ExitCode {
    let mut finders = graze2d::PairFinder::at_each_simd_level();
    let matches = finders.iter_mut().all(|(level, finder)| {
        let hash = scene::hash(&mut |shapes| finder.within(shapes).to_vec());
        println!("{level}: {hash}");
        hash == scene::PINNED
    });
    u8::from(finders.is_empty() || !matches).into()
}
