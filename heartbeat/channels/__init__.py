"""Delivery: one module for each channel, in the shape of dispatch.Carrier."""
