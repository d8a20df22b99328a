"""Chat and embedding models."""

import os

# Both libraries read these when they are imported, which only happens below this package.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
