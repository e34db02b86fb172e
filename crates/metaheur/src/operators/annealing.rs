//! Cooling and drawing for the annealers whose moves take nanoseconds.

/// The value at a share of the way from `first` to `last` on a geometric scale.
pub(crate) fn cooled(first: f64, last: f64, share: f64) -> f64 {
    first * libm::pow(last / first, share)
}

/// Exponential draws with mean 1 from a table, for annealing tests that must cost next to nothing.
#[derive(Clone, Debug)]
pub(crate) struct Noise(Box<[f64; 1024]>);

impl Noise {
    pub(crate) fn new() -> Self {
        Self(Box::new(std::array::from_fn(|at| -libm::log((at as f64 + 0.5) / 1024.0))))
    }

    /// The draw that the low ten bits pick.
    #[inline]
    pub(crate) fn at(&self, bits: u64) -> f64 {
        self.0[(bits & 1023) as usize]
    }
}

/// An index below `count` from the low 32 bits.
#[inline]
pub(crate) fn pick(bits: u64, count: usize) -> usize {
    (((bits & 0xFFFF_FFFF) * count as u64) >> 32) as usize
}
