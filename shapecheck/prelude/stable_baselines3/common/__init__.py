"""The wrappers and the replay buffer that other projects borrow."""
