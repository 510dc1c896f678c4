//! The server behind `egtlab serve`. It has the page's files, and passes its requests to the engine.

mod files;
mod guard;

use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use serde_json::json;
use tokio::sync::mpsc;

use guard::Guard;

use super::Laboratory;
use crate::api::RunOptions;
use crate::error::{Error, Result};

/// Room for the 16 MiB of data files that the page takes, in base 64, and for the scenario.
const MOST_REQUEST_BYTES: usize = 24 << 20;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// Further requests wait for one of these threads.
const MOST_AT_ONCE: usize = 16;

pub struct Server {
    listener: TcpListener,
    guard: Guard,
    laboratory: Laboratory,
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::unfinished(format!("the server cannot run: {cause}"))
}

impl Server {
    /// Port 0 stands for any free one.
    pub fn bind(port: u16, laboratory: Laboratory) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
            Error::input(match cause.kind() {
                std::io::ErrorKind::AddrInUse => format!("port {port} is already in use by another program"),
                _ => format!("cannot listen on port {port}: {cause}"),
            })
            .help("choose another with --port, or leave --port out to take any free one")
        })?;
        let guard = Guard::new(listener.local_addr().map_err(failure)?.port()).map_err(failure)?;
        Ok(Self { listener, guard, laboratory })
    }

    pub fn address(&self) -> String {
        self.guard.address()
    }

    pub fn run(self) -> Result<()> {
        let routes = Router::new()
            .route("/{token}/", get(async || files::response("index.html")))
            .route(
                "/{token}/{name}",
                get(async |Path((_, name)): Path<(String, String)>| files::response(&name)),
            )
            .route("/{token}/engine", post(ask))
            .with_state(Arc::new(self.laboratory))
            .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
            .layer(middleware::from_fn_with_state(Arc::new(self.guard), guard::check));
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let serving = async {
            self.listener.set_nonblocking(true)?;
            // Otherwise the end of an answer can wait 40 ms for an acknowledgement.
            let listener = tokio::net::TcpListener::from_std(self.listener)?
                .tap_io(|stream| _ = stream.set_nodelay(true));
            axum::serve(listener, routes).await
        };
        let runtime = runtime.enable_all().max_blocking_threads(MOST_AT_ONCE).build().map_err(failure)?;
        runtime.block_on(serving).map_err(failure)
    }
}

/// Cancels the work when the page hangs up, as it does when a newer request replaces this one.
struct Caller(Arc<AtomicBool>);

impl Drop for Caller {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Answers in lines of JSON: any number on the progress, and then the answer.
async fn ask(State(laboratory): State<Arc<Laboratory>>, request: Bytes) -> impl IntoResponse {
    let ((sender, mut lines), caller) = (mpsc::channel(4), Caller(Arc::default()));
    let (reporter, due) = (sender.clone(), Mutex::new(Instant::now() + PROGRESS_INTERVAL));
    let options = RunOptions::new().cancel_on(caller.0.clone()).on_progress(move |task, done, total| {
        if let Some(mut due) = due.try_lock().ok().filter(|due| Instant::now() >= **due) {
            *due = Instant::now() + PROGRESS_INTERVAL;
            let _ = reporter
                .try_send(json!({ "progress": { "task": task, "done": done, "total": total } }).to_string());
        }
    });
    tokio::task::spawn_blocking(move || sender.blocking_send(laboratory.answer(&request, options)));
    let stream = futures_util::stream::poll_fn(move |context| {
        let _waiting = &caller;
        lines.poll_recv(context).map(|line| line.map(|line| Ok::<_, Infallible>(line + "\n")))
    });
    ([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(stream))
}
