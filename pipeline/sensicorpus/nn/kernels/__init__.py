"""The layers of a transformer, compiled with Numba, for sentences that lie end to end as the rows of one array.

No result depends on another sentence: every row has its own scales, and is summed in the same order wherever it lies.
"""
