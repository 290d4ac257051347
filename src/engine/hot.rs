//! The processors that hot functions are compiled for.

pub(crate) use macro_rules_attribute::apply;

/// `#[apply(hot)]` compiles a second copy of a function for AVX2 and BMI2, and picks one at run time.
/// What the function calls needs `#[inline(always)]`, or it is compiled for the baseline alone.
macro_rules! hot {
    ($($function:tt)*) => {
        #[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
        $($function)*
    };
}
pub(crate) use hot;
