"""What a save holds, and how it is written as TOML. Nothing here touches the disk."""
