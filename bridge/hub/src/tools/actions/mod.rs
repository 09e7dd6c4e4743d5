//! Runs actions in a tab, follows them across navigations, and reports what they caused.

mod evidence;
mod navigation;
mod options;
mod run;
mod step;
#[cfg(test)]
mod tests;
mod waiting;

pub use self::{
    options::{ActionOptions, DialogAnswer, LONGEST_TIMEOUT, timeout_of},
    run::Run,
    step::{Step, text},
};
