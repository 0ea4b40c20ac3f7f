//! The values of one record, by their keys.

use fewest_core::Result;
use serde::de::{Deserializer, Visitor};

use crate::format::json::Object;
use crate::format::table::{Fields, unquoted};

/// One value as it is written.
pub(in crate::format) enum Value<'a> {
    Json(&'a str),
    /// With its quotes.
    Field(Vec<u8>),
}

/// The bytes of a JSON string. Unlike a `String` they may hold half of a surrogate pair, as a reply that is cut off does.
fn string(value: &str) -> Option<Vec<u8>> {
    struct Bytes;
    impl Visitor<'_> for Bytes {
        type Value = Vec<u8>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
            Ok(bytes.into())
        }
    }
    value.starts_with('"').then(|| serde_json::Deserializer::from_str(value).deserialize_bytes(Bytes).ok())?
}

impl Value<'_> {
    /// A string without its quotes and escapes, and any other value as it is written.
    pub fn text(&self) -> Vec<u8> {
        match self {
            Self::Json(value) => string(value).unwrap_or_else(|| value.as_bytes().into()),
            Self::Field(field) => unquoted(field),
        }
    }
}

pub(in crate::format) enum Values<'a> {
    /// A record of JSON that is no object, and so is its one value.
    Bare(&'a str),
    /// With the values of the objects round it.
    Object(Object<'a>, &'a [(String, String)]),
    Row(Fields<'a>),
}

impl<'a> Values<'a> {
    /// The value at a key that a setting gives.
    pub fn get(&self, key: &str) -> Result<Value<'a>> {
        match self {
            Self::Bare(value) => Ok(Value::Json(value)),
            Self::Object(object, _) => object.get(key).map(Value::Json),
            Self::Row(fields) => fields.get(key).map(Value::Field),
        }
    }

    /// The wanted values that stand beside the one at `key` or in an object round it, the nearest first. Their names
    /// are in lower case. Those at the keys in `used` are left out.
    pub fn beside(&self, key: &str, used: &[&String], is_wanted: &dyn Fn(&str) -> bool) -> Vec<(String, Value<'a>)> {
        let mut found = Vec::new();
        let mut add = |prefix: &str, name: &str, value: &dyn Fn() -> Value<'a>| {
            if is_wanted(name) && !used.iter().any(|key| key.strip_prefix(prefix) == Some(name)) {
                found.push((name.to_ascii_lowercase(), value()));
            }
        };
        match self {
            Self::Bare(_) => {}
            Self::Row(fields) => {
                fields.others().for_each(|(name, field)| add("", name, &|| Value::Field(field.to_vec())))
            }
            Self::Object(object, outer) => {
                for (end, _) in key.rmatch_indices('.') {
                    let inner = object.get(&key[..end]).and_then(|value| Object::parse(value.as_bytes()));
                    for (name, value) in inner.iter().flat_map(Object::members) {
                        add(&key[..=end], name, &|| Value::Json(value));
                    }
                }
                let outer = outer.iter().rev().map(|(name, value)| (name.as_str(), value.as_str()));
                object.members().for_each(|(name, value)| add("", name, &|| Value::Json(value)));
                outer.for_each(|(name, value)| add("", name, &|| Value::Json(value)));
            }
        }
        found
    }
}
