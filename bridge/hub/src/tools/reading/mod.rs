//! Tools that read the page, and that preview a change to it.

mod evaluate;
mod get_html;
mod inspect_element;
mod previews;
mod query_dom;
mod screenshot;
mod snapshot;

use tabwire_protocol::wire::reading::{Inspect, SetAttribute, SetStyle, SetText, TakeScreenshot};

use super::definition::Definition;

pub fn tools() -> Vec<Definition> {
    vec![
        Definition::of::<snapshot::TakeOutline>(),
        Definition::of::<query_dom::QueryDom>(),
        Definition::of::<get_html::GetHtml>(),
        Definition::of::<Inspect>(),
        Definition::of::<TakeScreenshot>(),
        Definition::of::<evaluate::EvaluateCode>(),
        Definition::of::<SetStyle>(),
        Definition::of::<SetAttribute>(),
        Definition::of::<SetText>(),
        Definition::of::<previews::ResetOverrides>(),
    ]
}
