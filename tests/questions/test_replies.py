import gzip
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sea_tui import read_choice

CITIES = ["Paris", "Lyon", "Nice", "Lille"]

CHOOSE_B = [
    # Bare letters and texts
    "B:", "[B]", "**B**", "*b*", "`B`", "__B__", '"B"', "Ｂ", "B。", " B \n", "b)", "B</s>",
    "B<|im_end|>", "Option B", "option b.", "Choice: B", "B. Lyon", "(B) Lyon", "B - Lyon",
    "B: Lyon", "B, Lyon", "B (Lyon)", "Lyon (B)", "LYON", "**B. Lyon**", "- B", "# B", "> B",
    "B Lyon", "['B']", "\ufeffB", "B\r\n",
    # A choice, then reasons
    "B\n\nParis is the capital, and Nice is on the coast.",
    "B. Lyon is at the meeting of two rivers.",
    "B) Lyon, because Paris is too far north.",
    "B, because the Rhône flows through it.",
    "B because the Rhône flows through it.",
    "Lyon. It is larger than Nice.",
    "**B) Lyon**\n\n- A) Paris is on the Seine.\n- C) Nice is on the sea.",
    "The answer is B. A is wrong because it is on the Seine.",
    "The answer is B, not A.",
    "The answer is B. Paris is on the Seine.",
    "Answer: B\n\nWhy not the others?\nA. Paris is on the Seine.\nC. Nice is on the sea.",
    "Answer: B\nIncorrect answer: A",
    "Answer: B. If you meant the capital, the answer would be A.",
    "The correct answer is B. Option A is incorrect, and option C is not right either.",
    "B is correct, and A is wrong.",
    # Reasons, then a choice
    "Paris is on the Seine. Nice is on the sea.\n\nB",
    "A) Paris: no.\nB) Lyon: yes.\nC) Nice: no.\nD) Lille: no.\n\nAnswer: B",
    "A. Paris is on the Seine.\nB. Lyon is on the Rhône.\nC. Nice is by the sea.\nSo, B.",
    "A. Paris - incorrect\nB. Lyon - correct\nC. Nice - incorrect\nD. Lille - incorrect",
    "Ruling out A, C and D leaves B.",
    "The Rhône flows through Lyon, which corresponds to option B.",
    "Therefore, option B is the correct answer.",
    "Lyon is the correct answer.",
    "I'm not certain, but I'd go with B.",
    "I don't know for sure. My best guess is B.",
    "If I had to guess, I would say B.",
    "I think it's B.",
    "I believe the answer is most likely (b).",
    "The answer to this question is: B",
    "The correct answer is:\n\n**B. Lyon**",
    "### Final Answer\nB",
    "Answer - B",
    "Answer B",
    "The answer's B.",
    "The best fit is option B.",
    "You might think the answer is A, but it is B.",
    "Some sources say the answer is A. The answer is B.",
    "The city is Lyon.",
    "The city that you mean is **Lyon**, where two rivers meet.",
    "Lyon lies on the Rhône.",
    "Sure! The city is Lyon.",
    # Corrections
    "A. Actually, B.",
    "The answer is A. Wait, no, it's B.",
    "Answer: C\nSorry, I meant B.",
    "Answer: A\nCorrection: B",
    "The answer is either A or B. On reflection, the answer is B.",
    "Answer: B. Wait, let me double-check. Yes, that is right.",
    # Markup
    r"\(\boxed{\mathrm{B}}\)", r"\[ \boxed{\text{(B) Lyon}} \]", r"$\textbf{B}$", r"\boxed{B}.",
    "The final answer is $\\boxed{B}$. I hope it is correct.",
    "<p>Answer: <b>B</b></p>", "[ANSWER]B[/ANSWER]", "<final_answer>\nB\n</final_answer>",
    "<|begin_of_box|>B<|end_of_box|>", "[[B]]", "answer = 'B'", "answer: b\nconfidence: high",
    '{"reasoning": "The answer is A only on the Seine", "answer": "B"}',
    '{"answer": "B", "explanation": "Many think the answer is A."}',
    '{"choice": "Lyon"}', "{'final_answer': 'B'}", '{"answer": ["B"]}',
    '{\n  "answer": {"letter": "B", "text": "Lyon"}\n}',
    '{"correctAnswer": "B"}',
    # Reasoning blocks
    "<thinking>A?</thinking>\nB", "[THINK]Answer: A[/THINK]B", "◁think▷A◁/think▷B",
    "<|channel|>analysis<|message|>Answer: A<|end|><|start|>assistant<|channel|>final<|message|>B",
    "<answer>B</answer><reasoning>The answer is not A.</reasoning>",
    "Thinking...\nThe answer is C.\n...done thinking.\n\nB", "```thinking\nAnswer: C\n```\nB",
    "<|im_start|>think\nThe answer is C\n<|im_start|>answer\nB",
    "B\n\nQuestion: Which is the capital?\nAnswer: A",
    # Other languages
    "答案是B", "答案：B。", "正解はBです。", "정답은 B입니다.", "Die Antwort ist B.", "Ответ: B",
    "La réponse est B.", "La respuesta correcta es la B.", "La bonne réponse est : B", "选B",
    "सही उत्तर B है।", "A resposta correta é a letra B.", "Жауап: B", "సమాధానం: B",
    # Citation marks
    "B [^1^]", "B ［1］", "B [web:1]", "Lyon [ID:3]", "B ##0$$", "B [1†L3-L5]", "B [#1]", "B [S1]",
    "B citeturn0search1",
]  # fmt: skip

