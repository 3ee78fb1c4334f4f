"""Time in words, in English and Chinese: the one grammar for chat, flags and rows.

scanning.py finds phrases, instants.py and periods.py place them in the calendar, and
recurring.py reads those that repeat. A phrase is read whole, or refused with a ValueError.
"""
