//! The manual, which is also the `docs` folder of the package. It exists only in the documentation.

macro_rules! pages {
    ($($page:ident: $about:literal,)*) => {$(
        #[doc = $about]
        ///
        // Rustdoc cannot reach the pictures. A link's first definition wins, so these replace the
        // pages' own.
        /// <style>.docblock img { display: none }</style>
        ///
        /// [benchmarks]: crate::manual::benchmarks
        /// [editors]: crate::manual::editors
        /// [guarantees]: crate::manual::guarantees
        /// [movement]: crate::manual::movement
        /// [performance]: crate::manual::performance
        /// [polygons]: crate::manual::polygons
        /// [queries]: crate::manual::queries
        /// [recipes]: crate::manual::recipes
        /// [shapes]: crate::manual::shapes
        ///
        #[doc = include_str!(concat!("../docs/", stringify!($page), ".md"))]
        pub mod $page {}
    )*};
}

pages! {
    shapes: "Making, moving and saving shapes.",
    queries: "Each query on one pair.",
    movement: "A platformer step by step, crowds, balls and rays.",
    recipes: "Crouching, ladders, belts, light, digging, triggers, bullets and rollback.",
    polygons: "Cutting, growing and splitting polygons, with two other crates.",
    guarantees: "The laws, why they hold, limits, and how they are checked.",
    performance: "The comparison with other libraries, and what the crate costs your build.",
    benchmarks: "Every row of that comparison.",
    editors: "Levels from Tiled and LDtk.",
    bevy: "Snippets for Bevy.",
    macroquad: "Snippets for macroquad.",
    porting: "From parry2d, Box2D and raylib.",
    architecture: "The layers, and how to add a shape or a query.",
}
