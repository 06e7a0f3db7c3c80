"""sea finds what a language model does not know."""

__version__ = "0.1.0"
__all__ = ["grade", "read_choice"]

# Every command imports this package first, so it loads nothing until asked, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from sea_tui.questions.choice.replies import read_choice
    from sea_tui.questions.open.grading import grade
else:

    def __getattr__(name):
        if name == "read_choice":
            from sea_tui.questions.choice.replies import read_choice

            return read_choice
        if name == "grade":
            from sea_tui.questions.open.grading import grade

            return grade
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
