//! The client against simulated servers.

mod diagram;
mod lossy;
mod network;
mod timers;
