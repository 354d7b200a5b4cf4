mod contact;
mod manifolds;
mod regressions;
