"""Sentiment toward the aspects of a review and the works that a paper cites."""
