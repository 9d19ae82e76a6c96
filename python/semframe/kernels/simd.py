from semframe import _native


def simd_levels() -> list[str]:
    """The SIMD levels that this processor can run. The first, the fastest, is used by default."""
    return _native.simd_levels()


def choose_simd_level(name: str) -> None:
    """Makes every kernel in this process use one of `simd_levels()`.

    Counts are the same at every level. Trained weights differ in rounding.
    """
    _native.choose_simd_level(name)
