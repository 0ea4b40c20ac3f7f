//! Solutions to look at: in a terminal, or as SVG or PNG.

mod blocks;
mod png;
mod scene;
mod svg;
pub(crate) mod terminal;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use fewest_core::internal::methods::*;
use fewest_core::internal::{Draft, Result};
use fewest_core::{Error, message};

use crate::setting;

pub(crate) use self::scene::Scene;

/// A picture file to be written.
#[derive(Clone, Debug)]
pub(crate) struct Image {
    path: PathBuf,
    is_svg: bool,
}

impl Image {
    pub fn new(path: &Path) -> Result<Self> {
        let has = |wanted: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
        if has("svg") || has("png") {
            Ok(Self { path: path.into(), is_svg: has("svg") })
        } else {
            Err(Error::usage(message!("{} writes .svg or .png, and {} is neither", setting::IMAGE, path.display())))
        }
    }

    pub fn write(&self, scene: &Scene) -> Result<()> {
        let written = Draft::new(&self.path).and_then(|mut draft| {
            let mut file = BufWriter::new(draft.file());
            if self.is_svg { svg::write(scene, &mut file) } else { png::write(scene, &mut file) }?;
            file.flush()?;
            drop(file);
            draft.commit()
        });
        written.map_err(|cause| Error::io(self.path.display(), cause))
    }
}
