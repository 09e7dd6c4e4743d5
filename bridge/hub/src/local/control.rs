//! The control API's side in the hub.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use serde_json::{Value, to_value};
use tabwire_protocol::{
    control::{Answer, Envelope, ProxyStatus, Request},
    socket::{RecvHalf, SendHalf, read_line, write_line},
    variables,
};
use tokio::{io::BufReader, sync::mpsc, task::JoinSet};

use super::status::status;
use crate::{
    hub::Hub,
    inbox::Handover,
    origin::Origin,
    processes::{self, Terminal},
    proxies,
    session::Session,
    settings::Settings,
    text::quote,
    tools,
};

/// A flood of changes reaches watchers as one status in each such period.
const PUSH_PERIOD: Duration = Duration::from_millis(50);

/// Serves until the client hangs up. A stopping hub keeps the socket, so its end tells `tabwire stop` that it is gone.
pub async fn serve(hub: &Arc<Hub>, caller: Arc<Session>, mut reader: BufReader<RecvHalf>, mut writer: SendHalf) {
    let (answers, mut outgoing) = mpsc::channel(16);
    let terminal = Arc::new(Terminal::new(hub, &caller));
    let mut requests = JoinSet::new();
    let reading = async {
        while let Ok(Some(Envelope { id, request })) = read_line(&mut reader).await {
            if matches!(request, Request::Watch) {
                requests.spawn(push_status(hub.clone(), answers.clone()));
            }
            let (hub, caller, terminal, answers) = (hub.clone(), caller.clone(), terminal.clone(), answers.clone());
            requests.spawn(async move {
                let mut handover = None;
                let result = handle(&hub, &caller, &terminal, request, &mut handover).await;
                let result = result.map_err(|error| format!("{error:#}"));
                let _ = answers.send((Answer::Reply { id, result }, handover)).await;
            });
            while requests.try_join_next().is_some() {}
        }
    };
    let writing = async {
        while let Some((answer, handover)) = outgoing.recv().await
            && write_line(&mut writer, &answer).await.is_ok()
        {
            handover.into_iter().for_each(Handover::confirm);
        }
    };
    tokio::select! {
        () = reading => {}
        () = writing => {}
    }
}

async fn push_status(hub: Arc<Hub>, answers: mpsc::Sender<(Answer, Option<Handover>)>) {
    let mut changes = hub.status_changes();
    let mut pushed = None;
    loop {
        let current = status(&hub);
        if pushed.as_ref() != Some(&current) {
            let _ = answers.send((Answer::Status(Box::new(current.clone())), None)).await;
            pushed = Some(current);
        }
        tokio::time::sleep(PUSH_PERIOD).await;
        let _ = changes.changed().await;
    }
}

async fn handle(
    hub: &Arc<Hub>,
    caller: &Arc<Session>,
    terminal: &Terminal,
    request: Request,
    handover: &mut Option<Handover>,
) -> Result<Value> {
    let parse = |origin: &str| Origin::parse(origin).map_err(anyhow::Error::msg);
    match request {
        Request::Status => return Ok(to_value(status(hub))?),
        Request::Watch => {}
        Request::Stop => hub.stopping.cancel(),
        Request::DecideOrigin { origin, decision } => {
            let origin = parse(&origin)?;
            hub.change_rules(|state| state.decide(&origin, decision))?;
            return Ok(to_value(origin)?);
        }
        Request::AssignOrigin { origin, project } => {
            let origin = parse(&origin)?;
            change_settings(hub, |settings| match project {
                Some(project) => drop(settings.origin_projects.insert(origin, project)),
                None => drop(settings.origin_projects.remove(&origin)),
            })?;
        }
        Request::AllowMessages { origin, allowed } => {
            let origin = parse(&origin)?;
            change_settings(hub, |settings| {
                settings.message_origins.remove(&origin);
                settings.message_origins.extend(allowed.then_some(origin));
            })?;
        }
        Request::PauseTab { tab, paused } => {
            hub.change_rules(|state| state.set_paused(&tab, paused))?;
        }
        Request::ChangeSettings { host_suffixes, redact_secrets, show_panel } => {
            let normal = |typed: Vec<String>| variables::host_suffixes(typed.iter().map(String::as_str));
            let host_suffixes = host_suffixes.map(normal).transpose().map_err(anyhow::Error::msg)?;
            change_settings(hub, |settings| {
                settings.host_suffixes = host_suffixes.unwrap_or_else(|| settings.host_suffixes.clone());
                settings.redact_secrets = redact_secrets.unwrap_or(settings.redact_secrets);
                settings.show_panel = show_panel.unwrap_or(settings.show_panel);
            })?;
        }
        Request::Call { tool, arguments, session } => {
            let session = match session {
                Some(name) => (hub.state().session(&name).cloned()).with_context(|| {
                    format!("there is no session {}; `tabwire status` lists them", quote(&name, 60))
                })?,
                None => caller.clone(),
            };
            let (output, letters) = tools::call(hub, &session, tools::named(&tool)?, arguments).await;
            *handover = letters;
            return Ok(to_value(output)?);
        }
        Request::Demo => return Ok(to_value(hub.demo.url(hub, caller.port)?)?),
        Request::StopProcess { project, id } => processes::stop(hub, project.as_ref(), &id).await?,
        Request::ReportProcess { report } => return Ok(to_value(terminal.report(report).await?)?),
        Request::AwaitProcessStop => terminal.stop_asked().await,
        Request::StartProxy { target, port, identity, insecure } => {
            let identity = identity.map(|(certificate, key)| proxies::Identity { certificate, key });
            let proxy = proxies::start(hub, caller, &target, proxies::Options { port, identity, insecure }).await?;
            return Ok(to_value(ProxyStatus { url: proxy.url_for(&target), ..proxy.status() })?);
        }
        Request::StopProxy { id } => proxies::stop(hub, &id).await?,
    }
    Ok(Value::Null)
}

fn change_settings(hub: &Arc<Hub>, change: impl FnOnce(&mut Settings)) -> Result<()> {
    hub.change_rules(|state| state.settings.update(change))
}
