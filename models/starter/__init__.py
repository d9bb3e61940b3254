"""The starter models, shipped as package data."""
