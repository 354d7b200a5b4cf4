//! The `serde` forms. The files in `data/` are what releases stored: they must load forever,
//! unedited.

mod plain;

#[cfg(feature = "composite")]
mod composite;

#[cfg(feature = "space")]
mod space;
