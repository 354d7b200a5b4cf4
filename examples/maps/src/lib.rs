//! The two loaders. Each is one file that stands alone.

pub mod ldtk;
pub mod tmx;
