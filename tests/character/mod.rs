//! The character controller: one character on the ground and on platforms, and crowds of them.

mod crowd;
mod platforms;
mod regressions;
mod step;
