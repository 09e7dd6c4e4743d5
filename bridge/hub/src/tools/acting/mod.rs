//! The tools that do what a user would.

mod act;
mod navigate;
mod single;
mod wait_for;

use super::definition::Definition;

pub fn tools() -> Vec<Definition> {
    vec![
        Definition::of::<single::Click>(),
        Definition::of::<single::Fill>(),
        Definition::of::<single::Hover>(),
        Definition::of::<single::PressKey>(),
        Definition::of::<act::Act>(),
        Definition::of::<navigate::Navigate>(),
        Definition::of::<wait_for::WaitFor>(),
    ]
}
