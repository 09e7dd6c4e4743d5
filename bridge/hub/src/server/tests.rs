use std::time::Duration;

use serde_json::{Value, json};

use super::local_socket::accept_clients;
use crate::{
    services::Hub,
    tools::{self, testing::scratch_hub},
};

async fn is_held(hub: &Hub) -> bool {
    tokio::time::timeout(Duration::from_millis(20), hub.idle_for(Duration::ZERO)).await.is_err()
}

async fn becomes_idle(hub: &Hub) -> bool {
    tokio::time::timeout(Duration::from_secs(30), hub.idle_for(Duration::ZERO)).await.is_ok()
}

#[tokio::test]
async fn the_idle_period_starts_when_the_last_client_goes() {
    let (_folder, hub, _) = scratch_hub();
    let listener = tabwire_protocol::socket::listen(&hub.home).unwrap();
    let clients = async {
        let connect = async || tabwire_protocol::client::Client::connect(&hub.home).await.unwrap();
        let (first, second) = (connect().await, connect().await);
        drop(first);
        assert!(is_held(&hub).await);
        drop(second);
        assert!(becomes_idle(&hub).await);
    };
    tokio::select! {
        () = accept_clients(&hub, &listener) => unreachable!("it never ends"),
        () = clients => {}
    }
}

#[tokio::test]
async fn a_proxy_or_a_process_holds_off_the_idle_exit() {
    let (folder, hub, session) = scratch_hub();
    let server = "require('http').createServer().listen(0, '127.0.0.1')";
    std::fs::write(folder.path().join("server.cjs"), server).unwrap();
    std::fs::write(folder.path().join("tabwire.kdl"), r#"script "watch" "node server.cjs""#).unwrap();
    for (tool, mut arguments) in [("proxy", json!({ "target": "1" })), ("proc", json!({ "script": "watch" }))] {
        for action in ["start", "stop"] {
            arguments["action"] = action.into();
            let Value::Object(arguments) = arguments.clone() else { unreachable!("it is an object") };
            let (output, _) = tools::call(&hub, &session, tools::named(tool).unwrap(), arguments).await;
            assert!(!output.is_error, "{output:?}");
            tokio::task::yield_now().await;
            assert!(if action == "start" { is_held(&hub).await } else { becomes_idle(&hub).await }, "{tool}");
        }
    }
}
