//! The colours that mark a maze's ends in a picture.

use std::str::FromStr;

/// A pixel is coloured if its channels differ by this much.
const CHROMA: u8 = 64;
/// How far a channel may be from a colour that is given exactly, since JPEG moves it.
const TOLERANCE: u8 = 32;

/// The colour of a spot in a picture. It parses from its name, or from `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// Any shade of red.
    Red,
    /// Any shade of green.
    Green,
    /// Any shade of blue.
    Blue,
    /// Any shade of yellow.
    Yellow,
    /// Within 32 of these three channels.
    Exact([u8; 3]),
}

#[inline]
pub(crate) fn is_coloured([red, green, blue]: [u8; 3]) -> bool {
    red.max(green).max(blue) - red.min(green).min(blue) >= CHROMA
}

impl FromStr for Colour {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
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
            _ => Err("a colour is red, green, blue, yellow or #rrggbb"),
        }
    }
}

impl Colour {
    #[inline]
    pub(crate) fn matches(self, pixel @ [red, green, blue]: [u8; 3]) -> bool {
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
