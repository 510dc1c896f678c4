//! The page's files, which are inside the program.

use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[
            ("typeset.css", include_str!("../../output/page/typeset.css")),
            $(($name, include_str!(concat!("../../../web/page/", $name)))),*
        ]
    };
}

/// All of `web/page` but `worker.js`.
const FILES: &[(&str, &str)] = embedded![
    "address.js",
    "board.js",
    "bytes.js",
    "dom.js",
    "downloads.js",
    "drafts.js",
    "editor.js",
    "engine.js",
    "figure.js",
    "follow.js",
    "gallery.js",
    "grid.js",
    "icon.svg",
    "index.html",
    "laboratory.js",
    "lane.js",
    "link.js",
    "main.js",
    "markup.js",
    "notice.js",
    "parameters.js",
    "player.js",
    "protocol.js",
    "results.js",
    "runner.js",
    "status.js",
    "style.css",
    "to-server.js",
    "to-worker.js",
    "uploads.js",
    "workbench.js",
];

pub fn response(name: &str) -> Response {
    let Some(&(_, text)) = FILES.iter().find(|file| file.0 == name) else {
        return (StatusCode::NOT_FOUND, "The laboratory has no such file.").into_response();
    };
    let (media_type, text) = match name.rsplit('.').next() {
        Some("html") => ("text/html", text.replace("data-engine=\"worker\"", "data-engine=\"server\"")),
        Some("css") => ("text/css", text.to_owned()),
        Some("svg") => ("image/svg+xml", text.to_owned()),
        _ => ("text/javascript", text.to_owned()),
    };
    ([(CONTENT_TYPE, format!("{media_type}; charset=utf-8"))], text).into_response()
}
