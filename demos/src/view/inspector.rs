//! The picked node's states.

use super::attributes::{self, Change};
use super::exhibit::Edit;
use drawstate::scene::StateId;
use drawstate::state::StateSelector;
use drawstate::{NodeId, Result, Scene, StateSet};
use egui::{Slider, Ui};

/// Lists a node's states, and adds to `edits` what the user changes.
pub fn show(ui: &mut Ui, scene: &mut Scene, node: NodeId, edits: &mut Vec<Edit>) -> Result<()> {
    let mut shown = !scene.is_hidden(node)?;
    ui.horizontal(|ui| {
        if ui.checkbox(&mut shown, "Shown").changed() {
            edits.push(Box::new(move |scene, node| scene.set_hidden(node, !shown)));
        }
        ui.menu_button("Add an attribute", |ui| edits.extend(attributes::offer(ui).map(addition)));
    });
    let states: Vec<_> = scene.states(node)?.collect();
    if states.is_empty() {
        ui.weak("It inherits all of its state.");
    }
    for (place, id) in states.into_iter().enumerate() {
        ui.push_id(place, |ui| state(ui, scene, id, place, edits)).inner?;
    }
    Ok(())
}

fn state(ui: &mut Ui, scene: &mut Scene, id: StateId, place: usize, edits: &mut Vec<Edit>) -> Result<()> {
    let selector = scene.edit_state(id, |selector: &mut StateSelector| selector.clone()).ok();
    let set = edit_set(scene, id, |set| set.clone()).ok();
    let kind = match &set {
        None => "Node state, written in code",
        Some(_) if selector.is_some() => "State selector",
        Some(set) if set.is_overriding() => "State set, overriding",
        Some(set) if set.is_protected() => "State set, protected",
        Some(_) => "State set",
    };
    ui.separator();
    let mut active = scene.is_active(id)?;
    if ui.checkbox(&mut active, kind).changed() {
        edits.push(of_state(place, move |scene, id| scene.set_active(id, active)));
    }
    if let Some(mut selector) = selector {
        let mut index = selector.index();
        if ui.add(Slider::new(&mut index, 0..=selector.sets_mut().len() - 1).text("selected")).changed() {
            let select = move |selector: &mut StateSelector| selector.select(index);
            edits.push(of_state(place, move |scene, id| scene.edit_state(id, select)?));
        }
    }
    for (slot, value) in set.iter().flat_map(StateSet::iter) {
        let change = ui.push_id(slot, |ui| attributes::show(ui, slot, value)).inner;
        edits.extend(change.map(|change| of_state(place, move |scene, id| edit_set(scene, id, &change))));
    }
    Ok(())
}

/// An edit of the state at this place in a node's list.
fn of_state(place: usize, edit: impl Fn(&mut Scene, StateId) -> Result<()> + 'static) -> Edit {
    Box::new(move |scene, node| {
        let id = scene.states(node)?.nth(place);
        id.map_or(Ok(()), |id| edit(scene, id))
    })
}

/// Makes a change in a node's last state, so that it wins; or in a new one if that is no active set.
fn addition(change: Change) -> Edit {
    Box::new(move |scene, node| {
        let last = scene.states(node)?.last().filter(|id| matches!(scene.is_active(*id), Ok(true)));
        if last.is_some_and(|id| edit_set(scene, id, &change).is_ok()) {
            return Ok(());
        }
        let id = scene.add_state(node, StateSet::new())?;
        edit_set(scene, id, &change)
    })
}

/// Reaches a state that is a set, or the set that a selector has in force.
fn edit_set<R>(scene: &mut Scene, id: StateId, edit: impl Fn(&mut StateSet) -> R) -> Result<R> {
    scene.edit_state(id, &edit).or_else(|_| {
        scene.edit_state(id, |selector: &mut StateSelector| {
            let index = selector.index();
            edit(&mut selector.sets_mut()[index])
        })
    })
}
