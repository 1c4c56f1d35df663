//! No API at all: the cost of sorting, and of packing into ordinary memory.

use super::Peer;
use super::batch::{Batcher, Instance};
use crate::cell::Variant;
use crate::picture::Picture;
use crate::scene::{Frame, Scene};
use anyhow::Result;
use std::hint::black_box;

pub struct Null {
    batcher: Batcher,
    instances: Vec<Instance>,
}

impl Null {
    pub fn new(scene: &Scene, variant: Variant) -> Self {
        Self {
            batcher: Batcher::new(scene, variant),
            instances: vec![Instance::default(); scene.objects.len()],
        }
    }
}

impl Peer for Null {
    fn submit(&mut self, scene: &Scene, frame: &Frame) -> Result<()> {
        self.batcher.arrange(scene, frame.objects.clone());
        self.batcher.pack(scene, |position, instance| self.instances[position] = instance);
        black_box((&self.instances, &self.batcher.batches));
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        Ok(())
    }

    fn read(&mut self) -> Result<Picture> {
        Ok(Picture::blank())
    }

    fn device(&self) -> String {
        "no device".into()
    }
}
