//! The colours that mark a maze's ends in a picture.

use fewest_core::internal::methods::*;
use fewest_core::internal::{Result, Setting};
use fewest_core::{Error, message};

use crate::format::text::quote;

/// A pixel is coloured if its channels differ by this much.
const CHROMA: u8 = 64;
/// How far a channel may be from a colour that is given exactly, since JPEG moves it.
const TOLERANCE: u8 = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Colour {
    Red,
    Green,
    Blue,
    Yellow,
    Exact([u8; 3]),
}

#[inline]
pub(super) fn is_coloured([red, green, blue]: [u8; 3]) -> bool {
    red.max(green).max(blue) - red.min(green).min(blue) >= CHROMA
}

impl Colour {
    pub fn parse(text: &str, setting: Setting) -> Result<Self> {
        let text = text.to_ascii_lowercase();
        let digits = text
            .strip_prefix('#')
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        match (&text[..], digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes)) {
            ("red", _) => Ok(Self::Red),
            ("green", _) => Ok(Self::Green),
            ("blue", _) => Ok(Self::Blue),
            ("yellow", _) => Ok(Self::Yellow),
            (_, Some([_, channels @ ..])) => Ok(Self::Exact(channels)),
            _ => Err(Error::usage(message!(
                "{} takes red, green, blue, yellow or #rrggbb, not {}",
                setting,
                quote(text.as_bytes())
            ))),
        }
    }

    #[inline]
    pub(super) fn matches(self, pixel @ [red, green, blue]: [u8; 3]) -> bool {
        match self {
            Self::Exact(wanted) => (0..3).all(|channel| pixel[channel].abs_diff(wanted[channel]) <= TOLERANCE),
            _ if !is_coloured(pixel) => false,
            Self::Red => red / 2 > green.max(blue),
            Self::Green => green > red.saturating_add(CHROMA) && green > blue,
            Self::Blue => blue > red.saturating_add(CHROMA) && blue > green,
            Self::Yellow => red.min(green) / 2 > blue && red.abs_diff(green) < CHROMA,
        }
    }
}
