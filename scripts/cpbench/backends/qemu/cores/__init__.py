"""Cycles of in-order cores, modelled from a trace of what an emulator executed."""
