//! The hub's side of one page's panel.

use std::sync::Arc;

use anyhow::{Result, ensure};
use tabwire_browser::Link;
use tabwire_protocol::clock;
use tabwire_protocol::wire::{
    link::HubMessage,
    panel::{DesignStep, PanelRequest, PanelUpdate, UserMessage},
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

/// The panel sends one message at a time, so only a script that floods the hub fills this.
const QUEUED_REQUESTS: usize = 32;
const LONGEST_ID: usize = 64;

/// Serves what is put in the returned queue. A message that is in it when the page closes is still kept.
pub fn serve_panel(hub: Arc<Hub>, tab: Arc<Tab>, link: Arc<Link>) -> mpsc::Sender<PanelRequest> {
    let (queue, mut requests) = mpsc::channel(QUEUED_REQUESTS);
    tokio::spawn(async move {
        let (mut changes, mut rules) = (hub.inbox.changes(), hub.rule_changes());
        let mut is_watching = false;
        let (mut pushed, mut outcome) = (None, None);
        loop {
            let address = Address::of(&hub.registry(), &tab);
            if let Some(notes) = is_watching.then(|| hub.inbox.thread(&address))
                && pushed.as_ref() != Some(&notes)
            {
                link.notify(&HubMessage::Panel(PanelUpdate::Thread { notes: notes.clone() }));
                pushed = Some(notes);
            }
            // After the thread, so that a message never vanishes from the panel in between.
            if let Some(outcome) = outcome.take() {
                link.notify(&HubMessage::Panel(outcome));
            }
            tokio::select! {
                request = requests.recv() => match request {
                    None => return,
                    Some(PanelRequest::Watch) => (is_watching, pushed) = (true, None),
                    Some(PanelRequest::Send { message }) => {
                        let id = message.id.clone();
                        let received = receive(&hub, &tab, *message).await;
                        outcome = Some(received.unwrap_or_else(|error| PanelUpdate::Refused { id, reason: format!("{error:#}") }));
                    }
                },
                _ = changes.changed(), if is_watching => {}
                _ = rules.changed() => {}
            }
        }
    });
    queue
}

/// An error means that the message is refused as it stands.
async fn receive(hub: &Arc<Hub>, tab: &Tab, message: UserMessage) -> Result<PanelUpdate> {
    let (id, address) = (message.id.clone(), Address::of(&hub.registry(), tab));
    // A repeat must not be refused for what has changed since, or the user would send it a second time.
    if hub.inbox.holds(&address, &id) {
        return Ok(PanelUpdate::Stored { id });
    }
    ensure!(id.len() <= LONGEST_ID, "The message's id is over {LONGEST_ID} bytes. Reload the page.");
    check_permission(hub, tab)?;
    if tab.is_paused() {
        return Ok(PanelUpdate::Deferred { id, reason: "Your messages wait while the tab is paused.".into() });
    }
    let ends_offer = (message.design.as_ref())
        .is_some_and(|design| matches!(design.step, DesignStep::Accept | DesignStep::End | DesignStep::Hide));
    let (note, contents, events) =
        compose_user_message(&hub.redactor_of(tab), &mut hub.lookup(tab), &tab.id, message).await?;
    if ends_offer {
        *tab.offered_by.lock() = None;
    }
    match hub.inbox.add(StoredMessage::new(address, note, contents)).await {
        Ok(true) => {
            for event in events {
                hub.journal.record(&tab.source(), clock::now(), event);
            }
        }
        Ok(false) => {}
        Err(error) => return Ok(PanelUpdate::Deferred { id, reason: format!("{error:#}") }),
    }
    Ok(PanelUpdate::Stored { id })
}

fn check_permission(hub: &Hub, tab: &Tab) -> Result<()> {
    let (registry, origin) = (hub.registry(), &tab.origin);
    ensure!(registry.settings.show_panel, "The panel is turned off in Tabwire's settings.");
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
