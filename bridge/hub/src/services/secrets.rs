//! Learns the secrets that pages report, and takes each new secret out of all that the hub has stored.

use std::{sync::Arc, time::Duration};

use tabwire_protocol::wire::link::Secret;
use tabwire_redact::FIELD_KIND;

use super::hub::Hub;
use crate::registry::Tab;

/// Secrets come in bursts, and a rewrite reads all that their project has stored.
const REWRITE_DELAY: Duration = Duration::from_secs(1);

impl Hub {
    /// The processes of any agent that sees the tab may print what the page sends them.
    pub fn learn_secrets(&self, tab: &Tab, secrets: &[Secret]) {
        if tab.is_paused() {
            return;
        }
        let registry = self.registry();
        let mut projects = Vec::from_iter(registry.sessions_seeing(tab).iter().map(|session| session.project.clone()));
        projects.push(registry.project_shown_by(tab));
        drop(registry);
        projects.dedup();
        for redactor in projects.iter().map(|project| self.redactor(project.as_deref())) {
            for Secret { name, value } in secrets {
                match name {
                    Some(name) => redactor.learn_stored(name, value),
                    None => drop(redactor.mark(FIELD_KIND, value)),
                }
            }
        }
    }

    /// Call before stored text is read or searched. It returns at once unless a secret was learned.
    pub fn rewrite_stored(&self) {
        for (project, redactor) in self.redactors.needing_rewrite() {
            redactor.rewrite_stored(|secrets| {
                let rewrite =
                    |text: &str| secrets.occur_in(text).then(|| redactor.recording(&[]).text(text).into_owned());
                self.journal.rewrite(&redactor, secrets);
                for process in self.processes.all().iter().filter(|process| process.starter.project == project) {
                    process.log.output().rewrite(rewrite);
                }
                self.inbox.rewrite(project.as_deref(), rewrite);
                self.snapshots.rewrite(rewrite);
            });
        }
    }

    /// Also with no reader, since the inbox is on disk, and since old secrets are forgotten only after a rewrite.
    pub async fn keep_rewriting_stored(self: &Arc<Self>) {
        loop {
            self.secret_learned.notified().await;
            tokio::time::sleep(REWRITE_DELAY).await;
            let hub = self.clone();
            drop(tokio::task::spawn_blocking(move || hub.rewrite_stored()).await);
        }
    }
}
