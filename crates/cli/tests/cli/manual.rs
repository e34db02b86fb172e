use std::fs;
use std::path::Path;

use crate::Desk;

/// Runs a page as a reader would. A block opened with ```` ```toml NAME ```` is saved under that name, and each line of
/// a `sh` block that starts with `stratiform` must succeed. Returns how many there were.
fn follow(page: &Path) -> usize {
    let (desk, text, mut count) = (Desk::new(), fs::read_to_string(page).unwrap(), 0);
    for block in text.split("```").skip(1).step_by(2) {
        let (opening, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = opening.split_once(' ') {
            desk.write(name, body);
        }
        for line in body.lines().filter(|_| opening == "sh").filter_map(|line| line.strip_prefix("stratiform ")) {
            let outcome = desk.run(&line.split(" #").next().unwrap().replace(['\'', '"'], ""));
            assert_eq!(outcome.code, 0, "{page:?}: {line}: {}{}", outcome.out, outcome.err);
            count += 1;
        }
    }
    count
}

#[test]
fn the_commands_of_every_page_run() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|end| end == "md")).chain([root.join("README.md")]);
    let counts: Vec<_> = pages.map(|page| follow(&page)).collect();
    assert!(counts.iter().filter(|&&count| count > 0).count() >= 10, "{counts:?}");
}
