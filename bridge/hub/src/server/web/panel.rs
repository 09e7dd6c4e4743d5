//! The hub's side of one page's panel.

use std::sync::Arc;

use anyhow::{Result, ensure};
use tabwire_browser::Link;
use tabwire_protocol::clock;
use tabwire_protocol::wire::{
    link::HubMessage,
    panel::{PanelRequest, PanelUpdate, UserMessage},
};
use tokio::sync::mpsc;

use crate::{
    registry::Tab,
    services::{
        Hub,
        inbox::{Address, StoredMessage},
    },
    tools::compose_user_message,
};

/// Room for all that a user wrote while the hub was away.
const QUEUED_REQUESTS: usize = 32;
const LONGEST_ID: usize = 64;

/// Serves what is put in the returned queue. A message that is in it when the page closes is still kept.
pub fn serve_panel(hub: Arc<Hub>, tab: Arc<Tab>, link: Arc<Link>) -> mpsc::Sender<PanelRequest> {
    let (queue, mut requests) = mpsc::channel(QUEUED_REQUESTS);
    tokio::spawn(async move {
        let (mut changes, mut rules) = (hub.inbox.changes(), hub.rule_changes());
        let mut is_watching = false;
        let mut pushed = None;
        loop {
            let address = Address::of(&hub.registry(), &tab);
            if let Some(notes) = is_watching.then(|| hub.inbox.thread(&address))
                && pushed.as_ref() != Some(&notes)
            {
                link.notify(&HubMessage::Panel(PanelUpdate::Thread { notes: notes.clone() }));
                pushed = Some(notes);
            }
            tokio::select! {
                request = requests.recv() => match request {
                    None => return,
                    Some(PanelRequest::Watch) => (is_watching, pushed) = (true, None),
                    Some(PanelRequest::Send { message }) => {
                        let id = message.id.clone();
                        if let Err(error) = receive(&hub, &tab, *message).await {
                            link.notify(&HubMessage::Panel(PanelUpdate::Refused { id, reason: format!("{error:#}") }));
                        }
                    }
                },
                _ = changes.changed(), if is_watching => {}
                _ = rules.changed() => {}
            }
        }
    });
    queue
}

async fn receive(hub: &Arc<Hub>, tab: &Tab, message: UserMessage) -> Result<()> {
    let address = Address::of(&hub.registry(), tab);
    // A repeat must not be refused for what has changed since, or the user would send it a second time.
    if hub.inbox.holds(&address, &message.id) {
        return Ok(());
    }
    ensure!(message.id.len() <= LONGEST_ID, "The message's id is over {LONGEST_ID} bytes. Reload the page.");
    check_permission(hub, tab)?;
    let (note, contents, events) =
        compose_user_message(&hub.redactor_of(tab), &mut hub.lookup(tab), &tab.id, message).await?;
    if hub.inbox.add(StoredMessage::new(address, note, contents)).await? {
        for event in events {
            hub.journal.record(&tab.source(), clock::now(), event);
        }
    }
    Ok(())
}

fn check_permission(hub: &Hub, tab: &Tab) -> Result<()> {
    let (registry, origin) = (hub.registry(), &tab.origin);
    ensure!(registry.settings.show_panel, "The panel is turned off in Tabwire's settings.");
    ensure!(!tab.is_paused(), "This tab is paused. Resume it in Tabwire's window, then send this again.");
    let is_local = match registry.sessions_seeing(tab).as_slice() {
        [] => registry.counts_as_local(None, origin),
        sessions => sessions.iter().any(|session| registry.counts_as_local(Some(session), origin)),
    };
    ensure!(
        is_local || registry.may_send_messages(origin),
        "{origin} may not send messages to agents. Allow its messages in Tabwire's window, or run `tabwire origins messages {origin}`, then send this again."
    );
    Ok(())
}
