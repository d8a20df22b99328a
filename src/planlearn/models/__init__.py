"""Chat and embedding models."""

import os

# Both libraries read these when they are imported, which only happens below this package.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# Xet fetches from further hosts, which a proxy that lets the hub through often refuses.
os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
# llama.cpp's threads wait for each other by spinning. With OpenMP's default they spin for so long
# that another busy program slows the model many times over.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
