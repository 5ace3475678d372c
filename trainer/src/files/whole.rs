//! Writing a file whole or not at all, and never over one of another kind.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::open;

/// The name of a file that is being written lies between these. No user's file is named so.
const UNFINISHED: (&str, &str) = (".sprig-", ".unfinished");
/// Far longer than a writer takes between creating its file and locking it.
const TIME_TO_LOCK: Duration = Duration::from_secs(60);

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
    remove_abandoned(folder);
    // Created as any file is, so that it gets the user's usual permissions.
    let mut new = tempfile::Builder::new()
        .prefix(UNFINISHED.0)
        .suffix(UNFINISHED.1)
        .make_in(folder, |path| File::create_new(path))?;
    // Where files cannot be locked, none is taken for abandoned either.
    new.as_file().lock().ok();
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

/// Removes what killed writers have left. A living one locks its file before the first byte.
fn remove_abandoned(folder: &Path) {
    let remove = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        name.strip_prefix(UNFINISHED.0)?.strip_suffix(UNFINISHED.1)?;
        let facts = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        if facts.len() == 0 && facts.modified().ok()?.elapsed().ok()? < TIME_TO_LOCK {
            return None;
        }
        File::open(entry.path()).ok()?.try_lock().ok()?;
        fs::remove_file(entry.path()).ok()
    };
    fs::read_dir(folder).into_iter().flatten().flatten().for_each(|entry| _ = remove(entry));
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
    fn a_write_removes_what_killed_ones_left_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let made = |name: &str, contents: &str| {
            fs::write(folder.path().join(name), contents).unwrap();
            File::options().write(true).open(folder.path().join(name)).unwrap()
        };
        made(".sprig-killed.unfinished", "half");
        made(".sprig-early.unfinished", "").set_modified(std::time::UNIX_EPOCH).unwrap();
        made(".sprig-new.unfinished", "");
        made(".sprig-config", "a user's");
        let living = made(".sprig-living.unfinished", "half");
        living.lock().unwrap();
        write_whole(folder.path().join("model"), b"whole").unwrap();
        let names = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names = Vec::from_iter(names);
        names.sort();
        assert_eq!(
            names,
            [".sprig-config", ".sprig-living.unfinished", ".sprig-new.unfinished", "model"]
        );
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
