use std::path::PathBuf;

use anyhow::bail;
use serde_json::{Map, Value};
use tabwire_protocol::{
    client::Client,
    control::{ProxyStatus, Request, ToolOutput},
    home::Home,
};

use super::say;

#[derive(clap::Args)]
pub struct Options {
    /// The dev server, such as http://localhost:3000, or just 3000
    url: String,
    /// The first port to try [default: one that follows from the URL]
    #[arg(long)]
    port: Option<u16>,
    /// Serve HTTPS with this PEM certificate
    #[arg(long, value_name = "FILE", requires = "key")]
    cert: Option<PathBuf>,
    /// The certificate's PEM key
    #[arg(long, value_name = "FILE", requires = "cert")]
    key: Option<PathBuf>,
    /// Accept any certificate from the dev server
    #[arg(long)]
    insecure: bool,
    /// Stop the proxy for this URL
    #[arg(long, conflicts_with_all = ["port", "cert", "insecure"])]
    stop: bool,
}

pub async fn run(home: &Home, Options { url, port, cert, key, insecure, stop }: Options) -> anyhow::Result<()> {
    if stop {
        return stop_proxy(home, url).await;
    }
    // The hub runs in another folder.
    let absolute = |file: Option<PathBuf>| file.map(std::path::absolute).transpose();
    let request = Request::StartProxy { target: url, port, identity: absolute(cert)?.zip(absolute(key)?), insecure };
    let ProxyStatus { url, target, .. } = Client::connect_or_start(home).await?.request(request).await?;
    say(&format!("Open {url}\nThe proxy runs in the background until: tabwire proxy --stop {target}"));
    Ok(())
}

async fn stop_proxy(home: &Home, target: String) -> anyhow::Result<()> {
    let arguments = [("action", "stop".into()), ("target", target.as_str().into()), ("global", true.into())];
    let arguments: Map<String, Value> = arguments.into_iter().map(|(name, value)| (name.into(), value)).collect();
    let request = Request::Call { tool: "proxy".into(), arguments, session: None };
    let output: ToolOutput = Client::connect(home).await?.request(request).await?;
    if output.is_error {
        bail!("there is no proxy for {target}; `tabwire status` lists them");
    }
    say("The proxy has stopped.");
    Ok(())
}
