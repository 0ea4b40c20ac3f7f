//! Names the text formats that are not read, once reading them has failed.

use fewest_core::Error;

use super::reader::{Body, Item, Items};

/// Watches the lines above the first record.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Foreign {
    #[default]
    Unseen,
    Xml,
    Svg,
    /// It takes two lines to be sure.
    PerhapsYaml,
    Yaml,
    No,
}

impl Foreign {
    #[inline]
    pub fn see(&mut self, line: &[u8]) {
        if *self == Self::No || line.trim_ascii().is_empty() {
            return;
        }
        let text = line.trim_ascii();
        let is_tag = matches!(text, [b'<', b'?' | b'!' | b'a'..=b'z' | b'A'..=b'Z', ..]);
        *self = match *self {
            Self::Unseen | Self::Xml if text.starts_with(b"<svg") || text.starts_with(b"<!DOCTYPE svg") => Self::Svg,
            Self::Unseen if is_tag => Self::Xml,
            Self::Xml | Self::Svg => *self,
            _ if text.starts_with(b"# ") => *self,
            Self::Unseen if text.starts_with(b"%YAML") || (is_yaml(text) && text.ends_with(b"|")) => Self::Yaml,
            Self::Unseen if is_yaml(text) => Self::PerhapsYaml,
            Self::PerhapsYaml | Self::Yaml if is_yaml(text) => Self::Yaml,
            Self::Yaml if line[0] == b' ' => Self::Yaml,
            _ => Self::No,
        };
    }

    /// Rewords the first of `items` that is new since `first`, if it is an error of such a file.
    #[inline]
    pub fn name<R>(&mut self, items: &mut Items<R>, first: usize) {
        if *self == Self::No {
            return;
        }
        let Some(item) = items[first..].iter().find(|item| !matches!(item.body, Body::Note(_))) else { return };
        let error = match std::mem::replace(self, Self::No) {
            Self::Xml => "this is XML, which is not read; export it as JSON or CSV, as Tiled can",
            Self::Svg => "this is an SVG drawing, which is not read; save it as PNG",
            Self::Yaml => {
                "this is YAML, which is not read; convert it to JSON, or for a ROS map give the picture that it names"
            }
            _ => return,
        };
        if item.error().is_some() {
            let line = item.line;
            items.truncate(first);
            items.push(Item::fatal(line, Error::input(error)));
        }
    }
}

/// Whether a line is `---`, `- item` or `key: value`.
fn is_yaml(line: &[u8]) -> bool {
    let key = line.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte)).count();
    line == b"---" || line.starts_with(b"- ") || (key > 0 && matches!(line[key..], [b':'] | [b':', b' ', ..]))
}
