use crate::*;

const TRIANGLE: &str = "mtllib lost.mtl\nv 50 0 0 1 0 0\nv 52 0 0 1 0 0\nv 51 2 0 1 0 0\nf 1 2 3\n";

#[test]
fn a_model_is_framed_and_lit_with_the_shading_of_its_format_or_the_one_asked_for() {
    let folder = Folder::new();
    folder.write("far.obj", TRIANGLE);
    let [default, classic, physical] = ["", "--shading classic", "--shading physical"].map(|shading| {
        folder.succeed(&format!("compare far.obj --size 40x30 {shading}"));
        folder.succeed(&format!("render far.obj --size 40x30 -o out.png {shading}"));
        let picture = folder.picture("out.png");
        assert!(
            matches!(picture.pixel(20, 15), [150..=255, 0..60, 0..60, 255]),
            "{:?}",
            picture.pixel(20, 15)
        );
        picture
    });
    assert!(default == classic && classic != physical);
}

#[test]
fn what_a_model_lacks_is_a_warning_and_a_broken_one_an_error() {
    let folder = Folder::new();
    folder.write("far.obj", TRIANGLE);
    let outcome = folder.run("render far.obj -b null -o out.png");
    assert!(outcome.status == 0 && outcome.errors.contains("lost.mtl"), "{outcome:?}");
    folder.write("broken.gltf", "{\"asset\":");
    folder.refuse("render broken.gltf -o other.png", &["broken.gltf"]);
}
