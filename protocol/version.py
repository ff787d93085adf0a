"""The product version, which every result file records."""

VERSION = "0.1.0"
