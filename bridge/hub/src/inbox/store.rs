//! The letters, each in an owner-only file of its own that is replaced whole or not at all.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tabwire_protocol::{
    home::Home,
    wire::panel::{Note, NoteState},
};
use tokio::sync::watch;

use super::Address;
use crate::{clock, files::write_atomically};

const FOLDER: &str = "inbox";
const FORMAT: u32 = 1;
const WAITING_PER_ORIGIN: usize = 50;
const WAITING_BYTES: usize = 64 << 20;
/// Letters that no longer wait are kept only for the panel to show.
const SETTLED_KEPT: usize = 200;
const THREAD_LENGTH: usize = 50;
const LIFE_MS: u64 = 30 * 24 * 60 * 60 * 1000;

pub struct Inbox {
    home: Home,
    shelf: Mutex<Shelf>,
    changes: watch::Sender<()>,
}

#[derive(Default)]
struct Shelf {
    /// By the number in the file's name, so oldest first.
    letters: BTreeMap<u64, Letter>,
    /// Above that of every file, also those that this version cannot read.
    next_number: u64,
}

/// A message or a reply.
#[derive(Clone, Serialize, Deserialize)]
pub struct Letter {
    version: u32,
    pub ts: u64,
    pub address: Address,
    note: Note,
    /// Emptied on delivery.
    pub contents: Contents,
}

/// What the agent gets: redacted, with the page's words quoted.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Contents {
    pub tab: String,
    pub lines: Vec<String>,
    pub images: Vec<Image>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    pub mime_type: String,
    /// Base64.
    pub data: String,
}

impl Letter {
    pub fn new(address: Address, note: Note, contents: Contents) -> Self {
        Self { version: FORMAT, ts: clock::now(), address, note, contents }
    }

    fn waits(&self) -> bool {
        self.note.state == NoteState::Sent
    }
}

impl Contents {
    pub fn text_bytes(&self) -> usize {
        self.lines.iter().map(|line| line.len() + 1).sum()
    }

    pub fn image_bytes(&self) -> usize {
        self.images.iter().map(|image| image.data.len()).sum()
    }
}

impl Inbox {
    /// A file that is damaged, or of another version, is left as it is and costs no other letter.
    pub fn open(home: &Home) -> Self {
        let mut shelf = Shelf::default();
        for path in fs::read_dir(home.path().join(FOLDER)).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let Some(number) = number_of(&path) else { continue };
            shelf.next_number = shelf.next_number.max(number.saturating_add(1));
            match read_letter(&path) {
                Ok(letter) => drop(shelf.letters.insert(number, letter)),
                Err(error) => tracing::warn!("skipping {}: {error}", path.display()),
            }
        }
        let inbox = Self { home: home.clone(), shelf: shelf.into(), changes: watch::Sender::default() };
        inbox.prune(&mut inbox.shelf.lock());
        inbox
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub fn holds(&self, address: &Address, id: &str) -> bool {
        self.shelf.lock().holds(address, id)
    }

    /// Returns once the letter is on disk, with whether it was new.
    pub fn add(&self, letter: Letter) -> Result<bool> {
        let mut shelf = self.shelf.lock();
        if shelf.holds(&letter.address, &letter.note.id) {
            return Ok(false);
        }
        self.prune(&mut shelf);
        if letter.waits() {
            let waiting = || shelf.letters.values().filter(|held| held.waits());
            let count = waiting().filter(|held| held.address.origin == letter.address.origin).count();
            let size = |held: &Letter| held.contents.text_bytes() + held.contents.image_bytes();
            ensure!(
                count < WAITING_PER_ORIGIN && waiting().map(size).sum::<usize>() + size(&letter) <= WAITING_BYTES,
                "The inbox is full. Have an agent read its messages, or run `tabwire inbox`, then send this again."
            );
        }
        let number = shelf.next_number;
        self.write(number, &letter).context("Tabwire could not save the message")?;
        shelf.letters.insert(number, letter);
        shelf.next_number = number.saturating_add(1);
        self.changes.send_replace(());
        Ok(true)
    }

