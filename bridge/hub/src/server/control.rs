//! The control API's side in the hub.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use serde_json::{Value, to_value};
use tabwire_protocol::{
    control::{Answer, Envelope, ProxyStatus, Request},
    socket::{RecvHalf, SendHalf, read_line, write_line},
    variables,
};
use tabwire_redact::text::quote;
use tokio::{io::BufReader, sync::mpsc, task::JoinSet};

use super::{demo::Demo, status::status};
use crate::{
    registry::{Origin, Session},
    services::{Hub, inbox::Delivery, processes::Terminal, proxies},
    tools,
};

/// A flood of changes reaches watchers as one status in each such period.
const PUSH_PERIOD: Duration = Duration::from_millis(50);

/// Serves until the client hangs up. A stopping hub keeps the socket, so its end tells `tabwire stop` that it is gone.
pub async fn serve(
    hub: &Arc<Hub>,
    demo: Arc<Demo>,
    caller: Arc<Session>,
    mut reader: BufReader<RecvHalf>,
    mut writer: SendHalf,
) {
    let (answers, mut outgoing) = mpsc::channel(16);
    let terminal = Arc::new(Terminal::new(&hub.processes, &caller));
    let unconfirmed = Arc::new(Mutex::new(Vec::new()));
    let mut requests = JoinSet::new();
    let reading = async {
        while let Ok(Some(Envelope { id, request })) = read_line(&mut reader).await {
            if matches!(request, Request::Watch) {
                requests.spawn(push_status(hub.clone(), answers.clone()));
            }
            let (hub, caller, terminal, answers) = (hub.clone(), caller.clone(), terminal.clone(), answers.clone());
            let (demo, unconfirmed) = (demo.clone(), unconfirmed.clone());
            requests.spawn(async move {
                let result = handle(&hub, &demo, &caller, &terminal, request, &unconfirmed).await;
                let result = result.map_err(|error| format!("{error:#}"));
                let _ = answers.send(Answer::Reply { id, result }).await;
            });
            while requests.try_join_next().is_some() {}
        }
    };
    let writing = async {
        while let Some(answer) = outgoing.recv().await
            && write_line(&mut writer, &answer).await.is_ok()
        {}
    };
    tokio::select! {
        () = reading => {}
        () = writing => {}
    }
}

async fn push_status(hub: Arc<Hub>, answers: mpsc::Sender<Answer>) {
    let mut changes = hub.status_changes();
    let mut pushed = None;
    loop {
        let current = status(&hub);
        if pushed.as_ref() != Some(&current) {
            let _ = answers.send(Answer::Status(Box::new(current.clone()))).await;
            pushed = Some(current);
        }
        tokio::time::sleep(PUSH_PERIOD).await;
        let _ = changes.changed().await;
    }
}

async fn handle(
    hub: &Arc<Hub>,
    demo: &Demo,
    caller: &Arc<Session>,
    terminal: &Terminal,
    request: Request,
    unconfirmed: &Mutex<Vec<Delivery>>,
) -> Result<Value> {
    let parse = |origin: &str| Origin::parse(origin).map_err(anyhow::Error::msg);
    match request {
        Request::Status => return Ok(to_value(status(hub))?),
        Request::Watch => {}
        Request::Stop => hub.stopping.cancel(),
        Request::DecideOrigin { origin, decision } => {
            let origin = parse(&origin)?;
            hub.decide_origin(origin.clone(), decision).await?;
            return Ok(to_value(origin)?);
        }
        Request::AssignOrigin { origin, project } => {
            let origin = parse(&origin)?;
            hub.change_settings(move |settings| match project {
                Some(project) => drop(settings.origin_projects.insert(origin, project)),
                None => drop(settings.origin_projects.remove(&origin)),
            })
            .await?;
        }
        Request::AllowMessages { origin, allowed } => hub.allow_messages(parse(&origin)?, allowed).await?,
        Request::PauseTab { tab, paused } => hub.set_paused(&tab, paused).await?,
        Request::ChangeSettings { host_suffixes, redact_secrets, show_panel } => {
            let normal = |typed: Vec<String>| variables::host_suffixes(typed.iter().map(String::as_str));
            let host_suffixes = host_suffixes.map(normal).transpose().map_err(anyhow::Error::msg)?;
            hub.change_settings(move |settings| {
                settings.host_suffixes = host_suffixes.unwrap_or_else(|| settings.host_suffixes.clone());
                settings.redact_secrets = redact_secrets.unwrap_or(settings.redact_secrets);
                settings.show_panel = show_panel.unwrap_or(settings.show_panel);
            })
            .await?;
        }
        Request::Call { tool, arguments, session } => {
            let session = match session {
                Some(name) => (hub.registry().session(&name).cloned()).with_context(|| {
                    format!("there is no session {}; `tabwire status` lists them", quote(&name, 60))
                })?,
                None => caller.clone(),
            };
            let (output, delivery) = tools::call(hub, &session, tools::named(&tool)?, arguments).await;
            unconfirmed.lock().extend(delivery);
            return Ok(to_value(output)?);
        }
        Request::ConfirmReceipt => unconfirmed.lock().drain(..).for_each(Delivery::confirm),
        Request::Demo => return Ok(to_value(demo.url(hub, caller.port)?)?),
        Request::StopProcess { project, id } => hub.processes.stop_by_id(project.as_ref(), &id).await?,
        Request::ReportProcess { report } => return Ok(to_value(terminal.report(report).await?)?),
        Request::AwaitProcessStop => terminal.stop_asked().await,
        Request::StartProxy { target, port, identity, insecure } => {
            let identity = identity.map(|(certificate, key)| proxies::Identity { certificate, key });
            let proxy = hub.proxies.start(caller, &target, proxies::Options { port, identity, insecure }).await?;
            return Ok(to_value(ProxyStatus { url: proxy.url_for(&target), ..proxy.status() })?);
        }
        Request::StopProxy { id } => hub.proxies.stop_by_id(&id).await?,
    }
    Ok(Value::Null)
}
