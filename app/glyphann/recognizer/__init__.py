"""From a model and a picture to an answer."""
