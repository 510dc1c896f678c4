//! One WebSocket, with an engine of its own. The page cancels that engine's work by hanging up.

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use futures_util::future::{Either, select};
use serde_json::json;
use tokio::sync::mpsc::{self, Receiver, Sender};

use crate::api::{RunOptions, STACK_BYTES};
use crate::live::{Home, Laboratory};

/// Room for the 16 MiB of data files that the page takes, in base 64, and for the scenario.
const MOST_REQUEST_BYTES: usize = 24 << 20;
/// The page never has nearly this many requests waiting.
const MOST_WAITING: usize = 64;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub async fn begin(State(home): State<Option<Home>>, upgrade: WebSocketUpgrade) -> Response {
    upgrade.max_message_size(MOST_REQUEST_BYTES).max_frame_size(MOST_REQUEST_BYTES).on_upgrade(
        async |socket| {
            let ((asking, requests), (answering, replies)) =
                (mpsc::channel(MOST_WAITING), mpsc::channel(MOST_WAITING));
            let has_hung_up = Arc::new(AtomicBool::new(false));
            let options = RunOptions::new().cancel_on(has_hung_up.clone());
            let engine = move || answer_all(Laboratory::new(home), &options, requests, &answering);
            if std::thread::Builder::new().stack_size(STACK_BYTES).spawn(engine).is_ok() {
                relay(socket, asking, replies).await;
            }
            has_hung_up.store(true, Relaxed);
        },
    )
}

/// Passes messages both ways, until the page or the engine has gone.
async fn relay(mut socket: WebSocket, requests: Sender<Bytes>, mut replies: Receiver<String>) {
    loop {
        let reply = match select(pin!(socket.recv()), pin!(replies.recv())).await {
            Either::Left((Some(Ok(Message::Text(request))), _)) => match requests.try_send(request.into()) {
                Ok(()) => continue,
                Err(_) => return,
            },
            Either::Left((Some(Ok(_)), _)) => continue,
            Either::Right((Some(reply), _)) => reply,
            _ => return,
        };
        if socket.send(reply.into()).await.is_err() {
            return;
        }
    }
}

fn answer_all(
    mut laboratory: Laboratory,
    options: &RunOptions,
    mut requests: Receiver<Bytes>,
    replies: &Sender<String>,
) {
    while let Some(request) = requests.blocking_recv() {
        let (reporter, due) = (replies.clone(), Mutex::new(Instant::now() + PROGRESS_INTERVAL));
        let options = options.clone().on_progress(move |task, done, total| {
            if let Some(mut due) = due.try_lock().ok().filter(|due| Instant::now() >= **due) {
                *due = Instant::now() + PROGRESS_INTERVAL;
                let _ = reporter.try_send(
                    json!({ "progress": { "task": task, "done": done, "total": total } }).to_string(),
                );
            }
        });
        if replies.blocking_send(laboratory.answer(&request, options)).is_err() {
            return;
        }
    }
}
