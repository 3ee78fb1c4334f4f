"""What words mean. Values in, values out; the phrases are data in en/ and zh/."""