    pub fn waiting(&self) -> Vec<(u64, Address)> {
        let shelf = self.shelf.lock();
        let waiting = shelf.letters.iter().filter(|(_, letter)| letter.waits());
        waiting.map(|(number, letter)| (*number, letter.address.clone())).collect()
    }

    /// Hands over those of the letters that still wait, in order, for as long as `has_room` says. Nobody else gets them.
    /// On disk they wait until [`Self::confirm`], so a hub that dies in between repeats them and loses none.
    pub fn take(&self, numbers: &[u64], mut has_room: impl FnMut(&Contents) -> bool) -> Vec<(u64, Letter)> {
        let mut shelf = self.shelf.lock();
        let mut taken = Vec::new();
        for number in numbers {
            let Some(letter) = shelf.letters.get_mut(number).filter(|letter| letter.waits()) else { continue };
            if !has_room(&letter.contents) {
                break;
            }
            let contents = std::mem::take(&mut letter.contents);
            taken.push((*number, Letter { contents, ..letter.clone() }));
            letter.note.state = NoteState::Read;
        }
        taken
    }

    /// The reply that carries a taken letter has left.
    pub(super) fn confirm(&self, number: u64) {
        if let Some(letter) = self.shelf.lock().letters.get(&number) {
            self.save_settled(number, letter);
        }
    }

    /// The reply that was to carry a taken letter never left.
    pub(super) fn put_back(&self, number: u64, letter: Letter) {
        let mut shelf = self.shelf.lock();
        // Another agent's answer may have replaced the file meanwhile.
        let _ = self.write(number, &letter);
        shelf.letters.insert(number, letter);
        self.changes.send_replace(());
    }

    pub fn mark_answered(&self, address: &Address) {
        for (number, letter) in &mut self.shelf.lock().letters {
            if letter.note.state == NoteState::Read && letter.address.shares_thread_with(address) {
                letter.note.state = NoteState::Answered;
                self.save_settled(*number, letter);
            }
        }
    }

    /// The latest notes, oldest first. It has all that wait, since a page knows by that that they arrived.
    pub fn thread(&self, address: &Address) -> Vec<Note> {
        let shelf = self.shelf.lock();
        let letters: Vec<_> = shelf.letters.values().filter(|held| held.address.shares_thread_with(address)).collect();
        let first_recent = letters.len().saturating_sub(THREAD_LENGTH);
        let shown = letters.into_iter().enumerate().filter(|(index, letter)| *index >= first_recent || letter.waits());
        shown.map(|(_, letter)| letter.note.clone()).collect()
    }

    fn save_settled(&self, number: u64, letter: &Letter) {
        // On a full disk, the old file would have the next hub deliver the letter again.
        if self.write(number, letter).is_err() {
            self.remove_file(number);
        }
        self.changes.send_replace(());
    }

    fn prune(&self, shelf: &mut Shelf) {
        let mut excess = shelf.letters.values().filter(|letter| !letter.waits()).count().saturating_sub(SETTLED_KEPT);
        let oldest_kept = clock::now().saturating_sub(LIFE_MS);
        shelf.letters.retain(|number, letter| {
            let is_surplus = excess > 0 && !letter.waits();
            excess -= usize::from(is_surplus);
            let goes = is_surplus || letter.ts < oldest_kept;
            if goes {
                self.remove_file(*number);
            }
            !goes
        });
    }

    fn write(&self, number: u64, letter: &Letter) -> io::Result<()> {
        self.home.folder(FOLDER)?;
        write_atomically(&self.path(number), &serde_json::to_vec(letter)?)
    }

    fn remove_file(&self, number: u64) {
        let _ = fs::remove_file(self.path(number));
    }

    fn path(&self, number: u64) -> PathBuf {
        self.home.path().join(FOLDER).join(format!("{number}.json"))
    }
}

impl Shelf {
    fn holds(&self, address: &Address, id: &str) -> bool {
        self.letters.values().any(|held| held.note.id == id && held.address.origin == address.origin)
    }
}

fn number_of(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_suffix(".json")?.parse().ok()
}

