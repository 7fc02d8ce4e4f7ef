"""The least that a Textual app can be: the yardstick."""

from textual.app import App
from textual.widgets import Static


class Bare(App):
    presses = 0

    def compose(self):
        yield Static("ready")

    def on_key(self):
        self.presses += 1
        self.query_one(Static).update(f"key {self.presses}")


if __name__ == "__main__":
    Bare().run()
