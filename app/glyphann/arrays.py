"""Names for the kinds of array that pass between modules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# OpenCV's stubs do not carry an element type through a call, so these name the intent without enforcing it.
Pixels = NDArray[Any]  # uint8
Floats = NDArray[Any]  # float32, unless a docstring says otherwise
Ints = NDArray[Any]
Mask = NDArray[np.bool_]
