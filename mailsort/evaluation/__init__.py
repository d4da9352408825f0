"""Hides the folders of mail that is already sorted, and measures how well mailsort finds them again."""
