//! Writing a file whole or not at all, and never over one of another kind.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::open;

/// The one name of a file that may not exist yet, whatever links and dots lead to it.
pub fn resolved(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|error| {
        if error.kind() != io::ErrorKind::NotFound {
            return Err(error);
        }
        let path = std::path::absolute(path)?;
        if let Ok(target) = fs::read_link(&path) {
            return resolved(&path.with_file_name(target));
        }
        Ok(fs::canonicalize(path.with_file_name(""))?.join(path.file_name().unwrap_or_default()))
    })
}

/// Fails unless `path` is free, or holds the `kind` of file that starts with `opening`.
pub fn check_replaces(path: &Path, opening: &[u8], kind: &str) -> Result<()> {
    let (name, mut start) = (path.display(), Vec::new());
    ensure!(path != Path::new("-"), "a {kind} does not go to standard output: name a file");
    let is_folder = path.is_dir() || name.to_string().ends_with(std::path::is_separator);
    ensure!(!is_folder, "{name} is a folder: name a file in it");
    if path.is_file() {
        let mut file = open(path)?.take(opening.len() as u64);
        file.read_to_end(&mut start).with_context(|| format!("cannot read {name}"))?;
    }
    ensure!(opening.starts_with(&start), "{name} exists and is no {kind}: choose another name");
    Ok(())
}

/// Replaces the file at `path` in one step: a crash or a full disk leaves the old one as it was.
pub fn write_whole(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device must be written to, not replaced.
        return fs::write(path, bytes);
    }
    // A link keeps pointing where it did.
    let path = resolved(path)?;
    let folder = path.parent().unwrap_or(&path);
    // Created as any file is, so that it gets the user's usual permissions.
    let mut new = tempfile::Builder::new()
        .prefix(".sprig-")
        .make_in(folder, |path| File::create_new(path))?;
    new.as_file_mut().write_all(bytes)?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file().sync_all()?;
    new.persist(&path)?;
    // Some systems cannot sync a folder. The file is whole either way.
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_link_is_followed_to_a_new_file_and_a_new_folder_is_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let [link, ring, real] = ["link", "ring", "real"].map(|name| folder.path().join(name));
        std::os::unix::fs::symlink("real", &link).unwrap();
        write_whole(&link, b"new").unwrap();
        assert!(link.is_symlink() && fs::read(real).unwrap() == b"new");
        std::os::unix::fs::symlink("ring", &ring).unwrap();
        assert!(write_whole(&ring, b"").is_err());
        assert!(check_replaces(&folder.path().join("absent/"), b"", "model").is_err());
    }

    #[test]
    fn a_written_file_is_whole_and_has_ordinary_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let (plain, whole) = (folder.path().join("plain"), folder.path().join("whole"));
        fs::write(&plain, "").unwrap();
        write_whole(&whole, b"first").unwrap();
        write_whole(&whole, b"second").unwrap();
        assert_eq!(fs::read_to_string(&whole).unwrap(), "second");
        let permissions = |path| fs::metadata(path).unwrap().permissions();
        assert_eq!(permissions(&whole), permissions(&plain));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        assert!(write_whole(folder.path().join("absent/file"), b"").is_err());
    }
}
