//! `egtlab serve`, as a client on this machine meets it. `web/tests` drives its page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use tungstenite::WebSocket;
use tungstenite::client::IntoClientRequest;

use crate::{Desk, HAWK_DOVE};

struct Server {
    child: Child,
    host: String,
    token: String,
}

impl Server {
    fn start(desk: &Desk, arguments: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_egtlab"));
        command.args(["serve", "--no-open"]).args(arguments).current_dir(desk.path(""));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let parts: Vec<&str> = address.split('/').collect();
        Self { child, host: parts[2].to_owned(), token: parts[3].to_owned() }
    }

    /// The response to a request with these headers.
    fn get_with(&self, path: &str, headers: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn get(&self, path: &str) -> String {
        self.get_with(path, &format!("Host: {}", self.host))
    }

    fn connect(&self, token: &str, origin: &str) -> Option<WebSocket<TcpStream>> {
        let mut request = format!("ws://{}/{token}/engine", self.host).into_client_request().unwrap();
        request.headers_mut().insert("Origin", origin.parse().unwrap());
        tungstenite::client(request, TcpStream::connect(&self.host).unwrap()).ok().map(|opened| opened.0)
    }

    /// The answer, or `None` if the server hangs up.
    fn ask(&self, request: &str) -> Option<String> {
        let mut socket = self.connect(&self.token, &format!("http://{}", self.host)).unwrap();
        socket.send(request.into()).ok()?;
        let replies = std::iter::from_fn(|| socket.read().ok()?.into_text().ok());
        replies.map(|reply| reply.to_string()).find(|reply| !reply.starts_with("{\"progress"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn status(response: &str) -> &str {
    response.split(' ').nth(1).unwrap_or(response)
}

#[test]
fn only_its_own_page_with_its_own_token_is_answered() {
    let desk = Desk::new();
    let (server, other) = (Server::start(&desk, &[]), Server::start(&desk, &[]));
    let (host, token) = (&server.host, &server.token);
    assert!(host.starts_with("127.0.0.1:") && token.len() == 32);
    assert!(server.get(&format!("/{token}/")).contains("data-engine=\"server\""));
    for path in
        ["/".to_owned(), "/main.js".to_owned(), format!("/{}/", other.token), format!("/{}/", &token[..31])]
    {
        assert_eq!(status(&server.get(&path)), "403", "{path}");
    }
    let asked = |headers: String| status(&server.get_with(&format!("/{token}/"), &headers)).to_owned();
    let port = host.trim_start_matches("127.0.0.1:");
    assert_eq!(asked(format!("Host: {host}\r\nOrigin: http://{host}")), "200");
    assert_eq!(asked(format!("Host: localhost:{port}")), "200");
    assert_eq!(asked(format!("Host: example.invalid:{port}")), "403");
    assert_eq!(asked(format!("Host: {}", other.host)), "403");
    for origin in ["null", "http://example.invalid", &format!("http://{}", other.host)] {
        assert_eq!(asked(format!("Host: {host}\r\nOrigin: {origin}")), "403", "{origin}");
        assert!(server.connect(token, origin).is_none(), "{origin}");
    }
    assert!(server.connect(&other.token, &format!("http://{host}")).is_none());
}

#[test]
fn it_has_the_files_of_the_page_and_no_others() {
    let desk = Desk::new();
    let server = Server::start(desk.write("s.toml", HAWK_DOVE), &["s.toml"]);
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web/page")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let expected = if name == "worker.js" { "404" } else { "200" };
        assert_eq!(status(&server.get(&format!("/{}/{name}", server.token))), expected, "{name}");
    }
    for name in ["s.toml", "../s.toml", "%2e%2e%2fs.toml"] {
        assert_eq!(status(&server.get(&format!("/{}/{name}", server.token))), "404", "{name}");
    }
    let run = serde_json::json!({
        "kind": "run", "id": "", "scenario": { "name": "s", "text": HAWK_DOVE }, "widths": { "shared": 1, "whole": 1e9 },
    });
    assert!(server.ask(&run.to_string()).unwrap().contains("is an ESS"));
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 1);
}

#[test]
fn a_request_that_is_huge_or_makes_no_sense_is_refused() {
    let server = Server::start(&Desk::new(), &[]);
    let padded = |length: usize| r#"{"kind":"home"}"#.to_owned() + &" ".repeat(length - 15);
    assert_eq!(server.ask(&padded((24 << 20) + 1)), None);
    assert_eq!(server.ask(&padded(24 << 20)).unwrap(), r#"{"ok":null}"#);
    assert!(server.ask(r#"{"kind":"run"}"#).unwrap().contains("cannot be read"));
}

#[test]
fn a_busy_port_and_a_missing_scenario_get_clear_messages() {
    let (desk, taken) = (Desk::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port();
    for (arguments, message) in [
        (format!("--port {port}"), format!("port {port} is already in use")),
        ("hawk-dov".to_owned(), "did you mean `hawk-dove`?".to_owned()),
        ("gone.toml".to_owned(), "cannot read `gone.toml`".to_owned()),
    ] {
        let outcome = desk.egtlab(&format!("serve --no-open {arguments}"));
        assert!(
            outcome.code == 2 && outcome.out.is_empty() && outcome.err.contains(&message),
            "{}",
            outcome.err
        );
    }
}
