//! What the core tells a driver that presents.

use drawstate::driver::DriverError;
use drawstate::null::{Call, NullDriver, Recording};
use drawstate::state::Color;
use drawstate::*;

fn presenting(target: impl Into<TargetOptions>) -> Result<(Renderer, Recording)> {
    let mut driver = NullDriver::new();
    let recording = driver.recording();
    Ok((Renderer::presenting(driver, target)?, recording))
}

#[test]
fn a_frame_is_resolved_and_presented_in_its_one_submission() -> Result<()> {
    let (mut renderer, recording) = presenting(TargetOptions::new([4, 4]).samples(4))?;
    for wanted in [true, false] {
        recording.take();
        renderer.frame(|pass| pass.clear(Color::RED))?;
        let calls = recording.take();
        let [.., Call::Resolve(_), Call::Present { vsync, .. }, Call::Submit] = calls[..] else {
            panic!("{calls:?}")
        };
        assert_eq!((vsync, calls.iter().filter(|call| **call == Call::Submit).count()), (wanted, 1));
        renderer.set_vsync(false);
    }
    Ok(())
}

#[test]
fn a_window_that_starts_with_no_area_draws_once_it_has_one() -> Result<()> {
    let (mut renderer, recording) = presenting([800, 0])?;
    recording.take();
    renderer.frame(|_| panic!("the frame is skipped"))?;
    assert_eq!(recording.take(), []);
    renderer.resize([8, 6])?;
    renderer.frame(|pass| assert_eq!(pass.size(), [8, 6]))?;
    assert!(recording.take().iter().any(|call| matches!(call, Call::Present { .. })));
    Ok(())
}

#[test]
fn resizing_to_the_same_size_keeps_the_target() -> Result<()> {
    let (mut renderer, _) = presenting([8, 6])?;
    let before = renderer.main_target().clone();
    [[8, 6], [0, 0], [8, 6]].into_iter().try_for_each(|size| renderer.resize(size))?;
    assert_eq!(*renderer.main_target(), before);
    Ok(())
}

#[test]
fn a_target_that_is_no_picture_is_refused() {
    for target in [TargetOptions::depth_only([4, 4]), TargetOptions { cube: true, ..[4, 4].into() }] {
        assert!(matches!(presenting(target), Err(Error::InvalidState { .. })));
    }
}

#[test]
fn a_headless_driver_says_that_it_has_no_window() -> Result<()> {
    for backend in Backend::compiled().filter(|backend| *backend != Backend::Null) {
        let outcome = Renderer::presenting(backend, [4, 4])?.frame(|_| {});
        assert!(matches!(outcome, Err(Error::Driver(DriverError::NoWindow))), "{backend}: {outcome:?}");
    }
    Ok(())
}
