"""The parts of the frame. Each is a pure function from the state to lines."""
