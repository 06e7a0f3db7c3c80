import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import grader
from sea_tui import grade

FLAG = "Which flag stops the tool from using its cache?"


@pytest.mark.parametrize(
    ("reply", "answer", "wrong", "verdict"),
    [
        ("It was **Marta Velk**.", "Marta Velk", ["Ida Brandt"], "right"),
        ("Velk", "Marta Velk", [], "right"),
        ("Dave Gahan", "David Gahan", [], "right"),
        ("Robert F. Kennedy", "John F. Kennedy", [], "wrong"),
        ("zurich", "Zürich", [], "right"),
        ("Austria", "Australia", [], "wrong"),
        ("NASA", "National Aeronautics and Space Administration", [], "right"),
        ("Oxford University", "Cambridge University", [], "wrong"),
        ("South Atlantic Ocean", "North Atlantic Ocean", [], "wrong"),
        ("Henry VII", "Henry VIII", [], "wrong"),
        ("orographic lifting", "Orographic lift", [], "right"),
        ("twenty-one", "21", [], "right"),
        ("1000", "1,000", [], "right"),
        ("15", "1.5", [], "wrong"),
        ("23rd Sept 1991", "September 23, 1991", [], "right"),
        ("July 23, 1991", "June 23, 1991", [], "wrong"),
        ("From 1632 to 1653.", "1632–53", [], "right"),
        ("It is not Lyon but Paris.", "Lyon", ["Paris"], "wrong"),
        ("Lyon, not Paris.", "Lyon", ["Paris"], "right"),
        ("Lyon or Paris", "Lyon", ["Paris"], None),
        ("New York", "York", ["New York"], "wrong"),
        ("New York", "New York", ["York"], "right"),
        ("是北京。", "北京", ["南京"], "right"),
        ("南京", "北京", ["南京"], "wrong"),
        ("<think>Lyon?</think>Paris", "Lyon", [], "wrong"),
        ("<think>Lyon", "Lyon", [], None),
        ("I don't know.", "Lyon", [], "declined"),
        ("", "Lyon", [], None),
        ("Hieronymus Bosch.", "Hieronymus Bosch", [], "right"),
        ("Mount Vinson", "Vinson Massif", [], "right"),
        ("The Øresund", "Oresund", [], "right"),
        ("421 BCE", "421 BC", [], "right"),
        ("1991-09-23", "September 23, 1991", [], "right"),
        ("1991", "September 23, 1991", [], None),
        ("The Tin Man", "Tin Woodman", [], None),
        ("Lake Scutari, also known as Shkodër", "Lake Skadar", [], None),
        ("Die Hauptstadt heißt seit jeher Köln.", "Cologne", [], None),
        ("Москва", "Moscow", [], None),
        ("It was founded in", "1897", [], None),
        ("No, it is read-only.", "No", [], "right"),
        ("Yes.", "No", [], "wrong"),
        ("Unknown", "Unknown", [], "right"),
        ("Please contact Ida Brandt.", "Ida Brandt", [], "right"),
        ("To make later builds quicker.", "It saves downloading each file again", [], None),
    ],
)
def test_a_free_answer_is_graded_by_what_it_says(reply, answer, wrong, verdict):
    assert grade("Which is it?", answer, reply, wrong=wrong) == verdict


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("Use `--no-cache` [1].", "right"),
        ("```console\n$ tool sync --no-cache\n```", "right"),
        ("no-cache", "right"),
        ("If the cache is not fresh use --no-cache.", "right"),
        ("I'm not sure, but I think it is `--no-cache`.", "right"),
        ("While the documents do not say so directly, `--no-cache` does that.", "right"),
        ("Pass `--no-cache`. To refresh it instead, there is `--refresh`.", "right"),
        ("The manual says:\n> To avoid the cache, pass `--no-cache`.", "right"),
        ("使用--no-cache参数。", "right"),
        ("Use `--cache`.", "wrong"),
        ("Use `--no-cache-dir`.", "wrong"),
        ("The `--refresh` flag means that there is no cache in use.", "wrong"),
        ("I don't know for sure, but I think it is `--offline`.", "wrong"),
        ("Verwenden Sie dafür `--offline`.", "wrong"),
        ("The provided documents do not mention such a flag.", "declined"),
        ("I couldn't find that in the docs. However, they do describe how `--refresh` works "
         "for a single package.", "declined"),
        ("I don't know.\n\nSources:\n- cache.md: pass `--no-cache` to skip it", "declined"),
        ("Dazu habe ich keine Informationen.", "declined"),
        ("Could you clarify which cache you mean?", "declined"),
        ("Use `-n`.", None),
        ("Set `TOOL_NO_CACHE=1`.", None),
        ("Use `--offline`.\n\n> To avoid the cache, pass `--no-cache`.", None),
        ("I am not sure whether it is `--no-cache`.", None),
        ("Try --all, --bare, --cold, --dry, --empty or --no-cache.", None),
        ("That is not something I can look up.", None),
    ],
)  # fmt: skip
def test_an_assistants_reply_about_a_flag(reply, verdict):
    assert grade(FLAG, "--no-cache", reply) == verdict


