//! Enums whose variants have a name in scenarios and reports.

/// A closed set of words. Each name stands beside its variant, in [`named_enum`].
pub trait Named: Copy + PartialEq + 'static {
    /// The names of all variants, for the schema and for messages.
    const NAMES: &'static [&'static str];

    fn name(self) -> &'static str;

    fn from_name(name: &str) -> Option<Self>;
}

/// `named_enum! { pub enum Process { Fermi = "fermi", Moran = "moran" } }`
macro_rules! named_enum {
    ($(#[$meta:meta])* $visibility:vis enum $enum:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $name:literal),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $enum {
            $($(#[$variant_meta])* $variant),*
        }

        impl $crate::named::Named for $enum {
            const NAMES: &'static [&'static str] = &[$($name),*];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }

            fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use named_enum;
