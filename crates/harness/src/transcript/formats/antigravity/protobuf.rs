//! Reads fields of a Protocol Buffers message by number, with no schema. What can't be decoded is absent.

#[derive(Clone, Copy, Debug, Default)]
pub struct Message<'a>(pub &'a [u8]);

enum Field<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

impl<'a> Message<'a> {
    /// Each value of a repeated field that holds a message or a text.
    pub fn all(self, number: u64) -> impl Iterator<Item = Self> {
        self.fields(number).filter_map(|field| match field {
            Field::Bytes(bytes) => Some(Self(bytes)),
            Field::Number(_) => None,
        })
    }

    /// An absent message is an empty one.
    pub fn get(self, number: u64) -> Self {
        self.all(number).next().unwrap_or_default()
    }

    /// A text that is not empty.
    pub fn text(self, number: u64) -> Option<&'a str> {
        std::str::from_utf8(self.get(number).0).ok().filter(|text| !text.is_empty())
    }

    /// An absent number is 0.
    pub fn number(self, number: u64) -> u64 {
        match self.fields(number).next() {
            Some(Field::Number(value)) => value,
            _ => 0,
        }
    }

    fn fields(self, wanted: u64) -> impl Iterator<Item = Field<'a>> {
        let mut rest = self.0;
        let all = std::iter::from_fn(move || {
            let key = take_varint(&mut rest)?;
            let length = match key & 7 {
                0 => return Some((key >> 3, Field::Number(take_varint(&mut rest)?))),
                1 => 8,
                2 => usize::try_from(take_varint(&mut rest)?).ok()?,
                5 => 4,
                _ => return None,
            };
            Some((key >> 3, Field::Bytes(rest.split_off(..length)?)))
        });
        all.filter_map(move |(number, field)| (number == wanted).then_some(field))
    }
}

fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(10).position(|byte| byte & 0x80 == 0)? + 1;
    Some(bytes.split_off(..length)?.iter().rev().fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_found_past_those_of_other_types() {
        let message = Message(b"\x0d\0\0\0\0\x10\xac\x02\x1a\x04\x0a\x02hi");
        assert_eq!((message.number(2), message.get(3).text(1), message.number(9)), (300, Some("hi"), 0));
    }

    proptest::proptest! {
        #[test]
        fn any_bytes_give_only_bytes_of_their_own(bytes: Vec<u8>) {
            proptest::prop_assert!(Message(&bytes).all(1).map(|field| field.0.len()).sum::<usize>() <= bytes.len());
        }
    }
}
