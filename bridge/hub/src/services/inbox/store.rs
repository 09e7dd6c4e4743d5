//! The messages, each in an owner-only file of its own that is replaced whole or not at all.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tabwire_protocol::clock;
use tabwire_protocol::{
    home::Home,
    wire::panel::{Note, NoteState},
};
use tokio::sync::watch;

use super::{
    address::Address,
    questions::{Question, Receipt},
};
use crate::{
    registry::{Registry, Session},
    services::{disk_queue::DiskQueue, files::write_atomically},
};

const FOLDER: &str = "inbox";
const FORMAT: u32 = 1;
const WAITING_PER_ORIGIN: usize = 200;
const WAITING_BYTES: usize = 64 << 20;
/// Messages that no longer wait are kept only for the panel to show.
const SETTLED_KEPT: usize = 200;
const THREAD_LENGTH: usize = 50;
const LIFE_MS: u64 = 30 * 24 * 60 * 60 * 1000;

pub struct Inbox {
    home: Home,
    disk: DiskQueue,
    all: Mutex<Messages>,
    changes: watch::Sender<()>,
}

#[derive(Default)]
struct Messages {
    /// By the number in the file's name, so oldest first.
    messages: BTreeMap<u64, StoredMessage>,
    /// Above that of every file, also those that this version cannot read.
    next_number: u64,
}

/// A message or a reply.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredMessage {
    version: u32,
    pub ts: u64,
    pub address: Address,
    note: Note,
    /// Emptied on delivery.
    pub contents: Contents,
    /// Absent until the message is read. A hub that does not know the field ignores it, so the format is the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    receipt: Option<Receipt>,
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

