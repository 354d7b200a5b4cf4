//! Finding which of many shapes touch.

mod finder;
