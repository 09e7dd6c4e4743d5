//! Tools that bring the app up: its dev processes, and the proxies before them.

mod proc;
mod proxy;

use super::definition::Definition;

pub fn tools() -> Vec<Definition> {
    vec![Definition::of::<proxy::ProxyTool>(), Definition::of::<proc::Proc>()]
}
