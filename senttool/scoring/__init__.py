"""Metrics and reports for both tasks."""
