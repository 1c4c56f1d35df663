//! Real windows, on display servers that the tests start.

mod desktop;
mod server;
mod wayland;
mod x11;
