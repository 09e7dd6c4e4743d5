//! Tools that talk with the user through the in-page panel.

mod get_user_messages;
mod show_user;

pub use self::get_user_messages::NO_MESSAGES;
use super::Definition;

pub fn tools() -> Vec<Definition> {
    vec![Definition::of::<get_user_messages::GetUserMessages>(), Definition::of::<show_user::ShowUser>()]
}
