//! The present text of a component file or stylesheet that a page names.

use super::{Lookup, code::Original, names::path_of};

/// Vite is asked for no other kind of file.
const KINDS: [&str; 6] = [".vue", ".svelte", ".css", ".scss", ".less", ".astro"];

impl Lookup {
    /// From git's file, else as the page's own Vite server gives it to any script of the page.
    pub(super) async fn written(&self, name: &str) -> Original {
        let path = path_of(name, None);
        if let Some(tracked) = self.tracked(path.clone()).await {
            return Original { path, ..tracked };
        }
        let text = self.in_time(self.ask_vite(&path)).await;
        Original::new(path, text.map(Into::into))
    }

    pub(super) async fn tracked(&self, path: String) -> Option<Original> {
        let file = self.with_files(|files| files?.find(&Original::new(path, None))).await?;
        Some(Original::new(file.path, Some(file.text?.into())))
    }

    async fn ask_vite(&self, path: &str) -> Option<String> {
        KINDS.iter().find(|kind| path.ends_with(*kind))?;
        let is_absolute = path.starts_with('/') || path.get(1..2) == Some(":");
        let mut url = self.page.url.clone();
        url.set_path(&format!("{}/{}", if is_absolute { "/@fs" } else { "" }, path.trim_start_matches('/')));
        url.set_query(Some("raw"));
        let module = self.sources.fetcher.get(&self.page.url, &url, "*/*").await?.text;
        let literal = module.strip_prefix("export default ")?;
        serde_json::Deserializer::from_str(literal).into_iter().next()?.ok()
    }
}
