/// Names one shape in a [`Space`](super::Space) until that shape is removed, and nothing after.
///
/// It means something only to the space that gave it, and to clones and saved copies of that space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "Form", into = "Form")
)]
pub struct Handle {
    pub(super) index: u32,
    pub(super) generation: u32,
}

impl Handle {
    /// The handle as one number, to send or to keep in another library's user data.
    ///
    /// ```
    /// use graze2d::{Handle, Point, Space};
    ///
    /// let mut space = Space::new();
    /// let bits = space.insert(Point::ZERO, 1, "spawn").to_bits();
    /// assert_eq!(space[Handle::from_bits(bits)], "spawn");
    /// ```
    #[must_use]
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.index as u64
    }

    /// Undoes [`to_bits`](Self::to_bits). Bits that name no shape give a stale handle.
    #[must_use]
    pub const fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// Saved as its bits, so that it can be the key of a JSON map.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
struct Form(u64);

#[cfg(feature = "serde")]
impl From<Handle> for Form {
    fn from(handle: Handle) -> Self {
        Self(handle.to_bits())
    }
}

#[cfg(feature = "serde")]
impl From<Form> for Handle {
    fn from(form: Form) -> Self {
        Self::from_bits(form.0)
    }
}
