use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use regex::RegexBuilder;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tabwire_redact::text::{cut, quote};
use tabwire_supervisor::Script;

use crate::services::{
    processes::{DevProcess, View},
    project_scripts,
};
use crate::tools::{
    context::Call,
    definition::Tool,
    format::paging::{Order, Paging, count_fitting},
    info::{Effect, Scope},
    reply::{Part, Reply},
};

const START_LIMIT: Duration = Duration::from_secs(40);
const OUTPUT_BYTES: usize = 12_000;
const LAST_LINES: usize = 20;
const MAX_NAME: usize = 80;
const MAX_MATCH: usize = 1000;

#[derive(Deserialize, JsonSchema)]
pub struct Proc {
    action: Action,
    id: Option<String>,
    /// From detect; default dev
    script: Option<String>,
    /// Folder in the project
    path: Option<String>,
    label: Option<String>,
    pty: Option<bool>,
    /// Regex for output lines
    r#match: Option<String>,
    /// All projects
    #[serde(default)]
    global: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum Action {
    Detect,
    Start,
    Stop,
    Restart,
    List,
    Output,
}

impl Tool for Proc {
    const NAME: &str = "proc";
    const DESCRIPTION: &str =
        "Runs the project's own scripts. start waits for the dev server and returns proxyUrl, which connects its app.";
    const EFFECT: Effect = Effect::Acts;
    const SCOPE: Scope = Scope::Session;
    const PAGED: bool = true;

    async fn run(self, call: &Call) -> Result<Reply> {
        for (name, value) in [("id", &self.id), ("label", &self.label)] {
            ensure!(value.as_ref().is_none_or(|text| text.len() <= MAX_NAME), "Give {name} at most {MAX_NAME} bytes.");
        }
        match self.action {
            Action::Detect => self.detect(call).await,
            Action::Start => self.start(call).await,
            Action::Restart => self.restart(call).await,
            Action::Output => self.output(call),
            Action::Stop => {
                let process = self.find(call)?;
                call.processes().stop(&process).await?;
                Ok(Reply::json(json!({ "id": process.id, "stopped": true })))
            }
            Action::List => {
                let all = self.in_view(call);
                let part = Part { first: call.offset, total: all.len() };
                Ok(Reply::items(all.iter().skip(call.offset).map(|process| self.listed(process)).collect(), part))
            }
        }
    }
}

impl Proc {
    fn path(&self) -> &Path {
        Path::new(self.path.as_deref().unwrap_or_default())
    }

    async fn detect(&self, call: &Call) -> Result<Reply> {
        let (_, project) = project_scripts::detect(&call.session, self.path()).await?;
        let text = |script: &Script| call.redactor().cut(&script.text, 200).into();
        let scripts: Map<_, _> = project.scripts.iter().map(|script| (script.name.clone(), text(script))).collect();
        let proxies: Map<_, _> = project.proxies.into_iter().map(|proxy| (proxy.name, proxy.target.into())).collect();
        if scripts.is_empty() {
            call.note(NO_SCRIPTS);
        }
        let proxies = (!proxies.is_empty()).then_some(proxies);
        let found = json!({
            "type": project.kind.unwrap_or("unknown"), "packageManager": project.package_manager,
            "scripts": scripts, "proxies": proxies,
        });
        Ok(Reply::json(without_nulls(found)))
    }

    async fn start(&self, call: &Call) -> Result<Reply> {
        let (_, project) = project_scripts::detect(&call.session, self.path()).await?;
        ensure!(!project.scripts.is_empty(), NO_SCRIPTS);
        let by_id = self.id.as_deref().filter(|id| project.script(Some(id)).is_some());
        let name = given(&self.script).or(by_id);
        let mut script = project.script(name).cloned().with_context(|| {
            let names: Vec<_> = project.scripts.iter().take(40).map(|script| quote(&script.name, MAX_NAME)).collect();
            let wanted = quote(name.unwrap_or("dev"), MAX_NAME);
            format!(
                "There is no script {wanted}, and proc runs no other command. Give script one of: {}.",
                names.join(", ")
            )
        })?;
        script.pty = self.pty.unwrap_or(script.pty);
        script.labels.extend(given(&self.label).map(String::from));

        let id = given(&self.id).map_or_else(|| id_in(call, &script.defined_in, &script.name), String::from);
        Ok(once_up(call, &*call.processes().start(&call.session, id, script).await?).await)
    }

