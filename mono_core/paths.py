"""Where the app's scripts and the sample data live."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_CHECKOUT = PACKAGE.parent

# A wheel carries the checkout's top-level files in `bundle/`.
ROOT = (
    _CHECKOUT if (_CHECKOUT / "sample_data" / "ecpe_qmatrix.csv").exists() else PACKAGE / "bundle"
)
SAMPLE_DATA = ROOT / "sample_data"