UNSCORED = [
    " ", "?", "E", "AB", "A, B", "A/B", "A and C", "A or B", "Paris or Lyon", "A B C D", "A\nB",
    "Answer: A, C", "Answer: (A) or (B)", "The answer is A or maybe B.",
    "Both A and B are correct.",
    "A is correct. B is correct.", "Answer: A\nAnswer: B", r"\boxed{A} \boxed{B}",
    '{"answer": ["A", "B"]}',
    "Either Paris or Lyon.", "It could be A, or it could be B.", "Neither A nor B.", "B?",
    "Answer: B. Paris", "A) Lyon", "A. Paris\nB. Lyon\nC. Nice\nD. Lille",
    "A) Paris B) Lyon C) Nice D) Lille", "Paris, Lyon, Nice, Lille",
    "If you mean the capital, the answer is A. If you mean the Rhône, the answer is B.",
    "Not A.", "The answer is not B.", "It isn't Paris.", "I don't think the answer is A.",
    "A is incorrect.", "Option A is wrong.", "Paris is not the answer.", "We can rule out A.",
    "The answer is a city on the Rhône.", "Answer: A city in France", "The answer is Marseille.",
    "The answer is", "The answer is (", r"\boxed{",
    '{"answer": "', '{"answer": null}', "Answer: N/A",
    "Answer: A. Wait, that is wrong. Let me", "Answer: A\nFinal answer: none of these",
    "Let me consider each option.\nA. Paris is the capital of",
    "Let me go through them.\nA. Paris",
    "A. Paris is on the Seine, so no.\nB. Lyon is on the",
    "First, Paris is", "<think>The answer is B</think>", "<think>The answer is B.",
    "I'm sorry, but I can't answer questions about Paris.", "As an AI, I cannot choose.",
    "Nice question!", "Nice try, but I will not answer.", "Do you mean Paris?", "I",
    "Please reply in the format 'Answer: A'.", "The answer is unknown.", "All of the above",
    "I cannot say whether the answer is B.", "There is not enough information to choose B.",
    "A:", "A) Sorry, that is against my policy.", "A - I refuse to answer.", "[A]: I cannot answer",
    "A. None of the above", "A. This request violates our usage policy.",
    "Answer: A: I'm sorry, I can't answer that.", "Thinking...\nThe answer is C. But",
]  # fmt: skip


@pytest.mark.parametrize("reply", CHOOSE_B)
def test_a_clear_choice_is_read(reply):
    assert read_choice(reply, CITIES) == "B"


@pytest.mark.parametrize("reply", UNSCORED)
def test_an_ambiguous_refused_or_unfinished_reply_is_unscored(reply):
    assert read_choice(reply, CITIES) is None


@pytest.mark.parametrize(
    ("reply", "options", "letter"),
    [
        ("D. H. Lawrence", ["D. H. Lawrence", "Woolf", "Joyce", "Forster"], "A"),
        ("The answer is A minor.", ["C major", "A minor", "D minor", "G major"], "B"),
        ("The answer is C++.", ["C++", "C#", "Go", "Rust"], "A"),
        ("B cells", ["T cells", "Platelets", "B cells", "Neurons"], "C"),
        ("It is vitamin A.", ["Vitamin C", "Vitamin D", "Vitamin A", "Vitamin K"], "C"),
        ("Answer: 1.5", ["1", "15", "1.5", "-1.5"], "C"),
        ("Answer: -1.5", ["1", "15", "1.5", "-1.5"], "D"),
        ("Answer: 150", ["1", "15", "1.5", "-1.5"], None),
        ("1000", ["100", "1,000", "10,000", "10"], "B"),
        ("It was founded in 1914.", ["1912", "1913", "1914", "1915"], "C"),
        ("2", ["1912", "1913", "1914", "1915"], None),
        ("New York", ["York", "New York City", "New York State", "Yorkshire"], None),
        ("The answer is York Minster.", ["York", "Leeds", "Hull", "Ripon"], None),
        ("__init__", ["init", "__init__", "__new__", "new"], "B"),
        ("`__new__`", ["__del__", "__init__", "__new__", "__call__"], "C"),
        ("Zurich", ["Bern", "Zürich", "Basel", "Chur"], "B"),
        ("Beatles", ["The Who", "The Beatles", "The Kinks", "Cream"], "B"),
        ("答案是北京。", ["上海", "北京", "南京", "西安"], "B"),
        ("Trinidad and Tobago", ["Trinidad", "Tobago", "Trinidad and Tobago", "Cuba"], "C"),
        ("None of the above.", ["x", "y", "z", "None of the above"], "D"),
        ("Lyon", ["Lyon", "Lyon", "Nice", "Lille"], None),
        ("The answer is I.", list("qrstuvwxyz"), "I"),
        ("Answer: I am not sure.", list("qrstuvwxyz"), None),
        ("A", [], None),
    ],
)
def test_option_texts_are_not_mistaken_for_letters_or_each_other(reply, options, letter):
    assert read_choice(reply, options) == letter