fn read_letter(path: &Path) -> Result<Letter> {
    let letter: Letter = serde_json::from_slice(&fs::read(path)?)?;
    ensure!(letter.version == FORMAT, "it has format {}, and this hub reads format {FORMAT}", letter.version);
    Ok(letter)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn letter(origin: &str, id: usize) -> Letter {
        let address = serde_json::from_value(json!({ "origin": origin, "port": 1, "isDemo": false })).unwrap();
        let note = Note { id: id.to_string(), text: String::new(), summary: String::new(), state: NoteState::Sent };
        Letter::new(address, note, Contents { lines: vec![format!("line {id}")], ..Contents::default() })
    }

    fn take_all(inbox: &Inbox) -> Vec<String> {
        let numbers: Vec<_> = inbox.waiting().into_iter().map(|(number, _)| number).collect();
        let taken = inbox.take(&numbers, |_| true);
        numbers.iter().for_each(|number| inbox.confirm(*number));
        taken.into_iter().flat_map(|(_, letter)| letter.contents.lines).collect()
    }

    #[test]
    fn a_letter_whose_reply_never_left_waits_again_in_this_hub_or_the_next() {
        let (_folder, hub, _) = crate::hub::scratch();
        hub.inbox.add(letter("http://a.test", 0)).unwrap();
        let handover = crate::inbox::Handover::new(&hub, hub.inbox.take(&[0], |_| true));
        assert_eq!((hub.inbox.waiting().len(), Inbox::open(&hub.home).waiting().len()), (0, 1));
        drop(handover);
        assert_eq!(take_all(&hub.inbox), ["line 0"]);
    }

    fn new_home() -> (tempfile::TempDir, Home) {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::open(folder.path()).unwrap();
        (folder, home)
    }

    #[test]
    fn a_letter_is_delivered_once_across_restarts_and_repeats() {
        let (_folder, home) = new_home();
        assert!(Inbox::open(&home).add(letter("http://a.test", 1)).unwrap());
        assert!(!Inbox::open(&home).add(letter("http://a.test", 1)).unwrap());
        assert_eq!(take_all(&Inbox::open(&home)), ["line 1"]);
        assert!(!Inbox::open(&home).add(letter("http://a.test", 1)).unwrap());
        assert!(take_all(&Inbox::open(&home)).is_empty());
    }

    #[test]
    fn a_damaged_or_newer_file_is_left_alone_and_costs_no_other() {
        let (_folder, home) = new_home();
        let inbox = Inbox::open(&home);
        for added in [
            letter("http://a.test", 0),
            letter("http://a.test", 1),
            Letter { version: 2, ..letter("http://a.test", 2) },
        ] {
            inbox.add(added).unwrap();
        }
        fs::write(inbox.path(1), "{").unwrap();
        let newer = fs::read(inbox.path(2)).unwrap();

        let inbox = Inbox::open(&home);
        inbox.add(letter("http://a.test", 3)).unwrap();
        assert_eq!(take_all(&inbox), ["line 0", "line 3"]);
        assert_eq!(fs::read(inbox.path(2)).unwrap(), newer);
    }

    #[test]
    fn a_full_inbox_refuses_that_origin_and_drops_nothing() {
        let (_folder, home) = new_home();
        let inbox = Inbox::open(&home);
        for id in 0..WAITING_PER_ORIGIN {
            inbox.add(letter("http://a.test", id)).unwrap();
        }
        assert!(inbox.add(letter("http://a.test", 99)).unwrap_err().to_string().contains("full"));
        inbox.add(letter("http://b.test", 0)).unwrap();
        assert_eq!(take_all(&inbox).len(), WAITING_PER_ORIGIN + 1);
    }

    #[test]
    fn a_letter_that_nobody_came_for_expires() {
        let (_folder, home) = new_home();
        Inbox::open(&home).add(Letter { ts: clock::now() - LIFE_MS - 1, ..letter("http://a.test", 0) }).unwrap();
        let inbox = Inbox::open(&home);
        assert!(inbox.waiting().is_empty() && !inbox.path(0).exists());
    }
}