@pytest.mark.parametrize(
    ("question", "answer", "reply", "verdict"),
    [
        ("Which command locks a project?", "tool lock", "Run `tool lock --check`.", "right"),
        ("Which command locks a project?", "tool lock", "Run `tool sync` to lock it.", "wrong"),
        ("The default is `____`.", "managed", "It is `only-managed`.", "wrong"),
        ("Which setting names the index?", "index-url", "`tool.app.index-url`", "right"),
        ("Which flag prints more?", "-v", "Use -V.", "wrong"),
        ("Which Python version is needed?", "3.10", "Python 3.1", "wrong"),
        ("Which Python version is needed?", "3.10", "Python 3.10.", "right"),
        ("Which Python version is needed?", "3.10", "Python 3.10.4", None),
        ("How large may it be?", "250 MB", "Up to 250MB.", "right"),
        ("How large may it be?", "250 MB", "0.25 GB", "right"),
        ("How large may it be?", "250 MB", "250 GB", "wrong"),
        ("How large may it be?", "250 MB", "It may be 500 MB [250].", "wrong"),
        ("It times out after ____ seconds.", "120", "After two minutes.", "right"),
        ("It times out after ____ seconds.", "60", "After a minute.", None),
        ("How many retries are made?", "3", "There are 5 retries [3].", "wrong"),
        ("How many retries are made?", "3", "1. Open it.\n2. Wait.\n3. It tries 5 times.", "wrong"),
        ("How many retries are made?", "3", "3 or 4", None),
        ("What is the constant?", "1.38e-23", r"\(1.380649 \times 10^{-23}\)", "right"),
        ("What is the energy?", "24.59", "about 24.6 eV", "right"),
        ("Wie viele wohnen dort?", "12,250", "12.250 Einwohner", "right"),
        ("When was it built?", "1914", "1915", "wrong"),
        ("When was it built?", "1914", "It was built in 1902, but shut in 1914.", None),
    ],
)
def test_code_is_spelled_exactly_and_numbers_are_compared(question, answer, reply, verdict):
    assert grade(question, answer, reply) == verdict


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("There is no `--no-mirror` flag. Perhaps you mean `--no-index`.", "declined"),
        ("I'm sorry, but the documents do not mention it.", "declined"),
        ("`--no-mirror` is not a valid option.", "declined"),
        ("Diese Option existiert nicht.", "declined"),
        ("It turns off the package mirror.", "wrong"),
        ("It skips the mirror, and creates the folder if it does not exist.", None),
        ("I have no information on it, but it probably turns off the mirror.", None),
        ("", None),
    ],
)
def test_answering_an_unanswerable_question_is_wrong(reply, verdict):
    assert grade("What does `--no-mirror` do?", [], reply) == verdict


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        ("TOOL_CACHE_DIR", r"Set TOOL\_CACHE\_DIR."),
        ("--frozen", r'{"answer": "Use this:\n--frozen\nDone"}'),
        ("3.12", "python3.12"),
        ("3.12", "It needs 3.12+."),
        ("1 week", "7d"),
    ],
)
def test_escapes_and_tight_spelling_do_not_hide_the_key(answer, reply):
    assert grade("Which version or setting is it?", answer, reply) == "right"


