//! Why the command failed.

use drawstate::window::AppError;
use drawstate::{Backend, SceneFileError};
use std::io;
use std::path::PathBuf;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Renderer(#[from] drawstate::Error),
    #[error(transparent)]
    Import(#[from] drawstate::ImportError),
    #[error(transparent)]
    SceneFile(#[from] SceneFileError),
    #[error("{}: an input's name ends in one of {known}", path.display())]
    UnknownInput { path: PathBuf, known: String },
    #[error("{input}: cannot be drawn on the {backend} backend: {source}")]
    Drawing { input: String, backend: Backend, source: Box<Error> },
    #[error(transparent)]
    Window(#[from] AppError),
    #[error("no window can be opened ({0}); `render` and `compare` need none")]
    NoDisplay(String),
    #[error("--backend takes one backend or two")]
    TooManyBackends,
    #[error("cannot write to standard output: {0}")]
    Print(io::Error),
}
