//! The order in which states run, and what their answers do.

use super::*;
use std::sync::{Arc, Mutex};

type Log = Arc<Mutex<Vec<String>>>;

/// Logs its calls. With no answer, it fails.
struct Scripted {
    name: usize,
    answer: Option<Enable>,
    log: Log,
}

impl NodeState for Scripted {
    fn enable(&mut self, _: &mut Pass, _: &mut Visit) -> Result<Enable> {
        self.log.lock().unwrap().push(format!("+{}", self.name));
        self.answer.ok_or_else(|| Error::User("scripted".into()))
    }

    fn disable(&mut self, _: &mut Pass, _: &mut Visit) -> Result<()> {
        self.log.lock().unwrap().push(format!("-{}", self.name));
        Ok(())
    }
}

/// Draws a node with these states, whose child has state 9. Gives the log, the meshes drawn and whether the frame failed.
fn run(rig: &mut Rig, answers: &[Option<Enable>], inactive: &[usize]) -> (String, usize, bool) {
    let log = Log::default();
    let node = rig.add(rig.root, 1, Node::new());
    rig.add(node, 2, Node::new().state(Scripted { name: 9, answer: Some(Enable::Ok), log: log.clone() }));
    for (name, &answer) in answers.iter().enumerate() {
        let state = rig.scene.add_state(node, Scripted { name, answer, log: log.clone() }).unwrap();
        rig.scene.set_active(state, !inactive.contains(&name)).unwrap();
    }
    let failed = rig.renderer.frame(|pass| rig.scene.draw(pass)).is_err();
    rig.scene.remove(node).unwrap();
    (log.lock().unwrap().join(" "), rig.draws().len(), failed)
}

#[test]
fn each_answer_does_what_its_row_of_the_table_says() {
    let mut rig = Rig::new();
    for (answer, log, drawn) in [
        (Some(Enable::Ok), "+0 +1 +2 +9 -9 -2 -1 -0", 2),
        (Some(Enable::Skipped), "+0 +1 +2 +9 -9 -2 -0", 2),
        (Some(Enable::SkipOtherStates), "+0 +1 +9 -9 -1 -0", 2),
        (Some(Enable::SkipRendering), "+0 +1 -0", 0),
        (None, "+0 +1 -0", 0),
    ] {
        let answers = [Some(Enable::Ok), answer, Some(Enable::Ok)];
        assert_eq!(run(&mut rig, &answers, &[]), (log.into(), drawn, answer.is_none()), "{answer:?}");
    }
}

#[test]
fn every_combination_of_three_answers_and_deactivations_follows_the_table() {
    use Enable::*;
    let (mut rig, all) =
        (Rig::new(), [Some(Ok), Some(Skipped), Some(SkipOtherStates), Some(SkipRendering), None]);
    for case in 0..125 * 8 {
        let answers = [1, 5, 25].map(|digit| all[case / digit % 5]);
        let inactive: Vec<_> = (0..3).filter(|state| (case / 125) >> state & 1 != 0).collect();
        let mut reached: Vec<_> = (0..3).filter(|state| !inactive.contains(state)).collect();
        let stop = reached.iter().position(|state| !matches!(answers[*state], Some(Ok | Skipped)));
        reached.truncate(stop.map_or(3, |stop| stop + 1));
        let last = reached.last().map_or(Some(Ok), |state| answers[*state]);
        let drawn = !matches!(last, Some(SkipRendering) | None);
        let mut log: Vec<_> = reached.iter().map(|state| format!("+{state}")).collect();
        log.extend(drawn.then(|| "+9 -9".into()));
        reached.retain(|state| matches!(answers[*state], Some(Ok | SkipOtherStates)));
        log.extend(reached.iter().rev().map(|state| format!("-{state}")));
        let expected = (log.join(" "), 2 * usize::from(drawn), last.is_none());
        assert_eq!(run(&mut rig, &answers, &inactive), expected, "{answers:?} without {inactive:?}");
    }
}

