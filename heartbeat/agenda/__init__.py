"""What there is to say: safety, concerns, questions, news and small talk."""
