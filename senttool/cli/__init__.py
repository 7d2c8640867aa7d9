"""The commands. Only this layer prints or exits."""
