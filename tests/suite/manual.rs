use std::{fs, path::Path};

#[test]
fn each_page_is_in_the_readme_and_has_its_samples_compiled() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let names = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let pages: Vec<_> =
        names.map(|name| format!("docs/{}", name.display())).filter(|page| page.ends_with(".md")).collect();
    assert!(!pages.is_empty());
    for list in ["README.md", "src/manual.rs"] {
        let text = fs::read_to_string(root.join(list)).unwrap();
        let missing: Vec<_> = pages.iter().filter(|page| !text.contains(*page)).collect();
        assert!(missing.is_empty(), "{list} does not list {missing:?}");
    }
}
