//! Every step of moving files in is made to fail in turn: once, as a refused rename does, and for good, as a kill does.

use std::collections::BTreeMap;

use super::*;

const OLD: [&str; 4] = ["a.csv", "edited.svg", REPORT, "stale.png"];
const NEW: [&str; 5] = ["a.csv", "edited.svg", REPORT, "taken.png", "z.csv"];

type Files = BTreeMap<String, String>;

fn staged(path: &Path, names: &[&str], text: &str) -> Folder {
    let folder = Folder::open(path.to_owned()).unwrap();
    for name in names {
        fs::write(folder.staging().join(name), text).unwrap();
    }
    folder
}

fn run(path: &Path, names: &[&str], text: &str, is_cut_short: bool) {
    staged(path, names, text).publish(is_cut_short, &mut Vec::new()).unwrap();
}

fn files(path: &Path) -> Files {
    let names = contents(path).unwrap_or_default().into_iter().filter(|name| !name.starts_with('.'));
    names.filter_map(|name| Some((name.clone(), fs::read_to_string(path.join(name)).ok()?))).collect()
}

fn holding<'a>(files: &'a Files, text: &str) -> Vec<&'a str> {
    files.iter().filter(|file| file.1 == text).map(|file| file.0.as_str()).collect()
}

/// Whether there is a report, and checks that it has all of its own run's files and none of another's.
fn has_whole_run(target: &Path) -> bool {
    let files = files(target);
    let (old, new) = (holding(&files, "old"), holding(&files, "new"));
    assert!(old.is_empty() || new.is_empty(), "two runs mix: {files:?}");
    assert!(!files.contains_key(REPORT) || old == ["a.csv", REPORT, "stale.png"] || new == NEW, "{files:?}");
    assert_eq!(holding(&files, "mine").len(), 3, "a file of the user's is lost: {files:?}");
    files.contains_key(REPORT)
}

/// Gives whether the change had so many steps.
fn fail_at(step: usize, is_killed: bool, is_cut_short: bool, uses_links: bool) -> bool {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path();
    let target = if is_cut_short { path.join(UNFINISHED) } else { path.to_owned() };
    run(path, &OLD, "old", false);
    run(path, &OLD, "old", true);
    for name in ["edited.svg", "taken.png", "notes.txt"] {
        fs::write(target.join(name), "mine").unwrap();
    }
    let mut count = 0;
    let permit = || {
        count += 1;
        if count == step || is_killed && count > step { Err(io::Error::other("refused")) } else { Ok(()) }
    };
    let outcome = staged(path, &NEW, "new").publish_by(Steps::new(permit, uses_links), is_cut_short);
    let is_whole = has_whole_run(&target);
    assert!(is_whole || is_killed && !uses_links, "step {step}");
    assert!(outcome.is_err() || holding(&files(&target), "new") == NEW);

    drop(Folder::open(path.to_owned()).unwrap());
    assert!(has_whole_run(&target) && path.join(REPORT).exists());
    run(path, &NEW, "next", false);
    let (top, aside) = (files(path), files(&path.join(UNFINISHED)));
    assert_eq!(holding(&top, "next"), NEW);
    assert!(contents(path).unwrap().iter().all(|name| !path.join(name).is_symlink()));
    let left: Vec<&String> = top.values().chain(aside.values()).filter(|text| *text != "next").collect();
    assert_eq!(left, ["mine"; 3], "{top:?} {aside:?}");
    assert_eq!(
        contents(path).unwrap().iter().filter(|name| name.starts_with('.')).collect::<Vec<_>>(),
        [LIST]
    );
    count >= step
}

#[test]
fn a_failure_at_any_step_leaves_one_whole_run_and_the_users_files() {
    for (is_killed, is_cut_short) in [(false, false), (false, true), (true, false), (true, true)] {
        for uses_links in [false, cfg!(unix)] {
            let steps = (1..).take_while(|&step| fail_at(step, is_killed, is_cut_short, uses_links)).count();
            assert!(steps > NEW.len() + OLD.len(), "{steps}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_reader_that_is_halfway_along_a_link_still_finds_the_file() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path();
    run(path, &OLD, "old", false);
    let (mut ends, mut followed) = (Vec::new(), 0);
    let permit = || {
        // The reader took up the link before the last step, and goes on only now.
        followed += ends.len();
        assert!(ends.iter().all(|end| path.join(end).exists()), "{ends:?}");
        ends = Vec::from_iter(["a.csv", REPORT].iter().flat_map(|name| fs::read_link(path.join(name))));
        Ok(())
    };
    staged(path, &NEW, "new").publish_by(Steps::new(permit, true), false).unwrap();
    assert!(followed > 0);
}

#[test]
fn a_list_that_a_full_disk_cut_short_still_serves() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path();
    run(path, &OLD, "old", false);
    File::options().append(true).open(path.join(LIST)).unwrap().write_all(b"\n3-11507a0e").unwrap();
    run(path, &NEW, "new", false);
    assert_eq!(Vec::from_iter(files(path).keys()), NEW);
}
