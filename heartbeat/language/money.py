"""Amounts in minor units, shown in their currency's own decimals (ISO 4217)."""

_DECIMALS = {
    **dict.fromkeys(("BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG"), 0),
    **dict.fromkeys(("RWF", "UGX", "UYI", "VND", "VUV", "XAF", "XOF", "XPF"), 0),
    **dict.fromkeys(("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"), 3),
    **dict.fromkeys(("CLF", "UYW"), 4),
}
_SYMBOLS = {
    "CNY": "¥",
    "JPY": "JP¥",
    "USD": "$",
    "EUR": "€",
    "GBP": "£",
    "KRW": "₩",
    "INR": "₹",
    "HKD": "HK$",
    "TWD": "NT$",
}


def money(minor_units: int | None, currency: str) -> str:
    if minor_units is None:
        return ""
    decimals = _DECIMALS.get(currency, 2)
    whole, fraction = divmod(abs(minor_units), 10**decimals)
    number = f"{whole:,}.{fraction:0{decimals}}" if decimals else f"{whole:,}"
    sign = "-" if minor_units < 0 else ""
    return f"{sign}{_SYMBOLS.get(currency, f'{currency} ')}{number}"
