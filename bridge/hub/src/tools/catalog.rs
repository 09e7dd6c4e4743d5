//! Every tool, in the order in which clients list them.

use std::sync::LazyLock;

use anyhow::Context;
use tabwire_redact::text::quote;

use super::{acting, audit, conversation, definition::Definition, history, orientation, reading, serving};

pub fn all() -> &'static [Definition] {
    static ALL: LazyLock<Vec<Definition>> = LazyLock::new(|| {
        let groups = [
            orientation::tools(),
            history::tools(),
            reading::tools(),
            acting::tools(),
            serving::tools(),
            audit::tools(),
            conversation::tools(),
        ];
        groups.into_iter().flatten().collect()
    });
    &ALL
}

pub fn named(name: &str) -> anyhow::Result<&'static Definition> {
    all().iter().find(|tool| tool.name == name).with_context(|| {
        let names: Vec<_> = all().iter().map(|tool| tool.name).collect();
        format!("There is no tool {}. The tools are: {}.", quote(name, 60), names.join(", "))
    })
}