#[test]
fn what_a_state_sets_holds_for_its_subtree_alone() {
    let mut rig = Rig::new();
    let culling = enabling(|pass, _| {
        pass.set(Cull::Back);
        Ok(Enable::Ok)
    });
    let parent = rig.add(rig.root, 1, Node::new().state(culling));
    rig.add(parent, 2, Node::new().state(set(Cull::Front)));
    rig.add(parent, 3, Node::new());
    rig.add(rig.root, 4, Node::new());
    assert_eq!(
        rig.draws_with(tree_order()),
        [(1, Cull::Back), (2, Cull::Front), (3, Cull::Back), (4, Cull::None)]
    );
}

#[test]
fn a_parent_overrides_all_children_but_a_protected_one() {
    let mut rig = Rig::new();
    let parent = rig.add(rig.root, 0, Node::new().state(set(Cull::Back).overriding()));
    rig.add(parent, 1, Node::new().state(set(Cull::Front)));
    rig.add(parent, 2, Node::new().state(set(Cull::Front).protected()));
    rig.add(rig.root, 3, Node::new().state(set(Cull::None)));
    assert_eq!(rig.draws_with(tree_order()), [(1, Cull::Back), (2, Cull::Front), (3, Cull::None)]);
}

#[test]
fn sets_and_selectors_are_edited_deactivated_and_removed_in_place() {
    let mut rig = Rig::new();
    let node = rig.add(rig.root, 1, Node::new());
    let first = rig.scene.add_state(node, set(Cull::Back)).unwrap();
    let selector =
        rig.scene.add_state(node, StateSelector::new(StateSet::new(), [set(Cull::Front)])).unwrap();
    let cull = |rig: &mut Rig| rig.draws_with(tree_order())[0].1;
    assert_eq!(cull(&mut rig), Cull::Back);
    rig.scene.edit_state(selector, |selector: &mut StateSelector| selector.select(1)).unwrap().unwrap();
    assert_eq!(cull(&mut rig), Cull::Front);
    rig.scene.set_active(selector, false).unwrap();
    rig.scene.edit_state(first, |set: &mut StateSet| set.set(Cull::None)).unwrap();
    assert_eq!(cull(&mut rig), Cull::None);
    rig.scene.set_active(selector, true).unwrap();
    rig.scene.remove_state(first).unwrap();
    let last = rig.scene.add_state(node, StateSet::new()).unwrap();
    assert_eq!(cull(&mut rig), Cull::Front);
    assert_eq!(rig.scene.states(node).unwrap().collect::<Vec<_>>(), [selector, last]);
    assert_eq!(refusal(rig.scene.is_active(first)), SceneError::StaleState(first));
    assert!(matches!(
        refusal(rig.scene.edit_state(selector, |_: &mut StateSet| ())),
        SceneError::StateType { .. }
    ));
}

#[test]
fn a_state_draws_its_subtree_with_the_later_states_into_any_target() {
    let mut rig = Rig::new();
    let target = rig.renderer.target([8, 8]).unwrap();
    let twice = enabling(move |pass, visit| {
        pass.render_to(&target, |pass| {
            pass.set_camera(Camera::look_at([0.0, 0.0, 3.0], [0.0; 3]));
            visit.draw_subtree(pass);
        });
        visit.draw_subtree(pass);
        Ok(Enable::SkipRendering)
    });
    let node = rig.add(rig.root, 1, Node::new().state(twice).state(set(Cull::Back)));
    rig.add(node, 2, Node::new());
    assert_eq!(rig.draws_with(tree_order()), [1, 2, 1, 2].map(|mesh| (mesh, Cull::Back)));
}

/// Draws one mesh before its subtree, and one after.
struct Bracket(Mesh, Mesh);

impl NodeState for Bracket {
    fn enable(&mut self, pass: &mut Pass, visit: &mut Visit) -> Result<Enable> {
        pass.scope(&set(Blend::ALPHA), |pass| pass.draw(&self.0, visit.world()));
        Ok(Enable::Ok)
    }

