//! Every command that a page answers: its name on the wire, its arguments and its output.

use serde::{Serialize, de::DeserializeOwned};

use super::{acting::*, audit::*, mocks::*, network::*, panel::*, reading::*};

pub trait PageCommand: Serialize + Send + Sync {
    const NAME: &str;
    type Output: DeserializeOwned + Send;
}

macro_rules! page_commands {
    ($($name:ident: $command:ty => $output:ty,)*) => {
        $(impl PageCommand for $command {
            const NAME: &str = stringify!($name);
            type Output = $output;
        })*

        /// The page's handlers are checked against this map.
        #[cfg(test)]
        #[derive(ts_rs::TS)]
        #[ts(export, export_to = "commands.ts")]
        #[expect(dead_code, reason = "only its TypeScript is used")]
        struct Commands {
            $($name: ($command, $output),)*
        }
    };
}

page_commands! {
    sync: FlushEvents => (),
    get_page_info: GetPageInfo => JsonObject,
    query_dom: QueryDom => Matches,
    get_html: GetHtml => Markup,
    inspect: Inspect => Inspection,
    snapshot: TakeSnapshot => Snapshot,
    screenshot: TakeScreenshot => Screenshot,
    evaluate: Evaluate => Evaluation,
    audit: AuditCommand => AuditReport,
    set_style: SetStyle => JsonObject,
    set_attribute: SetAttribute => JsonObject,
    set_text: SetText => JsonObject,
    reset_overrides: ResetOverrides => JsonObject,
    mock_network: Mock => MockCount,
    reach: Reach => bool,
    show_user: ShowCommand => (),
    perform: Perform => Performed,
    navigate: Navigate => Performed,
    watch_load: WatchLoad => Performed,
    collect_when_settled: CollectWhenSettled => Effects,
    collect_now: CollectNow => Effects,
    check_for: CheckFor => bool,
    wait_for: WaitFor => bool,
}