impl StoredMessage {
    pub fn new(address: Address, note: Note, contents: Contents) -> Self {
        Self { version: FORMAT, ts: clock::now(), address, note, contents, receipt: None }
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
    /// A file that is damaged, or of another version, is left as it is and costs no other message.
    pub fn open(home: &Home, disk: DiskQueue) -> Arc<Self> {
        let mut all = Messages::default();
        for path in fs::read_dir(home.path().join(FOLDER)).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let Some(number) = number_of(&path) else { continue };
            all.next_number = all.next_number.max(number.saturating_add(1));
            match read_message(&path) {
                Ok(message) => drop(all.messages.insert(number, message)),
                Err(error) => tracing::warn!("skipping {}: {error}", path.display()),
            }
        }
        let inbox = Self { home: home.clone(), disk, all: all.into(), changes: watch::Sender::default() };
        inbox.prune();
        Arc::new(inbox)
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub fn holds(&self, address: &Address, id: &str) -> bool {
        self.all.lock().holds(address, id)
    }

    /// Returns once the message is on disk, with whether it was new.
    pub async fn add(self: &Arc<Self>, message: StoredMessage) -> Result<bool> {
        let inbox = self.clone();
        self.disk.run(move || inbox.add_now(message)).await
    }

    /// Runs in the disk queue, so no other message is added meanwhile.
    fn add_now(&self, message: StoredMessage) -> Result<bool> {
        self.prune();
        let all = self.all.lock();
        if all.holds(&message.address, &message.note.id) {
            return Ok(false);
        }
        if message.waits() {
            let waiting = || all.messages.values().filter(|held| held.waits());
            let count = waiting().filter(|held| held.address.origin == message.address.origin).count();
            let size = |held: &StoredMessage| held.contents.text_bytes() + held.contents.image_bytes();
            ensure!(
                count < WAITING_PER_ORIGIN && waiting().map(size).sum::<usize>() + size(&message) <= WAITING_BYTES,
                "The inbox is full. Have an agent read its messages, or run `tabwire inbox`."
            );
        }
        let number = all.next_number;
        drop(all);
        self.write(number, &message).context("Tabwire could not save the message")?;
        let mut all = self.all.lock();
        all.messages.insert(number, message);
        all.next_number = number.saturating_add(1);
        self.changes.send_replace(());
        Ok(true)
    }

    /// The numbers of the messages that wait for a session, oldest first.
    pub fn waiting_for(&self, registry: &Registry, session: &Session) -> Vec<u64> {
        let waiting = self.waiting().into_iter();
        waiting.filter(|(_, address)| address.reaches(registry, session)).map(|(number, _)| number).collect()
    }

    pub(super) fn waiting(&self) -> Vec<(u64, Address)> {
        let all = self.all.lock();
        let waiting = all.messages.iter().filter(|(_, message)| message.waits());
        waiting.map(|(number, message)| (*number, message.address.clone())).collect()
    }

    /// Hands over those of the messages that still wait, in order, for as long as `has_room` says. Nobody else gets them.
    /// On disk they wait until [`Self::confirm`], so a hub that dies in between repeats them and loses none.
    pub fn take(
        &self,
        numbers: &[u64],
        reader: &str,
        mut has_room: impl FnMut(&Contents) -> bool,
    ) -> Vec<(u64, StoredMessage)> {
        let mut all = self.all.lock();
        let mut taken = Vec::new();
        for number in numbers {
            let Some(message) = all.messages.get_mut(number).filter(|message| message.waits()) else { continue };
            if !has_room(&message.contents) {
                break;
            }
            let contents = std::mem::take(&mut message.contents);
            let receipt = Receipt { reader: reader.into(), ts: clock::now(), tab: contents.tab.clone() };
            taken.push((*number, StoredMessage { contents, ..message.clone() }));
            message.receipt = Some(receipt);
            message.note.state = NoteState::Read;
        }
        taken
    }

    /// The reply that carries a taken message has left.
    pub(super) fn confirm(self: &Arc<Self>, number: u64) {
        if let Some(message) = self.all.lock().messages.get(&number) {
            self.save_settled(number, message);
        }
    }

    /// The reply that was to carry a taken message never left.
    pub(super) fn put_back(self: &Arc<Self>, number: u64, message: StoredMessage) {
        let mut all = self.all.lock();
        // Another agent's answer may have replaced the file meanwhile.
        let (inbox, stored) = (self.clone(), message.clone());
        self.disk.push(move || drop(inbox.write(number, &stored)));
        all.messages.insert(number, message);
        self.changes.send_replace(());
    }

    /// The messages that the session has read lately, newest first.
    pub fn questions_to(&self, registry: &Registry, session: &Session) -> Vec<Question> {
        let mut questions = Vec::new();
        for StoredMessage { address, note, receipt, .. } in self.all.lock().messages.values().rev() {
            if let Some(receipt) = receipt.as_ref().filter(|receipt| receipt.invites_answer(registry, session, address))
            {
                let is_answered = note.state == NoteState::Answered;
                questions.push(Question { tab: receipt.tab.clone(), address: address.clone(), is_answered });
            }
        }
        questions
    }

    pub fn mark_answered(self: &Arc<Self>, address: &Address, session: &Session) {
        for (number, message) in &mut self.all.lock().messages {
            let is_own = message.receipt.as_ref().is_none_or(|receipt| receipt.may_be_of(session));
            if is_own && message.note.state == NoteState::Read && message.address.shares_thread_with(address) {
                message.note.state = NoteState::Answered;
                self.save_settled(*number, message);
            }
        }
    }

    /// Replaces each text of a project's messages for which `rewrite` gives another, also on disk.
    pub fn rewrite(self: &Arc<Self>, project: Option<&Path>, rewrite: impl Fn(&str) -> Option<String>) {
        let mut all = self.all.lock();
        for (&number, message) in all.messages.iter_mut().filter(|(_, held)| held.address.project() == project) {
            let mut has_changed = false;
            for text in message.contents.lines.iter_mut().chain([&mut message.note.text, &mut message.note.summary]) {
                if let Some(rewritten) = rewrite(text) {
                    (*text, has_changed) = (rewritten, true);
                }
            }
            if has_changed {
                let (inbox, stored) = (self.clone(), message.clone());
                self.disk.push(move || drop(inbox.write(number, &stored)));
                self.changes.send_replace(());
            }
        }
    }

    /// The latest notes, oldest first. It has all that wait, however many.
    pub fn thread(&self, address: &Address) -> Vec<Note> {
        let all = self.all.lock();
        let messages: Vec<_> = all.messages.values().filter(|held| held.address.shares_thread_with(address)).collect();
        let first_recent = messages.len().saturating_sub(THREAD_LENGTH);
        let shown =
            messages.into_iter().enumerate().filter(|(index, message)| *index >= first_recent || message.waits());
        shown.map(|(_, message)| message.note.clone()).collect()
    }

    fn save_settled(self: &Arc<Self>, number: u64, message: &StoredMessage) {
        let (inbox, message) = (self.clone(), message.clone());
        self.disk.push(move || {
            // On a full disk, the old file would have the next hub deliver the message again.
            if inbox.write(number, &message).is_err() {
                inbox.remove_file(number);
            }
            inbox.changes.send_replace(());
        });
    }

    fn prune(&self) {
        let mut all = self.all.lock();
        let settled = all.messages.values().filter(|message| !message.waits()).count();
        let surplus =
            all.messages.extract_if(.., |_, message| !message.waits()).take(settled.saturating_sub(SETTLED_KEPT));
        let mut removed: Vec<_> = surplus.collect();
        let oldest_kept = clock::now().saturating_sub(LIFE_MS);
        removed.extend(all.messages.extract_if(.., |_, message| message.ts < oldest_kept));
        drop(all);
        for (number, _) in removed {
            self.remove_file(number);
        }
    }

    fn write(&self, number: u64, message: &StoredMessage) -> io::Result<()> {
        self.home.folder(FOLDER)?;
        write_atomically(&self.path(number), &serde_json::to_vec(message)?)
    }

    fn remove_file(&self, number: u64) {
        let _ = fs::remove_file(self.path(number));
    }

    fn path(&self, number: u64) -> PathBuf {
        self.home.path().join(FOLDER).join(format!("{number}.json"))
    }
}

impl Messages {
    fn holds(&self, address: &Address, id: &str) -> bool {
        self.messages.values().any(|held| held.note.id == id && held.address.origin == address.origin)
    }
}

fn number_of(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_suffix(".json")?.parse().ok()
}

fn read_message(path: &Path) -> Result<StoredMessage> {
    let message: StoredMessage = serde_json::from_slice(&fs::read(path)?)?;
    ensure!(message.version == FORMAT, "it has format {}, and this hub reads format {FORMAT}", message.version);
    Ok(message)
}

#[cfg(test)]
pub(super) mod tests {
    use serde_json::json;

