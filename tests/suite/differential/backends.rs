//! The comparison itself, one test for each backend.

use super::scenes::{Case, SIZE};
use super::{legacy::FixedFunction, likeness};
use drawstate::{Backend, Image, Options, Renderer};
use std::path::Path;
use std::sync::LazyLock;

static EXPECTED: LazyLock<Vec<(Case, Image)>> = LazyLock::new(|| {
    let reference = FixedFunction::start();
    Case::all().map(|case| (case, reference.draw(&case.json()))).collect()
});

fn draw(renderer: &mut Renderer, case: Case) -> [Image; 2] {
    let scene = case.file().upload(renderer).unwrap();
    [true, false].map(|merging| {
        renderer.set_merging(merging);
        renderer.frame(|pass| scene.draw(pass)).unwrap_or_else(|error| panic!("{}: {error}", case.name()));
        renderer.read_image().unwrap()
    })
}

/// Each failing case is kept as its scene file and a picture of the difference.
fn compare(name: &str, backend: Backend, baseline: bool) {
    // One renderer draws them all, so that what one scene leaves behind shows in the next.
    let mut renderer = Renderer::headless(Options { backend, validation: true, baseline }, SIZE).unwrap();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential").join(name);
    std::fs::create_dir_all(&folder).unwrap();
    let mut failures = Vec::new();
    for &(case, ref expected) in &*EXPECTED {
        let [merged, unmerged] = draw(&mut renderer, case);
        let (difference, other) = match likeness::difference(expected, &merged) {
            Some(difference) => (difference, expected),
            None if merged != unmerged => ("merging changes the picture".into(), &unmerged),
            None => continue,
        };
        let stem = folder.join(case.name());
        case.file().save(stem.with_extension("json")).unwrap();
        likeness::side_by_side(other, &merged).save(stem.with_extension("png")).unwrap();
        failures.push(format!("{}: {difference}", stem.display()));
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

macro_rules! backends {
    ($($test:ident: $backend:ident, $baseline:literal;)*) => {
        mod random_scenes_match_fixed_function_with_and_without_merging {$(
            #[test]
            fn $test() {
                super::compare(stringify!($test), drawstate::Backend::$backend, $baseline);
            }
        )*}
    };
}

backends! {
    on_gl: Gl, false;
    on_baseline_gl: Gl, true;
    on_es: Gles, false;
    on_baseline_es: Gles, true;
    on_vulkan: Vulkan, false;
    on_baseline_vulkan: Vulkan, true;
}
