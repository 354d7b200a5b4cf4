//! The character controller: one character on the ground and on platforms, and crowds of them.

mod crowd;
mod easing;
mod platforms;
mod regressions;
mod step;
