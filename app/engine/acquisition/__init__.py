"""What makes a point worth running, given the models."""
