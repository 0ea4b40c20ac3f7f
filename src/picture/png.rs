//! A scene as PNG.

use std::io::{self, Write};

use super::raster;
use super::scene::Scene;

pub(super) fn write(scene: &Scene, out: &mut dyn Write) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, scene.width as u32, scene.height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(scene.palette());
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer()?;
    raster::rows(scene, &mut |pixels| stream.write_all(pixels))?;
    stream.finish()?;
    Ok(writer.finish()?)
}
