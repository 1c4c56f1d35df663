//! What STL and PLY files mean.

use super::samples::{STL, binary_stl, ply};
use super::{Folder, assert_near, assert_refused, load, png, vectors};
use drawstate::glam::{Vec3, vec3};
use drawstate::{Channel, Mode};

fn text_ply(vertices: usize, more_header: &str, records: &str) -> String {
    let positions = "property float x\nproperty float y\nproperty float z";
    format!(
        "ply\nformat ascii 1.0\nelement vertex {vertices}\n{positions}\n{more_header}\nend_header\n{records}"
    )
}

#[test]
fn a_binary_stl_that_starts_with_solid_gives_the_same_mesh_as_text() {
    let text = load("a.stl", STL);
    assert_near(&vectors(&text.meshes[0], Channel::Normal), &[Vec3::Z; 3]);
    assert_eq!(load("a.stl", binary_stl()).meshes, text.meshes);
    assert_eq!(load("a.stl", [binary_stl(), vec![b'\n']].concat()).meshes, text.meshes);
    assert_eq!(load("a.stl", STL.to_uppercase()).meshes, text.meshes);
}

#[test]
fn each_solid_of_an_stl_is_a_node() {
    let model = load("a.stl", format!("{STL}{}", STL.replace("wedge", "left arm")));
    assert_eq!(model.placed_nodes().map(|(node, _)| &*node.name).collect::<Vec<_>>(), ["wedge", "left arm"]);
}

#[test]
fn a_broken_stl_is_refused() {
    let mut bytes = binary_stl();
    bytes[80..84].fill(255);
    assert_refused("a.stl", bytes, "promises 4294967295 facets, and it holds 1");
    assert_refused("a.stl", STL.replace("vertex 1 0 0", ""), "line 7: a facet has 2 corners");
    assert_refused("a.stl", STL.replace("endsolid wedge", ""), "cut short");
    assert_refused("a.stl", "", "too short");
}

#[test]
fn the_three_ply_encodings_give_the_same_model() {
    let model = load("a.ply", ply("ascii"));
    assert_near(
        &vectors(&model.meshes[0], Channel::Position)[..2],
        &[vec3(0.0, 0.0, -2.0), vec3(1.0, 0.0, -2.0)],
    );
    assert_near(&vectors(&model.meshes[0], Channel::Color), &[vec3(1.0, 0.0, 0.2); 6]);
    assert_near(&vectors(&model.meshes[0], Channel::Normal), &[Vec3::Z; 6]);
    assert_eq!(load("a.ply", ply("binary_little_endian")), model);
    assert_eq!(load("a.ply", ply("binary_big_endian")), model);
}

#[test]
fn a_ply_point_cloud_is_lit_only_with_normals_and_may_have_gaps() {
    let bare = load("a.ply", text_ply(2, "element face 0", "nan nan nan\n1 2 3"));
    assert_eq!((bare.meshes[0].primitives()[0].mode, bare.materials[0].unlit), (Mode::Points, true));
    assert_eq!(bare.bounds().center().as_vec3(), vec3(1.0, 2.0, 3.0));
    let normals = "property float nx\nproperty float ny\nproperty float nz";
    assert!(!load("a.ply", text_ply(1, normals, "1 2 3 0 1 0")).materials[0].unlit);
}

#[test]
fn ply_faces_are_smooth_over_gentle_folds_and_flat_at_sharp_ones() {
    let vertices_with_a_wing_at = |height: f32| {
        let records = format!("0 0 0\n1 0 0\n0 1 0\n-1 0 {height}\n3 0 1 2\n3 0 2 3");
        load("a.ply", text_ply(4, "element face 2\nproperty list uchar uint vertex_index", &records)).meshes
            [0]
        .clone()
    };
    assert_eq!(vertices_with_a_wing_at(0.2).vertex_count(), 4);
    assert_near(&vectors(&vertices_with_a_wing_at(50.0), Channel::Normal)[..3], &[Vec3::Z; 3]);
}

#[test]
fn ply_faces_bring_their_own_colours_and_texture_coordinates() {
    let folder = Folder::new();
    folder.write("scan 0.png", png(&[[7; 4]]));
    let header = "comment TextureFile scan 0.png\nelement face 1\nproperty list uchar int vertex_indices\n\
        property list uchar float texcoord\nproperty float red\nproperty float green\nproperty float blue";
    let model =
        folder.load("a.ply", text_ply(3, header, "0 0 0 1 0 0 0 1 0\n3 0 1 2 6 0 0 1 1 0 1 0 1 0")).unwrap();
    assert_near(&vectors(&model.meshes[0], Channel::TexCoords(0)), &[Vec3::Y, Vec3::X, Vec3::ZERO]);
    assert_near(&vectors(&model.meshes[0], Channel::Color), &[Vec3::Y; 3]);
    assert_eq!(model.images[model.materials[0].base_color_texture.unwrap().image].bytes, [7; 4]);
}

#[test]
fn ply_edges_are_lines() {
    let header = "element edge 1\nproperty int vertex1\nproperty int vertex2";
    let model = load("a.ply", text_ply(2, header, "0 0 0\n1 0 0\n1 0"));
    assert_near(&vectors(&model.meshes[0], Channel::Position), &[Vec3::X, Vec3::ZERO]);
}

#[test]
fn a_broken_ply_is_refused() {
    assert_refused("a.ply", text_ply(1, "property\u{a0}float w", "0 0 0 0"), "line 7: expected `property`");
    let faces = "element face 1\nproperty list uint int vertex_indices";
    assert_refused(
        "a.ply",
        text_ply(1 << 60, "", "0 0 0"),
        "cannot hold 1152921504606846976 of element `vertex`",
    );
    assert_refused("a.ply", text_ply(1, faces, "0 0 0\n3 0 0 1"), "face 0: it uses vertex 1");
    assert_refused("a.ply", text_ply(1, faces, "0 0 0\n4000000000 0"), "face 0: a list of 4000000000");
    assert_refused(
        "a.ply",
        ply("binary_big_endian").split_last().unwrap().1,
        "face 0: the file is cut short",
    );
}
