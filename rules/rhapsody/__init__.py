"""Health and sequelae, an optional rule of Système Rhapsody."""
