//! Compiled shaders on disk, so that a program's second start compiles none.
//!
//! Nothing here can fail: a folder that is missing, read-only, shared or corrupt only costs time.

use crate::driver::{SavedShader, ShaderSource};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};
use twox_hash::XxHash3_128;

/// The environment variable that names the folder. When it is empty, nothing is kept.
const VARIABLE: &str = "DRAWSTATE_CACHE_DIR";
const EXTENSION: &str = "dsshader";
/// Beyond this many bytes, the oldest files go.
const BUDGET: u64 = 256 << 20;

pub(crate) fn default_folder() -> Option<PathBuf> {
    match env::var_os(VARIABLE) {
        Some(folder) => (!folder.is_empty()).then(|| folder.into()),
        None => Some(dirs::cache_dir()?.join("drawstate")),
    }
}

/// Names one shader, as compiled by one version of this library for one device and driver.
#[derive(Clone, Copy)]
pub(crate) struct FileKey(u128);

impl FileKey {
    pub fn new(fingerprint: &str, source: &ShaderSource) -> Self {
        Self(XxHash3_128::oneshot([env!("CARGO_PKG_VERSION"), fingerprint, &source.0].join("\0").as_bytes()))
    }

    fn path(self, folder: &Path) -> PathBuf {
        folder.join(format!("{:032x}.{EXTENSION}", self.0))
    }

    /// Covers the key too, so that a file under another's name is refused.
    fn checksum(self, content: &[u8]) -> [u8; 16] {
        (XxHash3_128::oneshot(content) ^ self.0).to_le_bytes()
    }

    /// A file is a checksum, and then each section after its length.
    pub fn read(self, folder: &Path) -> Option<SavedShader> {
        let path = self.path(folder);
        let bytes =
            fs::read(fs::metadata(&path).ok().filter(|file| file.len() <= BUDGET).map(|_| path)?).ok()?;
        let (_, mut rest) =
            bytes.split_first_chunk().filter(|(sum, content)| **sum == self.checksum(content))?;
        let mut sections = Vec::new();
        while let Some((length, after)) = rest.split_first_chunk() {
            let (section, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            sections.push(section.to_vec());
            rest = after;
        }
        Some(SavedShader(sections))
    }

    /// Writes in place: a reader that meets half a file finds the checksum wrong.
    pub fn write(self, folder: &Path, shader: &SavedShader) -> io::Result<()> {
        let mut content = Vec::new();
        for section in &shader.0 {
            content.extend((section.len() as u32).to_le_bytes());
            content.extend_from_slice(section);
        }
        fs::create_dir_all(folder)?;
        let mut file = fs::File::create(self.path(folder))?;
        file.write_all(&self.checksum(&content))?;
        file.write_all(&content)
    }
}

/// Keeps the folder within its budget, and touches no file but a shader's.
pub(crate) fn prune(folder: &Path) -> io::Result<()> {
    let shaders =
        fs::read_dir(folder)?.flatten().filter(|file| file.path().extension() == Some(EXTENSION.as_ref()));
    let describe = |file: fs::DirEntry| {
        let metadata = file.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len(), file.path()))
    };
    let mut files: Vec<_> = shaders.filter_map(describe).collect();
    files.sort_unstable();
    let mut total = 0;
    for (_, length, path) in files.into_iter().rev() {
        total += length;
        if total > BUDGET {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
