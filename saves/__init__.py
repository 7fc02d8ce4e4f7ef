"""TOML in and out: prep files, saves, the bestiary and stat blocks."""
