"""Delivery, one module for each channel. A module has TRAITS, and deliver(service, parcel) which gives a receipt."""
