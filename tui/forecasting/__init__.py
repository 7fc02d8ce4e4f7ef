"""The forecast, as the command line and the dashboard run it and show it."""
