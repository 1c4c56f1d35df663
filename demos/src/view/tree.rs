//! The list of a scene's nodes. Only the rows in view are laid out, so its length costs a frame nothing.

use drawstate::{NodeId, Scene};
use egui::{Align2, FontId, ScrollArea, Sense, Shape, Stroke, Ui, vec2};
use std::collections::HashSet;
use std::iter::successors;

const ROW_HEIGHT: f32 = 20.0;
const INDENT: f32 = 14.0;
/// Deeper rows are indented no further, so that their names stay in view.
const MOST_INDENTS: usize = 12;
/// The tree starts with as many levels open as fit in this many rows.
const FIRST_ROWS: usize = 24;

#[derive(Default)]
pub struct Tree {
    open: HashSet<NodeId>,
    /// Each node whose ancestors are open, with its depth.
    rows: Vec<(NodeId, usize)>,
    /// The root and the node count of the scene that the rows list.
    listed: Option<(NodeId, usize)>,
    /// The pick that the list has been opened and scrolled for.
    revealed: Option<NodeId>,
}

impl Tree {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, picked: &mut Option<NodeId>, height: f32) {
        if self.listed.is_none_or(|(root, _)| root != scene.root()) {
            *self = Self { open: first_levels(scene), ..Self::default() };
        }
        let reveal = picked.filter(|_| *picked != self.revealed);
        if reveal.is_some() {
            self.open.extend(successors(reveal, |node| scene.parents(*node).ok()?.next()).skip(1));
            self.listed = None;
        }
        if self.listed != Some((scene.root(), scene.node_count())) {
            self.list(scene);
        }

        let mut area = ScrollArea::vertical().id_salt("tree").max_height(height).auto_shrink([false, true]);
        if let Some(row) = reveal.and_then(|node| self.rows.iter().position(|row| row.0 == node)) {
            area = area.vertical_scroll_offset(((row as f32 + 0.5) * ROW_HEIGHT - height / 2.0).max(0.0));
        }
        let mut toggled = None;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, shown| {
                for &(node, depth) in self.rows.iter().take(shown.end).skip(shown.start) {
                    if self.row(ui, scene, node, depth, picked) {
                        toggled = Some(node);
                    }
                }
            });
        });
        self.revealed = *picked;
        if let Some(node) = toggled {
            if !self.open.remove(&node) {
                self.open.insert(node);
            }
            self.list(scene);
        }
    }

    fn list(&mut self, scene: &Scene) {
        self.rows.clear();
        let mut pending = vec![(scene.root(), 0)];
        while let Some((node, depth)) = pending.pop() {
            self.rows.push((node, depth));
            if self.open.contains(&node) {
                let first = pending.len();
                pending.extend(children(scene, node).map(|child| (child, depth + 1)));
                pending[first..].reverse();
            }
        }
        self.listed = Some((scene.root(), scene.node_count()));
    }

    /// Says whether its arrow was clicked. A click on the rest of it picks the node.
    fn row(
        &self,
        ui: &mut Ui,
        scene: &Scene,
        node: NodeId,
        depth: usize,
        picked: &mut Option<NodeId>,
    ) -> bool {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        let (painter, visuals) = (ui.painter(), ui.visuals());
        if *picked == Some(node) {
            painter.rect_filled(rect, 3.0, visuals.selection.bg_fill);
        } else if response.hovered() {
            painter.rect_filled(rect, 3.0, visuals.widgets.inactive.weak_bg_fill);
        }
        let arrow = rect.left_center() + vec2(INDENT * (depth.min(MOST_INDENTS) as f32 + 0.6), 0.0);
        let is_parent = children(scene, node).next().is_some();
        if is_parent {
            let tip = if self.open.contains(&node) { vec2(0.0, 4.0) } else { vec2(4.0, 0.0) };
            let corners = [tip, -tip * 0.6 - tip.rot90(), -tip * 0.6 + tip.rot90()].map(|to| arrow + to);
            painter.add(Shape::convex_polygon(corners.into(), visuals.weak_text_color(), Stroke::NONE));
        }
        let is_hidden = scene.is_hidden(node).unwrap_or(true);
        let color = if is_hidden { visuals.weak_text_color() } else { visuals.text_color() };
        let start = arrow + vec2(INDENT * 0.7, 0.0);
        painter.text(start, Align2::LEFT_CENTER, title(scene, node), FontId::proportional(13.0), color);

        let Some(click) = response.interact_pointer_pos().filter(|_| response.clicked()) else {
            return false;
        };
        let toggles = is_parent && click.x < start.x;
        if !toggles {
            *picked = Some(node);
        }
        toggles
    }
}

/// A node's name on one line of a sane length, or else what it is.
pub fn title(scene: &Scene, node: NodeId) -> String {
    match scene.name(node).unwrap_or_default() {
        "" if node == scene.root() => "root".into(),
        "" if matches!(scene.mesh(node), Ok(Some(_))) => "mesh".into(),
        "" => "group".into(),
        name => name.chars().filter(|letter| !letter.is_control()).take(80).collect(),
    }
}

fn children(scene: &Scene, node: NodeId) -> impl Iterator<Item = NodeId> {
    scene.children(node).into_iter().flatten()
}

fn first_levels(scene: &Scene) -> HashSet<NodeId> {
    let (mut open, mut level) = (HashSet::from([scene.root()]), vec![scene.root()]);
    while !level.is_empty() {
        let below: Vec<_> = level.iter().flat_map(|node| children(scene, *node)).take(FIRST_ROWS).collect();
        if open.len() + level.len() + below.len() > FIRST_ROWS {
            break;
        }
        open.extend(std::mem::replace(&mut level, below));
    }
    open
}

#[cfg(test)]
mod tests {
    use super::*;
    use drawstate::scene::Node;

    #[test]
    fn a_pick_among_100_000_nodes_scrolls_into_view_and_only_its_neighbours_are_laid_out() {
        let mut scene = Scene::new();
        let group = scene.add(scene.root(), Node::new()).unwrap();
        let add = |number: u32| scene.add(group, Node::new().name(number.to_string())).unwrap();
        let mut picked = Some((0..100_000).map(add).collect::<Vec<_>>()[87_654]);
        let (context, mut tree) = (egui::Context::default(), Tree::default());
        let mut output = context.run_ui(Default::default(), |ui| tree.show(ui, &scene, &mut picked, 200.0));
        output.textures_delta.clear();
        let text = |shape: &Shape| {
            if let Shape::Text(text) = shape { Some(text.galley.text().into()) } else { None }
        };
        let texts: Vec<String> = output.shapes.iter().filter_map(|clipped| text(&clipped.shape)).collect();
        assert!(texts.len() < 20 && texts.contains(&"87654".into()), "{texts:?}");
    }
}
