//! Zed's own agent. Other agents that run inside Zed keep their own sessions.

use wb_core::Harness;

use super::editors::open_folder_in;
use crate::description::{Description, Transcripts};
use crate::location::Location::{self, Each, Home, Inside};
use crate::location::{MACOS_APPLICATIONS, XDG_DATA};
use crate::transcript::formats;

const ID: &Harness = &Harness::ZED;

const FLATPAK_DATA: Location = Home(".var/app/dev.zed.Zed/data/zed");
const DATA: Location = Each(&Inside(&XDG_DATA, "zed"), &[Inside(&MACOS_APPLICATIONS, "Zed"), FLATPAK_DATA]);

pub static DESCRIPTION: Description = Description {
    folders: &[DATA],
    transcripts: Some(Transcripts::new(formats::ZED, &[Inside(&DATA, "threads")])),
    resume: Some(|_| open_folder_in("zed")),
    ..Description::new(ID, "Zed")
};
