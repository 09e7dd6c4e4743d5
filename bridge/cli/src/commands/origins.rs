use tabwire_protocol::{
    client::Client,
    control::{Decision, Request, Standing, Status},
    home::Home,
};

use super::say;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Show the pending, allowed and denied origins
    List,
    /// Let agents see and drive an origin's pages
    Allow {
        origin: String,
        /// Only until the hub stops
        #[arg(long)]
        once: bool,
    },
    /// Refuse an origin, and never ask about it again
    Deny { origin: String },
    /// Take back an answer, so that the origin must ask again
    Forget { origin: String },
    /// Let an allowed origin's panel send messages to agents
    Messages {
        origin: String,
        /// Take that back
        #[arg(long)]
        off: bool,
    },
}

pub async fn run(home: &Home, action: Action) -> anyhow::Result<()> {
    let hub = Client::connect_or_start(home).await?;
    let (origin, decision, done) = match action {
        Action::List => return list(hub.request(Request::Status).await?),
        Action::Messages { origin, off } => {
            hub.request::<()>(Request::AllowMessages { origin, allowed: !off }).await?;
            say(if off { "Its messages are refused." } else { "Its messages reach agents." });
            return Ok(());
        }
        Action::Allow { origin, once: true } => (origin, Decision::AllowOnce, "Allowed until the hub stops"),
        Action::Allow { origin, once: false } => (origin, Decision::Allow, "Allowed"),
        Action::Deny { origin } => (origin, Decision::Deny, "Denied"),
        Action::Forget { origin } => (origin, Decision::Forget, "Forgotten"),
    };
    let origin: String = hub.request(Request::DecideOrigin { origin, decision }).await?;
    say(&format!("{done}: {origin}"));
    Ok(())
}

fn list(status: Status) -> anyhow::Result<()> {
    anyhow::ensure!(status.problems.is_empty(), status.problems.join(" "));
    let suffixes = status.settings.host_suffixes.iter().map(|suffix| format!(", *{suffix}"));
    say(&format!("local         localhost, 127.0.0.1, [::1]{}", suffixes.collect::<String>()));
    for pending in status.pending_origins.iter().chain(&status.postponed_origins) {
        say(&format!("pending       {}", pending.origin));
    }
    for known in &status.origins {
        let standing = match known.standing {
            Standing::AllowedOnce => "allowed once",
            Standing::Allowed => "allowed",
            Standing::Denied => "denied",
        };
        say(&format!("{standing:<14}{}", known.origin));
    }
    Ok(())
}
