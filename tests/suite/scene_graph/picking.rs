//! What lies under a pixel.

use super::*;
use drawstate::glam::DVec4;

/// Under the default camera a unit is 50 pixels.
fn at(pixel: [i32; 2]) -> Pick {
    Pick::new(Camera::default(), Rect::new(0, 0, 100, 100), pixel)
}

fn node_at(rig: &mut Rig, pick: &Pick) -> Option<NodeId> {
    rig.scene.pick(&rig.renderer, pick).unwrap().map(|hit| hit.node)
}

#[test]
fn a_hit_gives_the_path_primitive_element_and_point() {
    let mut rig = Rig::new();
    let corners = [[0.0f32, 0.0], [0.2, 0.0], [0.2, 0.2], [0.0, 0.2], [0.4, 0.0], [0.4, 0.2]];
    let data = MeshData::new(&corners)
        .indexed(Mode::Points, &[0u8])
        .indexed(Mode::Quads, &[0u8, 1, 2, 3, 1, 4, 5, 2]);
    let mesh = rig.renderer.mesh(data).unwrap();
    let [left, right] =
        [-0.5, 0.5].map(|x| rig.add(rig.root, 0, Node::new().transform(DVec3::new(x, 0.0, 0.25))));
    let shared = rig.add(left, 0, Node::new().mesh(&mesh));
    rig.scene.share(shared, right).unwrap();
    let pick = Pick::new(Camera::default(), Rect::new(200, 10, 100, 100), [290, 55]);
    let hit = rig.scene.pick(&rig.renderer, &pick).unwrap().unwrap();
    assert_eq!(
        (hit.node, hit.path, hit.primitive, hit.element),
        (shared, vec![rig.root, right, shared], 1, 1)
    );
    assert!(hit.point.abs_diff_eq(DVec3::new(0.81, 0.09, 0.25), 1e-7), "{}", hit.point);
    rig.scene.set_mesh(shared, Some(&mesh.primitive(0))).unwrap();
    assert_eq!(node_at(&mut rig, &pick), None);
}

#[test]
fn what_is_hidden_clipped_culled_or_on_another_layer_is_passed_over() {
    for fillers in [0, MANY] {
        let mut rig = Rig::new();
        let back = rig.add(rig.root, 1, Node::new());
        let parent = rig.add(rig.root, 0, Node::new().transform(DVec3::Z / 2.0).layers(1));
        let front = rig.add(parent, 1, Node::new());
        (0..fillers).for_each(|_| _ = rig.add(parent, 1, Node::new().transform(DVec3::X)));
        let middle = at([50, 50]);
        assert_eq!(node_at(&mut rig, &middle), Some(front));
        assert_eq!(node_at(&mut rig, &middle.clone().layers(2)), Some(back));
        let behind = |z: f64| StateSet::new().with_clip_plane(3, ClipPlane(DVec4::new(0.0, 0.0, -1.0, z)));
        assert_eq!(node_at(&mut rig, &middle.clone().under(&behind(0.1))), Some(back));
        // A plane on a node is in that node's coordinates.
        for (state, expected) in
            [(behind(0.1), front), (behind(-0.1), back), (set(Cull::Back), front), (set(Cull::Front), back)]
        {
            let state = rig.scene.add_state(parent, state).unwrap();
            assert_eq!(node_at(&mut rig, &middle), Some(expected));
            let uncut = behind(9.0).with(Cull::None).overriding();
            assert_eq!(node_at(&mut rig, &middle.clone().under(&uncut)), Some(front));
            rig.scene.remove_state(state).unwrap();
        }
        rig.scene.set_transform(front, DMat4::from_scale(DVec3::new(-1.0, 1.0, 1.0))).unwrap();
        assert_eq!(node_at(&mut rig, &middle.clone().under(&set(Cull::Back))), Some(front));
        rig.scene.set_hidden(front, true).unwrap();
        assert_eq!(node_at(&mut rig, &middle), Some(back));
    }
}

#[test]
fn lines_and_points_are_hit_within_the_radius_and_win_over_their_face() {
    for mode in [Mode::Lines, Mode::Points] {
        let mut rig = Rig::new();
        let face = rig.add(rig.root, 1, Node::new());
        let mesh = rig.renderer.mesh(MeshData::new(&[[0.01f32, -0.01], [0.01, 0.9]]).all(mode)).unwrap();
        let stroke = rig.add(rig.root, 0, Node::new().mesh(&mesh));
        assert_eq!(node_at(&mut rig, &at([54, 50]).radius(4.1)), Some(stroke));
        assert_eq!(node_at(&mut rig, &at([54, 50]).radius(3.9)), Some(face));
        assert_eq!(node_at(&mut rig, &at([52, 15])), (mode == Mode::Lines).then_some(stroke));
        assert!(rig.scene.pick(&rig.renderer, &at([0, 0]).radius(f64::NAN)).is_err());
    }
}

#[test]
fn a_line_that_passes_the_eye_is_hit_where_it_shows() {
    let mut rig = Rig::new();
    let mesh = rig
        .renderer
        .mesh(MeshData::new(&[[0.0f32, -1.0, 50.0], [0.0, -1.0, -50.0]]).all(Mode::Lines))
        .unwrap();
    rig.add(rig.root, 0, Node::new().mesh(&mesh));
    let camera = Camera::look_at([0.0; 3], [0.0, 0.0, -1.0]).perspective(90.0, 0.1, 100.0);
    let point = |rig: &mut Rig, y| {
        let hit = rig.scene.pick(&rig.renderer, &Pick::new(camera, Rect::new(0, 0, 100, 100), [50, y]));
        hit.unwrap().map(|hit| (hit.point * 1e6).round() / 1e6)
    };
    assert_eq!((point(&mut rig, 62), point(&mut rig, 37)), (Some(DVec3::new(0.0, -1.0, -4.0)), None));
}
