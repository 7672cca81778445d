"""How Numba compiles the kernels: for which registers, and where it keeps the result."""

import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from numba import config, njit
from numba.core.codegen import get_host_cpu_features

# The features that Numba compiles for. They may be fewer than the processor's: it turns AVX off on some machines.
_NAMED_FEATURES = config.CPU_FEATURES  # type: ignore[attr-defined]
_FEATURES = get_host_cpu_features() if _NAMED_FEATURES is None else _NAMED_FEATURES
REGISTER_BYTES = 64 if "+avx512bw" in _FEATURES else 32 if "+avx2" in _FEATURES else 16

_compiled: Any = partial(njit, error_model="numpy", no_cfunc_wrapper=True)
# For helpers in inner loops, which allocate nothing: counting their arrays' references would cost a third of the time.
inlined = _compiled(forceinline=True, fastmath=False, no_cpython_wrapper=True, _nrt=False)
_SOURCES = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    # Numba caches by name, and would not notice a change in a file that the function calls into.
    function.__qualname__ += f"_{_SOURCES:x}"
    try:
        return _compiled(function, cache=True, nogil=True, **options)
    except RuntimeError:  # no folder that Numba knows is writable, so each process compiles for itself
        return _compiled(function, nogil=True, **options)
