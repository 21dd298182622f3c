"""Dash's engine: the `hard` bot, the suggested strip and the review's figures. docs/bots.md has the method.

It is pure. Samples are seeded from what is known and counted in whole numbers, so every process finds the same move.
"""
