//! From the components around an element to the line that writes it.

use tabwire_protocol::wire::source::{Component, Owner};

use crate::{
    lookup::Lookup,
    place::{Doubt, Place},
};

const MAX_OWNERS_SEARCHED: usize = 24;
const MAX_OWNERS: usize = 3;

/// Where the app's own code writes an element, or the library component that makes it.
pub struct ElementSource {
    pub place: Place,
    /// The component that is used there, where the element is not written there itself.
    pub made_by: Option<String>,
    pub component: Option<Component>,
    /// The components that write that one, innermost first.
    pub owners: Vec<(String, Place)>,
}

impl Lookup {
    /// `owners` is what the page's `ownersOf(element)` gave.
    pub async fn element(&mut self, owners: &[Owner]) -> Option<ElementSource> {
        let mut found: Option<ElementSource> = None;
        let mut inner: Option<&Component> = None;
        for Owner { site, component } in owners.iter().take(MAX_OWNERS_SEARCHED) {
            let made_by = std::mem::replace(&mut inner, component.as_ref()).map(|inner| inner.name.clone());
            let Some(site) = site else { continue };
            let Some(place) = self.site(site).await.map(doubt_unless_markup) else { continue };
            match (&mut found, component) {
                (None, _) => {
                    found = Some(ElementSource { place, made_by, component: component.clone(), owners: Vec::new() });
                }
                (Some(found), Some(component)) if found.owners.len() < MAX_OWNERS => {
                    found.owners.push((component.name.clone(), place));
                }
                _ => break,
            }
        }
        found
    }
}

/// WebKit drops the frame of a function that ends in a call, and the next one did not write the element.
fn doubt_unless_markup(place: Place) -> Place {
    let writes_markup = |text: &String| ["<", "createElement", "jsx", "h("].iter().any(|sign| text.contains(sign));
    if place.text.as_ref().is_none_or(writes_markup) { place } else { Place::alone(place.file, Doubt::Unknown) }
}
