use std::time::Duration;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tabwire_browser::InputOutcome;
use tabwire_protocol::wire::acting::{Refusal, StepKind, UploadedFile};

use super::{
    navigate::NAVIGATION_TIME,
    wait_for::{DEFAULT_WAIT, condition},
};
use crate::services::uploads::Uploads;
use crate::tools::{
    actions::{ActionOptions, DialogAnswer, LONGEST_TIMEOUT, Run, Step, timeout_of},
    context::Call,
    definition::Tool,
    info::Effect,
    reply::Reply,
};

const MAX_STEPS: usize = 50;

#[derive(Deserialize, JsonSchema)]
pub struct Act {
    steps: Vec<Step>,
    timeout: Option<u32>,
    dialog: Option<DialogAnswer>,
    force: Option<bool>,
}

impl Tool for Act {
    const NAME: &str = "act";
    const DESCRIPTION: &str = "Run steps in order, across navigations, with one report as click's. value is: text (fill, type), option label (select, native or ARIA), false to uncheck, key (press), top|bottom|up|down|px (scroll), target selector or dx,dy (drag), project file path (upload), text or ms (wait).";
    const EFFECT: Effect = Effect::Acts;

    async fn run(self, call: &Call) -> Result<Reply> {
        let count = self.steps.len();
        ensure!((1..=MAX_STEPS).contains(&count), "act takes 1 to {MAX_STEPS} steps, and was given {count}.");
        let options = ActionOptions::new(self.timeout, self.dialog, self.force)?;
        let wait = timeout_of(self.timeout, DEFAULT_WAIT)?;
        let heading = |index: usize| {
            let step: &Step = &self.steps[index];
            let selector = step.selector.as_ref().map(|it| format!(" {}", call.redactor().quote(it, 100)));
            format!("Step {} of {count} ({}{})", index + 1, step.name(), selector.unwrap_or_default())
        };

        let mut uploads = Uploads::new(&call.session);
        let mut files = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let checked = check(step, &mut uploads).await;
            files.push(checked.with_context(|| format!("{} is wrong, so no step was run", heading(index)))?);
        }

        let mut run = Run::begin(call, call.tab().await?);
        for (index, (step, files)) in self.steps.iter().zip(files).enumerate() {
            let mut options = ActionOptions { is_first: index == 0, is_last: index + 1 == count, ..options };
            if !options.is_last {
                // The next step is meant for the next page.
                options.timeouts.navigation = options.timeouts.navigation.max(NAVIGATION_TIME);
            }
            let outcome = run_step(&mut run, step, files, options, wait).await;
            let refusal =
                outcome.unwrap_or_else(|error| Some(Refusal { reason: error.to_string(), ..Refusal::default() }));
            if let Some(refusal) = refusal {
                let done = match index {
                    0 => String::new(),
                    1 => ", after step 1 was done".into(),
                    _ => format!(", after steps 1 to {index} were done"),
                };
                return Ok(run.refuse(&format!("{} failed{done}: ", heading(index)), refusal).await);
            }
        }
        Ok(run.report(Reply::json(json!({ "steps": count }))).await)
    }
}

/// Checks a step, and reads the files that it uploads.
async fn check(step: &Step, uploads: &mut Uploads<'_>) -> Result<Vec<UploadedFile>> {
    step.check()?;
    match (step.action, &step.value) {
        (StepKind::Upload, Some(paths)) => return uploads.read(paths).await,
        (StepKind::Wait, _) if pause_of(step)?.is_none() => drop(condition(&step.selector, &step.value, false)?),
        _ => {}
    }
    Ok(Vec::new())
}

/// A `wait` step with only a number waits that many milliseconds.
fn pause_of(step: &Step) -> Result<Option<Duration>> {
    let milliseconds = step.value.as_ref().filter(|_| step.selector.is_none()).and_then(|value| value.parse().ok());
    milliseconds.map(|milliseconds| timeout_of(Some(milliseconds), Duration::ZERO)).transpose()
}

async fn run_step(
    run: &mut Run<'_>,
    step: &Step,
    files: Vec<UploadedFile>,
    options: ActionOptions,
    wait: Duration,
) -> Result<Option<Refusal>> {
    ensure!(!run.is_out_of_time(), "A call has {} s. Send the rest in another.", LONGEST_TIMEOUT.as_secs());
    ensure!(!run.is_between_pages(), "The page that the step before set off for has not come. Use wait_for.");
    if step.action != StepKind::Wait {
        return Ok(match run.perform(step, files, options).await? {
            InputOutcome::Watched(performed) => performed.refusal,
            InputOutcome::Unwatched(_) => None,
        });
    }
    run.collect_changes(ActionOptions { is_last: false, ..options }.without_waiting()).await;
    let waited = match pause_of(step)? {
        Some(time) => {
            run.pause(time).await;
            Ok(())
        }
        None => run.wait_for(&condition(&step.selector, &step.value, false)?, wait).await,
    };
    run.collect_changes(ActionOptions { is_first: false, ..options }).await;
    waited.map(|()| None)
}
