"""The starter samples, shipped as package data."""
