"""Runs the network engine over samples and epochs: exactly at first, then as fast as its size allows."""