    async fn restart(&self, call: &Call) -> Result<Reply> {
        let process = self.find(call)?;
        let Some((_, earlier)) = &process.owned else {
            bail!("Process {} runs in the user's terminal. Ask them to restart it.", quote(&process.id, MAX_NAME));
        };
        let session = if process.project() == call.session.project.as_ref() { &call.session } else { &process.starter };
        // The script may have been edited since.
        let (_, project) = project_scripts::detect(session, &earlier.directory).await?;
        let current = project.scripts.iter().find(|it| it.name == earlier.name && it.directory == earlier.directory);
        let (pty, labels) = (self.pty.unwrap_or(earlier.pty), earlier.labels.clone());
        let script = Script { pty, labels, ..current.unwrap_or(earlier).clone() };
        process.end().await?;
        Ok(once_up(call, &*call.processes().start(session, process.id.clone(), script).await?).await)
    }

    fn output(&self, call: &Call) -> Result<Reply> {
        let process = self.find(call)?;
        let wanted = given(&self.r#match).unwrap_or_default();
        ensure!(wanted.len() <= MAX_MATCH, "Give match at most {MAX_MATCH} bytes.");
        // "[vite]" and "main(" are meant as they stand.
        let compile = |pattern: &str| RegexBuilder::new(pattern).case_insensitive(true).size_limit(1 << 20).build();
        let literal = compile(&regex::escape(wanted))?;
        let output = process.log.output();
        let lines = output.lines();
        let is_literal = lines.iter().any(|(_, line)| literal.is_match(line));
        let pattern = compile(wanted).ok().filter(|_| !is_literal).unwrap_or(literal);
        let matching: Vec<_> = lines.into_iter().map(|(_, line)| line).filter(|line| pattern.is_match(line)).collect();

        let end = matching.len().saturating_sub(call.offset);
        let sizes = matching[..end].iter().rev().map(|line| Value::from(*line).to_string().len());
        let first = end - count_fitting(sizes, OUTPUT_BYTES);
        if output.truncated {
            call.note("Older lines were dropped: each stream keeps its latest 256 KB.");
        }
        let view = process.view();
        let reply = Reply::json(without_nulls(json!({
            "id": process.id, "running": !view.has_ended, "exitCode": view.exit_code,
            "truncated": output.truncated || first > 0, "output": matching[first..end].join("\n"),
        })));
        let paging = Paging { offset: call.offset, shown: end - first, total: matching.len(), unit: "lines" };
        Ok(reply.left_out(paging.notice(Order::NewestFirst)))
    }

    fn in_view(&self, call: &Call) -> Vec<Arc<DevProcess>> {
        let has_label = |process: &DevProcess, label| labels(process).iter().any(|own| own == label);
        let mut all = call.processes().all();
        all.retain(|process| self.global || process.project() == call.session.project.as_ref());
        all.retain(|process| given(&self.label).is_none_or(|label| has_label(process, label)));
        all
    }

    /// By id, else by script, else the only one. The session's own folder comes first, then its project.
    fn find(&self, call: &Call) -> Result<Arc<DevProcess>> {
        let all = self.in_view(call);
        let is_in_project = |process: &DevProcess| process.project() == call.session.project.as_ref();
        let id_here = given(&self.id).map(|id| id_in(call, &call.session.directory, id));
        if let Some(process) =
            all.iter().find(|process| is_in_project(process) && Some(&process.id) == id_here.as_ref())
        {
            return Ok(process.clone());
        }
        let runs = |process: &DevProcess, name| process.owned.as_ref().is_some_and(|(_, script)| script.name == name);
        let is_named = |process: &&Arc<DevProcess>| match given(&self.id) {
            Some(id) => process.id == id,
            None if is_in_project(process) && is_another_apps(call, process) => false,
            None => given(&self.script).is_none_or(|name| runs(process, name)),
        };
        let (own, others): (Vec<_>, Vec<_>) = all.iter().filter(is_named).partition(|process| is_in_project(process));
        if let ([process], _) | ([], [process]) = (&own[..], &others[..]) {
            return Ok(Arc::clone(process));
        }
        ensure!(!own.is_empty() || others.is_empty(), "Several other projects have such a process. Ask from its own.");
        let ids: Vec<_> = all.iter().map(|process| quote(&process.id, MAX_NAME)).collect();
        let problem = given(&self.id)
            .map_or("Say which process.".into(), |id| format!("There is no process {}.", quote(id, MAX_NAME)));
        ensure!(!ids.is_empty(), "{problem} This project has none; start one first.");
        bail!("{problem} Give id one of: {}.", ids.join(", "))
    }

    fn listed(&self, process: &DevProcess) -> Value {
        let view = process.view();
        let other_urls = other_urls(&view);
        let serving = view.url.filter(|_| !view.has_ended);
        without_nulls(json!({
            "id": process.id, "pid": process.pid, "command": process.command,
            "running": !view.has_ended, "exitCode": view.exit_code,
            "url": serving, "proxyUrl": serving.as_ref().and(view.proxy).and_then(Result::ok),
            "otherUrls": other_urls, "healthy": serving.as_ref().map(|_| view.healthy),
            "labels": Some(labels(process)).filter(|labels| !labels.is_empty()),
            "project": process.project().filter(|_| self.global).map(|project| project.to_string_lossy()),
        }))
    }
}

const NO_SCRIPTS: &str =
    "No scripts were found here. Give path the app's folder, or add to tabwire.kdl: script \"dev\" \"COMMAND\"";

/// Waits until the process serves a URL, ends, or sits idle as a watcher does.
async fn once_up(call: &Call, process: &DevProcess) -> Reply {
    let mut changes = process.view.subscribe();
    let is_server = process.owned.as_ref().is_some_and(|(_, script)| script.is_named_like_a_server());
    tokio::select! {
        _ = changes.wait_for(|view| view.url.is_some() || view.has_ended) => {}
        () = idle_for(process, Duration::from_secs(if is_server { 10 } else { 4 })) => {}
        () = tokio::time::sleep(START_LIMIT.min(call.time_left())) => {}
    }
    let view = process.view();
    let other_urls = other_urls(&view);
    let (url, proxy) = (view.url.filter(|_| !view.has_ended), view.proxy.filter(|_| !view.has_ended));
    let reply = Reply::json(without_nulls(json!({
        "id": process.id, "pid": process.pid, "url": url, "proxyUrl": proxy.clone().and_then(Result::ok),
        "otherUrls": other_urls, "exitCode": view.exit_code,
    })));
    let (reply, summary) = match (proxy, view.exit_code) {
        (Some(Ok(_)), _) => return reply,
        (Some(Err(problem)), _) => return reply.note(format!("It has no proxy: {problem}")),
        (None, Some(1..)) if is_server => (reply.failed(), "It failed to start."),
        (None, _) if view.has_ended => (reply, "It has ended."),
        (None, _) if other_urls.is_some() => (reply, "It is running, and may not have started its web server yet."),
        (None, _) => (reply, "It is running, and serves no URL so far; list shows one once it does."),
    };
    let output = process.log.output();
    let lines = output.lines();
    let last =
        lines[lines.len().saturating_sub(LAST_LINES)..].iter().map(|(_, line)| format!("  {}", quote(line, 300)));
    reply
        .note(format!("{summary} {}", if lines.is_empty() { "It printed nothing." } else { "Its last lines:" }))
        .notes(last)
}

/// Silence alone would not do: a compiler can work for long without a word.
async fn idle_for(process: &DevProcess, period: Duration) {
    let (mut used, mut busy_at) = (Duration::ZERO, Instant::now());
    while busy_at.elapsed() < period {
        tokio::time::sleep(Duration::from_secs(1)).await;
        let Some((running, _)) = &process.owned else { return };
        let now = running.cpu_time().await;
        // With other URLs and none for the app, the supervisor is about to choose one.
        let is_choosing = !process.view().other_urls.is_empty();
        if std::mem::replace(&mut used, now).abs_diff(now) > Duration::from_millis(10) || is_choosing {
            busy_at = Instant::now();
        }
    }
}

/// Such as `dev` at the project's root, and `shop/dev` below it, so that two apps in one repository differ.
fn id_in(call: &Call, folder: &Path, name: &str) -> String {
    let inside = call.session.project.as_ref().and_then(|root| folder.strip_prefix(root).ok()).unwrap_or(Path::new(""));
    cut(&inside.join(name).to_string_lossy().replace('\\', "/"), MAX_NAME).into()
}

/// Whether somebody else started it, in a folder that is neither inside the session's nor above it.
fn is_another_apps(call: &Call, process: &DevProcess) -> bool {
    let (here, there) = (&call.session.directory, process.folder());
    !here.starts_with(there) && !there.starts_with(here) && process.starter.directory != *here
}

fn other_urls(view: &View) -> Option<Vec<String>> {
    (!view.has_ended && !view.other_urls.is_empty()).then(|| view.other_urls.clone())
}

fn labels(process: &DevProcess) -> &[String] {
    process.owned.as_ref().map_or(&[], |(_, script)| &script.labels)
}

/// Some clients send an empty string for an argument that they leave out.
fn given(argument: &Option<String>) -> Option<&str> {
    argument.as_deref().filter(|text| !text.is_empty())
}

fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    object
}
