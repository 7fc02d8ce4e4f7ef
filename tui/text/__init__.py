"""Lines of styled text, measured in terminal cells. Nothing here is markup."""
