//! Finds a served file among the project's. Only files that git tracks are ever read. Everything here blocks.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant, UNIX_EPOCH},
};

use parking_lot::Mutex;
use tabwire_protocol::{clock, host};
use tabwire_supervisor::git_in;

use crate::{code::Original, fetch::decode, page::Page};

const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_CANDIDATES: usize = 20;
const MAX_PROJECTS: usize = 16;
/// A listing is used for this long, or for fifty times as long as it took to make.
const LISTING_LIFE: Duration = Duration::from_secs(2);

/// A project's root, and the port of its dev server if that is on this machine.
type Served = (PathBuf, Option<u16>);

#[derive(Default)]
pub(crate) struct Projects(Mutex<HashMap<Served, Arc<Listing>>>);

/// The paths that git does not ignore, by file name, each with whether it is tracked.
struct Listing {
    by_name: HashMap<String, Vec<(String, bool)>>,
    /// The dev server's folder with a closing slash, if it is known to be one below the root.
    served_from: String,
    expires: Instant,
}

pub(crate) struct Files {
    root: PathBuf,
    listing: Arc<Listing>,
}

pub(crate) struct File {
    /// Relative to the project.
    pub path: String,
    pub edited_at: u64,
    pub bytes: usize,
    /// Only of a tracked file.
    pub text: Option<String>,
}

impl Projects {
    pub fn files(&self, page: &Page) -> Option<Files> {
        let root = dunce::canonicalize(page.project.as_ref()?).ok()?;
        let key = (root.clone(), page.url.port_or_known_default().filter(|_| host::is_development(&page.url)));
        let known = self.0.lock().get(&key).filter(|listing| listing.expires > Instant::now()).cloned();
        let listing = known.unwrap_or_else(|| {
            let listing = Arc::new(Listing::of(&root, key.1));
            let mut listings = self.0.lock();
            if listings.len() >= MAX_PROJECTS {
                listings.clear();
            }
            listings.insert(key, listing.clone());
            listing
        });
        Some(Files { root, listing })
    }
}

impl Listing {
    /// Empty outside a git work tree.
    fn of(root: &Path, port: Option<u16>) -> Self {
        let started = Instant::now();
        let arguments = "ls-files -z -t --cached --others --exclude-standard -x node_modules";
        let output = git_in(root).args(arguments.split(' ')).output();
        let output = output.map(|output| output.stdout).unwrap_or_default();
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for (status, path) in String::from_utf8_lossy(&output).split('\0').filter_map(|line| line.split_once(' ')) {
            by_name.entry(name_of(path).to_owned()).or_default().push((path.to_owned(), status != "?"));
        }
        let folder = port.and_then(tabwire_supervisor::directory_serving).and_then(|folder| relative(root, &folder));
        let served_from = folder.filter(|folder| !folder.is_empty()).map(|folder| folder + "/").unwrap_or_default();
        Self { by_name, served_from, expires: Instant::now() + LISTING_LIFE.max(started.elapsed() * 50) }
    }
}

impl Files {
    /// The one file that fits the name best and, where that can be told, has much the same text.
    pub fn find(&self, original: &Original) -> Option<File> {
        let name = original.path.as_str();
        if let Some(path) = relative(&self.root, Path::new(name)) {
            return self.open(&path);
        }
        let listed = self.listing.by_name.get(name_of(name)).into_iter().flatten().map(|(path, _)| path.clone());
        let guessed = ["", "public/"].map(|folder| format!("{}{folder}{name}", self.listing.served_from));
        let mut paths: Vec<_> = listed.chain(guessed).collect::<HashSet<_>>().into_iter().collect();
        let fit =
            |path: &str| (shared_end(path, name), path.starts_with(&self.listing.served_from), self.is_at(path, name));
        paths.sort_by_key(|path| std::cmp::Reverse(fit(path)));
        let files = paths.iter().take(MAX_CANDIDATES).filter_map(|path| self.open(path));
        let mut ranked: Vec<_> = files
            .filter_map(|file| {
                let ends_alike =
                    [name, &file.path].iter().any(|it| shared_end(&file.path, name) == it.split('/').count());
                let is_same = match (original.text.as_deref(), file.text.as_deref()) {
                    (Some(served), Some(text)) if served.lines().eq(text.lines()) => true,
                    (Some(served), Some(text)) if is_version_of(served, text) => false,
                    (None, _) | (_, None) if ends_alike => false,
                    _ => return None,
                };
                let is_served = !self.listing.served_from.is_empty() && self.is_at(&file.path, name);
                Some(((is_served, is_same, fit(&file.path)), file))
            })
            .collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let (rank, best) = ranked.pop()?;
        ranked.last().is_none_or(|(next, _)| *next < rank).then_some(best)
    }

    fn is_at(&self, path: &str, name: &str) -> bool {
        path.strip_prefix(&self.listing.served_from) == Some(name)
    }

    /// When the edit was made that `original` shows. Nothing if the file has moved on from it, or is not found.
    pub fn edit_in(&self, original: &Original) -> Option<u64> {
        let file = self.find(original)?;
        let differs = original.text.as_deref().zip(file.text).is_some_and(|(old, new)| !old.lines().eq(new.lines()));
        (!differs && file.edited_at <= clock::now()).then_some(file.edited_at)
    }

    /// A regular file inside the project, with no link and no hidden name on the way to it.
    fn open(&self, path: &str) -> Option<File> {
        let full = self.root.join(path);
        if path.split('/').any(|part| part.is_empty() || part.starts_with('.') || part.contains(':')) {
            return None;
        }
        let metadata = fs::metadata(&full)
            .ok()
            .filter(|it| it.is_file() && dunce::canonicalize(&full).is_ok_and(|it| it == full))?;
        let mut namesakes = self.listing.by_name.get(name_of(path)).into_iter().flatten();
        let may_read =
            metadata.len() <= MAX_FILE_BYTES && namesakes.any(|(other, is_tracked)| *is_tracked && other == path);
        Some(File {
            path: path.to_owned(),
            edited_at: metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_millis() as u64,
            bytes: metadata.len() as usize,
            text: may_read.then(|| fs::read(&full).ok()).flatten().map(|bytes| decode(&bytes)),
        })
    }
}

fn relative(root: &Path, path: &Path) -> Option<String> {
    Some(path.strip_prefix(root).ok()?.to_str()?.replace('\\', "/"))
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn shared_end(one: &str, other: &str) -> usize {
    one.rsplit('/').zip(other.rsplit('/')).take_while(|(one, other)| one == other).count()
}

/// Whether two texts share a third of the shorter one's lines, as a file does with itself after an edit or a rewrite.
fn is_version_of(one: &str, other: &str) -> bool {
    let [one, other] =
        [one, other].map(|text| text.lines().map(str::trim).filter(|it| it.len() > 9).collect::<HashSet<_>>());
    one.intersection(&other).count() * 3 >= one.len().min(other.len()).max(1)
}
