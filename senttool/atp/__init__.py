"""The ATP network: encoders, training, export and the runtimes."""