    use super::*;

    pub fn message(origin: &str, id: usize) -> StoredMessage {
        let address = serde_json::from_value(json!({ "origin": origin, "port": 1, "isDemo": false })).unwrap();
        let note = Note { id: id.to_string(), text: String::new(), summary: String::new(), state: NoteState::Sent };
        StoredMessage::new(address, note, Contents { lines: vec![format!("line {id}")], ..Contents::default() })
    }

    async fn take_all(inbox: &Arc<Inbox>) -> Vec<String> {
        let numbers: Vec<_> = inbox.waiting().into_iter().map(|(number, _)| number).collect();
        let taken = inbox.take(&numbers, "agent", |_| true);
        numbers.iter().for_each(|number| inbox.confirm(*number));
        inbox.disk.flush().await;
        taken.into_iter().flat_map(|(_, message)| message.contents.lines).collect()
    }

    fn open(home: &Home) -> Arc<Inbox> {
        Inbox::open(home, DiskQueue::default())
    }

    fn new_home() -> (tempfile::TempDir, Home) {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::open(folder.path()).unwrap();
        (folder, home)
    }

    #[tokio::test]
    async fn a_message_is_delivered_once_across_restarts_and_repeats() {
        let (_folder, home) = new_home();
        assert!(open(&home).add(message("http://a.test", 1)).await.unwrap());
        assert!(!open(&home).add(message("http://a.test", 1)).await.unwrap());
        assert_eq!(take_all(&open(&home)).await, ["line 1"]);
        assert!(!open(&home).add(message("http://a.test", 1)).await.unwrap());
        assert!(take_all(&open(&home)).await.is_empty());
    }

    #[tokio::test]
    async fn a_damaged_or_newer_file_is_left_alone_and_costs_no_other() {
        let (_folder, home) = new_home();
        let inbox = open(&home);
        for added in [
            message("http://a.test", 0),
            message("http://a.test", 1),
            StoredMessage { version: 2, ..message("http://a.test", 2) },
        ] {
            inbox.add(added).await.unwrap();
        }
        fs::write(inbox.path(1), "{").unwrap();
        let newer = fs::read(inbox.path(2)).unwrap();

        let inbox = open(&home);
        inbox.add(message("http://a.test", 3)).await.unwrap();
        assert_eq!(take_all(&inbox).await, ["line 0", "line 3"]);
        assert_eq!(fs::read(inbox.path(2)).unwrap(), newer);
    }

    #[tokio::test]
    async fn a_full_inbox_refuses_that_origin_and_drops_nothing() {
        let (_folder, home) = new_home();
        let inbox = open(&home);
        for id in 0..WAITING_PER_ORIGIN {
            inbox.add(message("http://a.test", id)).await.unwrap();
        }
        assert!(
            inbox.add(message("http://a.test", WAITING_PER_ORIGIN)).await.unwrap_err().to_string().contains("full")
        );
        inbox.add(message("http://b.test", 0)).await.unwrap();
        assert_eq!(take_all(&inbox).await.len(), WAITING_PER_ORIGIN + 1);
    }

    #[tokio::test]
    async fn a_message_that_nobody_came_for_expires() {
        let (_folder, home) = new_home();
        open(&home).add(StoredMessage { ts: clock::now() - LIFE_MS - 1, ..message("http://a.test", 0) }).await.unwrap();
        let inbox = open(&home);
        assert!(inbox.waiting().is_empty() && !inbox.path(0).exists());
    }
}
