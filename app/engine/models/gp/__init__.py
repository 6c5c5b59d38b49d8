"""The Gaussian process, as GPyTorch modules."""
