"""What a study is, and the rules that its trials follow. No I/O and no models."""
