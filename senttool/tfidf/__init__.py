"""The scikit-learn backend for citations."""
