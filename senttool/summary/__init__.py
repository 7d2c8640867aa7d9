"""Counting predictions by aspect, cited work or citing paper."""
