from mailsort.filing.suggestions import Suggestion, suggestions

__all__ = ["Suggestion", "suggestions"]
