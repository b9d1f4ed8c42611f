mod commands;
mod earlier;
mod support;
mod workflow;
