"""From samples to a model, and how good that model is."""
