use std::collections::HashMap;

use anyhow::{Result, anyhow};
use parking_lot::Mutex;

/// The code of the evaluations under way, which a page that forbids eval loads as a module instead.
#[derive(Default)]
pub struct Evaluations(Mutex<HashMap<String, String>>);

/// The code is served until this is dropped.
pub struct Offer<'a> {
    pub id: String,
    among: &'a Evaluations,
}

impl Evaluations {
    pub fn offer(&self, code: &str) -> Result<Offer<'_>> {
        let mut id = [0; 16];
        getrandom::fill(&mut id).map_err(|error| anyhow!("no random numbers: {error}"))?;
        let id = format!("{:032x}", u128::from_le_bytes(id));
        self.0.lock().insert(id.clone(), code.into());
        Ok(Offer { id, among: self })
    }

    /// The module at `/tabwire/evaluate/ID/FROM/TO.js`, once. The page adds no text of its own, only where the
    /// expression to return lies, in UTF-16 units: else this route would be a way around its CSP.
    pub fn module(&self, path: &str) -> Option<String> {
        let mut steps = path.strip_prefix("/tabwire/evaluate/")?.strip_suffix(".js")?.split('/');
        let code: Vec<u16> = self.0.lock().remove(steps.next()?)?.encode_utf16().collect();
        let (from, to): (usize, usize) = (steps.next()?.parse().ok()?, steps.next()?.parse().ok()?);
        let [before, result, after] =
            [code.get(..from)?, code.get(from..to)?, code.get(to..)?].map(String::from_utf16_lossy);
        let result = if result.is_empty() { String::new() } else { format!(";return ({result}\n)") };
        Some(format!("export default async () => {{{before}{result}{after}\n}}"))
    }
}

impl Drop for Offer<'_> {
    fn drop(&mut self) {
        self.among.0.lock().remove(&self.id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_served_once_and_only_while_it_is_offered() {
        let code = Evaluations::default();
        let path = |offer: &Offer| format!("/tabwire/evaluate/{}/6/7.js", offer.id);
        let offer = code.offer("'😀'; 1").unwrap();
        assert_eq!(code.module(&path(&offer)).unwrap(), "export default async () => {'😀'; ;return (1\n)\n}");
        assert_eq!(code.module(&path(&offer)), None);
        let withdrawn = path(&code.offer("'😀'; 1").unwrap());
        assert_eq!(code.module(&withdrawn), None);
    }
}
