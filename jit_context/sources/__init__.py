"""Whatever writes entries: `jit new`, shipped layers, generators and importers."""
