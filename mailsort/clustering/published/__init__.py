"""The methods of the paper and the lecture, as published."""
