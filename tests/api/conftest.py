import re

import pytest

from tests.support.bases import invented_documents, make_base


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    return make_base(tmp_path_factory.mktemp("api") / "kb", invented_documents(60, 1))


@pytest.fixture
def bot():
    """A testee that always picks the option which sorts first, and keeps its prompts."""

    def bot(prompt):
        bot.prompts.append(prompt)
        options = re.findall(r"^([A-D])\. (.*)$", prompt, re.M)
        return min(options, key=lambda option: option[1])[0]

    bot.prompts = []
    return bot
