"""What each rule system adds to the screen: its commands, its panel and its JSON."""
