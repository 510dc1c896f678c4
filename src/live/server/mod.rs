//! The server behind `egtlab serve`. It has the page's files, and passes its requests to the engine.

mod conversation;
mod files;
mod guard;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::extract::Path;
use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Router, middleware};

use guard::Guard;

use super::Home;
use crate::error::{Error, Result};

pub struct Server {
    listener: TcpListener,
    guard: Guard,
    home: Option<Home>,
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::unfinished(format!("the server cannot run: {cause}"))
}

impl Server {
    /// Port 0 stands for any free one.
    pub fn bind(port: u16, home: Option<Home>) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
            Error::input(match cause.kind() {
                std::io::ErrorKind::AddrInUse => format!("port {port} is already in use by another program"),
                _ => format!("cannot listen on port {port}: {cause}"),
            })
            .help("choose another with --port, or leave --port out to take any free one")
        })?;
        let guard = Guard::new(listener.local_addr().map_err(failure)?.port()).map_err(failure)?;
        Ok(Self { listener, guard, home })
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
            .route("/{token}/engine", get(conversation::begin))
            .with_state(self.home)
            .layer(middleware::from_fn_with_state(Arc::new(self.guard), guard::check));
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let serving = async {
            self.listener.set_nonblocking(true)?;
            // Otherwise the end of an answer can wait 40 ms for an acknowledgement.
            let listener = tokio::net::TcpListener::from_std(self.listener)?
                .tap_io(|stream| _ = stream.set_nodelay(true));
            axum::serve(listener, routes).await
        };
        let runtime = runtime.enable_all().build().map_err(failure)?;
        runtime.block_on(serving).map_err(failure)
    }
}
