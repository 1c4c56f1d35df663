//! Finds the files that a model names, and decides which it may read.

use super::error::{Problem, Result};
use super::limits;
use crate::image_file::open_regular;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// Exporters often put files of these kinds beside a model's folder.
const ALLOWED_OUTSIDE: [&str; 6] = ["png", "jpg", "jpeg", "bmp", "tga", "mtl"];

pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    let (file, length) = open_regular(path).map_err(Problem::Io)?;
    limits::FILE_BYTES.check(length)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length as usize).map_err(|error| Problem::Io(error.into()))?;
    file.take(length).read_to_end(&mut bytes).map_err(Problem::Io)?;
    Ok(bytes)
}

pub(super) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where names are looked up.
pub(super) struct Folder {
    base: PathBuf,
    trusted: PathBuf,
}

impl Folder {
    pub fn new(model: &Path, trusted: &Path) -> Result<Self, Problem> {
        Ok(Self { base: folder_of(model).to_owned(), trusted: trusted.canonicalize()? })
    }

    /// For the names inside another file.
    pub fn beside(&self, file: &Path) -> Self {
        Self { base: folder_of(file).to_owned(), trusted: self.trusted.clone() }
    }

    /// A file that must lie in the trusted tree, once links are followed.
    pub fn find_data(&self, name: &str) -> Result<PathBuf> {
        self.confine(name, self.find(&portable(name)?), &[])
    }

    /// An image or a material library. If its path is one from the author's machine, its bare name is
    /// tried beside the model.
    pub fn find_companion(&self, name: &str) -> Result<PathBuf> {
        let path = portable(name)?;
        let bare_name = path.rsplit('/').next().unwrap_or_default();
        self.confine(name, self.find(&path).or_else(|| self.find(bare_name)), &ALLOWED_OUTSIDE)
    }

    fn confine(&self, name: &str, found: Option<PathBuf>, exempt: &[&str]) -> Result<PathBuf> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, format!("there is no file `{name}`"));
        let path = found.ok_or_else(missing).and_then(|path| path.canonicalize()).map_err(Problem::Io)?;
        if path.starts_with(&self.trusted) || exempt.iter().any(|extension| has_extension(&path, extension)) {
            return Ok(path);
        }
        Err(Problem::OutsideFolder(name.to_owned()).into())
    }

    /// Case is ignored where nothing matches exactly, as it was on the system that wrote the name.
    fn find(&self, path: &str) -> Option<PathBuf> {
        // On Windows, even a look at //host/share goes over the network.
        if path.starts_with("//") || path.starts_with("/??/") || path.is_empty() {
            return None;
        }
        Path::new(path).components().try_fold(self.base.clone(), |folder, step| {
            let exact = folder.join(step);
            if !matches!(step, Component::Normal(_)) || exact.exists() {
                return Some(exact);
            }
            let names = folder.read_dir().ok()?.flatten().map(|entry| entry.file_name());
            Some(folder.join(names.filter(|name| name.eq_ignore_ascii_case(step)).min()?))
        })
    }
}

fn portable(name: &str) -> Result<String> {
    // One letter before a colon is a drive.
    let is_scheme = |start: &str| start.len() > 1 && start.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if name.split_once(':').is_some_and(|(start, _)| is_scheme(start)) {
        return Err(Problem::Remote(name.to_owned()).into());
    }
    Ok(name.replace('\\', "/"))
}
