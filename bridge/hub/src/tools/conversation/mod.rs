//! Tools that talk with the user through the in-page panel.

mod get_user_messages;
mod show_user;

use super::definition::Definition;

pub fn tools() -> Vec<Definition> {
    vec![Definition::of::<get_user_messages::GetUserMessages>(), Definition::of::<show_user::ShowUser>()]
}