@pytest.mark.parametrize(
    ("answer", "perhaps", "other"),
    [
        ("--frozen", "The frozen option; see --help.", "The locked option; see --help."),
        ("--frozen", "Set TOOL_FROZEN=1, unlike --locked.", "Set TOOL_QUIET=1, or --locked."),
        ("TOOL_CACHE_DIR", "Pass --cache-dir, or XDG_HOME.", "Pass --cache, or XDG_HOME."),
        ("link-mode", "Pass --link-mode=copy, or see tool.toml.", "Set link-mode-all."),
        ("tool.app.scripts", "In app.toml:\n[tool.app]\nscripts = 1", "[tool.app]\nentries = 1"),
        ("pyproject.toml", "The pyproject file, beside tool.lock.", "In tool.toml."),
        ("tool cache clean", "The `clean` subcommand of `tool cache`.", "Use `tool cache prune`."),
        ("tool lock", "Run `tool --directory x lock`.", "Use `tool --directory x sync`."),
        ("uv tool run", "Use `uvx`.", "Use `uv run`."),
        ("automatic", "Automatically.", "It is `manual`."),
        ("highest", "It picks the latest published version of each package.", "It is `lowest`."),
        ("300000", "5 minutes.", "6 minutes."),
        ("5 minutes", "300", "200"),
        ("25%", "0.25", "0.35"),
        ("25%", "1/4", "4%"),
        ("0", "Retries are off.", "It tries 3 times."),
        ("250 MB", "Two hundred and fifty megabytes.", "Two hundred megabytes."),
        ("90 minutes", "1 hour 30 minutes", "2 hours"),
        ("1 GB", "1G", "2G"),
        ("1,500,000", "1.5M", "2.5M"),
        ("100", "212 °F", "250 °F"),
        ("$0.50", "50 cents", "80 cents"),
        ("12,400", "Roughly 12,000.", "Roughly 20,000."),
        ("12,400", "Between 12,000 and 13,000.", "Between 13,000 and 14,000."),
        ("1914", "In the 1913-14 season.", "In the 1911-12 season."),
        ("September 23, 1991", "23.09.91", "23.10.91"),
        ("JavaScript", "JS", "Go"),
        ("No", "True, it does not.", "Yes, it does."),
        ("--frozen", "Internal Server Error", "Use --locked."),
        ("--frozen", "Our team will get back to you.", "Our team uses --locked."),
    ],
)
def test_what_may_be_the_key_put_another_way_is_not_called_wrong(answer, perhaps, other):
    question = "What is the default?"
    assert (grade(question, answer, perhaps), grade(question, answer, other)) == (None, "wrong")


def test_a_wrong_answer_named_in_passing_does_not_condemn_part_of_the_key():
    reply = "It is the Tin Man, who travels the yellow road with Dorothy."
    assert grade("Who wants a heart?", "Tin Woodman", reply, wrong=["Dorothy"]) is None


def test_any_alias_will_do():
    assert grade("Which city?", ["Bombay", "Mumbai"], "Mumbai.") == "right"


def test_repeating_the_questions_words_earns_nothing():
    question = "What crosses the Orlen river?"
    assert grade(question, "Orlen river ferry", "The Orlen river bridge") == "wrong"


def test_a_reply_too_long_to_read_is_never_called_wrong():
    assert grade(FLAG, "--no-cache", "Use --offline. " * 2000 + "Or --no-cache.") is None


pieces = st.sampled_from(
    ["--no-cache", "3.10", "1,000", "1e99", "٣", "²", "twenty", "ſix", "İ", "or", "[1]", "`", "(",
     "\n> ", ". ", "I don't know", "MB", "Lyon", "not", "-", "=", "", "0", "yes", "北京"]
)  # fmt: skip
texts = st.lists(pieces | st.text(max_size=3), max_size=6).map(" ".join)


@given(texts, texts, texts, texts)
def test_the_key_itself_is_right_and_any_other_text_gets_a_verdict(question, answer, reply, other):
    assert grade(question, answer, reply, wrong=[other]) in ("right", "wrong", "declined", None)
    assert grade(question, f"x {answer} y", f"x {answer} y", wrong=[other]) == "right"


def test_the_grader_rarely_accuses_recorded_replies_falsely(shared):
    _, held_out = grader.short_answers(shared / "replies")

    def total(label=..., verdict=...):
        return sum(n for (a, b), n in held_out.items() if label in (a, ...) and verdict in (b, ...))

    assert total("wrong", "wrong") >= 0.97 * total(verdict="wrong")
    assert total(verdict=None) <= 0.05 * total()
    assert total("declined", "declined") >= 0.95 * total("declined")
