//! The file manager's half of X11's drag and drop, which xdotool cannot play.

use std::error::Error;
use std::path::Path;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::*;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

const VERSION: u32 = 5;

pub fn drop_file(display: &str, window: Window, file: &Path) -> Result<(), Box<dyn Error>> {
    let (server, screen) = x11rb::connect(Some(display))?;
    let atom =
        |name: &str| Ok::<_, Box<dyn Error>>(server.intern_atom(false, name.as_bytes())?.reply()?.atom);
    let (source, root) = (server.generate_id()?, server.setup().roots[screen].root);
    server.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default())?;
    server.set_selection_owner(source, atom("XdndSelection")?, CURRENT_TIME)?;
    // The viewer's end must not leave this waiting.
    let events = ChangeWindowAttributesAux::new().event_mask(EventMask::STRUCTURE_NOTIFY);
    server.change_window_attributes(window, &events)?.check()?;
    let tell = |name: &str, data: [u32; 5]| {
        let message = ClientMessageEvent::new(32, window, atom(name)?, data);
        Ok::<_, Box<dyn Error>>(server.send_event(false, window, EventMask::NO_EVENT, message)?.check()?)
    };
    tell("XdndEnter", [source, VERSION << 24, atom("text/uri-list")?, NONE, NONE])?;
    tell("XdndPosition", [source, 0, 0, CURRENT_TIME, atom("XdndActionCopy")?])?;

    let finished = atom("XdndFinished")?;
    loop {
        match server.wait_for_event()? {
            Event::SelectionRequest(SelectionRequestEvent {
                time,
                requestor,
                selection,
                target,
                property,
                ..
            }) => {
                let list = format!("file://{}\r\n", file.display());
                server.change_property8(PropMode::REPLACE, requestor, property, target, list.as_bytes())?;
                let (response_type, sequence) = (SELECTION_NOTIFY_EVENT, 0);
                let answer = SelectionNotifyEvent {
                    response_type,
                    sequence,
                    time,
                    requestor,
                    selection,
                    target,
                    property,
                };
                server.send_event(false, requestor, EventMask::NO_EVENT, answer)?;
                tell("XdndDrop", [source, 0, CURRENT_TIME, 0, 0])?;
            }
            Event::ClientMessage(message) if message.type_ == finished => return Ok(()),
            Event::DestroyNotify(_) => return Err("the window closed".into()),
            _ => {}
        }
    }
}
