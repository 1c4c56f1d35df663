//! Random scenes look as they do in fixed-function OpenGL, on every backend.

mod backends;
mod legacy;
mod likeness;
pub mod scenes;

use legacy::FixedFunction;
use scenes::Case;
use serde_json::Value;

fn remove_states(node: &mut Value) {
    node["state"] = serde_json::json!({});
    node.get_mut("children").and_then(Value::as_array_mut).into_iter().flatten().for_each(remove_states);
}

#[test]
fn a_renderer_that_ignored_states_would_fail_in_every_family() {
    let (reference, cases) = (FixedFunction::start(), Vec::from_iter(Case::with_seeds(0..2)));
    for family in cases.chunk_by(|one, next| one.family == next.family) {
        let depends_on_states = |case: &Case| {
            let mut scene = case.json();
            let picture = reference.draw(&scene);
            remove_states(&mut scene["root"]);
            likeness::difference(&picture, &reference.draw(&scene)).is_some()
        };
        assert!(family.iter().any(depends_on_states), "{}", family[0].family);
    }
}

#[test]
fn random_scenes_survive_saving() {
    for case in Case::all() {
        let scene = case.file();
        assert!(
            drawstate::SceneFile::from_json(&scene.to_json().unwrap()).unwrap() == scene,
            "{}",
            case.name()
        );
    }
}