    fn disable(&mut self, pass: &mut Pass, visit: &mut Visit) -> Result<()> {
        pass.draw(&self.1, visit.world());
        Ok(())
    }
}

#[test]
fn sorting_keeps_a_drawing_state_around_its_subtree_and_sorts_inside() {
    let mut rig = Rig::new();
    rig.add(rig.root, 1, Node::new());
    let group =
        rig.add(rig.root, 0, Node::new().state(Bracket(rig.meshes[8].clone(), rig.meshes[1].clone())));
    rig.add(group, 2, Node::new().bin(1));
    rig.add(group, 3, Node::new().state(set(Blend::ALPHA)));
    rig.add(group, 4, Node::new());
    rig.add(rig.root, 4, Node::new());
    assert_eq!(rig.sorted(), [1, 8, 4, 3, 2, 1, 4]);
}

#[test]
fn a_state_that_draws_nothing_stops_neither_sorting_nor_bins() {
    let mut rig = Rig::new();
    rig.add(rig.root, 1, Node::new().state(set(Blend::ALPHA)));
    let group = rig.add(rig.root, 2, Node::new().state(enabling(|_, _| Ok(Enable::Ok))));
    rig.add(group, 3, Node::new().bin(5));
    rig.add(group, 4, Node::new().bin(-5));
    rig.add(rig.root, 5, Node::new());
    assert_eq!(rig.sorted(), [4, 2, 5, 1, 3]);
}

#[test]
fn states_that_draw_their_subtrees_without_end_of_nesting_get_an_error() {
    let mut rig = Rig::new();
    let redraw = |pass: &mut Pass, visit: &mut Visit| {
        visit.draw_subtree(pass);
        Ok(Enable::SkipRendering)
    };
    (0..100_000).fold(rig.root, |parent, _| rig.add(parent, 0, Node::new().state(enabling(redraw))));
    assert!(matches!(refusal(rig.renderer.frame(|pass| rig.scene.draw(pass))), SceneError::NestedTooDeep(_)));
}

#[test]
fn a_shared_node_that_draws_is_drawn_once_for_each_parent_whatever_their_bins() {
    let mut rig = Rig::new();
    let [first, second] = [0, 1].map(|bin| rig.add(rig.root, 0, Node::new().bin(bin)));
    let shared = rig.add(first, 2, Node::new().state(Bracket(rig.meshes[1].clone(), rig.meshes[4].clone())));
    rig.add(shared, 3, Node::new().bin(2));
    rig.scene.share(shared, second).unwrap();
    assert_eq!(rig.sorted(), [1, 2, 3, 4, 1, 2, 3, 4]);
}

#[test]
fn level_of_detail_shows_and_picks_one_child_by_distance_or_size() {
    // The lens is 90 degrees on 100 pixels, so a unit is 50 pixels at distance 1.
    for detail in [LevelOfDetail::by_distance([5.0, 10.0]), LevelOfDetail::by_size(1.0, [10.0, 5.0])] {
        let mut rig = Rig::new();
        let node = rig.add(rig.root, 0, Node::new().state(detail));
        let levels = [1, 2].map(|mesh| rig.add(node, mesh, Node::new()));
        for (distance, level) in [(4.9, Some(0)), (5.1, Some(1)), (10.1, None)] {
            let camera = Camera::look_at([0.0, 0.0, distance], [0.0; 3]).perspective(90.0, 1.0, 100.0);
            let draw = |pass: &mut Pass| {
                pass.set_camera(camera);
                rig.scene.draw(pass);
            };
            rig.renderer.frame(draw).unwrap();
            assert_eq!(rig.draws(), Vec::from_iter(level.map(|level| (level as u32 + 1, Cull::None))));
            let hit = rig.scene.pick(&rig.renderer, &Pick::new(camera, Rect::new(0, 0, 100, 100), [50, 50]));
            assert_eq!(hit.unwrap().map(|hit| hit.node), level.map(|level| levels[level]));
        }
    }
}
