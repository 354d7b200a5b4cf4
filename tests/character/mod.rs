mod crowd;
mod platforms;
mod regressions;
mod step;
