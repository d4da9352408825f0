"""Plans, and the one journalled way to carry them out and take them back."""