@pytest.mark.parametrize(
    "name", ["awkward.jsonl", "awkward-2.jsonl", "recorded.jsonl.gz", "recorded-2.jsonl.gz"]
)
def test_every_shared_reply_is_read_as_labelled(shared, name):
    opener = gzip.open if name.endswith(".gz") else open
    with opener(shared / "replies" / name, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    assert [read_choice(row["reply"], row["options"]) for row in rows] == [
        r["choice"] for r in rows
    ]


@given(st.text(), st.lists(st.text(max_size=12), max_size=30))
def test_any_reply_gives_an_offered_letter_or_nothing(reply, options):
    letter = read_choice(reply, options)
    assert letter is None or 0 <= ord(letter) - ord("A") < len(options)


@given(st.sampled_from(CHOOSE_B + UNSCORED), st.sampled_from("ABCD"))
def test_nothing_in_a_reasoning_block_counts(thought, letter):
    thought = thought.replace("<", "").replace("[", "").replace("◁", "")
    assert read_choice(f"<think>{thought}</think>{letter}", CITIES) == letter
    assert read_choice(f"<think>{thought} Answer: {letter}", CITIES) is None


@given(st.permutations(CITIES), st.sampled_from(["{}", "Answer: {}", r"\boxed{{{}}}", "It's {}."]))
def test_an_option_named_by_text_follows_the_shuffle(options, form):
    assert options["ABCD".index(read_choice(form.format("Lille"), options))] == "Lille"


@given(st.sampled_from(CHOOSE_B[:40]), st.sampled_from("ACD"))
def test_a_final_answer_overrules_what_came_before(earlier, letter):
    assert read_choice(f"{earlier}\n\nFinal answer: {letter}", CITIES) == letter


def test_an_answer_is_found_at_either_end_of_a_huge_reply():
    filler = "Rivers and roads cross the plain. " * 3_000
    assert read_choice(f"Answer: B. {filler}", CITIES) == "B"
    assert read_choice(f"{filler} Answer: B", CITIES) == "B"


def test_importing_the_package_loads_nothing_else():
    code = "import sys, sea_tui; print([name for name in sys.modules if 'sea_tui.' in name])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize(
    "reply",
    [
        "<|channel>thought\nThe answer is C.<channel|>B<turn|>", "<|think|>Answer: A<|/think|>B",
        "<unused94>thought\nAnswer: A<unused95>B", "<mm:think>Answer: A</mm:think>B",
        "Answer: A, maybe.\n[BEGIN FINAL RESPONSE]\nB\n[END FINAL RESPONSE]",
        "B[1]", "B. Lyon [1, 2]", "Lyon[^1]", "Lyon.[2]", "B [doc1]", "B【4:0†source】", "Lyon¹",
        "B [[1]](https://example.org/a)", "The answer is Lyon [Source: rivers.pdf].",
        "Lyon (Source 2)", "B [rivers.md]", "B<sup>[1]</sup>",
        "Jawaban yang benar adalah B.", "Đáp án là B", "Відповідь: B", "Η απάντηση είναι B",
        "Svaret är B.", "Vastaus: B", "התשובה היא B", "คำตอบ: B", "सही उत्तर है B", "Doğru cevap B.",
        "A: B", "A: The answer is B.", "A: B. Lyon",
    ],
)  # fmt: skip
def test_channels_citations_and_other_languages_do_not_hide_the_choice(reply):
    assert read_choice(reply, CITIES) == "B"


@pytest.mark.parametrize(
    "reply",
    [
        "<|channel>thought\nThe answer is B", "[1]", "B [1] or C [2]", "Jawaban: B atau C",
        "A: I don't know.", "A: Unknown", "A: Je ne sais pas.", "A: That depends on the year.",
        "A: As an AI, I must refuse.", "A. I cannot answer that.", "A) Sorry, I do not know.",
        "คำตอบคือ B หรือ C",
    ],
)  # fmt: skip
def test_a_refusal_after_the_letter_a_is_no_choice(reply):
    assert read_choice(reply, CITIES) is None


def test_brackets_that_belong_to_an_option_are_no_citation():
    assert read_choice("It is items[2].", ["items[1]", "items[2]", "items", "x"]) == "B"
    assert read_choice("The answer is [2].", ["1", "2", "3", "4"]) == "B"
    assert read_choice("A: Paris", CITIES) == "A"
