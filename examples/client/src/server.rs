//! An echo server that misbehaves in each way that the client must survive.

use std::io;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket};
use tokio::time::sleep;

use crate::link::Link;

pub async fn serve(socket: TcpSocket) -> io::Result<()> {
    // The port is bound but nothing listens yet, so the first attempts are refused.
    sleep(Duration::from_millis(200)).await;
    let listener = socket.listen(8)?;

    // The next caller is never greeted, and times out.
    let _ignored = listener.accept().await?;

    // The next is served until its first keep-alive, and then dropped.
    let mut link = greet(&listener).await?;
    while answer(&mut link).await? != "ping" {}
    drop(link);

    // The last is served until it hangs up.
    let mut link = greet(&listener).await?;
    link.send("welcome back").await?;
    while answer(&mut link).await.is_ok() {}
    Ok(())
}

async fn greet(listener: &TcpListener) -> io::Result<Link> {
    let mut link = Link::new(listener.accept().await?.0);
    link.send("ready").await?;
    Ok(link)
}

/// Answers one line, and returns it.
async fn answer(link: &mut Link) -> io::Result<String> {
    let line = link.next_line().await?;
    link.send(if line == "ping" { "pong" } else { &line }).await?;
    Ok(line)
}
