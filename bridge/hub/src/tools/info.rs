//! What the hub needs to know of a tool to run it.

#[derive(Clone, Copy)]
pub struct ToolInfo {
    pub name: &'static str,
    pub description: &'static str,
    pub effect: Effect,
    pub scope: Scope,
    pub paged: bool,
    pub continues: bool,
}

/// Gives the MCP hints. A tab runs one tool at a time of those that do more than read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Reads,
    /// Changes only what can be undone, and only on this machine.
    Previews,
    /// Does what a user could, with whatever consequences.
    Acts,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// Has no `tab` argument.
    Session,
    /// Needs Tabwire's own script in the tab.
    Tab,
    /// Also works in a tab that carries Feedthrough's script.
    AnyTab,
}
