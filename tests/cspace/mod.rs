mod contact;
mod depenetration;
mod manifolds;
mod regressions;
