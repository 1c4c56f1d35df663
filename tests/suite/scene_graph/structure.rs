//! Adding, moving, sharing, hiding and removing.

use super::*;

#[test]
fn a_handle_is_stale_after_removal_and_in_another_scene() {
    let (mut rig, mut other) = (Rig::new(), Rig::new());
    let parent = rig.add(rig.root, 0, Node::new());
    let child = rig.add(parent, 1, Node::new());
    other.add(other.root, 1, Node::new());
    assert_eq!(refusal(other.scene.name(parent)), SceneError::StaleNode(parent));
    rig.scene.remove(parent).unwrap();
    rig.add(rig.root, 2, Node::new());
    rig.add(rig.root, 3, Node::new());
    assert_eq!(refusal(rig.scene.set_transform(child, DVec3::X)), SceneError::StaleNode(child));
    assert_eq!(refusal(rig.scene.remove(rig.root)), SceneError::Root);
    assert_eq!((rig.in_tree_order(), rig.scene.node_count()), (vec![2, 3], 3));
}

#[test]
fn a_shared_node_is_drawn_below_each_parent_and_lasts_as_long_as_one_does() {
    let mut rig = Rig::new();
    let [first, second] = [1, 2].map(|mesh| rig.add(rig.root, mesh, Node::new()));
    let shared = rig.add(first, 3, Node::new().name("wheel"));
    rig.scene.share(shared, second).unwrap();
    rig.add(second, 5, Node::new());
    rig.add(shared, 4, Node::new());
    assert_eq!(rig.in_tree_order(), [1, 3, 4, 2, 3, 4, 5]);
    assert!(matches!(refusal(rig.scene.share(shared, second)), SceneError::AlreadyAChild { .. }));
    rig.scene.remove(first).unwrap();
    assert_eq!((rig.in_tree_order(), rig.scene.find("wheel")), (vec![2, 3, 4, 5], Some(shared)));
    rig.scene.remove_from(shared, second).unwrap();
    assert_eq!((rig.in_tree_order(), rig.scene.contains(shared)), (vec![2, 5], false));
}

#[test]
fn a_cycle_is_refused_and_changes_nothing() {
    let mut rig = Rig::new();
    let [first, second] = [1, 2].map(|mesh| rig.add(rig.root, mesh, Node::new()));
    let shared = rig.add(first, 3, Node::new());
    rig.scene.share(shared, second).unwrap();
    for (node, parent) in [(second, shared), (first, shared), (shared, shared), (rig.root, first)] {
        assert_eq!(refusal(rig.scene.move_to(node, parent)), SceneError::Cycle { node, parent });
        assert_eq!(refusal(rig.scene.share(node, parent)), SceneError::Cycle { node, parent });
    }
    assert_eq!(rig.in_tree_order(), [1, 3, 2, 3]);
    rig.scene.move_to(shared, rig.root).unwrap();
    assert_eq!(rig.in_tree_order(), [1, 2, 3]);
}

#[test]
fn hiding_and_layers_leave_out_whole_subtrees() {
    let mut rig = Rig::new();
    let parent = rig.add(rig.root, 1, Node::new().layers(0b01));
    rig.add(parent, 2, Node::new().transform(DVec3::X));
    rig.add(rig.root, 3, Node::new().layers(0b10));
    assert_eq!(rig.meshes_with(RenderParams { layers: 0b10, ..tree_order() }), [3]);
    assert_eq!(rig.meshes_with(RenderParams { layers: 0b01, ..tree_order() }), [1, 2]);
    assert_eq!(rig.scene.bounds(&rig.renderer).unwrap().max.x, 1.5);
    rig.scene.set_hidden(parent, true).unwrap();
    assert_eq!((rig.in_tree_order(), rig.scene.bounds(&rig.renderer).unwrap().max.x), (vec![3], 0.5));
}

#[test]
fn bins_are_inherited_and_drawn_from_lowest_to_highest() {
    let mut rig = Rig::new();
    let overlay = rig.add(rig.root, 1, Node::new().bin(10));
    rig.add(overlay, 2, Node::new());
    rig.add(overlay, 3, Node::new().bin(0));
    rig.add(rig.root, 4, Node::new().state(set(Blend::ALPHA)).bin(-1));
    assert_eq!((rig.sorted(), rig.in_tree_order()), (vec![4, 3, 1, 2], vec![4, 3, 1, 2]));
    rig.scene.set_bin(overlay, None).unwrap();
    assert_eq!(rig.in_tree_order(), [4, 1, 2, 3]);
}

#[test]
fn a_chain_of_100_000_is_built_drawn_picked_and_dropped() {
    let nodes: [fn() -> Node; 3] = [
        Node::new,
        || Node::new().state(set(Cull::Back)),
        || Node::new().state(enabling(|_, _| Ok(Enable::Ok))),
    ];
    for node in nodes {
        let mut rig = Rig::new();
        let top = rig.add(rig.root, 0, Node::new());
        (0..100_000).fold(top, |parent, _| rig.add(parent, 1, node()));
        assert_eq!((rig.sorted().len(), rig.in_tree_order().len()), (100_000, 100_000));
        assert_eq!(rig.scene.bounds(&rig.renderer).unwrap().max.y, 0.5);
        let pick = Pick::new(Camera::default(), Rect::new(0, 0, 100, 100), [50, 50]);
        assert!(rig.scene.pick(&rig.renderer, &pick).unwrap().is_some());
        rig.scene.remove(top).unwrap();
        assert_eq!(rig.scene.node_count(), 1);
        (0..100_000).fold(rig.root, |parent, _| rig.add(parent, 1, node()));
    }
}
