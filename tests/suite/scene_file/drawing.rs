//! A scene file draws what it says.

use super::*;
use drawstate::scene::{DrawOrder, RenderParams};
use drawstate::scene_file::MAX_DEPTH;
use drawstate::state::Color;
use drawstate::{Backend, Image, Renderer};

fn picture(scene: &SceneFile) -> Image {
    let mut renderer = Renderer::headless(Backend::Auto, scene.size).unwrap();
    let uploaded = scene.upload(&mut renderer).unwrap();
    renderer.frame(|pass| uploaded.draw(pass)).unwrap();
    renderer.read_image().unwrap()
}

/// Two by two pixels, which the mesh `square` fills.
fn flat_scene(root: Value) -> SceneFile {
    let position = json!({"components": 2, "data": [-1, 1, 1, 1, 1, -1, -1, -1]});
    let texcoords = json!({"0": {"components": 2, "data": [0, 0, 1, 0, 1, 1, 0, 1]}});
    let mut file = file_of(root);
    file["size"] = json!([2, 2]);
    file["camera"]["height"] = json!(2);
    file["textures"] = json!({"corners": {"file": "corners.png"}});
    file["meshes"] = json!({
        "square": {"position": position, "texcoords": texcoords, "primitives": [{"mode": "quads"}]},
        "nothing": {"position": position, "primitives": []},
    });
    let mut scene = SceneFile::from_json(&file.to_string()).unwrap();
    scene.folder = folder();
    scene
}

#[test]
fn the_version_1_file_draws_over_its_background() {
    let picture = picture(&load_version_1());
    assert!(picture.pixel(0, 0).into_iter().zip([26, 51, 77, 102]).all(|(a, b)| a.abs_diff(b) <= 1));
    assert_eq!(picture.pixel(24, 16)[3], 255);
}

#[test]
fn a_file_added_to_a_scene_graph_draws_the_same() {
    let (file, mut scene) = (load_version_1(), drawstate::Scene::new());
    let (mut renderer, root) = (Renderer::headless(Backend::Auto, file.size).unwrap(), scene.root());
    let top = file.add_to(&mut scene, root, &mut renderer).unwrap();
    assert_eq!(scene.children(top).unwrap().count(), file.root.children.len());
    let frame = renderer.frame(|pass| {
        pass.clear(Color::from(file.clear_color));
        pass.set_camera(file.camera.to_camera().unwrap());
        scene.draw_with(pass, RenderParams { order: DrawOrder::Tree, ..RenderParams::default() });
    });
    frame.unwrap();
    assert_eq!(renderer.read_image().unwrap(), picture(&file));
}

#[test]
fn the_top_row_of_an_image_lies_at_t_0() {
    let scene = flat_scene(json!({"mesh": "square", "state": {"units": {"0": {"texture": "corners"}}}}));
    assert_eq!(picture(&scene).pixels(), [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]]);
}

#[test]
fn a_mesh_with_no_primitives_draws_nothing() {
    assert_eq!(picture(&flat_scene(json!({"mesh": "nothing"}))).pixels(), [[0, 0, 0, 255]; 4]);
}

#[test]
fn glass_listed_first_shows_what_is_behind_it_only_when_sorted() {
    let glass = json!({"mesh": "square", "state": {"color": [1, 0, 0, 1], "blend": {"dst": "one"}}});
    let behind = drawstate::glam::DMat4::from_translation([0.0, 0.0, -1.0].into()).to_cols_array();
    let wall = json!({"mesh": "square", "matrix": behind, "state": {"color": [0, 1, 0, 1]}});
    let mut scene = flat_scene(json!({"children": [glass, wall]}));
    assert_eq!(picture(&scene).pixel(0, 0), [255, 255, 0, 255]);
    scene.order = drawstate::scene_file::Order::Tree;
    assert_eq!(picture(&scene).pixel(0, 0), [255, 0, 0, 255]);
}

#[test]
fn a_scene_leaves_the_state_of_its_pass_as_it_was() {
    let mut renderer = Renderer::headless(Backend::Auto, [2, 2]).unwrap();
    let mut upload = |root| flat_scene(root).upload(&mut renderer).unwrap();
    let red = upload(
        json!({"state": {"color": [1, 0, 0, 1]}, "children": [{"state": {"cull": "front_and_back"}}]}),
    );
    let plain = upload(json!({"mesh": "square"}));
    let frame = renderer.frame(|pass| {
        pass.set(Color::BLUE);
        red.draw(pass);
        plain.draw_tree(pass);
    });
    frame.unwrap();
    assert_eq!(renderer.read_image().unwrap().pixel(0, 0), [0, 0, 255, 255]);
}

#[test]
fn the_deepest_tree_is_drawn_on_a_small_stack() {
    let text = chain(MAX_DEPTH, r#"{"mesh": "quad"}"#)
        .replace(r#"{"children""#, r#"{"state": {"fog": null}, "children""#);
    let mut scene = SceneFile::from_json(&text).unwrap();
    scene.folder = folder();
    on_a_small_stack(move || assert_eq!(picture(&scene).pixel(24, 16)[3], 255));
}
