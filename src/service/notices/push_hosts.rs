//! The addresses to which push messages may go. A player supplies them, so any other could aim the server at its own network.

use url::{Position, Url};

use crate::engine::text::quoted;

/// The hosts of the browsers' push services. One that starts with a dot stands for all names under it.
const KNOWN: [&str; 4] = ["fcm.googleapis.com", ".push.services.mozilla.com", ".push.apple.com", ".notify.windows.com"];
const MOST_BYTES: usize = 2048;

/// The hosts that the operator allows beside the known ones, each with its port unless that is 443.
#[derive(Default)]
pub(crate) struct PushHosts(Vec<String>);

impl PushHosts {
    pub(crate) fn new(named: &[String]) -> Result<Self, String> {
        let read = |text: &str| {
            let url =
                Url::parse(&format!("https://{text}")).ok().filter(|_| !text.contains(['/', '\\', '@', '?', '#', '*']));
            url.map(|url| authority(&url).into())
                .ok_or_else(|| format!("--push-hosts takes HOST or HOST:PORT, not {}", quoted(text)))
        };
        named
            .iter()
            .map(|text| text.trim())
            .filter(|text| !text.is_empty())
            .map(read)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// Gives an address in the one spelling in which it may be used, or says why it may not.
    pub(crate) fn check(&self, endpoint: &str) -> Result<Url, &'static str> {
        let url = Url::parse(endpoint)
            .ok()
            .filter(|url| url.scheme() == "https")
            .ok_or("endpoint must be an https:// URL")?;
        if url.as_str().len() > MOST_BYTES {
            return Err("endpoint must have at most 2,048 bytes");
        }
        let host = authority(&url);
        let is_label =
            |label: &str| !label.is_empty() && label.bytes().all(|mark| mark.is_ascii_alphanumeric() || mark == b'-');
        let is_known = |known: &&str| if known.starts_with('.') { host.ends_with(known) } else { host == *known };
        if !(self.0.iter().any(|named| named == host) || host.split('.').all(is_label) && KNOWN.iter().any(is_known)) {
            return Err(
                "endpoint must be at a browser's push service, or at a host that the server's --push-hosts names",
            );
        }
        match url.as_str().parse::<ureq::http::Uri>() {
            Ok(sent_to) if sent_to.authority().is_some_and(|authority| authority.as_str() == host) => Ok(url),
            _ => Err("endpoint holds a character that a request's address cannot"),
        }
    }
}

/// All between a URL's `//` and its path, so that a user name or a port makes it another host.
fn authority(url: &Url) -> &str {
    &url[Position::BeforeUsername..Position::BeforePath]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_https_at_a_known_or_named_host_passes() {
        let hosts = PushHosts::new(&["Push.Example:8443".into(), " plain.example ".into(), String::new()]).unwrap();
        for (given, used) in [
            ("https://fcm.googleapis.com/fcm/send/a:b", "https://fcm.googleapis.com/fcm/send/a:b"),
            ("HTTPS://Web.Push.Apple.com:443/a", "https://web.push.apple.com/a"),
            ("https://updates.push.services.mozilla.com/a", "https://updates.push.services.mozilla.com/a"),
            (
                "https://wns2-by3p.notify.windows.com/w/?token=a%2b",
                "https://wns2-by3p.notify.windows.com/w/?token=a%2b",
            ),
            ("https://fcm.googleapis.com\\@other.example/", "https://fcm.googleapis.com/@other.example/"),
            ("https://push.example:8443/a", "https://push.example:8443/a"),
            ("https://plain.example", "https://plain.example/"),
        ] {
            assert_eq!(hosts.check(given).unwrap().as_str(), used);
        }
        for refused in [
            "",
            "fcm.googleapis.com/a",
            "http://fcm.googleapis.com/a",
            "https://fcm.googleapis.com:8443/a",
            "https://fcm.googleapis.com./a",
            "https://user@fcm.googleapis.com/a",
            "https://user:word@web.push.apple.com/a",
            "https://fcm.googleapis.com@other.example/",
            "https://other.example\\@fcm.googleapis.com/",
            "https://other.example#.push.apple.com",
            "https://other.example/.push.apple.com",
            "https://fcm.googleapis.com.other.example/",
            "https://xfcm.googleapis.com/",
            "https://storage.googleapis.com/",
            "https://xpush.apple.com/",
            "https://.push.apple.com/",
            "https://a_b.push.apple.com/",
            "https://push.example/",
            "https://a.plain.example/",
            "https://plain.example:444/",
            "https://127.0.0.1/",
            "https://[::1]/",
            &format!("https://plain.example/{}", "a".repeat(MOST_BYTES)),
        ] {
            assert!(hosts.check(refused).is_err(), "{refused}");
        }
        for named in ["https://push.example", "push.example/a", "a@push.example", "*.example", "push.example:x"] {
            assert!(PushHosts::new(&[named.into()]).is_err(), "{named}");
        }
    }
}
