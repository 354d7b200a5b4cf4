//! Contacts, manifolds and depenetration against a shape of many parts, whose internal edges must
//! not show.

mod contact;
mod depenetration;
mod manifolds;
mod regressions;
