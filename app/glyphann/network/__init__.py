"""FANN networks: the file format, the forward pass and libfann."""
