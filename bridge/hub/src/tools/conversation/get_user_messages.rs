use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::services::inbox::{Contents, StoredMessage};
use crate::tools::{
    context::Call,
    definition::Tool,
    format::user_message::{self, MAX_IMAGE_BYTES, NO_MESSAGES},
    info::{Effect, Scope},
    reply::{BODY_LIMIT, Reply},
};

/// The most that a message's first line takes.
const HEADING_BYTES: usize = 500;

#[derive(Deserialize, JsonSchema)]
pub struct GetUserMessages {
    /// Milliseconds to wait for one, up to 50000
    #[serde(default)]
    wait: u64,
}

impl Tool for GetUserMessages {
    const NAME: &str = "get_user_messages";
    const DESCRIPTION: &str = "What the user sent from the in-page panel: text, picked elements with source lines, sketches, design requests. Each comes once.";
    const EFFECT: Effect = Effect::Previews;
    const SCOPE: Scope = Scope::Session;

    async fn run(self, call: &Call) -> anyhow::Result<Reply> {
        let wait = Duration::from_millis(self.wait).min(call.time_left());
        tokio::select! {
            biased;
            messages = call.take_messages(room_in_one_reply) => return Ok(reply(messages)),
            () = call.offer_abandoned() => {}
            () = tokio::time::sleep(wait) => {}
        }
        for tab in call.take_abandoned_offers() {
            call.note(user_message::offer_abandoned(&tab));
        }
        Ok(Reply::text([NO_MESSAGES]))
    }
}

/// Says of each message in turn whether the reply still holds it whole.
fn room_in_one_reply() -> impl FnMut(&Contents) -> bool {
    let (mut text, mut images) = (0, 0);
    move |contents| {
        text += HEADING_BYTES + contents.text_bytes();
        images += contents.image_bytes();
        text <= BODY_LIMIT && images <= MAX_IMAGE_BYTES
    }
}

fn reply(messages: Vec<StoredMessage>) -> Reply {
    let (mut lines, mut images) = (Vec::new(), Vec::new());
    for message in messages {
        lines.push(user_message::heading(&message));
        lines.extend(message.contents.lines);
        images.extend(message.contents.images);
    }
    let reply = Reply::text(lines).note(user_message::UNTRUSTED);
    images.into_iter().fold(reply, |reply, image| reply.image(image.data, image.mime_type))
}
