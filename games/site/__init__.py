"""The pages that combine several apps."""
