//! Hides passwords in error messages, which may repeat a database URL that was given in the wrong place.

/// Removes from `text` the password of any URL among `arguments`.
pub(super) fn hide(text: String, arguments: impl IntoIterator<Item = String>) -> String {
    arguments.into_iter().fold(text, |text, argument| {
        let before_host = argument.split_once("//").and_then(|(_, rest)| rest.rsplit_once('@')?.0.split_once(':'));
        let hidden = [
            before_host.map(|(_, password)| (":", password, "@")),
            argument.split_once("password=").map(|(_, password)| ("password=", password, "")),
        ];
        hidden.into_iter().flatten().fold(text, |text, (before, password, after)| {
            let mask = format!("{before}***{after}");
            let escaped = format!("{password:?}");
            [password, &escaped[1..escaped.len() - 1]]
                .into_iter()
                .fold(text, |text, form| text.replace(&format!("{before}{form}{after}"), &mask))
        })
    })
}
