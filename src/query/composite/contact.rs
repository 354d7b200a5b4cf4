//! The contact of any two shapes.

use super::overlap::{proxies_intersect, proxies_penetrate};
use super::{concave, large};
use crate::query::convex::Pair;
use crate::query::results::Contact;
use crate::shape::Proxy;

pub fn proxy_contact(a: Proxy<'_>, b: Proxy<'_>) -> Option<Contact> {
    if !proxies_intersect(a, b) {
        return None;
    }
    let contact = match (a, b) {
        (Proxy::Convex(a), Proxy::Convex(b)) => {
            large::contact(Pair::new(a, b), large::axis(Pair::new(a, b)))
        }
        (Proxy::Outline(_), _) | (_, Proxy::Outline(_)) => concave::contact(a, b),
    };
    Some(if proxies_penetrate(a, b) { contact } else { Contact { depth: 0.0, ..contact } })
}
