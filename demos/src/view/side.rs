//! One backend, with the input on it.

use crate::error::{Error, Result};
use crate::input::{Moment, Named, Staged};
use drawstate::{Backend, FrameStats, Image, Plane, Renderer, Target, TargetOptions};
use std::time::{Duration, Instant};

pub struct Side {
    pub staged: Box<dyn Staged>,
    /// Holds the input's picture, apart from the panel, so that the counts are the input's alone.
    pub target: Target,
    pub renderer: Renderer,
    pub backend: Backend,
    pub stats: FrameStats,
    /// From the first call of the last frame until the device had finished it.
    pub time: Duration,
}

impl Side {
    pub fn new(backend: Backend, mut renderer: Renderer, input: &Named) -> Result<Self> {
        let staged = input.input.stage(&mut renderer).map_err(|error| blame(input, backend, error))?;
        let target = renderer.target([1, 1])?;
        Ok(Self { staged, target, renderer, backend, stats: FrameStats::default(), time: Duration::ZERO })
    }

    pub fn draw(&mut self, options: &TargetOptions, moment: Moment) -> Result<()> {
        if self.renderer.target_options(&self.target)? != options {
            self.target = self.renderer.target(options.clone())?;
        }
        // What the window last showed is no part of this frame's time.
        self.renderer.wait()?;
        let start = Instant::now();
        self.stats =
            self.renderer.frame_into(&self.target, |pass| moment.draw(self.staged.as_mut(), pass))?;
        self.renderer.wait()?;
        self.time = start.elapsed();
        Ok(())
    }

    pub fn read(&mut self) -> Result<Image> {
        Ok(self.renderer.read(&self.target, Plane::Color(0))?.into_image())
    }

    /// The name of its API, with no version.
    pub fn title(&self) -> &str {
        let api = &self.renderer.info().api;
        api.split(|letter: char| letter.is_ascii_digit()).next().unwrap_or(api).trim()
    }

    /// The name of its device, without the details that drivers put in brackets.
    pub fn device(&self) -> &str {
        let name = &self.renderer.info().name;
        name.split(" (").next().unwrap_or(name)
    }

    pub fn milliseconds(&self) -> String {
        format!("{:.1} ms", 1e3 * self.time.as_secs_f64())
    }
}

/// Says which input failed on which backend.
pub fn blame(input: &Named, backend: Backend, source: Error) -> Error {
    Error::Drawing { input: input.name.clone(), backend, source: source.into() }
}
