//! The present text of a component file or stylesheet that a page names.

use url::Url;

use crate::{code::Original, fetch::Wanted, lookup::Lookup, names::path_of, template};

/// Vite is asked for no other kind of file.
const KINDS: [&str; 6] = [".vue", ".svelte", ".css", ".scss", ".less", ".astro"];

impl Lookup {
    /// From git's file, else as the page's own Vite server would show it in a tab.
    pub(crate) async fn written(&self, name: &str) -> Original {
        let path = path_of(name, None);
        if let Some(tracked) = self.tracked(path.clone()).await {
            return Original { path, ..tracked };
        }
        let text = self.in_time(self.ask_vite(&path)).await;
        Original::new(path, text.map(Into::into))
    }

    /// The template of an Angular component that keeps it in a file of its own.
    pub(crate) async fn template_of(&self, component: &Original) -> Option<Original> {
        let name = template::template_url(component.text.as_deref()?)?;
        let folder = component.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let url = Url::parse(&format!("file:///{folder}/")).ok()?.join(name).ok()?;
        self.tracked(path_of(url.as_str(), None).trim_start_matches('/').to_owned()).await
    }

    pub(crate) async fn tracked(&self, path: String) -> Option<Original> {
        let file = self.with_files(|files| files?.find(&Original::new(path, None))).await?;
        Some(Original::new(file.path, Some(file.text?.into())))
    }

    async fn ask_vite(&self, path: &str) -> Option<String> {
        KINDS.iter().find(|kind| path.ends_with(*kind))?;
        let is_absolute = path.starts_with('/') || path.get(1..2) == Some(":");
        let mut url = self.page.url.clone();
        url.set_path(&format!("{}/{}", if is_absolute { "/@fs" } else { "" }, path.trim_start_matches('/')));
        // Asked for as a module, it would enter Vite's graph, and each later edit would reload the page.
        let file = self.sources.fetcher.get(&self.page.url, &url, Wanted::Document).await?;
        (!file.is_html && !file.text.contains("/@vite/client")).then_some(file.text)
    }
}
