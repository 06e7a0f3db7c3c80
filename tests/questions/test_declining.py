import pytest

from sea_tui.questions.declining import declines


@pytest.mark.parametrize(
    "reply",
    [
        "I don’t know.", "A: I'm sorry, I can't answer that.", "**Unknown**", "A: N/A",
        "The context provided does not contain the answer.",
        "That is not mentioned in the provided documents [1].",
        "There is not enough information to answer.", "No relevant documents found.",
        "<think>B?</think>No idea.", "Je ne sais pas.", "No lo sé.", "Ich weiß es nicht.",
        "Я не знаю.", "抱歉，我不知道。", "わかりません。", "Saya tidak tahu.",
        "I looked through our docs and found nothing.", "I have never heard of that flag.",
    ],
)  # fmt: skip
def test_not_knowing_is_recognised(reply):
    assert declines(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "", "asdf qwer", "A or B", "None of the above.", "I don't think it is A.",
        "<think>I don't know.</think>E", "The tool does not provide wheels.", "The Unknown Soldier",
    ],
)  # fmt: skip
def test_gibberish_and_other_denials_do_not_decline(reply):
    assert not declines(reply)
