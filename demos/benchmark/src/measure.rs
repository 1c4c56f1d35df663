//! The method: how the frames of one cell are timed, and its picture is taken.

use crate::cell::{Api, Cell, Library, Variant};
use crate::peers::{self, Peer};
use crate::picture::Picture;
use crate::row::{NO_PICTURE, Report};
use crate::scene::{Frame, Scene, Workload};
use anyhow::Result;
use std::path::Path;
use std::time::{Duration, Instant};

const WARM_UP_FRAMES: usize = 5;
const WARM_UP_TIME: Duration = Duration::from_millis(300);

/// Microseconds from the start of a frame.
struct Sample {
    submitted: f64,
    finished: f64,
}

/// Times `cell`, and checks its picture against the file that [`draw_reference`] wrote.
pub fn measure(cell: &Cell, scene: &Scene, reference: &Path) -> Result<Report> {
    let peer = peers::start(cell, scene)?;
    let (start, mut frames) = (Instant::now(), 0);
    while frames < WARM_UP_FRAMES || start.elapsed() < WARM_UP_TIME {
        frames += draw(peer, scene, &scene.warm_up)?.len();
    }
    let samples = draw(peer, scene, &scene.timed)?;
    let timing = if scene.workload == Workload::FirstUse {
        let warm = quantile(&draw(peer, scene, &scene.timed)?, |sample| sample.finished, 0.5);
        let [median, p90, worst] = [0.5, 0.9, 1.0].map(|at| quantile(&samples, |sample| sample.finished, at));
        format!("median_us={median:.0}\tp90_us={p90:.0}\tworst_us={worst:.0}\twarm_us={warm:.0}")
    } else {
        let per_object = |sample: &Sample| sample.submitted * 1e3 / scene.objects.len() as f64;
        let [median, p10, p90] = [0.5, 0.1, 0.9].map(|at| quantile(&samples, per_object, at));
        let frame = quantile(&samples, |sample| sample.finished / 1e3, 0.5);
        format!("cpu_ns={median:.1}\tp10={p10:.1}\tp90={p90:.1}\tframe_ms={frame:.2}")
    };
    let check = match cell.api {
        Api::Null => NO_PICTURE.into(),
        _ => take_picture(peer, scene)?.check_against(&Picture::load(reference)?),
    };
    Ok(Report { device: peer.device(), columns: format!("{timing}\t{check}") })
}

/// Saves the picture that the plainest hand-written code on `api` makes of the scene as it ends.
pub fn draw_reference(api: Api, scene: Scene, path: &Path) -> Result<Report> {
    let scene = scene.into_final_pose();
    let cell = Cell { workload: scene.workload, library: Library::ByHand, api, variant: Variant("draws") };
    let peer = peers::start(&cell, &scene)?;
    draw(peer, &scene, &scene.warm_up)?;
    take_picture(peer, &scene)?.save(path)?;
    Ok(Report { device: peer.device(), columns: String::new() })
}

/// Waits for the GPU after each frame, so that the work of different frames never overlaps.
fn draw(peer: &mut dyn Peer, scene: &Scene, frames: &[Frame]) -> Result<Vec<Sample>> {
    let sample = |frame| {
        let start = Instant::now();
        let micros = || start.elapsed().as_secs_f64() * 1e6;
        peer.submit(scene, frame)?;
        let submitted = micros();
        peer.wait()?;
        Ok(Sample { submitted, finished: micros() })
    };
    frames.iter().map(sample).collect()
}

/// The frame last drawn; or, where each frame shows other objects, the brightest of them all.
fn take_picture(peer: &mut dyn Peer, scene: &Scene) -> Result<Picture> {
    if scene.workload != Workload::FirstUse {
        return peer.read();
    }
    let mut brightest = Picture::blank();
    for frame in scene.timed.chunks(1) {
        draw(peer, scene, frame)?;
        brightest.lighten(&peer.read()?);
    }
    Ok(brightest)
}

fn quantile(samples: &[Sample], value: impl Fn(&Sample) -> f64, at: f64) -> f64 {
    let mut values: Vec<f64> = samples.iter().map(value).collect();
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * at).round() as usize]
}
