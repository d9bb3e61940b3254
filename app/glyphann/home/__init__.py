"""The user's folder: samples, models, history and jobs."""
