mod crowds;
mod open_faults;
mod walks;
