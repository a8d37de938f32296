//! Declares an enum whose values have names in files and in the API.

macro_rules! named_enum {
    ($(#[$doc:meta])* $visible:vis $name:ident { $($(#[$about:meta])* $value:ident = $id:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        $visible enum $name {
            $($(#[$about])* #[serde(rename = $id)] $value),*
        }

        impl $name {
            $visible const ALL: &[Self] = &[$(Self::$value),*];

            $visible fn id(self) -> &'static str {
                [$($id),*][self as usize]
            }

            #[allow(dead_code, reason = "only some of these enums are read from text")]
            $visible fn of_id(id: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.id() == id)
            }
        }
    };
}

pub(crate) use named_enum;
