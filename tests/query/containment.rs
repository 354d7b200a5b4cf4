//! `penetrates` and `contains`.

use crate::support::laws::all_pairs::for_all_pairs;
use crate::support::laws::any_pair;

#[test]
fn penetrates_matches_the_oracle_on_every_pair() {
    for_all_pairs(400, |case, _| any_pair::penetration(case));
}

#[test]
fn contains_matches_the_oracle_on_every_pair() {
    for_all_pairs(400, |case, _| any_pair::containment(case));
}
